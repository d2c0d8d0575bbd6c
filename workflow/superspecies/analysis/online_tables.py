"""Tables of coupled runs, from their score files."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from superspecies.analysis.error_sums import percent_of

BASELINE = "nmf-phase"
SCORES = [
    "mean",
    "rmse",
    "bias",
    "time_mean_rmse",
    "nrmse_percent",
    "nmb_percent",
    "time_mean_nrmse_percent",
]
Pairs = dict[tuple[str, str], xr.Dataset]


def load_pairs(files: Iterable[Path]) -> Pairs:
    """Score files, by experiment and codec."""
    datasets = (xr.load_dataset(file, engine="netcdf4") for file in files)
    return {(scores.experiment, scores.codec): scores for scores in datasets}


def score(scores: xr.Dataset, name: str, quantity: str = "TOA") -> float:
    return float(scores[name].sel(quantity=quantity))


def provenance(pairs: Pairs) -> str:
    weather = " and ".join(sorted({scores.weather for scores in pairs.values()}))
    return f"Synthetic data: the built-in model{f', with {weather} weather' if weather else ''}."


def near_fire(scores: xr.Dataset) -> dict[str, float]:
    if "fire_mean" not in scores or scores.fire_mean.isnull().all():
        return {}
    mean, rmse = float(scores.fire_mean.mean()), float((scores.fire_rmse**2).mean() ** 0.5)
    return {
        "near_fire_toa_mean": mean,
        "near_fire_toa_rmse": rmse,
        "near_fire_toa_bias": float(scores.fire_bias.mean()),
        "near_fire_toa_nrmse_percent": float(percent_of(np.array(rmse), np.array(mean))),
    }


@np.errstate(divide="ignore", invalid="ignore")
def summary_table(pairs: Pairs) -> pd.DataFrame:
    """One row per run. A gain is the baseline's TOA RMSE over the codec's, in that experiment."""
    rows = []
    for (experiment, codec), scores in pairs.items():
        baseline, gain = pairs.get((experiment, BASELINE)), np.nan
        if baseline is not None and not (baseline.diverged or scores.diverged):
            gain = np.divide(score(baseline, "rmse"), score(scores, "rmse"))
        rows.append(
            {"experiment": experiment, "codec": codec, "advected": scores.advected}
            | {f"toa_{name}": score(scores, name) for name in SCORES}
            | {
                "gain_over_nmf_phase": gain,
                "partitioning": scores.partitioning,
                "largest_budget_gap": scores.budget_gap,
                "diverged": bool(scores.diverged),
            }
            | near_fire(scores)
        )
    return pd.DataFrame(rows) if rows else pd.DataFrame(columns=["experiment", "codec"])


def class_table(pairs: Pairs) -> pd.DataFrame:
    """One row per run and quantity."""
    tables = {pair: scores[SCORES].to_dataframe() for pair, scores in pairs.items()}
    if not tables:
        return pd.DataFrame(columns=["experiment", "codec", "quantity", *SCORES])
    return pd.concat(tables, names=["experiment", "codec"]).reset_index()


def by_experiment(pairs: Pairs) -> dict[str, list[xr.Dataset]]:
    grouped: dict[str, list[xr.Dataset]] = {}
    for (experiment, _), scores in pairs.items():
        grouped.setdefault(experiment, []).append(scores)
    return grouped


def period_text(scores: xr.Dataset) -> str:
    first, last = pd.to_datetime(scores.test_time.values[[0, -1]])
    return f"{first:%Y-%m-%d %H:%M} to {last:%Y-%m-%d %H:%M} UTC"


def error_text(scores: xr.Dataset) -> str:
    if scores.diverged:
        return f"{scores.codec} diverged"
    return (
        f"{scores.codec} has an RMSE of {score(scores, 'rmse'):.3g} µg/m³ "
        f"({score(scores, 'nrmse_percent'):.3g}% of the mean) and a bias of "
        f"{score(scores, 'bias'):+.2g} µg/m³ ({score(scores, 'nmb_percent'):+.2g}%)"
    )


@np.errstate(divide="ignore", invalid="ignore")
def relative_rmse_percent(scores: xr.Dataset, hours: slice) -> float:
    """TOA's RMSE over some hours of the run, as a percentage of the control's mean in them."""
    rmse, mean = scores.hourly_rmse.values[hours], scores.hourly_mean.values[hours]
    return float(100 * np.sqrt(np.mean(rmse**2)) / mean.mean()) if len(mean) else np.nan


def error_growth(scores: xr.Dataset) -> float:
    """Relative RMSE in the run's last quarter over that in its second, which follows spin-up."""
    quarter = max(scores.sizes["time"] // 4, 1)
    early, late = slice(quarter, 2 * quarter), slice(-quarter, None)
    return relative_rmse_percent(scores, late) / (relative_rmse_percent(scores, early) or np.nan)
