"""Three-dimensional advection of many tracers at once."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import ArrayLike

from superspecies.errors import InputError
from superspecies.kernels.compiling import kernel
from superspecies.kernels.layout import LANES, Array, aligned_zeros, padded
from superspecies.transport.flow import Flow
from superspecies.transport.sweeps import EDGE_ROWS, new_scratch, new_slabs, sweep_rows, sweep_slabs

MOST_THREADS = 1024


class Advected(NamedTuple):
    air: Array  # per cell, after the step
    outflow: Array  # per tracer: mixing ratio × air that left the domain, less what came in


@kernel
def _count_not_finite(values: Array) -> int:
    count = 0
    for i in range(values.size):
        count += not abs(values[i]) < np.inf
    return count


class Advector:
    """Working memory for repeated steps on C-ordered arrays of one shape, of 8 tracers or more."""

    def __init__(self, shape: tuple[int, ...], inflow: Array | float = 0.0, threads: int = 1):
        self.shape = shape
        self._memory = [(new_slabs(shape), new_scratch(shape, inflow)) for _ in range(threads)]

    def step(self, q: Array, flow: Flow) -> Array:
        """Advect `q` in place along x, y and z. Returns each tracer's net outflow."""
        if q.shape != self.shape or flow.air[0].shape != self.shape[:3]:
            raise InputError(f"q is shaped {q.shape} but air is shaped {flow.air[0].shape}")
        _, ny, nx, tracers = self.shape
        # Each row and column books its own outflow, so the sum is the same for any threads.
        outflow = np.zeros((ny + nx, padded(tracers)))
        by_column = as_strided(outflow[ny:], (ny + EDGE_ROWS, nx, tracers), (0, *outflow.strides))
        shared = q, tuple(flow.air[:3]), tuple(flow.fluxes[1:]), by_column, (0, ny), (True, True)

        def along_x(thread: int, span: range) -> None:
            scratch = self._memory[thread][1]
            sweep_rows(q, flow.air[0], flow.fluxes[0], outflow, scratch, span.start, span.stop)

        def along_y_and_z(thread: int, span: range) -> None:
            sweep_slabs(*shared, *self._memory[thread], span.start, span.stop)

        _in_parallel(along_x, ny, len(self._memory))
        _in_parallel(along_y_and_z, nx, len(self._memory))
        # The last vector holds the last 8 tracers, whatever their number.
        slots = outflow.sum(axis=0)
        return np.concatenate([slots[: tracers - LANES], slots[-LANES:]])


@cache
def _helpers(count: int, process: int) -> ThreadPoolExecutor:
    """Kept between calls, and per process, because threads do not survive a fork."""
    return ThreadPoolExecutor(count)


def _in_parallel(work: Callable[[int, range], object], count: int, threads: int) -> list:
    spans = [range(count * i // threads, count * (i + 1) // threads) for i in range(threads)]
    if threads == 1:
        return [work(0, spans[0])]
    others = _helpers(threads - 1, os.getpid()).map(work, range(1, threads), spans[1:])
    return [work(0, spans[0]), *others]


def advect(
    q: Array,
    air: ArrayLike,
    flux_x: ArrayLike,
    flux_y: ArrayLike,
    flux_z: ArrayLike,
    *,
    inflow: ArrayLike = 0.0,
    threads: int = 1,
) -> Advected:
    """Make one step of Walcek's (2000) scheme along x, y and z, in place.

    Args:
        q: float64 mixing ratios, shaped (z, y, x, tracer).
        air: air mass per cell, shaped (z, y, x). It is left unchanged.
        flux_x, flux_y, flux_z: the air crossing each face in the step, positive toward higher
            index; each is one longer than `air` along its axis.
        inflow: mixing ratio beyond the edges, one number or one per tracer.
        threads: how many threads share the work. Results do not depend on it.

    Returns:
        The final air mass, and each tracer's net outflow through the edges.

    Raises:
        ValueError: for bad input, or a step that would overdraw a cell. `q` is then unchanged.
    """
    if not isinstance(q, np.ndarray) or q.dtype != np.float64 or not q.flags.writeable:
        raise InputError("q must be a writeable float64 array, because it is changed in place")
    if q.ndim != 4:
        raise InputError(f"q must be shaped (z, y, x, tracer), not {q.shape}")
    tracers = q.shape[3]
    boundary = np.asarray(inflow, dtype=np.float64)
    if boundary.shape not in ((), (tracers,)) or not np.isfinite(boundary).all():
        raise InputError(f"inflow must be one finite number, or {tracers} of them")
    if not 1 <= threads <= MOST_THREADS:
        raise InputError(f"threads must be from 1 to {MOST_THREADS}, not {threads}")
    flow = Flow(air, flux_x, flux_y, flux_z)

    work = q
    if tracers < LANES or not q.flags.carray:
        work = aligned_zeros(*q.shape[:3], max(tracers, LANES))
        work[..., :tracers] = q
        boundary = np.pad(np.broadcast_to(boundary, tracers), (0, work.shape[3] - tracers))
    flat = work.reshape(-1)
    if any(
        _in_parallel(lambda _, s: _count_not_finite(flat[s.start : s.stop]), flat.size, threads)
    ):
        raise InputError("q holds values that are not finite")
    outflow = Advector(work.shape, boundary, threads).step(work, flow)
    if work is not q:
        q[...] = work[..., :tracers]
    return Advected(flow.air[3], outflow[:tracers])
