"""Reading a catalogue's fields in blocks of bounded size."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from superspecies.archive.air import Records
from superspecies.archive.catalogue import Catalogue, Entry
from superspecies.archive.layout import FILL_MAGNITUDE
from superspecies.archive.segments import Segment
from superspecies.archive.sources import Source
from superspecies.archive.tally import Tally
from superspecies.errors import InputError
from superspecies.tracers.field import Field

BLOCK_BYTES = 80_000_000  # several times are read at once, up to this
FIELD_BYTES = 250_000_000  # one time is split into groups of levels, above this
# A negative is numerical noise if it is within either of these. The share is of the time's peak.
NOISE_UG_M3, NOISE_SHARE = 1e-3, 0.1


def _runs(entries: Sequence[Entry], longest: int) -> Iterator[list[Entry]]:
    """Entries grouped so that each group is one slice of each of its files."""
    run: list[Entry] = []
    for entry in entries:
        if run and (
            len(run) >= longest
            or entry.segment is not run[-1].segment
            or entry.records != tuple(record + 1 for record in run[-1].records)
        ):
            yield run
            run = []
        run.append(entry)
    yield run


def _is_upside_down(segment: Segment, records: Records) -> bool:
    """Air thins upward, which settles the order of levels where the header hides or mistakes it."""
    depth = segment.grid.shape[0]
    if depth == 1 or segment.air.density is None or segment.grid.conventions.surface:
        return False
    first = {source: span[:1] for source, span in records.items()}
    bottom, top = (segment.air.density.read(first, [level]) for level in (0, depth - 1))
    inverted = np.mean(top > 1.01 * bottom) > 0.9 * np.mean(np.isfinite(top + bottom)) > 0
    if inverted and not segment.air.labels_levels_alike:
        raise InputError(
            f"{segment.label}: the air density from {segment.air.density.origin} grows with "
            "height; give both files the same level coordinate"
        )
    return bool(inverted)


@np.errstate(over="ignore", invalid="ignore")  # fill values are scaled before they are masked
def _read_block(
    run: list[Entry], records: Records, levels: range, tracer_count: int, tally: Tally
) -> np.ndarray:
    """(time, tracer, z, y, x) in µg/m³."""
    segment = run[0].segment
    block = np.empty((len(run), tracer_count, len(levels), *segment.grid.shape[1:]))
    masked = np.zeros(block[:, 0].shape, bool)
    density = np.ones(())
    if segment.needs_density and segment.air.density:
        density = segment.air.density.read(records, levels)
        if (gaps := np.broadcast_to(np.isnan(density), masked.shape)).any():
            masked |= gaps
            tally.masked[segment.label][segment.air.density.origin] += int(gaps.sum())
    negatives, previous = [], None
    for term in segment.terms:
        source, name = term.layout.source, term.reference.name
        stored = term.layout.read(term.reference, records[source], levels)
        target = block[:, term.tracer]
        part = np.empty_like(target) if term.tracer == previous else target
        np.multiply(stored, term.scale, out=part, dtype=float)
        if term.needs_density:
            part *= density
        least, greatest = float(stored.min()), float(stored.max())
        tally.add_range(term, least, greatest)
        if not (least >= 0 and greatest < FILL_MAGNITUDE):
            if (gaps := np.broadcast_to(~(np.abs(stored) < FILL_MAGNITUDE), part.shape)).any():
                masked |= gaps
                part[gaps] = 0.0
                tally.masked[source.label][name] += int(gaps.sum())
            if (below := part < 0).any():
                tally.negative[source.label][name] += int(below.sum())
                negatives.append((source.label, name, np.fmin.reduce(part, axis=(1, 2, 3))))
                part[below] = 0.0
        if part is not target:
            target += part
        previous = term.tracer
    if masked.any():
        np.copyto(block, np.nan, where=masked[:, None])
    peaks = np.fmax.reduce(block, axis=(2, 3, 4), initial=0.0)
    for label, name, lowest in negatives:
        if (wrong := -lowest > np.maximum(NOISE_SHARE * peaks.max(axis=1), NOISE_UG_M3)).any():
            when = run[int(wrong.argmax())].time
            raise InputError(
                f"{label}: {name} reaches {lowest[wrong][0]:.4g} µg/m³"
                f"{f' at {when}' if when else ''}, too negative for numerical noise; "
                "if it marks missing data, declare it as missing_value"
            )
    np.maximum(tally.peak_ug_m3, peaks.max(axis=0), out=tally.peak_ug_m3)
    tally.cells += masked.size
    tally.masked_cells += int(masked.sum())
    return block


def stream_fields(catalogue: Catalogue, tally: Tally, every: int = 1) -> Iterator[Field]:
    if every < 1:
        raise InputError(f"cannot read every {every}th time; the step must be 1 or more")
    tracer_count, (depth, *surface) = len(catalogue.tracers), catalogue.grid.shape
    level_bytes = 8 * tracer_count * math.prod(surface)
    thickness = max(FIELD_BYTES // level_bytes, 1)
    times_at_once = BLOCK_BYTES // (level_bytes * depth) if thickness >= depth else 1
    with_temperature = all(segment.air.temperature for segment in catalogue.segments)
    upside_down: dict[Segment, bool] = {}
    in_use: list[Source] = []
    try:
        for run in _runs(catalogue.entries[::every], times_at_once):
            segment = run[0].segment
            for source in set(in_use) - set(segment.sources):
                source.close()
            in_use = segment.sources
            records = {
                source: range(first, first + len(run))
                for source, first in zip(in_use, run[0].records, strict=True)
            }
            if segment not in upside_down:
                upside_down[segment] = _is_upside_down(segment, records)
            upward = range(depth)[:: -1 if upside_down[segment] else 1]
            for first_level in range(0, depth, thickness):
                levels = upward[first_level : first_level + thickness]
                block = _read_block(run, records, levels, tracer_count, tally)
                temperatures: Sequence | np.ndarray = [None] * len(run)
                if with_temperature and segment.air.temperature:
                    stored = segment.air.temperature.read(records, levels)
                    temperatures = np.broadcast_to(stored, block[:, 0].shape).copy()
                for entry, values, temperature in zip(run, block, temperatures, strict=True):
                    yield Field(entry.time, np.moveaxis(values, 0, -1), temperature, first_level)
    finally:
        for source in in_use:
            source.close()
    if tally.masked_cells == tally.cells:
        file, counts = next(iter(tally.masked.items()))
        raise InputError(f"{file}: every sample is masked, most in {counts.most_common(1)[0][0]}")
