"""Timing, and a record of what it was timed on."""

import os
import platform
import time
from collections.abc import Callable
from pathlib import Path

import numba
import numpy as np
from llvmlite.binding import get_host_cpu_name

from superspecies.kernels.layout import Array

LEAST_REPEAT_S = 0.05
MOST_ROUNDS = 20


def time_steps_ms(steps: list[Callable[[], object]]) -> Array:
    """Wall time of each step. They run in turn, as in a model's time loop.

    Two rounds come first: one to compile and touch memory, and one to see how many to average.
    """

    def one_round() -> Array:
        marks = [time.perf_counter()]
        for step in steps:
            step()
            marks.append(time.perf_counter())
        return np.diff(marks)

    one_round()
    rounds = min(int(LEAST_REPEAT_S / one_round().sum()) + 1, MOST_ROUNDS)
    return 1e3 * np.mean([one_round() for _ in range(rounds)], axis=0)


def side_by_side_ms(cases: list[list[Callable[[], object]]], repeats: int) -> list[Array]:
    """The median time of each case's steps. Cases take turns, so that a slow spell spoils none."""
    turns = [[time_steps_ms(steps) for steps in cases] for _ in range(repeats)]
    return [np.median(times, axis=0) for times in zip(*turns, strict=True)]


def hardware() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    target = numba.config.CPU_NAME or get_host_cpu_name()
    name = names[0] if names else platform.machine()
    return f"{name} ({target}), {os.cpu_count()} cores, numba {numba.__version__}"
