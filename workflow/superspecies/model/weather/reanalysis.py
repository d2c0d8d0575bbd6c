"""Real weather, from ERA5 or IFS fields on pressure levels."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from pathlib import Path

import numpy as np

from superspecies.errors import InputError
from superspecies.model.grid import Grid
from superspecies.model.weather.boundary_layer import (
    MIXING_HEIGHT_RANGE_M,
    SURFACE_WIND_HEIGHT_M,
    BoundaryLayer,
)
from superspecies.model.weather.ecmwf import find_fields
from superspecies.model.weather.fields import Array, SurfaceWeather, WeatherAloft
from superspecies.model.weather.precipitation import Precipitation
from superspecies.model.weather.series import Series
from superspecies.model.weather.sun import cos_zenith

_LAPSE_RATE_K_M = 0.0065
_BLENDING_HEIGHT_M = 100.0  # below it, values pass linearly to those at the surface
_CLOUDY_HUMIDITY, _RAINY_CLOUD, _OVERCAST_RAIN_MM_H = 0.6, 0.4, 0.5
_DEFAULT_CLOUD = 0.5


def require_coverage(
    files: Iterable[str | Path], grid: Grid, start: datetime, end: datetime
) -> None:
    """Refuse files that cannot drive a run, which takes its weather at each half past."""
    half_hour = timedelta(minutes=30)
    first, last = start + half_hour, end - half_hour
    for name, series in _usable_fields(files, grid).items():
        if name == "tp":
            Precipitation(series).require(first, last)
        elif name != "orog":
            series.require(first, last)


def _usable_fields(files: Iterable[str | Path], grid: Grid) -> dict[str, Series]:
    paths = list(files)
    fields = find_fields(paths, grid)
    if missing := [name for name in "uvt" if name not in fields]:
        where = f"{paths[0]}{' and the other weather files' * (len(paths) > 1)}" if paths else ""
        raise InputError(f"{where or 'weather files'}: no {', '.join(missing)} on pressure levels")
    for better, worse in (("tprate", "tp"), ("orog", "sp"), ("tcc", "r"), ("tcc", "q"), ("r", "q")):
        if better in fields:
            fields.pop(worse, None)
    for one, other in (("u10", "v10"), ("v10", "u10")):
        if one in fields and other not in fields:
            raise fields[one].error(fields[one].times[0], f"comes without {other}")
    wind = fields["u"]
    if wind.levels_hpa[0] < 850 or wind.levels_hpa[-1] > 500:
        raise wind.error(wind.times[0], f"must span 850 to 500 hPa, but has {wind.levels_hpa}")
    for series in (fields[name] for name in "vtzrq" if name in fields):
        if series.levels_hpa != wind.levels_hpa:
            cause = f"has levels {series.levels_hpa} hPa, but u has {wind.levels_hpa}"
            raise series.error(series.times[0], cause)
    return fields


@dataclass(frozen=True)
class _Columns:
    """Eastward wind, northward wind and temperature at one time.

    Temperature has the standard lapse rate added, so that all three can be held constant
    beyond the first and last level.
    """

    height_m: Array  # above the ground, (level, ny, nx)
    on_levels: Array  # (3, level, ny, nx)
    at_surface: Array  # (3, ny, nx)
    temperature_k: Array  # as read, (level, ny, nx)


class ReanalysisWeather:
    """Linear in longitude, latitude, height and time. Reads only the times that it is asked for."""

    def __init__(self, grid: Grid, files: Iterable[str | Path]) -> None:
        self.grid, self._paths = grid, [Path(file) for file in files]
        self._fields = fields = _usable_fields(self._paths, grid)
        self._pressure_hpa = np.array(fields["u"].levels_hpa)[:, None, None]
        self._precipitation = Precipitation(fields["tp"]) if "tp" in fields else None
        self._ground = BoundaryLayer(grid)
        self._columns = lru_cache(maxsize=1)(self._read_columns)

    @property
    def attributes(self) -> dict[str, str]:
        humid = not self._fields.keys().isdisjoint("rq")
        stand_ins = {
            ("blh",): "boundary-layer height from sun, wind and land",
            ("zust",): "friction velocity from the 10 m wind",
            ("u10",): "10 m wind from the pressure levels",
            ("t2m",): "2 m temperature from the pressure levels",
            ("tcc",): "cloud from humidity" if humid else f"cloud fixed at {_DEFAULT_CLOUD}",
            ("tp", "tprate"): "rain from cloud" if humid or "tcc" in self._fields else "no rain",
            ("z",): "heights of the levels from the standard atmosphere",
            ("orog", "sp"): "ground taken to be at sea level",
        }
        diagnosed = [how for names, how in stand_ins.items() if not self._fields.keys() & names]
        attributes = {
            "weather": "real",
            "weather_source": ", ".join(path.name for path in self._paths),
            "weather_diagnosed": "; ".join(diagnosed) or "nothing",
        }
        if self._precipitation:
            kind = "a running total" if self._precipitation.accumulated else "hourly sums"
            attributes["weather_precipitation"] = f"tp read as {kind}"
        return attributes

    def surface(self, time: datetime) -> SurfaceWeather:
        fields, ground = self._fields, self._ground
        u, v, temperature_k = self._columns(time).at_surface
        wind_m_s, cloud = np.hypot(u, v), self._cloud(time)
        return SurfaceWeather(
            temperature_k=temperature_k.copy(),
            mixing_height_m=np.clip(fields["blh"].at(time), *MIXING_HEIGHT_RANGE_M)
            if "blh" in fields
            else ground.mixing_height_m(time, wind_m_s, cloud),
            friction_velocity_m_s=np.maximum(fields["zust"].at(time), 0.01)
            if "zust" in fields
            else ground.friction_velocity_m_s(wind_m_s),
            rain_mm_h=self._rain_mm_h(time, cloud),
            cloud_fraction=cloud,
            cos_zenith=cos_zenith(self.grid, time),
        )

    def aloft(self, time: datetime, height_m: Array) -> WeatherAloft:
        columns = self._columns(time)
        result = np.empty((3, len(height_m), *self.grid.shape))
        for layer, z in enumerate(height_m):
            free = _interpolate(
                columns.height_m, columns.on_levels, np.maximum(z, _BLENDING_HEIGHT_M)
            )
            low = (_BLENDING_HEIGHT_M - z) / (_BLENDING_HEIGHT_M - SURFACE_WIND_HEIGHT_M)
            result[:, layer] = free + np.clip(low, 0, 1) * (columns.at_surface - free)
        return WeatherAloft(result[0], result[1], result[2] - _LAPSE_RATE_K_M * height_m)

    def _read_columns(self, time: datetime) -> _Columns:
        fields = self._fields
        u, v, temperature_k = (fields[name].at(time) for name in "uvt")
        height_m = self._heights_above_ground_m(time)
        on_levels = np.stack([u, v, temperature_k + _LAPSE_RATE_K_M * height_m])
        at_surface = _interpolate(height_m, on_levels, SURFACE_WIND_HEIGHT_M)
        if "u10" in fields:
            at_surface[:2] = fields["u10"].at(time), fields["v10"].at(time)
        else:
            # A level under the ground already holds a near-surface wind.
            share, lowest_m = self._ground.wind_share, height_m[0].clip(min=SURFACE_WIND_HEIGHT_M)
            at_surface[:2] *= share(SURFACE_WIND_HEIGHT_M) / share(lowest_m)
        if "t2m" in fields:
            at_surface[2] = fields["t2m"].at(time)
        return _Columns(height_m, on_levels, at_surface, temperature_k)

    def _heights_above_ground_m(self, time: datetime) -> Array:
        fields = self._fields
        if "z" in fields:
            height_m = fields["z"].at(time)
            if (np.diff(height_m, axis=0) <= 0).any():
                raise fields["z"].error(fields["z"].times[0], f"falls with height at {time}")
        else:
            height_m = _standard_height_m(self._pressure_hpa) * np.ones(self.grid.shape)
        if "orog" in fields:
            return height_m - fields["orog"].at(fields["orog"].times[0])
        if "sp" in fields:
            # Follow the standard atmosphere, shifted to pass through the levels nearby.
            standard_m = _standard_height_m(self._pressure_hpa) * np.ones(self.grid.shape)
            ground_m = _standard_height_m(fields["sp"].at(time))
            shift_m = _interpolate(standard_m, (height_m - standard_m)[None], ground_m)[0]
            return height_m - (ground_m + shift_m)
        return height_m

    def _cloud(self, time: datetime) -> Array:
        fields = self._fields
        if "tcc" in fields:
            return np.clip(fields["tcc"].at(time), 0, 1)
        if "r" in fields:
            humidity = fields["r"].at(time)
        elif "q" in fields:
            saturation_hpa = _saturation_hpa(self._columns(time).temperature_k)
            humidity = fields["q"].at(time) * self._pressure_hpa / 0.622 / saturation_hpa
        else:
            return np.full(self.grid.shape, _DEFAULT_CLOUD)
        # Sundqvist's relation, in the most humid level above any fog and below any cirrus.
        counted = (self._columns(time).height_m > 400) & (self._pressure_hpa >= 500)
        wettest = np.where(counted, humidity, 0).max(axis=0)
        return 1 - np.sqrt(np.clip((1 - wettest) / (1 - _CLOUDY_HUMIDITY), 0, 1))

    def _rain_mm_h(self, time: datetime, cloud: Array) -> Array:
        if "tprate" in self._fields:
            return np.maximum(self._fields["tprate"].at(time), 0)
        if self._precipitation:
            return self._precipitation.rate_mm_h(time)
        return _OVERCAST_RAIN_MM_H * np.maximum(cloud - _RAINY_CLOUD, 0) / (1 - _RAINY_CLOUD)


def _saturation_hpa(temperature_k: Array) -> Array:
    """Tetens' formula, passing from water at 0 °C to ice at -23 °C as ECMWF's humidity does."""
    celsius = temperature_k - 273.16
    water = np.exp(17.502 * celsius / (temperature_k - 32.19))
    ice = np.exp(22.587 * celsius / (temperature_k + 0.7))
    return 6.1121 * (ice + np.clip(1 + celsius / 23, 0, 1) ** 2 * (water - ice))


def _standard_height_m(pressure_hpa: Array) -> Array:
    return 44330.8 * (1 - (pressure_hpa / 1013.25) ** 0.190263)


def _interpolate(levels_m: Array, values: Array, height_m: Array | float) -> Array:
    """Values (n, level, ny, nx) at one height per column, held constant beyond the ends."""
    above = (levels_m < height_m).sum(axis=0).clip(1, len(levels_m) - 1)
    rows, columns = np.indices(above.shape, sparse=True)
    low, high = (above - 1, rows, columns), (above, rows, columns)
    weight = np.clip((height_m - levels_m[low]) / (levels_m[high] - levels_m[low]), 0, 1)
    return (1 - weight) * values[:, *low] + weight * values[:, *high]
