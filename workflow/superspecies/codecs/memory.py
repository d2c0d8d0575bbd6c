"""The memory codec: advect sums of neighbouring bins, and let each cell keep its fine structure."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from superspecies.codecs.base import Codec, Guarantees, Part
from superspecies.codecs.fractions import particle_fractions
from superspecies.codecs.memory_fit import best_groupings, neighbour_scatter, share_budget
from superspecies.codecs.memory_kernels import (
    GREATEST_GROWTH,
    MemoryTables,
    compress_groups,
    decompress_groups,
)
from superspecies.codecs.names import require_budget
from superspecies.codecs.protocol import Ambient
from superspecies.kernels.lanes import GANG
from superspecies.kernels.layout import LANES, Array, Indices, aligned_zeros
from superspecies.tracers.tracer_set import ABSENT, TracerSet

USUAL_GROUPS = 2  # per class


class Memory(Codec):
    """Conserves each class's mass. `persistence` is λ, the weight of the cell's own composition in
    the air that arrives. With no `advected`, each class gets two groups."""

    family = "memory"
    guarantees = Guarantees(True, False, True, True)
    remembers = True
    greatest_scale: ClassVar[float] = 2.0
    stored: ClassVar = Codec.stored | {
        "group_part_": (("group",), "the part to which each group of adjacent bins belongs"),
        "slot_group_": (("slot",), "the group to which each bin, or phase of a bin, is added"),
        "spread_": (("group", "slot"), "matrix W, which spreads fresh mass over the slots"),
        "particle_fraction_": (("slot",), "the bin's mean share in the particle phase in training"),
    }

    def __init__(
        self,
        tracers: TracerSet | str = "lotos-euros",
        advected: int | None = None,
        *,
        persistence: float = 0.95,
    ):
        super().__init__(tracers, advected)
        self.persistence = persistence

    def _part_slots(self, part: Part) -> Indices:
        """(slot, 2): its tracer, and its particle tracer if it has two."""
        if self.by_phase:
            return np.c_[part.tracers, np.full(len(part.tracers), ABSENT)]
        pairs = self.tracers_.bin_tracers[self.tracers_.bin_class == part.class_number]
        return np.where(pairs[:, :1] == ABSENT, pairs[:, ::-1], pairs)

    def _codes_per_group(self, slots: Indices, slot_group: Indices) -> Indices:
        return np.ones(slot_group.max() + 1, int)

    def _budget(self, costs: list[list[int]]) -> int:
        if self.advected is None:
            return sum(cost[:USUAL_GROUPS][-1] for cost in costs)
        require_budget(self.family, self.advected, parts=sum(cost[0] for cost in costs))
        return self.advected

    def _scatter(self, totals: Array) -> Array:
        return neighbour_scatter(totals, self.persistence)

    def _learn(self, fields: Iterator[Array]) -> None:
        slots = [self._part_slots(part) for part in self.parts_]
        # Known before any data is read, so that too small a budget is refused at once.
        self._budget([[self._codes_per_group(own, np.zeros(len(own), int))[0]] for own in slots])
        scatters = [np.zeros((len(own), len(own))) for own in slots]
        tracer_sums = np.zeros(self.n_features_in_)
        for values in fields:
            by_tracer = np.moveaxis(values, -1, 0)
            tracer_sums += by_tracer.sum(axis=(1, 2, 3))
            for own, scatter in zip(slots, scatters, strict=True):
                totals = [
                    by_tracer[a] if b == ABSENT else by_tracer[a] + by_tracer[b] for a, b in own
                ]
                scatter += self._scatter(np.array(totals))

        by_bin = particle_fractions(tracer_sums, self.tracers_)
        fractions = [by_bin[self.tracers_.tracer_bin[own[:, 0]]] for own in slots]
        most = self.advected or USUAL_GROUPS
        options = [best_groupings(g, f, most) for g, f in zip(scatters, fractions, strict=True)]
        costs = [
            [self._codes_per_group(own, groups).sum() for _, groups, _ in part]
            for own, part in zip(slots, options, strict=True)
        ]
        errors = [[error for error, *_ in part] for part in options]
        counts = share_budget(errors, costs, self._budget(costs))

        self.group_part_ = np.repeat(np.arange(len(counts)), counts)
        self.particle_fraction_ = np.concatenate(fractions)
        self.spread_ = np.zeros((sum(counts), len(self.particle_fraction_)))
        self.slot_group_ = np.zeros(len(self.particle_fraction_), int)
        first_group = first_slot = 0
        for part, count in zip(options, counts, strict=True):
            _, groups, spread = part[count - 1]
            own_slots = slice(first_slot, first_slot + len(groups))
            self.slot_group_[own_slots] = first_group + groups
            self.spread_[first_group : first_group + count, own_slots] = spread
            first_group, first_slot = first_group + count, own_slots.stop
        codes = self._codes_per_group(np.concatenate(slots), self.slot_group_)
        self.code_part_ = np.repeat(self.group_part_, codes)

    def _prepare(self) -> None:
        slots = np.concatenate([self._part_slots(part) for part in self.parts_])
        codes = self._codes_per_group(slots, self.slot_group_)
        first_code = codes.cumsum() - codes
        self.tables_ = MemoryTables(
            slots,
            self.tracers_.bin_tracers[self.tracers_.tracer_bin[slots[:, 0]]],
            np.searchsorted(self.slot_group_, np.arange(len(codes) + 1)),
            np.c_[first_code, np.where(codes > 1, first_code + 1, ABSENT)],
            np.searchsorted(self.group_part_, np.arange(len(self.parts_) + 1)),
            np.ascontiguousarray(self.spread_),
            self.particle_fraction_,
            float(self.persistence),
            self.greatest_scale,
        )

    def compress(self, x: Array, h: Array, ambient: Ambient) -> None:
        compress_groups(x, h, self.tables_)

    def decompress(self, h: Array, x: Array, ambient: Ambient) -> None:
        scratch = aligned_zeros(2, GANG, len(self.slot_group_), LANES)
        decompress_groups(h, x, ambient.outflow_fraction, self.tables_, scratch)


class MemoryPhase(Memory):
    """Advects each group's gas and particle apart, and so conserves phase too.

    The bins are still rebuilt from the two together, which varies far less than either.
    """

    family = "memory-phase"
    guarantees = Guarantees(True, True, True, True)

    def _codes_per_group(self, slots: Indices, slot_group: Indices) -> Indices:
        present = self.tracers_.bin_tracers[self.tracers_.tracer_bin[slots[:, 0]]] != ABSENT
        return np.array([present[slot_group == g].any(axis=0).sum() for g in np.unique(slot_group)])


class Lumped(Memory):
    """One tracer per class and phase, split again as the cell was before (Liao et al. 2007).

    Only mass that reaches an empty cell needs a fit: it takes the training mean's composition.
    """

    family = "lumped"
    guarantees = Guarantees(True, True, True, True)
    by_phase = True
    greatest_scale = GREATEST_GROWTH
    persistence = 1.0

    def __init__(self, tracers: TracerSet | str = "lotos-euros", advected: int | None = None):
        Codec.__init__(self, tracers, advected)

    def _budget(self, costs: list[list[int]]) -> int:
        return len(costs)

    def _scatter(self, totals: Array) -> Array:
        return np.diag(totals.sum(axis=(1, 2, 3)))
