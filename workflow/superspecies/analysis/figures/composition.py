"""What each superspecies is made of."""

from itertools import cycle

import numpy as np
from matplotlib.lines import Line2D

from superspecies.analysis.figures.offline_parts import (
    Captioned,
    bin_positions,
    label_bins,
    literal,
    panels,
)
from superspecies.analysis.style import PALETTE, codec_colour, codec_label, codec_marker
from superspecies.codecs.linear import LinearCodec, columns_summing_to_one
from superspecies.codecs.memory import Memory


def profile_figure(codecs: list[LinearCodec]) -> Captioned:
    """The codecs share their parts: the first is ours, and any other the paper's."""
    tracers, parts = codecs[0].tracers_, codecs[0].parts_
    figure, grid = panels(len(parts), 4, 1.8)
    for codec in codecs:
        colour, marker = codec_colour(codec.name), codec_marker(codec.name)
        for axes, part, (_, decompression) in zip(grid, parts, codec.blocks(), strict=True):
            x, shares = bin_positions(tracers, part.tracers), columns_summing_to_one(decompression)
            for column, style in zip(np.argsort(x @ shares), cycle(("-", "--", ":"))):
                axes.plot(x, shares[:, column], ls=style, lw=1, c=colour, marker=marker, ms=3)
            axes.axhline(0, color="0.6", linewidth=0.5, zorder=0)
            axes.set_title(literal(part.name))
            label_bins(axes, tracers, part.class_number)
    for axes in grid[::4]:
        axes.set_ylabel("Share of the mass")
    handles = [
        Line2D([], [], color=codec_colour(c.name), marker=codec_marker(c.name)) for c in codecs
    ]
    figure.legend(handles, [codec_label(c.name) for c in codecs], loc="outside upper left", ncols=2)
    beside = " The paper's own matrices, fitted to LOTOS-EUROS, are drawn beside ours."
    return Captioned(
        figure,
        "The composition of Approach 4's superspecies",
        "Each line is one superspecies: a column of the decompression matrix, scaled to sum to "
        "one. The solid line is the one whose mass lies in the lower bins. Whatever a cell held, "
        f"it comes back as a mixture of its panel's lines.{beside if codecs[1:] else ''}",
    )


def memory_figure(codec: Memory) -> Captioned:
    tracers = codec.tracers_
    figure, grid = panels(len(codec.parts_), 4, 1.9)
    for number, (axes, part) in enumerate(zip(grid, codec.parts_, strict=True)):
        slots = codec.group_part_[codec.slot_group_] == number
        groups = np.flatnonzero(codec.group_part_ == number)
        for group, colour in zip(groups, cycle(PALETTE)):
            own = np.flatnonzero(codec.slot_group_[slots] == group)
            axes.axvspan(own[0] - 0.47, own[-1] + 0.47, color=colour, alpha=0.15, linewidth=0)
            axes.plot(codec.spread_[group, slots], color=colour, marker="o", markersize=3)
        axes.axhline(0, color="0.6", linewidth=0.5, zorder=0)
        axes.set_title(literal(part.name))
        label_bins(axes, tracers, part.class_number)
    for axes in grid[::4]:
        axes.set_ylabel("W: share of fresh mass")
    counts = zip(codec.parts_, np.bincount(codec.group_part_), strict=True)
    return Captioned(
        figure,
        f"The groups of {codec.family}-{codec.advected_}",
        "Each shaded band is one group, advected as the sum of its bins. The "
        "line of the same colour is its row of W, which spreads the mass that a cell's own earlier "
        "composition does not account for. It sums to one within its band and to zero within each "
        f"other band. Groups per class: {', '.join(f'{part.name} {n}' for part, n in counts)}.",
    )
