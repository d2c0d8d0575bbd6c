"""Sums over the bins of each class and phase."""

import numpy as np
from numpy.typing import NDArray

from superspecies.tracers.tracer_set import PHASES, TracerSet


def total_names(tracers: TracerSet) -> list[str]:
    """Gas and particle of the first class, then of the second, and so on."""
    return [f"{name}_{phase}" for name in tracers.class_names for phase in PHASES]


def phase_totals(values: NDArray, tracers: TracerSet) -> NDArray[np.float64]:
    """(tracer, ...) → (total, ...), in the order of `total_names`."""
    totals = np.zeros((2 * len(tracers.classes), *values.shape[1:]))
    for row, tracer in zip(2 * tracers.tracer_class + tracers.is_particle, values, strict=True):
        totals[row] += tracer
    return totals
