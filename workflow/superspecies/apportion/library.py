"""The library: neutral formulas whose precursor classes are known."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from superspecies.apportion.delimited import column_key, read_table
from superspecies.apportion.ions import read_ion
from superspecies.errors import InputError

CLASSES = ("aromatic", "aliphatic", "monoterpene", "isoprene")
ORIGINS = {"anthropogenic": ("aromatic", "aliphatic"), "biogenic": ("monoterpene", "isoprene")}
HELD_OUT_FRACTION = 0.3

_ATOM_COLUMNS = ["C", "H", "N", "O"]
_FORMULA_KEYS = ("formula", "neutralformula", "molecularformula")
_CLASS_KEYS = ("precursorclass", "class", "precursors", "precursor")


@dataclass(frozen=True)
class Labelled:
    """Distinct formulas, shaped (formula, CHNO), and their classes, shaped (formula, class)."""

    atoms: np.ndarray
    labels: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> "Labelled":
        return Labelled(self.atoms[rows], self.labels[rows])

    def __len__(self) -> int:
        return len(self.atoms)

    @classmethod
    def from_pairs(cls, atoms: np.ndarray, class_indices: np.ndarray) -> "Labelled":
        distinct, formula = np.unique(atoms, axis=0, return_inverse=True)
        labels = np.zeros((len(distinct), len(CLASSES)), bool)
        labels[formula.ravel(), class_indices] = True
        return cls(distinct, labels)

    @classmethod
    def from_records(cls, records: pd.DataFrame) -> "Labelled":
        atoms = records[_ATOM_COLUMNS].to_numpy()
        return cls.from_pairs(atoms, records["class_index"].to_numpy())

    def split(self, seed: int, index: int) -> tuple["Labelled", "Labelled"]:
        """The training and held-out parts of one random split. No formula is in both."""
        order = np.random.default_rng([seed, index]).permutation(len(self))
        held_out = round(HELD_OUT_FRACTION * len(self))
        return self[np.sort(order[held_out:])], self[np.sort(order[:held_out])]


def read_library(path: Path) -> pd.DataFrame:
    """One record per formula, class and source, with columns C, H, N, O, class_index, source."""
    table = read_table(path, _header_score, "the columns formula and precursor_class")
    columns = {column_key(name): column.tolist() for name, column in table.items()}
    formulas, classes = (
        next(columns[key] for key in keys if key in columns)
        for keys in (_FORMULA_KEYS, _CLASS_KEYS)
    )
    sources = columns.get("source", [""] * len(table))
    records = []
    for line, formula, names, source in zip(table.index, formulas, classes, sources, strict=True):
        if formula.startswith("#") and not names:
            continue
        try:
            atoms = _neutral_atoms(formula)
            records += [(*atoms, _class_index(name), source) for name in names.split("+")]
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
    library = pd.DataFrame(records, columns=[*_ATOM_COLUMNS, "class_index", "source"])
    if library["class_index"].nunique() < 2:
        raise InputError(f"{path}: a library needs formulas of at least two classes")
    return library.drop_duplicates(ignore_index=True)


def is_synthetic(records: pd.DataFrame) -> bool:
    return bool(records["source"].str.lower().str.startswith("synthetic").any())


def _header_score(cells: list[str]) -> float:
    keys = {column_key(cell) for cell in cells}
    return bool(keys.intersection(_FORMULA_KEYS) and keys.intersection(_CLASS_KEYS))


def _neutral_atoms(formula: str) -> tuple[int, ...]:
    if not re.search(r"[+\-−⁺⁻_]\W*$", formula):
        reading = read_ion(formula, "none")
        if reading.ion_type == "M":
            return reading.atoms
    raise InputError(f"{formula!r} is not a neutral organic formula of C, H, N and O")


def _class_index(name: str) -> int:
    singular = name.strip().lower().removesuffix("s")
    if singular not in CLASSES:
        raise InputError(f"class {name!r} is not one of {', '.join(CLASSES)}")
    return CLASSES.index(singular)
