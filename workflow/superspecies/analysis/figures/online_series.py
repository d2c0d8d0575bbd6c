"""Coupled runs against time: TOA at one site (Figure 6), and the error over the domain."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter

from superspecies.analysis.online_tables import Pairs, by_experiment, error_growth, period_text
from superspecies.analysis.paper import paper_value
from superspecies.analysis.style import codec_colour, codec_label, codec_marker, new_figure
from superspecies.codecs.names import split_name

SITE_EXPERIMENTS = {"summer": "trained on winter", "summer-retrained": "trained on summer"}
ERROR_LABEL = "TOA RMSE (% of the mean)"
MOST_PERCENT = 1e4  # a run that diverges leaves the plot here


def line_style(codec: str, codecs: list[str]) -> dict:
    """Sizes of one family share its colour, and differ in dashes."""
    family = [other for other in codecs if split_name(other)[0] == split_name(codec)[0]]
    dashes = ("-", "--", ":", "-.")[family.index(codec) % 4]
    return {"color": codec_colour(codec), "linestyle": dashes, "label": codec_label(codec)}


def shared_legend(figure: Figure, fontsize: float = 8) -> None:
    entries: dict = {}
    for axes in figure.axes:
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True):
            entries.setdefault(label, handle)
    if entries:
        figure.legend(
            entries.values(),
            entries,
            loc="outside upper center",
            ncols=4,
            fontsize=fontsize,
            columnspacing=1,
        )


def log_percent_axis(axes: Axes) -> None:
    axes.set_yscale("log")
    axes.yaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.grid(axis="y", color="0.92", linewidth=0.6)
    axes.set_axisbelow(True)


def elapsed_days(scores: xr.Dataset, times: str = "time") -> np.ndarray:
    return (scores[times].values - scores.time.values[0]) / np.timedelta64(1, "D")


@np.errstate(divide="ignore", invalid="ignore")
def plot_error(axes: Axes, runs: list[xr.Dataset], region: str = "hourly") -> None:
    """Each hour's RMSE over that hour's mean, in the domain or, as "fire", around the fire."""
    shown = []
    for scores in runs:
        percent = (100 * scores[f"{region}_rmse"] / scores[f"{region}_mean"]).values
        shown.append(np.where((percent > 0) & (percent < MOST_PERCENT), percent, np.nan))
        style = line_style(scores.codec, [run.codec for run in runs])
        axes.plot(elapsed_days(scores), shown[-1], linewidth=0.9, **style)
    if not np.isfinite(shown).any():
        axes.set_ylim(1, 100)
    log_percent_axis(axes)
    axes.margins(x=0)
    axes.set_xlabel("Days since the start")


def error_figure(pairs: Pairs) -> Figure:
    experiments = by_experiment(pairs)
    columns = min(len(experiments), 3)
    rows = -(-len(experiments) // columns)
    figure = new_figure(1.9 * rows + 0.5)
    for number, (name, runs) in enumerate(experiments.items()):
        shared = figure.axes[0] if number else None
        axes = figure.add_subplot(rows, columns, number + 1, sharey=shared)
        plot_error(axes, runs)
        tested = elapsed_days(runs[0], "test_time")
        axes.axvspan(tested[0], tested[-1], color="0.94", zorder=0, label="test period")
        axes.set_title(f"({chr(97 + number % 26)}) {name}")
        axes.set_ylabel("" if number % columns else ERROR_LABEL)
    shared_legend(figure)
    return figure


def growth_text(runs: list[xr.Dataset]) -> str:
    ratios = (
        f"{s.codec} {'diverged' if s.diverged else format(error_growth(s), '.2f')}" for s in runs
    )
    return f"{runs[0].experiment}: {', '.join(ratios)}"


def error_caption(pairs: Pairs) -> tuple[str, str]:
    ratios = "; ".join(map(growth_text, by_experiment(pairs).values()))
    return "Error against time", (
        "The RMSE of surface TOA over the domain in each hour, as a percentage of the control's "
        "mean in that hour. Runs start from clean air. The relative RMSE in a run's last quarter, "
        f"over that in its second, is: {ratios}. The paper reports no runaway error in 14 days."
    )


def _site_runs(pairs: Pairs) -> dict[str, list[xr.Dataset]]:
    """The paper's two summer experiments, or else the first that cover the site."""
    covering = by_experiment({pair: s for pair, s in pairs.items() if "site_TOA_control" in s})
    names = [name for name in SITE_EXPERIMENTS if name in covering] or list(covering)[:2]
    return {name: covering[name] for name in names}


def site_figure(pairs: Pairs) -> Figure:
    experiments = _site_runs(pairs)
    figure = new_figure(1.9 * len(experiments) + 0.5)
    if not experiments:
        figure.text(0.5, 0.6, "Skipped: the site lies outside every grid.", ha="center")
    for number, (name, runs) in enumerate(experiments.items()):
        shared = figure.axes[0] if number else None
        axes = figure.add_subplot(len(experiments), 1, number + 1, sharey=shared)
        times = runs[0].test_time.values
        axes.plot(times, runs[0].site_TOA_control, color="k", label="control")
        for scores in runs:
            axes.plot(
                times,
                scores.site_TOA_coupled * (np.nan if scores.diverged else 1),
                codec_marker(scores.codec),
                color=codec_colour(scores.codec),
                markersize=2.6,
                label=codec_label(scores.codec) + (", diverged" if scores.diverged else ""),
            )
        title = f"summer, {SITE_EXPERIMENTS[name]}" if name in SITE_EXPERIMENTS else name
        axes.set_title(f"({'ab'[number]}) {runs[0].site}: {title}", parse_math=False)
        axes.set_ylabel("Surface TOA (µg/m³)")
        locator = AutoDateLocator()
        axes.xaxis.set(major_locator=locator, major_formatter=ConciseDateFormatter(locator))
        axes.xaxis.get_offset_text().set_visible(False)
        axes.margins(x=0.01)
    if experiments:
        figure.axes[0].set_ylim(bottom=0)
        figure.axes[-1].set_xlabel("Time (UTC)")
    shared_legend(figure)
    return figure


def site_caption(pairs: Pairs) -> tuple[str, str]:
    experiments, site = _site_runs(pairs), next(iter(pairs.values())).site
    if not experiments:
        return f"TOA at {site}", "Skipped: the site lies outside every grid."
    worst = []
    for name, runs in experiments.items():
        for scores in (run for run in runs if not run.diverged):
            control, coupled = scores.site_TOA_control.values, scores.site_TOA_coupled.values
            at = abs(coupled - control).argmax()
            worst.append(f"{coupled[at]:.3g} for {control[at]:.3g} ({scores.codec}, {name})")
    paper = [paper_value("schoenbuch", "bsoa", run) for run in ("coupled", "control")]
    return f"TOA at {site}", (
        f"Hourly surface TOA in the cell that holds {site}, from "
        f"{period_text(next(iter(experiments.values()))[0])}. At its largest error, a coupled run "
        f"gives, in µg/m³: {'; '.join(worst)}. At Schönbuch on a summer night, the paper's winter "
        f"matrices give {paper[0]:g} µg/m³ of bSOA for the control's {paper[1]:g}."
    )
