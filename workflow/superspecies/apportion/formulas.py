"""Molecular formulas. A set of molecules is an integer array `atoms`, shaped (molecule, CHNO)."""

import re
from collections.abc import Sequence
from functools import lru_cache
from unicodedata import normalize

import numpy as np
from molmass import ELEMENTS, Formula, FormulaError

SYMBOLS = ("C", "H", "N", "O")
MAX_CHARACTERS = 200

_TERM = re.compile(r"(?:[A-Z][a-z]?|\[\d+[A-Z][a-z]?\]|\((?:[^()]|\([^()]*\))+\))\d{0,3}")
_PLAIN_TEXT = str.maketrans("−–‐·•∙⋅", "---....", "\u200b")
_ISOTOPE_SPELLINGS = [
    (re.compile(r"([A-Z][a-z]?)[\[(](\d+)[\])]"), r"[\2\1]"),
    (re.compile(r"[\[(](\d+)[\])]([A-Z][a-z]?)"), r"[\1\2]"),
    (re.compile(r"\^(\d+)([A-Z][a-z]?)"), r"[\1\2]"),
    (re.compile(r"\^N"), "[15N]"),
]
_ISOTOPE_MARK = re.compile(r"[\[(]\d+[\])]|\^")
_SUPERSCRIPT_START = re.compile("(?<![⁰¹²³⁴-⁹])(?=[⁰¹²³⁴-⁹]+[A-Z])")
_SPACE_BEFORE_COUNT = re.compile(r"(?<=[A-Za-z]) (?=\d)")


def tidy(text: str) -> str:
    """Respell a typed formula as molmass expects it, with a full stop for each space."""
    if not text.isascii():
        text = normalize("NFKC", _SUPERSCRIPT_START.sub("^", text)).translate(_PLAIN_TEXT)
    if text.islower():
        text = text.upper()
    text = text.replace("BR", "Br").replace("CL", "Cl").replace("NA", "Na")
    if _ISOTOPE_MARK.search(text):
        for spelling, standard in _ISOTOPE_SPELLINGS:
            text = spelling.sub(standard, text)
    if len(words := text.split()) == 1:
        return words[0]
    return _SPACE_BEFORE_COUNT.sub("", " ".join(words)).replace(" ", ".")


@lru_cache(maxsize=65536)
def _atoms_of_term(term: str) -> tuple[tuple[str, int], ...]:
    if re.fullmatch(r"[A-Z]0", term):  # spreadsheets build formulas such as C10H16N0O7
        return ()
    formula = Formula(term, parse_groups=False, parse_oligos=False, parse_fractions=False)
    return tuple(
        (_without_main_isotope(symbol), item.count)
        for symbol, item in formula.composition().items()
    )


def _without_main_isotope(symbol: str) -> str:
    element = symbol.lstrip("0123456789")
    return element if symbol == f"{ELEMENTS[element].nominalmass}{element}" else symbol


def count_atoms(text: str) -> dict[str, int] | None:
    """Atoms of a tidy, uncharged formula by symbol ("13C" for an isotope); None if unreadable."""
    if len(text) > MAX_CHARACTERS:
        return None
    # Terms such as H16 recur, so parsing them one by one lets a cache do nearly all the work.
    terms = _TERM.findall(text)
    if not terms or "".join(terms) != text.replace(".", ""):
        return None
    counts: dict[str, int] = {}
    try:
        for term in terms:
            for symbol, count in _atoms_of_term(term):
                counts[symbol] = counts.get(symbol, 0) + count
    except (FormulaError, KeyError):
        return None
    return counts


def format_formula(atoms: Sequence[int]) -> str:
    """One molecule's formula in Hill order."""
    pairs = zip(SYMBOLS, atoms, strict=True)
    return "".join(
        [symbol if count == 1 else f"{symbol}{count}" for symbol, count in pairs if count]
    )


def molar_mass_g_mol(atoms: np.ndarray) -> np.ndarray:
    return atoms @ np.array([ELEMENTS[symbol].mass for symbol in SYMBOLS])


def features(atoms: np.ndarray) -> np.ndarray:
    """Atom counts, double-bond equivalents, H/C, O/C and carbon oxidation state (N as nitrate)."""
    c, h, n, o = atoms.T
    return np.column_stack([atoms, c + 1 - (h - n) / 2, h / c, o / c, (2 * o - h - 5 * n) / c])


def skeleton(atoms: np.ndarray) -> np.ndarray:
    """Carbons, unsaturation, nitrogens and oxygens, once each NO2 is swapped for an H.

    A unit along each axis is one chemical step: CH2, H2, nitration or O.
    """
    c, h, n, o = atoms.T
    return np.column_stack([c, c + 1 - (h + n) / 2, n, o - 2 * n])
