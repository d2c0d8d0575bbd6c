"""Draw coupled error against advected tracers, and against offline scores."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from superspecies.analysis.captions import write_caption
from superspecies.analysis.figures.tradeoff import ranking_figure, tradeoff_caption, tradeoff_figure
from superspecies.analysis.online_tables import provenance, summary_table
from superspecies.analysis.ranking import ranking_text
from superspecies.analysis.style import save_figure
from superspecies.cli.stage.tradeoff_ranking import TITLE, add_score_arguments, read_scores


def add_arguments(parser: ArgumentParser) -> None:
    add_score_arguments(parser)
    parser.add_argument("--tradeoff", required=True, type=Path)
    parser.add_argument("--ranking", required=True, type=Path)
    parser.add_argument("--dpi", required=True, type=int)


def run(arguments: Namespace) -> None:
    pairs, paired = read_scores(arguments)
    summary = summary_table(pairs)
    for path, figure, (title, text) in (
        (arguments.tradeoff, tradeoff_figure(summary), tradeoff_caption(summary)),
        (arguments.ranking, ranking_figure(paired), (TITLE, ranking_text(paired))),
    ):
        save_figure(figure, path, provenance(pairs), arguments.dpi)
        write_caption(path, title, f"{text} {provenance(pairs)}")
