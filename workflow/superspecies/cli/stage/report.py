"""Assemble report.html from the study's figures, tables and captions."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from superspecies.analysis.offline_data import describe_split
from superspecies.analysis.report import render_report
from superspecies.archive.split import open_split
from superspecies.files import atomic_path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--split", required=True, type=Path)
    for name in ("sections", "skipped", "config"):
        parser.add_argument(f"--{name}", required=True, type=json.loads, metavar="JSON")
    parser.add_argument("-o", "--output", required=True, type=Path)


def run(arguments: Namespace) -> None:
    sections = {name: [*map(Path, files)] for name, files in arguments.sections.items()}
    data = describe_split(arguments.split)
    notes = open_split(arguments.split, "test").notes() if arguments.config["source"] else []
    page = render_report(sections, arguments.skipped, notes, data, arguments.config)
    with atomic_path(arguments.output) as scratch:
        scratch.write_text(page, encoding="utf-8")
