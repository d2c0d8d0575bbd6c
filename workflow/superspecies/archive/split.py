"""A split names a source's training and test periods. The values stay in the source's own files."""

import json
from pathlib import Path
from typing import Literal

from superspecies.archive.reader import Archive
from superspecies.tracers.tracer_set import TracerSet


def open_split(path: Path, period: Literal["train", "test"]) -> Archive:
    record = json.loads(path.read_text(encoding="utf-8"))
    return Archive(tracers=TracerSet.from_json(json.dumps(record["tracers"])), **record[period])
