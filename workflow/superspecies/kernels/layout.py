"""How kernels want their arrays: aligned, and padded to whole vectors."""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.int64]

LANES = 8
VECTOR_BYTES = 8 * LANES


def whole_vectors(count: int) -> int:
    """The least number of vectors that holds `count` values."""
    return -(-count // LANES)


def padded(count: int) -> int:
    return LANES * whole_vectors(count)


def _aligned(spare: Array, shape: tuple[int, ...]) -> Array:
    """Starting on a cache line, so that no vector straddles two."""
    start = -spare.ctypes.data % VECTOR_BYTES // spare.itemsize
    return spare[start : start + len(spare) - LANES].reshape(shape)


def aligned_zeros(*shape: int) -> Array:
    return _aligned(np.zeros(math.prod(shape) + LANES), shape)


def aligned_empty(*shape: int) -> Array:
    return _aligned(np.empty(math.prod(shape) + LANES), shape)
