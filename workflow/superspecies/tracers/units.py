"""Units as models spell them. A spelling that is not understood gives None, never a guess."""

import re
import unicodedata
from enum import Enum
from functools import cache
from typing import NamedTuple

from superspecies.errors import InputError
from superspecies.tracers.tracer_set import Tracer

AIR_MOLAR_MASS_G_MOL = 28.9647
AVOGADRO_PER_MOL = 6.02214076e23

_GRAMS = {"kg": 1e3, "g": 1.0, "mg": 1e-3, "ug": 1e-6, "ng": 1e-9, "pg": 1e-12}
_MOLES = {"mol": 1.0, "mmol": 1e-3, "umol": 1e-6, "nmol": 1e-9, "pmol": 1e-12}
_MOLES["molec"] = 1 / AVOGADRO_PER_MOL
_CUBIC_METRES = {"m3": 1.0, "cm3": 1e-6}
_PARTS = {"ppm": "umol/mol", "ppb": "nmol/mol", "ppt": "pmol/mol"}
_ALIASES = {"v/v": "mol/mol", "vmr": "mol/mol", "mmr": "kg/kg", "ppv": "mol/mol"} | {
    name + suffix: ratio for name, ratio in _PARTS.items() for suffix in ("", "v")
}
_PASCALS = {"pa": 1.0, "pascal": 1.0, "hpa": 100.0, "mb": 100.0, "mbar": 100.0, "kpa": 1e3}
_PASCALS |= {"millibar": 100.0, "millibars": 100.0}
_KELVIN_OFFSETS = dict.fromkeys(["k", "kelvin", "degk", "degreesk", "degreek"], 0.0)
_KELVIN_OFFSETS |= dict.fromkeys(["c", "°c", "degc", "celsius", "degreescelsius"], 273.15)
_RESPELLINGS = [
    (r"μ|micro", "u"),
    (r"kilo", "k"),
    (r"nano", "n"),
    (r"gram(me)?s?", "g"),
    (r"molecules?", "molec"),
    (r"moles?\b", "mol"),
    (r"[-_ (]*(dry[-_ ]?air|dry|air)\)?", ""),
    (r"\*\*|[\^{}()]", ""),
    (r"−", "-"),
    (r" per ", "/"),
    (r"[ .*]+(c?m)-3$", r"/\g<1>3"),
    (r"[ .*]+([a-z]+)-1$", r"/\1"),
    (r"(?<=g)m-3$", "/m3"),
    (r"[\s_]", ""),
]


class Per(Enum):
    VOLUME = "m³"
    AIR_MASS = "kg of air"


class Concentration(NamedTuple):
    """One of the unit is `scale` µg, or µmol if `counts_moles`, per m³ or per kg of air."""

    scale: float
    counts_moles: bool
    per: Per

    def micrograms_of(self, tracer: Tracer, stated: str) -> float:
        """The tracer's organic mass in one of the unit. `stated` says where the unit was found."""
        micrograms = self.scale * tracer.organic_mass_per_carbon
        if not self.counts_moles:
            return micrograms
        if tracer.molar_mass_g_mol is None:
            raise InputError(f"{stated}, so the tracer set must give molar_mass_g_mol")
        return micrograms * tracer.molar_mass_g_mol


@cache
def _plain(units: str) -> str:
    """One spelling for many: 'µg m**-3 ' and 'micrograms/m^3' are both 'ug/m3'."""
    text = " ".join(unicodedata.normalize("NFKC", units).lower().split())
    for pattern, replacement in _RESPELLINGS:
        text = re.sub(pattern, replacement, text)
    return _ALIASES.get(text, text)


def concentration_unit(units: str) -> Concentration | None:
    amount, _, basis = _plain(units).partition("/")
    if amount not in _GRAMS | _MOLES:
        return None
    micro, counts_moles = 1e6 * (_GRAMS | _MOLES)[amount], amount in _MOLES
    if basis in _CUBIC_METRES:
        return Concentration(micro / _CUBIC_METRES[basis], counts_moles, Per.VOLUME)
    if basis in ("kg", "g"):
        return Concentration(micro * 1e3 / _GRAMS[basis], counts_moles, Per.AIR_MASS)
    if basis == "mol":
        return Concentration(micro * 1e3 / AIR_MOLAR_MASS_G_MOL, counts_moles, Per.AIR_MASS)
    return None


def density_scale_kg_m3(units: str) -> float | None:
    unit = concentration_unit(units)
    if unit is None or unit.per is not Per.VOLUME:
        return None
    return unit.scale * 1e-9 * (AIR_MOLAR_MASS_G_MOL if unit.counts_moles else 1.0)


def is_specific_volume(units: str) -> bool:
    return _plain(units) == "m3/kg"


def pressure_scale_pa(units: str) -> float | None:
    return _PASCALS.get(_plain(units))


def kelvin_offset(units: str) -> float | None:
    return _KELVIN_OFFSETS.get(_plain(units))
