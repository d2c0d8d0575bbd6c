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


def _near_fire(scores: xr.Dataset) -> dict[str, float]:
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
            | _near_fire(scores)
        )
    return pd.DataFrame(rows) if rows else pd.DataFrame(columns=["experiment", "codec"])


def class_table(pairs: Pairs) -> pd.DataFrame:
    """One row per run and quantity."""
    tables = {pair: scores[SCORES].to_dataframe() for pair, scores in pairs.items()}
    if not tables:
        return pd.DataFrame(columns=["experiment", "codec", "quantity", *SCORES])
    return pd.concat(tables, names=["experiment", "codec"]).reset_index()
