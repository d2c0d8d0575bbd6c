"""What the model asks of any source of weather."""

from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


@dataclass(frozen=True)
class SurfaceWeather:
    """Fields at cell centres, (ny, nx)."""

    temperature_k: Array  # at 2 m
    mixing_height_m: Array
    friction_velocity_m_s: Array
    rain_mm_h: Array
    cloud_fraction: Array
    cos_zenith: Array  # 0 at night


@dataclass(frozen=True)
class WeatherAloft:
    """Fields at cell centres and at the heights asked for, (nz, ny, nx)."""

    eastward_wind_m_s: Array
    northward_wind_m_s: Array
    temperature_k: Array


class Weather(Protocol):
    """Weather on one grid. Times are naive UTC; a call's result depends on its arguments alone."""

    @property
    def attributes(self) -> dict[str, str]:
        """What output files should say of this weather: its source and what was diagnosed."""

    def surface(self, time: datetime) -> SurfaceWeather: ...

    def aloft(self, time: datetime, height_m: Array) -> WeatherAloft: ...
