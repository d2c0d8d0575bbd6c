"""A whole run: daily output, checkpoints, progress and the final budget."""

import csv
import shutil
import sys
import time
from collections.abc import Callable
from datetime import date
from importlib.metadata import version
from pathlib import Path
from typing import NoReturn

import numpy as np
from tqdm import tqdm

from superspecies.archive.writer import DayWriter
from superspecies.errors import InputError
from superspecies.files import atomic_path
from superspecies.model.checkpoints import resumed, save_checkpoint
from superspecies.model.simulation import Simulation, UnphysicalStateError

BUDGET_TOLERANCE = 1e-10


def _write_budget(simulation: Simulation, path: Path) -> None:
    budget, classes = simulation.budget(), simulation.mechanism.tracers.class_names
    if simulation.ranks.rank > 0:
        return
    if not np.abs(budget["relative_gap"]).max() < BUDGET_TOLERANCE:
        raise InputError(f"the mass budgets of {classes} do not close: {budget['relative_gap']}")
    with atomic_path(path) as scratch, scratch.open("w", newline="") as file:
        csv.writer(file).writerows(
            [["class", *budget], *zip(classes, *budget.values(), strict=True)]
        )


def _day_writer(simulation: Simulation, label: str) -> DayWriter:
    scenario = simulation.scenario
    return DayWriter(
        simulation.mechanism.tracers,
        {"latitude": scenario.grid.latitude_edges, "longitude": scenario.grid.longitude_edges},
        {"source": f"superspecies {version('superspecies')}", "run": label}
        | {"partitioning": scenario.partitioning}
        | simulation.forcing.weather.attributes,
    )


def _advanced(simulation: Simulation) -> bool:
    """Simulate an hour. Returns whether the tracers are still sound on every rank."""
    try:
        simulation.advance()
    except UnphysicalStateError:
        return all(simulation.ranks.everyone(False))
    return all(simulation.ranks.everyone(True))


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
    if output.exists():
        raise InputError(f"{output} exists already")
    unfinished = workspace / "output"
    simulation = resumed(new_simulation(), workspace, unfinished)
    state, ranks, hours = simulation.state, simulation.ranks, simulation.scenario.hours
    writes, writer = ranks.rank == 0, _day_writer(simulation, label)
    if state.hour and writes:
        print(f"{output}: resuming at hour {state.hour} of {hours}", file=sys.stderr)
    last_saved = time.monotonic()
    for hour in tqdm(
        range(state.hour, hours),
        str(output),
        total=hours,
        initial=state.hour,
        unit="h",
        mininterval=1 if sys.stderr.isatty() else 15,
        smoothing=0.05,
        disable=not writes,
    ):
        now, temperature_k = simulation.time, simulation.conditions.temperature_k[0]
        every_bin = bins_from is not None and now.date() >= bins_from
        bands = ranks.on_first(writer.fields(simulation.surface_ug_m3(), temperature_k, every_bin))
        if writes:
            writer.add(now, bands)
        if not _advanced(simulation):
            _find_the_fault(resumed(new_simulation(), workspace, unfinished), hour)
        if simulation.time.date() != now.date() or state.hour == hours:
            try:
                if writes:
                    writer.write(unfinished)
                if ranks.everyone(time.monotonic() - last_saved >= checkpoint_interval_s)[0]:
                    save_checkpoint(simulation, workspace, unfinished)
                    last_saved = time.monotonic()
            except (OSError, RuntimeError) as error:  # netCDF raises the latter, without a cause
                advice = "if the disk is full, make room and run again to resume"
                raise InputError(f"cannot write to {workspace} ({error}); {advice}") from error
    _write_budget(simulation, unfinished / "budget.csv")
    if writes:
        output.parent.mkdir(parents=True, exist_ok=True)
        unfinished.rename(output)
        shutil.rmtree(workspace)


def _find_the_fault(simulation: Simulation, hour: int) -> NoReturn:
    """Repeat the run, checking every operator in the hour that failed. Runs are deterministic."""
    while simulation.state.hour <= hour:
        simulation.advance(check_every_operator=simulation.state.hour == hour)
    simulation.ranks.everyone(None)  # the rank that holds the fault has raised, and stops them all
    raise InputError(f"a tracer went negative or not finite in hour {hour}, but not again")
