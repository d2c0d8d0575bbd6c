"""Score a run that used a codec against its control, on surface values at every stored time."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from superspecies.archive.periods import parse_time
from superspecies.archive.reader import Archive, match_tracers
from superspecies.archive.sources import list_files
from superspecies.cli.reading import add_period_arguments
from superspecies.errors import InputError
from superspecies.files import require_not_input

SHOWN = ["quantity", "mean", "rmse", "bias", "nrmse_percent", "time_mean_rmse"]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("control", type=Path, metavar="CONTROL", help="a NetCDF file or a folder")
    parser.add_argument("coupled", type=Path, metavar="COUPLED", help="the same, with the codec")
    parser.add_argument(
        "--tracers",
        metavar="PRESET_OR_YAML",
        help="such as lotos-euros or wrfchem; not needed for runs of the built-in model",
    )
    add_period_arguments(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="SCORES.csv", help="write all scores")


def run(arguments: Namespace) -> None:
    from superspecies.analysis.run_pairs import (
        OWN_TRACERS,
        OwnRun,
        is_own_run,
        score_archives,
        score_own_runs,
    )
    from superspecies.tabular import write_csv

    paths = arguments.control, arguments.coupled
    start, end = (time and parse_time(time) for time in (arguments.start, arguments.end))
    if arguments.output:
        inputs = [file for path in paths for file in list_files(path)]
        require_not_input(arguments.output, [*inputs, Path(arguments.tracers or paths[0])])
    if arguments.tracers in (None, OWN_TRACERS) and all(map(is_own_run, paths)):
        runs = [OwnRun(path, start, end) for path in paths]
        scores, count, origin = score_own_runs(*runs), len(runs[0].records), "synthetic"
    elif arguments.tracers is None:
        raise InputError("give --tracers; `superspecies inspect` shows which preset fits the files")
    else:
        tracers = match_tracers(arguments.tracers, arguments.control)
        control, coupled = (Archive(path, tracers, start, end) for path in paths)
        scores = score_archives(control, coupled, paths)
        count, origin = len(control.catalogue.entries), control.origin
        for note in dict.fromkeys(control.notes() + coupled.notes()):
            print(f"note: {note}", file=sys.stderr)
    table = scores.table().assign(origin=origin)
    if arguments.output:
        write_csv(table, arguments.output)
    print(f"{paths[1]} against {paths[0]}: {origin} surface values at {count:,} times, in µg/m³")
    print(table[SHOWN].to_string(index=False, float_format="{:.3g}".format))
    if scores.bins:
        print("A class's own row pools its tracers; its gas and particle rows are totals.")
    if table["diverged"].any():
        print("The coupled run has diverged: its mass ran away, or it lacks values of the control.")
