"""Figure 3: one class's volatility distribution at a few sites, before and after a round trip."""

from bisect import bisect_left

import numpy as np
from matplotlib.axes import Axes

from superspecies.analysis.figures.offline_parts import (
    Captioned,
    bin_positions,
    label_bins,
    literal,
)
from superspecies.analysis.paper import paper_numbers
from superspecies.analysis.style import codec_colour, codec_label, new_figure
from superspecies.archive.periods import elapsed_seconds
from superspecies.archive.reader import Archive
from superspecies.codecs.base import Codec
from superspecies.kernels.layout import Array
from superspecies.tracers.field import Field
from superspecies.tracers.tracer_set import PHASES, TracerSet

SNAPSHOT_AFTER_S = 36 * 3600  # the middle of the second test day, the day that the paper shows
PAPER_CLASS = "POA"


def snapshot(archive: Archive) -> Field:
    """The lowest levels on the second day, or halfway through a shorter period."""
    seconds, count = [*map(elapsed_seconds, archive.times or [])], len(archive.catalogue.entries)
    index = bisect_left(seconds, seconds[0] + SNAPSHOT_AFTER_S) if seconds else count
    index = index if index < count else count // 2
    surfaces = (field for field in archive.fields(max(index, 1)) if field.first_level == 0)
    first = next(surfaces)
    return next(surfaces) if index else first


def _bars(axes: Axes, tracers: TracerSet, name: str, values: Array, colour: str) -> None:
    number = tracers.class_names.index(name)
    stacked = np.zeros(len(tracers.classes[number].bins))
    for phase, fill in zip(reversed(PHASES), (colour, "white"), strict=True):
        if len(members := tracers.select(name, phase)):
            x, label = bin_positions(tracers, members), f"{phase} {values[members].sum():.4g}"
            axes.bar(x, values[members], bottom=stacked[x], fc=fill, ec=colour, label=label)
            stacked[x] += values[members]
    label_bins(axes, tracers, number, most=10)
    axes.use_sticky_edges = False
    axes.margins(y=0.3)  # room for the legend
    axes.legend(loc="upper left", ncols=2, columnspacing=1, handlelength=1)


def site_figure(codec: Codec, archive: Archive, sites: list[dict]) -> Captioned:
    tracers, field = codec.tracers_, snapshot(archive)
    cells = [archive.nearest_cell(site["longitude"], site["latitude"]) for site in sites]
    stored = np.array(
        [field.values[0][cell] if cell else np.full(len(tracers), np.nan) for cell in cells]
    )
    usable = ~np.isnan(stored[:, 0])
    stored = np.nan_to_num(stored)
    restored = codec.inverse_transform(codec.transform(stored))
    heaviest = max(tracers.class_names, key=lambda name: stored[:, tracers.select(name)].sum())
    name = PAPER_CLASS if PAPER_CLASS in tracers.class_names else heaviest

    figure, found = new_figure(4.4, max(7.2, 2.6 * len(sites))), []
    grid = figure.subplots(2, len(sites), sharey="col", squeeze=False)
    for i, site in enumerate(sites):
        top, bottom = grid[:, i]
        top.set_title(f"{literal(site['name'])}: model output")
        bottom.set_title(f"After {codec_label(codec.name)}")
        if not usable[i]:
            top.text(0.5, 0.5, "No data at this time", ha="center", transform=top.transAxes)
            found.append(f"{site['name']} has no data at this time")
            continue
        _bars(top, tracers, name, stored[i], "0.3")
        _bars(bottom, tracers, name, restored[i], codec_colour(codec.name))
        top.set_ylim(bottom=0)
        total = stored[i, tracers.select(name, "particle")].sum()
        found.append(f"{site['name']} has {total:.3g} µg/m³ of {name} particles")
    for axes in grid[:, 0]:
        axes.set_ylabel(f"{literal(name)} (µg/m³)")
    change = max(
        abs((restored - stored)[:, part.tracers].sum(axis=1)).max() for part in codec.parts_
    )
    theirs = " and ".join(f"{v:g} µg/m³ at {s}" for s, v in paper_numbers()["figure_3"].items())
    when = f" at {field.time[:16].replace('T', ' ')} UTC" if field.time else ""
    return Captioned(
        figure,
        f"Figure 3. The distribution of {name} before and after a round trip",
        f"The lowest level{when}, with each phase's total in the legend. {'; '.join(found)}. The "
        f"paper's POA was {theirs}. The round trip changes no class's gas or particle total at "
        f"these sites by more than {change:.1g} µg/m³: what it loses is the shape.",
    )
