"""Figure 8: what advection costs."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from superspecies.analysis.style import codec_colour, new_figure

_PLAIN = {"background": ("no VBS", "0.75"), "vbs": ("VBS", "0.35")}


def _bars(axes: Axes, cases: pd.DataFrame) -> None:
    full_ms = cases.loc[cases["case"] == "vbs", "total_ms"].item()
    labels = []
    for place, row in enumerate(cases.itertuples()):
        name, colour = _PLAIN.get(row.case) or (row.case, codec_colour(row.case))
        labels.append(f"{name}\n{row.tracers} tracers")
        axes.bar(place, row.advection_ms, color=colour)
        if row.case not in _PLAIN:
            codec_ms = row.total_ms - row.advection_ms
            style: dict = {
                "facecolor": "white",
                "edgecolor": colour,
                "hatch": "////",
                "linewidth": 0,
            }
            axes.bar(place, codec_ms, bottom=row.advection_ms, **style)
        axes.vlines(place, row.total_min_ms, row.total_max_ms, color="black")
        share = f"{100 * row.total_ms / full_ms:.0f}%"
        if row.case not in _PLAIN:
            share = f"{100 * row.advection_ms / full_ms:.0f}% → {share}"
        offset: dict = {"xytext": (0, 2), "textcoords": "offset points"}
        axes.annotate(share, (place, row.total_max_ms), ha="center", fontsize=7, **offset)
    axes.set_xticks(range(len(labels)), labels)
    axes.margins(y=0.12)


def _line(axes: Axes, counts: pd.DataFrame, fit: pd.Series) -> None:
    x = counts["tracers"]
    label = f"{fit.intercept_ms:.3g} + {fit.slope_ms:.3g} per tracer, R² = {fit.r_squared:.3f}"
    axes.plot(x, fit.intercept_ms + fit.slope_ms * x, color="0.6", label=label)
    axes.vlines(x, counts["advection_min_ms"], counts["advection_max_ms"], color="black")
    axes.plot(x, counts["advection_ms"], "o", color="black")
    axes.set(xlabel="Advected tracers", xlim=(0, None), ylim=(0, None))
    axes.legend(loc="lower right")


def timing_figure(timings: pd.DataFrame, fits: pd.DataFrame) -> Figure:
    figure = new_figure(height_in=5)
    panels = figure.subplots(2, len(fits), squeeze=False)
    for column, (_, fit) in enumerate(fits.iterrows()):
        rows = timings[timings["grid"] == fit.grid]
        top, bottom = panels[:, column]
        _bars(top, rows[rows["case"] != "count"])
        _line(bottom, rows[rows["case"] == "count"], fit)
        size = " × ".join(str(rows[axis].iloc[0]) for axis in ("nx", "ny", "nz"))
        for row, axes in enumerate((top, bottom)):
            letter = chr(ord("a") + row * len(fits) + column)
            axes.set(title=f"({letter}) {fit.grid} grid, {size} cells", ylabel="Time per step (ms)")
    return figure
