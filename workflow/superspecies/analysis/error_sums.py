"""Running sums from which means, RMSE and bias follow."""

import numpy as np

from superspecies.kernels.layout import Array
from superspecies.tracers.tracer_set import TracerSet


class ErrorSums:
    """Scores of each class, TOA and TOM. As in the paper, a class pools its individual tracers."""

    def __init__(self, tracers: TracerSet) -> None:
        self.quantities = [*tracers.class_names, "TOA", "TOM"]
        self._totals = np.c_[tracers.is_particle, np.ones(len(tracers))]
        pool = np.eye(len(self.quantities))[[*tracers.tracer_class, -2, -1]]
        self._pool = pool / pool.sum(axis=0)
        self._sums = np.zeros((3, len(pool)))
        self.samples = 0

    def add(self, truth: Array, estimate: Array) -> None:
        """Both are (sample, tracer)."""
        error = estimate - truth
        total_error = error @ self._totals
        for row, per_tracer in enumerate((truth.sum(axis=0), error.sum(axis=0))):
            self._sums[row] += np.r_[per_tracer, per_tracer @ self._totals]
        self._sums[2] += np.concatenate([np.einsum("ij,ij->j", e, e) for e in (error, total_error)])
        self.samples += len(truth)

    def _pooled(self, row: int) -> Array:
        return self._sums[row] @ self._pool / self.samples

    @property
    def mean(self) -> Array:
        return self._pooled(0)

    @property
    def bias(self) -> Array:
        return self._pooled(1)

    @property
    def rmse(self) -> Array:
        return np.sqrt(self._pooled(2))


def percent_of(values: Array, mean: Array) -> Array:
    """No error is 0%, even of a class that is empty."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(values == 0, 0.0, 100 * values / mean)
