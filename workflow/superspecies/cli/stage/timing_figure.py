"""Draw Figure 8."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import pandas as pd

from superspecies.analysis.captions import write_caption
from superspecies.analysis.figures.timing import timing_figure
from superspecies.analysis.paper import paper_value
from superspecies.analysis.style import save_figure


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--table", required=True, type=Path)
    parser.add_argument("--fit", required=True, type=Path)
    parser.add_argument("--dpi", required=True, type=int)
    parser.add_argument("-o", "--output", required=True, type=Path)


def run(arguments: Namespace) -> None:
    timings = pd.read_csv(arguments.table)
    provenance = f"Synthetic fields; one thread of {timings['hardware'][0]}"
    figure = timing_figure(timings, pd.read_csv(arguments.fit))
    save_figure(figure, arguments.output, provenance, arguments.dpi)
    coarse, highres = (paper_value("timing", g, "percent_of_vbs") for g in ("coarse", "highres"))
    write_caption(
        arguments.output,
        "Figure 8. The cost of advection",
        "Top: a host's background tracers alone, with the VBS tracers, and with superspecies in "
        "their place. Hatching is the codec's own cost; percentages are of the VBS case, for "
        "advection alone and then with the codec. The paper times advection alone, and finds "
        f"{coarse:.0f}% on its coarse grid and {highres:.0f}% on its fine one. Bottom: advection "
        f"against tracer count. Medians and ranges of {timings['repeats'][0]} repeats. "
        f"{provenance}.",
    )
