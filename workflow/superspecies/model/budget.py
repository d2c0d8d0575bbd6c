"""The mass budget of each class. Every term is summed where it happens; none is a remainder."""

import numpy as np

from superspecies.kernels.compiling import inlined, kernel
from superspecies.kernels.lanes import Lanes, Rows, rows, splat
from superspecies.kernels.layout import Array, Indices

# What each term does to the mass in the domain.
SIGNS = {
    "emitted": 1,
    "formed": 1,  # from precursors, and by ageing
    "aged": -1,
    "dry_deposited": -1,
    "wet_deposited": -1,
    "left_domain": -1,
    "changed_by_codec": 1,
}
EMITTED, FORMED, AGED, DRY, WET, LEFT, CODEC = range(len(SIGNS))
TERMS = len(SIGNS)
KG_PER_UG = 1e-9


@inlined
def book(ledger: Rows, class_number: int, term: int, mass_ug: Lanes) -> None:
    """Add to one latitude's ledger, which is shaped (class, term, 8)."""
    ledger[class_number * TERMS + term] += mass_ug


@inlined
def span_total(tile: Rows, spans: Indices, span: int) -> Lanes:
    total = splat(0.0)
    for row in range(spans[span, 0], spans[span, 1]):
        total += tile[row]
    return total


@kernel
def _add_masses(q: Array, air: Array, spans: Indices, masses: Array) -> None:
    per_latitude = q.shape[0] // masses.shape[0]
    for block in range(q.shape[0]):
        for z in range(q.shape[1]):
            for span in range(spans.shape[0]):
                mass = span_total(rows(q, block, z), spans, span) * rows(air, block, z)[0]
                rows(masses, block // per_latitude)[spans[span, 2]] += mass


def class_masses_ug(q: Array, air_kg: Array, spans: Indices, ny: int) -> Array:
    """The mass in the tiles `q`, shaped (latitude, class, 8); `spans` is (phase, class, 3)."""
    masses = np.zeros((ny, spans.shape[1], q.shape[-1]))
    _add_masses(q, air_kg, spans.reshape(-1, 3), masses)
    return masses


def budget_columns(ledgers: Array, final_ug: Array) -> dict[str, Array]:
    """The terms of a run from clean air, in kg per class, and how nearly they close."""
    terms, final_kg = (KG_PER_UG * ug.sum(axis=-1).sum(axis=0) for ug in (ledgers, final_ug))
    gap = terms @ np.array(list(SIGNS.values())) - final_kg
    supplied = terms[:, EMITTED] + terms[:, FORMED] + np.maximum(terms[:, CODEC], 0)
    columns = {f"{name}_kg": terms[:, term] for term, name in enumerate(SIGNS)}
    return columns | {"final_kg": final_kg, "relative_gap": gap / np.maximum(supplied, 1e-300)}
