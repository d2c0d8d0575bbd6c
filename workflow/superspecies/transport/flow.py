"""The air's part of an advection step: checked once, then shared by any number of steps."""

import numpy as np
from numpy.typing import ArrayLike

from superspecies.errors import InputError
from superspecies.kernels.compiling import kernel
from superspecies.kernels.layout import Array

AXIS_NAMES = ("x", "y", "z")


@kernel
def _exchange(air: Array, flux: Array, new_air: Array) -> bool:
    """Move air along one axis. Returns whether every cell had the air that left it."""
    nz, ny, nx = air.shape
    faults = 0
    for z in range(nz):
        for y in range(ny):
            held, result, lower = air[z, y], new_air[z, y], flux[z, y]
            upper = flux[z + flux.shape[0] - nz, y + flux.shape[1] - ny, flux.shape[2] - nx :]
            for x in range(nx):
                below, above = lower[x], upper[x]
                staying = held[x] - (max(above, 0.0) - min(below, 0.0))
                result[x] = staying + (max(below, 0.0) - min(above, 0.0))
                faults += (staying < 0) | (not abs(below) + abs(above) < np.inf)
    return faults == 0


def leaving(flux: Array, axis: int) -> Array:
    """The air that leaves each cell through its two faces on one axis."""
    before = (slice(None),) * axis
    return np.maximum(flux[*before, 1:], 0) - np.minimum(flux[*before, :-1], 0)


class Flow:
    """Air per cell, shaped (z, y, x), and the air crossing each face in one step."""

    def __init__(self, air: ArrayLike, flux_x: ArrayLike, flux_y: ArrayLike, flux_z: ArrayLike):
        initial = np.require(air, np.float64, ["C", "A", "W"])
        if initial.ndim != 3 or initial.size == 0:
            raise InputError(f"air must be shaped (z, y, x), not {initial.shape}")
        if not 0 < initial.min() <= initial.max() < np.inf:
            raise InputError("air must be positive and finite in every cell")
        self.fluxes = [
            np.require(flux, np.float64, ["C", "A", "W"]) for flux in (flux_x, flux_y, flux_z)
        ]
        self.air = [initial]  # before each sweep, and after the last
        for name, axis, flux in zip(AXIS_NAMES, (2, 1, 0), self.fluxes, strict=True):
            shape = tuple(n + (i == axis) for i, n in enumerate(initial.shape))
            if flux.shape != shape:
                raise InputError(f"flux_{name} must be shaped {shape}, not {flux.shape}")
            new_air = np.empty_like(initial)
            if not _exchange(self.air[-1], flux, new_air):
                raise InputError(self._describe_fault(name, axis, flux))
            self.air.append(new_air)

    def outflow_fraction(self) -> Array:
        """The air that leaves each cell through all its faces, over the air that it held."""
        x, y, z = (leaving(flux, axis) for axis, flux in zip((2, 1, 0), self.fluxes, strict=True))
        return (x + y + z) / self.air[0]

    def _describe_fault(self, name: str, axis: int, flux: Array) -> str:
        if not np.isfinite(flux).all():
            return f"flux_{name} holds values that are not finite"
        drawn, held = leaving(flux, axis), self.air[-1]
        cell = tuple(int(i) for i in np.unravel_index(np.argmax(drawn - held), held.shape))
        return (
            f"the {name} sweep would overdraw cell (z, y, x) = {cell}: it takes {drawn[cell]:.6g} "
            f"of {held[cell]:.6g} air; use a shorter step"
        )


def steps_needed(air: Array, flux_x: Array, flux_y: Array, flux_z: Array) -> float:
    """Into how many equal steps these fluxes must be split for no sweep to overdraw a cell.

    With n steps, a sweep finds air + gained / n in a cell and takes leaving / n out of it.
    """
    gained: Array | float = 0.0
    worst = 0.0
    for axis, flux in ((2, flux_x), (1, flux_y), (0, flux_z)):
        worst = max(worst, float(((leaving(flux, axis) - gained) / air).max()))
        gained = gained - np.diff(flux, axis=axis)
    return worst
