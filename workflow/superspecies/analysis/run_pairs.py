"""Reading a control and a coupled run side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from superspecies.analysis.run_scores import Array, RunScores
from superspecies.archive.reader import Archive
from superspecies.archive.record_times import stored_times
from superspecies.archive.sources import Source, read_headers
from superspecies.errors import InputError
from superspecies.tracers.loading import load_tracers
from superspecies.tracers.totals import phase_totals, total_names
from superspecies.tracers.tracer_set import Conventions, TracerSet

OWN_TRACERS = "lotos-euros"
SAME_PLACE_DEGREES = 1e-4


class Run(Protocol):
    times: list[str] | None
    shape: tuple[int, ...]
    longitude: NDArray[np.float64] | None
    latitude: NDArray[np.float64] | None


def require_alike(control: Run, coupled: Run, names: Sequence[str | Path]) -> None:
    """Refuse runs on different grids or at different times. `names` are those of the two runs."""
    grids = [" × ".join(map(str, run.shape[1:])) for run in (control, coupled)]
    if grids[0] != grids[1]:
        raise InputError(
            f"the grids differ: {names[0]} has {grids[0]} cells, {names[1]} {grids[1]}"
        )
    for axis in ("longitude", "latitude"):
        ours, theirs = getattr(control, axis), getattr(coupled, axis)
        if ours is None or theirs is None:
            continue
        if (abs((ours - theirs + 180) % 360 - 180) > SAME_PLACE_DEGREES).any():
            raise InputError(f"the grids differ: {names[0]} and {names[1]} have other {axis}s")
    times = [set(run.times or []) for run in (control, coupled)]
    if unshared := times[0] ^ times[1]:
        first = min(unshared)
        having, lacking = names if first in times[0] else names[::-1]
        raise InputError(
            f"the times differ: {having} has {first} and {lacking} does not ({len(unshared):,} "
            "unshared in all); choose a shared period with --start and --end"
        )


def is_own_run(path: Path) -> bool:
    return all("superspecies_run_format" in file.attributes for file in read_headers(path))


class OwnRun:
    """The built-in model's daily files, which hold totals, and on some days every tracer."""

    times: list[str] | None
    shape: tuple[int, ...]
    longitude: NDArray[np.float64] | None
    latitude: NDArray[np.float64] | None

    def __init__(self, path: Path, start: str | None = None, end: str | None = None) -> None:
        self.path, sources = path, read_headers(path)
        self.files = [source.path for source in sources]
        self.records: dict[str, tuple[Source, int]] = {}
        for source in sources:
            for record, time in enumerate(stored_times(source, Conventions()) or []):
                if time in self.records:
                    raise InputError(f"{source.label}: duplicate time {time}")
                if (start or time) <= time and (end is None or time < end):
                    self.records[time] = source, record
            source.close()
        if not self.records:
            raise InputError(f"{path}: no times from {start or 'the start'} to {end or 'the end'}")
        self.times, first = sorted(self.records), sources[0]
        self.attributes = first.attributes
        bounds = {axis: first.read(f"{axis}_bnds") for axis in ("longitude", "latitude")}
        first.close()
        self.edges = {axis: np.r_[pairs[:, 0], pairs[-1, 1]] for axis, pairs in bounds.items()}
        longitude, latitude = np.meshgrid(*(pairs.mean(axis=1) for pairs in bounds.values()))
        self.longitude, self.latitude, self.shape = longitude, latitude, (1, *longitude.shape)

    def holds(self, name: str, start: str) -> bool:
        later = (source for time, (source, _) in self.records.items() if time >= start)
        return all(name in source.variables for source in later)


@dataclass(frozen=True)
class Block:
    """One variable of both runs for up to a day, as (time, y, x)."""

    name: str
    times: list[str]
    control: Array
    coupled: Array


def own_blocks(
    control: OwnRun, coupled: OwnRun, names: Sequence[str], start: str = ""
) -> Iterator[Block]:
    days: dict[tuple[Source, Source], list[str]] = {}
    for time in sorted(control.records):
        if time >= start:
            days.setdefault((control.records[time][0], coupled.records[time][0]), []).append(time)
    for sources, times in days.items():
        spans = [
            slice(run.records[times[0]][1], run.records[times[-1]][1] + 1)
            for run in (control, coupled)
        ]
        for name in names:
            variable = name.lower() if name in ("TOA", "TOM") else name
            fields = [s.read(variable, span) for s, span in zip(sources, spans, strict=True)]
            yield Block(name, times, *fields)
        for source in sources:
            source.close()


def scored_blocks(
    control: OwnRun, coupled: OwnRun, scores: RunScores, start: str = ""
) -> Iterator[Block]:
    """Add all that both runs hold from `start` on to `scores`, and pass the totals on."""
    require_alike(control, coupled, (control.path, coupled.path))
    totals, bins = ["TOA", "TOM", *total_names(scores.tracers)], scores.tracers.names
    if not (control.holds(bins[0], start) and coupled.holds(bins[0], start)):
        bins = []
    for block in own_blocks(control, coupled, totals + bins, start):
        sums = scores.totals if block.name in totals else scores.bins
        sums[block.name].add(block.control, block.coupled)
        if block.name in totals:
            yield block


def own_tracers() -> TracerSet:
    return load_tracers(OWN_TRACERS, [])


def score_own_runs(control: OwnRun, coupled: OwnRun) -> RunScores:
    scores = RunScores(own_tracers())
    for _ in scored_blocks(control, coupled, scores):
        pass
    return scores


def score_archives(control: Archive, coupled: Archive, names: Sequence[str | Path]) -> RunScores:
    """Surface values of any model. A gap in the coupled run alone counts as infinite error."""
    require_alike(control, coupled, names)
    counts = [len(archive.catalogue.entries) for archive in (control, coupled)]
    if counts[0] != counts[1]:
        raise InputError(f"the times differ: {names[0]} has {counts[0]}, {names[1]} {counts[1]}")
    tracers = control.tracers
    scores = RunScores(tracers)
    surfaces = [
        (
            np.moveaxis(field.values[:1], -1, 0)
            for field in archive.fields()
            if not field.first_level
        )
        for archive in (control, coupled)
    ]
    for pair in zip(*surfaces, strict=True):
        totals = [phase_totals(values, tracers) for values in pair]
        scores.totals["TOA"].add(*(total[1::2].sum(axis=0) for total in totals))
        scores.totals["TOM"].add(*(total.sum(axis=0) for total in totals))
        for name, *fields in zip(total_names(tracers), *totals, strict=True):
            scores.totals[name].add(*fields)
        for name, *fields in zip(tracers.names, *pair, strict=True):
            scores.bins[name].add(*fields)
    return scores
