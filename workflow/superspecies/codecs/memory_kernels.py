"""Compression and decompression of the memory codec. docs/method.md gives the steps."""

from typing import NamedTuple

from superspecies.kernels.compiling import inlined, kernel
from superspecies.kernels.lanes import (
    GANG,
    Lanes,
    Rows,
    gang_rows,
    gang_splat,
    maximum,
    minimum,
    prefetch,
    where,
)
from superspecies.kernels.layout import VECTOR_BYTES, Array, Indices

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


@inlined
def _group_total(x: Rows, t: MemoryTables, group: int) -> Lanes:
    mass = gang_splat(0.0)
    for slot in range(t.group_ends[group], t.group_ends[group + 1]):
        mass += _total(x, t.slots, slot)
    return mass


@kernel
def compress_groups(tiles: Array, codes: Array, t: MemoryTables) -> None:
    for tile in range(0, tiles.shape[0], GANG):
        x, h = gang_rows(tiles, tile), gang_rows(codes, tile)
        for group in range(t.group_ends.size - 1):
            h[group] = _group_total(x, t, group)


@inlined
def _kept_scale(x: Rows, h: Rows, staying: Lanes, t: MemoryTables, part: int, fresh: Rows) -> Lanes:
    """The factor on what the cell held. `fresh` is left holding the rest of each group's mass."""
    old_mass, new_mass = gang_splat(0.0), gang_splat(0.0)
    for group in range(t.part_ends[part], t.part_ends[part + 1]):
        fresh[group] = _group_total(x, t, group)
        old_mass += fresh[group]
        new_mass += h[group]
    growth = where(old_mass > 0.0, minimum(new_mass / old_mass, GREATEST_GROWTH), 0.0)
    kept = minimum(staying, growth)
    scale = minimum(kept + t.persistence * (growth - kept), t.greatest_scale)
    for group in range(t.part_ends[part], t.part_ends[part + 1]):
        fresh[group] = h[group] - scale * fresh[group]
    return scale


@inlined
def _set_total(x: Rows, t: MemoryTables, slot: int, total: Lanes) -> None:
    """Split a bin between its phases as it was before."""
    gas, particle = t.slots[slot, 0], t.slots[slot, 1]
    if particle >= 0:
        before = x[gas] + x[particle]
        condensed = total * where(before > 0.0, x[particle] / before, t.particle_fraction[slot])
        x[particle] = condensed
        total = maximum(total - condensed, 0.0)
    x[gas] = total


@kernel
def decompress_groups(
    codes: Array, tiles: Array, outflow_fraction: Array, t: MemoryTables, scratch: Array
) -> None:
    """`scratch` is shaped (2, GANG, slot, 8)."""
    estimate, fresh = gang_rows(scratch[0], 0), gang_rows(scratch[1], 0)
    lines_per_slot = GANG * tiles.shape[1] // t.slots.shape[0] + 1
    for tile in range(0, tiles.shape[0], GANG):
        x, h = gang_rows(tiles, tile), gang_rows(codes, tile)
        staying = maximum(1.0 - gang_rows(outflow_fraction, tile)[0], 0.0)
        upcoming = int(tiles.ctypes.data + (tile + GANG) * tiles.strides[0])
        for part in range(t.part_ends.size - 1):
            kept = _kept_scale(x, h, staying, t, part, fresh)
            first_group, last_group = t.part_ends[part], t.part_ends[part + 1]
            for group in range(first_group, last_group):
                first, last = t.group_ends[group], t.group_ends[group + 1]
                mass = gang_splat(0.0)
                for slot in range(first, last):
                    for line in range(slot * lines_per_slot, (slot + 1) * lines_per_slot):
                        prefetch(upcoming + line * VECTOR_BYTES)
                    value = kept * _total(x, t.slots, slot)
                    for other in range(first_group, last_group):
                        value += fresh[other] * t.spread[other, slot]
                    estimate[slot] = maximum(value, 0.0)
                    mass += estimate[slot]
                # The estimates sum to at least h, unless rounding has swallowed h altogether.
                usable = mass > 1e-20 * h[group]
                scale = where(usable, h[group] / mass, 0.0)
                for slot in range(first, last - 1):
                    _set_total(x, t, slot, estimate[slot] * scale)
                _set_total(x, t, last - 1, where(usable, estimate[last - 1] * scale, h[group]))
