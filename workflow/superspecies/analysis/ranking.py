"""How well offline scores rank codecs by their coupled error."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from superspecies.analysis.online_tables import Pairs, score

OFFLINE_SCORES = {
    "replay_nrmse_percent": "Replay",
    "rmse": "Round trip",
    "repartitioned_rmse": "Round trip, re-partitioned",
}
ROUNDING_PERCENT = 1e-8  # errors below this tie at zero
FEWEST_CODECS = 3


def paired_scores(pairs: Pairs, offline: Iterable[tuple[str, Path]]) -> pd.DataFrame:
    """TOA errors as percentages of the mean, from (experiment, a codec's offline score file)."""
    rows = []
    for experiment, file in offline:
        toa, coupled = (
            pd.read_csv(file, index_col="quantity").loc["TOA"],
            pairs[experiment, file.stem],
        )
        error = np.inf if coupled.diverged else score(coupled, "nrmse_percent")
        row = {"experiment": experiment, "codec": file.stem, "coupled": error}
        for name in OFFLINE_SCORES:
            percent = toa[name] if name.endswith("percent") else 100 * toa[name] / toa["mean"]
            row[name] = 0.0 if percent < ROUNDING_PERCENT else np.nan_to_num(percent, nan=np.inf)
        rows.append(row)
    return pd.DataFrame(rows, columns=["experiment", "codec", "coupled", *OFFLINE_SCORES])


def spearman(runs: pd.DataFrame, name: str) -> float:
    ranks = runs[[name, "coupled"]].rank()
    return ranks.corr().iloc[0, 1] if len(runs) >= FEWEST_CODECS else np.nan


def ranking_table(paired: pd.DataFrame) -> pd.DataFrame:
    """Runs that diverged tie for last place; a second coefficient leaves them out."""
    rows = []
    for experiment, runs in paired.groupby("experiment", sort=False):
        stable = runs[np.isfinite(runs["coupled"])]
        for name in OFFLINE_SCORES:
            rows.append(
                (
                    experiment,
                    name,
                    len(runs),
                    spearman(runs, name),
                    len(stable),
                    spearman(stable, name),
                )
            )
    columns = [
        "experiment",
        "offline_score",
        "codecs",
        "spearman",
        "stable_codecs",
        "stable_spearman",
    ]
    return pd.DataFrame(rows, columns=columns)


def ranking_text(paired: pd.DataFrame) -> str:
    if paired.empty:
        return "Skipped: no experiment runs the scenario that its codecs were trained on."
    found = "; ".join(
        f"{row.spearman:.2f} for {row.offline_score} in {row.experiment}"
        for row in ranking_table(paired).itertuples()
        if np.isfinite(row.spearman)
    )
    return (
        "Three scores of TOA that need only stored output, against the RMSE of the same codec's "
        "coupled run. Runs that diverged tie for last place, and errors of rounding size tie at "
        f"zero. Spearman's rank correlation is {found or 'undefined for so few codecs'}."
    )
