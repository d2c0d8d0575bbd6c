"""A field spread over files, read onto the grid a time at a time."""

from bisect import bisect_left
from collections.abc import Hashable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from superspecies.errors import InputError
from superspecies.model.weather.bilinear import Bilinear
from superspecies.model.weather.fields import Array

LONGEST_GAP = timedelta(hours=6)
SINGLE_LEVEL = [0.0]  # stands for the levels of a field that has none


@dataclass(frozen=True)
class Variable:
    """One variable of one file, not yet read."""

    path: Path
    file: xr.Dataset
    data: xr.DataArray
    factor: float
    levels_hpa: list[float]
    to_grid: Bilinear
    to_domain: Bilinear  # the same, unless the grid is one rank's band


@dataclass(frozen=True)
class Record:
    """A variable at one time."""

    variable: Variable
    position: dict[Hashable, int]
    forecast_start: datetime | None

    def interpolated(self, to_grid: Bilinear) -> NDArray[np.float32]:
        return to_grid(self.read(to_grid.rows))

    def read(self, rows: slice = slice(None)) -> Array:
        """Values on the file's own grid, (level, latitude, longitude); NaN where missing."""
        data = self.variable.data.isel({**self.position, "latitude": rows})
        try:
            with self.variable.file:  # closing frees the library's cache of the file
                data = data.compute()
        except (OSError, RuntimeError) as error:
            raise InputError(f"{self.variable.path}: cannot read {data.name}: {error}") from error
        if "expver" in data.dims:  # final and preliminary ERA5, each missing where the other is
            data = data.max("expver")
        values = data.transpose(..., "latitude", "longitude").to_numpy()
        return self.variable.factor * values.reshape(-1, *values.shape[-2:]).astype(np.float64)


class Series:
    """One field through time, from any number of files. Holds three times in memory at most."""

    def __init__(self, name: str, records: dict[datetime, list[Record]]) -> None:
        self.name, self.records, self.times = name, records, sorted(records)
        self.levels_hpa = sorted(self._levels(self.times[0]), reverse=True)
        for time in self.times:
            levels = self._levels(time)
            if len(set(levels)) < len(levels):
                raise self.error(time, f"is given twice for {time:%Y-%m-%d %H:%M}")
            if set(levels) != set(self.levels_hpa):
                raise self.error(time, f"changes its pressure levels at {time:%Y-%m-%d %H:%M}")
        self.on_grid = lru_cache(maxsize=3)(self._on_grid)

    def error(self, time: datetime, cause: str) -> InputError:
        paths = dict.fromkeys(str(record.variable.path) for record in self.records[time])
        return InputError(f"{', '.join(paths)}: {self.name} {cause}")

    def require(self, first: datetime, last: datetime, lead: timedelta = timedelta(0)) -> None:
        """Refuse a period with a hole in it. The first record stands for `lead` before it."""
        begins, ends = self.times[0], self.times[-1]
        if first < begins - lead or last > ends:
            raise self.error(
                ends if last > ends else begins,
                f"covers {begins:%Y-%m-%d %H:%M} to {ends:%Y-%m-%d %H:%M}, "
                f"but the run needs it at {last if last > ends else first:%Y-%m-%d %H:%M}",
            )
        low, high = max(bisect_left(self.times, first) - 1, 0), bisect_left(self.times, last)
        for before, after in pairwise(self.times[low : high + 1]):
            if after - before > LONGEST_GAP and after > first:
                raise self.error(
                    before,
                    f"has nothing between {before:%Y-%m-%d %H:%M} and {after:%Y-%m-%d %H:%M}; "
                    f"times may be {LONGEST_GAP / timedelta(hours=1):g} hours apart at most",
                )

    def at(self, time: datetime) -> Array:
        """Linear in time: (level, ny, nx) from the ground up, or (ny, nx) for a single level."""
        self.require(time, time)
        index = bisect_left(self.times, time)
        after = self.times[index]
        if after == time:
            return self.on_grid(after).astype(np.float64)
        before = self.times[index - 1]
        earlier = self.on_grid(before).astype(np.float64)
        return earlier + (time - before) / (after - before) * (self.on_grid(after) - earlier)

    def _levels(self, time: datetime) -> list[float]:
        return [level for record in self.records[time] for level in record.variable.levels_hpa]

    def _on_grid(self, time: datetime) -> NDArray[np.float32]:
        parts = [record.interpolated(record.variable.to_grid) for record in self.records[time]]
        values = np.concatenate(parts)[np.argsort(self._levels(time))[::-1]]
        if not np.isfinite(values).all():
            raise self.error(time, f"has missing values in the domain at {time:%Y-%m-%d %H:%M}")
        return values[0] if self.levels_hpa == SINGLE_LEVEL else values
