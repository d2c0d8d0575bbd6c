"""The paper's figure and table numbers, which file names carry."""

import re
from pathlib import Path


def _numbered(path: str | Path) -> re.Match | None:
    return re.match(r"(figure|table)-(S?\d+)", Path(path).name)


def numbered_title(path: str | Path, title: str) -> str:
    match = _numbered(path)
    label = f"{match[1].capitalize()} {match[2]}. " if match else ""
    return label + title.removeprefix(label)


def reading_order(path: str) -> tuple[bool, str, bool]:
    """The paper's own figures and tables by number, then other figures, then other tables."""
    match = _numbered(path)
    return not match, match[2] if match else "", path.endswith(".csv")
