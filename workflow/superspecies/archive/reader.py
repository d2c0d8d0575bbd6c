"""Model output, real or synthetic, as a stream of fields in µg/m³."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path

from tqdm import tqdm

from superspecies.archive.catalogue import Catalogue
from superspecies.archive.coordinates import nearest_cell
from superspecies.archive.periods import parse_time
from superspecies.archive.sources import Paths, read_headers
from superspecies.archive.streaming import stream_fields
from superspecies.archive.tally import Tally
from superspecies.errors import InputError
from superspecies.tracers.field import Field
from superspecies.tracers.loading import load_tracers
from superspecies.tracers.tracer_set import TracerSet


def match_tracers(preset_or_path: str | Path, files: Paths) -> TracerSet:
    """The variant of a tracer set, with the optional classes and modes, that the files hold."""
    names = dict.fromkeys(name for file in read_headers(files) for name in file.variables)
    return load_tracers(preset_or_path, names)


class Archive:
    """Files and folders, with any companions, from `start` until just before `end`.

    Opening checks names, units, grids and times. Values are read only by `fields`.
    """

    def __init__(
        self,
        files: Paths,
        tracers: TracerSet,
        start: str | date | None = None,
        end: str | date | None = None,
    ) -> None:
        start, end = (None if time is None else parse_time(time) for time in (start, end))
        if start and end and start >= end:
            raise InputError(f"the start, {start}, is not before the end, {end}")
        sources = read_headers(files)
        self.catalogue = catalogue = Catalogue(sources, tracers, start, end)
        self._tally = Tally(tracers.names)
        self.tracers = tracers
        self.files = [source.path for source in sources]
        self.times = [entry.time for entry in catalogue.entries if entry.time] or None
        self.shape = catalogue.grid.shape  # (z, y, x)
        coordinates = catalogue.grid.coordinates
        self.longitude = coordinates[0] if coordinates else None  # (y, x)
        self.latitude = coordinates[1] if coordinates else None
        self.has_temperature = all(segment.air.temperature for segment in catalogue.segments)
        origins = {
            str(source.attributes.get("data_origin")).strip().lower()
            for segment in catalogue.segments
            for source in segment.sources
        }
        self.origin = "synthetic" if "synthetic" in origins else "real"

    def fields(self, every: int = 1) -> Iterator[Field]:
        """Every n-th time, in order, without reading the others. A long pass shows progress."""
        self._tally = Tally(self.tracers.names)
        times = len(self.catalogue.entries[::every])
        with tqdm(desc="reading", total=times, unit="time", delay=10, mininterval=5) as progress:
            for field in stream_fields(self.catalogue, self._tally, every):
                yield field
                progress.update(field.first_level == 0)

    @property
    def host_variables(self) -> list[tuple[int, str, str | None]]:
        """(tracer's position, name, units) of each mode. Units are None where the files differ."""
        variables = []
        for terms in zip(*(segment.terms for segment in self.catalogue.segments), strict=False):
            name, dimension, position = terms[0].reference
            name += f"[{dimension}={position}]" if dimension else ""
            agree = len({(term.scale, term.needs_density) for term in terms}) == 1
            variables.append((terms[0].tracer, name, terms[0].units if agree else None))
        return variables

    def notes(self) -> list[str]:
        """What was assumed or left out, and what the latest pass over the fields met."""
        return self.catalogue.notes + self._tally.notes()

    def nearest_cell(self, longitude: float, latitude: float) -> tuple[int, int] | None:
        """(y, x), or None if the place is outside the grid or the files have no coordinates."""
        if self.longitude is None or self.latitude is None:
            return None
        return nearest_cell(self.longitude, self.latitude, longitude, latitude)

    def file_at(self, time: str) -> str:
        return next(entry.segment.label for entry in self.catalogue.entries if entry.time == time)
