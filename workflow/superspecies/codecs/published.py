"""Approach 4 with matrices in the files that the paper's LOTOS-EUROS extension reads."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from superspecies.codecs.base import Guarantees, Part
from superspecies.codecs.linear import LinearCodec
from superspecies.errors import InputError
from superspecies.kernels.layout import Array
from superspecies.tracers.tracer_set import TracerSet

MAX_BYTES = 1_000_000
_OTHER_CSV = re.compile(r";|\d\t+\d")


def matrix_files(folder: Path, tracers: TracerSet, part: Part) -> tuple[Path, Path]:
    """The files of B and W for a class and phase: vbs_sisog1 is in compress_sisog.csv."""
    group = tracers.names[part.tracers[0]].removeprefix("vbs_").rstrip("0123456789")
    return folder / f"compress_{group}.csv", folder / f"decompress_{group}.csv"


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
        files = matrix_files(folder.expanduser(), self.tracers_, part)
        compression, decompression = map(_read_matrix, files)
        size, rank = len(part.tracers), len(compression)
        for path, matrix, shape in zip(
            files, (compression, decompression), ((rank, size), (size, rank)), strict=True
        ):
            if matrix.shape != shape:
                raise InputError(
                    "{}: has {} rows of {} numbers, not {} of {}, for {} bins and {}'s rows".format(
                        path, *matrix.shape, *shape, size, files[0].name
                    )
                )
        if not decompression.any(axis=0).all():
            raise InputError(f"{files[1]}: has a column of zeros")
        return compression, decompression


def _read_matrix(path: Path) -> Array:
    """Also as a spreadsheet saves it: with semicolons or tabs, quotes, empty rows and a title."""
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: larger than {MAX_BYTES:,} bytes, so not a codec's matrix")
    text = path.read_text(encoding="utf-8-sig", errors="replace").replace('"', "")
    rows: list[list[float]] = []
    for number, line in enumerate(text.splitlines(), 1):
        if not rows and not re.match(r"[\s,;]*[-+.]*\d", line):
            continue
        # Where semicolons or tabs divide the numbers, a comma can only be a decimal one.
        line = re.sub(r"[;\t]", ",", line.replace(",", ".")) if _OTHER_CSV.search(line) else line
        if not (line := line.strip(", \t")):
            continue
        cells = line.split("," if "," in line else None)
        rows.append([_number(cell, f"{path}, line {number}") for cell in cells])
        if len(cells) != len(rows[0]):
            raise InputError(f"{path}, line {number}: {len(cells)} numbers, not {len(rows[0])}")
    if not rows:
        raise InputError(f"{path}: holds no rows of numbers; save it as CSV in UTF-8")
    matrix = np.array(rows)
    if not (np.isfinite(matrix) & (matrix >= 0)).all():
        raise InputError(f"{path}: values must be finite and not negative")
    return matrix


def _number(cell: str, where: str) -> float:
    try:
        return float(cell.lower().replace("d", "e"))  # Fortran writes 1.0D-3
    except ValueError:
        raise InputError(f"{where}: {cell!r:.40} is not a number") from None
