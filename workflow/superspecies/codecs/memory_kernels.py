"""Compression and decompression of the memory codec. docs/method.md gives the steps."""

from typing import NamedTuple

from superspecies.codecs.prefetching import prefetch_next_gang
from superspecies.kernels.compiling import inlined, kernel
from superspecies.kernels.lanes import (
    GANG,
    Lanes,
    Rows,
    gang_rows,
    gang_splat,
    maximum,
    minimum,
    where,
)
from superspecies.kernels.layout import Array, Indices

GREATEST_GROWTH = 1e30
LEAST_ESTIMATED = 1e-20  # of a mass; a smaller estimate cannot be scaled up to it safely


class MemoryTables(NamedTuple):
    """A slot is a bin, or one phase of it. Slots are ordered by part and group."""

    slots: Indices  # (slot, 2): its tracer, and its particle tracer if it has two; else -1
    bin_phases: Indices  # (slot, 2): its gas and its particle tracer, or -1
    group_ends: Indices  # slots of group g are group_ends[g] to group_ends[g + 1]
    group_codes: Indices  # (group, 2): its superspecies and -1; or those of its gas and particle
    part_ends: Indices  # groups of part p are part_ends[p] to part_ends[p + 1]
    spread: Array  # W, (group, slot)
    particle_fraction: Array  # per slot, in training
    persistence: float  # λ
    greatest_scale: float


@inlined
def _total(values: Rows, pairs: Indices, number: int) -> Lanes:
    first, second = pairs[number, 0], pairs[number, 1]
    return values[first] + values[second] if second >= 0 else values[first]


@inlined
def _group_total(x: Rows, t: MemoryTables, group: int) -> Lanes:
    mass = gang_splat(0.0)
    for slot in range(t.group_ends[group], t.group_ends[group + 1]):
        mass += _total(x, t.slots, slot)
    return mass


@inlined
def _phase_total(x: Rows, t: MemoryTables, group: int, phase: int) -> Lanes:
    mass = gang_splat(0.0)
    for slot in range(t.group_ends[group], t.group_ends[group + 1]):
        if t.bin_phases[slot, phase] >= 0:
            mass += x[t.bin_phases[slot, phase]]
    return mass


@kernel
def compress_groups(tiles: Array, codes: Array, t: MemoryTables) -> None:
    for tile in range(0, tiles.shape[0], GANG):
        x, h = gang_rows(tiles, tile), gang_rows(codes, tile)
        for group in range(t.group_ends.size - 1):
            if t.group_codes[group, 1] < 0:
                h[t.group_codes[group, 0]] = _group_total(x, t, group)
            else:
                for phase in range(2):
                    h[t.group_codes[group, phase]] = _phase_total(x, t, group, phase)


@inlined
def _kept_scale(x: Rows, h: Rows, staying: Lanes, t: MemoryTables, part: int, fresh: Rows) -> Lanes:
    """The factor on what the cell held. `fresh` is left holding the rest of each group's mass."""
    old_mass, new_mass = gang_splat(0.0), gang_splat(0.0)
    for group in range(t.part_ends[part], t.part_ends[part + 1]):
        # Summed as compression summed it, so that without wind no mass counts as fresh.
        if t.group_codes[group, 1] < 0:
            fresh[group] = _group_total(x, t, group)
        else:
            fresh[group] = _phase_total(x, t, group, 0) + _phase_total(x, t, group, 1)
        old_mass += fresh[group]
        new_mass += _total(h, t.group_codes, group)
    growth = where(old_mass > 0.0, minimum(new_mass / old_mass, GREATEST_GROWTH), 0.0)
    kept = minimum(staying, growth)
    scale = minimum(kept + t.persistence * (growth - kept), t.greatest_scale)
    for group in range(t.part_ends[part], t.part_ends[part + 1]):
        fresh[group] = _total(h, t.group_codes, group) - scale * fresh[group]
    return scale


@inlined
def _set_total(x: Rows, t: MemoryTables, slot: int, total: Lanes) -> None:
    """Split a bin between its phases as it was before."""
    if t.slots[slot, 1] < 0:
        x[t.slots[slot, 0]] = total
        return
    gas, particle = x[t.slots[slot, 0]], x[t.slots[slot, 1]]
    # The greater phase is the remainder, so that the lesser keeps its precision.
    lesser_share = minimum(gas, particle) / (gas + particle)
    part = total * where(gas + particle > 0.0, lesser_share, t.particle_fraction[slot])
    rest = maximum(total - part, 0.0)
    x[t.slots[slot, 0]] = where(gas < particle, part, rest)
    x[t.slots[slot, 1]] = where(gas < particle, rest, part)


@inlined
def _moving_share(mass: Lanes, excess: Lanes, lacking: Lanes) -> Lanes:
    moved = minimum(excess, lacking)  # equal but for rounding, which must not swamp a slight phase
    return where(moved > 0.0, moved / mass, 0.0)


@inlined
def _restore_phases(x: Rows, h: Rows, t: MemoryTables, group: int) -> None:
    """Give each phase its advected mass, by moving the excess of one to the other in every bin."""
    first, last = t.group_ends[group], t.group_ends[group + 1]
    gas, particle = _phase_total(x, t, group, 0), _phase_total(x, t, group, 1)
    due_gas, due_particle = h[t.group_codes[group, 0]], h[t.group_codes[group, 1]]
    condensing = _moving_share(gas, gas - due_gas, due_particle - particle)
    evaporating = _moving_share(particle, particle - due_particle, due_gas - gas)
    for slot in range(first, last):
        if t.slots[slot, 1] >= 0:
            gas, particle = x[t.slots[slot, 0]], x[t.slots[slot, 1]]
            x[t.slots[slot, 0]] = gas * (1.0 - condensing) + particle * evaporating
            x[t.slots[slot, 1]] = particle * (1.0 - evaporating) + gas * condensing
    # What rounding, or a bin with only one phase, leaves over.
    for phase in range(2):
        mass, advected = _phase_total(x, t, group, phase), h[t.group_codes[group, phase]]
        usable = mass > LEAST_ESTIMATED * advected
        scale, unplaced = where(usable, advected / mass, 0.0), where(usable, 0.0, advected)
        for slot in range(last - 1, first - 1, -1):
            tracer = t.bin_phases[slot, phase]
            if tracer >= 0:
                x[tracer] = x[tracer] * scale + unplaced
                unplaced = gang_splat(0.0)


@kernel
def decompress_groups(
    codes: Array, tiles: Array, outflow_fraction: Array, t: MemoryTables, scratch: Array
) -> None:
    """`scratch` is shaped (2, GANG, slot, 8)."""
    estimate, fresh = gang_rows(scratch[0], 0), gang_rows(scratch[1], 0)
    for tile in range(0, tiles.shape[0], GANG):
        x, h = gang_rows(tiles, tile), gang_rows(codes, tile)
        staying = maximum(1.0 - gang_rows(outflow_fraction, tile)[0], 0.0)
        for part in range(t.part_ends.size - 1):
            kept = _kept_scale(x, h, staying, t, part, fresh)
            first_group, last_group = t.part_ends[part], t.part_ends[part + 1]
            for group in range(first_group, last_group):
                first, last = t.group_ends[group], t.group_ends[group + 1]
                mass = gang_splat(0.0)
                for slot in range(first, last):
                    prefetch_next_gang(tiles, tile, slot, t.slots.shape[0])
                    value = kept * _total(x, t.slots, slot)
                    for other in range(first_group, last_group):
                        value += fresh[other] * t.spread[other, slot]
                    estimate[slot] = maximum(value, 0.0)
                    mass += estimate[slot]
                # The estimates sum to at least h, unless rounding has swallowed h altogether.
                advected = _total(h, t.group_codes, group)
                usable = mass > LEAST_ESTIMATED * advected
                scale = where(usable, advected / mass, 0.0)
                for slot in range(first, last - 1):
                    _set_total(x, t, slot, estimate[slot] * scale)
                _set_total(x, t, last - 1, where(usable, estimate[last - 1] * scale, advected))
                if t.group_codes[group, 1] >= 0:
                    _restore_phases(x, h, t, group)
