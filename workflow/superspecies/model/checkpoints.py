"""Saving a run's state, and taking it up again."""

import os
from pathlib import Path

import numpy as np

from superspecies.files import atomic_path
from superspecies.model.simulation import Simulation

STATE_FILE = "state.npz"


def _flush(path: Path) -> None:
    with path.open("rb") as written:
        os.fsync(written)


def _band_file(workspace: Path, hour: int, rank: int) -> Path:
    return workspace / f"band-{rank}-at-{hour}.npz"


def save_checkpoint(simulation: Simulation, workspace: Path, days: Path) -> None:
    """Each rank saves its band. Only then does the state file, written last, vouch for them."""
    state, ranks = simulation.state, simulation.ranks
    own = _band_file(workspace, state.hour, ranks.rank)
    with atomic_path(own) as scratch:
        np.savez(scratch, q=state.q, ledgers=state.ledgers)
        _flush(scratch)
    current = ranks.everyone(own)
    if ranks.rank == 0:
        files = sorted(days.glob("*.nc"))
        with atomic_path(workspace / STATE_FILE) as scratch:
            np.savez(scratch, hour=state.hour, days=[file.name for file in files])
            # If the machine fails, the checkpoint must not outlive what it vouches for.
            for file in (*files, scratch):
                _flush(file)
        for older in set(workspace.glob("band-*.npz")) - set(current):
            older.unlink()
    ranks.everyone(None)


def resumed(simulation: Simulation, workspace: Path, days: Path) -> Simulation:
    """At the checkpoint, if there is one and all the output before it is still there."""
    hour, ranks = 0, simulation.ranks
    if ranks.rank == 0 and (workspace / STATE_FILE).exists():
        with np.load(workspace / STATE_FILE) as saved:
            needed = [days / name for name in saved["days"]]
            needed += [_band_file(workspace, saved["hour"], rank) for rank in range(ranks.count)]
            hour = int(saved["hour"]) if all(file.exists() for file in needed) else 0
    if hour := ranks.everyone(hour)[0]:
        state = simulation.state
        with np.load(_band_file(workspace, hour, ranks.rank)) as saved:
            state.hour, state.ledgers[:], state.q[:] = hour, saved["ledgers"], saved["q"]
        simulation.restore(state)
    return simulation
