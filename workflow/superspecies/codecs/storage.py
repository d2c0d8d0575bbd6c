"""Codec files: self-describing NetCDF, never pickles. docs/formats.md describes them."""

import json
from importlib.metadata import version
from pathlib import Path

import netCDF4
import numpy as np
from sklearn.utils.validation import check_is_fitted

from superspecies.codecs.base import Codec
from superspecies.codecs.catalogue import make_codec
from superspecies.errors import InputError
from superspecies.files import atomic_path
from superspecies.tracers.tracer_set import TracerSet

FORMAT_VERSION = 1


def save_codec(codec: Codec, path: str | Path) -> None:
    check_is_fitted(codec, "advected_")
    settings = {k: v for k, v in codec.get_params().items() if k not in ("tracers", "advected")}
    labels = {
        "tracer": codec.tracers_.names,
        "superspecies": codec.get_feature_names_out(),
        "part": [part.name for part in codec.parts_],
        "training_time": codec.training_times_ or [],
    }
    with atomic_path(path) as scratch, netCDF4.Dataset(scratch, "w") as file:
        file.setncatts(
            {
                "title": f"superspecies codec {codec.name}",
                "superspecies_codec_format": FORMAT_VERSION,
                "source": f"superspecies {version('superspecies')}",
                "codec": codec.name,
                "settings": json.dumps(settings, sort_keys=True, default=_plain),
                "tracer_set": codec.tracers_.to_json(),
                "training_origin": codec.training_origin_,
                "training_variables": json.dumps(codec.training_variables_),
                "training_samples": codec.n_samples_,
            }
        )
        for dimension, names in labels.items():
            file.createDimension(dimension, len(names))
            file.createVariable(dimension, str, dimension)[:] = np.array(names, object)
        for name, (dimensions, description) in codec.stored.items():
            values = getattr(codec, name)
            for dimension, size in zip(dimensions, values.shape, strict=True):
                if dimension not in file.dimensions:
                    file.createDimension(dimension, size)
            variable = file.createVariable(
                name.rstrip("_"), values.dtype, dimensions, fletcher32=True
            )
            variable.long_name = description
            variable[:] = values


def _plain(value: object) -> object:
    return value.item() if isinstance(value, np.generic) else str(value)


def load_codec(path: str | Path) -> Codec:
    try:
        with netCDF4.Dataset(Path(path).absolute()) as file:
            return _read(file)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (OSError, RuntimeError, AttributeError, LookupError, TypeError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise InputError(f"{path}: cannot be read as a codec file ({reason})") from None


def _read(file: netCDF4.Dataset) -> Codec:
    found = getattr(file, "superspecies_codec_format", None)
    if found is None:
        raise InputError("not a codec file; `superspecies fit` writes one")
    if found != FORMAT_VERSION:
        raise InputError(
            f"codec format {found} is unknown to this release, which reads format {FORMAT_VERSION}"
        )
    file.set_auto_mask(False)
    tracers = TracerSet.from_json(file.tracer_set)
    if list(file["tracer"][:]) != tracers.names:  # the kernels do not check their indices
        raise InputError("its arrays are not those of its tracer set")
    codec = make_codec(file.codec, tracers, **json.loads(file.settings))
    learned = {name: file[name.rstrip("_")][:] for name in codec.stored}
    record = {
        "training_times_": list(file["training_time"][:]) or None,
        "training_origin_": file.training_origin,
        "training_variables_": json.loads(getattr(file, "training_variables", "null")),
        "n_samples_": int(file.training_samples),
    }
    return codec.restore(learned | record)
