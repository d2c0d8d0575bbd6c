"""All the processes that act within a column, run while a block of columns is in cache."""

from typing import NamedTuple

import numpy as np

from superspecies.kernels.compiling import kernel
from superspecies.kernels.lanes import rows
from superspecies.kernels.layout import Array, Indices
from superspecies.model.processes.chemistry import Chemistry, react
from superspecies.model.processes.dry_deposition import DryDeposition, deposit
from superspecies.model.processes.emission import Emission, emit
from superspecies.model.processes.mixing import mix
from superspecies.model.processes.partitioning import Partitioning, partition
from superspecies.model.processes.remapping import remap
from superspecies.model.processes.wet_deposition import WetDeposition, scavenge

OPERATORS = (
    "remapping",
    "chemistry",
    "chemistry over two steps",
    "partitioning",
    "mixing",
    "dry deposition",
    "wet deposition",
    "emission",
)
REMAP, REACT, REACT_TWICE, PARTITION, MIX, DRY, WET, EMIT = range(len(OPERATORS))

# LOTOS-EUROS's order: chemistry, mixing, dry and wet deposition, advection, emission, and back.
_OPENING = np.array([REMAP, REACT, PARTITION, MIX, DRY, WET])
_EMISSION = np.array([EMIT])
_TURNING = np.array([WET, DRY, MIX, REACT_TWICE, PARTITION, MIX, DRY, WET])
_CLOSING = np.array([WET, DRY, MIX, REACT, PARTITION])


def operators_after(advections: int, steps: int) -> Indices:
    """What acts on the columns once this many of the hour's advection calls are done."""
    if advections in (0, steps):
        return _CLOSING if advections else _OPENING
    return _EMISSION if advections % 2 else _TURNING


class Coefficients(NamedTuple):
    """Frozen for an hour."""

    air_kg: Array  # tiles; zero beyond the domain, so that padding never enters the budget
    remapping: tuple[Array, Array]
    chemistry: Chemistry
    partitioning: Partitioning
    mixing: Array
    dry_deposition: DryDeposition
    wet_deposition: WetDeposition
    emission: Emission


@kernel
def run_operators(
    q: Array, first_block: int, operators: Indices, c: Coefficients, ledgers: Array
) -> None:
    """Apply operators in order to the tiles `q`, which start at block `first_block` of the grid."""
    per_latitude = c.air_kg.shape[0] // ledgers.shape[0]
    for local in range(q.shape[0]):
        block = first_block + local
        air, ledger = rows(c.air_kg, block), rows(ledgers, block // per_latitude)
        for i in range(operators.size):
            operator = operators[i]
            if operator == REMAP:
                remap(q, local, block, *c.remapping)
            elif operator == PARTITION:
                partition(q, local, block, c.partitioning)
            elif operator == MIX:
                mix(q, local, block, c.mixing)
            elif operator == DRY:
                deposit(q, local, block, air, ledger, c.dry_deposition)
            elif operator == WET:
                scavenge(q, local, block, air, ledger, c.wet_deposition)
            elif operator == EMIT:
                emit(q, local, block, air, ledger, c.emission)
            else:
                react(q, local, block, air, ledger, c.chemistry, operator == REACT_TWICE)
