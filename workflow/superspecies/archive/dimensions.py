"""Telling which of a file's dimensions is time, level, y or x."""

from superspecies.archive.sources import Source, Variable
from superspecies.errors import InputError
from superspecies.tracers.tracer_set import Conventions

ROLES = ("time", "level", "y", "x")
# Faces of a cubed sphere and members of an ensemble are stacked along y.
STACKED = {"nf", "face", "tile", "member", "ensemble", "realization"}
_NAMES = {
    "time": "time times tstep t record valid_time time_counter",
    "level": "level levels lev ilev hlevel lay layer layers bottom_top z nz k plev height altitude",
    "y": "latitude lat row south_north y ny j rlat ydim " + " ".join(STACKED),
    "x": "longitude lon col west_east x nx i rlon xdim ncol ncells cell station site sample",
}
_ROLE_BY_NAME = {name: role for role, names in _NAMES.items() for name in names.split()}
_ROLE_BY_AXIS = dict(zip("TZYX", ROLES, strict=True))


def role_of(dimension: str, source: Source, conventions: Conventions) -> str | None:
    stated = {name.lower(): role for name, role in conventions.dimensions}
    if role := stated.get(dimension.lower()):
        return role
    if coordinate := source.variables.get(dimension):
        units = coordinate.units.lower()
        if role := _ROLE_BY_AXIS.get(coordinate.axis.upper()):
            return role
        if " since " in units:
            return "time"
        if units.startswith("degree") and units.endswith(("north", "east")):
            return "y" if units.endswith("north") else "x"
        if coordinate.positive:
            return "level"
    return _ROLE_BY_NAME.get(dimension.lower())


def axes_of(
    variable: Variable, source: Source, conventions: Conventions, bins: str | None = None
) -> dict[str, list[int]]:
    """Role → the variable's axes. Only y may have several; `bins` names an axis to pass over."""
    axes: dict[str, list[int]] = {role: [] for role in ROLES}
    for axis, (name, size) in enumerate(zip(variable.dimensions, variable.shape, strict=True)):
        role = role_of(name, source, conventions)
        if name == bins or (role is None and size == 1):
            continue
        if role is None or (axes[role] and role != "y"):
            raise InputError(
                f"{source.label}: cannot tell what the dimension {name} of {variable.name} is; in "
                f"a tracer-set file, list it under 'dimensions' or write {variable.name}[{name}=1]"
            )
        axes[role].append(axis)
    axes["y"].sort(key=lambda axis: variable.dimensions[axis].lower() not in STACKED)
    return axes
