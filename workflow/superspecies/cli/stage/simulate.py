"""Run a scenario's control."""

import json
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from datetime import datetime
from importlib.metadata import version
from pathlib import Path

from superspecies.codecs.protocol import TileCodec
from superspecies.digest import code_digest
from superspecies.model.running import run_simulation
from superspecies.model.scenario import Scenario
from superspecies.model.simulation import Simulation
from superspecies.model.workspace import claimed_workspace
from superspecies.study.memory import memory_limit_mb, require_memory, run_memory_mb
from superspecies.transport.ranks import launched_ranks


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--scenario", required=True, type=json.loads, metavar="JSON")
    parser.add_argument("--bins-from", required=True, help="first day to store whole, or 'never'")
    parser.add_argument("--checkpoints", required=True, type=Path, help="this run's own folder")
    parser.add_argument("--checkpoint-seconds", type=float, default=60.0)
    parser.add_argument("--ranks", type=int, default=1, help="how many MPI ranks were launched")
    parser.add_argument("-o", "--output", required=True, type=Path)


def simulate(arguments: Namespace, codec: TileCodec | None, label: str, identity: str) -> None:
    """`identity` stands for the code and the codec: a checkpoint is used only if all agree."""
    never = arguments.bins_from == "never"
    grid = arguments.scenario["grid"]
    # Ranks may be on different machines, so each can check only its own share.
    share_mb = run_memory_mb(grid, not never, arguments.ranks) // arguments.ranks
    require_memory("a run", grid, share_mb, memory_limit_mb())
    scenario = Scenario.from_settings(arguments.scenario)
    weather = [Path(name).stat() for name in scenario.weather_files]
    key = [
        arguments.scenario,
        arguments.bins_from,
        arguments.ranks,
        identity,
        [version(library) for library in ("numba", "numpy", "scipy")],
        [(s.st_size, s.st_mtime) for s in weather],
    ]
    with launched_ranks(arguments.ranks) as ranks, ExitStack() as held:
        claim = claimed_workspace(arguments.checkpoints, key)
        workspace = ranks.everyone(held.enter_context(claim) if ranks.rank == 0 else Path())[0]
        run_simulation(
            lambda: Simulation(scenario, codec, ranks),
            arguments.output,
            workspace,
            bins_from=None if never else datetime.fromisoformat(arguments.bins_from).date(),
            label=label,
            checkpoint_interval_s=arguments.checkpoint_seconds,
        )


def run(arguments: Namespace) -> None:
    simulate(arguments, None, "control", code_digest("cli.stage.simulate"))
