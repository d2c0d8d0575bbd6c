"""Coupled error in conditions that no codec was trained on or developed for."""

import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from superspecies.analysis.figures.online_series import (
    ERROR_LABEL,
    MOST_PERCENT,
    elapsed_days,
    growth_text,
    line_style,
    log_percent_axis,
    plot_error,
    shared_legend,
)
from superspecies.analysis.online import NEAR_FIRE_KM
from superspecies.analysis.online_tables import Pairs, by_experiment, near_fire, score
from superspecies.analysis.style import codec_marker, new_figure


def _longest(pairs: Pairs) -> list[xr.Dataset]:
    return max(by_experiment(pairs).values(), key=lambda runs: runs[0].sizes["time"])


def _burning(pairs: Pairs) -> list[xr.Dataset]:
    return next((runs for runs in by_experiment(pairs).values() if near_fire(runs[0])), [])


def _overview(axes: Axes, pairs: Pairs) -> None:
    experiments = list(by_experiment(pairs))
    codecs = list(dict.fromkeys(codec for _, codec in pairs))
    for (experiment, codec), scores in pairs.items():
        style = line_style(codec, codecs)
        x = experiments.index(experiment) + 0.6 * ((codecs.index(codec) + 0.5) / len(codecs) - 0.5)
        y = MOST_PERCENT if scores.diverged else score(scores, "nrmse_percent")
        face = style["color"] if style["linestyle"] == "-" else "white"
        axes.plot(x, y, marker=codec_marker(codec), markerfacecolor=face, **style)
        text = "diverged" if scores.diverged else f"{y:.0f}" if y >= 10 else f"{y:.1f}"
        axes.annotate(text, (x, y), (0, 4), textcoords="offset points", ha="center", size=6.5)
    log_percent_axis(axes)
    labels = [name.replace("-", "\n", 1) for name in experiments]
    axes.set_xticks(range(len(experiments)), labels)
    axes.margins(y=0.15)
    axes.set(xlim=(-0.5, len(experiments) - 0.5), title="(a) Test period", ylabel=ERROR_LABEL)


def robustness_figure(pairs: Pairs) -> Figure:
    longest, burning = _longest(pairs), _burning(pairs)
    rows = [["all", "all"], ["long", "long"], *([["domain", "near"]] if burning else [])]
    figure = new_figure(2.1 * len(rows) + 0.4)
    panels = figure.subplot_mosaic(rows)  # type: ignore[arg-type]
    plot_error(panels["long"], longest)
    panels["long"].set(title=f"(b) {longest[0].experiment}: every hour", ylabel=ERROR_LABEL)
    if burning:
        domain, near = panels["domain"], panels["near"]
        near.sharey(domain)
        plot_error(domain, burning)
        plot_error(near, burning, "fire")
        days = elapsed_days(burning[0])[burning[0].fire_mean.notnull().values]
        domain.axvspan(days[0], days[-1], color="0.92", zorder=0, label="the fire burns")
        domain.set(title=f"(c) {burning[0].experiment}: whole domain", ylabel=ERROR_LABEL)
        near.locator_params("x", nbins=5)
        near.set_title(f"(d) Within {NEAR_FIRE_KM} km of the fire, while it burns")
    _overview(panels["all"], pairs)
    shared_legend(figure)
    return figure


def robustness_caption(pairs: Pairs) -> tuple[str, str]:
    text = (
        "The RMSE of hourly surface TOA as a percentage of the control's mean: (a) over each "
        "experiment's test period, and (b) in every hour of the longest run. The relative RMSE in "
        f"its last quarter, over that in its second, is, for {growth_text(_longest(pairs))}."
    )
    if burning := _burning(pairs):
        errors = (
            f"{near_fire(s)['near_fire_toa_nrmse_percent']:.3g}% for {s.codec}" for s in burning
        )
        text += (
            f" (c, d) With an extra fire. Within {NEAR_FIRE_KM} km of it, while it burns, the RMSE "
            f"is {', '.join(errors)}, of the mean there."
        )
    return "Robustness of the coupled runs", f"{text} The paper has no such experiments."
