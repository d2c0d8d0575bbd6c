"""LOTOS-EUROS's five layers, over flat ground, and the air that flows between their cells."""

import copy
import math
from typing import Self

import numpy as np

from superspecies.kernels.layout import Array
from superspecies.model.grid import Grid
from superspecies.model.weather.fields import WeatherAloft

LAYERS = 5
SURFACE_LAYER_M = 25.0
RESERVOIR_TOP_M = 3500.0
MODEL_TOP_M = 5000.0
MIXING_HEIGHT_RANGE_M = (50.0, 3000.0)
# Density is a fixed function of height, so a column keeps its air when the layers move.
SURFACE_DENSITY_KG_M3 = 1.225
SCALE_HEIGHT_M = 9800.0
HOUR_S = 3600.0
# The paper's longest step. The Courant number alone would allow 30 minutes on a coarse grid, where
# splitting the operators then raises mean surface aerosol by about 15%.
LONGEST_STEP_S = 600.0


class Layers:
    """The layers under a given mixing height. Fields are shaped (z, y, x)."""

    def __init__(self, mixing_height_m: Array) -> None:
        mixed = np.clip(mixing_height_m, *MIXING_HEIGHT_RANGE_M)
        reservoir = np.maximum(mixed + 1000, RESERVOIR_TOP_M)
        edges = (0.0, SURFACE_LAYER_M, mixed, (mixed + reservoir) / 2, reservoir, MODEL_TOP_M)
        self.edges_m = np.stack(np.broadcast_arrays(*edges))
        self.air_below_kg_m2 = (
            -SURFACE_DENSITY_KG_M3 * SCALE_HEIGHT_M * np.expm1(self.edges_m / -SCALE_HEIGHT_M)
        )
        self.air_kg_m2 = np.diff(self.air_below_kg_m2, axis=0)
        self.middle_m = (self.edges_m[1:] + self.edges_m[:-1]) / 2
        self.density_kg_m3 = self.air_kg_m2 / np.diff(self.edges_m, axis=0)

    def in_rows(self, rows: slice) -> Self:
        part = copy.copy(self)
        vars(part).update({name: field[:, rows] for name, field in vars(self).items()})
        return part


def _either_side(field: Array, axis: int) -> tuple[Array, Array]:
    """A field on the two sides of every face, with the edge cells repeated beyond the domain."""
    before = (slice(None),) * axis
    wide = np.concatenate([field[*before, :1], field, field[*before, -1:]], axis=axis)
    return wide[*before, :-1], wide[*before, 1:]


def _horizontal_flux_kg_m_s(layers: Layers, wind_m_s: Array, axis: int) -> Array:
    # A face takes the lower of its neighbours' layer tops. Their mean would let a deep mixing layer
    # pour into a shallow one, and force very short steps along coasts.
    air_kg_m2 = np.diff(np.minimum(*_either_side(layers.air_below_kg_m2, axis)), axis=0)
    return air_kg_m2 * np.add(*_either_side(wind_m_s, axis)) / 2


def hourly_fluxes_kg(grid: Grid, layers: Layers, aloft: WeatherAloft) -> list[Array]:
    """The air crossing each x, y and z face in an hour. The top face closes continuity."""
    flux_x = _horizontal_flux_kg_m_s(layers, aloft.eastward_wind_m_s, axis=2)
    flux_y = _horizontal_flux_kg_m_s(layers, aloft.northward_wind_m_s, axis=1)
    flux_x *= HOUR_S * grid.x_face_length_m
    flux_y *= HOUR_S * grid.y_face_length_m
    divergence = np.diff(flux_x, axis=2) + np.diff(flux_y, axis=1)
    flux_z = np.zeros((LAYERS + 1, *grid.shape))
    for z in range(LAYERS):
        flux_z[z + 1] = flux_z[z] - divergence[z]
    return [flux_x, flux_y, flux_z]


def steps_per_hour(courant: float) -> int:
    """Above the hour's Courant number, and even, so that the operators can run forth and back."""
    return max(2 * (math.floor(courant * (1 + 1e-9) / 2) + 1), round(HOUR_S / LONGEST_STEP_S))
