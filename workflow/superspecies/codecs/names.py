"""Codecs' names and sizes. This module is light, so that a config can be checked at once."""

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
_SIZED_PER_PHASE = ("memory-phase", "nmf-phase", "composition", "coarse-bins")


def split_name(name: str) -> tuple[str, int | None]:
    """ "memory-8" → ("memory", 8). The number is that of advected tracers, and may be left out."""
    match = re.fullmatch(r"(.*?)(?:-([1-9][0-9]{0,3}))?", name.strip().lower().replace("_", "-"))
    if not match or match[1] not in SIZED + (() if match[2] else FIXED):
        known = ", ".join([*(f"{family}[-N]" for family in SIZED), *FIXED])
        raise InputError(f"there is no codec {name!r}; choose from {known}")
    return match[1], int(match[2]) if match[2] else None


def require_budget(family: str, advected: int, parts: int) -> None:
    """Every part needs a superspecies, and all but the memory codecs give each as many."""
    if advected % parts and not family.startswith("memory"):
        raise InputError(
            f"{family} shares its superspecies equally among {parts} parts, "
            f"so it cannot advect {advected}"
        )
    if advected < parts:
        raise InputError(
            f"{family}-{advected} is too small: each of the {parts} parts needs a superspecies"
        )


def part_count(family: str, classes: int) -> int:
    """For classes that all have both phases."""
    return classes * (2 if family in _SIZED_PER_PHASE else 1)
