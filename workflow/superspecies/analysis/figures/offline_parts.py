"""What the offline figures share."""

import math
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from superspecies.analysis.style import new_figure
from superspecies.kernels.layout import Indices
from superspecies.tracers.tracer_set import TracerSet


class Captioned(NamedTuple):
    figure: Figure
    title: str
    caption: str


def literal(name: str) -> str:
    """A user's name, kept from being read as mathematics."""
    return name.replace("$", r"\$")


def panels(count: int, most_columns: int, row_height_in: float) -> tuple[Figure, list[Axes]]:
    columns = min(count, most_columns)
    rows = math.ceil(count / columns)
    figure = new_figure(rows * row_height_in + 0.6)
    return figure, [figure.add_subplot(rows, columns, i + 1) for i in range(count)]


def bin_positions(tracers: TracerSet, members: Indices) -> Indices:
    """Each tracer's bin, counted within its class."""
    bins = tracers.tracer_bin[members]
    return bins - np.searchsorted(tracers.bin_class, tracers.bin_class[bins])


def label_bins(axes: Axes, tracers: TracerSet, class_number: int, most: int = 6) -> None:
    """Label an axis of `bin_positions` by volatility, or else by number."""
    c_stars = [bin_.c_star_ug_m3 for bin_ in tracers.classes[class_number].bins]
    if all(c_stars):
        labels = [f"{math.log10(c):.2g}".replace("-", "−") for c in c_stars if c]
        axes.set_xlabel("log₁₀ C* (µg/m³)")
    elif None not in c_stars:
        labels = [f"{c:g}" for c in c_stars]
        axes.set_xlabel("C* (µg/m³)")
    else:
        labels = [str(number + 1) for number in range(len(c_stars))]
        axes.set_xlabel("Bin")
    step = math.ceil(len(labels) / most)
    axes.set_xticks(range(0, len(labels), step), labels[::step])
    axes.set_xlim(-0.6, len(labels) - 0.4)
