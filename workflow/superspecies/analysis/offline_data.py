"""What the offline figures and tables say about the data behind them."""

import json
from pathlib import Path
from typing import NamedTuple

from superspecies.study.plan import REAL_SOURCE
from superspecies.tracers.tracer_set import TracerSet

NARROW_CELLS = 10
_NARROW = (
    "On so small a grid the wind soon carries everything out, so the replay is a check of reading "
    "and fitting, not of accuracy."
)


class OfflineData(NamedTuple):
    tracers: TracerSet
    provenance: str
    periods: str
    caveat: str = ""


def describe_split(path: Path) -> OfflineData:
    record = json.loads(path.read_text(encoding="utf-8"))
    tracers = TracerSet.from_json(json.dumps(record["tracers"]))
    model = tracers.name if path.stem == REAL_SOURCE else f"built-in model, {path.stem}"
    train, test = (_span(record["times"][period]) for period in ("train", "test"))
    cells = " × ".join(map(str, record["shape"]))
    return OfflineData(
        tracers,
        f"{record['origin'].capitalize()} data ({model})",
        f"trained on {train} and tested on {test}, on {cells} cells (level, y, x)",
        _NARROW if min(record["shape"][1:]) < NARROW_CELLS else "",
    )


def _span(times: list[str] | None) -> str:
    if not times:
        return "files without times"
    return " to ".join(time[:16].replace("T", " ") for time in (times[0], times[-1]))
