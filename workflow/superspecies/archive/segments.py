"""How to get every tracer, in µg/m³, from the files that cover some times."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from superspecies.archive.air import Air
from superspecies.archive.layout import Layout
from superspecies.archive.sources import Source, Variable
from superspecies.errors import InputError
from superspecies.tracers.tracer_set import Tracer, TracerSet
from superspecies.tracers.units import Per, concentration_unit
from superspecies.tracers.variables import NameIndex, Reference, parse_reference


def shortened(names: Sequence[str], limit: int = 6) -> str:
    rest = f" and {len(names) - limit} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + rest


@dataclass(frozen=True)
class Term:
    """One stored array, which adds `scale` times its values (times air density) to a tracer."""

    tracer: int
    layout: Layout
    reference: Reference
    units: str
    scale: float
    needs_density: bool


def _conversion(tracer: Tracer, variable: Variable, label: str) -> tuple[str, float, bool]:
    units = variable.units if concentration_unit(variable.units) else tracer.units or ""
    where = f"{label}: {variable.name}"
    if (unit := concentration_unit(units)) is None:
        cause = f"the unknown unit {variable.units!r}" if variable.units else "no units"
        raise InputError(f"{where} has {cause}; a tracer set can state gas_units or particle_units")
    scale = unit.micrograms_of(tracer, f"{where} is in {units}")
    if unit.counts_moles and tracer.molar_mass_g_mol:
        # LOTOS-EUROS states molar masses in kg/mol, with 1 for "unknown".
        stated = 1e3 * float(variable.molemass) if variable.molemass[:2] == "0." else 0.0
        if stated and abs(stated / tracer.molar_mass_g_mol - 1) > 0.01:
            raise InputError(
                f"{where} has a molemass of {stated:g} g/mol, but the tracer set says "
                f"{tracer.molar_mass_g_mol:g}; correct it in a tracer-set file"
            )
    return units, scale, unit.per is Per.AIR_MASS


def _slices(reference: Reference, variable: Variable, label: str) -> list[Reference]:
    """The reference as the file spells it, with a sum over a dimension written out."""
    if reference.dimension is None:
        return [Reference(variable.name)]
    spelled = {name.lower(): name for name in variable.dimensions}.get(reference.dimension.lower())
    if spelled is None:
        raise InputError(f"{label}: {variable.name} has no dimension {reference.dimension}")
    size = variable.shape[variable.dimensions.index(spelled)]
    if (reference.position or 1) > size:
        raise InputError(
            f"{label}: {variable.name} has {size} bins along {spelled}, not {reference.position}"
        )
    positions = [reference.position] if reference.position else range(1, size + 1)
    return [Reference(variable.name, spelled, position) for position in positions]


class Segment:
    """Files that are read together: those with tracers (`holders`), and their companions."""

    def __init__(
        self,
        tracers: TracerSet,
        holders: Mapping[Source, NameIndex],
        companions: Sequence[Source],
        layout_of: Callable[..., Layout],
        time: str | None,
    ) -> None:
        self.sources = [*holders, *companions]
        self.label = self.sources[0].label
        self.terms: list[Term] = []
        missing = []
        for number, tracer in enumerate(tracers.tracers):
            for reference in map(parse_reference, tracer.variables):
                found = [
                    (s, n) for s, index in holders.items() if (n := index.find(reference.name))
                ]
                if len(found) > 1:
                    raise InputError(
                        f"{found[1][0].label}: duplicate time {time}, "
                        f"which is also in {found[0][0].label}"
                    )
                if not found:
                    missing.append(reference.name)
                for source, name in found:
                    variable = source.variables[name]
                    conversion = _conversion(tracer, variable, source.label)
                    for part in _slices(reference, variable, source.label):
                        layout = layout_of(source, variable, part.dimension)
                        self.terms.append(Term(number, layout, part, *conversion))
        if missing:
            names = shortened(list(dict.fromkeys(missing)))
            raise InputError(f"{self.label}: missing {names}, of the tracer set {tracers.name}")
        (commonest, uses), *_ = Counter(term.reference for term in self.terms).most_common()
        if uses > 1:
            raise InputError(f"{self.label}: the tracer set would count {commonest.name} twice")
        self.grid = self.terms[0].layout
        for layout, term in {term.layout: term for term in self.terms}.items():
            require_same_grid(layout, self.grid, term.reference.name)
        self._require_every_bin(tracers)
        self.air = Air(self.grid, self.sources, layout_of)
        needy = next((term for term in self.terms if term.needs_density), None)
        self.needs_density = needy is not None
        if needy and self.air.density is None:
            advice = (
                "add the file that holds it" if time else "without times, this file must hold it"
            )
            reasons = "".join(f"; {why}" for why in list(dict.fromkeys(self.air.rejections))[:3])
            raise InputError(
                f"{needy.layout.source.label}: {needy.reference.name} is in {needy.units}, which "
                f"needs air density{f' at {time}' if time else ''}; {advice}, "
                f"or pressure and temperature{reasons}"
            )

    def _require_every_bin(self, tracers: TracerSet) -> None:
        read = {term.reference for term in self.terms}
        sliced = {term.reference[:2]: term.layout.source for term in self.terms}
        for (name, dimension), source in sliced.items():
            conventions = tracers.conventions
            if dimension is None or NameIndex([name], conventions).matching(conventions.left_out):
                continue
            for part in _slices(Reference(name, dimension), source.variables[name], source.label):
                if part not in read:
                    raise InputError(
                        f"{source.label}: the tracer set would leave out {name}[{dimension}="
                        f"{part.position}]; add it, or list {name} under left_out"
                    )


def require_same_grid(layout: Layout, expected: Layout, name: str) -> None:
    if layout.shape != expected.shape or not expected.same_columns(layout):
        sizes = [" × ".join(map(str, grid.shape)) for grid in (layout, expected)]
        how = "other coordinates" if sizes[0] == sizes[1] else "{} cells, not {}".format(*sizes)
        raise InputError(
            f"{layout.source.label}: {name} is on another grid than the tracers in "
            f"{expected.source.label} ({how})"
        )
