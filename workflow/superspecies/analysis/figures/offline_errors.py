"""Offline error against the number of superspecies: Figure 2, and the budget curve."""

from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from superspecies.analysis.figures.offline_parts import Captioned, literal, panels
from superspecies.analysis.paper import paper_value
from superspecies.analysis.style import (
    PALETTE,
    codec_colour,
    codec_label,
    codec_marker,
    new_figure,
)
from superspecies.codecs.names import split_name

SHOWN_PERCENT = (1e-2, 1e3)  # an exact codec, or one that runs away, must not flatten the rest


def rank_figure(sweep: pd.DataFrame) -> Captioned:
    figure, grid = panels(4, 2, 2.0)
    elbow = paper_value("figure_2", "elbow_rank")
    toa, classes = sweep[sweep.quantity == "TOA"], sweep[~sweep.quantity.isin(["TOA", "TOM"])]
    by_class = classes.groupby("quantity", sort=False)
    for column, own, total in zip(("rmse", "bias"), grid[:2], grid[2:], strict=True):
        for (_, rows), colour, marker in zip(by_class, cycle(PALETTE[:6]), cycle("os^vDP>")):
            own.plot(rows["rank"], rows[column], color=colour, marker=marker)
        total.plot(toa["rank"], toa[column], color="black", marker="o")
    figure.legend(grid[0].lines, [literal(name) for name, _ in by_class], loc="outside right upper")
    titles = ("(a) RMSE by class", "(b) Bias by class", "(c) RMSE of TOA", "(d) Bias of TOA")
    for axes, title in zip(grid, titles, strict=True):
        axes.set(title=title, xlabel="Superspecies per class", ylabel="µg/m³")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.axvline(elbow, color="0.6", linestyle=":", zorder=0)
        axes.axhline(0, color="0.6", linewidth=0.5, zorder=0)
    ours = ", ".join(f"{e:.2g} at {rank}" for rank, e in zip(toa["rank"], toa.rmse, strict=True))
    return Captioned(
        figure,
        "Figure 2. Round-trip error against superspecies per class",
        f"Approach 1 (nmf-pinv). The dotted line is the paper's choice, {elbow:g}, beyond which it "
        f"found little gain. The RMSE of TOA in µg/m³ is {ours}. The paper's is "
        f"{paper_value('table_1', 'TOA', 'rmse'):g} at 1 and "
        f"{paper_value('table_2', 'nmf-pinv', 'TOA'):g} at 3.",
    )


def budget_figure(curve: pd.DataFrame, tracer_count: int, caveat: str) -> Captioned:
    figure = new_figure(3.6)
    axes, errors = figure.add_subplot(), curve.toa_replay_nrmse_percent
    families = curve.codec.map(lambda name: split_name(name)[0])
    for family, rows in curve.groupby(families, sort=False):
        axes.plot(
            rows.advected,
            rows.toa_replay_nrmse_percent.clip(*SHOWN_PERCENT),
            color=codec_colour(family),
            marker=codec_marker(family),
            markersize=6,
            markeredgecolor="white",
            markeredgewidth=0.3,
            linestyle="-" if len(rows) > 1 else "",
            label=codec_label(family),
        )
    axes.set(xlabel=f"Advected tracers, in place of {tracer_count}", yscale="log")
    axes.set(ylabel="TOA RMSE in the replay (% of the mean)", xlim=(0, curve.advected.max() + 1))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.grid(color="0.9", linewidth=0.5)
    figure.legend(loc="outside right center")
    for advected, error in zip(curve.advected, errors, strict=True):
        if (shown := np.clip(error, *SHOWN_PERCENT)) == error:
            continue
        place, text = (advected, shown), f"↑ {error:.2g}" if error > shown else "↓"
        axes.annotate(text, place, (5, 0), textcoords="offset points", va="center", size=7)
    best = curve.assign(error=errors).sort_values(["advected", "error"])
    front = best[best.error < best.error.cummin().shift(fill_value=float("inf"))]
    steps = ", ".join(f"{r.error:.2g}% with {r.advected} ({r.codec})" for r in front.itertuples())
    beyond = "".join(
        f" {r.codec} lies beyond the axis, at {r.error:.2g}%, and is drawn at its end."
        for r in best[~best.error.between(*SHOWN_PERCENT)].itertuples()
    )
    return Captioned(
        figure,
        "How few tracers can be advected, and at what error",
        "Stored fields are moved by a steady wind, with the codec around every step and without. "
        "This replay forecasts how codecs rank in a coupled run; it is no substitute for one. "
        f"Codecs that remember keep their memory here. The best for each budget: {steps}.{beyond}"
        f" {caveat}".rstrip(),
    )
