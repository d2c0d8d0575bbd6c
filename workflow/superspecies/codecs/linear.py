"""Codecs that are a pair of matrices per part, with or without rescaling to conserve its mass."""

from collections.abc import Iterator
from typing import ClassVar, NamedTuple

import numpy as np

from superspecies.codecs.base import Codec, Guarantees
from superspecies.codecs.prefetching import prefetch_next_gang
from superspecies.codecs.protocol import Ambient
from superspecies.kernels.compiling import inlined, kernel
from superspecies.kernels.lanes import GANG, Lanes, Rows, any_lane, gang_rows, gang_splat, where
from superspecies.kernels.layout import Array, Indices

# Below this share of a cell's mass, what the compression matrix sees cannot be scaled up safely.
LEAST_SEEN = 1e-20


class _Tables(NamedTuple):
    spans: Indices  # (part, 4): its range in `members`, and its range of superspecies
    members: Indices
    compression: Array  # (superspecies, member)
    fallback: Array
    decompression: Array  # (member, superspecies)
    code_mass: Array  # of the tracers that a unit of each superspecies gives
    rescale: bool


@inlined
def _project(x: Rows, members: Indices, first: int, last: int, matrix: Array, code: int) -> Lanes:
    value = gang_splat(0.0)
    for i in range(first, last):
        value += x[members[i]] * matrix[code, i]
    return value


@kernel
def _compress(tiles: Array, codes: Array, t: _Tables) -> None:
    for tile in range(0, tiles.shape[0], GANG):
        x, h = gang_rows(tiles, tile), gang_rows(codes, tile)
        for part in range(t.spans.shape[0]):
            first, last, first_code, last_code = t.spans[part]
            mass, seen = gang_splat(0.0), gang_splat(0.0)
            for code in range(first_code, last_code):
                h[code] = _project(x, t.members, first, last, t.compression, code)
                seen += h[code]
            if not t.rescale:
                continue
            for i in range(first, last):
                mass += x[t.members[i]]
            sees = seen > LEAST_SEEN * mass
            scale = where(sees, mass / seen, 0.0)
            for code in range(first_code, last_code):
                h[code] *= scale
            if any_lane(where(sees, 0.0, mass) > 0.0):
                for code in range(first_code, last_code):
                    h[code] = where(
                        sees, h[code], _project(x, t.members, first, last, t.fallback, code)
                    )


@kernel
def _decompress(codes: Array, tiles: Array, t: _Tables) -> None:
    for tile in range(0, tiles.shape[0], GANG):
        x, h = gang_rows(tiles, tile), gang_rows(codes, tile)
        for part in range(t.spans.shape[0]):
            first, last, first_code, last_code = t.spans[part]
            scale = gang_splat(1.0)
            if t.rescale:
                mass, made = gang_splat(0.0), gang_splat(0.0)
                for code in range(first_code, last_code):
                    mass += h[code]
                    made += h[code] * t.code_mass[code]
                scale = where(made > 0.0, mass / made, 0.0)
            for i in range(first, last):
                prefetch_next_gang(tiles, tile, i, t.members.size)
                value = gang_splat(0.0)
                for code in range(first_code, last_code):
                    value += h[code] * t.decompression[i, code]
                x[t.members[i]] = value * scale


def equal_groups(size: int, count: int) -> Array:
    """The 0/1 matrix, (tracer, group), that puts neighbours in groups of nearly equal width."""
    return np.eye(count)[np.arange(size) * count // size]


def columns_summing_to_one(matrix: Array) -> Array:
    """An all-zero column becomes uniform."""
    filled = np.where(matrix.any(axis=0), matrix, 1.0)
    return filled / filled.sum(axis=0)


class LinearCodec(Codec):
    """h = B·x and x = W·h, as in Sturm et al. (2023). Both are zero outside each part's block."""

    rescales: ClassVar[bool] = False  # their equations 3 and 4
    stored: ClassVar = Codec.stored | {
        "compression_": (("superspecies", "tracer"), "compression matrix B"),
        "decompression_": (("tracer", "superspecies"), "decompression matrix W"),
    }
    compression_: Array
    decompression_: Array

    def _assemble(self, blocks: list[tuple[Array, Array]]) -> None:
        """Set the matrices from each part's (B, W)."""
        self.code_part_ = np.repeat(np.arange(len(blocks)), [len(b) for b, _ in blocks])
        self.compression_ = np.zeros((len(self.code_part_), self.n_features_in_))
        self.decompression_ = self.compression_.T.copy()
        for number, (compression, decompression) in enumerate(blocks):
            codes, tracers = np.flatnonzero(self.code_part_ == number), self.parts_[number].tracers
            self.compression_[np.ix_(codes, tracers)] = compression
            self.decompression_[np.ix_(tracers, codes)] = decompression

    def blocks(self) -> list[tuple[Array, Array]]:
        """Each part's (B, W)."""
        own = [(self.code_part_ == number, part.tracers) for number, part in enumerate(self.parts_)]
        return [(self.compression_[c][:, t], self.decompression_[t][:, c]) for c, t in own]

    def fallback_compression(self) -> Array:
        """For a cell whose mass lies only in bins that B ignores, and which the paper would lose.

        Each bin's mass goes to the superspecies in proportion to the bin's share in them.
        """
        fallback = np.zeros_like(self.compression_)
        for number, (_, decompression) in enumerate(self.blocks()):
            block = np.ix_(self.code_part_ == number, self.parts_[number].tracers)
            fallback[block] = columns_summing_to_one(columns_summing_to_one(decompression).T)
        return fallback

    def _prepare(self) -> None:
        members = np.concatenate([part.tracers for part in self.parts_])
        ends = np.cumsum([0, *(len(part.tracers) for part in self.parts_)])
        code_ends = np.searchsorted(self.code_part_, np.arange(len(ends)))
        self._tables = _Tables(
            np.c_[ends[:-1], ends[1:], code_ends[:-1], code_ends[1:]],
            members,
            np.ascontiguousarray(self.compression_[:, members]),
            np.ascontiguousarray(self.fallback_compression()[:, members]),
            np.ascontiguousarray(self.decompression_[members]),
            self.decompression_.sum(axis=0),
            self.rescales,
        )

    def compress(self, x: Array, h: Array, ambient: Ambient) -> None:
        _compress(x, h, self._tables)

    def decompress(self, h: Array, x: Array, ambient: Ambient) -> None:
        _decompress(h, x, self._tables)


class CoarseBins(LinearCodec):
    """Fewer, wider bins per class and phase (Matsui 2017), split again as in the training mean."""

    family = "coarse-bins"
    guarantees = Guarantees(True, True, True, False)
    by_phase = True

    def _learn(self, fields: Iterator[Array]) -> None:
        counts = np.bincount(self._equal_shares(usual_per_part=2))
        total = sum(
            (values.sum(axis=(0, 1, 2)) for values in fields), np.zeros(self.n_features_in_)
        )
        blocks = []
        for part, count in zip(self.parts_, counts, strict=True):
            sums = equal_groups(len(part.tracers), count)
            weights = sums * total[part.tracers, None]
            blocks.append((sums.T, columns_summing_to_one(np.where(weights.any(0), weights, sums))))
        self._assemble(blocks)


class Identity(LinearCodec):
    """No compression: the check that every score is zero when nothing is lost."""

    family = "identity"
    guarantees = Guarantees(True, True, True, True)
    by_phase = True

    def _learn(self, fields: Iterator[Array]) -> None:
        self._assemble([(np.eye(len(part.tracers)),) * 2 for part in self.parts_])
