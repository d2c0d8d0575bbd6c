"""Memory and run time that jobs ask for. Both scale with the grid, and err on the high side."""

import math

from superspecies.study.memory import run_memory_mb, timing_memory_mb


def run_resources(scenario: dict, every_bin: bool, ranks: int) -> dict[str, int]:
    """For a simulation."""
    grid = scenario["grid"]
    columns = grid["nx"] * grid["ny"]
    steps_per_hour = 6 + 1.5 * grid["nx"] / (grid["east"] - grid["west"])
    seconds = scenario["hours"] * steps_per_hour * columns * 5e-6
    return {
        "mem_mb": run_memory_mb(grid, every_bin, ranks),
        "runtime": 10 + math.ceil(seconds / 60),
    }


def fit_resources(scenario: dict | None) -> dict[str, int]:
    """For a job that streams through a run's output, or through real files (None)."""
    if scenario is None:
        return {"mem_mb": 2000, "runtime": 60}
    columns = scenario["grid"]["nx"] * scenario["grid"]["ny"]
    seconds = scenario["hours"] * columns * 2e-5
    return {"mem_mb": 1000 + math.ceil(0.005 * columns), "runtime": 10 + math.ceil(seconds / 60)}


def timing_resources(
    grids: list[dict], settings: dict, codecs: int, all_at_once: bool
) -> dict[str, int]:
    """For a job that times one grid after another."""
    background, cases = (0, codecs + 2) if all_at_once else (settings["background_tracers"], 1)
    columns = sum(grid["nx"] * grid["ny"] for grid in grids)
    seconds = settings["repeats"] * (codecs + 9) * columns * (100 + background) * 3e-7
    return {
        "mem_mb": max(timing_memory_mb(grid, background, cases) for grid in grids),
        "runtime": 10 + math.ceil(seconds / 60),
    }
