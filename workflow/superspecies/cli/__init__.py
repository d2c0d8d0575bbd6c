"""The command line. Each command is a module with `add_arguments(parser)` and `run(arguments)`."""

import argparse
import sys
from importlib import import_module

from superspecies.errors import InputError

COMMANDS = {
    "study": "run the whole study in this folder; options go to Snakemake",
    "inspect": "show which tracers some model output holds, and what is missing",
    "fit": "fit a codec to model output",
    "evaluate": "score a codec on model output",
    "compare": "score a coupled run against its control",
    "export": "write a codec as Fortran source or as LOTOS-EUROS matrices",
    "apportion": "assign measured organic molecules to their precursors",
}
STAGE_PREFIX = "stage."


def main(argv: list[str] | None = None) -> None:
    """Run one command, importing only its module. `stage.NAME` runs one job of the workflow."""
    argv = sys.argv[1:] if argv is None else argv
    overview = argparse.ArgumentParser(
        prog="superspecies", description="Compress aerosol tracers for fast advection."
    )
    listing = overview.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        listing.add_parser(name, help=summary)
    name = argv[0] if argv else ""
    if name not in COMMANDS and not name.startswith(STAGE_PREFIX):
        overview.parse_args(argv[:1])
    if name.startswith(STAGE_PREFIX):
        from superspecies.study.supervision import end_with_supervisor  # too slow for --help

        end_with_supervisor()

    command = import_module(f"{__name__}.{name}")
    parser = argparse.ArgumentParser(prog=f"superspecies {name}", description=command.__doc__)
    command.add_arguments(parser)
    # argparse cannot pass on options that it does not know with their order and values intact.
    arguments = (
        argparse.Namespace(words=argv[1:]) if name == "study" else parser.parse_args(argv[1:])
    )
    try:
        command.run(arguments)
    except (InputError, OSError) as error:
        sys.exit(f"{parser.prog}: error: {error}")
