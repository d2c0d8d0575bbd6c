"""Carrying the state through advection: as it is, or as superspecies."""

import numpy as np

from superspecies.codecs.protocol import NO_CLASS, Ambient, TileCodec
from superspecies.kernels.compiling import kernel
from superspecies.kernels.lanes import maximum, minimum, rows, where
from superspecies.kernels.layout import LANES, Array, Indices, aligned_zeros, padded, whole_vectors
from superspecies.model.budget import CODEC, LEFT, book, span_total
from superspecies.model.forcing import Forcing, Hour
from superspecies.model.layers import LAYERS
from superspecies.model.tiling import flat_tiles, move_tiles, tiled
from superspecies.transport.bands import BandAdvector
from superspecies.transport.flow import Flow
from superspecies.transport.ranks import Ranks

BLOCKS_PER_CHUNK = 24  # 0.5 MB of tracers, which stay in cache from decompression to compression
# A codec that does not conserve mass can grow without bound. Held here, such a run stays finite,
# ends, and is scored as diverged.
RUNAWAY_UG_KG = 1e30


@kernel
def _settle(
    x: Array,
    h: Array,
    first_block: int,
    spans: tuple[Indices, Indices],
    passengers: tuple[int, int, int],
    air_kg: Array,
    ledgers: Array,
    compressed: bool,
) -> None:
    """After a mapping: copy the rows that the codec does not handle, and book the mass it changed.

    Tracers that a codec made negative or absurd are clipped first, and so show in the budget.
    """
    x_spans, h_spans = spans
    x_row, h_row, count = passengers
    per_latitude = air_kg.shape[0] // ledgers.shape[0]
    for local in range(x.shape[0]):
        block = first_block + local
        ledger = rows(ledgers, block // per_latitude)
        for z in range(x.shape[1]):
            tracers, codes = rows(x, local, z), rows(h, local, z)
            if compressed:
                for i in range(count):
                    codes[h_row + i] = tracers[x_row + i]
            else:
                for i in range(count):
                    tracers[x_row + i] = codes[h_row + i]
                for i in range(x_row):
                    value = maximum(0.0, tracers[i])  # in this order, NaN stays NaN
                    tracers[i] = where(value < np.inf, minimum(value, RUNAWAY_UG_KG), value)
            air = rows(air_kg, block, z)[0] * (1.0 if compressed else -1.0)
            for span in range(h_spans.shape[0]):
                book(ledger, h_spans[span, 2], CODEC, span_total(codes, h_spans, span) * air)
            air = 0.0 - air
            for span in range(x_spans.shape[0]):
                book(ledger, x_spans[span, 2], CODEC, span_total(tracers, x_spans, span) * air)


def _runs(row_class: Indices) -> Indices:
    """(first row, one past the last, class) for each run of rows of one class."""
    edges = np.r_[0, np.flatnonzero(np.diff(row_class)) + 1, len(row_class)]
    runs = np.c_[edges[:-1], edges[1:], row_class[edges[:-1]]]
    return runs[runs[:, 2] != NO_CLASS]


class Carrier:
    """Owns the advected array. Precursors are never compressed, and ride along after the rest."""

    def __init__(self, forcing: Forcing, codec: TileCodec | None, ranks: Ranks) -> None:
        mechanism, grid = forcing.mechanism, forcing.with_halo
        self.codec = codec
        tracer_class = mechanism.tracers.tracer_class
        self._row_class = tracer_class if codec is None else codec.code_class_
        self._spans = _runs(tracer_class), _runs(self._row_class)
        self._passengers = len(tracer_class), len(self._row_class), len(mechanism.precursors)
        width = padded(len(self._row_class) + len(mechanism.precursors))
        self.advected = aligned_zeros(LAYERS, *grid.shape, width)
        self._halo_blocks = forcing.band.rows_in(grid).start * whole_vectors(grid.nx)
        self._advector = BandAdvector(self.advected.shape, ranks)
        self._codes = aligned_zeros(BLOCKS_PER_CHUNK, LAYERS, width, LANES)

    @property
    def remembers(self) -> bool:
        return self.codec is not None and self.codec.remembers

    def begin_hour(self, hour: Hour, air_kg: Array, ledgers: Array) -> None:
        self._air_kg, self._ledgers = air_kg, ledgers
        if self.codec is not None:
            self._ambient = ambient_tiles(hour)

    def load(self, x: Array, first_block: int) -> None:
        """Put a chunk of tiles into the advected array."""
        if self.codec is not None:
            h = self._codes[: len(x)]
            self.codec.compress(flat_tiles(x), flat_tiles(h), self._around(x, first_block))
            self._settle(x, h, first_block, compressed=True)
            x = h
        move_tiles(x, self.advected, self._halo_blocks + first_block, True)

    def unload(self, x: Array, first_block: int) -> None:
        """Fill a chunk of tiles from the advected array."""
        h = x if self.codec is None else self._codes[: len(x)]
        move_tiles(h, self.advected, self._halo_blocks + first_block, False)
        if self.codec is not None:
            self.codec.decompress(flat_tiles(h), flat_tiles(x), self._around(x, first_block))
            self._settle(x, h, first_block, compressed=False)

    def advect(self, flow: Flow) -> None:
        outflow = self._advector.step(self.advected, flow)
        for first, last, class_number in self._spans[1]:
            self._ledgers[:, class_number, LEFT, 0] += outflow[:, first:last].sum(axis=1)

    def _around(self, x: Array, first_block: int) -> Ambient:
        tiles = slice(first_block * LAYERS, (first_block + len(x)) * LAYERS)
        density, temperature, outflow = self._ambient
        return Ambient(density[tiles], temperature[tiles], outflow[tiles])

    def _settle(self, x: Array, h: Array, first_block: int, compressed: bool) -> None:
        _settle(
            x,
            h,
            first_block,
            self._spans,
            self._passengers,
            self._air_kg,
            self._ledgers,
            compressed,
        )


def ambient_tiles(hour: Hour) -> Ambient:
    now = hour.conditions
    outflow = hour.flow.outflow_fraction()[:, hour.own_rows]
    fields = now.layers.density_kg_m3, now.temperature_k, outflow
    return Ambient(*(tiled([field]).reshape(-1, LANES) for field in fields))
