"""A whole run: daily output, checkpoints, progress and the final budget."""

import csv
import os
import shutil
import sys
import time
from collections.abc import Callable
from datetime import date
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from superspecies.archive.writer import DayWriter
from superspecies.errors import InputError
from superspecies.files import atomic_path
from superspecies.model.simulation import Simulation, UnphysicalStateError

BUDGET_TOLERANCE = 1e-10


def _save_checkpoint(simulation: Simulation, path: Path, days: Path) -> None:
    state, files = simulation.state, sorted(days.glob("*.nc"))
    with atomic_path(path) as scratch:
        names = [file.name for file in files]
        np.savez(scratch, hour=state.hour, q=state.q, ledgers=state.ledgers, days=names)
        # If the machine fails, the checkpoint must not outlive what it vouches for.
        for file in (*files, scratch):
            with file.open("rb") as written:
                os.fsync(written)


def _resumed(simulation: Simulation, checkpoint: Path, days: Path) -> Simulation:
    """At the checkpoint, if there is one and all the output before it is still there."""
    if checkpoint.exists():
        with np.load(checkpoint) as saved:
            if all((days / name).exists() for name in saved["days"]):
                state = simulation.state
                state.hour, state.ledgers[:] = int(saved["hour"]), saved["ledgers"]
                state.q[:] = saved["q"]
                simulation.restore(state)
    return simulation


def _write_budget(simulation: Simulation, path: Path) -> None:
    budget, classes = simulation.budget(), simulation.mechanism.tracers.class_names
    if not np.abs(budget["relative_gap"]).max() < BUDGET_TOLERANCE:
        raise InputError(f"the mass budgets of {classes} do not close: {budget['relative_gap']}")
    with atomic_path(path) as scratch, scratch.open("w", newline="") as file:
        csv.writer(file).writerows(
            [["class", *budget], *zip(classes, *budget.values(), strict=True)]
        )


def run_simulation(
    new_simulation: Callable[[], Simulation],
    output: Path,
    workspace: Path,
    *,
    bins_from: date | None,
    label: str,
    checkpoint_interval_s: float = 60.0,
) -> None:
    """Run to the end, then rename the finished folder to `output`.

    Until then all is kept in `workspace`, whose name must change with the settings and the code. An
    interrupted run resumes from there. Days from `bins_from` on store every tracer.
    """
    checkpoint, unfinished = workspace / "state.npz", workspace / "output"
    if output.exists():
        raise InputError(f"{output} exists already")
    for leftover in list(workspace.rglob(".partial-*")):
        shutil.rmtree(leftover)
    simulation = _resumed(new_simulation(), checkpoint, unfinished)
    scenario, state = simulation.scenario, simulation.state
    if state.hour:
        print(f"{output}: resuming at hour {state.hour} of {scenario.hours}", file=sys.stderr)
    writer = DayWriter(
        simulation.mechanism.tracers,
        {"latitude": scenario.grid.latitude_edges, "longitude": scenario.grid.longitude_edges},
        {"source": f"superspecies {version('superspecies')}", "run": label}
        | {"partitioning": scenario.partitioning}
        | simulation.forcing.weather.attributes,
    )
    last_saved = time.monotonic()
    hours = range(state.hour, scenario.hours)
    style: dict[str, Any] = {
        "unit": "h",
        "mininterval": 1 if sys.stderr.isatty() else 15,
        "smoothing": 0.05,
    }
    for hour in tqdm(hours, str(output), initial=state.hour, total=scenario.hours, **style):
        now = simulation.time
        every_bin = bins_from is not None and now.date() >= bins_from
        writer.add(
            now, simulation.surface_ug_m3(), simulation.conditions.temperature_k[0], every_bin
        )
        try:
            simulation.advance()
        except UnphysicalStateError:
            _find_the_fault(_resumed(new_simulation(), checkpoint, unfinished), hour)
            raise
        if simulation.time.date() != now.date() or state.hour == scenario.hours:
            try:
                writer.write(unfinished)
                if time.monotonic() - last_saved >= checkpoint_interval_s:
                    _save_checkpoint(simulation, checkpoint, unfinished)
                    last_saved = time.monotonic()
            except (OSError, RuntimeError) as error:  # netCDF raises the latter, without a cause
                advice = "if the disk is full, make room and run again to resume"
                raise InputError(f"cannot write to {workspace} ({error}); {advice}") from error
    _write_budget(simulation, unfinished / "budget.csv")
    output.parent.mkdir(parents=True, exist_ok=True)
    unfinished.rename(output)
    shutil.rmtree(workspace)


def _find_the_fault(simulation: Simulation, hour: int) -> None:
    """Repeat the run, checking every operator in the hour that failed. Runs are deterministic."""
    while simulation.state.hour <= hour:
        simulation.advance(check_every_operator=simulation.state.hour == hour)
