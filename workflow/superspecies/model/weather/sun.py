"""The sun's height and the season."""

from datetime import datetime, timedelta

import numpy as np

from superspecies.model.grid import Grid
from superspecies.model.weather.fields import Array

YEAR_DAYS = 365.2422
_JUNE_SOLSTICE = datetime(2018, 6, 21, 10)


def absolute_days(time: datetime) -> float:
    return (time - datetime.min) / timedelta(days=1)


def season(time: datetime, lag_days: float = 0.0) -> float:
    """A cosine of the year that is 1 at `lag_days` after the June solstice."""
    days = (time - _JUNE_SOLSTICE) / timedelta(days=1) - lag_days
    return float(np.cos(2 * np.pi * days / YEAR_DAYS))


def hour_angle(grid: Grid, time: datetime) -> Array:
    """Radians since local mean noon, (nx,)."""
    return 2 * np.pi * (absolute_days(time) % 1 - 0.5) + np.radians(grid.longitudes)


def cos_zenith(grid: Grid, time: datetime) -> Array:
    """Cosine of the solar zenith angle for a circular orbit, (ny, nx); 0 at night."""
    declination = np.arcsin(np.sin(np.radians(23.44)) * season(time))
    latitude = np.radians(grid.latitudes)[:, None]
    daily = np.cos(latitude) * np.cos(declination) * np.cos(hour_angle(grid, time))
    return np.maximum(daily + np.sin(latitude) * np.sin(declination), 0.0)
