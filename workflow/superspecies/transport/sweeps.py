"""The three sweeps of a step, arranged so that the tracers cross main memory only twice."""

from typing import NamedTuple

import numpy as np

from superspecies.kernels.compiling import inlined, kernel
from superspecies.kernels.denormals import flush_denormals, restore_denormals
from superspecies.kernels.layout import VECTOR_BYTES, Array, aligned_empty, aligned_zeros, padded
from superspecies.transport.walcek import Bundle, Plane, address, load, run_pass, store, sweep

Z, Y, X = 0, 1, 2
# Few tracers are swept several lines at a time, which hides the wait for the carried flux.
VALUES_PER_BUNDLE = 120
TRACERS_ENOUGH_ALONE = 56  # from here on, a second line only takes up cache
# The y sweep books its outflow in this many extra rows: at both ends of both passes.
EDGE_ROWS = 4


class Scratch(NamedTuple):
    """One thread's working memory, for a bundle of lines. Tracers are padded to whole vectors."""

    row_copy: Array  # (x, line, tracer)
    parked: Array  # (x or z, line, tracer)
    carried: Array  # (1, line, tracer)
    ghost: Array  # (line, tracer)
    dense_ghost: Array  # (line, tracer), unpadded like the caller's array


class Slabs(NamedTuple):
    """A bundle of columns between the upward and the downward pass of its y sweep."""

    swept: Array  # (z, y, line, tracer)
    parked: Array  # the same
    carried: Array  # (z, line, tracer)


def bundle_lines(tracers: int) -> int:
    return 1 if padded(tracers) >= TRACERS_ENOUGH_ALONE else VALUES_PER_BUNDLE // padded(tracers)


def new_scratch(shape: tuple[int, ...], inflow: Array | float) -> Scratch:
    nz, _, nx, tracers = shape
    cell = bundle_lines(tracers), padded(tracers)
    ghost = aligned_zeros(*cell)
    ghost[:, :tracers] = inflow
    lines = (aligned_zeros(length, *cell) for length in (nx, max(nz, nx), 1))
    return Scratch(next(lines), next(lines), next(lines), ghost, ghost[:, :tracers].copy())


def new_slabs(shape: tuple[int, ...]) -> Slabs:
    nz, ny, _, tracers = shape
    cell = bundle_lines(tracers), padded(tracers)
    swept, parked = (aligned_empty(nz, ny, *cell) for _ in range(2))
    return Slabs(swept, parked, aligned_zeros(nz, *cell))


@inlined
def _start(array: Array) -> int:
    # Signed, because numba turns a choice between signed and unsigned addresses into a float.
    return np.int64(array.ctypes.data)  # type: ignore[return-value]


@inlined
def _plane(array: Array, along: int, across: int, z: int, y: int, x: int) -> Plane:
    strides = array.strides
    origin = _start(array) + z * strides[Z] + y * strides[Y] + x * strides[X]
    return Plane(origin, strides[along], strides[across])


@inlined
def _lines(array: Array, cell: int = 0, line: int = 0) -> Plane:
    """An array shaped (cell, line, tracer), from one of its cells and lines on."""
    return _plane(array, 0, 1, cell, line, 0)


@inlined
def _both_ends(plane: Plane) -> Plane:
    """Book a line's two ends in one place."""
    return Plane(plane.origin, 0, plane.across)


@kernel
def sweep_rows(
    q: Array, air: Array, flux_x: Array, outflow: Array, scratch: Scratch, first: int, last: int
) -> None:
    """The x sweep of rows `first` to `last`; `outflow` is (y, tracer)."""
    nz, _, nx, tracers = q.shape
    width, copy = scratch.carried.shape[1], _lines(scratch.row_copy)
    mode = flush_denormals()
    for z in range(nz):
        for y in range(first, last, width):
            lines = min(width, last - y)
            cells = _plane(q, X, Y, z, y, 0)
            for line in range(lines):
                for x in range(nx):
                    for slot in range(0, 8 * tracers, VECTOR_BYTES):
                        offset = min(slot, 8 * tracers - VECTOR_BYTES)
                        value = load(address(cells, x, line) + offset)
                        store(address(copy, x, line) + offset, value)
            row_air = _plane(air, X, Y, z, y, 0)
            bundle = Bundle(
                nx,
                lines,
                8 * tracers,
                copy,
                cells,
                _start(scratch.ghost),
                row_air,
                row_air,
                _plane(flux_x, X, Y, z, y, 0),
                _lines(scratch.carried),
                _lines(scratch.parked),
                _plane(q, X, Y, z, y + width, 0),
            )
            sweep(bundle, _both_ends(_lines(outflow[None], 0, y)))
    restore_denormals(mode)


@kernel
def sweep_slabs(
    q: Array,
    air: tuple[Array, Array, Array],
    fluxes: tuple[Array, Array],
    outflow: Array,
    rows: tuple[int, int],
    passes: tuple[bool, bool],
    slabs: Slabs,
    scratch: Scratch,
    first: int,
    last: int,
) -> None:
    """The y and z sweeps of columns `first` to `last`, within `rows`; any others are halos.

    A slab of columns is swept along y into scratch memory and along z back again, within cache.
    `passes` says whether to make the upward pass along y, and whether to make all the rest;
    the two can be made apart only for a single bundle of columns.
    `air` holds the air before each of the three sweeps. `outflow` is (y + EDGE_ROWS, x, tracer),
    and a stride of zero sums it over that axis.
    """
    nz, ny, _, tracers = q.shape
    width, (upward, rest) = scratch.carried.shape[1], passes
    mode = flush_denormals()
    for x in range(first, last, width):
        lines = min(width, last - x)
        for z in range(nz):
            bundle = Bundle(
                ny,
                lines,
                8 * tracers,
                _plane(q, Y, X, z, 0, x),
                _lines(slabs.swept[z]),
                _start(scratch.dense_ghost),
                _plane(air[1], Y, X, z, 0, x),
                _plane(air[0], Y, X, z, 0, x),
                _plane(fluxes[0], Y, X, z, 0, x),
                _lines(slabs.carried, z),
                _lines(slabs.parked[z]),
                _plane(q, Y, X, z + 1, 0, x) if z + 1 < nz else _plane(q, Y, X, 0, 0, x + width),
            )
            opposed = (
                run_pass(bundle, rows[0], rows[1], 1, _lines(outflow, ny, x)) if upward else True
            )
            if rest and opposed:
                run_pass(bundle, rows[0], rows[1], -1, _lines(outflow, ny + 2, x))
        for y in range(rows[0], rows[1] if rest else 0):
            bundle = Bundle(
                nz,
                lines,
                8 * tracers,
                _plane(slabs.swept, Z, X, 0, y, 0),
                _plane(q, Z, X, 0, y, x),
                _start(scratch.ghost),
                _plane(air[2], Z, X, 0, y, x),
                _plane(air[0], Z, X, 0, y, x),
                _plane(fluxes[1], Z, X, 0, y, x),
                _lines(scratch.carried),
                _lines(scratch.parked),
                _plane(q, Z, X, 0, y + 2, x),
            )
            sweep(bundle, _both_ends(_lines(outflow, y, x)))
    restore_denormals(mode)
