"""How much memory a simulation needs, and how much this process may have."""

import math
import os
from collections.abc import Iterator
from pathlib import Path

from superspecies.errors import InputError

BASE_MB = 500  # Python, its libraries and the compiler
STATE_MB_PER_COLUMN = 0.010
EVERY_BIN_MB_PER_COLUMN = 0.006  # a day's output of all tracers, held until it is written
WEATHER_MB_PER_COLUMN = 0.001  # which every rank holds whole
# Where cgroups v2 and v1 keep their limit, by the controller that /proc/self/cgroup names.
_LIMIT_FILES = {"": "memory.max", "memory": "memory.limit_in_bytes"}


def run_memory_mb(grid: dict, every_bin: bool = True, ranks: int = 1) -> int:
    """Of all ranks together."""
    per_column = STATE_MB_PER_COLUMN + every_bin * EVERY_BIN_MB_PER_COLUMN
    per_column += (ranks - 1) * WEATHER_MB_PER_COLUMN
    return ranks * BASE_MB + math.ceil(per_column * grid["nx"] * grid["ny"])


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


def require_memory(grid: dict, every_bin: bool, limit_mb: int, share_of: int = 1) -> None:
    """Ranks may be on different machines, so each can check only its own share."""
    if (needed_mb := run_memory_mb(grid, every_bin, share_of) // share_of) > limit_mb:
        raise InputError(
            f"a run on {grid['nx']} x {grid['ny']} cells needs about {needed_mb:,} MB of memory, "
            f"and the limit here is {limit_mb:,} MB; lower nx and ny, or use a larger machine"
        )
