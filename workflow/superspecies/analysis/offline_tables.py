"""Tables 1 to 3 and their companions, from the codecs' offline scores, with their captions."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from superspecies.analysis.offline import DRIFT_CELLS, DRIFT_TRIPS
from superspecies.analysis.paper import paper_numbers, paper_value
from superspecies.codecs.catalogue import FAMILIES
from superspecies.codecs.names import split_name
from superspecies.tracers.tracer_set import TracerSet

Scores = Mapping[str, pd.DataFrame]  # by codec; each is indexed by quantity
_POOLED = (
    "A class pools its individual tracers. TOA is the sum of all particles, TOM of all tracers."
)
_FORGETFUL = (
    "Codecs that remember are scored here without their memory: "
    "with it, a round trip is exact and says nothing."
)


class Table(NamedTuple):
    rows: pd.DataFrame
    title: str
    caption: str


def read_scores(path: str | Path) -> pd.DataFrame:
    table = pd.read_csv(path, dtype={"quantity": str}, keep_default_na=False, na_values=[""])
    return table.set_index("quantity")


def _remembers(codec: str) -> bool:
    return FAMILIES[split_name(codec)[0]].remembers


def _memory_note(codec: str) -> str:
    return "without its memory" if _remembers(codec) else ""


def _memory_caveat(scores: Scores) -> str:
    return f" {_FORGETFUL}" if any(map(_remembers, scores)) else ""


def _described(codec: str, scores: pd.DataFrame) -> dict[str, object]:
    return {"codec": codec, "advected": scores["advected"].iloc[0]}


def single_superspecies(scores: pd.DataFrame) -> Table:
    rows = pd.DataFrame(index=scores.index)
    for column in ("mean", "rmse", "bias", "nrmse_percent", "nmb_percent"):
        rows[column] = scores[column]
        rows[f"paper_{column}"] = [paper_value("table_1", name, column) for name in scores.index]
    return Table(
        rows.reset_index(),
        "Table 1. Round-trip error with one superspecies per class",
        f"Approach 1 (nmf-pinv), in µg/m³ and as percentages of the mean. {_POOLED} The RMSE of "
        f"TOA is {rows.nrmse_percent['TOA']:.3g}% of its mean; the paper's is "
        f"{rows.paper_nrmse_percent['TOA']:g}%.",
    )


def _by_codec(scores: Scores, column: str, paper_table: str) -> pd.DataFrame:
    """A row for each codec, and below it the paper's where there is one."""
    published, rows = paper_numbers()[paper_table], []
    for codec, own in scores.items():
        note = {"note": _memory_note(codec)}
        rows.append(_described(codec, own) | {"study": "ours"} | own[column].to_dict() | note)
        if theirs := published.get(codec):
            shared = {quantity: theirs.get(quantity) for quantity in own.index}
            rows.append({"codec": codec, "study": "paper"} | shared)
    return pd.DataFrame(rows).astype({"advected": "Int64"})


def _toa_beside_paper(scores: Scores, column: str, paper_table: str) -> str:
    pairs = [
        f"{codec} {scores[codec][column]['TOA']:.2g} ({theirs['TOA']:.2g})"
        for codec, theirs in paper_numbers()[paper_table].items()
        if codec in scores
    ]
    return f" For TOA, with the paper's in brackets: {', '.join(pairs)}." if pairs else ""


def round_trip_rmse(scores: Scores) -> Table:
    return Table(
        _by_codec(scores, "rmse", "table_2"),
        "Table 2. RMSE after one round trip",
        "In µg/m³. Approaches 1 to 4 are nmf-pinv, nmf-nonneg, autoencoder and nmf-phase. "
        f"{_POOLED}{_toa_beside_paper(scores, 'rmse', 'table_2')}{_memory_caveat(scores)}",
    )


def round_trip_bias(scores: Scores) -> Table:
    return Table(
        _by_codec(scores, "bias", "table_3"),
        "Table 3. Bias after one round trip",
        "In µg/m³. Where a codec conserves a total, its bias is rounding error."
        f"{_toa_beside_paper(scores, 'bias', 'table_3')}{_memory_caveat(scores)}",
    )


def negative_values(scores: pd.DataFrame, tracers: TracerSet) -> Table:
    classes = scores.iloc[: len(tracers.classes)]
    values = classes["samples"] * [len(tracers.select(name)) for name in tracers.class_names]
    rows = pd.DataFrame({"values": values})
    for kind in ("negative", "significantly_negative"):
        percent = f"{kind}_percent"
        rows[kind] = (classes[percent] / 100 * values).round().astype(int)
        rows[percent] = classes[percent]
        rows[f"paper_{percent}"] = [paper_value("negatives", percent, c) for c in classes.index]
    ours, theirs = (
        f"{shares.min():.2g}% to {shares.max():.2g}%"
        for shares in (
            rows.significantly_negative_percent,
            pd.Series(paper_numbers()["negatives"]["significantly_negative_percent"]),
        )
    )
    return Table(
        rows.rename_axis("class").reset_index(),
        "Negative concentrations from Approach 1",
        "Tracer values after one round trip through nmf-pinv, with three superspecies per class "
        "(the paper's section 3.2.1). A value is negative below −1e-8 µg/m³, and significantly so "
        f"if it is also larger in size than its class's bias. That holds for {ours} of a class's "
        f"values; the paper found {theirs}. Its share of negative POA values is a lower bound.",
    )


def drift(scores: Scores) -> Table:
    rows = []
    for codec, own in scores.items():
        toa = own.loc["TOA"]
        settled = 100 * toa["repartitioned_rmse"] / toa["mean"] if toa["mean"] else float("nan")
        errors = {
            "toa_one_trip_percent": toa["nrmse_percent"],
            "toa_repartitioned_percent": settled,
            "toa_drift_percent": toa["drift_nrmse_percent"],
            "tom_drift_percent": own.drift_nrmse_percent["TOM"],
            "worst_class_drift_percent": own.drift_nrmse_percent.iloc[:-2].max(),
        }
        rows.append(_described(codec, own) | errors | {"note": _memory_note(codec)})
    return Table(
        pd.DataFrame(rows),
        f"Error after re-partitioning, and drift after {DRIFT_TRIPS:,} round trips",
        "RMSE as a percentage of the mean. Re-partitioning gives each bin its stored particle "
        "fraction again after one round trip, so mass that went to the wrong volatility shows in "
        f"TOA even if the codec conserves phase. Drift is the error of up to {DRIFT_CELLS} random "
        f"cells after {DRIFT_TRIPS:,} round trips, with negatives set to zero between them. The "
        f"paper reports neither.{_memory_caveat(scores)}",
    )


def rank_sweep(scores: Mapping[int, pd.DataFrame]) -> Table:
    rows = pd.concat(scores, names=["rank"])[["advected", "mean", "rmse", "bias"]]
    return Table(
        rows.reset_index(),
        "The numbers of Figure 2",
        "Round-trip error of nmf-pinv in µg/m³. The rank is the number of superspecies per class.",
    )


def budget_curve(scores: Scores, caveat: str) -> Table:
    columns = ["replay_nrmse_percent", "replay_rmse", "replay_bias"]
    rows = pd.DataFrame(
        _described(codec, own) | own.loc["TOA", columns].add_prefix("toa_").to_dict()
        for codec, own in scores.items()
    )
    return Table(
        rows.sort_values(["advected", "toa_replay_nrmse_percent"]),
        "Error against the number of advected tracers",
        "TOA error after stored fields are moved by a steady wind, with the codec and without, in "
        "µg/m³ and as a percentage of the mean. Codecs that remember keep their memory here."
        f" {caveat}".rstrip(),
    )
