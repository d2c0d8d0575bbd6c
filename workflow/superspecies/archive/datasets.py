"""In-memory xarray Datasets, read exactly as files are."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import xarray as xr

from superspecies.archive.catalogue import Catalogue
from superspecies.archive.sources import Source, describe
from superspecies.archive.streaming import stream_fields
from superspecies.archive.tally import Tally
from superspecies.tracers.field import Field
from superspecies.tracers.tracer_set import TracerSet


class _DatasetSource(Source):
    def __init__(self, dataset: xr.Dataset) -> None:
        self._dataset = xr.decode_cf(dataset, decode_times=False, decode_timedelta=False)
        self.label, self.attributes = "the dataset", dict(dataset.attrs)
        self.variables = {
            str(name): describe(str(name), variable.dims, variable.shape, variable.attrs)
            for name, variable in self._dataset.variables.items()
        }

    def read(self, name: str, index: Any = ...) -> np.ndarray:
        return self._dataset.variables[name][index].values


def dataset_fields(dataset: xr.Dataset, tracers: TracerSet) -> Iterator[Field]:
    """The dataset's fields in µg/m³, in order of time, surface first and south first."""
    return stream_fields(Catalogue([_DatasetSource(dataset)], tracers), Tally(tracers.names))
