"""The partitioning-based compression that section 2.2 of Sturm et al. (2023) describes."""

from collections.abc import Iterator

import numpy as np

from superspecies.codecs.base import Codec, Guarantees
from superspecies.codecs.protocol import NO_CLASS, Ambient
from superspecies.errors import InputError
from superspecies.kernels.compiling import kernel
from superspecies.kernels.lanes import maximum, rows, splat
from superspecies.kernels.layout import Array, Indices
from superspecies.tracers.volatility import LEAST_ABSORBING_UG_M3, volatility_factor


@kernel
def _compress(tiles: Array, codes: Array, pairs: Indices) -> None:
    for tile in range(tiles.shape[0]):
        x, h = rows(tiles, tile), rows(codes, tile)
        aerosol = splat(0.0)
        for k in range(pairs.shape[0]):
            gas = x[pairs[k, 0]] if pairs[k, 0] >= 0 else splat(0.0)
            particle = x[pairs[k, 1]] if pairs[k, 1] >= 0 else splat(0.0)
            h[k] = gas + particle
            aerosol += particle
        h[pairs.shape[0]] = aerosol


@kernel
def _decompress(
    codes: Array,
    tiles: Array,
    pairs: Indices,
    c_star_ug_m3: Array,
    bin_factor: Indices,
    factors: Array,
    density: Array,
) -> None:
    for tile in range(tiles.shape[0]):
        x, h = rows(tiles, tile), rows(codes, tile)
        aerosol = maximum(h[pairs.shape[0]] * rows(density)[tile], LEAST_ABSORBING_UG_M3)
        for k in range(pairs.shape[0]):
            if pairs[k, 0] < 0 or pairs[k, 1] < 0:
                x[max(pairs[k, 0], pairs[k, 1])] = h[k]
                continue
            c_star = rows(factors, bin_factor[k])[tile] * c_star_ug_m3[k]
            x[pairs[k, 1]] = h[k] * (aerosol / (aerosol + c_star))
            x[pairs[k, 0]] = h[k] - x[pairs[k, 1]]


class BinTotals(Codec):
    """Advects gas plus particle in each bin, and TOA, from which equilibrium gives the phases."""

    family = "bin-totals"
    guarantees = Guarantees(True, False, True, False)
    needs_temperature = True

    def _learn(self, fields: Iterator[Array]) -> None:
        self.code_part_ = np.append(self.tracers_.bin_class, NO_CLASS)

    def _prepare(self) -> None:
        bins = self.tracers_.bins
        if any(b.gas and b.particle and None in (b.c_star_ug_m3, b.enthalpy_kj_mol) for b in bins):
            raise InputError("bin-totals needs C* and an enthalpy for every bin with two phases")
        self._c_star_ug_m3 = np.array([b.c_star_ug_m3 or 0.0 for b in bins], float)
        enthalpies = [b.enthalpy_kj_mol or 0.0 for b in bins]
        self._enthalpies, self._bin_factor = np.unique(enthalpies, return_inverse=True)

    def compress(self, x: Array, h: Array, ambient: Ambient) -> None:
        _compress(x, h, self.tracers_.bin_tracers)

    def decompress(self, h: Array, x: Array, ambient: Ambient) -> None:
        factors = np.array([volatility_factor(e, ambient.temperature_k) for e in self._enthalpies])
        pairs, density = self.tracers_.bin_tracers, ambient.density_kg_m3
        _decompress(h, x, pairs, self._c_star_ug_m3, self._bin_factor, factors, density)
