"""The host model's own variables, and how each converts to a mixing ratio."""

from typing import NamedTuple

from superspecies.codecs.base import Codec
from superspecies.errors import InputError
from superspecies.tracers.units import Per, concentration_unit
from superspecies.tracers.variables import parse_reference


class HostVariable(NamedTuple):
    """One mode of a tracer. One of its unit is `micrograms` of tracer, per m³ or per kg of air."""

    name: str
    tracer: int
    units: str
    micrograms: float
    per_volume: bool


def host_variables(
    codec: Codec, gas_units: str | None = None, particle_units: str | None = None
) -> list[HostVariable]:
    """In order of tracer and mode. Units not stated here are those of the training files."""
    tracers = codec.tracers_
    found = codec.training_variables_ or [
        (number, name, tracer.units)
        for number, tracer in enumerate(tracers.tracers)
        for name in tracer.variables
    ]
    variables = []
    for number, name, stored_units in found:
        tracer, reference = tracers.tracers[number], parse_reference(name)
        if reference.dimension and reference.position is None:
            raise InputError(f"how many variables {name} sums is unknown; fit the codec on files")
        phase, stated = (
            ("particle", particle_units) if tracers.is_particle[number] else ("gas", gas_units)
        )
        units = stored_units if stated is None else stated
        if units is None:
            raise InputError(f"the codec records no single unit for {name}; give --{phase}-units")
        if (unit := concentration_unit(units)) is None:
            raise InputError(f"unknown {phase} unit {units!r}; try ug/m3, ug/kg, kg/kg or ppb")
        micrograms = unit.micrograms_of(tracer, f"{name} is in {units}")
        variables.append(HostVariable(name, number, units, micrograms, unit.per is Per.VOLUME))
    return variables
