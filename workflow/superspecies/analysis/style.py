"""The look that all figures share."""

from pathlib import Path

import matplotlib as mpl
from cycler import cycler
from matplotlib.figure import Figure

from superspecies.files import atomic_path

PAGE_WIDTH_IN = 7.2
# Okabe and Ito's palette, which colour-blind readers can tell apart.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#F0E442", "#000000")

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


def new_figure(height_in: float, width_in: float = PAGE_WIDTH_IN) -> Figure:
    return Figure(figsize=(width_in, height_in), layout="constrained")


def save_figure(figure: Figure, path: str | Path, provenance: str, dpi: int = 200) -> None:
    """Write the figure with a footer that says where its data came from."""
    figure.supxlabel(provenance, x=0.995, ha="right", fontsize=6.5, color="0.35", parse_math=False)
    with atomic_path(path) as scratch:
        figure.savefig(scratch, dpi=dpi)
