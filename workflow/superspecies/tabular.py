"""Writing tables."""

from pathlib import Path

import pandas as pd

from superspecies.files import atomic_path

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def as_text(cell: object) -> object:
    """Quote a string that a spreadsheet would otherwise run as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell


def write_csv(table: pd.DataFrame, path: str | Path) -> None:
    """Write a table atomically, without its index, keeping text cells text in a spreadsheet."""
    safe = table.rename(columns=as_text)
    for column in safe.select_dtypes(exclude=["number", "bool", "datetime"]):
        safe[column] = safe[column].map(as_text)
    with atomic_path(path) as scratch:
        safe.to_csv(scratch, index=False)
