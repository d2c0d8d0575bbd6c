"""Realistic fields and winds to time, and the steps that are timed on them."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.ndimage import zoom

from superspecies.codecs.protocol import Ambient, TileCodec
from superspecies.kernels.layout import LANES, Array, aligned_zeros, padded
from superspecies.model.carrier import BLOCKS_PER_CHUNK, ambient_tiles
from superspecies.model.forcing import Forcing
from superspecies.model.scenario import Scenario
from superspecies.model.simulation import Simulation
from superspecies.model.tiling import flat_tiles, move_tiles, tiled
from superspecies.transport.advection import Advector

Step = Callable[[], object]
SPIN_UP_CELLS = 70  # along each axis, at most


class Workload:
    """The scenario's first hours on a coarse grid, interpolated to its own, and the next wind."""

    def __init__(self, scenario: Scenario, spin_up_hours: int) -> None:
        grid = scenario.grid
        small = replace(grid, nx=min(grid.nx, SPIN_UP_CELLS), ny=min(grid.ny, SPIN_UP_CELLS))
        simulation = Simulation(replace(scenario, grid=small))
        hours = min(spin_up_hours, scenario.hours - 1)
        for _ in range(hours):
            simulation.advance()
        factors = (grid.ny / small.ny, grid.nx / small.nx)
        fields = simulation.mixing_ratios_ug_kg()
        self.organics = np.array([[zoom(z, factors, order=1) for z in field] for field in fields])
        self.hour = Forcing(scenario, simulation.mechanism).hour(hours)

    def background(self, count: int) -> Array:
        """Stand-ins for a host's other tracers: the organics' patterns over a uniform level."""
        present = np.flatnonzero(self.organics.any(axis=(1, 2, 3)))
        fields = self.organics[np.resize(present, count)]
        fields += fields.mean(axis=(1, 2, 3), keepdims=True)
        return fields

    def cells(self, *groups: Array) -> Array:
        """Groups of (tracer, z, y, x) fields as one advected array, padded to whole vectors."""
        cells = aligned_zeros(*self.organics.shape[1:], padded(sum(map(len, groups))))
        first = 0
        for fields in groups:
            cells[..., first : first + len(fields)] = np.moveaxis(fields, 0, -1)
            first += len(fields)
        return cells

    def advection(self, cells: Array) -> Step:
        advector = Advector(cells.shape)
        return lambda: advector.step(cells, self.hour.flow)

    def compressed(self, codec: TileCodec, background: int) -> tuple[Array, Step]:
        """The advected array with superspecies first, and the codec's work between two steps.

        That is one pass over all the organic tracers, decompressing and compressing each chunk
        while it is in cache, as a host would around its own operators.
        """
        count = len(codec.code_class_)
        cells = self.cells(np.zeros((count, *self.organics.shape[1:])), self.background(background))
        state, ambient = tiled(self.organics), ambient_tiles(self.hour)
        layers = state.shape[1]
        codes = aligned_zeros(BLOCKS_PER_CHUNK, layers, padded(count), LANES)
        chunks = []
        for first in range(0, len(state), BLOCKS_PER_CHUNK):
            x = state[first : first + BLOCKS_PER_CHUNK]
            h, tiles = codes[: len(x)], slice(first * layers, (first + len(x)) * layers)
            around = Ambient(*(field[tiles] for field in ambient))
            chunks.append((first, h, flat_tiles(x), flat_tiles(h), around))

        def between_steps(decompress: bool = True) -> None:
            for first, blocks, x, h, around in chunks:
                move_tiles(blocks, cells, first, False)
                if decompress:
                    codec.decompress(h, x, around)
                codec.compress(x, h, around)
                move_tiles(blocks, cells, first, True)

        between_steps(decompress=False)
        return cells, between_steps
