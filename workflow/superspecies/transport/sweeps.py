"""The three sweeps of a step, arranged so that the tracers cross main memory only twice."""

from typing import NamedTuple

from superspecies.kernels.compiling import inlined, kernel
from superspecies.kernels.layout import VECTOR_BYTES, Array
from superspecies.transport.walcek import Bundle, Plane, address, load, store, sweep

Z, Y, X = 0, 1, 2


class Scratch(NamedTuple):
    """One thread's working memory. Tracers are padded to whole vectors."""

    row_copy: Array  # (x, line, tracer)
    slab: Array  # (z, y, line, tracer)
    parked: Array  # (longest axis, line, tracer)
    carried: Array  # (1, line, tracer)
    ghost: Array  # (line, tracer)
    dense_ghost: Array  # (line, tracer), unpadded like the caller's array


@inlined
def _plane(array: Array, along: int, across: int, z: int, y: int, x: int) -> Plane:
    strides = array.strides
    origin = array.ctypes.data + z * strides[Z] + y * strides[Y] + x * strides[X]
    return Plane(int(origin), strides[along], strides[across])


@inlined
def _lines(array: Array, line: int) -> Plane:
    """An array shaped (cell, line, tracer), from one of its lines on."""
    return _plane(array, 0, 1, 0, line, 0)


@inlined
def _origin(array: Array) -> int:
    return _plane(array[None], 0, 0, 0, 0, 0).origin


@kernel
def sweep_rows(
    q: Array, air: Array, flux_x: Array, outflow: Array, scratch: Scratch, first: int, last: int
) -> None:
    """The x sweep of rows `first` to `last`; `outflow` is (1, y, tracer)."""
    nz, _, nx, tracers = q.shape
    width = scratch.carried.shape[1]
    copy = _lines(scratch.row_copy, 0)
    for z in range(nz):
        for y in range(first, last, width):
            lines = min(width, last - y)
            cells = _plane(q, X, Y, z, y, 0)
            for line in range(lines):
                for x in range(nx):
                    for slot in range(0, 8 * tracers, VECTOR_BYTES):
                        offset = min(slot, 8 * tracers - VECTOR_BYTES)
                        store(
                            address(copy, x, line) + offset, load(address(cells, x, line) + offset)
                        )
            row_air = _plane(air, X, Y, z, y, 0)
            bundle = Bundle(
                nx,
                lines,
                8 * tracers,
                copy,
                cells,
                _origin(scratch.ghost),
                row_air,
                row_air,
                _plane(flux_x, X, Y, z, y, 0),
                _lines(scratch.carried, 0),
                _lines(scratch.parked, 0),
                _plane(q, X, Y, z, y + width, 0),
            )
            sweep(bundle, _lines(outflow, y))


@kernel
def sweep_slabs(
    q: Array,
    air: tuple[Array, Array, Array],
    flux_y: Array,
    flux_z: Array,
    outflow: Array,
    scratch: Scratch,
    first: int,
    last: int,
) -> None:
    """The y and z sweeps of columns `first` to `last`; `outflow` is (1, x, tracer).

    A slab of columns is swept along y into scratch memory and along z back again, within cache.
    `air` holds the air before each of the three sweeps.
    """
    nz, ny, _, tracers = q.shape
    width = scratch.carried.shape[1]
    carried, parked = _lines(scratch.carried, 0), _lines(scratch.parked, 0)
    for x in range(first, last, width):
        lines = min(width, last - x)
        for z in range(nz):
            bundle = Bundle(
                ny,
                lines,
                8 * tracers,
                _plane(q, Y, X, z, 0, x),
                _plane(scratch.slab, Y, X, z, 0, 0),
                _origin(scratch.dense_ghost),
                _plane(air[1], Y, X, z, 0, x),
                _plane(air[0], Y, X, z, 0, x),
                _plane(flux_y, Y, X, z, 0, x),
                carried,
                parked,
                _plane(q, Y, X, z + 1, 0, x) if z + 1 < nz else _plane(q, Y, X, 0, 0, x + width),
            )
            sweep(bundle, _lines(outflow, x))
        for y in range(ny):
            bundle = Bundle(
                nz,
                lines,
                8 * tracers,
                _plane(scratch.slab, Z, X, 0, y, 0),
                _plane(q, Z, X, 0, y, x),
                _origin(scratch.ghost),
                _plane(air[2], Z, X, 0, y, x),
                _plane(air[0], Z, X, 0, y, x),
                _plane(flux_z, Z, X, 0, y, x),
                carried,
                parked,
                _plane(q, Z, X, 0, y + 2, x),
            )
            sweep(bundle, _lines(outflow, x))
