"""How a tracer set's variable names relate to the names in a file."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import NamedTuple

from superspecies.tracers.tracer_set import Conventions, TracerSet

_SLICE = re.compile(r"(.+?)\s*\[\s*([^=\s]+)\s*=\s*([0-9]{1,9}|\*)\s*\]")


class Reference(NamedTuple):
    """A variable, or a slice of one: `dust[size=2]` counts from 1, and `dust[size=*]` sums."""

    name: str
    dimension: str | None = None
    position: int | None = None


def parse_reference(text: str) -> Reference:
    if not (match := _SLICE.fullmatch(text)):
        return Reference(text)
    return Reference(match[1], match[2], None if match[3] == "*" else int(match[3]))


def references(tracers: TracerSet) -> list[Reference]:
    return [parse_reference(text) for tracer in tracers.tracers for text in tracer.variables]


class NameIndex:
    """The variables of a file, found whatever their prefix and letter case."""

    def __init__(self, names: Iterable[str], conventions: Conventions) -> None:
        self._conventions = conventions
        self._spellings: dict[str, list[str]] = {}
        names = list(names)
        for prefix in (*conventions.prefixes, ""):
            for name in names:
                if name.lower().startswith(prefix.lower()):
                    self._spellings.setdefault(name[len(prefix) :].lower(), []).append(name)

    def find(self, name: str) -> str | None:
        """The file's spelling of a name. Where it has several, the same letter case wins."""
        spellings = self._spellings.get(name.lower(), [])
        return min(spellings, key=lambda found: not found.endswith(name), default=None)

    def matching(self, wildcards: Iterable[str]) -> list[str]:
        patterns = [wildcard.lower() for wildcard in wildcards]
        return [
            spellings[0]
            for name, spellings in self._spellings.items()
            if any(fnmatchcase(name, pattern) for pattern in patterns)
        ]

    def unread(self, tracers: TracerSet, wildcards: Iterable[str]) -> list[str]:
        """Variables that match the wildcards and belong to no tracer."""
        read = {
            spelling
            for reference in references(tracers)
            for spelling in self._spellings.get(reference.name.lower(), [])
        }
        return [name for name in self.matching(wildcards) if name not in read]

    def overlooked(self, tracers: TracerSet) -> list[str]:
        """Variables of the scheme that the tracer set neither reads nor leaves out on purpose."""
        left_out = set(self.matching(self._conventions.left_out))
        unread = self.unread(tracers, self._conventions.scheme_variables)
        return [name for name in unread if name not in left_out]
