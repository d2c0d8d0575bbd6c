"""The model's two memory layouts, and the moves between them.

Advection wants (z, y, x, tracer), with tracers in the vector lanes. Everything else works within a
column, and wants cells in the lanes: (block, z, row, 8), where a block is eight neighbouring
columns of one latitude, and a row is a tracer or a coefficient.
"""

from collections.abc import Sequence

import numpy as np

from superspecies.kernels.compiling import inlined, kernel
from superspecies.kernels.lanes import Lanes, Rows, rows, splat, transposed
from superspecies.kernels.layout import LANES, Array, aligned_zeros, whole_vectors


@kernel
def _put(field: Array, tiles: Array, row: int, repeat_edge: bool) -> None:
    nz, ny, nx = field.shape
    per_latitude = tiles.shape[0] // ny
    for y in range(ny):
        for z in range(nz):
            for i in range(nx // LANES):
                rows(tiles, y * per_latitude + i, z)[row] = rows(field, z, y)[i]
            for x in range(nx - nx % LANES, per_latitude * LANES):
                value = field[z, y, min(x, nx - 1)] if x < nx or repeat_edge else 0.0
                tiles[(y + 1) * per_latitude - 1, z, row, x % LANES] = value


def tiled(fields: Sequence[Array] | Array, repeat_edge: bool = True) -> Array:
    """Fields, all (z, y, x) or all (y, x), as rows of tiles.

    Lanes beyond the domain repeat its edge, so that they compute something harmless, or hold zero.
    """
    nz, ny, nx = (1, *np.shape(fields[0]))[-3:]
    tiles = aligned_zeros(ny * whole_vectors(nx), nz, len(fields), LANES)
    for row, field in enumerate(fields):
        _put(np.ascontiguousarray(field).reshape(nz, ny, nx), tiles, row, repeat_edge)
    return tiles


def flat_tiles(tiles: Array) -> Array:
    """Blocks and layers along one axis, as codecs take them."""
    return tiles.reshape(-1, *tiles.shape[2:])


def untiled(tiles: Array, ny: int, nx: int) -> Array:
    """The rows of tiles as fields, (row, z, y, x)."""
    _, nz, count, _ = tiles.shape
    return tiles.transpose(2, 1, 0, 3).reshape(count, nz, ny, -1)[..., :nx]


@inlined
def _square(vectors: Rows, first: int, stride: int, count: int) -> tuple[Lanes, ...]:
    """Eight vectors, zero after the first `count`, transposed."""
    zero = splat(0.0)
    return transposed(
        (
            vectors[first],
            vectors[first + stride] if count > 1 else zero,
            vectors[first + 2 * stride] if count > 2 else zero,
            vectors[first + 3 * stride] if count > 3 else zero,
            vectors[first + 4 * stride] if count > 4 else zero,
            vectors[first + 5 * stride] if count > 5 else zero,
            vectors[first + 6 * stride] if count > 6 else zero,
            vectors[first + 7 * stride] if count > 7 else zero,
        )
    )


@inlined
def _spread(square: tuple[Lanes, ...], vectors: Rows, first: int, stride: int, count: int) -> None:
    for i in range(LANES):
        if i < count:
            vectors[first + i * stride] = square[i]


@kernel
def move_tiles(tiles: Array, cells: Array, first_block: int, to_cells: bool) -> None:
    """Copy tiles to the first tracers of the advected array, or back, in whole vectors of rows."""
    nz, _, nx, tracers = cells.shape
    per_latitude, vectors = (nx + LANES - 1) // LANES, tracers // LANES
    for block in range(tiles.shape[0]):
        y, i = divmod(first_block + block, per_latitude)
        inside = min(LANES, nx - i * LANES)
        for z in range(nz):
            tile, columns = rows(tiles, block, z), rows(cells, z, y, i * LANES)
            for v in range(tiles.shape[2] // LANES):
                if to_cells:
                    _spread(_square(tile, v * LANES, 1, LANES), columns, v, vectors, inside)
                else:
                    _spread(_square(columns, v, vectors, inside), tile, v * LANES, 1, LANES)
