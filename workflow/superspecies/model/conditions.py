"""Everything that the processes know about one hour."""

from dataclasses import dataclass
from datetime import datetime

import numpy as np

from superspecies.geography.cover import SurfaceCover
from superspecies.kernels.layout import Array
from superspecies.model.grid import Grid
from superspecies.model.layers import Layers
from superspecies.model.weather.fields import SurfaceWeather


@dataclass(frozen=True)
class Conditions:
    time: datetime  # the middle of the hour
    step_s: float
    grid: Grid
    cover: SurfaceCover
    layers: Layers
    surface: SurfaceWeather
    temperature_k: Array  # (z, y, x)

    @property
    def summer(self) -> float:
        """0 in mid-January, 1 in mid-July."""
        return float(1 - np.cos(2 * np.pi * (self.time.timetuple().tm_yday - 15) / 365.25)) / 2

    @property
    def sunlight(self) -> Array:
        """1 under a clear overhead sun."""
        return self.surface.cos_zenith * (1 - 0.5 * self.surface.cloud_fraction)
