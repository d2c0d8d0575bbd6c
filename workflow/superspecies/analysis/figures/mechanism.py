"""Figure 1: the volatility basis sets and what feeds them, drawn from the mechanism's data."""

import textwrap

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch, Rectangle

from superspecies.analysis.figures.offline_parts import Captioned
from superspecies.analysis.style import PALETTE, new_figure
from superspecies.model.mechanism import Mechanism

FILLS = {"gas": "#D6EAF8", "particle": "#F6D8A8"}
AGEING_COLOUR = PALETTE[1]
WIDTH, HEIGHT = 0.76, 0.5  # of a tracer's box, in decades of C* and in phase rows
CLASS_PITCH = 2.3


def _arrow(axes: Axes, start: tuple, end: tuple, colour: str, style: str = "-|>") -> None:
    look = {"arrowstyle": style, "color": colour, "shrinkA": 0, "shrinkB": 0, "mutation_scale": 6}
    axes.annotate("", end, start, arrowprops=look | {"linewidth": 0.9})


def _sources(mechanism: Mechanism, name: str, bins: int) -> tuple[str, list[str]]:
    """What feeds a class, and the mass yield into each of its bins."""
    if name == mechanism.primary["class"]:
        return "Primary emissions", [f"{share:g}" for share in mechanism.primary["split"]]
    own = {key: p for key, p in mechanism.precursors.items() if p["class"] == name}
    if not own:
        parents = [key for key, r in mechanism.ageing.items() if r["product"] == name != key]
        return f"Ageing of {', '.join(parents)}", [""] * bins
    yields = np.array([p[f"{nox}_nox_yields"] for p in own.values() for nox in ("low", "high")])
    return f"Oxidation of {', '.join(own)}", [f"≤ {y:.2g}" if y else "" for y in yields.max(axis=0)]


def _rows(mechanism: Mechanism) -> dict[str, dict[str, float]]:
    """The height of each class's phases. Gases that age into the next class lie beside it."""
    rows = {}
    for number, name in enumerate(mechanism.tracers.class_names):
        leaves = mechanism.ageing.get(name, {"product": name})["product"] != name
        order = ("particle", "gas") if leaves else ("gas", "particle")
        rows[name] = {phase: -CLASS_PITCH * number - 0.95 * i for i, phase in enumerate(order)}
    return rows


def mechanism_figure(mechanism: Mechanism) -> Captioned:
    figure, rows, tracers = new_figure(5.2), _rows(mechanism), mechanism.tracers
    axes = figure.add_subplot()
    decades = {c.name: np.log10([b.c_star_ug_m3 or 0 for b in c.bins]) for c in tracers.classes}
    ticks = np.unique(np.concatenate(list(decades.values())))
    for name, own in decades.items():
        source, yields = _sources(mechanism, name, len(own))
        low, high = sorted(rows[name].values())
        axes.text(ticks[0] - 2.2, high, f"{name}, {2 * len(own)} tracers", weight="bold")
        axes.text(ticks[0] - 2.2, high - 0.15, textwrap.fill(source, 20), va="top", size=7)
        for x, mass_yield in zip(own, yields, strict=True):
            for phase, y in rows[name].items():
                corner = (x - WIDTH / 2, y - HEIGHT / 2)
                axes.add_patch(Rectangle(corner, WIDTH, HEIGHT, fc=FILLS[phase], ec="0.4", lw=0.5))
            axes.text(x, rows[name]["gas"], mass_yield, ha="center", va="center", size=7)
            _arrow(axes, (x, low + HEIGHT / 2), (x, high - HEIGHT / 2), "0.3", "<|-|>")
    for name, reaction in mechanism.ageing.items():
        product = reaction["product"]
        y, product_y = rows[name]["gas"], rows[product]["gas"]
        for x, product_x in zip(decades[name][1:], decades[product], strict=False):
            start, end = (x - WIDTH / 2, y), (product_x + WIDTH / 2, y)
            if product != name:
                start, end = (x, y - HEIGHT / 2), (product_x, product_y + HEIGHT / 2)
            _arrow(axes, start, end, AGEING_COLOUR)
    axes.set(xlim=(ticks[0] - 2.25, ticks[-1] + 0.5), ylim=(low - 0.6, 0.5), yticks=[])
    axes.set_xticks(ticks, [f"$10^{{{tick:g}}}$" for tick in ticks])
    axes.set_xlabel("Saturation concentration C* at 298 K (µg/m³)", x=0.6)
    axes.spines["left"].set_visible(False)
    axes.spines["bottom"].set_bounds(ticks[0], ticks[-1])
    handles = [
        Patch(fc=FILLS["gas"], ec="0.4", label="Gas, with its mass yield"),
        Patch(fc=FILLS["particle"], ec="0.4", label="Particle"),
        *axes.plot([], [], color="0.3", label="Partitioning"),
        *axes.plot([], [], color=AGEING_COLOUR, label="Ageing by OH"),
    ]
    axes.legend(handles=handles, loc="lower right")
    ageing = "; ".join(
        f"{name}, {r['rate_cm3_s']:g} cm³/s and {100 * (r['mass_yield'] - 1):.3g}%"
        for name, r in mechanism.ageing.items()
    )
    return Captioned(
        figure,
        "Figure 1. The volatility basis sets",
        f"The {len(tracers)} tracers in {len(tracers.classes)} classes, as in LOTOS-EUROS v2.2.1. "
        "Each box is a tracer. Numbers are the mass that enters a bin per unit of primary organic "
        "matter, or the largest yield among the class's precursors at high or low NOx. Ageing "
        f"lowers volatility by one bin, with these rate constants and gains of mass: {ageing}.",
    )
