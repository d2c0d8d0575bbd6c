"""Codecs by name."""

from typing import Any

from superspecies.codecs.autoencoder import Autoencoder
from superspecies.codecs.base import Codec
from superspecies.codecs.bin_totals import BinTotals
from superspecies.codecs.linear import CoarseBins, Identity
from superspecies.codecs.memory import Lumped, Memory, MemoryPhase
from superspecies.codecs.names import DEFAULT, split_name
from superspecies.codecs.nmf import Composition, NmfNonNegative, NmfPhase, NmfPseudoinverse
from superspecies.codecs.published import Published
from superspecies.errors import InputError
from superspecies.tracers.tracer_set import TracerSet


class MemoryCodec(Memory):
    """`make_pipeline` names its steps after their classes, and reserves the name "memory"."""


FAMILIES: dict[str, type[Codec]] = {
    codec.family: codec
    for codec in (
        *(
            MemoryCodec,
            MemoryPhase,
            Lumped,
            NmfPseudoinverse,
            NmfNonNegative,
            NmfPhase,
            Composition,
        ),
        *(Autoencoder, CoarseBins, BinTotals, Identity, Published),
    )
}


def make_codec(
    name: str = DEFAULT, tracers: TracerSet | str = "lotos-euros", **settings: Any
) -> Codec:
    """An unfitted codec, such as "memory-8" or "nmf-phase"."""
    family, advected = split_name(name)
    codec = FAMILIES[family](tracers, advected)
    if unknown := settings.keys() - codec.get_params().keys():
        raise InputError(f"{family} has no setting {', '.join(sorted(unknown))}")
    return codec.set_params(**settings)
