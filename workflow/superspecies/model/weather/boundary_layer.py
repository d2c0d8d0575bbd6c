"""The air near the ground, from the wind above it, the sun and the land."""

from datetime import datetime, timedelta

import numpy as np
from scipy.ndimage import gaussian_filter, map_coordinates

from superspecies.geography.cover import extract_edges, surface_cover
from superspecies.geography.extract import CELLS_PER_DEGREE, require_inside
from superspecies.model.grid import Grid
from superspecies.model.weather.fields import Array
from superspecies.model.weather.sun import cos_zenith

MIXING_HEIGHT_RANGE_M = 100.0, 2800.0
SURFACE_WIND_HEIGHT_M = 10.0
_COAST_WIDTH_DEGREES = 0.25
_HEATING_LAG = timedelta(hours=2)
# Neutral log law, u* / U = 0.4 / ln(10 m / z0), for roughness lengths of 0.2 mm and 0.1 m.
_SEA_DRAG, _LAND_DRAG = 0.4 / np.log(SURFACE_WIND_HEIGHT_M / np.array([2e-4, 0.1]))
_GUST_M_S = 1.0


class BoundaryLayer:
    """Simple diagnostic relations on one grid."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.land = _blurred_land(grid)
        self._slowing = 0.22 + 0.33 * self.land
        self._drag = _SEA_DRAG + (_LAND_DRAG - _SEA_DRAG) * self.land

    def wind_share(self, height_m: Array | float) -> Array:
        """The share of the free wind's speed that friction leaves at a height."""
        return 1 - self._slowing * 60 / (60 + height_m)

    def friction_velocity_m_s(self, surface_wind_m_s: Array) -> Array:
        return self._drag * np.sqrt(surface_wind_m_s**2 + _GUST_M_S**2)

    def mixing_height_m(self, time: datetime, surface_wind_m_s: Array, cloud: Array) -> Array:
        """Stirred by the wind everywhere, and deepened over land by the sun of two hours ago."""
        stirred = np.minimum(100 + 20 * surface_wind_m_s, 300)
        heated = (2600 - 900 * cloud) * cos_zenith(self.grid, time - _HEATING_LAG) ** 2
        sea = 300 + 40 * surface_wind_m_s
        return np.clip(sea + self.land * (stirred + heated - sea), *MIXING_HEIGHT_RANGE_M)


def _blurred_land(grid: Grid) -> Array:
    """Land as the air feels it: blurred over a fixed distance, so the same on every grid."""
    require_inside(grid.west, grid.east, grid.south, grid.north)
    x, y = extract_edges()
    land = gaussian_filter(surface_cover(x, y).land, _COAST_WIDTH_DEGREES * CELLS_PER_DEGREE)
    rows = (grid.latitudes - y[0]) * CELLS_PER_DEGREE - 0.5
    columns = (grid.longitudes - x[0]) * CELLS_PER_DEGREE - 0.5
    points = np.meshgrid(rows, columns, indexing="ij")
    return np.clip(map_coordinates(land, points, order=1, mode="nearest"), 0, 1)
