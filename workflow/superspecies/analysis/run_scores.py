"""Scores of a coupled run against its control, for our runs and for any other model's."""

from collections import defaultdict

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from superspecies.analysis.error_sums import percent_of
from superspecies.errors import InputError
from superspecies.tracers.totals import total_names
from superspecies.tracers.tracer_set import PHASES, TracerSet

Array = NDArray[np.floating]
RUNAWAY_FACTOR = 10  # a run with this many times the control's mean TOM has diverged


def error_of(control: Array, coupled: Array) -> Array:
    """Infinite where the coupled run has no number, and zero where the control is masked."""
    with np.errstate(invalid="ignore"):
        error = np.subtract(coupled, control, dtype=float)
    if not np.isfinite(error).all():
        error[~np.isfinite(error)] = np.inf
        error[np.isnan(control)] = 0.0
    return error


class CellSums:
    """Sums over time of one quantity, per surface cell."""

    def __init__(self) -> None:
        self.count = self.control = self.error = np.zeros(())
        self.squares = 0.0

    @np.errstate(over="ignore")
    def add(self, control: Array, coupled: Array) -> None:
        """Both are (time, y, x)."""
        error, known = error_of(control, coupled), ~np.isnan(control)
        self.count = self.count + known.sum(axis=0)
        self.control = self.control + control.sum(axis=0, dtype=float, where=known)
        self.error = self.error + error.sum(axis=0)
        self.squares += np.vdot(error, error)

    @np.errstate(over="ignore")
    def moments(self) -> Array:
        """Mean, bias, mean square error, and mean square error of the cells' time means."""
        samples, used = self.count.sum(), self.count > 0
        if not samples:
            raise InputError("there is nothing to score: the control's surface is masked")
        pooled = np.array([self.control.sum(), self.error.sum(), self.squares]) / samples
        return np.r_[pooled, np.mean((self.error[used] / self.count[used]) ** 2)]


class RunScores:
    """Add "TOA", "TOM" and each of `total_names` to `totals`, and any tracers to `bins`."""

    def __init__(self, tracers: TracerSet) -> None:
        self.tracers = tracers
        self.totals: dict[str, CellSums] = defaultdict(CellSums)
        self.bins: dict[str, CellSums] = defaultdict(CellSums)

    def table(self) -> pd.DataFrame:
        """In µg/m³. As in the paper, a class's own row pools its tracers, and is not its total."""
        tracers = self.tracers
        rows = [(name, self.totals[name].moments()) for name in ("TOA", "TOM")]
        phase_names = iter(total_names(tracers))
        for group in tracers.class_names:
            if self.bins:
                members = [self.bins[tracers.names[i]].moments() for i in tracers.select(group)]
                rows.append((group, np.mean(members, axis=0)))
            for phase, name in zip(PHASES, phase_names, strict=False):
                if len(tracers.select(group, phase)):
                    rows.append((name, self.totals[name].moments()))
        mean, bias, squares, time_mean_squares = np.transpose([row for _, row in rows])
        rmse, time_mean_rmse = np.sqrt([squares, time_mean_squares])
        bounded = np.isfinite(rmse).all() and mean[1] + bias[1] <= RUNAWAY_FACTOR * mean[1]
        return pd.DataFrame(
            {
                "quantity": [name for name, _ in rows],
                "mean": mean,
                "rmse": rmse,
                "bias": bias,
                "time_mean_rmse": time_mean_rmse,
                "nrmse_percent": percent_of(rmse, mean),
                "nmb_percent": percent_of(bias, mean),
                "time_mean_nrmse_percent": percent_of(time_mean_rmse, mean),
                "diverged": not bounded,
            }
        )
