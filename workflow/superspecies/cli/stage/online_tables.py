"""Tabulate the scores of a comparison's coupled runs."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from superspecies.analysis.online_tables import class_table, load_pairs, summary_table
from superspecies.tabular import write_csv


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--scores", required=True, nargs="*", type=Path)
    parser.add_argument("--summary", required=True, type=Path)
    parser.add_argument("--classes", required=True, type=Path)


def run(arguments: Namespace) -> None:
    pairs = load_pairs(arguments.scores)
    write_csv(summary_table(pairs), arguments.summary)
    write_csv(class_table(pairs), arguments.classes)
