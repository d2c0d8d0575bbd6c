"""Benchmarks of the Python interface. Each yields rows of (what, measured, target)."""

import cProfile
import pstats
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import cache
from pathlib import Path

import numpy as np

from scalar_walcek import advect_by_tracer
from superspecies import advect, make_codec
from superspecies.archive.writer import DayWriter
from superspecies.model.grid import Grid
from superspecies.model.scenario import Scenario
from superspecies.model.simulation import Simulation
from superspecies.timing.clock import side_by_side_ms
from superspecies.timing.workload import Workload

Rows = Iterator[tuple[str, str, str]]
Timed = tuple[Callable[[], object], int]  # a step, and the values that it advects
WINTER = datetime(2018, 2, 15)
MACC = Scenario(Grid(-15, 35, 35, 70, 100, 140), WINTER, 336)
CAMS = Scenario(Grid(-25, 45, 30, 72, 700, 420), WINTER, 336)
UNTUNED = Scenario(Grid(-8, 41, 33, 66, 237, 61), datetime(2019, 10, 3), 336, seed=7)
TINY = Scenario(Grid(0, 20, 45, 55, 20, 20), WINTER, 336)


@cache
def workload(scenario: Scenario) -> Workload:
    return Workload(scenario, spin_up_hours=24)


def ours(fields: np.ndarray, flow: tuple, threads: int = 1) -> Timed:
    """Through the public function, with an ordinary numpy array."""
    q = np.moveaxis(fields, 0, -1).copy()
    return lambda: advect(q, *flow, threads=threads), q.size


def scalar(fields: np.ndarray, flow: tuple) -> Timed:
    own = fields.copy()
    return lambda: advect_by_tracer(own, *flow), own.size


def sweep_ns(*timed: Timed, repeats: int = 9) -> list[float]:
    """Per cell, tracer and sweep."""
    medians = side_by_side_ms([[step] for step, _ in timed], repeats)
    return [1e6 * ms / (3 * size) for (ms,), (_, size) in zip(medians, timed, strict=True)]


def case(scenario: Scenario, tracers: int) -> tuple[np.ndarray, tuple]:
    work = workload(scenario)
    return work.background(tracers), (work.hour.flow.air[0], *work.hour.flow.fluxes)


def against_scalar(fields: np.ndarray, flow: tuple) -> str:
    fast, slow = sweep_ns(ours(fields, flow), scalar(fields, flow), repeats=5)
    return f"{slow / fast:.1f} × the scalar loop ({fast:.2f} against {slow:.1f} ns)"


def advection(_: Path) -> Rows:
    for tracers, target in ((104, 15), (62, 12), (54, 12), (13, 7), (8, 7)):
        what = f"`advect`, 100 × 140 × 5, {tracers} tracers"
        yield what, against_scalar(*case(MACC, tracers)), f"{target} ×"
    yield "237 × 61 × 5, 37 tracers, autumn winds", against_scalar(*case(UNTUNED, 37)), ""
    yield "20 × 20 × 5, 104 tracers", against_scalar(*case(TINY, 104)), ""
    yield "100 × 140 × 5, 1 tracer", against_scalar(*case(MACC, 1)), ""
    fields, flow = case(MACC, 104)
    rng, unit = np.random.default_rng(0), np.ones_like(flow[0])
    gusts = (unit, *(rng.uniform(-0.15, 0.15, flux.shape) for flux in flow[1:]))
    yield "Winds that reverse at random, 104 tracers", against_scalar(fields, gusts), ""

    y, x = np.ogrid[:140, :100]
    tails = fields * np.exp(-((x - 30) ** 2 + (y - 50) ** 2) / 3.0)  # down through the denormals
    one, two, sparse = sweep_ns(ours(fields, flow), ours(fields, flow, 2), ours(tails, flow))
    yield "Two threads, 100 × 140 × 5", f"{one / two:.2f} × one", "1.7 ×"
    yield (
        "Empty regions and denormal tails",
        f"{sparse / one:.2f} × smooth fields' cost",
        "at most 1 ×",
    )
    wide = [ours(*case(CAMS, 104), threads) for threads in (1, 2)]
    one, large, shared = sweep_ns(ours(fields, flow), *wide, repeats=3)
    yield (
        "700 × 420 × 5, 104 tracers",
        f"{large / one:.2f} × the small grid",
        "at most 1.4 ×",
    )
    yield "Two threads, 700 × 420 × 5", f"{large / shared:.2f} × one", "1.7 ×"


def pympdata(_: Path) -> Rows:
    from PyMPDATA import Options, ScalarField, Solver, Stepper, VectorField
    from PyMPDATA.boundary_conditions import Periodic

    fields, (air, *fluxes) = case(MACC, 104)
    options = Options(n_iters=2, nonoscillatory=True)
    edges = {"halo": options.n_halo, "boundary_conditions": (Periodic(),) * 3}
    # Its Courant numbers are plain ratios; halved, they are safe without our splitting.
    courant = [
        0.5 * flux / np.concatenate([air, air.take([-1], axis)], axis)
        for axis, flux in enumerate(reversed(fluxes))
    ]
    stepper = Stepper(options=options, grid=air.shape, n_threads=1)
    solver = Solver(stepper, ScalarField(fields[0].copy(), **edges), VectorField(courant, **edges))
    theirs = lambda: solver.advance(n_steps=5), 5 * air.size
    fast, slow = sweep_ns(ours(fields, (air, *fluxes)), theirs)
    measured = f"{slow / fast:.1f} × PyMPDATA ({fast:.2f} against {slow:.1f} ns)"
    yield "`advect`, 104 tracers, against non-oscillatory MPDATA", measured, "8 ×"


def codecs(_: Path) -> Rows:
    work, (_, flow) = workload(MACC), case(MACC, 1)
    training = np.moveaxis(work.organics[:, 0], 0, -1)
    names = ("nmf-phase", "memory-8")
    cases = [
        [work.advection(work.cells(work.background(20))[..., :20].copy())],
        [work.advection(work.cells(work.organics))],
        [scalar(work.organics, flow)[0]],
    ]
    for name in names:
        cells, between_steps = work.compressed(make_codec(name).fit(training), background=0)
        cases.append([work.advection(cells), between_steps])
    (twenty_ms,), (all_ms,), (scalar_ms,), *medians = side_by_side_ms(cases, 15)
    for name, (_, codec_ms) in zip(names, medians, strict=True):
        per_cell = f"{1e6 * codec_ms / flow[0].size:.0f} ns a cell"
        measured = f"{codec_ms / twenty_ms:.2f} × advecting 20 tracers ({per_cell})"
        yield f"Compress and decompress, `{name}`", measured, "at most 1 ×"
    moved_ms = medians[-1].sum()
    measured = f"{all_ms / moved_ms:.2f} × all 58; {scalar_ms / moved_ms:.0f} × the scalar loop"
    yield "Moving the organics with `memory-8`, codec included", measured, "1.6 ×; 20 ×"


def processes(scratch: Path) -> Rows:
    simulation = Simulation(MACC)
    edges = {"latitude": MACC.grid.latitude_edges, "longitude": MACC.grid.longitude_edges}
    writer = DayWriter(simulation.mechanism.tracers, edges, {})
    for _ in range(24):
        simulation.advance()
    steps = 0
    with cProfile.Profile() as profile:
        for _ in range(24):
            temperature_k = simulation.conditions.temperature_k[0]
            fields = writer.fields(simulation.surface_ug_m3(), temperature_k, every_bin=True)
            writer.add(simulation.time, [fields])
            simulation.advance()
            steps += 3600 / simulation.conditions.step_s
        writer.write(scratch)
    stats = pstats.Stats(profile).get_stats_profile()
    rest_ms = 1e3 * (stats.total_tt - stats.func_profiles["advect"].cumtime)
    fields, flow = case(MACC, 104)
    advection_ms = steps * sweep_ns(ours(fields, flow))[0] * 3e-6 * fields.size
    measured = f"{rest_ms / advection_ms:.2f} × advecting 104 tracers"
    yield "All but advection, over a simulated day with full output", measured, "at most 1 ×"
