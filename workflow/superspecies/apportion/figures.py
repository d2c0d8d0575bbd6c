"""Figures of the apportionment: S1 and S3 to S5 of Qiao et al. (2023), and a sample's own."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from superspecies.analysis.style import PALETTE, new_figure
from superspecies.apportion.library import CLASSES
from superspecies.apportion.methods import METHODS

_COLOURS = {
    **dict(zip(CLASSES, PALETTE, strict=False)),
    **dict(zip(METHODS, ("0.75", PALETTE[4], PALETTE[0]), strict=True)),
    "anthropogenic": PALETTE[1],
    "biogenic": PALETTE[2],
    "unassigned": "0.6",
    "macro": "black",
    "count": PALETTE[5],
    "signal": PALETTE[0],
    "mass_ug_m3": PALETTE[3],
}
_NAMES = {
    "count": "species count",
    "mass_ug_m3": "mass (µg/m³)",
    "f1": "F1",
    "share_percent": "share (%)",
}


def _grouped_bars(
    axes: Axes, table: pd.DataFrame, x: str, series: str, y: str
) -> dict[tuple[str, str], float]:
    """Draw bars, with whiskers where there are `low` and `high`; return their positions."""
    categories = list(table[x].unique())
    width = 0.8 / table[series].nunique()
    positions: dict[tuple[str, str], float] = {}
    for index, (name, rows) in enumerate(table.groupby(series, sort=False)):
        centres = [categories.index(value) - 0.4 + (index + 0.5) * width for value in rows[x]]
        axes.bar(centres, rows[y], width, color=_COLOURS[name], label=_NAMES.get(name, name))
        if "low" in rows:
            axes.vlines(centres, rows["low"], rows["high"], color="black", linewidth=0.8)
        positions |= {(name, value): at for value, at in zip(rows[x], centres, strict=True)}
    axes.set_xticks(range(len(categories)), categories)
    axes.set_ylabel(_NAMES.get(y, y))
    return positions


def _legend_above(figure: Figure, axes: Axes) -> None:
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=5)


def _share_bars(axes: Axes, shares: pd.DataFrame, series: str) -> None:
    intervals = shares.rename(columns={"low_percent": "low", "high_percent": "high"})
    _grouped_bars(axes, intervals, "precursor", series, "share_percent")
    axes.tick_params(axis="x", labelsize=7)


def _vbs_bars(axes: Axes, vbs: pd.DataFrame) -> None:
    bases = [b for b in ("mass_ug_m3", "signal") if b in vbs and vbs[b].sum() > 0]
    bins = vbs["c_star_298k_ug_m3"].str.removesuffix(".0").replace({"0.01": "≤0.01"})
    _grouped_bars(axes, vbs.assign(bin=bins), "bin", "origin", [*bases, "count"][0])
    axes.set_xlabel(f"C* at 298 K (µg/m³), by {vbs['volatility_formula'].iloc[0]}")


def overlap_figure(overlaps: pd.DataFrame) -> Figure:
    """Figure S1, as an UpSet plot: a Venn diagram of four sets cannot be drawn to scale."""
    figure = new_figure(3.2)
    bars, grid = figure.subplots(2, sharex=True, height_ratios=[2.2, 1])
    bars.bar_label(bars.bar(overlaps.index, overlaps["formulas"], color="0.45"))
    bars.set(ylabel="formulas", xticks=[], title="Formulas with each combination of precursors")
    for row, name in enumerate(CLASSES):
        colours = np.where(overlaps[name], _COLOURS[name], "0.9")
        grid.scatter(overlaps.index, np.full(len(overlaps), row), c=colours, s=45)
    totals = [f"{name} ({overlaps.loc[overlaps[name], 'formulas'].sum()})" for name in CLASSES]
    grid.set(yticks=range(len(CLASSES)), yticklabels=totals, ylim=(len(CLASSES) - 0.5, -0.5))
    grid.spines[:].set_visible(False)
    grid.tick_params(length=0)
    return figure


def scores_figure(scores: pd.DataFrame, single_trees: pd.DataFrame) -> Figure:
    figure = new_figure(5.0)
    for axes, measure in zip(figure.subplots(3), ("precision", "recall", "f1"), strict=True):
        mean, spread = scores[measure], scores[f"{measure}_sd"].fillna(0)
        table = scores.assign(low=mean - spread, high=mean + spread)
        at = _grouped_bars(axes, table, "precursor", "method", measure)
        keys = zip(single_trees["method"], single_trees["precursor"], strict=True)
        beside = [at[key] + 0.06 for key in keys]
        axes.plot(beside, single_trees[measure], "k.", ms=2, alpha=0.6, label="single trees")
        axes.set_ylim(0, 1.05)
    _legend_above(figure, axes)
    return figure


def confusion_figure(confusion: pd.DataFrame) -> Figure:
    figure = new_figure(2.7)
    panels = figure.subplots(1, len(METHODS), sharey=True)
    for axes, (method, rows) in zip(panels, confusion.groupby("method", sort=False), strict=True):
        counts = rows.drop(columns=["method", "true_class"])
        fractions = counts.div(counts.sum(axis=1), axis=0).to_numpy()
        axes.imshow(fractions, cmap="Blues", vmin=0, vmax=1)
        for (row, column), count in np.ndenumerate(counts):
            colour = "white" if fractions[row, column] > 0.6 else "black"
            axes.text(column, row, f"{count:.0f}", ha="center", va="center", color=colour)
        axes.set_xticks(range(counts.shape[1]), counts.columns, rotation=40, ha="right")
        axes.set(title=method, xlabel="predicted", yticks=range(len(CLASSES)), yticklabels=CLASSES)
    panels[0].set_ylabel("true")
    return figure


def shares_figure(shares: pd.DataFrame) -> Figure:
    """Figure S4: a row for each sample, by count on the left and by signal on the right."""
    samples = shares.groupby("sample", sort=False)
    figure = new_figure(0.5 + 1.9 * len(samples))
    panels = figure.subplots(len(samples), 2, sharey=True, squeeze=False)
    for pair, (name, rows) in zip(panels, samples, strict=True):
        for axes, basis in zip(pair, ("count", "signal"), strict=True):
            if (rows["basis"] == basis).any():
                _share_bars(axes, rows[rows["basis"] == basis], "method")
                axes.set_title(f"{name}, by {_NAMES.get(basis, basis)}")
            else:
                axes.set_axis_off()
    _legend_above(figure, panels[0, 0])
    return figure


def tree_count_figure(scores: pd.DataFrame) -> Figure:
    figure = new_figure(2.8)
    axes = figure.subplots()
    for name, rows in scores.sort_values("trees", kind="stable").groupby("precursor", sort=False):
        spread = rows["f1_sd"].fillna(0)
        axes.errorbar(rows["trees"], rows["f1"], spread, fmt="o-", color=_COLOURS[name], label=name)
    axes.set(xlabel="number of trees", ylabel="F1", ylim=(0, 1.02), xticks=scores["trees"].unique())
    _legend_above(figure, axes)
    return figure


def vbs_figure(vbs_by_sample: Mapping[str, pd.DataFrame]) -> Figure:
    figure = new_figure(0.5 + 1.7 * len(vbs_by_sample))
    panels = figure.subplots(len(vbs_by_sample), squeeze=False)[:, 0]
    for axes, (name, vbs) in zip(panels, vbs_by_sample.items(), strict=True):
        _vbs_bars(axes, vbs)
        axes.set_title(name)
    _legend_above(figure, panels[0])
    return figure


def sample_figure(shares: pd.DataFrame, vbs: pd.DataFrame) -> Figure:
    figure = new_figure(3.0)
    left, right = figure.subplots(1, 2)
    if not shares.empty:
        _share_bars(left, shares, "basis")
        left.legend()
    left.set_title("Precursors, with 95% intervals")
    _vbs_bars(right, vbs)
    right.set_title("Volatility")
    right.legend()
    return figure
