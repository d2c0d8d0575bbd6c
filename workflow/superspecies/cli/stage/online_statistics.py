"""Write Table 4, and the statistics that the paper quotes in sections 4 to 4.2."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from superspecies.analysis.captions import write_caption
from superspecies.analysis.online_statistics import (
    FOREST_FRACTION,
    composition_table,
    statistics_table,
)
from superspecies.analysis.online_tables import load_pairs, provenance
from superspecies.tabular import write_csv


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--scores", required=True, nargs="*", type=Path)
    parser.add_argument("--composition", required=True, type=Path)
    parser.add_argument("--statistics", required=True, type=Path)


def run(arguments: Namespace) -> None:
    pairs = load_pairs(arguments.scores)
    write_csv(composition_table(pairs), arguments.composition)
    write_caption(
        arguments.composition,
        "Composition of TOA in the control runs",
        "Each class's share of mean surface TOA in the test period, beside the paper's. Our "
        "emissions were calibrated to the paper's shares, so agreement here reproduces nothing. "
        + provenance(pairs),
    )
    write_csv(statistics_table(pairs), arguments.statistics)
    write_caption(
        arguments.statistics,
        "The statistics of the paper's sections 4 to 4.2",
        "Surface values in the test period, in µg/m³ unless a row says otherwise. The paper's "
        "column is for Approach 4 (nmf-phase) in LOTOS-EUROS; it calls its RMSE after "
        "retraining that of time means, yet sets it against the hourly one. "
        "Extremes grow with resolution. "
        f"A forest cell is at least {FOREST_FRACTION:.0%} forest; night is 21 to 6 h and day 9 to "
        "18 h, in solar time. A codec's cell is empty where its run did not store every tracer, or "
        f"its grid lacks the site or forests. {provenance(pairs)}",
    )
