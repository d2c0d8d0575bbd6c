"""Saturation concentration C*, in µg/m³, estimated from a molecule's formula."""

import numpy as np
from scipy.constants import R

DEFAULT_VOLATILITY = "stolzenburg-2018"
MODEL_TEMPERATURE_K = 298.0
MODEL_BINS_LOG10 = np.arange(-2, 4)  # those of the model's anthropogenic and biogenic classes

# n0, bC, bO, bCO and bN of Li et al. (2016) for CH, CHO, CHN and CHON molecules.
_LI_COEFFICIENTS = np.array(
    [
        [23.80, 0.4861, 0, 0, 0],
        [22.66, 0.4481, 1.656, -0.7790, 0],
        [24.59, 0.4066, 0, 0, 0.9619],
        [24.13, 0.3667, 0.7732, -0.07790, 1.114],
    ]
)


def _group_contribution(atoms: np.ndarray, b_o: float | np.ndarray, b_co: float) -> np.ndarray:
    c, _, n, o = atoms.T
    m = np.maximum(o - 3 * n, 0)  # oxygen outside nitrate groups
    return (25 - c) * 0.475 - m * b_o - 2 * b_co * c * m / (c + m) - 2.5 * n


def _stolzenburg(atoms: np.ndarray) -> np.ndarray:
    is_dimer = atoms[:, 0] > 10
    return _group_contribution(atoms, np.where(is_dimer, 1.17, 1.4), -0.3)


def _qiao(atoms: np.ndarray) -> np.ndarray:
    c, h, n, o = atoms.T
    hydrogen_rich = 10 * h >= 15 * c - 2 * o  # H/C >= 1.5 - 0.2 O/C, free of rounding
    hydrogen_poor = (25 - c) * 0.475 - 2.3 * np.maximum(o - 2 * n, 0)
    return np.where(hydrogen_rich, _group_contribution(atoms, 1.4, -0.3), hydrogen_poor)


def _li(atoms: np.ndarray) -> np.ndarray:
    c, _, n, o = atoms.T
    n0, b_c, b_o, b_co, b_n = _LI_COEFFICIENTS[(o > 0) + 2 * (n > 0)].T
    return (n0 - c) * b_c - o * b_o - 2 * b_co * c * o / (c + o) - n * b_n


# Each formula for log10 C*, and the temperature in K at which it holds.
VOLATILITY_FORMULAS = {
    DEFAULT_VOLATILITY: (_stolzenburg, 300.0),
    "donahue-2011": (lambda atoms: _group_contribution(atoms, 2.3, -0.3), 300.0),
    "mohr-2019": (lambda atoms: _group_contribution(atoms, 0.2, 0.9), 300.0),
    "qiao": (_qiao, 300.0),
    "li-2016": (_li, 298.0),
}


def log10_c_star(atoms: np.ndarray, name: str, temperature_k: float | None = None) -> np.ndarray:
    """By the named formula; at its own temperature unless another is given."""
    formula, reference_k = VOLATILITY_FORMULAS[name]
    value = formula(atoms)
    enthalpy_j_mol = 1000 * (129 - 5.7 * value)
    cooling = 1 / reference_k - 1 / (temperature_k or reference_k)
    return value + enthalpy_j_mol * cooling / (R * np.log(10))


def model_bin(atoms: np.ndarray, name: str) -> np.ndarray:
    """Index into MODEL_BINS_LOG10. The first bin takes all below; one past the last, all above."""
    return np.digitize(log10_c_star(atoms, name, MODEL_TEMPERATURE_K), MODEL_BINS_LOG10 + 0.5)
