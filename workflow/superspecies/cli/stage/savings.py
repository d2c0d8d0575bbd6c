"""Time what each codec saves, on our kernel and on a scalar one. Nothing else should be running."""

import json
import runpy
from argparse import ArgumentParser, Namespace
from pathlib import Path

from superspecies.analysis.captions import write_caption
from superspecies.codecs.storage import load_codec
from superspecies.model.scenario import Scenario
from superspecies.tabular import write_csv
from superspecies.timing.tables import savings_table
from superspecies.timing.workload import Workload


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--scenario", required=True, type=json.loads, metavar="JSON")
    parser.add_argument("--settings", required=True, type=json.loads, metavar="JSON")
    parser.add_argument("--codecs", required=True, type=Path, nargs="+")
    parser.add_argument("--scalar-loop", required=True, help="the tests' oracle, scalar_walcek.py")
    parser.add_argument("-o", "--output", required=True, type=Path)


def run(arguments: Namespace) -> None:
    work = Workload(Scenario.from_settings(arguments.scenario), arguments.settings["spin_up_hours"])
    codecs = [load_codec(path) for path in arguments.codecs]
    scalar_loop = runpy.run_path(arguments.scalar_loop)["advect_by_tracer"]
    table = savings_table(work, codecs, scalar_loop, arguments.settings["repeats"])
    write_csv(table, arguments.output)
    write_caption(
        arguments.output,
        "What each codec guarantees and saves",
        "The share of the organic tracers' transport time that is saved, codec included, on our "
        "kernel and on a scalar loop like LOTOS-EUROS's. Synthetic fields, one thread.",
    )
