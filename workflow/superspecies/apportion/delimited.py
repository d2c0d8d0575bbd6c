"""Reading tables as instruments export them and as people save them."""

import csv
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from io import StringIO
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from superspecies.errors import InputError

MAX_FILE_BYTES = 250_000_000
HEADER_SEARCH_LINES = 200

_GAPS = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none", "nd", "n.d.", "<lod", "bdl"}
_EITHER_MARK = re.compile(r"[+-]?(\d+|[1-9]\d{0,2}[.,]\d{3})")
_WITH_MARK = {
    ".": re.compile(r"[+-]?(\d*|\d{1,3}(,\d{2,3})*,\d{3})(\.\d*)?([eE][+-]?\d+)?"),
    ",": re.compile(r"[+-]?(\d*|\d{1,3}(\.\d{3})+)(,\d*)?([eE][+-]?\d+)?"),
}
_PLAIN_NUMBER = str.maketrans("−", "-", " \u00a0\u202f'’")


def column_key(heading: str) -> str:
    """A heading without its case, punctuation or bracketed unit."""
    return re.sub(r"[(\[].*|[^a-z0-9]", "", heading.lower())


def read_table(path: Path, header_score: Callable[[list[str]], float], wanted: str) -> pd.DataFrame:
    """A table of stripped text, indexed by line number, with no empty rows.

    The header is the line, split by the separator, that `header_score` rates highest above 0.
    `wanted` describes it to a user whose file has none.
    """
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
    try:
        text = StringIO(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text; save it as CSV UTF-8") from None
    top = list(islice(text, HEADER_SEARCH_LINES))
    header = _find_header(top, header_score)
    if header is None:
        raise InputError(f"{path}: found no header with {wanted}")
    skipped, separator = header
    text.seek(0)
    reader = csv.reader(
        islice(text, skipped, None), delimiter=separator, skipinitialspace=True, strict=True
    )
    rows = {}
    try:
        headings = [cell.strip() for cell in next(reader)]
        for row in reader:
            cells = list(map(str.strip, row))
            if any(cells[len(headings) :]):
                raise csv.Error("more cells than the header has; is a separator left unquoted?")
            if any(cells) and cells != headings:
                padding = [""] * (len(headings) - len(cells))
                rows[skipped + reader.line_num] = cells[: len(headings)] + padding
    except csv.Error as error:
        raise InputError(f"{path}, line {skipped + reader.line_num}: {error}") from None
    table = pd.DataFrame(list(rows.values()), index=list(rows), columns=headings, dtype=object)
    table = table.loc[:, [bool(name) or any(column) for name, column in table.items()]]
    table.attrs = {"separator": separator, "header_line": skipped + 1}
    return table


def _find_header(
    lines: list[str], header_score: Callable[[list[str]], float]
) -> tuple[int, str] | None:
    best, header = (0.0, 0), None
    for number, line in enumerate(lines):
        for separator in ",\t;| ":
            cells = [cell.strip().strip('"') for cell in line.split(separator)]
            # Spaces also part the words of a title, so they are the last resort.
            score = header_score(cells) / (100 if separator == " " else 1)
            rank = (score, sum(map(bool, cells)))
            if score > 0 and rank > best:
                best, header = rank, (number, separator)
    return header


def _mark_of(cell: str) -> str | None:
    """The decimal mark that a number proves to be in use. 1,234 and 1.234 prove neither."""
    if _EITHER_MARK.fullmatch(cell):
        return None
    fitting = [mark for mark, pattern in _WITH_MARK.items() if pattern.fullmatch(cell)]
    return fitting[0] if len(fitting) == 1 else None


def decimal_mark(table: pd.DataFrame) -> str | None:
    """The mark that the table's numbers use, where they settle it."""
    cells = table.to_numpy().ravel()[:20_000]
    marks = {_mark_of(cell.translate(_PLAIN_NUMBER)) for cell in set(cells)} - {None}
    if not marks and table.attrs.get("separator") == ";" and not any("." in c for c in cells):
        return ","
    return marks.pop() if len(marks) == 1 else None


def read_numbers(cells: pd.Series, decimal: str | None) -> np.ndarray:
    """A column as floats, with NaN for gaps. The error for any other text names its line."""
    plain = cells.tolist()
    if decimal == ",":
        swap_marks = str.maketrans(",.", ".,")
        plain = [cell.translate(swap_marks) for cell in plain]
    with suppress(ValueError):  # most columns need no more care than this
        values = np.array([float(cell or "nan") for cell in plain])
        if not np.isinf(values).any():
            return values
    return np.array(list(_numbers(cells, decimal)))


def _numbers(cells: pd.Series, decimal: str | None) -> Iterable[float]:
    for line, cell in zip(cells.index.tolist(), cells.tolist(), strict=True):
        text = cell.translate(_PLAIN_NUMBER)
        mark = _mark_of(text) or decimal
        if text.lower() in _GAPS:
            yield np.nan
        elif mark is None and "," in text and _EITHER_MARK.fullmatch(text):
            raise InputError(
                f"line {line}: the comma in {cell!r} may mark decimals or thousands; "
                "name the decimal mark with --decimal"
            )
        else:
            mark = mark or "."
            plain = text.replace("." if mark == "," else ",", "").replace(",", ".")
            is_number = _WITH_MARK[mark].fullmatch(text) and re.match(r"[+-]?\.?\d", plain)
            if not is_number or np.isinf(value := float(plain)):
                raise InputError(f"line {line}: {cell!r} under {cells.name!r} is not a number")
            yield value
