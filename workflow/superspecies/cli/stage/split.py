"""Check the training and test periods of a source, and write down which times each one holds."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from superspecies.archive.periods import require_disjoint
from superspecies.archive.reader import Archive, match_tracers
from superspecies.files import atomic_path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--source", required=True, type=json.loads, metavar="JSON")
    parser.add_argument("-o", "--output", required=True, type=Path)


def run(arguments: Namespace) -> None:
    source = arguments.source
    tracers = match_tracers(source["tracers"], source["train"]["files"])
    train, test = (Archive(tracers=tracers, **source[period]) for period in ("train", "test"))
    require_disjoint(train.times, test)
    record = {
        "tracers": json.loads(tracers.to_json()),
        "origin": test.origin,
        "shape": test.shape,
        "train": source["train"],
        "test": source["test"],
        "times": {"train": train.times, "test": test.times},
    }
    with atomic_path(arguments.output) as scratch:
        scratch.write_text(json.dumps(record, indent=1), encoding="utf-8")
