"""Fit one codec to the training period of a split."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from superspecies.archive.split import open_split
from superspecies.codecs.catalogue import make_codec
from superspecies.codecs.storage import save_codec


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--split", required=True, type=Path)
    parser.add_argument("--codec", required=True)
    parser.add_argument("--settings", required=True, type=json.loads, metavar="JSON")
    parser.add_argument("-o", "--output", required=True, type=Path)


def run(arguments: Namespace) -> None:
    archive = open_split(arguments.split, "train")
    codec = make_codec(arguments.codec, archive.tracers, **arguments.settings).fit(archive)
    save_codec(codec, arguments.output)
    print(*archive.notes(), sep="\n")
