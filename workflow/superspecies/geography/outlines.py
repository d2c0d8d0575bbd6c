"""Coasts and borders for maps."""

import netCDF4
import numpy as np
from numpy.typing import NDArray

from superspecies.geography.extract import EXTRACT


def outlines() -> dict[str, NDArray[np.float64]]:
    """Longitude and latitude of "coasts" and "borders", (n, 2), with NaN rows between lines."""
    with netCDF4.Dataset(EXTRACT) as extract:
        extract.set_auto_mask(False)
        return {name: extract[name][:].astype(np.float64) for name in ("coasts", "borders")}
