"""Table 4, and the statistics that the paper quotes in sections 4 to 4.2."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import xarray as xr

from superspecies.analysis.online_tables import Pairs, by_experiment, score
from superspecies.analysis.paper import paper_numbers, paper_value
from superspecies.geography.cover import surface_cover

FOREST_FRACTION = 0.5
QUIRK = "-lotos-euros"  # ends the name of an experiment under the paper's own partitioning
SECTIONS = {"winter": "4", "summer": "4.1", "summer-retrained": "4.1.2", "highres": "4.2"}
Statistic = Callable[[xr.Dataset], float]


def composition_table(pairs: Pairs) -> pd.DataFrame:
    """Each class's share of the control's mean TOA: in the paper's seasons, or else in all."""
    controls = {name: runs[0] for name, runs in by_experiment(pairs).items()}
    published = paper_numbers()["table_4"]
    table = pd.DataFrame({"class": list(published["winter"])})
    for name in [season for season in published if season in controls] or controls:
        means = np.array([score(controls[name], "mean", f"{c}_particle") for c in table["class"]])
        table[f"{name}_percent"] = 100 * means / means.sum()
        if name in published:
            table[f"{name}_paper_percent"] = table["class"].map(published[name])
    return table


def bsoa_bias(scores: xr.Dataset, when: str, in_forest: bool) -> float:
    """Mean bias by "night" or "day", in cells that are mostly forest or in all others."""
    cover = surface_cover(scores.longitude_edges, scores.latitude_edges)
    forest = cover.needleleaf + cover.broadleaf >= FOREST_FRACTION
    values = scores[f"bSOA_{when}_bias_map"].values[forest == in_forest]
    return float(pd.Series(values).mean())


def percent_within_coarse_error(fine: xr.Dataset, coarse: xr.Dataset) -> float:
    return 100 * float((abs(fine.bias_map) <= abs(coarse.bias_map).max()).mean())


def _scored(name: str, quantity: str = "TOA") -> Statistic:
    return lambda scores: score(scores, name, quantity)


def _stored(name: str) -> Statistic:
    return lambda scores: float(scores[name])


def _at_site_peak(name: str) -> Statistic:
    def value(scores: xr.Dataset) -> float:
        excess = scores["site_bSOA_particle_coupled"] - scores["site_bSOA_particle_control"]
        peak = scores.isel(test_time=int(excess.fillna(np.inf).values.argmax()))
        return float(peak.test_time.dt.hour if name == "hour" else peak[name])

    return value


def _quoted(season: str, coarse: xr.Dataset | None) -> list[tuple[str, Statistic, float]]:
    """What is measured, how, and the paper's value."""

    def paper(*keys: str) -> float:
        return paper_value("online", season, *keys)

    rows = [
        ("TOA mean of the control", _scored("mean"), paper("toa_mean")),
        ("TOA RMSE", _scored("rmse"), paper("toa_rmse")),
        ("TOA bias", _scored("bias"), paper("toa_bias")),
        ("RMSE of time-mean TOA", _scored("time_mean_rmse"), np.nan),
    ]
    if season.startswith("summer"):
        for name in ("bSOA", "siSOA"):
            pooled = _scored("rmse", name)
            rows.append((f"RMSE of {name} tracers", pooled, paper("tracer_rmse", name)))
        rows += [
            ("bSOA bias", _scored("bias", "bSOA_particle"), paper("bsoa_bias")),
            ("largest bSOA bias", _stored("bSOA_particle_max_bias"), paper("bsoa_max_bias")),
            ("bSOA bias in forests by night", lambda s: bsoa_bias(s, "night", True), np.nan),
            ("bSOA bias in forests by day", lambda s: bsoa_bias(s, "day", True), np.nan),
            (
                "largest overestimate of time-mean TOA",
                lambda s: float(s.bias_map.max()),
                paper("toa_max_overestimate"),
            ),
        ]
    if season == "summer":
        for name in ("bSOA", "siSOA"):
            peak, top = _stored(f"{name}_particle_max"), _stored(f"{name}_particle_p99")
            rows += [
                (f"largest {name} of the control", peak, paper("control_max", name)),
                (f"99th percentile of control {name}", top, paper("control_percentile_99", name)),
            ]
        at_peak = "at the site's largest bSOA overestimate"
        hour = paper_value("schoenbuch", "hour")
        rows.append((f"hour {at_peak} (UTC)", _at_site_peak("hour"), hour))
        for run in ("control", "coupled"):
            ours = _at_site_peak(f"site_bSOA_particle_{run}")
            rows.append((f"{run} bSOA {at_peak}", ours, paper_value("schoenbuch", "bsoa", run)))
    if season in ("winter", "highres"):
        limit = paper_value("online", "highres", "time_mean_error_limit")
        largest = limit if season == "winter" else paper("time_mean_max_error")
        rows.append(
            ("largest error of time-mean TOA", lambda s: float(abs(s.bias_map).max()), largest)
        )
    if season == "highres":
        limit = paper("time_mean_limit")
        rows += [
            (
                "largest time-mean TOA of the control",
                lambda s: float(s.control_map.max()),
                paper("time_mean_max"),
            ),
            (
                f"cells with time-mean TOA under {limit:g} µg/m³ (%)",
                lambda s: 100 * float((s.control_map < limit).mean()),
                paper("cells_under_time_mean_limit_percent"),
            ),
            (
                "cells within the coarse run's largest error (%)",
                lambda s: np.nan if coarse is None else percent_within_coarse_error(s, coarse),
                paper("cells_under_error_limit_percent"),
            ),
            ("largest hourly TOA error", _stored("worst_bias"), paper("toa_max_bias")),
            (
                "control TOA at the largest hourly error",
                _stored("worst_control"),
                paper("toa_at_max_bias", "control"),
            ),
            ("TOA error in that cell in the last hour", _stored("worst_final_bias"), np.nan),
        ]
    return rows


def statistics_table(pairs: Pairs) -> pd.DataFrame:
    """A column per codec, in µg/m³ unless a row says otherwise."""
    rows: dict[tuple[str, str], dict] = {}
    for (experiment, codec), scores in pairs.items():
        season = experiment.removesuffix(QUIRK)
        coarse = pairs.get((experiment.replace("highres", "winter"), codec))
        for name, statistic, published in _quoted(season, coarse):
            labels = {"section": SECTIONS.get(season, ""), "experiment": experiment}
            row = rows.setdefault(
                (experiment, name), labels | {"statistic": name, "paper": published}
            )
            try:
                row[codec] = statistic(scores)
            except KeyError:  # the run stored no single tracers, or the site is off its grid
                row[codec] = np.nan
    codecs = dict.fromkeys(codec for _, codec in pairs)
    columns = ["section", "experiment", "statistic", "paper", *codecs]
    return pd.DataFrame(list(rows.values()), columns=columns)
