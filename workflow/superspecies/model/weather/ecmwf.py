"""Finding fields in ERA5 and IFS NetCDF files, in the layouts that ECMWF's tools write."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import numpy as np
import xarray as xr

from superspecies.archive.classic_format import expected_bytes
from superspecies.errors import InputError
from superspecies.model.grid import Grid
from superspecies.model.weather.bilinear import Bilinear
from superspecies.model.weather.series import SINGLE_LEVEL, Record, Series, Variable

GRAVITY_M_S2 = 9.80665
HIGHEST_LEVEL_HPA = 300  # above the model's top even over the Alps

# For each field, the factor from each known unit to the one used here.
_SPEED, _KELVIN, _METRES = {"ms-1": 1.0, "m/s": 1.0}, {"k": 1.0}, {"m": 1.0, "gpm": 1.0}
_HEIGHT = {"m2s-2": 1 / GRAVITY_M_S2, "m2/s2": 1 / GRAVITY_M_S2, **_METRES}
_FRACTION = {"0-1": 1.0, "1": 1.0, "%": 0.01}
_HECTOPASCALS = {"hpa": 1.0, "millibars": 1.0, "millibar": 1.0, "mbar": 1.0, "mb": 1.0, "pa": 0.01}
_ON_LEVELS = {
    "u": _SPEED,
    "v": _SPEED,
    "t": _KELVIN,
    "z": _HEIGHT,
    "r": _FRACTION,
    "q": {"kgkg-1": 1.0, "kg/kg": 1.0, "1": 1.0},
}
_AT_SURFACE = {
    "u10": _SPEED,
    "v10": _SPEED,
    "zust": _SPEED,
    "t2m": _KELVIN,
    "blh": _METRES,
    "orog": _HEIGHT,
    "sp": _HECTOPASCALS,
    "tcc": _FRACTION,
    "tp": {"m": 1e3, "mm": 1.0, "kgm-2": 1.0},
    "tprate": {"kgm-2s-1": 3600.0},
}
_LEVEL_ALIASES = {"gh": "z"}
_AT_SURFACE_ALIASES = {
    **{"z": "orog", "10u": "u10", "10v": "v10", "2t": "t2m"},
    **dict.fromkeys(("mtpr", "avg_tprate"), "tprate"),
}
_AXES = {
    **{"lat": "latitude", "lon": "longitude"},
    **dict.fromkeys(("pressure_level", "isobaricInhPa", "plev"), "level"),
}


def find_fields(files: Iterable[str | Path], grid: Grid) -> dict[str, Series]:
    """Index the files by ECMWF's short names, reading only their coordinates."""
    found: dict[str, dict[datetime, list[Record]]] = defaultdict(lambda: defaultdict(list))
    for path in map(Path, files):
        with _open(path) as dataset:
            records = list(_records(path, dataset, grid))
        if not records:
            raise InputError(
                f"{path}: holds no weather that the model reads, such as u, v and t on pressure "
                f"levels up to {HIGHEST_LEVEL_HPA} hPa, or {', '.join(_AT_SURFACE)}"
            )
        for name, time, record in records:
            if name != "orog" or name not in found:  # the ground does not move
                found[name][time].append(record)
    return {name: Series(name, dict(records)) for name, records in found.items()}


def _open(path: Path) -> xr.Dataset:
    try:
        with path.open("rb") as file:
            signature = file.read(4)
        if signature.startswith(b"CDF") and path.stat().st_size < expected_bytes(path):
            raise EOFError
        return xr.open_dataset(path, engine="netcdf4", decode_timedelta=True, cache=False)
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except (OSError, EOFError, ValueError, LookupError) as error:
        cause = {
            b"GRIB": "is GRIB; convert it to NetCDF first",
            b"PK\x03\x04": "is a zip archive; unpack it and name the files inside",
        }.get(signature, "is truncated, or is not readable NetCDF")
        raise InputError(f"{path}: {cause}") from error


def _records(path: Path, file: xr.Dataset, grid: Grid) -> Iterator[tuple[str, datetime, Record]]:
    dataset = file.rename({old: new for old, new in _AXES.items() if old in file.variables})
    if not {"latitude", "longitude"} <= set(dataset.indexes):
        raise InputError(f"{path}: is not on a regular latitude-longitude grid")
    points = dataset["longitude"].values, dataset["latitude"].values
    try:
        to_domain, to_grid = Bilinear(*points, replace(grid, rows=None)), Bilinear(*points, grid)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error

    for label, data in dataset.data_vars.items():
        name, levels_hpa = str(label).lower(), SINGLE_LEVEL
        if "level" in data.coords and _LEVEL_ALIASES.get(name, name) in _ON_LEVELS:
            name, units = _LEVEL_ALIASES.get(name, name), _ON_LEVELS
            to_hpa = _factor(path, data["level"], _HECTOPASCALS)
            pressure = (np.atleast_1d(data["level"]).astype(float) * to_hpa).round(3)
            wanted = np.flatnonzero(pressure >= HIGHEST_LEVEL_HPA)
            data = data.isel(level=wanted, missing_dims="ignore")
            levels_hpa = pressure[wanted].tolist()
        else:
            name, units = _AT_SURFACE_ALIASES.get(name, name), _AT_SURFACE
        if name not in units or not levels_hpa:
            continue
        factor = _factor(path, data, units[name])
        variable = Variable(path, file, data, factor, levels_hpa, to_grid, to_domain)
        valid, started = _times(path, data, timeless=name == "orog")
        for dim in set(data.dims) - {*valid.dims, "level", "latitude", "longitude", "expver"}:
            if data.sizes[dim] > 1:
                raise InputError(f"{path}: {label} has {data.sizes[dim]} of '{dim}'; keep one")
        times = np.asarray(valid, "datetime64[s]")
        starts = np.broadcast_to(np.asarray(started, "datetime64[s]"), valid.shape)
        for index in np.ndindex(valid.shape):
            position = dict(zip(valid.dims, index, strict=True))
            yield name, times[index].item(), Record(variable, position, starts[index].item())


def _times(path: Path, data: xr.DataArray, timeless: bool) -> tuple[xr.DataArray, xr.DataArray]:
    """When each value holds, and when its forecast began (NaT if the file does not say)."""
    unknown = xr.DataArray(np.datetime64("NaT", "s"))
    if timeless:
        axes = [dim for dim in data.dims if dim in ("time", "valid_time", "step")]
        return xr.DataArray(np.zeros([1] * len(axes), "datetime64[s]"), dims=axes), unknown
    step = data.coords.get("step", data.coords.get("forecast_period"))
    valid = data.coords.get("valid_time")
    if valid is None and "time" in data.coords:
        valid = data["time"] if step is None else data["time"] + step
    if valid is None or valid.dtype.kind != "M" or valid.isnull().any():
        raise InputError(f"{path}: {data.name} has no readable time or valid_time")
    return valid, unknown if step is None else valid - step


def _factor(path: Path, data: xr.DataArray, factors: dict[str, float]) -> float:
    unit = str(data.attrs.get("units", ""))
    try:
        return factors[re.sub(r"[\s*^()]", "", unit).lower()]
    except KeyError:
        expected = " or ".join(factors)
        raise InputError(f"{path}: {data.name} has units '{unit}', not {expected}") from None
