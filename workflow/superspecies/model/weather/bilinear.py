"""Interpolation from a file's longitude-latitude points to the grid's cell centres."""

import numpy as np
from numpy.typing import NDArray

from superspecies.errors import InputError
from superspecies.model.grid import Grid
from superspecies.model.weather.fields import Array

Index = NDArray[np.intp]
_ROUNDING_DEGREES = 1e-4  # of single-precision coordinates


class Bilinear:
    """Takes points in any order, and longitudes from 0 to 360 or from -180 to 180."""

    def __init__(self, longitudes: Array, latitudes: Array, grid: Grid) -> None:
        antipode = (grid.west + grid.east) / 2 - 180
        longitudes = (longitudes.astype(float) - antipode) % 360 + antipode
        self._west, self._east, self._eastward = _brackets(longitudes, grid.longitudes, "longitude")
        south, north, self._northward = _brackets(latitudes, grid.latitudes, "latitude")
        first = int(min(south.min(), north.min()))
        self.rows = slice(first, int(max(south.max(), north.max())) + 1)
        self._south, self._north = south - first, north - first

    def __call__(self, values: Array) -> NDArray[np.float32]:
        """Interpolate the last two axes, of which the latitudes are already cut to `rows`."""
        west, east = values[..., self._west], values[..., self._east]
        values = west + self._eastward * (east - west)
        south, north = values[..., self._south, :], values[..., self._north, :]
        return (south + self._northward[:, None] * (north - south)).astype(np.float32, order="C")


def _brackets(source: Array, targets: Array, axis: str) -> tuple[Index, Index, Array]:
    """The source points below and above each target, and the weight of the one above."""
    points, order = np.unique(source, return_index=True)
    if len(points) < 2:
        raise InputError(f"has only one {axis}")
    above = np.searchsorted(points, targets).clip(1, len(points) - 1)
    low, high = points[above - 1], points[above]
    outside = (targets < low - _ROUNDING_DEGREES) | (targets > high + _ROUNDING_DEGREES)
    outside |= high - low > 1.5 * np.median(np.diff(points))
    if outside.any():
        missing = targets[outside]
        raise InputError(
            f"does not cover the domain at {axis} {missing[0]:g}; "
            f"its {axis}s run from {points[0]:g} to {points[-1]:g}"
        )
    return order[above - 1], order[above], (targets - low) / (high - low)
