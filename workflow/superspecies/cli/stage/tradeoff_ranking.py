"""Tabulate how well offline scores rank the codecs' coupled error."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import pandas as pd

from superspecies.analysis.captions import write_caption
from superspecies.analysis.online_tables import Pairs, load_pairs, provenance
from superspecies.analysis.ranking import paired_scores, ranking_table, ranking_text
from superspecies.tabular import write_csv

TITLE = "Offline scores as forecasts of coupled error"


def add_score_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--scores", required=True, nargs="+", type=Path)
    parser.add_argument("--offline", required=True, nargs="*", type=Path)
    parser.add_argument("--experiments", required=True, nargs="*", help="one per offline file")


def read_scores(arguments: Namespace) -> tuple[Pairs, pd.DataFrame]:
    pairs = load_pairs(arguments.scores)
    return pairs, paired_scores(pairs, zip(arguments.experiments, arguments.offline, strict=True))


def add_arguments(parser: ArgumentParser) -> None:
    add_score_arguments(parser)
    parser.add_argument("-o", "--output", required=True, type=Path)


def run(arguments: Namespace) -> None:
    pairs, paired = read_scores(arguments)
    write_csv(ranking_table(paired), arguments.output)
    stable = "The stable columns leave out runs that diverged."
    write_caption(arguments.output, TITLE, f"{ranking_text(paired)} {stable} {provenance(pairs)}")
