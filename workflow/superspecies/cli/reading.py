"""The arguments of every command that reads model output."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from superspecies.archive.reader import Archive
from superspecies.tracers.tracer_set import TracerSet


def add_period_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--start", metavar="DATE", help="first time to read, such as 2018-02-20")
    parser.add_argument("--end", metavar="DATE", help="read until just before this time")


def add_reading_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files",
        metavar="FILES",
        nargs="+",
        type=Path,
        help="NetCDF files or folders, with any files that hold air density or temperature",
    )
    add_period_arguments(parser)


def open_archive(arguments: Namespace, tracers: TracerSet) -> Archive:
    return Archive(arguments.files, tracers, arguments.start, arguments.end)
