"""Absorptive gas-particle partitioning, into one organic phase that all classes share."""

from typing import NamedTuple

import numpy as np

from superspecies.kernels.compiling import inlined
from superspecies.kernels.lanes import Lanes, Rows, any_lane, maximum, minimum, rows, splat, where
from superspecies.kernels.layout import LANES, Array, Indices, aligned_zeros
from superspecies.model.conditions import Conditions
from superspecies.model.tiling import tiled
from superspecies.tracers.tracer_set import TracerSet
from superspecies.tracers.volatility import LEAST_ABSORBING_UG_M3, volatility_factor

MAX_ROUNDS = 100


class Partitioning(NamedTuple):
    """Bins of equal volatility, whatever their class, form a level."""

    as_lotos_euros: bool
    pairs: Indices  # (bin, 2): gas and particle tracer, ordered by level
    levels: Indices  # (level, 3): first pair, one past the last, row of `cells`
    c_star_ug_m3: Array  # per level, at 298 K
    cells: Array  # tiles: volume of air in m³/kg; then C*(T) / C*(298 K) per enthalpy
    scratch: Array  # (2, level, 8)


def prepare_partitioning(tracers: TracerSet, now: Conditions, scheme: str) -> Partitioning:
    properties = np.array([(b.c_star_ug_m3, b.enthalpy_kj_mol) for b in tracers.bins])
    levels, bin_level, sizes = np.unique(
        properties, axis=0, return_inverse=True, return_counts=True
    )
    enthalpies, level_enthalpy = np.unique(levels[:, 1], return_inverse=True)
    factors = [volatility_factor(enthalpy, now.temperature_k) for enthalpy in enthalpies]
    return Partitioning(
        scheme == "lotos-euros",
        tracers.bin_tracers[np.argsort(bin_level, kind="stable")],
        np.c_[sizes.cumsum() - sizes, sizes.cumsum(), 1 + level_enthalpy],
        levels[:, 0].copy(),
        tiled([1 / now.layers.density_kg_m3, *factors]),
        aligned_zeros(2, len(levels), LANES),
    )


@inlined
def _equilibrium(total: Rows, c_star: Rows, levels: int, aerosol: Lanes, floor: Lanes) -> Lanes:
    """Solve Σ total / (aerosol + C*) = 1 by Newton's method on the sum's reciprocal.

    That is concave and nearly straight, so the iteration converges from any start.
    """
    for _ in range(MAX_ROUNDS):
        value, slope = splat(0.0), splat(1e-300)
        for level in range(levels):
            inverse = 1.0 / (aerosol + c_star[level])
            term = total[level] * inverse
            value += term
            slope += term * inverse
        change = where(value > 1e-100, value * (value - 1.0) / slope, 0.0 - aerosol)
        previous, aerosol = aerosol, maximum(aerosol + change, floor)
        # Convergence is quadratic, so a change of 1e-4 leaves an error near 1e-8.
        if not any_lane(maximum(aerosol - previous, previous - aerosol) > 1e-4 * aerosol):
            break
    return aerosol


@inlined
def _fixed_point(total: Rows, c_star: Rows, levels: int, aerosol: Lanes, floor: Lanes) -> Lanes:
    """LOTOS-EUROS's iteration, which stops once a round changes no more than the floor."""
    running = floor > 0.0
    for _ in range(MAX_ROUNDS):
        condensed = splat(0.0)
        for level in range(levels):
            condensed += total[level] / (aerosol + c_star[level])
        previous, aerosol = aerosol, where(running, maximum(condensed * aerosol, floor), aerosol)
        running = maximum(aerosol - previous, previous - aerosol) > floor
        if not any_lane(running):
            break
    return aerosol


@inlined
def partition(q: Array, local: int, block: int, p: Partitioning) -> None:
    levels = p.levels.shape[0]
    total, c_star = rows(p.scratch, 0), rows(p.scratch, 1)
    for z in range(q.shape[1]):
        x, cell = rows(q, local, z), rows(p.cells, block, z)
        aerosol, floor = splat(0.0), cell[0] * LEAST_ABSORBING_UG_M3
        for level in range(levels):
            gas, particle = splat(0.0), splat(0.0)
            for pair in range(p.levels[level, 0], p.levels[level, 1]):
                gas += x[p.pairs[pair, 0]]
                particle += x[p.pairs[pair, 1]]
            total[level] = gas + particle
            c_star[level] = cell[0] * cell[p.levels[level, 2]] * p.c_star_ug_m3[level]
            aerosol += particle
        if p.as_lotos_euros:
            aerosol = _fixed_point(total, c_star, levels, maximum(aerosol, floor), floor)
        else:
            aerosol = _equilibrium(total, c_star, levels, maximum(aerosol, floor), floor)
        for level in range(levels):
            condensed = aerosol / (aerosol + c_star[level])
            for pair in range(p.levels[level, 0], p.levels[level, 1]):
                gas_row, particle_row = p.pairs[pair, 0], p.pairs[pair, 1]
                both = x[gas_row] + x[particle_row]
                particle = both * condensed
                if p.as_lotos_euros:
                    # Its quirk: a class condenses only in proportion to its share of the level.
                    particle *= minimum(both / (total[level] + 1e-20), 1.0)
                x[particle_row] = particle
                x[gas_row] = both - particle
