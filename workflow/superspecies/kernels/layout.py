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


def aligned_zeros(*shape: int) -> Array:
    """Zeros that start on a cache line, so that no vector straddles two."""
    size = math.prod(shape)
    spare = np.zeros(size + LANES)
    start = -spare.ctypes.data % VECTOR_BYTES // spare.itemsize
    return spare[start : start + size].reshape(shape)
