"""Oxidants, prescribed from sun, season and population rather than simulated."""

import numpy as np

from superspecies.kernels.layout import Array
from superspecies.model.conditions import Conditions

AIR_MOLECULES_PER_KG = 6.02214e23 / 0.028964
# The share of the surface's excess NOx that each layer holds.
NOX_PROFILE = np.array([1.0, 0.6, 0.1, 0.02, 0.0])[:, None, None]


def oxidants_per_cm3(now: Conditions) -> dict[str, Array]:
    """OH, HO2, O3, NO3 and NO, each (y, x) or (z, y, x)."""
    ppb = now.layers.density_kg_m3 * (1e-15 * AIR_MOLECULES_PER_KG)
    daylight = np.minimum(10 * now.surface.cos_zenith, 1)
    people_km2 = 1e6 * now.cover.population / now.grid.area_m2
    excess_nox_ppb = (1.5 - now.summer) * 20 * people_km2 / (people_km2 + 500)
    nox_ppb = 0.05 + NOX_PROFILE * excess_nox_ppb
    oh = 2e4 + (5.5e6 + 1e6 * now.summer) * now.sunlight * np.sqrt(now.surface.cos_zenith)
    return {
        "OH": oh,
        "HO2": 1e7 + 100 * oh,
        "O3": ppb * (30 + 15 * now.summer),
        "NO3": ppb * (0.005 * (1 - daylight)) * nox_ppb / (nox_ppb + 2),
        "NO": ppb * (0.002 + 0.25 * daylight) * nox_ppb,
    }
