"""Show which tracers some model output holds, how they would be read, and what is missing."""

import math
import textwrap
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from superspecies.archive.reader import Archive
from superspecies.archive.record_times import stored_times
from superspecies.archive.segments import shortened
from superspecies.archive.sources import Source, read_headers
from superspecies.cli.reading import add_reading_arguments, open_archive
from superspecies.tracers.loading import PRESETS, agreement, load_tracers
from superspecies.tracers.tracer_set import PHASES, Conventions, TracerSet
from superspecies.tracers.units import concentration_unit
from superspecies.tracers.variables import NameIndex, references

SAMPLED_TIMES = 48
Row = tuple[str, str]


def add_arguments(parser: ArgumentParser) -> None:
    add_reading_arguments(parser)
    parser.add_argument(
        "--tracers",
        metavar="PRESET_OR_YAML",
        help=f"{', '.join(PRESETS)} or a tracer-set file (default: the preset that fits best)",
    )
    parser.add_argument(
        "--all", action="store_true", help=f"check every time, not at most {SAMPLED_TIMES}"
    )


def _period(times: Sequence[str] | None) -> str:
    return f"{len(times):,}, from {times[0]} to {times[-1]}" if times else "none in the files"


def _unrecognised(sources: Sequence[Source]) -> Iterator[Row]:
    """What someone would need to know to describe these files in a tracer set."""
    times = {time for source in sources for time in stored_times(source, Conventions()) or []}
    yield "Times", _period(sorted(times))
    groups: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for source in sources:
        for variable in source.variables.values():
            if len(variable.shape) > 1 and variable.units and variable.name != "TFLAG":
                sizes = zip(variable.dimensions, variable.shape, strict=True)
                shape = ", ".join(f"{name} {size}" for name, size in sizes)
                groups[variable.units, shape][variable.name] = None
    for (units, shape), names in groups.items():
        label = "Concentrations" if concentration_unit(units) else "Other fields"
        yield label, f"{shortened(list(names), 40)} in {units} on ({shape})"


def _classes(tracers: TracerSet, index: NameIndex) -> Iterator[Row]:
    for group in tracers.classes:
        names = [reference.name for reference in references(TracerSet(group.name, (group,)))]
        names = list(dict.fromkeys(names))
        missing = [name for name in names if not index.find(name)]
        found = f"{len(names) - len(missing)} of {len(names)} variables found"
        absent = f"; missing {', '.join(missing)}" if missing else ""
        bins = f"{len(group.bins)} bins" if len(group.bins) > 1 else "1 bin"
        yield f"  {group.name}", f"{bins}, {found}{absent}"
    if overlooked := index.overlooked(tracers):
        yield "In no class", ", ".join(overlooked)


def _headers(archive: Archive) -> Iterator[Row]:
    segment = archive.catalogue.segments[0]
    yield "Origin", archive.origin
    yield "Times", _period(archive.times)
    extent = "no coordinates, so no sites"
    if archive.longitude is not None and archive.latitude is not None:
        extent = ", ".join(
            f"{name} {np.nanmin(degrees):.4g} to {np.nanmax(degrees):.4g}"
            for name, degrees in (("longitude", archive.longitude), ("latitude", archive.latitude))
        )
    yield "Grid", "{} × {} × {} (level, y, x); {}".format(*archive.shape, extent)
    units = {(PHASES[int(archive.tracers.is_particle[t.tracer])], t.units) for t in segment.terms}
    yield "Units", ", ".join(f"{phase} in {unit}" for phase, unit in sorted(units))
    density, temperature = segment.air.density, segment.air.temperature
    yield "Air density", density.origin if density and segment.needs_density else "not needed"
    missing = "not found for every time; fitting does not need it"
    yield "Temperature", temperature.origin if temperature and archive.has_temperature else missing


def _values(archive: Archive, every: int) -> Iterator[Row]:
    tracers, sums, count = archive.tracers, np.zeros(len(archive.tracers)), 0
    for field in archive.fields(every):
        valid = ~np.isnan(field.values[..., :1])
        sums += field.values.sum(axis=(0, 1, 2), where=valid)
        count += int(valid.sum())
    scope = f", at one time in {every} (--all reads every one)" if every > 1 else ""
    yield "Means", f"µg/m³ over {count:,} samples at all levels{scope}"
    for name in tracers.class_names:
        chosen = {phase: tracers.select(name, phase) for phase in PHASES}
        means = [f"{p} {sums[at].sum() / count:.3g}" for p, at in chosen.items() if len(at)]
        yield f"  {name}", ", ".join(means)
    for note in archive.notes():
        yield "Note", note


def _report(arguments: Namespace) -> Iterator[Row]:
    sources = read_headers(arguments.files)
    variables = list(dict.fromkeys(name for source in sources for name in source.variables))
    choices = [arguments.tracers] if arguments.tracers else list(PRESETS)
    candidates = {choice: load_tracers(choice, variables) for choice in choices}
    choice, tracers = max(candidates.items(), key=lambda item: agreement(item[1], variables))
    yield "Files", str(len(sources))
    recognised, missing = map(bool, agreement(tracers, variables))
    if recognised or arguments.tracers:
        yield "Tracer set", f"{tracers.name}, {len(tracers)} tracers"
        yield from _classes(tracers, NameIndex(variables, tracers.conventions))
    if not recognised:
        yield from _unrecognised(sources)
        advice = "describe yours in a YAML file (docs/tracer-sets.md) and give it as --tracers"
        yield "Not ready", f"no tracer of {', '.join(choices)} is in these files; {advice}"
    elif missing:
        yield "Not ready", "add the missing variables to the output, or give your own --tracers"
    else:
        archive = open_archive(arguments, tracers)
        yield from _headers(archive)
        every = math.ceil(len(archive.catalogue.entries) / SAMPLED_TIMES)
        yield from _values(archive, 1 if arguments.all else every)
        yield "Ready", f"fit these files with --tracers {choice}"


def run(arguments: Namespace) -> None:
    for label, text in _report(arguments):
        wrapped = textwrap.wrap(text, 84, break_long_words=False, break_on_hyphens=False)
        print(f"{label:<15} " + f"\n{'':<16}".join(wrapped), flush=True)
