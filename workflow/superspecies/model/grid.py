"""The longitude-latitude grid."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

EARTH_RADIUS_M = 6.371e6


@dataclass(frozen=True)
class Grid:
    """Equal steps in degrees between the outer edges. Fields on it are shaped (ny, nx)."""

    west: float
    east: float
    south: float
    north: float
    nx: int
    ny: int
    rows: range | None = None  # of a band, whose fields hold only these latitudes

    @property
    def shape(self) -> tuple[int, int]:
        return self.ny if self.rows is None else len(self.rows), self.nx

    @property
    def longitude_edges(self) -> NDArray[np.float64]:
        return np.linspace(self.west, self.east, self.nx + 1)

    @property
    def latitude_edges(self) -> NDArray[np.float64]:
        edges = np.linspace(self.south, self.north, self.ny + 1)
        return edges if self.rows is None else edges[self.rows.start : self.rows.stop + 1]

    @property
    def longitudes(self) -> NDArray[np.float64]:
        return (self.longitude_edges[1:] + self.longitude_edges[:-1]) / 2

    @property
    def latitudes(self) -> NDArray[np.float64]:
        return (self.latitude_edges[1:] + self.latitude_edges[:-1]) / 2

    @property
    def x_face_length_m(self) -> float:
        """Length of a face between eastern and western neighbours."""
        return EARTH_RADIUS_M * float(np.radians((self.north - self.south) / self.ny))

    @property
    def y_face_length_m(self) -> NDArray[np.float64]:
        """Length of the faces between northern and southern neighbours, (ny + 1, 1)."""
        return self._equator_step_m * np.cos(np.radians(self.latitude_edges))[:, None]

    @property
    def area_m2(self) -> NDArray[np.float64]:
        """Cell areas on the sphere, (ny, 1)."""
        bands = np.diff(np.sin(np.radians(self.latitude_edges)))
        return EARTH_RADIUS_M * self._equator_step_m * bands[:, None]

    def band(self, rows: range, halo: int = 0) -> Self:
        """Some of the latitudes, and `halo` more on each side as far as the grid reaches."""
        return replace(self, rows=range(max(rows.start - halo, 0), min(rows.stop + halo, self.ny)))

    def rows_in(self, wider: "Grid") -> slice:
        """Where this band lies in the fields of a wider one, or of the whole grid."""
        first = (self.rows or range(1)).start - (wider.rows or range(1)).start
        return slice(first, first + self.shape[0])

    def cell_at(self, longitude: float, latitude: float) -> tuple[int, int] | None:
        """(y, x) of the cell that holds a place, or None outside the grid."""
        x = int(np.searchsorted(self.longitude_edges, longitude, side="right")) - 1
        y = int(np.searchsorted(self.latitude_edges, latitude, side="right")) - 1
        return (y, x) if 0 <= x < self.nx and 0 <= y < self.shape[0] else None

    @property
    def _equator_step_m(self) -> float:
        return EARTH_RADIUS_M * float(np.radians((self.east - self.west) / self.nx))
