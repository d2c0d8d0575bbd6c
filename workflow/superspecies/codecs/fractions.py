"""Each bin's share in the particle phase, taken from stored values rather than from theory.

Real output often lacks part of the absorbing mass, so solving for equilibrium would misplace it.
"""

import numpy as np

from superspecies.kernels.layout import Array
from superspecies.tracers.tracer_set import ABSENT, TracerSet


def bin_totals(values: Array, tracers: TracerSet) -> Array:
    """Gas plus particle, (..., bin)."""
    gas, particle = tracers.bin_tracers.T
    return values[..., gas] * (gas != ABSENT) + values[..., particle] * (particle != ABSENT)


def particle_fractions(values: Array, tracers: TracerSet) -> Array:
    """(..., bin). An empty bin gets what its C* implies at 1 µg/m³ of aerosol, or a half."""
    gas, particle = tracers.bin_tracers.T
    default = np.array(
        [0.5 if b.c_star_ug_m3 is None else 1 / (1 + b.c_star_ug_m3) for b in tracers.bins]
    )
    totals = bin_totals(values, tracers)
    fractions = np.broadcast_to(default, totals.shape).copy()
    np.divide(values[..., particle], totals, out=fractions, where=totals > 0)
    fractions[..., gas == ABSENT], fractions[..., particle == ABSENT] = 1, 0
    return fractions


def repartitioned(values: Array, fractions: Array, tracers: TracerSet) -> Array:
    """`values` with each bin split between its phases by `fractions`."""
    shares = fractions[..., tracers.tracer_bin]
    totals = bin_totals(values, tracers)[..., tracers.tracer_bin]
    return totals * np.where(tracers.is_particle, shares, 1 - shares)
