"""The 16 CSV files that the LOTOS-EUROS extension of Sturm et al. (2023) reads."""

from contextlib import ExitStack
from pathlib import Path

import numpy as np

from superspecies.codecs.base import Codec
from superspecies.codecs.linear import LinearCodec
from superspecies.codecs.published import Published, matrix_files
from superspecies.errors import InputError
from superspecies.files import atomic_path
from superspecies.kernels.layout import Array
from superspecies.tracers.loading import load_tracers

RANK = 2  # fixed in the extension's source
# The extension loses a cell's mass if B sees none of it. So an ignored bin gets this weight: far
# above the 1e-20 that the extension adds to its divisor, and too small to matter in other cells.
TRACE_WEIGHT = 1e-10


def _runnable(codec: Codec) -> LinearCodec:
    def refusal(reason: str) -> InputError:
        return InputError(f"the LOTOS-EUROS extension cannot run {codec.name}: {reason}")

    if not isinstance(codec, LinearCodec) or not codec.by_phase:
        raise refusal("it needs a pair of matrices for each class and phase, as nmf-phase has")
    own, its = codec.tracers_, load_tracers("lotos-euros")
    if own.names != its.names or not np.array_equal(own.tracer_class, its.tracer_class):
        raise refusal(f"it has the {len(its)} tracers of lotos-euros, not those of {own.name}")
    if set(np.bincount(codec.code_part_)) != {RANK}:
        raise refusal(f"it advects {RANK} superspecies for each class and phase")
    matrices = codec.compression_, codec.decompression_
    if any((matrix < 0).any() for matrix in matrices):
        raise refusal("it sets negative values to zero")
    if not codec.rescales and not all(np.allclose(m.sum(axis=0), 1, 0, 1e-9) for m in matrices):
        raise refusal("it always rescales, which would change this codec's results")
    return codec


def extension_matrices(codec: Codec, folder: Path) -> dict[Path, Array]:
    """Each file's matrix. Published matrices are left exactly as they were read."""
    codec = _runnable(codec)
    compression = codec.compression_
    if not isinstance(codec, Published):
        trace = TRACE_WEIGHT * codec.fallback_compression()
        compression = np.where(compression.any(axis=0), compression, trace)
    matrices = {}
    for number, part in enumerate(codec.parts_):
        codes = codec.code_part_ == number
        to_codes, from_codes = matrix_files(folder, codec.tracers_, part)
        matrices[to_codes] = compression[codes][:, part.tracers]
        matrices[from_codes] = codec.decompression_[part.tracers][:, codes]
    return matrices


def write_matrices(matrices: dict[Path, Array]) -> None:
    """No file is replaced until all are written."""
    with ExitStack() as pending:
        for path, matrix in matrices.items():
            np.savetxt(pending.enter_context(atomic_path(path)), matrix, "%.18e", delimiter=",")
