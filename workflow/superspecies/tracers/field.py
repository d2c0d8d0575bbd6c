"""The concentrations of a tracer set at one time."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Field:
    """One time, surface first and south first. A large one comes in several, of whole levels."""

    time: str | None
    values: NDArray[np.float64]  # µg/m³, (z, y, x, tracer); NaN throughout a masked cell
    temperature_k: NDArray[np.float64] | None = None  # (z, y, x)
    first_level: int = 0
