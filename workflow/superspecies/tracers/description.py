"""Turning the mapping in a tracer-set file into a TracerSet. docs/tracer-sets.md has the format."""

import math
import re
import unicodedata
from collections import Counter
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from superspecies.errors import InputError
from superspecies.tracers.tracer_set import PHASES, Bin, Conventions, Tracer, TracerClass, TracerSet
from superspecies.tracers.units import concentration_unit
from superspecies.tracers.variables import NameIndex, parse_reference, references

MAX_VARIABLES = 5000
_SET_KEYS = ["name", "classes", "optional_modes", *Conventions.__dataclass_fields__]
_CLASS_KEYS = [
    *PHASES,
    *("modes", "optional", "c_star_ug_m3", "enthalpy_kj_mol", "organic_mass_per_carbon"),
    *("molar_mass_g_mol", "gas_molar_mass_g_mol", "gas_units", "particle_units"),
]
_RANGE = re.compile(r"\{\s*([0-9]{1,9})\s*\.\.\s*([0-9]{1,9})\s*\}")


def checked_keys(mapping: Any, known: list[str], where: str) -> dict[str, Any]:
    """The mapping with its keys in standard spelling, and without those left empty."""
    if not isinstance(mapping, dict):
        raise InputError(f"{where} must hold 'key: value' lines, with keys {', '.join(known)}")
    result = {}
    for typed, value in mapping.items():
        key = re.sub(r"[-\s]+", "_", str(typed).strip().lower())
        if key not in known:
            close = get_close_matches(key, known, 1, 0.5)
            hint = f"did you mean {close[0]}?" if close else f"known keys: {', '.join(known)}"
            raise InputError(f"{where} has an unknown key {typed!r}; {hint}")
        if key in result:
            raise InputError(f"{where} has the key {key} twice")
        result[key] = value
    return {key: value for key, value in result.items() if value is not None}


def _listed(value: Any) -> list:
    return [] if value is None else value if isinstance(value, list) else [value]


def _name(value: Any, where: str) -> str:
    if not isinstance(value, str):
        raise InputError(f"{where}: {value!r:.40} is not a name; put a name like that in quotes")
    name = unicodedata.normalize("NFC", " ".join(value.split()))  # as NetCDF stores names
    if not name or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise InputError(f"{where}: the name {value!r:.40} is empty or has a control character")
    return name


def _expanded(value: Any, where: str) -> list:
    """A list, with each range such as `a{01..04}` written out."""
    result: list = []
    for entry in _listed(value):
        if isinstance(entry, str) and re.search("[,;]", entry):
            raise InputError(f"{where}: the list {entry!r:.40} needs [ ] around it, and commas")
        if isinstance(entry, str) and (match := _RANGE.search(entry)):
            numbers = range(int(match[1]), int(match[2]) + 1)
            if not 0 < len(numbers) <= MAX_VARIABLES - len(result):
                raise InputError(
                    f"{where}: {entry} must count up, to at most {MAX_VARIABLES} names"
                )
            head, tail = entry[: match.start()], entry[match.end() :]
            result += [f"{head}{number:0{len(match[1])}}{tail}" for number in numbers]
        else:
            result.append(entry)
    return result


def _names(value: Any, where: str) -> tuple[str, ...]:
    return tuple(_name(entry, where) for entry in _expanded(value, where))


def _number(value: Any, where: str, zero_allowed: bool = False) -> float | None:
    if value is None:
        return None
    try:
        number = float(str(value))
    except ValueError:
        problem = "is not a number; use a decimal point, no units, and [ ] around a list"
        raise InputError(f"{where}: {value!r:.40} {problem}") from None
    if not math.isfinite(number) or number < 0 or (number == 0 and not zero_allowed):
        raise InputError(f"{where} must be positive and finite, not {value}")
    return number


def _tracer(entry: Any, modes: tuple[str, ...], where: str, **properties: Any) -> Tracer | None:
    if not (names := _names(entry, where)):
        return None
    if len(names) * len(modes) > MAX_VARIABLES:
        raise InputError(f"{where}: more than {MAX_VARIABLES} variables")
    labels, variables = [], []
    for text in names:
        name, dimension, position = parse_reference(text)
        if position == 0:
            raise InputError(f"{where}: positions count from 1, so {text} does not exist")
        labels.append(name if position is None else f"{name}_{position}")
        selector = f"[{dimension}={position or '*'}]" if dimension else ""
        variables += [name + mode + selector for mode in modes or ("",)]
    if (units := properties["units"]) and not concentration_unit(units):
        raise InputError(f"{where}: unknown unit {units!r}")
    return Tracer("+".join(labels), tuple(variables), **properties)


def _tracer_class(name: str, keys: dict[str, Any], extra_modes: tuple[str, ...]) -> TracerClass:
    where = f"class {name}"
    entries = {phase: _expanded(keys.get(phase), f"{where}, {phase}") for phase in PHASES}
    count = max(map(len, entries.values()))
    if count == 0:
        raise InputError(f"{where} lists no gas or particle variables")

    def per_bin(key: str, value: Any) -> list:
        if isinstance(value, list) and len(value) != count:
            hint = "; write null for a bin without one" if len(value) < count else ""
            raise InputError(f"{where} has {count} bins, but {key} lists {len(value)}{hint}")
        return value if isinstance(value, list) else [value] * count

    def numbers(key: str, zero_allowed: bool = False) -> list[float | None]:
        return [_number(v, f"{where}, {key}", zero_allowed) for v in per_bin(key, keys.get(key))]

    modes = _names(keys.get("modes"), f"{where}, modes")
    masses, gas_masses = numbers("molar_mass_g_mol"), numbers("gas_molar_mass_g_mol")
    if any(mass < 1 for mass in masses + gas_masses if mass):
        raise InputError(f"{where}: a molar mass below 1 is not in g/mol")
    carbon = numbers("organic_mass_per_carbon")
    phases: dict[str, list[Tracer | None]] = {phase: [] for phase in PHASES}
    for phase in PHASES:
        units, size = keys.get(f"{phase}_units"), 0
        for i, entry in enumerate(per_bin(phase, entries[phase] or None)):
            tracer = _tracer(
                entry,
                modes + extra_modes if phase == "particle" and modes else (),
                f"{where}, {phase}",
                molar_mass_g_mol=(phase == "gas" and gas_masses[i]) or masses[i],
                organic_mass_per_carbon=carbon[i] or 1.0,
                units=None if units is None else str(units),
            )
            if (
                tracer
                and phase == "particle"
                and (gas := phases["gas"][i])
                and gas.name == tracer.name
            ):
                tracer = replace(tracer, name=f"{tracer.name}_particle")
            phases[phase].append(tracer)
            if (size := size + (len(tracer.variables) if tracer else 0)) > MAX_VARIABLES:
                raise InputError(f"{where} has more than {MAX_VARIABLES} variables")
    c_star, enthalpy = numbers("c_star_ug_m3", True), numbers("enthalpy_kj_mol", True)
    bins = list(map(Bin, phases["gas"], phases["particle"], c_star, enthalpy))
    if any(bin_.gas is None and bin_.particle is None for bin_ in bins):
        raise InputError(f"{where} has a bin with neither gas nor particle")
    if None not in c_star:
        bins.sort(key=lambda bin_: bin_.c_star_ug_m3 or 0.0)
    return TracerClass(name, tuple(bins))


def _conventions(keys: dict[str, Any]) -> Conventions:
    roles = checked_keys(keys.get("dimensions", {}), ["time", "level", "y", "x"], "dimensions")
    air = checked_keys(keys.get("air", {}), ["density", "temperature", "pressure"], "air")
    surface = str(keys["surface"]).lower() if "surface" in keys else None
    if surface not in (None, "first", "last"):
        raise InputError(f"surface must be first or last, not {surface!r:.40}")
    return Conventions(
        prefixes=_names(keys.get("prefixes"), "prefixes"),
        scheme_variables=_names(keys.get("scheme_variables"), "scheme_variables"),
        left_out=_names(keys.get("left_out"), "left_out"),
        dimensions=tuple((n, role) for role in roles for n in _names(roles[role], "dimensions")),
        air=tuple((quantity, _name(name, "air")) for quantity, name in air.items()),
        surface=surface,
        record_hours=_number(keys.get("record_hours"), "record_hours"),
    )


def _require_distinct(tracers: TracerSet) -> None:
    found = references(tracers)
    whole = {reference.name for reference in found if reference.position is None}
    parts = [(r.name, None if r.name in whole else r.position) for r in found]
    for kind, names in {
        "variable": [name for (name, _), count in Counter(parts).items() if count > 1],
        "tracer": [name for name, count in Counter(tracers.names).items() if count > 1],
        "class": [name for name, count in Counter(tracers.class_names).items() if count > 1],
    }.items():
        if names:
            raise InputError(f"the {kind} {names[0]} is listed twice")
    if taken := {"TOA", "TOM"}.intersection(tracers.class_names):
        raise InputError(f"{min(taken)} names a total in the scores; give the class another name")


def build_tracers(description: dict[str, Any], available: list[str]) -> TracerSet:
    """The tracer set, with those optional classes and modes that `available` variables show."""
    keys = checked_keys(description, _SET_KEYS, "the tracer set")
    if not isinstance(keys.get("classes"), dict) or not keys["classes"]:
        raise InputError("'classes:' must be followed by each class's name, and its keys below it")
    conventions = _conventions(keys)
    index = NameIndex(available, conventions)
    described = [
        (_name(str(name), "classes"), checked_keys(entry, _CLASS_KEYS, f"class {name}"))
        for name, entry in keys["classes"].items()
    ]

    def build(extra_modes: tuple[str, ...]) -> TracerSet:
        classes, size = [], 0
        for name, entry in described:
            group = _tracer_class(name, entry, extra_modes)
            needed = references(TracerSet(name, (group,)))
            if (size := size + len(needed)) > MAX_VARIABLES:
                raise InputError(f"more than {MAX_VARIABLES} variables")
            if not isinstance(optional := entry.get("optional", False), bool):
                raise InputError(f"class {name}: optional must be true or false")
            if not optional or any(index.find(reference.name) for reference in needed):
                classes.append(group)
        return TracerSet(_name(str(keys["name"]), "name"), tuple(classes), conventions)

    # A mode that any tracer has is required of all, so that one missing variable is an error.
    stems = [
        stem
        for name, entry in described
        if "modes" in entry
        for particle in _expanded(entry.get("particle"), f"class {name}, particle")
        for stem in _names(particle, f"class {name}, particle")
    ]
    optional_modes = _names(keys.get("optional_modes"), "optional_modes")
    tracers = build(tuple(m for m in optional_modes if any(index.find(s + m) for s in stems)))
    _require_distinct(tracers)
    return tracers
