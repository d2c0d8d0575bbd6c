"""Time advection on each grid, with and without superspecies. Nothing else should be running."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

import pandas as pd

from superspecies.analysis.captions import write_caption
from superspecies.codecs.storage import load_codec
from superspecies.model.scenario import Scenario
from superspecies.tabular import write_csv
from superspecies.timing.tables import linear_fits, timing_table
from superspecies.timing.workload import Workload


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--scenarios", required=True, type=json.loads, help="JSON, by grid name")
    parser.add_argument("--settings", required=True, type=json.loads, metavar="JSON")
    parser.add_argument("--codecs", required=True, type=Path, nargs="+")
    parser.add_argument("--table", required=True, type=Path)
    parser.add_argument("--fit", required=True, type=Path)


def run(arguments: Namespace) -> None:
    settings, codecs = arguments.settings, [load_codec(path) for path in arguments.codecs]
    tables = []
    for grid, scenario in arguments.scenarios.items():
        work = Workload(Scenario.from_settings(scenario), settings["spin_up_hours"])
        background, repeats = settings["background_tracers"], settings["repeats"]
        tables.append(timing_table(grid, work, codecs, background, repeats))
    timings = pd.concat(tables)
    write_csv(timings, arguments.table)
    write_csv(linear_fits(timings), arguments.fit)
    write_caption(
        arguments.table,
        "Timings",
        "Milliseconds per advection step on synthetic fields, as the median and range of "
        f"{settings['repeats']} repeats, without compile time. Totals include the codec.",
    )
    write_caption(
        arguments.fit,
        "Advection time against tracer count",
        "Least-squares line through the timings on synthetic fields, in milliseconds per step.",
    )
