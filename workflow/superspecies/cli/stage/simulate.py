"""Run a scenario's control."""

import hashlib
import json
import shutil
from argparse import ArgumentParser, Namespace
from datetime import datetime
from pathlib import Path

from superspecies.codecs.protocol import TileCodec
from superspecies.digest import code_digest
from superspecies.model.running import run_simulation
from superspecies.model.scenario import Scenario
from superspecies.model.simulation import Simulation


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--scenario", required=True, type=json.loads, metavar="JSON")
    parser.add_argument("--bins-from", required=True, help="first day to store whole, or 'never'")
    parser.add_argument("--checkpoints", required=True, type=Path, help="this run's own folder")
    parser.add_argument("--checkpoint-seconds", type=float, default=60.0)
    parser.add_argument("-o", "--output", required=True, type=Path)


def simulate(arguments: Namespace, codec: TileCodec | None, label: str, identity: str) -> None:
    """`identity` stands for the code and the codec: a checkpoint is used only if all agree."""
    scenario = Scenario.from_settings(arguments.scenario)
    weather = [Path(name).stat() for name in scenario.weather_files]
    key = [
        arguments.scenario,
        arguments.bins_from,
        identity,
        [(s.st_size, s.st_mtime) for s in weather],
    ]
    name = hashlib.sha256(json.dumps(key, sort_keys=True).encode()).hexdigest()[:16]
    workspace = arguments.checkpoints / f"run-{name}"
    for stale in set(arguments.checkpoints.glob("run-*")) - {workspace}:
        shutil.rmtree(stale)
    never = arguments.bins_from == "never"
    run_simulation(
        lambda: Simulation(scenario, codec),
        arguments.output,
        workspace,
        bins_from=None if never else datetime.fromisoformat(arguments.bins_from).date(),
        label=label,
        checkpoint_interval_s=arguments.checkpoint_seconds,
    )


def run(arguments: Namespace) -> None:
    simulate(arguments, None, "control", code_digest("cli.stage.simulate"))
