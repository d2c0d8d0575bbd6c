"""Figures 4, 5 and 7: time-mean TOA of the control and of each coupled run, and their bias."""

from typing import cast

import numpy as np
import xarray as xr
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import BoundaryNorm, ListedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from superspecies.analysis.online_tables import error_text, period_text, score
from superspecies.analysis.paper import paper_value
from superspecies.analysis.style import codec_label, new_figure
from superspecies.geography.outlines import outlines

PANEL_WIDTH_IN = 1.65
TOP_PERCENTILE = 99.85  # the paper's own choice for the top of a colour bar
_ROUND = np.outer(10.0 ** np.arange(-12, 13), [1, 2, 5]).ravel()


def _levels(top: float, count: int) -> np.ndarray:
    """Steps of 1, 2, 5 up to `top`, so that errors a hundredfold apart show on one scale."""
    last = np.searchsorted(_ROUND, top, "right").clip(count, len(_ROUND))
    return _ROUND[last - count : last]


def _scale(levels: np.ndarray, diverging: bool) -> ScalarMappable:
    """Without the darkest colours, on which coasts would vanish."""
    edges = np.r_[-levels[::-1], levels] if diverging else levels
    name, first, last = ("RdBu_r", 0.07, 0.93) if diverging else ("YlGnBu", 0.0, 0.8)
    colours = ListedColormap(colormaps[name](np.linspace(first, last, len(edges) + 1)))
    return ScalarMappable(
        BoundaryNorm(edges, colours.N, extend="both"), colours.with_extremes(bad="0.8")
    )


def _draw(axes: Axes, scores: xr.Dataset, values: np.ndarray | None, scale: ScalarMappable) -> None:
    x, y = scores.longitude_edges.values, scores.latitude_edges.values
    if values is None:
        axes.text(0.5, 0.5, "diverged", ha="center", transform=axes.transAxes, backgroundcolor="w")
    else:
        axes.imshow(
            scale.to_rgba(values),
            extent=(x[0], x[-1], y[0], y[-1]),
            origin="lower",
            interpolation="nearest",
        )
    axes.set(xlim=x[[0, -1]], ylim=y[[0, -1]], aspect=1 / np.cos(np.radians(y.mean())))
    axes.spines[:].set(visible=True, linewidth=0.5)
    axes.tick_params(labelsize=6, length=2, pad=1.5)
    for axis, signs in ((axes.xaxis, "EW"), (axes.yaxis, "NS")):
        axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(
            FuncFormatter(lambda v, _, s=signs: f"{abs(v):g}°{s[int(v < 0)] if v else ''}")
        )


def map_figure(runs: list[xr.Dataset]) -> Figure:
    """A row per codec of one experiment, on shared scales."""
    first, control = runs[0], runs[0].control_map.values
    x, y = first.longitude_edges.values, first.latitude_edges.values
    shape = np.ptp(y) / np.ptp(x) / np.cos(np.radians(y.mean()))
    figure = new_figure(len(runs) * (PANEL_WIDTH_IN * min(shape, 2) + 0.32) + 0.8)
    grid = figure.add_gridspec(len(runs) + 1, 4, height_ratios=[1] * len(runs) + [0.05 / shape])
    errors = [np.percentile(abs(r.bias_map), TOP_PERCENTILE) for r in runs if not r.diverged]
    amounts = _levels(np.percentile(control, TOP_PERCENTILE), 8)
    amount = _scale(amounts, diverging=False)
    bias = _scale(_levels(max(errors, default=1.0), 7), diverging=True)
    relative = _scale(_levels(100, 7), diverging=True)

    axes = figure.add_subplot(grid[:-1, 0])
    _draw(axes, first, control, amount)
    axes.set_title("(a) Control", fontsize=7.5)
    for row, scores in enumerate(runs):
        error = scores.bias_map.values
        with np.errstate(divide="ignore", invalid="ignore"):
            percent = np.ma.masked_where(control < amounts[0], 100 * error / control)
        mean_bias = "" if scores.diverged else f", mean {score(scores, 'bias'):+.2g} µg/m³"
        panels = (
            (codec_label(scores.codec), control + error, amount),
            (f"Bias{mean_bias}".replace(" -", " −"), error, bias),
            ("Relative bias", percent, relative),
        )
        for column, (title, values, scale) in enumerate(panels, start=1):
            axes = figure.add_subplot(grid[row, column])
            _draw(axes, scores, None if scores.diverged else values, scale)
            axes.set_title(f"({chr(97 + (3 * row + column) % 26)}) {title}", fontsize=7.5)
            axes.tick_params(labelleft=False, labelbottom=row == len(runs) - 1)
    lines = outlines()
    for axes in figure.axes:
        axes.plot(*lines["coasts"].T, color="0.15", linewidth=0.3)
        axes.plot(*lines["borders"].T, color="0.4", linewidth=0.2)
    for place, scale, label in (
        (grid[-1, :2], amount, "Mean surface TOA (µg/m³)"),
        (grid[-1, 2], bias, "Coupled − control (µg/m³)"),
        (grid[-1, 3], relative, "Coupled − control (%)"),
    ):
        bar = figure.colorbar(scale, figure.add_subplot(place), orientation="horizontal")
        edges = cast(BoundaryNorm, scale.norm).boundaries
        ticks = list(edges if scale is amount else edges[[0, 3, 10, 13]])
        bar.set_ticks(ticks, labels=[f"{tick:g}".replace("-", "−") for tick in ticks], size=6.5)
        bar.set_label(label, size=7)
    return figure


def map_caption(runs: list[xr.Dataset]) -> tuple[str, str]:
    first = runs[0]
    published = {
        name: paper_value("online", first.experiment.removesuffix("-lotos-euros"), f"toa_{key}")
        for name, key in (("an RMSE", "rmse"), ("a bias", "bias"))
    }
    quoted = " and ".join(f"{n} of {v:g} µg/m³" for n, v in published.items() if np.isfinite(v))
    text = (
        f"Surface total organic aerosol (TOA), averaged from {period_text(first)}, under "
        f"{first.partitioning} partitioning: the control, each coupled run, and its bias and "
        "relative bias. Colours step by 1, 2, 5, so that small and large errors share a scale. "
        "Relative bias is left grey in clean air, where the control is below its colour scale. "
        f"The control's mean is {score(first, 'mean'):.3g} µg/m³. Over hourly values, "
        f"{'; '.join(map(error_text, runs))}."
    )
    paper = f" The paper's Approach 4, in LOTOS-EUROS, has {quoted}." if quoted else ""
    return f"Mean TOA and its bias in the experiment {first.experiment}", text + paper
