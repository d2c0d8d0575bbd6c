"""One small dataset per coupled run, from which all online tables and figures are made."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from superspecies.analysis.run_pairs import Block, OwnRun, own_blocks, own_tracers, scored_blocks
from superspecies.analysis.run_scores import Array, CellSums, RunScores, error_of
from superspecies.archive.coordinates import nearest_cell

NEAR_FIRE_KM = 200
EARTH_RADIUS_KM = 6371
SOLAR_HOURS = {"night": (21, 9), "day": (9, 9)}  # when each starts, and how long it lasts
LEVELS_PER_DECADE = 500
LOG_LEVELS = (-8, 6)  # the range of concentrations, as log10(µg/m³), that percentiles resolve
MAP = ("latitude", "longitude")


def _centres(run: OwnRun) -> list[np.ndarray]:
    return list(np.meshgrid(*((e[1:] + e[:-1]) / 2 for e in run.edges.values())))


def _near(run: OwnRun, fire: dict) -> np.ndarray:
    """Cells within NEAR_FIRE_KM of a fire, or the nearest one on a grid too coarse for that."""
    east, north = np.radians(_centres(run))
    fire_east, fire_north = np.radians([fire["longitude"], fire["latitude"]])
    cosine = np.sin(north) * np.sin(fire_north)
    cosine += np.cos(north) * np.cos(fire_north) * np.cos(east - fire_east)
    return cosine >= min(np.cos(NEAR_FIRE_KM / EARTH_RADIUS_KM), cosine.max())


def _hourly(control: OwnRun, coupled: OwnRun, fires: list[dict]) -> xr.Dataset:
    """TOA's mean, bias and RMSE in every hour, over the domain and around fires that burn."""
    times = np.array(control.times, "datetime64[s]")
    hours = (times - times[0]) / np.timedelta64(1, "h")
    # A value at the start of an hour shows what the hour before emitted.
    burning = [(hours > f["after_hours"]) & (hours <= f["after_hours"] + f["hours"]) for f in fires]
    areas = [_near(control, fire) for fire in fires]
    series: dict[str, list] = defaultdict(list)
    for block in own_blocks(control, coupled, ["TOA"]):
        for truth, error in zip(block.control, error_of(block.control, block.coupled), strict=True):
            hour = len(series["hourly_mean"])
            near = np.any([a for a, on in zip(areas, burning, strict=True) if on[hour]], axis=0)
            for prefix, cells in (("hourly", ...), ("fire", near))[: 1 + bool(fires)]:
                values, errors = truth[cells], error[cells]
                moments = values.sum(dtype=float), errors.sum(), np.vdot(errors, errors)
                mean, bias, squares = np.divide(moments, values.size or np.nan)
                for name, value in (("mean", mean), ("bias", bias), ("rmse", squares**0.5)):
                    series[f"{prefix}_{name}"].append(value)
    return xr.Dataset({name: ("time", values) for name, values in series.items()}, {"time": times})


class _Details:
    """What the paper quotes beyond mean scores: extremes, one site, and bSOA by night and day."""

    def __init__(self, run: OwnRun, site: dict) -> None:
        self._longitude, self._latitude = longitude, latitude = _centres(run)
        self._site = nearest_cell(longitude, latitude, site["longitude"], site["latitude"])
        self._series: dict[str, list[Array]] = defaultdict(list)
        self._by_sun = {name: CellSums() for name in SOLAR_HOURS}
        self._counts: dict[str, np.ndarray] = {}
        self._peaks: dict[str, float] = defaultdict(float)
        self._worst = {"worst_bias": 0.0, "worst_control": 0.0, "worst_final_bias": 0.0}
        self._worst_cell: tuple = (0, 0)

    def add(self, block: Block) -> None:
        name = block.name
        if name in ("TOA", "bSOA_particle") and self._site:
            self._series[f"site_{name}_control"].append(block.control[:, *self._site].copy())
            self._series[f"site_{name}_coupled"].append(block.coupled[:, *self._site].copy())
        if name in ("siSOA_particle", "bSOA_particle"):
            self._add_levels(name, block.control)
        if name == "bSOA_particle":
            self._add_bsoa(block)
        if name == "TOA":
            error = error_of(block.control, block.coupled)
            at = np.unravel_index(abs(error).argmax(), error.shape)
            if abs(error[at]) > abs(self._worst["worst_bias"]):
                self._worst |= {"worst_bias": error[at], "worst_control": block.control[at]}
                self._worst_cell = at[1:]
            self._worst["worst_final_bias"] = error[-1][self._worst_cell]

    def _add_levels(self, name: str, control: Array) -> None:
        bins = LEVELS_PER_DECADE * (LOG_LEVELS[1] - LOG_LEVELS[0])
        logs = np.log10(np.maximum(control, 1e-30)).clip(*LOG_LEVELS)
        self._counts[name] = self._counts.get(name, 0) + np.histogram(logs, bins, LOG_LEVELS)[0]
        self._peaks[f"{name}_max"] = max(self._peaks[f"{name}_max"], control.max())

    def _add_bsoa(self, block: Block) -> None:
        utc = np.array([int(time[11:13]) for time in block.times])[:, None, None]
        for name, (first, length) in SOLAR_HOURS.items():
            within = (utc + self._longitude[0] / 15 - first) % 24 < length
            self._by_sun[name].add(np.where(within, block.control, np.nan), block.coupled)
        largest = error_of(block.control, block.coupled).max()
        self._peaks["bSOA_particle_max_bias"] = max(self._peaks["bSOA_particle_max_bias"], largest)

    def variables(self) -> dict:
        found: dict = self._worst | self._peaks
        for name, counts in self._counts.items():
            level = np.searchsorted(counts.cumsum(), 0.99 * counts.sum()) + 0.5
            found[f"{name}_p99"] = 10 ** (LOG_LEVELS[0] + level / LEVELS_PER_DECADE)
        for name, sums in self._by_sun.items():
            found[f"bSOA_{name}_bias_map"] = MAP, sums.error / sums.count
        return found | {name: ("test_time", np.concatenate(v)) for name, v in self._series.items()}


@np.errstate(invalid="ignore", over="ignore")
def score_pair(
    control_folder: Path, coupled_folder: Path, test_start: str, site: dict, fires: list[dict]
) -> xr.Dataset:
    """Concentrations are in µg/m³. All but the hourly series cover the test period alone."""
    control, coupled = OwnRun(control_folder), OwnRun(coupled_folder)
    scores, details = RunScores(own_tracers()), _Details(control, site)
    for block in scored_blocks(control, coupled, scores, test_start):
        details.add(block)
    table, toa = scores.table(), scores.totals["TOA"]
    budget = pd.read_csv(coupled_folder / "budget.csv")
    dataset = table.drop(columns="diverged").set_index("quantity").to_xarray()
    dataset = dataset.merge(_hourly(control, coupled, fires)).assign(
        details.variables()
        | {"control_map": (MAP, toa.control / toa.count), "bias_map": (MAP, toa.error / toa.count)}
        | {f"{axis}_edges": (f"{axis}_edge", edges) for axis, edges in control.edges.items()}
    )
    tested = dataset.time.values[dataset.time.values >= np.datetime64(test_start)]
    return dataset.assign_coords(test_time=tested).assign_attrs(
        concentration_units="ug m-3",
        diverged=int(table["diverged"].any()),
        partitioning=control.attributes["partitioning"],
        weather=control.attributes["weather"],
        site=site["name"],
        budget_gap=budget["relative_gap"].abs().max(),
    )
