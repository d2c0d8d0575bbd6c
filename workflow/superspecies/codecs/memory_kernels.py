"""Compression and decompression of the memory codec. docs/method.md gives the steps."""

from typing import NamedTuple

from superspecies.kernels.compiling import inlined, kernel
from superspecies.kernels.lanes import Lanes, Rows, any_lane, maximum, minimum, rows, splat, where
from superspecies.kernels.layout import Array, Indices

GREATEST_GROWTH = 1e30


class MemoryTables(NamedTuple):
    """A slot is a bin, or one phase of it. Slots are ordered by part and group."""

    slots: Indices  # (slot, 2): its tracer, and its particle tracer if it has two; else -1
    group_ends: Indices  # slots of superspecies g are group_ends[g] to group_ends[g + 1]
    part_ends: Indices  # superspecies of part p are part_ends[p] to part_ends[p + 1]
    spread: Array  # W, (superspecies, slot)
    particle_fraction: Array  # per slot, in training
    persistence: float  # λ
    greatest_scale: float


@inlined
def _total(x: Rows, slots: Indices, slot: int) -> Lanes:
    first, second = slots[slot, 0], slots[slot, 1]
    return x[first] + x[second] if second >= 0 else x[first]


@kernel
def compress_groups(tiles: Array, codes: Array, t: MemoryTables) -> None:
    for tile in range(tiles.shape[0]):
        x, h = rows(tiles, tile), rows(codes, tile)
        for group in range(t.group_ends.size - 1):
            mass = splat(0.0)
            for slot in range(t.group_ends[group], t.group_ends[group + 1]):
                mass += _total(x, t.slots, slot)
            h[group] = mass


@inlined
def _estimate(x: Rows, h: Rows, staying: Lanes, t: MemoryTables, part: int, scratch: Array) -> None:
    """Keep part of what the cell held, and spread the rest of each group's mass by W."""
    estimate, old = rows(scratch, 0), rows(scratch, 1)
    first_group, last_group = t.part_ends[part], t.part_ends[part + 1]
    first, last = t.group_ends[first_group], t.group_ends[last_group]
    old_mass, new_mass = splat(0.0), splat(0.0)
    for group in range(first_group, last_group):
        mass = splat(0.0)
        for slot in range(t.group_ends[group], t.group_ends[group + 1]):
            estimate[slot] = _total(x, t.slots, slot)
            mass += estimate[slot]
        old[group] = mass
        old_mass += mass
        new_mass += h[group]
    growth = where(old_mass > 0.0, minimum(new_mass / old_mass, GREATEST_GROWTH), 0.0)
    kept = minimum(staying, growth)
    scale = minimum(kept + t.persistence * (growth - kept), t.greatest_scale)
    weight = scale
    for group in range(first_group, last_group):
        fresh = h[group] - scale * old[group]
        for slot in range(first, last):
            estimate[slot] = estimate[slot] * weight + fresh * t.spread[group, slot]
        weight = splat(1.0)


@kernel
def decompress_groups(
    codes: Array, tiles: Array, outflow_fraction: Array, t: MemoryTables, scratch: Array
) -> None:
    """`scratch` is shaped (2, slot, 8)."""
    estimate = rows(scratch, 0)
    for tile in range(tiles.shape[0]):
        x, h = rows(tiles, tile), rows(codes, tile)
        staying = maximum(1.0 - rows(outflow_fraction)[tile], 0.0)
        for part in range(t.part_ends.size - 1):
            _estimate(x, h, staying, t, part, scratch)
        for group in range(t.group_ends.size - 1):
            first, last = t.group_ends[group], t.group_ends[group + 1]
            mass = splat(0.0)
            for slot in range(first, last):
                estimate[slot] = maximum(estimate[slot], 0.0)
                mass += estimate[slot]
            # The estimates sum to at least h, unless rounding has swallowed h altogether.
            usable = mass > 1e-20 * h[group]
            scale = where(usable, h[group] / mass, 0.0)
            if any_lane(where(usable, 0.0, h[group]) > 0.0):
                for slot in range(first, last):
                    estimate[slot] *= scale
                estimate[last - 1] += where(usable, 0.0, h[group])
                scale = splat(1.0)
            for slot in range(first, last):
                total, gas, particle = estimate[slot] * scale, t.slots[slot, 0], t.slots[slot, 1]
                if particle >= 0:
                    before = x[gas] + x[particle]
                    share = where(before > 0.0, x[particle] / before, t.particle_fraction[slot])
                    x[particle] = total * share
                    total = maximum(total - x[particle], 0.0)
                x[gas] = total
