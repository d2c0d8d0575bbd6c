"""The times of a file's records, in whichever way its model wrote them."""

import re
from collections import defaultdict
from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import Path
from typing import Any

import cftime
import numpy as np

from superspecies.archive.dimensions import role_of
from superspecies.archive.sources import Source, Variable
from superspecies.errors import InputError
from superspecies.tracers.tracer_set import Conventions

_STAMP = re.compile(r"(\d{4}-\d\d-\d\d)[_T ](\d\d)[:_](\d\d)[:_](\d\d)")
_IN_NAME = re.compile(
    r"(?<!\d)((?:19|20|21)\d\d)[-_.]?(0[1-9]|1[0-2])[-_.]?([0-3]\d)"
    r"(?:[-_.T ]?([01]\d|2[0-3])(?:(?:%3A|\D)?([0-5]\d)(?:(?:%3A|\D)?([0-5]\d))?)?)?(?!\d)"
)
_HOUR, _DAY = timedelta(hours=1), timedelta(days=1)


def _iso(moment: Any, resolution_s: int = 1) -> str:
    """A datetime of any calendar, rounded to remove the noise of floating-point time axes."""
    moment += timedelta(seconds=resolution_s / 2)
    moment -= timedelta(seconds=moment.second % resolution_s)
    return moment.isoformat(timespec="seconds")


def _from_text(values: np.ndarray) -> list[str]:
    if values.dtype == "S1":
        values = np.array([row.tobytes() for row in np.atleast_2d(values)])
    times = []
    for text in values.astype(str).ravel():
        if not (match := _STAMP.match(text.strip())):
            raise ValueError(f"{str(text)!r} is not a time")
        times.append("{}T{}:{}:{}".format(*match.groups()))
    return times


def _ioapi_step(hhmmss: int) -> timedelta:
    return timedelta(hours=hhmmss // 10000, minutes=hhmmss // 100 % 100, seconds=hhmmss % 100)


def _ioapi_time(yyyyddd: int, hhmmss: int) -> datetime:
    return datetime(yyyyddd // 1000, 1, 1) + (yyyyddd % 1000 - 1) * _DAY + _ioapi_step(hhmmss)


def _from_ioapi(source: Source, count: int) -> list[str] | None:
    """Each record's first valid flag; for a record without one, the header's start and step."""
    flags = np.zeros((count, 1, 2))
    if variable := source.variables.get("TFLAG"):
        order = np.argsort([{"VAR": 1, "DATE-TIME": 2}.get(d, 0) for d in variable.dimensions])
        flags = source.read("TFLAG").transpose(order).reshape(count, -1, 2)
    start, clock, step = (int(source.attributes.get(key, 0)) for key in ("SDATE", "STIME", "TSTEP"))
    times = []
    for record, pairs in enumerate(flags):
        if len(valid := pairs[(pairs[:, 0] > 1000) & (pairs[:, 1] >= 0)]):
            times.append(_ioapi_time(int(valid[0, 0]), int(valid[0, 1])))
        elif start > 1000:
            times.append(_ioapi_time(start, clock) + record * _ioapi_step(step))
        else:
            return None
    return [_iso(time) for time in times]


def _from_axis(source: Source, variable: Variable) -> list[str] | None:
    values, units = source.read(variable.name).ravel(), variable.units
    if values.dtype.kind in "Mf" and not np.isfinite(values).all():
        raise ValueError(f"{variable.name} has missing values")
    if values.dtype.kind == "M":
        values = values.astype("datetime64[us]").astype(object)
    if values.dtype.kind in "SU" or isinstance(values[0], str | bytes):
        return _from_text(values)
    if values.dtype.kind == "O":
        return [_iso(moment) for moment in values]
    if variable.name == "XTIME" and not re.search(r"since \d", units):
        start = _STAMP.match(str(source.attributes.get("SIMULATION_START_DATE")))
        units = "minutes since {} {}:{}:{}".format(*start.groups()) if start else ""
    if " since " not in units.lower():
        return None
    coarse = values.dtype == np.float32 and not units.lower().startswith("s")
    try:
        moments = cftime.num2date(values.astype(float), units, variable.calendar or "standard")
    except ValueError:  # such as "months since", which has no one meaning; fitting needs no times
        return None
    return [_iso(moment, 60 if coarse else 1) for moment in moments]


def record_count(source: Source, conventions: Conventions) -> int:
    sizes = {
        name: size
        for variable in source.variables.values()
        for name, size in zip(variable.dimensions, variable.shape, strict=True)
    }
    counts = {n for name, n in sizes.items() if role_of(name, source, conventions) == "time"}
    if len(counts) > 1:
        raise InputError(f"{source.label}: has several time dimensions, of different lengths")
    return counts.pop() if counts else 1


def stored_times(source: Source, conventions: Conventions) -> list[str] | None:
    """The times written in the file, or None."""
    if (count := record_count(source, conventions)) == 0:
        return []
    axes = [
        variable
        for name, variable in source.variables.items()
        if variable.shape in ((count,), () if count == 1 else None)
        and (name == "XTIME" or role_of(name, source, conventions) == "time")
    ]
    # An axis proper comes before a scalar such as a forecast's reference time.
    axes.sort(key=lambda v: (v.dimensions != (v.name,), v.name.lower() != "time"))
    try:
        if "Times" in source.variables and not source.variables["Times"].units.count(" since "):
            values = source.read("Times")
            if values.dtype.kind in "SUO":
                turned = source.variables["Times"].dimensions[:1] == ("DateStrLen",)
                return _from_text(values.T if turned else values)
        for variable in axes:
            if times := _from_axis(source, variable):
                return times
        return _from_ioapi(source, count)
    except (ValueError, OverflowError, TypeError) as error:
        raise InputError(f"{source.label}: cannot read its times: {error}") from None


def times_from_names(sources: list[Source], conventions: Conventions) -> dict[Source, list[str]]:
    """Times for files whose name gives their start, where the step between records is evident."""
    series: dict[str, dict[Source, datetime]] = defaultdict(dict)
    for source in sources:
        name = Path(source.label).name
        if matches := list(_IN_NAME.finditer(name)):
            year, month, day, hour, minute, second = (int(n or 0) for n in matches[0].groups())
            start = datetime(year, month, 1, hour, minute, second) + (day - 1) * _DAY
            series[_IN_NAME.sub("", name)][source] = start
    times = {}
    for starts in series.values():
        gap = min((b - a for a, b in pairwise(sorted(set(starts.values())))), default=None)
        counts = {source: record_count(source, conventions) for source in starts}
        longest = max(counts.values())
        if conventions.record_hours:
            step = conventions.record_hours * _HOUR
        elif gap and gap <= max(_DAY, longest * _HOUR) and not gap / longest % (_HOUR / 60):
            step = gap / longest
        elif longest in (1, 24):
            step = _HOUR
        else:
            continue
        for source, start in starts.items():
            times[source] = [_iso(start + record * step) for record in range(counts[source])]
    return times
