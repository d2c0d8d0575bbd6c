"""Samples by tracers, as users hold them, to and from the tiles that codecs work on."""

import numpy as np
from numpy.typing import ArrayLike

from superspecies.codecs.protocol import Ambient
from superspecies.kernels.layout import LANES, Array, aligned_zeros, whole_vectors


def to_tiles(samples: Array) -> Array:
    """(sample, row) → (tile, row, 8), padded with empty cells."""
    count, width = samples.shape
    whole, rest = divmod(count, LANES)
    tiles = aligned_zeros(whole_vectors(count), width, LANES)
    tiles[:whole] = samples[: whole * LANES].reshape(whole, LANES, width).transpose(0, 2, 1)
    tiles[whole:, :, :rest] = samples[whole * LANES :].T
    return tiles


def from_tiles(tiles: Array, count: int) -> Array:
    return tiles.transpose(0, 2, 1).reshape(-1, tiles.shape[1])[:count]


def stored_ambient(count: int, temperature_k: ArrayLike | None, outflow: ArrayLike) -> Ambient:
    """The air around `count` stored samples. Unit density makes µg/m³ serve as µg/kg."""

    def per_cell(values: ArrayLike) -> Array:
        cells = np.empty((whole_vectors(count), LANES))
        cells.flat[:] = np.asarray(values, np.float64)  # repeated to fill the padding
        return cells

    return Ambient(
        *map(per_cell, (1.0, np.nan if temperature_k is None else temperature_k, outflow))
    )
