"""Benchmarks of fitting, the command line and the workflow, as rows like those of the kernels."""

import json
import os
import shutil
import subprocess
import sys
import time
import warnings
from functools import cache
from pathlib import Path

import netCDF4
import numpy as np
from sklearn.decomposition import NMF, non_negative_factorization
from speed_kernels import Rows
from threadpoolctl import threadpool_limits

from superspecies import Archive, load_tracers, make_codec

ROOT, PROGRAMS = Path(__file__).parents[1], Path(sys.executable).parent
SUPERSPECIES = PROGRAMS / "superspecies"
SNAKEMAKE = (PROGRAMS / "snakemake", "--snakefile", ROOT / "Snakefile", "--cores", "2")
TEST_FROM = "2018-02-25"
# A small parent reports the peak, because a child starts from its parent's own.
WATCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
done = subprocess.run(sys.argv[1:], capture_output=True, text=True)
if done.returncode:
    sys.exit(done.stderr + done.stdout)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6)
"""


def timed(*command: object, folder: Path = ROOT, **environment: str) -> tuple[float, float]:
    """Wall seconds, and the peak gigabytes of the largest process."""
    settings = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"} | environment
    watched = [sys.executable, "-c", WATCHER, *map(str, command)]
    seconds, gigabytes = subprocess.check_output(watched, cwd=folder, env=settings).split()
    return float(seconds), float(gigabytes)


def simulate(output: Path, grid: tuple, hours: int, bins_from: str, ranks: int = 1) -> float:
    names = ("west", "east", "south", "north", "nx", "ny")
    scenario = {"grid": dict(zip(names, grid, strict=True)), "start": "2018-02-15", "hours": hours}
    launcher = (PROGRAMS / "mpiexec", "-n", ranks) if ranks > 1 else ()
    options = ("--scenario", json.dumps(scenario), "--bins-from", bins_from, "--ranks", ranks)
    places = ("--checkpoints", output.parent / "checkpoints", "-o", output)
    return timed(*launcher, SUPERSPECIES, "stage.simulate", *options, *places)[0]


@cache
def control_run(scratch: Path) -> Path:
    simulate(scratch / "control", (-15, 35, 35, 70, 100, 140), 336, "2018-02-20")
    return scratch / "control"


def _plain_fit(data: np.ndarray, rank: int) -> tuple[np.ndarray, np.ndarray]:
    """B and W by scikit-learn's two calls, as the paper's author made them."""
    samples, tracers = data.shape
    model = NMF(rank, init="random", random_state=1, alpha_W=0.1 / tracers, alpha_H=0.1 / samples)
    amounts = model.fit_transform(data)
    fixed = {"H": np.ascontiguousarray(data.T), "update_H": False, "n_components": tracers}
    compression, *_ = non_negative_factorization(amounts.T, alpha_W=0.1 / samples, **fixed)
    return compression, model.components_.T


def fitting(scratch: Path) -> Rows:
    def samples(start: str, end: str | None) -> np.ndarray:
        archive = Archive([control_run(scratch)], load_tracers("lotos-euros"), start, end)
        return np.concatenate([field.values.reshape(-1, 58) for field in archive.fields()])

    train, test = samples("2018-02-20", TEST_FROM), samples(TEST_FROM, None)
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        start = time.perf_counter()
        ours = make_codec("nmf-phase").fit(train)
        middle = time.perf_counter()
        blocks = [_plain_fit(np.ascontiguousarray(train[:, p.tracers]), 2) for p in ours.parts_]
        end = time.perf_counter()

    def test_rmse() -> float:
        return np.sqrt(np.mean((ours.inverse_transform(ours.transform(test)) - test) ** 2))

    our_rmse = test_rmse()
    ours._assemble(blocks)
    ours._prepare()
    ours_s, theirs_s = middle - start, end - middle
    speed = f"{theirs_s / ours_s:.1f} × ({ours_s:.1f} against {theirs_s:.0f} s)"
    measured = f"{speed}; test RMSE {our_rmse:.4f} against {test_rmse():.4f} µg/m³"
    yield f"Fitting `nmf-phase` on {len(train):,} samples", measured, "4 × scikit-learn; no worse"


def scaling(scratch: Path) -> Rows:
    """On the five training days, copied into ten later years."""
    days, years = sorted(control_run(scratch).glob("*.nc"))[5:10], []
    for year in range(2019, 2029):
        years.append(scratch / str(year))
        years[-1].mkdir()
        for day in days:
            with netCDF4.Dataset(shutil.copy(day, years[-1]), "a") as file:
                file["time"].units = file["time"].units.replace("2018", str(year))
    for name in ("nmf-phase", "memory-8"):
        fit = (SUPERSPECIES, "fit", "--tracers", "lotos-euros", "--codec", name, "-o")
        timed(*fit, scratch / "codec.nc", *days[:1])
        commands = {"fit": (*fit, scratch / "other.nc")}
        commands["evaluate"] = (SUPERSPECIES, "evaluate", scratch / "codec.nc")
        for verb, command in commands.items():
            (once_s, _), (tenfold_s, gigabytes) = timed(*command, years[0]), timed(*command, *years)
            measured = f"{once_s:.1f} s, then {tenfold_s:.1f} s in {gigabytes:.2f} GB"
            what = f"`superspecies {verb}`, `{name}`, 1.7 and then 17 million samples"
            yield what, measured, "at most 10 ×; 2 GB"
    for year in years:
        shutil.rmtree(year)


def start_up(scratch: Path) -> Rows:
    for what, command, target in (
        ("`superspecies --help`", (SUPERSPECIES, "--help"), "0.3 s"),
        ("A dry run of the workflow", (*SNAKEMAKE, "--dry-run"), "3 s"),
    ):
        seconds = np.median([timed(*command, folder=scratch)[0] for _ in range(3)])
        yield what, f"{seconds:.2f} s", target


def ranks(scratch: Path) -> Rows:
    """The difference between a longer and a shorter run leaves out the start-up."""

    def hour_s(turn: int, count: int) -> float:
        grid = (-25, 45, 30, 72, 700, 420)
        short, long = (
            simulate(scratch / f"{turn}-{count}-{hours}", grid, hours, "never", count)
            for hours in (2, 10)
        )
        return (long - short) / 8

    one, two = np.median([[hour_s(turn, count) for count in (1, 2)] for turn in range(3)], axis=0)
    measured = f"{one / two:.2f} × one ({two:.1f} against {one:.1f} s a simulated hour)"
    yield "Two MPI ranks, 700 × 420 × 5", measured, "1.6 ×"


def rebuild(scratch: Path) -> Rows:
    folder = scratch / "rebuild"
    folder.mkdir()
    seconds, gigabytes = timed(*SNAKEMAKE, folder=folder, NUMBA_CACHE_DIR=str(scratch / "numba"))
    disk_gb = sum(path.stat().st_size for path in folder.rglob("*")) / 1e9
    measured = f"{seconds:.0f} s; largest job {gigabytes:.1f} GB; {disk_gb:.1f} GB of disk"
    yield "The default rebuild on 2 cores, nothing compiled", measured, "300 s"
