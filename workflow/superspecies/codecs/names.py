"""The names of codecs. This module is light, so that a config can be checked at once."""

import re

from superspecies.errors import InputError

DEFAULT = "memory"
SIZED = (
    "memory",
    "memory-phase",
    "nmf-pinv",
    "nmf-nonneg",
    "nmf-phase",
    "composition",
    "autoencoder",
    "coarse-bins",
)
FIXED = ("lumped", "bin-totals", "identity", "published")


def split_name(name: str) -> tuple[str, int | None]:
    """ "memory-8" → ("memory", 8). The number is that of advected tracers, and may be left out."""
    match = re.fullmatch(r"(.*?)(?:-([1-9][0-9]{0,3}))?", name.strip().lower().replace("_", "-"))
    if not match or match[1] not in SIZED + (() if match[2] else FIXED):
        known = ", ".join([*(f"{family}[-N]" for family in SIZED), *FIXED])
        raise InputError(f"there is no codec {name!r}; choose from {known}")
    return match[1], int(match[2]) if match[2] else None
