"""Coupled error against advected tracers, and against the offline scores that forecast it."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, NullLocator

from superspecies.analysis.figures.online_series import log_percent_axis, shared_legend
from superspecies.analysis.online_tables import BASELINE
from superspecies.analysis.paper import paper_value
from superspecies.analysis.ranking import OFFLINE_SCORES, spearman
from superspecies.analysis.style import codec_colour, codec_label, codec_marker, new_figure
from superspecies.codecs.names import split_name

HEADLINE = "memory-8"
PARTITIONINGS = {"equilibrium": "Equilibrium", "lotos-euros": "LOTOS-EUROS's"}
TOP_EDGE = 0.955  # where runs that diverged are drawn, as a fraction of the axes' height
ERROR_LABEL = "Coupled TOA RMSE (% of the mean)"


def paper_point() -> tuple[float, float]:
    rmse, mean = (paper_value("online", "winter", key) for key in ("toa_rmse", "toa_mean"))
    return paper_value("tracers", "superspecies"), 100 * rmse / mean


def _sweeps(summary: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """For each partitioning, the experiment with the most codecs, indexed by codec."""
    sweeps = {}
    for partitioning, runs in summary.groupby("partitioning"):
        fullest = runs.groupby("experiment", sort=False).size().idxmax()
        sweeps[partitioning] = runs[runs["experiment"] == fullest].set_index("codec")
    return sweeps


def _mark(family: str) -> dict:
    label = codec_label(family) + (" (nearest prior art)" if family == "lumped" else "")
    return {
        "color": codec_colour(family),
        "marker": codec_marker(family),
        "markersize": {"*": 9, "p": 7.5, "D": 5}.get(codec_marker(family), 6),
        "markeredgecolor": "white",
        "markeredgewidth": 0.4,
        "label": label,
    }


def _error_axis(axes: Axes, finite: np.ndarray, any_diverged: bool) -> None:
    """A log scale, under a band for the runs that diverged."""
    log_percent_axis(axes)
    finite = finite[finite > 0] if (finite > 0).any() else np.array([1.0, 100.0])
    low, high = finite.min() / 1.8, finite.max() * 1.4
    axes.set_ylim(low, high * (high / low) ** (0.1 * any_diverged))
    steps = (1, 2, 5) if high / low < 2000 else (1,)
    ticks = np.outer(10.0 ** np.arange(-16, 9), steps).ravel()
    axes.yaxis.set_major_locator(FixedLocator(list(ticks[(ticks >= low) & (ticks <= high)])))
    axes.yaxis.set_minor_locator(NullLocator())
    if any_diverged:
        axes.axhspan(high, axes.get_ylim()[1], color="0.93", linewidth=0)
        axes.text(0.015, TOP_EDGE, "diverged", transform=axes.transAxes, va="center", color="0.3")


def _note(axes: Axes, text: str, point: tuple, offset: tuple, colour: str, **style: str) -> None:
    axes.annotate(
        text,
        point,
        offset,
        textcoords="offset points",
        ha="right" if offset[0] else "center",
        va="center",
        size=7,
        color=colour,
        bbox={"facecolor": "white", "alpha": 0.75, "linewidth": 0, "pad": 0.6},
        zorder=2.5,
        **style,  # type: ignore[arg-type]
    )


def _sweep_panel(axes: Axes, runs: pd.DataFrame) -> None:
    for family, members in runs.groupby(lambda codec: split_name(codec)[0], sort=False):
        stable = members[~members["diverged"]].sort_values("advected")
        width = 1.8 if family == "memory" else 1.0 if len(stable) > 1 else 0.0
        axes.plot("advected", "toa_nrmse_percent", data=stable, lw=width, zorder=3, **_mark(family))
    for advected, lost in runs[runs["diverged"]].groupby("advected"):
        for place, codec in enumerate(lost.index):
            x = advected * 1.07 ** (place - (len(lost) - 1) / 2)
            style = _mark(split_name(codec)[0])
            axes.plot(x, TOP_EDGE, lw=0, transform=axes.get_xaxis_transform(), **style)

    published = paper_point()
    label = "Sturm et al. (2023), different model"
    axes.plot(*published, "D", ms=8, mfc="none", mec="k", mew=1, zorder=4, label=label)
    _note(axes, f"paper: {published[1]:.0f}%", published, (-8, 0), "k")
    points = {
        codec: (run["advected"], run["toa_nrmse_percent"])
        for codec, run in runs[~runs["diverged"]].iterrows()
    }
    if "lumped" in points:
        text = f"lumped: {points['lumped'][1]:.0f}%"
        _note(axes, text, points["lumped"], (-7, 2), codec_colour("lumped"))
    if HEADLINE in points:
        text, colour = f"{HEADLINE}: {points[HEADLINE][1]:.1f}%", codec_colour(HEADLINE)
        if np.isfinite(gain := runs.loc[HEADLINE, "gain_over_nmf_phase"]):
            text += f"\n{BASELINE} is {gain:.3g}× that"
        axes.plot(*points[HEADLINE], "o", ms=10, mfc="none", mec=colour, zorder=4)
        _note(axes, text, points[HEADLINE], (0, -23), colour, weight="bold")


def tradeoff_figure(summary: pd.DataFrame) -> Figure:
    sweeps, figure = _sweeps(summary), new_figure(4.6)
    shown = pd.concat(sweeps.values())
    errors = np.r_[shown.loc[~shown["diverged"], "toa_nrmse_percent"], paper_point()[1]]
    fewest, most = min(shown["advected"].min(), 4), max(shown["advected"].max(), 29)
    panels = figure.subplots(1, len(sweeps), squeeze=False)[0]
    for letter, axes, (partitioning, runs) in zip("ab", panels, sweeps.items(), strict=False):
        _sweep_panel(axes, runs)
        _error_axis(axes, errors, shown["diverged"].any())
        axes.set_xscale("log")
        ticks = sorted({fewest, 4, 6, 8, 12, 16, 22, most})
        axes.set_xticks(ticks, map(str, ticks))
        axes.xaxis.set_minor_locator(NullLocator())
        axes.set(
            xlim=(fewest / 1.15, most * 1.2),
            xlabel=f"Tracers advected in place of {paper_value('tracers', 'organic'):.0f}",
            title=f"({letter}) {PARTITIONINGS[partitioning]} partitioning",
        )
    panels[0].set_ylabel(ERROR_LABEL)
    shared_legend(figure, fontsize=7)
    return figure


def tradeoff_caption(summary: pd.DataFrame) -> tuple[str, str]:
    panels = []
    for letter, (partitioning, runs) in zip("ab", _sweeps(summary).items(), strict=False):
        named = runs[runs.index.isin([HEADLINE, "lumped", BASELINE]) & ~runs["diverged"]]
        results = [
            f"{run.Index} {run.toa_nrmse_percent:.3g}% with {run.advected} tracers"
            for run in named.itertuples()
        ] + [f"{codec} diverged" for codec in runs.index[runs["diverged"]]]
        experiment = runs["experiment"].iloc[0]
        panels.append(
            f"({letter}) {experiment}, {partitioning} partitioning: {'; '.join(results)}."
        )
    advected, error = paper_point()
    return "Coupled error against advected tracers", (
        "The RMSE of hourly surface TOA in the test period, as a percentage of the control's mean. "
        f"Lines join the sizes of one codec. {' '.join(panels)} The open diamond is the paper's "
        f"result for Approach 4, {error:.0f}% with {advected:.0f} tracers. It comes from "
        "LOTOS-EUROS, a different model, so the like-for-like baseline is nmf-phase."
    )


def ranking_figure(paired: pd.DataFrame) -> Figure:
    experiments = list(paired.groupby("experiment", sort=False))
    figure = new_figure(2.4 * len(experiments) + 0.8)
    if not experiments:
        figure.text(0.5, 0.6, "Skipped: no experiment runs its training scenario.", ha="center")
        return figure
    coupled = paired["coupled"].to_numpy()
    rows = figure.subplots(len(experiments), len(OFFLINE_SCORES), squeeze=False)
    for panels, (experiment, runs) in zip(rows, experiments, strict=True):
        for axes, (name, label) in zip(panels, OFFLINE_SCORES.items(), strict=True):
            for _, run in runs.iterrows():
                style = _mark(split_name(run["codec"])[0]) | {"linestyle": "", "clip_on": False}
                y = run["coupled"]
                if np.isinf(y):
                    y, style["transform"] = TOP_EDGE, axes.get_xaxis_transform()
                axes.plot(min(run[name], 1000), y, **style)
            _error_axis(axes, coupled[np.isfinite(coupled)], np.isinf(coupled).any())
            axes.set_xscale("symlog", linthresh=0.1, linscale=0.5)
            axes.set_xticks([0, 0.1, 1, 10, 100, 1000], ["0", "0.1", "1", "10", "100", "≥1000"])
            axes.tick_params(labelsize=7)
            axes.set(xlim=(-0.03, 1300), xlabel=f"{label} (%)")
            axes.set_title(f"{experiment}: ρ = {spearman(runs, name):.2f}".replace("-0.", "−0."))
        panels[0].set_ylabel(ERROR_LABEL)
    shared_legend(figure, fontsize=7)
    return figure
