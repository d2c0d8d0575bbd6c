"""The paper's conclusions with our verdicts, then its numbers beside ours."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from superspecies.analysis.conclusions import Evidence, conclusions
from superspecies.analysis.online_statistics import composition_table, statistics_table
from superspecies.analysis.online_tables import BASELINE
from superspecies.analysis.paper import paper_numbers

COLUMNS = ["section", "subject", "verdict", "criterion", "measured", "paper", "ours", "calibrated"]
_MEASURES = {
    "mean": "mean (µg/m³)",
    "rmse": "RMSE (µg/m³)",
    "bias": "bias (µg/m³)",
    "nrmse_percent": "RMSE (%)",
    "nmb_percent": "bias (%)",
    "negative_percent": "values below −1e-8 µg/m³ (%)",
    "significantly_negative_percent": "significantly negative values (%)",
}
Number = tuple[str, str, float, float, bool]  # section, subject, paper, ours, calibrated


def _if_run(look_up: Callable[[], float]) -> float:
    try:
        return look_up()
    except KeyError:
        return np.nan


def _offline_numbers(evidence: Evidence) -> Iterator[Number]:
    paper = paper_numbers()

    def number(section: str, codec: str, quantity: str, measure: str, published: float) -> Number:
        ours = _if_run(lambda: evidence.offline[codec].loc[quantity, measure])
        calibrated = measure == "mean" and quantity in ("TOA", "TOM")
        return section, f"{codec}: {quantity} {_MEASURES[measure]}", published, ours, calibrated

    for quantity, measures in paper["table_1"].items():
        for measure, value in measures.items():
            yield number("Table 1", "nmf-pinv-4", quantity, measure, value)
    for table, measure in ((2, "rmse"), (3, "bias")):
        for codec, quantities in paper[f"table_{table}"].items():
            for quantity, value in quantities.items():
                yield number(f"Table {table}", codec, quantity, measure, value)
    for measure in ("negative_percent", "significantly_negative_percent"):
        for quantity, value in paper["negatives"][measure].items():
            yield number("3.2.1", "nmf-pinv", quantity, measure, value)


def _online_numbers(evidence: Evidence) -> Iterator[Number]:
    shares = composition_table(evidence.online).set_index("class")
    for season, classes in paper_numbers()["table_4"].items():
        for name, value in classes.items():
            ours = shares.get(f"{season}_percent", {}).get(name, np.nan)
            yield "Table 4", f"{season}: {name}'s share of TOA (%)", value, ours, True
    statistics = statistics_table({k: v for k, v in evidence.online.items() if k[1] == BASELINE})
    for _, row in statistics.dropna(subset="paper").iterrows():
        subject = f"{row['experiment']}: {row['statistic']}"
        calibrated = row["statistic"] == "TOA mean of the control"
        yield row["section"], subject, row["paper"], row[BASELINE], calibrated


def _timing_numbers(evidence: Evidence) -> Iterator[Number]:
    """Ratios only: seconds belong to a machine."""
    paper = paper_numbers()["timing"]
    for grid in ("coarse", "highres"):
        speedup = _if_run(partial(evidence.speedup, grid))
        yield "4.3", f"{grid}: speed-up of advection", paper[grid]["speedup"], speedup, False
        subject = f"{grid}: advection time with superspecies (% of that with the VBS)"
        yield "4.3", subject, paper[grid]["percent_of_vbs"], 100 / speedup, False
    ours = [_if_run(partial(evidence.milliseconds, "highres", c)) for c in ("vbs", "background")]
    published = paper["highres"]["vbs_s"] / paper["highres"]["background_s"]
    subject = "highres: advection time with the VBS, over that without"
    yield "4.3", subject, round(published, 2), ours[0] / ours[1], False


def comparison_table(evidence: Evidence) -> pd.DataFrame:
    rows: list[tuple] = []
    for claim in conclusions(evidence):
        verdict, measured = claim.judge(evidence)
        judged = claim.section, claim.claim, verdict, claim.criterion, measured
        rows.append((*judged, np.nan, np.nan, ""))
    for numbers in (_offline_numbers, _online_numbers, _timing_numbers):
        for section, subject, paper, ours, calibrated in numbers(evidence):
            rows.append((section, subject, "", "", "", paper, ours, "calibrated" * calibrated))
    return pd.DataFrame(rows, columns=COLUMNS)


def comparison_text(table: pd.DataFrame) -> str:
    counts = table["verdict"].value_counts()
    failed = "; ".join(table.loc[table["verdict"] == "disagrees", "subject"])
    return (
        "First the paper's conclusions, each judged on our runs of its own methods by the "
        f"criterion in its row: {counts.get('agrees', 0)} agree, {counts.get('disagrees', 0)} "
        f"disagree and {counts.get('not tested', 0)} could not be tested. "
        f"{f'Those that disagree: {failed}. ' if failed else ''}"
        "Then its numbers beside ours, in µg/m³ unless a row says otherwise. The paper's come from "
        "LOTOS-EUROS, a different model with its own partitioning, so they need not match. Our "
        "emissions were calibrated to the rows so marked, which therefore confirm nothing."
    )
