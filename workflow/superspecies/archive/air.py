"""Air density and temperature, from whichever variables a model offers for them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from superspecies.archive.layout import FILL_MAGNITUDE, Layout
from superspecies.archive.sources import Source, Variable
from superspecies.errors import InputError
from superspecies.tracers.units import (
    AIR_MOLAR_MASS_G_MOL,
    density_scale_kg_m3,
    is_specific_volume,
    kelvin_offset,
    pressure_scale_pa,
)
from superspecies.tracers.variables import NameIndex, Reference

Records = Mapping[Source, range]
DRY_AIR_GAS_CONSTANT_J_KG_K = 8.314462618e3 / AIR_MOLAR_MASS_G_MOL
_AIR_OVER_WATER_MOLAR_MASS = AIR_MOLAR_MASS_G_MOL / 18.0153
_WRF_BASE_THETA_K, _REFERENCE_PRESSURE_PA, _KAPPA = 300.0, 1e5, 2 / 7
_NAMES = {
    "density": "ALT dens Met_AIRDEN TIME_SER__AIRDEN AIRDEN air_density AIR_DENS density rho",
    "temperature": "temper TA Met_T DAO_3D_S__TMPU TMPU air_temperature temperature temp T",
    "pressure": "mpressure PRES Met_PMIDDRY Met_PMID PMID air_pressure pressure P",
}
_PLAUSIBLE = {"density": (0.0, 2.5, "kg/m³"), "temperature": (80.0, 2500.0, "K")}


@dataclass(frozen=True)
class Quantity:
    """A property of the air in SI units, read for some records and some of the tracers' levels."""

    origin: str
    read: Callable[[Records, Sequence[int]], np.ndarray]


class Air:
    """What the files that cover some times say about the air on the tracers' grid."""

    def __init__(
        self, grid: Layout, sources: Sequence[Source], layout_of: Callable[..., Layout]
    ) -> None:
        self._grid, self._sources, self._layout_of = grid, sources, layout_of
        self._stated = dict(grid.conventions.air)
        self._indexes = {s: NameIndex(s.variables, grid.conventions) for s in sources}
        self.rejections: list[str] = []
        self.labels_levels_alike = True  # whether every file in use labels its levels as the grid's
        pressure = next(self._pressures(), None)
        temperature = next(self._temperatures(pressure), None)
        density = next(self._densities(pressure, temperature), None)
        self.temperature = temperature and self._checked("temperature", temperature)
        self.density = density and self._checked("density", density)

    def _checked(self, kind: str, quantity: Quantity) -> Quantity:
        low, high, units = _PLAUSIBLE[kind]

        def read(records: Records, levels: Sequence[int]) -> np.ndarray:
            with np.errstate(divide="ignore", invalid="ignore"):
                values = quantity.read(records, levels)
            if (wrong := (values <= low) | (values > high)).any():
                raise InputError(
                    f"{self._grid.source.label}: the air {kind} from {quantity.origin} reaches "
                    f"{values[wrong][0]:.4g} {units}; check its units and fill value"
                )
            return values

        return Quantity(quantity.origin, read)

    def _named(self, *names: str) -> Iterator[tuple[Source, Variable]]:
        for source, index in self._indexes.items():
            for name in filter(None, map(index.find, names)):
                yield source, source.variables[name]

    def _candidates(self, kind: str) -> Iterator[tuple[Source, Variable]]:
        if kind in self._stated:
            if not (found := list(self._named(self._stated[kind]))):
                self.rejections.append(f"no file has {self._stated[kind]} for that time")
            yield from found
            return
        yield from self._named(*_NAMES[kind].split())
        for source in self._sources:
            for variable in source.variables.values():
                if variable.standard_name == f"air_{kind}":
                    yield source, variable

    def _field(
        self,
        source: Source,
        variable: Variable,
        scale: float | None = 1.0,
        offset: float | None = 0.0,
        form: str = "levels",
    ) -> Quantity | None:
        """A variable on the tracers' levels, on their "edges", or at the "surface"; if it fits."""
        origin = variable.name
        if source is not self._grid.source:
            origin += f" in {source.label}"
        if scale is None or offset is None:
            self.rejections.append(f"{origin} has the unknown unit {variable.units!r}")
            return None
        try:
            layout = self._layout_of(source, variable)
        except InputError:
            self.rejections.append(f"{origin} has unknown dimensions")
            return None
        depth = self._grid.shape[0]
        matched = {
            "levels": self._grid.levels_in(layout),
            "edges": list(range(depth + 1)) if layout.shape[0] == depth + 1 else None,
            "surface": [0] * depth if layout.shape[0] == 1 else None,
        }[form]
        if matched is None or not self._grid.same_columns(layout):
            self.rejections.append(f"{origin} is on another grid")
            return None
        if form == "levels" and layout.level_keys != self._grid.level_keys:
            self.labels_levels_alike = False

        def read(records: Records, levels: Sequence[int]) -> np.ndarray:
            stored = layout.read(
                Reference(variable.name), records[source], [matched[level] for level in levels]
            )
            return (
                np.where(np.abs(stored) < FILL_MAGNITUDE, stored, np.nan).astype(float) * scale
                + offset
            )

        return Quantity(origin, read)

    def _pressure_field(self, name: str, form: str = "levels") -> Quantity | None:
        fields = (
            self._field(s, v, pressure_scale_pa(v.units), 0, form) for s, v in self._named(name)
        )
        return next(filter(None, fields), None)

    def _pressures(self) -> Iterator[Quantity]:
        if "pressure" not in self._stated and (base := self._pressure_field("PB")):
            if rest := self._pressure_field("P"):
                yield Quantity("P + PB", lambda *at: base.read(*at) + rest.read(*at))
            return
        for source, variable in self._candidates("pressure"):
            if variable.name == "P" and "bottom_top" in variable.dimensions:
                self.rejections.append("P is only a perturbation, and PB is missing")
            elif field := self._field(source, variable, pressure_scale_pa(variable.units)):
                yield field
        if "pressure" in self._stated:
            return
        if edges := self._pressure_field("hp", "edges"):
            yield Quantity(
                edges.origin,
                lambda records, levels: (
                    (edges.read(records, levels) + edges.read(records, [k + 1 for k in levels])) / 2
                ),
            )
        if hybrid := self._hybrid_pressure():
            yield hybrid
        lowest_only = self._grid.shape[0] == 1 and self._grid.level_keys in (None, [0], [1])
        if lowest_only and (surface := self._pressure_field("psurf", "surface")):
            yield surface

    def _hybrid_pressure(self) -> Quantity | None:
        grid, variables = self._grid, self._grid.source.variables
        if not {"hyam", "hybm"} <= variables.keys():
            return None
        # CAM's hyam is a fraction of P0; other models give it in units of pressure.
        scale = pressure_scale_pa(variables["hyam"].units)
        if scale is None and "P0" in variables:
            unit = pressure_scale_pa(variables["P0"].units or "Pa")
            scale = unit and unit * float(grid.source.read("P0").ravel()[0])
        surface = self._pressure_field("PS", "surface")
        if not scale or not surface or grid.shape_of(variables["hyam"])[0] != grid.shape[0]:
            self.rejections.append("hyam and hybm need P0 and PS, on the tracers' levels")
            return None

        def read(records: Records, levels: Sequence[int]) -> np.ndarray:
            a, b = (grid.read(Reference(n), records[grid.source], levels) for n in ("hyam", "hybm"))
            return a.astype(float) * scale + b * surface.read(records, levels)

        return Quantity(f"hyam, hybm and {surface.origin}", read)

    def _temperatures(self, pressure: Quantity | None) -> Iterator[Quantity]:
        for source, variable in self._candidates("temperature"):
            if not (field := self._field(source, variable, 1.0, kelvin_offset(variable.units))):
                continue
            is_wrf = "PB" in source.variables or "bottom_top" in variable.dimensions
            if not (is_wrf and variable.name == "T"):
                yield field
            elif pressure:
                yield _from_wrf_theta(field, pressure)

    def _densities(self, pressure: Quantity | None, heat: Quantity | None) -> Iterator[Quantity]:
        for source, variable in self._candidates("density"):
            if is_specific_volume(variable.units):
                if volume := self._field(source, variable):
                    yield _reciprocal(volume)
            elif field := self._field(source, variable, density_scale_kg_m3(variable.units)):
                yield field
        if pressure and heat and "density" not in self._stated:
            vapours = (self._field(*found) for found in self._named("QVAPOR"))
            yield _ideal_gas(pressure, heat, next(filter(None, vapours), None))


def _reciprocal(volume: Quantity) -> Quantity:
    return Quantity(volume.origin, lambda *at: 1 / volume.read(*at))


def _from_wrf_theta(theta: Quantity, pressure: Quantity) -> Quantity:
    def read(records: Records, levels: Sequence[int]) -> np.ndarray:
        exner = (pressure.read(records, levels) / _REFERENCE_PRESSURE_PA) ** _KAPPA
        return (theta.read(records, levels) + _WRF_BASE_THETA_K) * exner

    return Quantity(f"{theta.origin} (potential temperature)", read)


def _ideal_gas(pressure: Quantity, temperature: Quantity, vapour: Quantity | None) -> Quantity:
    """The density of the dry air where the vapour's mixing ratio is known, else as if all dry."""

    def read(records: Records, levels: Sequence[int]) -> np.ndarray:
        moist = 1 + _AIR_OVER_WATER_MOLAR_MASS * vapour.read(records, levels) if vapour else 1.0
        heat = DRY_AIR_GAS_CONSTANT_J_KG_K * temperature.read(records, levels)
        return pressure.read(records, levels) / (heat * moist)

    parts = filter(None, (pressure, temperature, vapour))
    return Quantity(" with ".join(part.origin for part in parts), read)
