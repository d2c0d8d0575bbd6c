"""Draw the figures of coupled runs. Each option names a figure to write."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from matplotlib.figure import Figure

from superspecies.analysis.captions import write_caption
from superspecies.analysis.figures.online_maps import map_caption, map_figure
from superspecies.analysis.figures.online_series import (
    error_caption,
    error_figure,
    site_caption,
    site_figure,
)
from superspecies.analysis.figures.robustness import robustness_caption, robustness_figure
from superspecies.analysis.online_tables import by_experiment, load_pairs, provenance
from superspecies.analysis.style import save_figure

FIGURES = {
    "site": (site_figure, site_caption),
    "error": (error_figure, error_caption),
    "robustness": (robustness_figure, robustness_caption),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--scores", required=True, nargs="+", type=Path)
    parser.add_argument("--maps", type=json.loads, default={}, help="JSON: experiment → file")
    for name in FIGURES:
        parser.add_argument(f"--{name}", type=Path)
    parser.add_argument("--dpi", required=True, type=int)


def run(arguments: Namespace) -> None:
    pairs = load_pairs(arguments.scores)

    def write(path: Path, figure: Figure, caption: tuple[str, str]) -> None:
        save_figure(figure, path, provenance(pairs), arguments.dpi)
        write_caption(path, caption[0], f"{caption[1]} {provenance(pairs)}")

    for experiment, path in arguments.maps.items():
        runs = by_experiment(pairs)[experiment]
        write(path, map_figure(runs), map_caption(runs))
    for name, (figure, caption) in FIGURES.items():
        if path := getattr(arguments, name):
            write(path, figure(pairs), caption(pairs))
