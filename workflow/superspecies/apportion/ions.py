"""From the label of a peak to the neutral molecule behind it."""

import re
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from superspecies.apportion.formulas import MAX_CHARACTERS, SYMBOLS, count_atoms, tidy
from superspecies.errors import InputError

REAGENTS = ("NO3", "I", "Br", "H", "none")


class Status(StrEnum):
    APPORTIONED = "apportioned"
    UNASSIGNED = "unassigned"
    REAGENT_ION = "reagent ion"
    UNKNOWN_PEAK = "unknown peak"
    ISOTOPE = "isotope"
    OTHER_ELEMENTS = "other elements"
    INORGANIC = "inorganic"
    SEVERAL_FORMULAS = "several formulas"
    UNREADABLE = "unreadable"


class Reading(NamedTuple):
    """A neutral molecule's C, H, N and O and how it was ionised, or else why there is none."""

    problem: Status | None = None
    atoms: tuple[int, ...] = (0, 0, 0, 0)
    ion_type: str = ""


_UNKNOWN = re.compile(r"|\W*unk.*|(m/?z?|mass)?[ _]?[\d.,]+|h\+|#?n/?a|nan|[-?]+", re.IGNORECASE)
_SIGN_INSIDE = re.compile(r"([+-])([)\]])$")
_REAGENT_FIRST = re.compile(r"(NO3-|I-|Br-|H\+)\.?(.+)")
_LABELLED_NITRATE = re.compile(r"\[15N\]O3(?=\)?$)")
# A reagent set apart from the molecule by brackets or a separator leaves no doubt.
_WRITTEN_ADDUCT = {
    "-": re.compile(r"(?:[.)]|\((?=\w+\)))(NO3|I|Br)\)?$"),
    "+": re.compile(r"(?:[.)]|\((?=\w+\))|O\d*(?=NH4)|[\dO](?=H$))(NH3\.?H|NH4|H3O|Na|H)\)?$"),
}
_WRITTEN_SOLVENT = re.compile(
    r"\((?:H2O|HNO3)\)\d*|\.(?:H2O|HNO3)(?=\.)|(?<=[\d.NO)])HNO3(?=[.(]?NO3\)?$)"
)
_CHNO = frozenset(SYMBOLS)


def is_organic_formula(label: str) -> bool:
    """Whether a cell looks like a formula or ion with carbon and hydrogen."""
    counts = count_atoms(_split_charge(label)[0]) if len(label) <= MAX_CHARACTERS else None
    return counts is not None and "C" in counts and "H" in counts


def is_peak_label(label: str) -> bool:
    """Whether a cell is any formula, or a name that instruments give to an unknown peak."""
    if not 0 < len(label) <= MAX_CHARACTERS:
        return False
    unknown = _UNKNOWN.fullmatch(label) and re.search("[A-Za-z]", label)
    return bool(unknown or count_atoms(_split_charge(label.split("/")[0])[0]))


def read_ion(label: str, reagent: str | None, adduct: str = "") -> Reading:
    """Read one label. `adduct` is the row's entry in a separate column, such as [M+NO3]-."""
    if len(label) > MAX_CHARACTERS:
        return Reading(Status.UNREADABLE)
    if _UNKNOWN.fullmatch(label):
        return Reading(Status.UNKNOWN_PEAK)
    if "/" in label:
        first, *others = {read_ion(part.strip(), reagent, adduct) for part in label.split("/")}
        return Reading(Status.SEVERAL_FORMULAS) if others else first

    text, sign = _split_charge(label)
    if sign == "-" and text.endswith("-H"):
        text, sign, adduct = text[:-2], "", "[M-H]-"
    counts = count_atoms(text)
    if counts is None:
        return Reading(Status.UNREADABLE)
    if not counts.keys() <= _CHNO and any(symbol[0].isdigit() for symbol in counts):
        return Reading(Status.ISOTOPE)
    if "C" not in counts:
        return Reading(_carbon_free_status(counts))
    if not sign and (adduct or reagent == "none"):
        return _neutral(counts, adduct or "M")
    if not counts.keys() - _CHNO <= {"I", "Br", "Na"}:
        return Reading(Status.OTHER_ELEMENTS)

    if sign and (written := _WRITTEN_ADDUCT[sign].search(text)):
        added = written[1]
    elif adduct:
        return _without_adduct(counts, adduct)
    else:
        added, sign = _infer_adduct(label, counts, sign, reagent)
    if not added:
        return _without_adduct(counts, "[M-H]-")
    solvents = _WRITTEN_SOLVENT.findall(text) if "H2O" in text or "HNO3" in text else []
    parts = "+".join([*solvents, added]).replace(".", "")
    return _without_adduct(counts, f"[M+{parts}]{sign}")


def _split_charge(label: str) -> tuple[str, str]:
    text = tidy(label)
    if text.endswith("_"):  # Tofware's spelling of a minus sign in column names
        text = text[:-1] + "-"
    if text.endswith((")", "]")):
        text = _SIGN_INSIDE.sub(r"\2\1", text)
    if leading := _REAGENT_FIRST.fullmatch(text):
        text = f"{leading[2]}.{leading[1]}"
    sign = text[-1] if text.endswith(("+", "-")) else ""
    text = text.removesuffix(sign).strip(".")
    if text.startswith("[") and text.endswith("]") and not text[1].isdigit():
        text = text[1:-1]
    if sign == "-" and "[15N]" in text:  # a labelled reagent does not make the molecule an isotope
        text = _LABELLED_NITRATE.sub("NO3", text)
    return text.replace("+", ".").replace("*", "."), sign


def _infer_adduct(
    label: str, counts: dict[str, int], sign: str, reagent: str | None
) -> tuple[str, str]:
    """What the reagent added (nothing, to a deprotonated molecule), and the ion's sign."""
    if reagent is None:
        raise InputError(
            f"{label!r} is ambiguous: name the reagent ion with --reagent "
            "(NO3, I, Br, H, or none for neutral formulas)"
        )
    expected_sign = {"H": "+", "none": ""}.get(reagent, "-")
    if sign and sign != expected_sign:
        raise InputError(f"the charge of {label!r} does not fit reagent {reagent}")
    if reagent == "NO3":
        # Nitrate clusters only with oxygenated molecules, so C6H4NO3- is nitrophenol less H.
        clustered = counts.get("N", 0) >= 1 and counts.get("O", 0) > 3
    else:
        clustered = reagent == "H" or reagent in counts
    return reagent if clustered else "", expected_sign


def _without_adduct(counts: dict[str, int], adduct: str) -> Reading:
    change = _atoms_gained(adduct)
    if change is None:
        return Reading(Status.UNREADABLE)
    for symbol, count in change.items():
        counts[symbol] = counts.get(symbol, 0) - count
        if not counts[symbol]:
            del counts[symbol]
    if "C" not in counts or min(counts.values()) < 0:
        return Reading(Status.UNREADABLE)
    return _neutral(counts, adduct)


@lru_cache(maxsize=256)
def _atoms_gained(adduct: str) -> dict[str, int] | None:
    """Atoms that an adduct such as [M+HNO3+NO3]-, [M-H]- or +[15N]O3- adds to the molecule."""
    text = re.sub(r"^\[?M|\]?[+-]?$", "", tidy(adduct).replace("[15N]", "N"))
    gained: dict[str, int] = {}
    for sign, part in re.findall(r"([+-]?)([^+-]+)", text):
        if (counts := count_atoms(part)) is None:
            return None
        for symbol, count in counts.items():
            gained[symbol] = gained.get(symbol, 0) + (-count if sign == "-" else count)
    return gained


def _neutral(counts: dict[str, int], ion_type: str) -> Reading:
    if not counts.keys() <= _CHNO:
        return Reading(Status.OTHER_ELEMENTS)
    return Reading(None, tuple([counts.get(symbol, 0) for symbol in SYMBOLS]), ion_type)


def _carbon_free_status(counts: dict[str, int]) -> Status:
    """Reagent ions are nitrate with nitric acid, halides, H+ and NH4+, with any water."""
    h, n, o = (counts.get(symbol, 0) for symbol in "HNO")
    others = counts.keys() - _CHNO
    if others:
        halide = others in ({"I"}, {"Br"}) and n == 0 and h == 2 * o
        return Status.REAGENT_ION if halide else Status.OTHER_ELEMENTS
    nitrate = n >= 1 and o >= 3 * n and h == n - 1 + 2 * (o - 3 * n)
    protonated = h == 1 + 3 * n + 2 * o
    return Status.REAGENT_ION if nitrate or protonated else Status.INORGANIC
