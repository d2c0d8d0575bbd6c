"""An offline forecast of coupled error: blow a stored field about, with the codec and without.

A round trip shows neither how errors build up, nor anything of a codec that is exact without wind.
Here a steady wind moves the field, while a share of it is renewed from the stored values at every
step, in place of the host's sources and sinks. The run with the codec takes each bin's particle
fraction from the run without, in place of the host's partitioning.
"""

import numpy as np

from superspecies.codecs.base import Codec
from superspecies.codecs.fractions import particle_fractions, repartitioned
from superspecies.codecs.tiles import from_tiles, stored_ambient, to_tiles
from superspecies.kernels.layout import LANES, Array, aligned_zeros
from superspecies.tracers.field import Field
from superspecies.transport.advection import advect

STEPS = 24
COURANT = 0.25  # along both x and y
RENEWED_PER_STEP = 1 / 12
MOST_CELLS = 16_000
WINDS = ((1, 1), (-1, -1), (1, -1), (-1, 1))


def _window(shape: tuple[int, ...]) -> tuple[slice, slice, slice]:
    """The middle of a large grid, and as many of its lowest levels as fit."""
    _, ny, nx = shape
    width = min(nx, max(int(MOST_CELLS**0.5), MOST_CELLS // ny))
    height = min(ny, MOST_CELLS // width)
    y, x = (ny - height) // 2, (nx - width) // 2
    return slice(MOST_CELLS // (width * height)), slice(y, y + height), slice(x, x + width)


def replay(codec: Codec, field: Field, wind: tuple[int, int]) -> tuple[Array, Array]:
    """The final tracers without the codec and with it, as (unmasked sample, tracer)."""
    window = _window(field.values.shape[:3])
    values = field.values[window]
    nz, ny, nx, width = values.shape
    count, tracers = nz * ny * nx, codec.tracers_
    air = np.ones((nz, ny, nx))
    flux_x = np.full((nz, ny, nx + 1), COURANT * wind[0])
    flux_y = np.full((nz, ny + 1, nx), COURANT * wind[1])

    def moved(samples: Array) -> Array:
        grid = np.array(samples, order="C").reshape(nz, ny, nx, -1)
        advect(grid, air, flux_x, flux_y, np.zeros((nz + 1, ny, nx)))
        return grid.reshape(count, -1)

    temperature_k = None if field.temperature_k is None else field.temperature_k[window]
    ambient = stored_ambient(count, temperature_k, 2 * COURANT)
    truth = estimate = np.nan_to_num(values).reshape(count, width)
    source = RENEWED_PER_STEP * truth
    for _ in range(STEPS):
        x = to_tiles(estimate)
        h = aligned_zeros(len(x), codec.advected_, LANES)
        codec.compress(x, h, ambient)
        codec.decompress(to_tiles(moved(from_tiles(h, count))), x, ambient)
        carried = moved(truth), np.maximum(from_tiles(x, count), 0)
        renewed = [(1 - RENEWED_PER_STEP) * run + source for run in carried]
        fractions = particle_fractions(renewed[0], tracers)
        truth, estimate = (repartitioned(run, fractions, tracers) for run in renewed)
    unmasked = ~np.isnan(values[..., 0]).ravel()
    return truth[unmasked], estimate[unmasked]
