"""Approach 4 with matrices in the files that the paper's LOTOS-EUROS extension reads."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from superspecies.codecs.base import Guarantees, Part
from superspecies.codecs.linear import LinearCodec
from superspecies.errors import InputError
from superspecies.kernels.layout import Array
from superspecies.tracers.tracer_set import TracerSet


def group_name(tracers: TracerSet, part: Part) -> str:
    """The extension's name for a class and phase: vbs_sisog1 belongs to "sisog"."""
    return tracers.names[part.tracers[0]].removeprefix("vbs_").rstrip("0123456789")


class Published(LinearCodec):
    """Nothing is fitted: `folder` holds compress_<group>.csv and decompress_<group>.csv."""

    family = "published"
    guarantees = Guarantees(True, True, True, False)
    by_phase = True
    rescales = True

    def __init__(
        self,
        tracers: TracerSet | str = "lotos-euros",
        advected: int | None = None,
        *,
        folder: str | None = None,
    ):
        super().__init__(tracers, advected)
        self.folder = folder

    def _learn(self, fields: Iterator[Array]) -> None:
        if self.folder is None:
            raise InputError("the codec 'published' needs the folder that holds its matrices")
        self.training_times_ = None
        self._assemble([self._read_block(Path(self.folder), part) for part in self.parts_])

    def _read_block(self, folder: Path, part: Part) -> tuple[Array, Array]:
        group = group_name(self.tracers_, part)
        compression, decompression = (
            _read_matrix(folder / f"{kind}_{group}.csv") for kind in ("compress", "decompress")
        )
        size = len(part.tracers)
        if compression.shape[1] != size or decompression.shape != compression.shape[::-1]:
            raise InputError(
                f"{folder}: {group} has {size} bins, but its matrices are shaped "
                f"{compression.shape} and {decompression.shape}"
            )
        if not decompression.any(axis=0).all():
            raise InputError(f"{folder}: decompress_{group}.csv has a column of zeros")
        return compression, decompression


def _read_matrix(path: Path) -> Array:
    try:
        matrix = np.loadtxt(path, delimiter=",", ndmin=2, encoding="utf-8-sig", max_rows=1000)
    except ValueError as error:
        raise InputError(f"{path}: expected only numbers and commas; {error}") from None
    if not (np.isfinite(matrix) & (matrix >= 0)).all():
        raise InputError(f"{path}: values must be finite and not negative")
    return matrix
