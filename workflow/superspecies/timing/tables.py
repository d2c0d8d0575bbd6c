"""The timings behind Figure 8, and each codec's net saving."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from superspecies.codecs.base import Codec
from superspecies.kernels.layout import Array
from superspecies.timing.clock import hardware, side_by_side_ms, time_steps_ms
from superspecies.timing.workload import Workload

COUNTS = (8, 24, 40, 56, 72, 88, 104)


def _row(case: str, tracers: int, times_ms: Array) -> dict[str, object]:
    """`times_ms` holds advection, and then the codec if there is one."""
    row: dict[str, object] = {"case": case, "tracers": tracers}
    for name, values in (("advection", times_ms[:, 0]), ("total", times_ms.sum(axis=1))):
        row[f"{name}_ms"] = np.median(values)
        row[f"{name}_min_ms"], row[f"{name}_max_ms"] = values.min(), values.max()
    return row


def _one_turn(
    work: Workload, codecs: list[Codec], background: int
) -> Iterator[tuple[str, int, Array]]:
    """Each case, its tracers and its times. Only one is in memory at a time."""

    def plain(case: str, *groups: Array) -> tuple[str, int, Array]:
        return case, sum(map(len, groups)), time_steps_ms([work.advection(work.cells(*groups))])

    def compressed(codec: Codec) -> tuple[str, int, Array]:
        cells, between_steps = work.compressed(codec, background)
        times_ms = time_steps_ms([work.advection(cells), between_steps])
        return codec.name, codec.advected_ + background, times_ms

    yield plain("background", work.background(background))
    yield plain("vbs", work.organics, work.background(background))
    yield from map(compressed, codecs)
    for count in COUNTS:
        yield plain("count", work.background(count))


def timing_table(
    grid: str, work: Workload, codecs: list[Codec], background: int, repeats: int
) -> pd.DataFrame:
    """Milliseconds per step on one thread: the median and range of the repeats.

    Cases take turns, so that a slow spell of the machine falls on all of them.
    """
    _, nz, ny, nx = work.organics.shape
    turns = [list(_one_turn(work, codecs, background)) for _ in range(repeats)]
    table = pd.DataFrame(
        _row(name, tracers, np.array([turn[number][2] for turn in turns]))
        for number, (name, tracers, _) in enumerate(turns[0])
    )
    table.insert(0, "grid", grid)
    return table.assign(nx=nx, ny=ny, nz=nz, repeats=repeats, threads=1, hardware=hardware())


def linear_fits(timings: pd.DataFrame) -> pd.DataFrame:
    """Advection time against tracer count, per grid."""
    fits = []
    for grid, rows in timings[timings["case"] == "count"].groupby("grid", sort=False):
        slope, intercept = np.polyfit(rows["tracers"], rows["advection_ms"], 1)
        r_squared = rows["tracers"].corr(rows["advection_ms"]) ** 2
        fits.append((grid, slope, intercept, r_squared))
    return pd.DataFrame(fits, columns=["grid", "slope_ms", "intercept_ms", "r_squared"])


def savings_table(
    work: Workload, codecs: list[Codec], scalar_loop: Callable[..., object], repeats: int
) -> pd.DataFrame:
    """Each codec's guarantees, and the share of the organic tracers' transport time that it saves.

    The scalar loop takes one tracer at a time, so its time is in proportion to their number.
    """
    flow, fields = work.hour.flow, work.organics.copy()
    cases = [
        [work.advection(work.cells(fields))],
        [lambda: scalar_loop(fields, flow.air[0], *flow.fluxes)],
    ]
    for codec in codecs:
        cells, between_steps = work.compressed(codec, background=0)
        cases.append([work.advection(cells), between_steps])
    (full_ms,), (scalar_ms,), *medians = side_by_side_ms(cases, repeats)
    rows = []
    for codec, (advection_ms, codec_ms) in zip(codecs, medians, strict=True):
        scalar_share = codec.advected_ / len(fields) + codec_ms / scalar_ms
        rows.append(
            {"codec": codec.name, "advected": codec.advected_}
            | codec.guarantees._asdict()
            | {
                "advection_ms": advection_ms,
                "codec_ms": codec_ms,
                "saving_percent": 100 * (1 - (advection_ms + codec_ms) / full_ms),
                "scalar_saving_percent": 100 * (1 - scalar_share),
            }
        )
    table = pd.DataFrame(rows)
    return table.assign(
        uncompressed_ms=full_ms, scalar_ms=scalar_ms, threads=1, hardware=hardware()
    )
