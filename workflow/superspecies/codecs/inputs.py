"""The forms in which a codec accepts concentrations: arrays, xarray Datasets and archives."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from superspecies.errors import InputError
from superspecies.kernels.layout import Array
from superspecies.tracers.field import Field
from superspecies.tracers.tracer_set import TracerSet


def checked_array(data: Any, width: int, what: str = "tracers") -> Array:
    """`data` as float64, with NaN throughout any sample that has a masked value."""
    if hasattr(data, "tocsr"):
        raise InputError(f"the {what} must be a dense array, not a sparse one")
    if np.asarray(data).dtype.kind == "c":
        raise InputError(f"Complex data not supported: the {what} must be real numbers")
    values = np.ma.filled(np.ma.asarray(data, dtype=np.float64), np.nan)
    if values.ndim < 2 or values.shape[-1] != width or values.size == 0:
        raise InputError(f"expected an array of samples by {width} {what}, not {values.shape}")
    if np.isfinite(values).all():
        return values
    if np.isinf(values).any():
        raise InputError(f"the {what} hold infinite values")
    return np.where(np.isnan(values).any(axis=-1, keepdims=True), np.nan, values)


def concentrations(data: Any, tracers: TracerSet) -> Array:
    """In µg/m³, with tracers last. A Dataset becomes (time, z, y, x, tracer)."""
    if hasattr(data, "data_vars"):
        fields = list(as_fields(data, tracers))
        times = sum(field.first_level == 0 for field in fields)
        stacked = np.concatenate([field.values for field in fields])
        return stacked.reshape(times, -1, *stacked.shape[1:])
    if hasattr(data, "columns") and set(tracers.names) <= set(data.columns):
        data = data[tracers.names]
    values = checked_array(data, len(tracers))
    if (values < 0).any():
        raise InputError("Negative values in data: concentrations must not be negative")
    return values


def as_fields(data: Any, tracers: TracerSet) -> Iterator[Field]:
    """The last one or two axes before an array's tracers are taken to join neighbouring cells."""
    if hasattr(data, "fields"):
        if data.tracers.names != tracers.names:
            raise InputError(f"the archive was not opened with the tracers of {tracers.name}")
        yield from data.fields()
    elif hasattr(data, "data_vars"):
        from superspecies.archive.datasets import dataset_fields

        yield from dataset_fields(data, tracers)
    else:
        values = concentrations(data, tracers)
        for plane in values.reshape(-1, 1, *(1, *values.shape)[-3:]):
            yield Field(None, plane)
