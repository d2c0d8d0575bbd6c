"""Times as ISO text, which sorts and compares alike in every calendar."""

import re
import warnings
from datetime import UTC, date, datetime
from typing import Protocol

import numpy as np
from dateutil import parser

from superspecies.errors import InputError

_DAY_S = 86400
_COMPACT_FORMATS = {7: "%Y%j", 10: "%Y%m%d%H"}


class TimedArchive(Protocol):
    times: list[str] | None

    def file_at(self, time: str) -> str: ...


def _readings(text: str) -> set[datetime]:
    """What the text could mean. A part that it leaves out shows as a difference between them."""
    if text.isdigit() and len(text) in _COMPACT_FORMATS:
        return {datetime.strptime(text, _COMPACT_FORMATS[len(text)])}
    if not re.search(r"\d{4}", text) or re.match(r"\d{6}\b", text):
        raise ValueError("no four-digit year")
    text = re.sub(r"_(\d\d)_(\d\d)_(\d\d)$", r" \1:\2:\3", text).replace("_", " ")
    orders = [False] if re.match(r"\d{4}", text) else [False, True]
    # dateutil reads UTC+1 as POSIX does, an hour west; people mean an hour east.
    text = re.sub(r"(?i)\s*(UTC|GMT)(?=[-+]\d)", "", text)
    zone = re.search(r"\d\s*([A-Z]{3,5})$", text)
    if zone and zone[1] not in ("UTC", "GMT"):  # dateutil would know the machine's own zone
        raise ValueError("a named time zone")
    with warnings.catch_warnings(action="error"):
        return {
            parser.parse(text, default=default, dayfirst=day_first)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
            for day_first in orders
        }


def parse_time(value: str | int | date | datetime) -> str:
    """A date as people type it, as "YYYY-MM-DDThh:mm:ss" in UTC. An ambiguous one is refused."""
    if isinstance(value, date):
        value = value.isoformat()
    advice = "write it as YYYY-MM-DD or YYYY-MM-DDThh:mm, in UTC"
    try:
        readings = _readings(str(value).strip()[:100])
    except (ValueError, OverflowError, Warning):
        raise InputError(f"cannot read {value!r:.60} as a date; {advice}") from None
    if len(readings) > 1:
        first, *_, last = sorted(reading.date() for reading in readings)
        raise InputError(f"the date {value!r} could be {first} or {last}; {advice}")
    (moment,) = readings
    if moment.tzinfo:
        moment = moment.astimezone(UTC).replace(tzinfo=None)
    return moment.isoformat(timespec="seconds")


def elapsed_seconds(time: str) -> int:
    """Seconds since 1970, taking a day such as 30 February to run on into the next month."""
    start = np.datetime64(f"{time[:7]}-01{time[10:]}", "s")
    return int(start.astype(np.int64)) + (int(time[8:10]) - 1) * _DAY_S


def require_disjoint(training_times: list[str] | None, test_archive: TimedArchive) -> None:
    """Refuse test times that were trained on, or that lie between two successive training times.

    Training times are successive if they are their usual step apart, and a day at most, so a test
    period may lie between two training periods. Data without times cannot be checked.
    """
    if not training_times or not test_archive.times:
        return
    trained = sorted(set(training_times))
    gaps = np.diff([elapsed_seconds(time) for time in trained])
    step = min(np.quantile(gaps, 0.5, method="lower"), _DAY_S) if len(gaps) else 0
    following = np.searchsorted(trained, test_archive.times)
    shared = [
        time
        for time, i in zip(test_archive.times, following, strict=True)
        if i < len(trained) and (trained[i] == time or (i > 0 and gaps[i - 1] <= step))
    ]
    if shared:
        raise InputError(
            f"{test_archive.file_at(shared[0])}: the test period overlaps the training period "
            f"from {shared[0]} to {shared[-1]}; choose other files, or use --start and --end"
        )
