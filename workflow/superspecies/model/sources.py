"""Where and when people, forests and fires emit."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from superspecies.geography.cover import surface_cover
from superspecies.kernels.layout import Array
from superspecies.model.conditions import Conditions
from superspecies.model.grid import Grid
from superspecies.yaml_files import read_yaml

DATA_FILES = "data/emissions.yaml"
YEAR_S = 365.25 * 86400
FOREST_REFERENCE_K = 303.15
# Fires are drawn on a grid of their own, so that every model grid sees the same ones.
FIRE_GRID = Grid(west=-25, east=45, south=30, north=72, nx=140, ny=84)


@dataclass(frozen=True)
class Fire:
    longitude: float
    latitude: float
    start: datetime
    hours: float
    pom_kg_s: float


@cache
def _inventory() -> dict:
    return read_yaml(Path(__file__).parent / DATA_FILES)


def surface_emissions_kg_s(now: Conditions) -> dict[str, Array]:
    """Per species and cell."""
    emitted: dict[str, Array] = defaultdict(lambda: np.zeros(now.grid.shape))
    # Time zones are 15 degrees wide.
    zones, column_zone = np.unique(np.round(now.grid.longitudes / 15), return_inverse=True)
    clocks = [now.time + timedelta(hours=zone) for zone in zones]
    for sector in _inventory()["sectors"].values():
        factors = [
            sector["month"][t.month - 1] * sector["weekday"][t.weekday()] * sector["hour"][t.hour]
            for t in clocks
        ]
        activity = now.cover.population * (np.array(factors)[column_zone] / YEAR_S)
        for species, kg_person_year in sector["kg_person_year"].items():
            emitted[species] += kg_person_year * activity

    in_leaf = np.clip(2 * now.summer - 0.4, 0.05, 1)
    for species, rates in _inventory()["forests"].items():
        flux_ug_m2_h = rates["needleleaf"] * now.cover.needleleaf
        flux_ug_m2_h += rates["broadleaf"] * in_leaf * now.cover.broadleaf
        flux_ug_m2_h *= np.exp(
            rates["per_kelvin"] * (now.surface.temperature_k - FOREST_REFERENCE_K)
        )
        if rates["needs_light"]:
            flux_ug_m2_h *= now.sunlight / np.sqrt(now.sunlight**2 + 0.04)
        emitted[species] += flux_ug_m2_h * (now.grid.area_m2 * 1e-9 / 3600)
    return emitted


@cache
def _fire_risk() -> Array:
    """The chance that a fire starts in each cell: forests, and the dry south's most of all."""
    cover = surface_cover(FIRE_GRID.longitude_edges, FIRE_GRID.latitude_edges)
    dryness = np.exp(-np.abs(FIRE_GRID.latitudes - 39) / 9)[:, None]
    risk = (cover.needleleaf + cover.broadleaf) * FIRE_GRID.area_m2 * dryness
    return (risk / risk.sum()).ravel()


@lru_cache(maxsize=16)
def _fires_starting(day: date, seed: int) -> list[Fire]:
    settings = _inventory()["fires"]
    rng = np.random.default_rng([seed, day.toordinal()])
    fires = []
    for _ in range(rng.poisson(settings["per_day_by_month"][day.month - 1])):
        y, x = np.unravel_index(rng.choice(_fire_risk().size, p=_fire_risk()), FIRE_GRID.shape)
        fires.append(
            Fire(
                longitude=rng.uniform(*FIRE_GRID.longitude_edges[x : x + 2]),
                latitude=rng.uniform(*FIRE_GRID.latitude_edges[y : y + 2]),
                start=datetime(day.year, day.month, day.day, rng.integers(9, 17)),
                hours=rng.uniform(6, settings["longest_hours"]),
                pom_kg_s=settings["median_pom_kg_s"] * rng.lognormal(0, settings["log_spread"]),
            )
        )
    return fires


def _recent_fires(time: datetime, seed: int) -> Iterator[Fire]:
    for days in range(_inventory()["fires"]["longest_hours"] // 24 + 2):
        yield from _fires_starting(time.date() - timedelta(days), seed)


def smoke_kg_s(now: Conditions, seed: int, extra_fires: Sequence[Fire] = ()) -> Array:
    """Primary organic matter from the fires that are burning, per cell."""
    smoke = np.zeros(now.grid.shape)
    for fire in (*_recent_fires(now.time, seed), *extra_fires):
        cell = now.grid.cell_at(fire.longitude, fire.latitude)
        if cell and fire.start <= now.time < fire.start + timedelta(hours=fire.hours):
            smoke[cell] += fire.pom_kg_s
    return smoke
