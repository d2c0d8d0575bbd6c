"""Hiding the wait for main memory, which a codec's short loops would otherwise suffer."""

from superspecies.kernels.compiling import inlined
from superspecies.kernels.lanes import GANG, prefetch
from superspecies.kernels.layout import VECTOR_BYTES, Array


@inlined
def prefetch_next_gang(tiles: Array, tile: int, share: int, shares: int) -> None:
    """Ask for one of `shares` equal parts of the tiles after the gang that starts at `tile`."""
    lines = (GANG * tiles.shape[1] + shares - 1) // shares
    first = tiles.ctypes.data + (tile + GANG) * tiles.strides[0] + share * lines * VECTOR_BYTES
    for line in range(lines):
        prefetch(first + line * VECTOR_BYTES)
