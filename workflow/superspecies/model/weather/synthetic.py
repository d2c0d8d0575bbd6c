"""Synthetic weather: a seeded, analytic function of place and absolute time.

Highs and lows are Gaussian bumps in a stream function, so their winds have no divergence
until friction turns them. They lean westward with height, which puts warm air ahead of a low
and cold air behind it, and each low trails a comma-shaped front.
"""

from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

import numpy as np

from superspecies.model.grid import EARTH_RADIUS_M, Grid
from superspecies.model.weather.boundary_layer import SURFACE_WIND_HEIGHT_M, BoundaryLayer
from superspecies.model.weather.fields import Array, SurfaceWeather, WeatherAloft
from superspecies.model.weather.sun import absolute_days, cos_zenith, hour_angle, season
from superspecies.model.weather.systems import Systems, systems_at

DEGREE_M = EARTH_RADIUS_M * np.pi / 180
UPPER_LEVEL_M = 5000.0
LAPSE_RATE_K_M = 0.0058
_LEAN_RADII = 0.55  # how far west a system lies at the upper level
_UPPER_STRENGTH = 0.95
_AIR_MASS_K_S_M2 = 8e-7  # warming per unit of stream function gained with height
_TYPICAL_STREAM_M2_S = 1e7
_TURNING_TANGENT = 0.4  # friction turns the surface wind 22 degrees toward low pressure
_TURNING_DEPTH_M = 550.0
_FRONT_HALF_WIDTH_M = 1.7e5
_PATCH_WAVES = 8


@dataclass(frozen=True)
class _Flow:
    """What the surface and the air above share at one time."""

    wind_m_s: tuple[Array, Array]  # eastward and northward at the ground, before friction
    shear_m_s: tuple[Array, Array]  # gained up to the upper level
    mean_temperature_k: Array
    daily_swing_k: Array
    rain_mm_h: Array
    cloud_fraction: Array


class SyntheticWeather:
    """Every grid, domain and start date sees the same weather for one seed."""

    def __init__(self, grid: Grid, seed: int) -> None:
        self.grid, self.seed = grid, seed
        self._longitudes, self._latitudes = grid.longitudes, grid.latitudes
        self._ground = BoundaryLayer(grid)
        self._patch_draws = np.random.default_rng(seed).random((6, _PATCH_WAVES, 1))
        self._flow = lru_cache(maxsize=1)(self._compute_flow)

        land, poleward = self._ground.land, self._latitudes[:, None] - 50
        inland = np.tanh((self._longitudes - 8) / 22)
        self._annual_mean_k = 285.3 - 0.40 * poleward - land * (2.2 + 0.12 * poleward + inland)
        self._land_season_k = land * (9.0 + 3.5 * inland + 0.05 * poleward)
        self._sea_season_k = (1 - land) * (5.0 + 2.0 * inland)

    @property
    def attributes(self) -> dict[str, str]:
        return {
            "weather": "synthetic",
            "weather_source": f"analytic highs, lows and fronts, seed {self.seed}",
        }

    def surface(self, time: datetime) -> SurfaceWeather:
        flow, ground = self._flow(time), self._ground
        u, v = flow.wind_m_s
        wind_m_s = np.sqrt(u * u + v * v) * ground.wind_share(SURFACE_WIND_HEIGHT_M)
        return SurfaceWeather(
            temperature_k=flow.mean_temperature_k + flow.daily_swing_k,
            mixing_height_m=ground.mixing_height_m(time, wind_m_s, flow.cloud_fraction),
            friction_velocity_m_s=ground.friction_velocity_m_s(wind_m_s),
            rain_mm_h=flow.rain_mm_h.copy(),
            cloud_fraction=flow.cloud_fraction.copy(),
            cos_zenith=cos_zenith(self.grid, time),
        )

    def aloft(self, time: datetime, height_m: Array) -> WeatherAloft:
        flow = self._flow(time)
        eastward, northward, temperature = np.empty((3, len(height_m), *self.grid.shape))
        for layer, z in enumerate(height_m):  # a layer at a time stays in cache
            rise = z * (1 / UPPER_LEVEL_M)
            u = flow.wind_m_s[0] + rise * flow.shear_m_s[0]
            v = flow.wind_m_s[1] + rise * flow.shear_m_s[1]
            near_ground = _TURNING_DEPTH_M**2 / (_TURNING_DEPTH_M**2 + z * z)
            turning = _TURNING_TANGENT * near_ground
            share = self._ground.wind_share(z) / np.sqrt(1 + turning * turning)
            eastward[layer] = share * (u - turning * v)
            northward[layer] = share * (v + turning * u)
            temperature[layer] = (
                flow.mean_temperature_k + near_ground * flow.daily_swing_k - LAPSE_RATE_K_M * z
            )
        return WeatherAloft(eastward, northward, temperature)

    def _compute_flow(self, time: datetime) -> _Flow:
        days, summer = absolute_days(time), season(time, lag_days=30)
        systems = systems_at(self.seed, days, summer)
        x, y = self._offsets_radii(systems)

        # Each system is a product of a shape in longitude and a shape in latitude.
        along = systems.wind_m_s * systems.radius_m * np.exp(0.5 - y * y / 2)
        lower = np.exp(-x * x / 2)
        upper = _UPPER_STRENGTH * np.exp(-((x + _LEAN_RADII) ** 2) / 2)
        for_u = along * y / systems.radius_m
        squeeze = np.cos(np.radians(systems.latitude)) / np.cos(np.radians(self._latitudes))
        for_v = -along * squeeze / systems.radius_m
        u, v = _combine(for_u, lower), _combine(for_v, x * lower)
        shear_u = _combine(for_u, upper - lower)
        shear_v = _combine(for_v, (x + _LEAN_RADII) * upper - x * lower)
        u += (3.6 - 0.3 * summer) * self._belt(52 + 2 * summer, 15)
        shear_u += (10.0 - 1.5 * summer) * self._belt(45 + 3 * summer, 17)
        pressure = _combine(along / _TYPICAL_STREAM_M2_S, lower)
        air_mass_k = _combine(along * _AIR_MASS_K_S_M2, upper - _UPPER_STRENGTH * lower)

        lift, frontal_k = self._fronts(systems, x, y)
        patches = self._patches(days)
        land = self._ground.land
        afternoon = np.cos(hour_angle(self.grid, time) - np.radians(40))
        showers = 0.11 * (1 + summer) * np.maximum(afternoon, 0) * land * (patches - pressure)
        lift = lift * (1 + 0.3 * patches) + np.clip(showers, 0, 0.6)
        # The subtropics dry out in summer.
        dryness = (0.6 + 0.4 * summer) / (1 + np.exp((self._latitudes[:, None] - 41) / 2.5))
        lift *= 1 - 0.65 * dryness
        fair_cloud = 0.52 - 0.07 * summer - 0.35 * dryness
        cloud = np.clip(fair_cloud - 0.2 * pressure + 0.12 * patches + 0.8 * lift, 0, 1)

        swing_k = (5.5 + 1.8 * summer) * self._belt(35, 35) * afternoon
        return _Flow(
            wind_m_s=(u, v),
            shear_m_s=(shear_u, shear_v),
            mean_temperature_k=self._annual_mean_k
            + summer * self._land_season_k
            + season(time, lag_days=55) * self._sea_season_k
            + (air_mass_k + frontal_k) * (0.6 + 0.4 * land),
            daily_swing_k=swing_k * (0.08 + 0.92 * land) * (1 - 0.6 * cloud),
            rain_mm_h=2.0 * np.maximum(lift - 0.3, 0),
            cloud_fraction=cloud,
        )

    def _offsets_radii(self, systems: Systems) -> tuple[Array, Array]:
        """Distance east (n, nx) and north (n, ny) of each system's centre, in its own radii."""
        per_degree = DEGREE_M / systems.radius_m
        east = (self._longitudes - systems.longitude) * np.cos(np.radians(systems.latitude))
        return east * per_degree, (self._latitudes - systems.latitude) * per_degree

    def _belt(self, latitude: float, half_width_degrees: float) -> Array:
        return np.exp(-(((self._latitudes[:, None] - latitude) / half_width_degrees) ** 2))

    def _fronts(self, systems: Systems, x: Array, y: Array) -> tuple[Array, Array]:
        """Lift (about 1 on an active front) and the step in temperature across the fronts."""
        lift, step_k = np.zeros((2, *self.grid.shape))
        # A front curls round the east of its low, and trails away to the south-west.
        line = 0.55 - 0.45 * (y + 0.2) ** 2
        extent = np.maximum(1 - ((y + 0.55) / 1.75) ** 2, 0) ** 2
        activity = extent * np.maximum(-systems.wind_m_s / 9, 0)
        sharpness = systems.radius_m / _FRONT_HALF_WIDTH_M
        for low in np.flatnonzero(activity.any(axis=1)):
            first, last = np.flatnonzero(activity[low])[[0, -1]]
            rows = slice(first, last + 1)
            ahead = sharpness[low] * (x[low] - line[low, rows, None])
            band = activity[low, rows, None] / (1 + ahead * ahead)
            lift[rows] += band
            step_k[rows] += band * ahead
        return lift, 3.0 * step_k

    def _patches(self, days: float) -> Array:
        """Drifting patches a few hundred km across, with a standard deviation of about 1."""
        size_x, size_y, drift_x, drift_y, phase_x, phase_y = self._patch_draws
        east = self._longitudes - (4 + 8 * drift_x) * days
        north = self._latitudes - (6 * drift_y - 2) * days
        return _combine(
            np.sin(2 * np.pi * (north / (3 + 9 * size_y) + phase_y)) * np.sqrt(4 / _PATCH_WAVES),
            np.sin(2 * np.pi * (east / (5 + 14 * size_x) + phase_x)),
        )


def _combine(by_latitude: Array, by_longitude: Array) -> Array:
    """Sum of outer products. Unlike BLAS, einsum rounds alike for any number of threads."""
    return np.einsum("ny,nx->yx", by_latitude, by_longitude)
