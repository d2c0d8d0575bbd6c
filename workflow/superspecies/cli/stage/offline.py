"""Score one codec on the test period of a split."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from superspecies.analysis.offline import score_offline
from superspecies.archive.split import open_split
from superspecies.codecs.storage import load_codec
from superspecies.tabular import write_csv


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--split", required=True, type=Path)
    parser.add_argument("--codec", required=True, type=Path)
    parser.add_argument("-o", "--output", required=True, type=Path)


def run(arguments: Namespace) -> None:
    archive = open_split(arguments.split, "test")
    write_csv(score_offline(load_codec(arguments.codec), archive), arguments.output)
    print(*archive.notes(), sep="\n")
