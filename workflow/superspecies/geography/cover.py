"""Land cover and population on any longitude-latitude grid inside the extract."""

from dataclasses import dataclass

import netCDF4
import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from superspecies.errors import InputError
from superspecies.geography.extract import BOUNDS, CELLS_PER_DEGREE, EXTRACT, require_inside

Array = NDArray[np.float64]


@dataclass(frozen=True)
class SurfaceCover:
    """Fields shaped (ny, nx). All but the population are fractions of the whole cell."""

    land: Array
    needleleaf: Array
    broadleaf: Array
    urban: Array
    population: Array  # people per cell


def extract_edges() -> tuple[Array, Array]:
    """Longitude and latitude edges of the extract's own cells."""

    def edges(low: float, high: float) -> Array:
        return np.linspace(low, high, round((high - low) * CELLS_PER_DEGREE) + 1)

    return edges(BOUNDS["west"], BOUNDS["east"]), edges(BOUNDS["south"], BOUNDS["north"])


def surface_cover(longitude_edges: ArrayLike, latitude_edges: ArrayLike) -> SurfaceCover:
    """Regrid by overlapping area on the sphere, so that totals agree among grids."""
    x, y = np.asarray(longitude_edges, float), np.asarray(latitude_edges, float)
    require_inside(x[0], x[-1], y[0], y[-1])
    if (np.diff(x) <= 0).any() or (np.diff(y) <= 0).any():
        raise InputError("cell edges must increase from west to east and from south to north")
    source_x, source_y = extract_edges()
    # Area is uniform in longitude and in the sine of latitude.
    y, source_y = np.sin(np.radians(y)), np.sin(np.radians(source_y))
    columns, rows = _overlap(x, source_x), _overlap(y, source_y)

    with netCDF4.Dataset(EXTRACT) as extract:
        extract.set_auto_mask(False)

        def integral(name: str, divisor: Array | float) -> Array:
            return np.ascontiguousarray(rows @ (extract[name][:] / divisor) @ columns.T)

        area = np.outer(np.diff(y), np.diff(x))
        fractions = {
            name: np.minimum(integral(name, 100.0) / area, 1.0)
            for name in ("land", "needleleaf", "broadleaf", "urban")
        }
        source_area = np.outer(np.diff(source_y), np.diff(source_x))
        return SurfaceCover(**fractions, population=integral("population", source_area))


def _overlap(edges: Array, source_edges: Array) -> csr_array:
    """Length that each interval shares with each source interval."""
    upper = np.minimum.outer(edges[1:], source_edges[1:])
    lower = np.maximum.outer(edges[:-1], source_edges[:-1])
    return csr_array(np.maximum(upper - lower, 0.0))
