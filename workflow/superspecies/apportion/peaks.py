"""Peak lists and time series from a mass spectrometer."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from superspecies.apportion.delimited import column_key, decimal_mark, read_numbers, read_table
from superspecies.apportion.ions import Reading, Status, is_organic_formula, is_peak_label, read_ion
from superspecies.errors import InputError

_ION_KEYS = ("ion", "ions", "ionformula")
_FORMULA_KEYS = (
    *("formula", "formulas", "formulae", "sumformula", "molecularformula", "chemicalformula"),
    *("neutralformula", "neutral", "composition", "assignment", "label", "species", "molecule"),
    *("compound", "peak", "name"),
)
_ADDUCT_KEYS = ("adduct", "adducts", "iontype", "ionization", "ionisation")
_SIGNAL_KEYS = ("signal", "intensity", "concentration", "conc", "abundance", "area", "height")
_SIGNAL = re.compile(
    rf"(?:mean|average|avg|peak|relative|rel|normali[sz]ed)?({'|'.join(_SIGNAL_KEYS)}|counts|n?cps)"
    r"(?:n?cps|hz|au|ionss|pptv?|(?:molec)?cm3)?"
)
_TIME = re.compile(
    r"(iso|igor|matlab|excel|start|local|utc)?(date|time|datetime|timestamp)(utc|local|s)?"
    r"|t|tseries|t(start|center|stop)\w*"
)
_UNIT_SUFFIX = re.compile(r"\s+[(\[][a-z#][^()\[\]]*[)\]]$")


@dataclass(frozen=True)
class Peaks:
    """One row per peak; in a time series with a column per ion, one row per such column."""

    table: pd.DataFrame
    readings: list[Reading]
    signal: np.ndarray | None = None  # each row's part of the sample's mean signal
    signal_name: str = ""
    times: pd.DataFrame | None = None
    series: np.ndarray | csr_array | None = None  # (time, row), with gaps as 0


def read_peaks(
    path: Path,
    reagent: str | None,
    formula_column: str | None = None,
    signal_column: str | None = None,
    decimal: str | None = None,
) -> Peaks:
    if h5py.is_hdf5(path):
        return _read_tofware_hdf5(path, reagent)
    keys = (column_key(formula_column),) if formula_column else _ION_KEYS + _FORMULA_KEYS
    wanted = formula_column or "ion or formula (see --formula-column), or time beside the ions"
    table = read_table(path, lambda cells: _header_score(cells, keys), f"a column named {wanted}")
    named = any(column_key(name) in keys for name in table)
    if not named and not _is_series_header(list(table)):
        table = _restore_first_row(table, keys[0])
        named = True
    if table.empty:
        raise InputError(f"{path}: no rows below the header")
    try:
        decimal = decimal or decimal_mark(table)
        if named:
            return _from_rows(table, reagent, keys, signal_column, decimal)
        return _from_columns(table, reagent, decimal)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _is_series_header(cells: list[str]) -> bool:
    ions = sum(is_organic_formula(_UNIT_SUFFIX.sub("", cell)) for cell in cells)
    return ions > 0 and any(_TIME.fullmatch(column_key(cell)) for cell in cells)


def _header_score(cells: list[str], formula_keys: tuple[str, ...]) -> float:
    keys = [column_key(cell) for cell in cells]
    if any(key in formula_keys for key in keys):
        familiar = (*formula_keys, *_ADDUCT_KEYS, "mz", "mass")
        return sum(key in familiar or bool(_SIGNAL.fullmatch(key)) for key in keys)
    if _is_series_header(cells):
        return len(cells)
    # A bare column of formulas has no header, and its first row stands in for one.
    return 0.001 if len(cells) == 1 and is_peak_label(cells[0]) else 0


def _restore_first_row(table: pd.DataFrame, heading: str) -> pd.DataFrame:
    first = pd.Series(table.columns, index=[table.attrs["header_line"]], dtype=object)
    return pd.concat([first, table.iloc[:, 0]]).to_frame(heading)


def _read_labels(labels: list[str], reagent: str | None, adducts: list[str]) -> list[Reading]:
    pairs = list(zip(labels, adducts, strict=True))
    known = {pair: read_ion(pair[0], reagent, pair[1]) for pair in dict.fromkeys(pairs)}
    return [known[pair] for pair in pairs]


def _from_rows(
    table: pd.DataFrame,
    reagent: str | None,
    formula_keys: tuple[str, ...],
    signal_column: str | None,
    decimal: str | None,
) -> Peaks:
    columns: dict[str, pd.Series] = {}
    for name, column in table.items():
        columns.setdefault(column_key(name), column)
    adducts = next((columns[key].tolist() for key in _ADDUCT_KEYS if key in columns), None)
    candidates = [key for key in formula_keys if key in columns]
    if adducts or reagent == "none":
        candidates.sort(key=lambda key: key in _ION_KEYS)
    chosen = max(candidates, key=lambda key: any(map(is_organic_formula, columns[key][:1000])))
    labels = columns[chosen]
    if "neutral" in labels.name.lower():
        reagent = "none"
    readings = _read_labels(labels.tolist(), reagent, adducts or [""] * len(table))
    if "isotopeof" in columns:
        marked = zip(readings, columns["isotopeof"].tolist(), strict=True)
        readings = [Reading(Status.ISOTOPE) if parent else reading for reading, parent in marked]

    echoed = pd.concat([_as_numbers_if_possible(c, decimal) for _, c in table.items()], axis=1)
    cells = _signal_cells(table, signal_column)
    if cells is None:
        return Peaks(echoed, readings)
    is_molecule = [reading.problem is None for reading in readings]
    signal = read_numbers(cells.where(is_molecule, ""), decimal)
    clock = table.loc[:, [bool(_TIME.fullmatch(column_key(name))) for name in table]]
    ion, _ = pd.factorize(pd.Series(readings))
    if clock.columns.empty or not pd.Series(ion[is_molecule]).duplicated().any():
        return Peaks(echoed, readings, np.nan_to_num(signal), cells.name)
    # A time series with one row per time and ion: average each ion over the times that it has.
    time, _ = pd.MultiIndex.from_frame(clock).factorize()
    measured_times = pd.Series(time).where(~np.isnan(signal)).groupby(ion).transform("nunique")
    signal = np.nan_to_num(signal)
    series = csr_array((signal, (time, np.arange(len(table)))))
    mean_part = signal / np.maximum(measured_times.to_numpy(), 1)
    return Peaks(echoed, readings, mean_part, cells.name, clock.drop_duplicates(), series)


def _signal_cells(table: pd.DataFrame, signal_column: str | None) -> pd.Series | None:
    if signal_column:
        found = [c for name, c in table.items() if name.lower() == signal_column.lower()]
        if not found:
            raise InputError(f"no column is named {signal_column!r}")
    else:
        by_kind: dict[str, list[pd.Series]] = {}
        for name, column in table.items():
            if (match := _SIGNAL.fullmatch(column_key(name))) and any(column):
                by_kind.setdefault(match[1], []).append(column)
        found = next((by_kind[kind] for kind in (*_SIGNAL_KEYS, *by_kind) if kind in by_kind), [])
    if len(found) > 1:
        names = " and ".join(repr(column.name) for column in found)
        raise InputError(f"{names} could each be the signal; choose one with --signal-column")
    return found[0] if found else None


def _as_numbers_if_possible(cells: pd.Series, decimal: str | None) -> pd.Series:
    """Respell decimals and negative numbers for the output. Codes such as 007 stay as typed."""
    if re.search(r"[.,-]", "".join(cells.tolist())):
        with suppress(InputError):
            if not np.isnan(values := read_numbers(cells, decimal)).all():
                return pd.Series(values, cells.index, name=cells.name)
    return cells


def _from_columns(table: pd.DataFrame, reagent: str | None, decimal: str | None) -> Peaks:
    is_time = np.array([bool(_TIME.fullmatch(column_key(name))) for name in table])
    ions, times = table.loc[:, ~is_time], table.loc[:, is_time]
    for line, time in times.iloc[:, 0].items():
        if not any(map(str.isdigit, time)):
            raise InputError(f"line {line}: {time!r} is not a time; remove totals and notes")
    labels = [_UNIT_SUFFIX.sub("", name) for name in ions]
    readings = _read_labels(labels, reagent, [""] * len(labels))
    series = np.full(ions.shape, np.nan)
    for index, (_, cells) in enumerate(ions.items()):
        with suppress(*([InputError] if readings[index].problem else [])):
            series[:, index] = read_numbers(cells, decimal)
    return _from_series(list(ions), readings, times, series)


def _from_series(
    labels: list[str], readings: list[Reading], times: pd.DataFrame, series: np.ndarray
) -> Peaks:
    mean = pd.DataFrame(series).mean().to_numpy()
    table = pd.DataFrame({"ion": labels, "mean_signal": mean})
    return Peaks(table, readings, np.nan_to_num(mean), "mean_signal", times, np.nan_to_num(series))


def _read_tofware_hdf5(path: Path, reagent: str | None) -> Peaks:
    try:
        with h5py.File(path) as file:
            labels = [name.decode().strip() for name in file["PeakData/PeakTable"]["label"]]
            series = file["PeakData/PeakData"][...].reshape(-1, len(labels)).astype(float)
    except (KeyError, ValueError, OSError) as error:
        raise InputError(f"{path}: cannot read PeakData/PeakTable and its data: {error}") from None
    try:
        readings = _read_labels(labels, reagent, [""] * len(labels))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return _from_series(labels, readings, pd.DataFrame({"spectrum": range(len(series))}), series)
