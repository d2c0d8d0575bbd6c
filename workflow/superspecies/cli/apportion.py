"""Assign measured organic molecules to aromatic, aliphatic, monoterpene or isoprene precursors."""

import math
from argparse import ArgumentParser, Namespace
from pathlib import Path

import pandas as pd

from superspecies.analysis.style import save_figure
from superspecies.apportion.figures import sample_figure
from superspecies.apportion.ions import REAGENTS
from superspecies.apportion.library import CLASSES, Labelled, is_synthetic, read_library
from superspecies.apportion.methods import DEFAULT_METHOD, METHODS
from superspecies.apportion.peaks import read_peaks
from superspecies.apportion.sample import Sample
from superspecies.apportion.volatility import DEFAULT_VOLATILITY, VOLATILITY_FORMULAS
from superspecies.errors import InputError
from superspecies.tabular import write_csv

_COMPANIONS = ("shares.csv", "vbs.csv", "series.csv", "shares.png")


def _reagent(text: str) -> str:
    return {name.lower(): name for name in REAGENTS}.get(text.lower().rstrip("+-"), text)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("peaks", type=Path, metavar="PEAKS", help="a peak list or time series")
    add(
        "--library",
        type=Path,
        required=True,
        metavar="LABELLED.csv",
        help="neutral formulas of known origin, in the columns formula and precursor_class",
    )
    add("--reagent", type=_reagent, choices=REAGENTS, help="reagent ion; none for neutral formulas")
    add(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="OUT.csv",
        help="a row for each peak; OUT-shares.csv, OUT-vbs.csv and OUT-shares.png go beside it",
    )
    add("--method", choices=METHODS, default=DEFAULT_METHOD, help="default: %(default)s")
    add(
        "--volatility",
        choices=VOLATILITY_FORMULAS,
        default=DEFAULT_VOLATILITY,
        help="the formula for C* (default: %(default)s)",
    )
    add(
        "--calibration-factor",
        type=float,
        metavar="FACTOR",
        help="molecules per cm³ for one unit of signal; adds amounts in µg/m³",
    )
    add("--formula-column", metavar="NAME", help="where the usual names do not find it")
    add("--signal-column", metavar="NAME", help="where the usual names do not find it")
    add("--decimal", choices=(".", ","), metavar="MARK", help="where 1,234 leaves it in doubt")


def run(arguments: Namespace) -> None:
    output, factor = arguments.output, arguments.calibration_factor
    if factor is not None and not 0 < factor < math.inf:
        raise InputError(f"--calibration-factor must be a positive number, not {factor}")
    if output.is_dir():
        raise InputError(f"{output} is a folder; give -o a file name")
    beside = {name: output.with_name(f"{output.stem}-{name}") for name in _COMPANIONS}
    for path in (output, *beside.values()):
        if path.exists() and any(map(path.samefile, (arguments.peaks, arguments.library))):
            raise InputError(f"writing {path} would overwrite an input; choose another -o")

    peaks = read_peaks(
        arguments.peaks,
        arguments.reagent,
        arguments.formula_column,
        arguments.signal_column,
        arguments.decimal,
    )
    records = read_library(arguments.library)
    known = Labelled.from_records(records)
    sample = Sample(peaks, METHODS[arguments.method]().fit(known), factor)
    rows, shares = sample.rows(arguments.volatility), sample.shares()
    vbs, series = sample.vbs(arguments.volatility), sample.time_series()

    kind = "synthetic library" if is_synthetic(records) else "library"
    provenance = f"{arguments.peaks.name}: {arguments.method}, {kind} {arguments.library.name}"
    tables = {output: rows, beside["shares.csv"]: shares, beside["vbs.csv"]: vbs}
    if series is not None:
        tables[beside["series.csv"]] = series
    for path, table in tables.items():
        write_csv(table.assign(library="synthetic") if is_synthetic(records) else table, path)
    save_figure(sample_figure(shares, vbs), beside["shares.png"], provenance)

    print(provenance)
    if absent := [
        c for c, members in zip(CLASSES, known.labels.T, strict=True) if not members.any()
    ]:
        print(f"The library has no {' or '.join(absent)} formulas, so none can be found.")
    print(f"{len(rows)} rows: {_tally(rows['status'])}")
    if shares.empty:
        print("No row holds a molecule of C, H, N and O, so there are no shares.")
    else:
        print(f"{len(sample.atoms)} molecules, read as: {_tally(rows['ion_type'])}")
        print(f"Signal: {peaks.signal_name or 'no column found (see --signal-column)'}")
        print(f"\nShares in %, with 95% bootstrap intervals\n{_share_table(shares)}\n")
        shared = (sample.chosen.sum(axis=1) > 1).mean()
        print(f"{shared:.0%} of the molecules fit several classes and are divided among them.")
    print(f"Volatility formula: {arguments.volatility}")
    print("Wrote", ", ".join(map(str, [*tables, beside["shares.png"]])))


def _tally(column: pd.Series) -> str:
    return ", ".join(f"{count} {name}" for name, count in column.value_counts().items() if name)


def _share_table(shares: pd.DataFrame) -> str:
    cells: dict[str, dict[str, str]] = {}
    for row in shares.itertuples():
        text = f"{row.share_percent:.1f} ({row.low_percent:.1f} to {row.high_percent:.1f})"
        cells.setdefault(f"by {row.basis.removesuffix('_ug_m3')}", {})[row.precursor] = text
        if row.basis == "mass_ug_m3":
            cells.setdefault("µg/m³", {})[row.precursor] = f"{row.amount:.3g}"
    return pd.DataFrame(cells).to_string()
