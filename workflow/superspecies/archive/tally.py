"""What a pass over the data had to mask or clip, and which tracers held nothing."""

from collections import Counter, defaultdict

import numpy as np

from superspecies.archive.segments import Term, shortened
from superspecies.tracers.variables import Reference

# A tracer is at a floor if it stays below the first, or keeps one stored value below the second.
EMPTY_UG_M3, CONSTANT_FLOOR_UG_M3 = 1e-9, 1e-3


class Tally:
    def __init__(self, tracer_names: list[str]) -> None:
        self._names = tracer_names
        self.masked: dict[str, Counter[str]] = defaultdict(Counter)  # file → variable → count
        self.negative: dict[str, Counter[str]] = defaultdict(Counter)
        self.cells = self.masked_cells = 0
        self.peak_ug_m3 = np.zeros(len(tracer_names))
        self._varies = np.zeros(len(tracer_names), bool)
        self._first_values: dict[Reference, float] = {}

    def add_range(self, term: Term, lowest: float, highest: float) -> None:
        """Take note of the least and greatest value in one block of a variable, as stored."""
        first = self._first_values.setdefault(term.reference, lowest)
        self._varies[term.tracer] |= not first == lowest == highest

    def notes(self) -> list[str]:
        notes = []
        if self.masked_cells:
            notes.append(f"{self.masked_cells:,} of {self.cells:,} samples are masked and left out")
        for what, files in (("masked", self.masked), ("small negative, set to 0", self.negative)):
            for file, counts in files.items():
                listed = [f"{name} {count:,}" for name, count in counts.most_common()]
                notes.append(f"{file}: {counts.total():,} values {what} ({', '.join(listed)})")
        floors = np.where(self._varies, EMPTY_UG_M3, CONSTANT_FLOOR_UG_M3)
        stuck = [self._names[i] for i in np.flatnonzero(self.peak_ug_m3 < floors)]
        if stuck and self.cells > self.masked_cells:
            notes.append(f"Stuck at a floor, so in effect empty: {shortened(stuck, 20)}")
        return notes
