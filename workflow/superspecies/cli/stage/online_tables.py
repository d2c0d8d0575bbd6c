"""Tabulate the scores of a comparison's coupled runs."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from superspecies.analysis.captions import write_caption
from superspecies.analysis.online import NEAR_FIRE_KM
from superspecies.analysis.online_tables import class_table, load_pairs, provenance, summary_table
from superspecies.analysis.paper import paper_value
from superspecies.analysis.run_scores import RUNAWAY_FACTOR
from superspecies.tabular import write_csv


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--scores", required=True, nargs="*", type=Path)
    parser.add_argument("--summary", required=True, type=Path)
    parser.add_argument("--classes", required=True, type=Path)


def run(arguments: Namespace) -> None:
    pairs = load_pairs(arguments.scores)
    summary = summary_table(pairs)
    paper = [paper_value("online", "winter", f"toa_{name}") for name in ("rmse", "bias", "mean")]
    fire = f"The near_fire columns cover {NEAR_FIRE_KM} km around the extra fire, while it burns. "
    write_csv(summary, arguments.summary)
    write_caption(
        arguments.summary,
        "Coupled runs against their controls",
        "Hourly surface TOA in the test period, in µg/m³ and as percentages of the control's mean, "
        "with every cell weighted alike. The time-mean RMSE compares each cell's average. The gain "
        "is nmf-phase's RMSE over the codec's, in the same experiment. The budget gap is relative "
        "to the mass supplied, in the worst class. A run has diverged if it is not finite, or "
        f"holds over {RUNAWAY_FACTOR} times the control's organic mass at the surface. "
        f"{fire if 'near_fire_toa_rmse' in summary else ''}In winter the paper has an RMSE of "
        f"{paper[0]:g} and a bias of {paper[1]:g}, for a mean of {paper[2]:g}. {provenance(pairs)}",
    )
    write_csv(class_table(pairs), arguments.classes)
    write_caption(
        arguments.classes,
        "Coupled error of each class",
        "Hourly surface values in the test period, in µg/m³, for each class's gas and particle "
        "totals. Where a run stored every tracer, a row named for the class alone pools them, as "
        f"the paper does. {provenance(pairs)}",
    )
