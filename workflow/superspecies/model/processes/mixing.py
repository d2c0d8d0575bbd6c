"""Turbulent mixing between layers, implicit in time and so stable and positive at any step."""

import numpy as np

from superspecies.kernels.compiling import inlined
from superspecies.kernels.lanes import rows, splat
from superspecies.kernels.layout import Array
from superspecies.model.conditions import Conditions
from superspecies.model.layers import LAYERS
from superspecies.model.tiling import tiled

VON_KARMAN = 0.4
THERMALS_M_S = 0.8  # over land under a clear overhead sun
FREE_AIR_DIFFUSIVITY_M2_S = 0.5


def exchange_kg_m2_s(now: Conditions) -> Array:
    """Air swapped through each of the four faces between layers."""
    middle_m = now.layers.middle_m
    speed_m_s = FREE_AIR_DIFFUSIVITY_M2_S / np.diff(middle_m, axis=0)
    thermals_m_s = THERMALS_M_S * now.sunlight * now.cover.land
    turbulence_m_s = np.sqrt(now.surface.friction_velocity_m_s**2 + thermals_m_s**2)
    speed_m_s[0] = VON_KARMAN * turbulence_m_s / np.log(middle_m[1] / middle_m[0])
    return speed_m_s * now.layers.density_kg_m3[:-1]


def prepare_mixing(now: Conditions) -> Array:
    """Tiles of the tridiagonal system's factors: weights of a cell, of below and of above."""
    air = now.layers.air_kg_m2
    swapped = np.zeros((LAYERS + 1, *air.shape[1:]))
    swapped[1:-1] = now.step_s * exchange_kg_m2_s(now)
    own, below, above = np.zeros((3, *air.shape))
    for z in range(LAYERS):
        pivot = air[z] + swapped[z + 1] + swapped[z] * (1 - above[z - 1])
        own[z], below[z], above[z] = air[z] / pivot, swapped[z] / pivot, swapped[z + 1] / pivot
    return tiled([own, below, above])


@inlined
def mix(q: Array, local: int, block: int, factors: Array) -> None:
    # The fixed layer count lets the compiler keep a whole column of one tracer in registers.
    count, x, weights = q.shape[2], rows(q, local), rows(factors, block)
    for tracer in range(count):
        value = splat(0.0)
        for z in range(LAYERS):
            value = weights[3 * z] * x[z * count + tracer] + weights[3 * z + 1] * value
            x[z * count + tracer] = value
        for z in range(LAYERS - 2, -1, -1):
            value = x[z * count + tracer] + weights[3 * z + 2] * value
            x[z * count + tracer] = value
