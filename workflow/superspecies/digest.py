"""Fingerprints of source code, which decide what reruns and name the cache of machine code."""

import hashlib
import re
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent
# The package's own imports are always absolute and of the form `from superspecies.a.b import c`.
_IMPORT = re.compile(rb"^\s*from superspecies\.([\w.]+) import", re.MULTILINE)
# A module names the package data that it reads in a line such as `DATA_FILES = "presets/*.yaml"`.
_DATA = re.compile(rb'^DATA_FILES = "(.+)"', re.MULTILINE)


@cache
def _direct_dependencies(source: Path) -> list[Path]:
    if source.suffix != ".py":
        return []
    text = source.read_bytes()
    modules = [PACKAGE.joinpath(*name.decode().split(".")) for name in _IMPORT.findall(text)]
    data = [
        file for pattern in _DATA.findall(text) for file in source.parent.glob(pattern.decode())
    ]
    return [m / "__init__.py" if m.is_dir() else m.with_suffix(".py") for m in modules] + data


def sources_of(*modules: str) -> list[Path]:
    """The files of these modules (such as "cli.fit") and of all they use within the package."""
    pending = [PACKAGE.joinpath(*module.split(".")).with_suffix(".py") for module in modules]
    found: set[Path] = set()
    while pending:
        source = pending.pop()
        if source not in found:
            found.add(source)
            pending += _direct_dependencies(source)
    return sorted(found)


@cache
def code_digest(*modules: str) -> str:
    """Changes when, and only when, the content of one of `sources_of(*modules)` does."""
    digest = hashlib.sha256()
    for source in sources_of(*modules):
        digest.update(source.relative_to(PACKAGE).as_posix().encode())
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]
