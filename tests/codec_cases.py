"""Synthetic tracer sets, fields and fitted codecs that the codec and export tests share."""

import warnings
from functools import cache

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from superspecies import load_tracers, make_codec
from superspecies.codecs.catalogue import FAMILIES
from superspecies.tracers.description import build_tracers

VOLATILE = {"molar_mass_g_mol": 150, "enthalpy_kj_mol": 30}
SETS = {
    "vbs": load_tracers("lotos-euros"),
    "one-phase bins": build_tracers(
        {
            "name": "ragged",
            "classes": {
                "A": {
                    "gas": [None, "ag1", "ag2", "ag3", "ag4"],
                    "particle": ["ap0", "ap1", "ap2", "ap3", None],
                    "c_star_ug_m3": [0, 1, 10, 100, 1e6],
                    **VOLATILE,
                },
                "B": {"gas": "bg{1..4}", "c_star_ug_m3": [1, 10, 100, 1000], **VOLATILE},
                "C": {"particle": "lone"},
            },
        },
        [],
    ),
    "no gas": build_tracers(
        {
            "name": "sizes",
            "classes": {"dust": {"particle": "d{1..5}"}, "salt": {"particle": "s{1..4}"}},
        },
        [],
    ),
}
FITTED_FAMILIES = sorted(set(FAMILIES) - {"published"})
_QUICK = {"starts": 1, "samples": 200, "max_iter": 100, "max_epochs": 1}


def quick_codec(name, tracers):
    codec = make_codec(name, tracers)
    return codec.set_params(**{k: v for k, v in _QUICK.items() if k in codec.get_params()})


def smooth_field(tracers, seed=0, shape=(2, 9, 11)):
    """Three profiles in varying amounts, with some noise."""
    rng = np.random.default_rng(seed)
    profiles = np.random.default_rng(99).lognormal(-2, 1, (3, len(tracers)))
    values = rng.lognormal(0, 1, (*shape, 3)) @ profiles
    return values * rng.lognormal(0, 0.2, values.shape)


@cache
def fitted(name, set_name="vbs", gaps=False):
    """With `gaps`, training never sees the first class, nor every fifth tracer."""
    tracers = SETS[set_name]
    values = smooth_field(tracers)
    if gaps:
        values[..., tracers.tracer_class == 0] = values[..., ::5] = 0
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return quick_codec(name, tracers).fit(values)


def hard_cells(tracers, seed, least_exponent=-300):
    """Empty cells, each tracer alone, sparse cells, and cells that span every magnitude."""
    rng, size = np.random.default_rng(seed), len(tracers)
    ordinary = rng.lognormal(0, 2, (100, size))
    cells = np.concatenate(
        [
            np.zeros((10, size)),
            np.eye(size),
            np.eye(size) * 10.0**least_exponent,
            ordinary,
            ordinary * (rng.random(ordinary.shape) < 0.3),
            rng.uniform(1, 9, (100, size)) * 10.0 ** rng.uniform(least_exponent, 6, (100, 1)),
            10.0 ** rng.uniform(least_exponent, 6, (100, size)),
        ]
    )
    return rng.permutation(cells)
