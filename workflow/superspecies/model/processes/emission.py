"""Adding what is emitted. It all enters as gas, and condenses at the next partitioning."""

from typing import NamedTuple

import numpy as np

from superspecies.kernels.compiling import inlined
from superspecies.kernels.lanes import Rows, rows, splat
from superspecies.kernels.layout import Array
from superspecies.model.budget import EMITTED, KG_PER_UG, book
from superspecies.model.conditions import Conditions
from superspecies.model.mechanism import Mechanism
from superspecies.model.tiling import tiled


class Emission(NamedTuple):
    first_gas: int
    class_number: int
    split: Array
    added: Array  # tiles, µg/kg in two steps: POM in the two lowest layers, then surface precursors


def prepare_emission(
    mechanism: Mechanism, now: Conditions, surface_kg_s: dict[str, Array], smoke_kg_s: Array
) -> Emission:
    per_kg_s = 2 * now.step_s / (KG_PER_UG * now.layers.air_kg_m2[:2] * now.grid.area_m2)
    pom, *precursors = (surface_kg_s[name] * per_kg_s[0] for name in ("POM", *mechanism.precursors))
    first_gas, _, class_number = mechanism.span(mechanism.primary["class"])
    added = tiled([pom, smoke_kg_s * per_kg_s[1], *precursors])
    return Emission(first_gas, class_number, np.array(mechanism.primary["split"], float), added)


@inlined
def emit(q: Array, local: int, block: int, air: Rows, ledger: Rows, e: Emission) -> None:
    added, precursors = rows(e.added, block), e.added.shape[2] - 2
    for z in range(2):
        total = splat(0.0)
        for k in range(e.split.size):
            emitted = added[z] * e.split[k]
            rows(q, local, z)[e.first_gas + k] += emitted
            total += emitted
        book(ledger, e.class_number, EMITTED, total * air[z])
    for p in range(precursors):
        rows(q, local, 0)[q.shape[2] - precursors + p] += added[2 + p]
