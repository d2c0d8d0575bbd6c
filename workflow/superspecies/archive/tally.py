"""What a pass over the data had to mask or clip, and which tracers held nothing."""

from collections import Counter, defaultdict

import numpy as np

from superspecies.archive.segments import shortened

FLOOR_UG_M3 = 1e-9


class Tally:
    def __init__(self, tracer_names: list[str]) -> None:
        self._names = tracer_names
        self.masked: dict[str, Counter[str]] = defaultdict(Counter)  # file → variable → count
        self.negative: dict[str, Counter[str]] = defaultdict(Counter)
        self.cells = self.masked_cells = 0
        self.peak_ug_m3 = np.zeros(len(tracer_names))

    def notes(self) -> list[str]:
        notes = []
        if self.masked_cells:
            notes.append(f"{self.masked_cells:,} of {self.cells:,} samples are masked and left out")
        for what, files in (("masked", self.masked), ("small negative, set to 0", self.negative)):
            for file, counts in files.items():
                listed = [f"{name} {count:,}" for name, count in counts.most_common()]
                notes.append(f"{file}: {counts.total():,} values {what} ({', '.join(listed)})")
        stuck = [
            n for n, peak in zip(self._names, self.peak_ug_m3, strict=True) if peak < FLOOR_UG_M3
        ]
        if stuck and self.cells > self.masked_cells:
            notes.append(
                f"Stuck at a floor (never above {FLOOR_UG_M3:g} µg/m³): {shortened(stuck, 20)}"
            )
        return notes
