"""The look that all figures share."""

from pathlib import Path

import matplotlib as mpl
from cycler import cycler
from matplotlib.figure import Figure

from superspecies.codecs.names import split_name
from superspecies.files import atomic_path

PAGE_WIDTH_IN = 7.2
# Okabe and Ito's palette, which colour-blind readers can tell apart.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#F0E442", "#000000")
# Colour, marker and label of each codec family. Alike colours differ in marker.
_CODECS = {
    "memory": ("#0072B2", "o", ""),
    "memory-phase": ("#56B4E9", "s", ""),
    "nmf-phase": ("#D55E00", "D", " (Approach 4)"),
    "nmf-pinv": ("#CC79A7", "v", " (Approach 1)"),
    "nmf-nonneg": ("#882255", "^", " (Approach 2)"),
    "autoencoder": ("#332288", "X", " (Approach 3)"),
    "composition": ("#E69F00", "P", ""),
    "published": ("#661100", "d", " (the paper's matrices)"),
    "lumped": ("#009E73", "p", ""),
    "coarse-bins": ("#999933", "h", ""),
    "bin-totals": ("#777777", "*", ""),
    "identity": ("#000000", ".", ""),
}

mpl.rcParams.update(
    {
        "font.size": 8,
        "axes.titlesize": 8.5,
        "axes.titlelocation": "left",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.prop_cycle": cycler(color=PALETTE),
        "legend.frameon": False,
        "lines.linewidth": 1.2,
        "lines.markersize": 4,
    }
)


def codec_colour(name: str) -> str:
    return _CODECS[split_name(name)[0]][0]


def codec_marker(name: str) -> str:
    return _CODECS[split_name(name)[0]][1]


def codec_label(name: str) -> str:
    return name + _CODECS[split_name(name)[0]][2]


def new_figure(height_in: float, width_in: float = PAGE_WIDTH_IN) -> Figure:
    return Figure(figsize=(width_in, height_in), layout="constrained")


def save_figure(figure: Figure, path: str | Path, provenance: str, dpi: int = 200) -> None:
    """Write the figure with a footer that says where its data came from."""
    figure.supxlabel(provenance, x=0.995, ha="right", fontsize=6.5, color="0.35", parse_math=False)
    with atomic_path(path) as scratch:
        figure.savefig(scratch, dpi=dpi)
