"""Oxidation of precursors into the VBS, and OH ageing of its gases."""

from typing import NamedTuple

import numpy as np

from superspecies.kernels.compiling import inlined
from superspecies.kernels.lanes import Lanes, Rows, rows, splat
from superspecies.kernels.layout import Array, Indices
from superspecies.model.budget import AGED, FORMED, book
from superspecies.model.conditions import Conditions
from superspecies.model.mechanism import Mechanism
from superspecies.model.processes.oxidants import oxidants_per_cm3
from superspecies.model.tiling import tiled


class Chemistry(NamedTuple):
    ageing: Indices  # (reaction, 6): span of the reactant gases, span of the products
    ageing_yield: Array
    products: Indices  # (precursor, 3): span of the gases formed
    yields: Array  # (precursor, bin, 2): at low NOx, and the change toward high NOx
    cells: (
        Array  # tiles: share reacting in a step, by ageing reaction and precursor; high-NOx share
    )


def _rate(constants: list[float], per_kelvin: Array) -> Array | float:
    prefactor, scale_k = constants
    return prefactor * np.exp(scale_k * per_kelvin) if scale_k else prefactor


def prepare_chemistry(mechanism: Mechanism, now: Conditions) -> Chemistry:
    oxidants, per_kelvin = oxidants_per_cm3(now), 1 / now.temperature_k
    # A class ages itself before another feeds it, so that nothing reacts twice in one step.
    ageing = sorted(mechanism.ageing.items(), key=lambda item: item[0] != item[1]["product"])
    precursors = mechanism.precursors.values()
    losses_per_s = [reaction["rate_cm3_s"] * oxidants["OH"] for _, reaction in ageing] + [
        sum(_rate(rate, per_kelvin) * oxidants[name] for name, rate in precursor["rates"].items())
        for precursor in precursors
    ]
    reacting = [-np.expm1(-now.step_s * loss) for loss in losses_per_s]
    with_no, with_ho2 = (
        _rate(mechanism.branching[name], per_kelvin) * oxidants[name] for name in ("NO", "HO2")
    )
    yields = np.zeros((len(precursors), len(mechanism.tracers.bins), 2))
    for table, precursor in zip(yields, precursors, strict=True):
        low, high = np.array([precursor["low_nox_yields"], precursor["high_nox_yields"]])
        table[: len(low)] = np.c_[low, high - low] / precursor["chain_length"]
    return Chemistry(
        np.array([mechanism.span(name) + mechanism.span(r["product"]) for name, r in ageing]),
        np.array([reaction["mass_yield"] for _, reaction in ageing]),
        np.array([mechanism.span(precursor["class"]) for precursor in precursors]),
        yields,
        tiled(np.broadcast_arrays(*reacting, with_no / (with_no + with_ho2))),
    )


@inlined
def _over_steps(share: Lanes, double: bool) -> Lanes:
    return share * (2.0 - share) if double else share


@inlined
def react(
    q: Array, local: int, block: int, air: Rows, ledger: Rows, c: Chemistry, double: bool
) -> None:
    """React for one step, or two."""
    reactions, precursors = c.ageing.shape[0], c.products.shape[0]
    for z in range(q.shape[1]):
        x, cell = rows(q, local, z), rows(c.cells, block, z)
        for r in range(reactions):
            share, aged = _over_steps(cell[r], double), splat(0.0)
            shift, gain = c.ageing[r, 3] - c.ageing[r, 0] - 1, c.ageing_yield[r]
            for gas in range(c.ageing[r, 0] + 1, c.ageing[r, 1]):
                reacted = x[gas] * share
                x[gas] -= reacted
                x[gas + shift] += reacted * gain
                aged += reacted
            book(ledger, c.ageing[r, 2], AGED, aged * air[z])
            book(ledger, c.ageing[r, 5], FORMED, aged * gain * air[z])
        high_nox = cell[reactions + precursors]
        for p in range(precursors):
            row, first = q.shape[2] - precursors + p, c.products[p, 0]
            reacted, formed = x[row] * _over_steps(cell[reactions + p], double), splat(0.0)
            x[row] -= reacted
            for k in range(c.products[p, 1] - first):
                product = reacted * (c.yields[p, k, 0] + high_nox * c.yields[p, k, 1])
                x[first + k] += product
                formed += product
            book(ledger, c.products[p, 2], FORMED, formed * air[z])
