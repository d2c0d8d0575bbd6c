"""What a model needs of a codec.

Arrays are tiles of eight cells, shaped (tile, row, 8), so that cells run in vector lanes. The first
rows of `x` are the tracers and the first rows of `h` the superspecies; further rows are left alone.
Both are mixing ratios by mass, in µg/kg.
"""

from typing import NamedTuple, Protocol

from superspecies.kernels.layout import Array, Indices

NO_CLASS = -1


class Ambient(NamedTuple):
    """The air in the same cells, each (tile, 8)."""

    density_kg_m3: Array
    temperature_k: Array
    outflow_fraction: Array  # of the cell's air, in this step


class TileCodec(Protocol):
    @property
    def code_class_(self) -> Indices:
        """The class whose mass each superspecies carries, or NO_CLASS."""

    @property
    def remembers(self) -> bool:
        """Whether `decompress` reads what `x` held at compression."""

    def compress(self, x: Array, h: Array, ambient: Ambient) -> None:
        """Fill `h` from `x`."""

    def decompress(self, h: Array, x: Array, ambient: Ambient) -> None:
        """Overwrite `x`, which still holds the tracers that were compressed, from advected `h`."""
