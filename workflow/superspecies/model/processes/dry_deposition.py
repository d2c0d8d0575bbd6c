"""Dry deposition from the surface layer, by resistances in series. It includes settling."""

from typing import NamedTuple

import numpy as np

from superspecies.kernels.compiling import inlined
from superspecies.kernels.lanes import Rows, rows, splat
from superspecies.kernels.layout import Array, Indices
from superspecies.model.budget import DRY, book
from superspecies.model.conditions import Conditions
from superspecies.model.layers import SURFACE_LAYER_M
from superspecies.model.mechanism import Mechanism
from superspecies.model.tiling import tiled

# Resistances to SO2, which other gases scale by their solubility (Wesely 1989).
LAND_S_M, WATER_S_M = 500.0, 10.0
SO2_HENRY_M_ATM = 1e5
# The air's resistance times the friction velocity: ln(z / z0) / κ, and the laminar layer.
AIR_LAND, AIR_WATER, LAMINAR = 12.0, 27.0, 8.0
# Fine particles deposit at a share of the friction velocity, and settle as 0.7 µm spheres.
PARTICLE_SMOOTH, PARTICLE_FOREST, SETTLING_M_S = 0.002, 0.004, 2e-5


class DryDeposition(NamedTuple):
    spans: Indices  # (span, 3)
    tracer_row: Indices
    removed: (
        Array  # tiles: share of the surface layer lost in a step, by solubility; particles last
    )


def velocities_m_s(henry_m_atm: Array, now: Conditions) -> Array:
    """Of gases with these Henry constants, shaped (gas, y, x), followed by that of particles."""
    land, friction = now.cover.land, now.surface.friction_velocity_m_s
    solubility = henry_m_atm / SO2_HENRY_M_ATM
    gases = sum(
        share * solubility / (solubility * ((air + LAMINAR) / friction) + surface)
        for share, air, surface in ((land, AIR_LAND, LAND_S_M), (1 - land, AIR_WATER, WATER_S_M))
    )
    forest = now.cover.needleleaf + now.cover.broadleaf
    particles = friction * (PARTICLE_SMOOTH + PARTICLE_FOREST * forest) + SETTLING_M_S
    return np.concatenate([gases, [particles]])


def prepare_dry_deposition(mechanism: Mechanism, now: Conditions) -> DryDeposition:
    constants, gas_row = np.unique(mechanism.henry_m_atm, return_inverse=True)
    henry = constants[:, None, None] * mechanism.henry_factor(now.surface.temperature_k)
    removed = -np.expm1(velocities_m_s(henry, now) * (-now.step_s / SURFACE_LAYER_M))
    particle_row = np.full(len(mechanism.tracers) - len(gas_row), len(constants))
    return DryDeposition(
        mechanism.spans.reshape(-1, 3), np.r_[gas_row, particle_row], tiled(removed)
    )


@inlined
def deposit(q: Array, local: int, block: int, air: Rows, ledger: Rows, d: DryDeposition) -> None:
    x, removed = rows(q, local, 0), rows(d.removed, block)
    for span in range(d.spans.shape[0]):
        total = splat(0.0)
        for tracer in range(d.spans[span, 0], d.spans[span, 1]):
            lost = x[tracer] * removed[d.tracer_row[tracer]]
            x[tracer] -= lost
            total += lost
        book(ledger, d.spans[span, 2], DRY, total * air[0])
