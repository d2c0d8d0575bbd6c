"""How saturation concentrations depend on temperature."""

import numpy as np
from numpy.typing import NDArray

GAS_CONSTANT_J_MOL_K = 8.3144
REFERENCE_K = 298.0
# Without a seed, clean air would hold no aerosol at all. LOTOS-EUROS uses the same floor.
LEAST_ABSORBING_UG_M3 = 1e-4


def volatility_factor(enthalpy_kj_mol: float, temperature_k: NDArray[np.float64]) -> NDArray:
    """C*(T) / C*(298 K), by Clausius-Clapeyron without the 298/T prefactor, as in LOTOS-EUROS."""
    scale_k = 1e3 * enthalpy_kj_mol / GAS_CONSTANT_J_MOL_K
    return np.exp(scale_k / REFERENCE_K - scale_k / temperature_k)
