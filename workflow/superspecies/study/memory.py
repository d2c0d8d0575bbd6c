"""How much memory a simulation needs, and how much this process may have."""

import math
import os
from collections.abc import Iterator
from pathlib import Path

from superspecies.errors import InputError

BASE_MB = 500  # Python, its libraries and the compiler
STATE_MB_PER_COLUMN = 0.010
EVERY_BIN_MB_PER_COLUMN = 0.006  # a day's output of all tracers, held until it is written
# A timed case holds the organics and two copies of its own tracers, each 40 bytes a column.
TIMED_MB_PER_COLUMN, TIMED_MB_PER_COLUMN_AND_TRACER = 0.007, 0.00008
ORGANIC_TRACERS, MOST_COUNTED_TRACERS = 58, 104
# Where cgroups v2 and v1 keep their limit, by the controller that /proc/self/cgroup names.
_LIMIT_FILES = {"": "memory.max", "memory": "memory.limit_in_bytes"}


def run_memory_mb(grid: dict, every_bin: bool = True, ranks: int = 1) -> int:
    """Of all ranks together."""
    per_column = STATE_MB_PER_COLUMN + every_bin * EVERY_BIN_MB_PER_COLUMN
    return ranks * BASE_MB + math.ceil(per_column * grid["nx"] * grid["ny"])


def timing_memory_mb(grid: dict, background_tracers: int, cases_at_once: int = 1) -> int:
    tracers = max(ORGANIC_TRACERS * cases_at_once + background_tracers, MOST_COUNTED_TRACERS)
    per_column = TIMED_MB_PER_COLUMN + TIMED_MB_PER_COLUMN_AND_TRACER * tracers
    return BASE_MB + math.ceil(per_column * grid["nx"] * grid["ny"])


def _cgroup_limits_bytes(root: Path) -> Iterator[int]:
    """Of this process's group and all above it, which is how containers and Slurm set limits."""
    membership = root / "proc/self/cgroup"
    for line in membership.read_text().splitlines() if membership.exists() else ():
        _, controller, group = line.split(":", 2)
        if controller in _LIMIT_FILES:
            own = Path(group.lstrip("/"))
            for folder in (own, *own.parents):
                file = root / "sys/fs/cgroup" / controller / folder / _LIMIT_FILES[controller]
                if file.exists() and (limit := file.read_text().strip()).isdigit():
                    yield int(limit)


def memory_limit_mb(root: Path = Path("/")) -> int:
    installed = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return min([installed, *_cgroup_limits_bytes(root)]) // 10**6


def require_memory(job: str, grid: dict, needed_mb: int, limit_mb: int) -> None:
    if needed_mb > limit_mb:
        raise InputError(
            f"{job} on {grid['nx']} x {grid['ny']} cells needs about {needed_mb:,} MB of memory, "
            f"and the limit here is {limit_mb:,} MB; lower nx and ny, or use a larger machine"
        )
