"""One pass of Walcek's (2000) scheme along a bundle of parallel lines of cells.

All tracers share the wind, so they run in vector lanes, and each branch and division happens once
per cell. A sweep is two passes: one toward higher index and its mirror image, each moving the
cells whose wind blows its way. Both are this one routine, so neither direction is favoured.
"""

import math
from typing import NamedTuple

import numpy as np

from superspecies.kernels.compiling import inlined, subroutine
from superspecies.kernels.lanes import (
    Lanes,
    maximum,
    minimum,
    prefetch,
    rows_at,
    scalar_at,
    times_sign,
    where,
)
from superspecies.kernels.layout import VECTOR_BYTES


class Plane(NamedTuple):
    """Where a bundle's cells lie in memory: an address, and byte strides along and across lines."""

    origin: int
    along: int
    across: int


class Bundle(NamedTuple):
    """Parallel lines of cells. `old` and `new` must not overlap."""

    cells: int
    lines: int
    tracer_bytes: int  # at least one vector's
    old: Plane  # mixing ratios
    new: Plane
    ghost: int  # address of the boundary values, laid out like one cell of every line of `old`
    air: Plane  # before this sweep
    initial_air: Plane  # before the whole step; sets the Courant number
    flux: Plane  # face i is the lower face of cell i
    carried: Plane  # per line, the tracer entering the next cell of the pass
    parked: Plane  # what the first pass leaves at a cell that fills from both sides
    upcoming: Plane  # memory to fetch early for the next bundle


@inlined
def address(plane: Plane, cell: int, line: int) -> int:
    return plane.origin + cell * plane.along + line * plane.across


@inlined
def load(address: int) -> Lanes:
    return rows_at(address)[0]


@inlined
def store(address: int, value: Lanes) -> None:
    rows_at(address)[0] = value


@inlined
def _clip(value: Lanes, a: Lanes, b: Lanes) -> Lanes:
    return minimum(maximum(value, minimum(a, b)), maximum(a, b))


@inlined
def _old_cell(bundle: Bundle, cell: int) -> int:
    return address(bundle.old, cell, 0) if 0 <= cell < bundle.cells else bundle.ghost


@inlined
def _flow_through(
    bundle: Bundle, cell: int, line: int, step: int, air_in: float, air_out: float
) -> None:
    """Air enters behind and leaves ahead: guess the outflow, limit the cell, pass on the rest."""
    air = scalar_at(address(bundle.air, cell, line))
    new_air = (air - air_out) + air_in
    per_new_air = 1 / max(new_air, 1e-300)
    courant = air_out / scalar_at(address(bundle.initial_air, cell, line))
    plain = (1 - courant) / 4
    before_extreme = plain * (1.75 - 0.45 * courant)
    after_extreme = plain * max(1.5, 1.2 + 0.6 * courant)
    # A ghost cell is never an extreme.
    limit_ahead = 0.0 if 0 <= cell + step < bundle.cells else -math.inf
    if not 0 <= cell - step < bundle.cells:
        after_extreme = plain

    shift = line * bundle.old.across
    carried = address(bundle.carried, 0, line)
    for slot in range(0, bundle.tracer_bytes, VECTOR_BYTES):
        # A last, partial vector overlaps the one before it, and rewrites the same values.
        offset = min(slot, bundle.tracer_bytes - VECTOR_BYTES)
        prefetch(address(bundle.upcoming, cell, line) + slot + VECTOR_BYTES - 8)  # its far end
        far_behind = load(_old_cell(bundle, cell - 2 * step) + shift + offset)
        behind = load(_old_cell(bundle, cell - step) + shift + offset)
        here = load(address(bundle.old, cell, line) + offset)
        ahead = load(_old_cell(bundle, cell + step) + shift + offset)
        far_ahead = load(_old_cell(bundle, cell + 2 * step) + shift + offset)

        # A neighbour is an extreme unless the slopes on its two sides agree. Where it equals this
        # cell the test is void, but then one of the clips below fixes the result anyway.
        turns_behind = times_sign(behind - far_behind, here - behind) <= 0.0
        turns_ahead = times_sign(far_ahead - ahead, ahead - here) <= limit_ahead
        slope = where(turns_ahead, before_extreme, where(turns_behind, after_extreme, plain))
        face = _clip(here + slope * (ahead - behind), here, ahead)
        held = load(carried + slot) + here * air
        new = _clip((held - face * air_out) * per_new_air, here, behind)
        store(address(bundle.new, cell, line) + offset, new)
        store(carried + slot, held - new * new_air)


@inlined
def _fill(
    bundle: Bundle, cell: int, line: int, step: int, air_in: float, air_from_ahead: float
) -> None:
    """Air only enters, so the cell takes all that arrives."""
    air = scalar_at(address(bundle.air, cell, line))
    per_new_air = 1 / max(air + (air_in + air_from_ahead), 1e-300)
    shift = line * bundle.old.across
    for slot in range(0, bundle.tracer_bytes, VECTOR_BYTES):
        offset = min(slot, bundle.tracer_bytes - VECTOR_BYTES)
        here = load(address(bundle.old, cell, line) + offset)
        behind = load(_old_cell(bundle, cell - step) + shift + offset)
        ahead, arrived = here, load(address(bundle.carried, 0, line) + slot)
        if air_from_ahead > 0:
            ahead = load(_old_cell(bundle, cell + step) + shift + offset)
            arrived += load(address(bundle.parked, cell, line) + slot)
        low, high = minimum(minimum(behind, ahead), here), maximum(maximum(behind, ahead), here)
        new = minimum(maximum((arrived + here * air) * per_new_air, low), high)
        store(address(bundle.new, cell, line) + offset, new)


@inlined
def _drain(bundle: Bundle, cell: int, line: int, air_out: float) -> None:
    """No air enters, so the mixing ratio stays, and leaves as it is."""
    for slot in range(0, bundle.tracer_bytes, VECTOR_BYTES):
        offset = min(slot, bundle.tracer_bytes - VECTOR_BYTES)
        here = load(address(bundle.old, cell, line) + offset)
        store(address(bundle.new, cell, line) + offset, here)
        store(address(bundle.carried, 0, line) + slot, here * air_out)


@inlined
def _advance(bundle: Bundle, start: int, stop: int, step: int) -> bool:
    """Pass over cells `start`, `start + step`, ... short of `stop`, upward (+1) first.

    `carried` holds the tracer entering `start`, and is left holding what leaves the last cell,
    so a line can be split among processes. Returns whether any wind blew against the pass.
    """
    behind_face = 0 if step > 0 else 1
    opposed = False
    for cell in range(start, stop, step):
        for line in range(bundle.lines):
            air_in = step * scalar_at(address(bundle.flux, cell + behind_face, line))
            air_out = step * scalar_at(address(bundle.flux, cell + 1 - behind_face, line))
            if air_in > 0 and air_out > 0:
                _flow_through(bundle, cell, line, step, air_in, air_out)
                continue
            opposed |= air_in < 0 or air_out < 0
            if air_in > 0 and air_out < 0 and step > 0:
                for slot in range(0, bundle.tracer_bytes, VECTOR_BYTES):
                    waiting = load(address(bundle.carried, 0, line) + slot)
                    store(address(bundle.parked, cell, line) + slot, waiting)
            elif air_in > 0:
                _fill(bundle, cell, line, step, air_in, -air_out)
            elif air_out > 0 or (air_in == 0 and air_out == 0):
                _drain(bundle, cell, line, air_out)
    return opposed


@inlined
def _enter(bundle: Bundle, face: int, step: int, outflow: Plane) -> None:
    """Start a pass at the domain's edge, and book what blows in."""
    for line in range(bundle.lines):
        air_in = step * scalar_at(address(bundle.flux, face, line))
        if air_in > 0:
            for slot in range(0, bundle.tracer_bytes, VECTOR_BYTES):
                entering = air_in * load(
                    bundle.ghost + min(slot, bundle.tracer_bytes - VECTOR_BYTES)
                )
                store(address(bundle.carried, 0, line) + slot, entering)
                total = address(outflow, 0, line) + slot
                store(total, load(total) - entering)


@inlined
def _leave(bundle: Bundle, face: int, step: int, outflow: Plane) -> None:
    """End a pass at the domain's edge, and book what blows out."""
    for line in range(bundle.lines):
        if step * scalar_at(address(bundle.flux, face, line)) > 0:
            for slot in range(0, bundle.tracer_bytes, VECTOR_BYTES):
                total = address(outflow, 1, line) + slot
                store(total, load(total) + load(address(bundle.carried, 0, line) + slot))


@subroutine
def run_pass(bundle: Bundle, first: int, last: int, step: int, outflow: Plane) -> bool:
    """One pass over cells `first` to `last`, which are a whole line or one process's share of it.

    Where these reach the domain's edge, each line's net loss is added to `outflow`: to its cell 0
    at the start of the pass and to its cell 1 at the end. Returns whether any wind opposed it.
    """
    start_face, end_face = (first, last) if step > 0 else (last, first)
    if start_face == 0 or start_face == bundle.cells:
        _enter(bundle, start_face, step, outflow)
    shift = 0 if step > 0 else -1
    opposed = _advance(bundle, start_face + shift, end_face + shift, step)
    if end_face == 0 or end_face == bundle.cells:
        _leave(bundle, end_face, step, outflow)
    return opposed


@inlined
def sweep(bundle: Bundle, outflow: Plane) -> None:
    """Advect whole lines."""
    first = np.int64(0)  # a literal would have the passes compiled a second time
    if run_pass(bundle, first, bundle.cells, 1, outflow):
        run_pass(bundle, first, bundle.cells, -1, outflow)
