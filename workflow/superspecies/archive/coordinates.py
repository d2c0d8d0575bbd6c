"""Longitudes and latitudes of cells, and finding the cell at a place."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Degrees = NDArray[np.float64]
_IOAPI_EARTH_RADIUS_M = 6_370_000.0
_IOAPI_LONGITUDE_LATITUDE, _IOAPI_LAMBERT = 1, 2


def _from_lambert(x_m: np.ndarray, y_m: np.ndarray, grid: Mapping) -> tuple[Degrees, Degrees]:
    """The inverse of the Lambert conformal conic projection of a sphere."""
    first, second, meridian, origin_longitude, origin_latitude = np.radians(
        [float(grid[key]) for key in ("P_ALP", "P_BET", "P_GAM", "XCENT", "YCENT")]
    )

    def stretch(latitude: float) -> float:
        return np.tan(np.pi / 4 + latitude / 2)

    cone = np.sin(first)
    if not np.isclose(first, second):
        cone = np.log(np.cos(first) / np.cos(second)) / np.log(stretch(second) / stretch(first))
    equator_m = _IOAPI_EARTH_RADIUS_M * np.cos(first) * stretch(first) ** cone / cone
    origin_m = equator_m / stretch(origin_latitude) ** cone
    turn = cone * (origin_longitude - meridian)
    across = (x_m + origin_m * np.sin(turn)) / equator_m
    along = (origin_m * np.cos(turn) - y_m) / equator_m
    latitude = 2 * np.arctan(np.hypot(across, along) ** (-1 / cone)) - np.pi / 2
    return np.degrees(meridian + np.arctan2(across, along) / cone), np.degrees(latitude)


def ioapi_coordinates(grid: Mapping[str, Any], shape: tuple) -> tuple[Degrees, Degrees] | None:
    """Cell centres from the global attributes of a CMAQ file, unless it was cut after writing."""
    if (grid.get("NROWS"), grid.get("NCOLS")) != shape:
        return None
    rows, columns = np.mgrid[: grid["NROWS"], : grid["NCOLS"]] + 0.5
    try:
        x, y = grid["XORIG"] + columns * grid["XCELL"], grid["YORIG"] + rows * grid["YCELL"]
        if grid["GDTYP"] == _IOAPI_LAMBERT:
            return _from_lambert(x, y, grid)
        return (x, y) if grid["GDTYP"] == _IOAPI_LONGITUDE_LATITUDE else None
    except KeyError:
        return None


def _on_sphere(longitude: Any, latitude: Any) -> np.ndarray:
    east, north = np.radians(longitude), np.radians(latitude)
    return np.stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)], -1)


def nearest_cell(
    longitudes: Degrees, latitudes: Degrees, longitude: float, latitude: float
) -> tuple[int, int] | None:
    """(y, x) of the nearest centre, or None for a place over half a cell beyond the grid's edge."""
    centres, place = _on_sphere(longitudes, latitudes), _on_sphere(longitude, latitude)
    distances = np.linalg.norm(centres - place, axis=-1)
    if np.isnan(distances).all():
        return None
    y, x = map(int, np.unravel_index(np.nanargmin(distances), distances.shape))
    if 1 in distances.shape:  # no cell shape to go by, so allow the distance to the next centre
        others = np.sort(np.linalg.norm(centres - centres[y, x], axis=-1), axis=None)
        return (y, x) if distances[y, x] <= (others[1] if others.size > 1 else 1e-4) else None
    for line, position in ((centres[:, x], y), (centres[y], x)):
        if position in (0, len(line) - 1):
            outward = line[position] - line[1 if position == 0 else -2]
            if (place - line[position]) @ outward > 0.505 * (outward @ outward):
                return None
    reach = np.linalg.norm(centres[y, x] - centres[abs(y - 1), abs(x - 1)])
    return None if distances[y, x] > 2 * reach else (y, x)
