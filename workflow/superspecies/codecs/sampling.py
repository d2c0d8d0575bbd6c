"""A bounded random sample of a stream, so that a fit's cost does not grow with the archive."""

import numpy as np

from superspecies.kernels.layout import Array


class PrioritySample:
    """Keeps `size` rows, each in proportion to its weight (Duffield, Lund and Thorup 2007).

    The heaviest rows are kept for certain, and a stream that fits is kept whole.
    """

    def __init__(self, size: int, rng: np.random.Generator) -> None:
        self._size, self._rng, self._threshold = size, rng, 0.0
        self._batches: list[tuple[Array, Array, Array]] = []

    def add(self, values: Array, weights: Array) -> None:
        """Offer rows `values[..., :]`, with one weight each."""
        priorities = weights / (1 - self._rng.random(weights.shape))
        if weights.size > 2 * self._size:
            self._raise_threshold(priorities.ravel())
        chosen = priorities > self._threshold
        self._batches.append((values[chosen], weights[chosen], priorities[chosen]))
        if sum(len(batch[1]) for batch in self._batches) > 2 * self._size:
            self._trim()

    def _raise_threshold(self, priorities: Array) -> None:
        if len(priorities) > self._size:
            first_dropped = np.partition(priorities, -self._size - 1)[-self._size - 1]
            self._threshold = max(self._threshold, first_dropped)

    def _trim(self) -> None:
        values, weights, priorities = map(np.concatenate, zip(*self._batches, strict=True))
        self._raise_threshold(priorities)
        kept = priorities > self._threshold
        self._batches = [(values[kept], weights[kept], priorities[kept])]

    def result(self) -> tuple[Array, Array]:
        """The rows, and how many rows of the stream each one stands for."""
        self._trim()
        values, weights, _ = self._batches[0]
        return values, np.maximum(1, self._threshold / weights)
