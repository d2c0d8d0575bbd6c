"""Advection of one band of latitudes, bit for bit as if one process held them all.

Walcek's flux correction runs along a line, so a band's pass along y can start only when the band
before it has handed over its corrected flux. Columns are therefore swept in batches, and while one
rank works on a batch its neighbour works on the next.
"""

import numpy as np
from numpy.lib.stride_tricks import as_strided

from superspecies.kernels.layout import Array
from superspecies.transport.flow import Flow
from superspecies.transport.ranks import HALO_ROWS, Ranks
from superspecies.transport.sweeps import (
    EDGE_ROWS,
    bundle_lines,
    new_scratch,
    new_slabs,
    sweep_rows,
    sweep_slabs,
)

LAG_PER_RANK = 2  # batches: one for the flux to go north, and one for the reply


class BandAdvector:
    """For arrays of whole vectors of tracers, with halo rows toward each neighbour. No inflow."""

    def __init__(self, shape: tuple[int, ...], ranks: Ranks) -> None:
        self._mpi = ranks.communicator
        self._south = ranks.rank - 1 if ranks.rank > 0 else None
        self._north = ranks.rank + 1 if ranks.rank + 1 < ranks.count else None
        self._rows = (
            0 if self._south is None else HALO_ROWS,
            shape[1] - (0 if self._north is None else HALO_ROWS),
        )
        self._scratch = new_scratch(shape, inflow=0.0)
        self._lag = LAG_PER_RANK * (ranks.count - 1 - ranks.rank)
        self._slabs = [new_slabs(shape) for _ in range(self._lag + 1)]
        batch = bundle_lines(shape[3])  # larger batches would fall out of cache while they wait
        self._batches = [(x, min(x + batch, shape[2])) for x in range(0, shape[2], batch)]

    def step(self, q: Array, flow: Flow) -> Array:
        """Advect in place. Returns what left the domain from each own row, shaped (y, tracer)."""
        _, ny, nx, tracers = q.shape
        first, last = self._rows
        sideways, rest = np.zeros((ny, tracers)), np.zeros((ny + EDGE_ROWS, tracers))
        sweep_rows(q, flow.air[0], flow.fluxes[0], sideways, self._scratch, first, last)
        self._exchange_halos(q)
        by_row = as_strided(rest, (len(rest), nx, tracers), (rest.strides[0], 0, rest.strides[1]))
        shared = q, tuple(flow.air[:3]), tuple(flow.fluxes[1:]), by_row, self._rows
        if self._mpi is None:
            sweep_slabs(*shared, (True, True), self._slabs[0], self._scratch, 0, nx)
        else:
            self._pipeline(shared)
        outflow = (sideways + rest[:ny])[first:last]
        outflow[0] += rest[ny] + rest[ny + 3]  # zero unless this band has the domain's edge
        outflow[-1] += rest[ny + 1] + rest[ny + 2]
        return outflow

    def _exchange_halos(self, q: Array) -> None:
        first, last = self._rows
        sides = (self._south, first, first - HALO_ROWS), (self._north, last - HALO_ROWS, last)
        sides_present = [side for side in sides if side[0] is not None]
        own = [q[:, row : row + HALO_ROWS].copy() for _, row, _ in sides_present]
        sent = [
            self._mpi.Isend(rows, side[0]) for rows, side in zip(own, sides_present, strict=True)
        ]
        for (neighbour, _, row), like in zip(sides_present, own, strict=True):
            halo = np.empty_like(like)
            self._mpi.Recv(halo, neighbour)
            q[:, row : row + HALO_ROWS] = halo
        for request in sent:
            request.Wait()

    def _pipeline(self, shared: tuple) -> None:
        sent = []
        for stage in range(len(self._batches) + self._lag):
            for batch, source, target, passes in (
                (stage, self._south, self._north, (True, False)),
                (stage - self._lag, self._north, self._south, (False, True)),
            ):
                if not 0 <= batch < len(self._batches):
                    continue
                slabs = self._slabs[batch % len(self._slabs)]
                if source is not None:
                    self._mpi.Recv(slabs.carried, source)
                sweep_slabs(*shared, passes, slabs, self._scratch, *self._batches[batch])
                if target is not None:
                    sent.append(self._mpi.Isend(slabs.carried.copy(), target))
        for request in sent:
            request.Wait()
