"""Which files hold which times, checked from their headers before any field is read."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from superspecies.archive.layout import Layout
from superspecies.archive.record_times import record_count, stored_times, times_from_names
from superspecies.archive.segments import Segment, require_same_grid, shortened
from superspecies.archive.sources import Source, Variable
from superspecies.errors import InputError
from superspecies.tracers.tracer_set import TracerSet
from superspecies.tracers.variables import NameIndex, references


class Entry(NamedTuple):
    """One time: how to read it, and its record in each of the segment's files."""

    time: str | None
    segment: Segment
    records: tuple[int, ...]


class Catalogue:
    def __init__(
        self,
        sources: Sequence[Source],
        tracers: TracerSet,
        start: str | None = None,
        end: str | None = None,
    ) -> None:
        self.tracers, self.notes = tracers, list[str]()
        self._layouts: dict[tuple, Layout] = {}
        self._segments: dict[tuple[Source, ...], Segment] = {}
        self._indexes = {s: NameIndex(s.variables, tracers.conventions) for s in sources}
        self._open: tuple[Source, ...] = ()
        names = list(dict.fromkeys(reference.name for reference in references(tracers)))
        self._holders = {s for s, index in self._indexes.items() if any(map(index.find, names))}
        if not self._holders:
            others = f" nor in the other {len(sources) - 1} files" if len(sources) > 1 else ""
            raise InputError(
                f"{sources[0].label}: no tracer of {tracers.name} is in this file{others} "
                f"(looked for {shortened(names, 3)}); see what superspecies inspect finds"
            )
        try:
            times = self._read_times(sources)
            timeless = [s for s in sources if s in self._holders and s not in times]
            if timeless and (start or end or len(timeless) < len(self._holders)):
                raise InputError(
                    f"{timeless[0].label}: has no readable times, so it cannot be placed in a "
                    "period; if its name gives its start, set record_hours in a tracer-set file"
                )
            self.entries = self._in_turn(timeless) if timeless else self._by_time(times, start, end)
        finally:
            for source in sources:
                source.close()
        self.segments = list(self._segments.values())
        self.grid = self.segments[0].grid
        self._note_what_is_left_out(sources, times, start, end)

    def _read_times(self, sources: Sequence[Source]) -> dict[Source, list[str]]:
        conventions, times, undated = self.tracers.conventions, {}, []
        for source in sources:
            try:
                if (found := stored_times(source, conventions)) is None:
                    undated.append(source)
                elif found:
                    times[source] = found
                else:
                    raise InputError(f"{source.label}: holds no records; was the run cut short?")
            except InputError as error:
                if source in self._holders:
                    raise
                self.notes.append(f"Not used: {error}")
            finally:
                source.close()
        named = times_from_names(undated, conventions)
        if spaced := [t for s, t in named.items() if len(t) > 1 and s in self._holders]:
            self.notes.append(
                f"Times come from the file names, with records taken as evenly spaced "
                f"({spaced[0][0]}, {spaced[0][1]}, ...)"
            )
        return times | named

    def _in_turn(self, holders: list[Source]) -> list[Entry]:
        self.notes.append(
            "The files have no readable times, so duplicates and overlapping periods go unchecked"
        )
        return [
            Entry(None, self._segment((source,), None), (record,))
            for source in holders
            for record in range(record_count(source, self.tracers.conventions))
        ]

    def _by_time(
        self, times: dict[Source, list[str]], start: str | None, end: str | None
    ) -> list[Entry]:
        covering: dict[str, dict[Source, int]] = defaultdict(dict)
        for source, stamps in times.items():
            for record, time in enumerate(stamps):
                if _within(time, start, end):
                    if source in covering[time] and source in self._holders:
                        raise InputError(f"{source.label}: duplicate time {time} within the file")
                    covering[time][source] = record
        entries = []
        for time, records in sorted(covering.items()):
            # A daily CMAQ file ends with the instant that the next day's file starts with.
            starters = {_kind(s) for s, record in records.items() if record == 0 and times[s][1:]}
            for source, record in list(records.items()):
                closes = 0 < record == len(times[source]) - 1 and "TFLAG" in source.variables
                if closes and _kind(source) in starters:
                    del records[source]
            if not self._holders.isdisjoint(records):
                segment = self._segment(tuple(records), time)
                entries.append(Entry(time, segment, tuple(records[s] for s in segment.sources)))
        if not entries:
            held = sorted((time, s.label) for s in self._holders for time in times[s])
            raise InputError(
                f"{held[0][1]}: no tracers from {start or 'the start'} until {end or 'the end'}; "
                f"the files hold them from {held[0][0]} to {held[-1][0]}"
            )
        return entries

    def _segment(self, sources: tuple[Source, ...], time: str | None) -> Segment:
        if sources not in self._segments:
            for source in set(self._open) - set(sources):
                source.close()
            self._open = sources
            holders = {s: self._indexes[s] for s in sources if s in self._holders}
            companions = [s for s in sources if s not in holders]
            segment = Segment(self.tracers, holders, companions, self._layout_of, time)
            for source in sources:
                if overlooked := self._indexes[source].overlooked(self.tracers):
                    raise InputError(
                        f"{source.label}: the tracer set {self.tracers.name} would leave out "
                        f"{shortened(overlooked)}; in a tracer-set file, add them to a class or "
                        "list them under left_out"
                    )
            first = next(iter(self._segments.values()), segment)
            require_same_grid(segment.grid, first.grid, segment.terms[0].reference.name)
            self._segments[sources] = segment
        return self._segments[sources]

    def _layout_of(self, source: Source, variable: Variable, bins: str | None = None) -> Layout:
        key = (source, frozenset(variable.dimensions), bins)
        if key not in self._layouts:
            layout = Layout(source, variable, self.tracers.conventions, bins)
            first = next(iter(self._layouts.values()), layout)
            if layout.coordinates and first.coordinates and first.same_columns(layout):
                layout.coordinates = first.coordinates  # one copy, however many files
            self._layouts[key] = layout
        return self._layouts[key]

    def _note_what_is_left_out(
        self,
        sources: Sequence[Source],
        times: dict[Source, list[str]],
        start: str | None,
        end: str | None,
    ) -> None:
        used = {source for segment in self.segments for source in segment.sources}
        unused = [
            source.label
            for source in sources
            if source not in used
            and (source not in times or any(_within(t, start, end) for t in times[source]))
        ]
        if unused:
            self.notes.append(f"Not used, for lack of tracers: {shortened(unused, 3)}")
        index = self._indexes[self.grid.source]
        if left_out := index.unread(self.tracers, self.tracers.conventions.left_out):
            self.notes.append(f"Left out by the tracer set: {shortened(left_out, 12)}")


def _kind(source: Source) -> frozenset[str]:
    return frozenset(source.variables)


def _within(time: str, start: str | None, end: str | None) -> bool:
    return (start is None or start <= time) and (end is None or time < end)
