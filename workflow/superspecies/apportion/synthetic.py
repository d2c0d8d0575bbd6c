"""A synthetic library and two synthetic samples, from a few oxidation rules.

They exercise the methods. They are no mechanism, and say nothing about real air.
"""

from itertools import product

import numpy as np
import pandas as pd

from superspecies.apportion.formulas import format_formula

# Changes in C, H, N and O.
_OH_ADDITION = (0, 1, 0, 3)  # + OH + O2
_BICYCLIC_ADDITION = (0, 1, 0, 5)  # + OH + 2 O2
_ABSTRACTION = (0, -1, 0, 2)  # - H + O2
_OZONOLYSIS = (0, -1, 0, 4)  # + O3 - OH + O2
_SECOND_OH_ADDITION = (0, 3, 0, 5)  # OH + O2 on the first generation's hydroperoxide
_SECOND_ABSTRACTION = (0, -3, 0, 3)  # - H + O2 on the first generation's carbonyl
_OXYGEN = np.array([0, 0, 0, 1])
_FRAGMENT = np.array([1, 2, 0, 0])
_RADICAL, _CARBONYL = (0, 0, 0, 0), (0, -1, 0, -1)
_ALCOHOL, _HYDROPEROXIDE, _NITRATE = (0, 1, 0, -1), (0, 1, 0, 0), (0, 0, 1, 1)

# For each class: precursors as (C, H), ways to a peroxy radical, most O added, most C lost.
_RULES = {
    "aromatic": ([(c, 2 * c - 6) for c in range(6, 10)], [_BICYCLIC_ADDITION], 6, 2),
    "aliphatic": (
        [(c, 2 * c + 2) for c in range(6, 13)] + [(6, 12), (10, 18)],
        [_ABSTRACTION, _SECOND_ABSTRACTION],
        4,
        0,
    ),
    "monoterpene": ([(10, 16)], [_OH_ADDITION, _OZONOLYSIS], 8, 3),
    "isoprene": ([(5, 8)], [_OH_ADDITION, _SECOND_OH_ADDITION], 4, 1),
}
_ENDINGS = {
    "synthetic-low-NOx": (_RADICAL, _CARBONYL, _ALCOHOL, _HYDROPEROXIDE),
    "synthetic-high-NOx": (_CARBONYL, _NITRATE),
}
_DIMERISING = ("aromatic", "monoterpene")
LIBRARY_FRACTION = 0.8
MOLECULES_PER_SAMPLE = 400
SAMPLE_MIXES = {
    "urban": {"aromatic": 0.4, "aliphatic": 0.35, "monoterpene": 0.15, "isoprene": 0.1},
    "forest": {"aromatic": 0.1, "aliphatic": 0.05, "monoterpene": 0.75, "isoprene": 0.1},
}


def oxidation_products() -> pd.DataFrame:
    """Every formula that the rules make, with its class and source."""
    rows = []
    for name, (precursors, starts, most_oxygen, most_lost) in _RULES.items():
        for (c, h), start, added in product(precursors, starts, range(most_oxygen + 1)):
            peroxy = np.array([c, h, 0, 0]) + start + added * _OXYGEN
            for lost, (source, endings) in product(range(most_lost + 1), _ENDINGS.items()):
                rows += [(peroxy - lost * _FRAGMENT + end, name, source) for end in endings]
            if name in _DIMERISING:
                rows.append((2 * (peroxy - _OXYGEN), name, "synthetic-low-NOx"))
    kept = [(format_formula(a), *rest) for a, *rest in rows if a[0] >= 4 and a[3] >= 2]
    table = pd.DataFrame(kept, columns=["formula", "precursor_class", "source"])
    return table.drop_duplicates(ignore_index=True)


def synthetic_library(seed: int) -> pd.DataFrame:
    """A random part of the formulas, so that the samples also hold some that it lacks."""
    products = oxidation_products()
    listed = products["formula"].drop_duplicates().sample(frac=LIBRARY_FRACTION, random_state=seed)
    return products[products["formula"].isin(listed)]


def synthetic_sample(name: str, seed: int) -> pd.DataFrame:
    """Nitrate clusters with log-normal signals, whose classes add up to the sample's mix."""
    random = np.random.default_rng([seed, list(SAMPLE_MIXES).index(name)])
    products = oxidation_products().drop_duplicates(["formula", "precursor_class"])
    signals = []
    for precursor, share in SAMPLE_MIXES[name].items():
        formulas = products.loc[products["precursor_class"] == precursor, "formula"].to_numpy()
        size = min(round(share * MOLECULES_PER_SAMPLE), len(formulas))
        signal = pd.Series(random.lognormal(size=size), random.choice(formulas, size, False))
        signals.append(1000 * share * signal / signal.sum())
    total = pd.concat(signals).groupby(level=0).sum().round(4)
    return pd.DataFrame({"ion": total.index + "(NO3)-", "signal": total, "source": "synthetic"})
