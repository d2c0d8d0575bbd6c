"""Scavenging by rain, in the cloud above the mixing layer and below it."""

from typing import NamedTuple

import numpy as np

from superspecies.kernels.compiling import inlined
from superspecies.kernels.lanes import Rows, any_lane, rows, splat
from superspecies.kernels.layout import Array, Indices
from superspecies.model.budget import WET, book
from superspecies.model.conditions import Conditions
from superspecies.model.mechanism import Mechanism
from superspecies.model.tiling import tiled

LEAST_RAIN_MM_H = 0.1
# The share of what drops sweep past that they collect, by layer; the top three are in cloud.
PARTICLE_EFFICIENCY = np.array([0.02, 0.02, 0.95, 0.95, 0.95])[:, None, None]
DISSOLVED_EFFICIENCY = np.array([0.25, 0.25, 0.95, 0.95, 0.95])[:, None, None]
WATER_VOLUME_FRACTION = 3e-7
GAS_CONSTANT_L_ATM_MOL_K = 0.08206


class WetDeposition(NamedTuple):
    spans: Indices  # (phase, class, 3)
    henry_m_atm: Array
    cells: Array  # tiles: share lost in a step of dissolved gas, and of particles; solubility


def sweep_rate_per_s(rain_mm_h: Array) -> Array:
    """How often drops sweep the air's volume (Scott 1978, as in CAMx and LOTOS-EUROS)."""
    raining = np.maximum(rain_mm_h, LEAST_RAIN_MM_H)
    drop_diameter_m = 9e-4 * raining**0.21
    return np.where(rain_mm_h >= LEAST_RAIN_MM_H, 4.2e-7 * raining / drop_diameter_m, 0)


def prepare_wet_deposition(mechanism: Mechanism, now: Conditions) -> WetDeposition:
    sweeps = now.step_s * now.surface.cloud_fraction * sweep_rate_per_s(now.surface.rain_mm_h)
    lost = [-np.expm1(-share * sweeps) for share in (DISSOLVED_EFFICIENCY, PARTICLE_EFFICIENCY)]
    solubility = mechanism.henry_factor(now.temperature_k) * now.temperature_k
    solubility *= GAS_CONSTANT_L_ATM_MOL_K * WATER_VOLUME_FRACTION
    return WetDeposition(mechanism.spans, mechanism.henry_m_atm, tiled([*lost, solubility]))


@inlined
def scavenge(q: Array, local: int, block: int, air: Rows, ledger: Rows, w: WetDeposition) -> None:
    if not any_lane(rows(w.cells, block, 0)[0] > 0.0):
        return
    for z in range(q.shape[1]):
        x, cell = rows(q, local, z), rows(w.cells, block, z)
        for number in range(w.spans.shape[1]):
            total = splat(0.0)
            for gas in range(w.spans[0, number, 0], w.spans[0, number, 1]):
                dissolved_per_gas = cell[2] * w.henry_m_atm[gas]
                lost = x[gas] * (cell[0] * dissolved_per_gas / (1.0 + dissolved_per_gas))
                x[gas] -= lost
                total += lost
            for particle in range(w.spans[1, number, 0], w.spans[1, number, 1]):
                lost = x[particle] * cell[1]
                x[particle] -= lost
                total += lost
            book(ledger, number, WET, total * air[z])
