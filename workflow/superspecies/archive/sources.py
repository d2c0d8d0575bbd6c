"""One face for NetCDF files and in-memory datasets: a header, and slices on demand."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import netCDF4
import numpy as np

from superspecies.archive.classic_format import expected_bytes
from superspecies.errors import InputError

Paths = str | os.PathLike | Iterable[str | os.PathLike]
_SIGNATURES = (b"CDF\x01", b"CDF\x02", b"CDF\x05", b"\x89HDF")


class Variable(NamedTuple):
    """A variable's header. Its text attributes are stripped, and empty where absent."""

    name: str
    dimensions: tuple[str, ...]
    shape: tuple[int, ...]
    units: str
    standard_name: str
    axis: str
    positive: str
    calendar: str
    molemass: str


# The files of a run repeat their headers, so thousands of them can share one copy.
_shared_variable = lru_cache(maxsize=20_000)(Variable)


def describe(name: str, dimensions: tuple, shape: tuple, attributes: Mapping) -> Variable:
    lowered = {str(key).lower(): value for key, value in attributes.items()}
    if not str(lowered.get("units", "")).strip():
        lowered["units"] = lowered.get("unit", "")
    texts = (str(lowered.get(key, "")).strip(" \t\n\0") for key in Variable._fields[3:])
    return _shared_variable(name, dimensions, shape, *texts)


class Source(ABC):
    label: str
    variables: dict[str, Variable]
    attributes: dict[str, Any]

    @abstractmethod
    def read(self, name: str, index: Any = ...) -> np.ndarray:
        """Unpacked values, with NaN for masked numbers. The caller must not change them."""

    def close(self) -> None:  # noqa: B027
        """Release the file. The next read opens it again."""


class NetcdfFile(Source):
    def __init__(self, path: Path) -> None:
        self.path, self.label = path, str(path)
        self._handle: netCDF4.Dataset | None = None
        dataset = self._open()
        try:
            if dataset.data_model.startswith("NETCDF3"):
                size, expected = path.stat().st_size, expected_bytes(path)
                if size < expected:
                    raise EOFError(f"it has {size:,} of {expected:,} bytes")
            self.attributes = dataset.__dict__
            self.variables = {
                name: describe(name, variable.dimensions, variable.shape, variable.__dict__)
                for name, variable in dataset.variables.items()
            }
        except EOFError as error:
            self.close()
            raise InputError(f"{path}: the file is truncated; {error}") from None

    def _open(self) -> netCDF4.Dataset:
        if self._handle is None:
            try:
                # An absolute path is never taken for a URL.
                self._handle = netCDF4.Dataset(self.path.absolute())
            except OSError as error:
                cause = "truncated, damaged or still being written"
                cause = cause if _is_netcdf(self.path) else "empty or not NetCDF"
                raise InputError(f"{self.path}: the file is {cause} ({error.strerror})") from None
            self._handle.set_always_mask(False)
        return self._handle

    def read(self, name: str, index: Any = ...) -> np.ndarray:
        try:
            values = self._open().variables[name][index]
        except (RuntimeError, OSError, IndexError, KeyError) as error:
            raise InputError(f"{self.path}: cannot read {name}; damaged file? ({error})") from None
        if np.ma.is_masked(values) and values.dtype.kind in "fiu":
            return values.astype(np.result_type(values.dtype, np.float32)).filled(np.nan)
        return np.asarray(values)

    def close(self) -> None:
        if self._handle is not None:
            self._handle.close()
            self._handle = None


def _is_netcdf(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(4) in _SIGNATURES


def _is_output(path: Path) -> bool:
    """Files named as model output count even when empty, so that a lost day is an error."""
    if path.name.startswith(".") or path.is_dir():
        return False
    named = path.suffix.lower() in (".nc", ".nc3", ".nc4", ".ncf")
    return named or (path.name.startswith("wrfout_") and not path.suffix) or _is_netcdf(path)


def list_files(paths: Paths) -> list[Path]:
    """The files given, with each folder replaced by the NetCDF files directly in it."""
    files: dict[Path, Path] = {}
    for path in [Path(paths)] if isinstance(paths, str | os.PathLike) else map(Path, paths):
        if not path.exists():
            raise InputError(f"{path}: no such file or folder")
        found = sorted(filter(_is_output, path.iterdir())) if path.is_dir() else [path]
        if not found:
            raise InputError(f"{path}: no NetCDF files in this folder")
        for file in found:
            if file.resolve() in files:
                raise InputError(f"{file}: given twice, which would duplicate its times")
            files[file.resolve()] = file
    if not files:
        raise InputError("no files were given")
    return list(files.values())


def read_headers(paths: Paths) -> list[NetcdfFile]:
    files = []
    for path in list_files(paths):
        files.append(NetcdfFile(path))
        files[-1].close()
    return files
