"""A file's grid, and reading its variables as (time, z, y, x), surface first and south first."""

import math
from collections.abc import Sequence

import numpy as np

from superspecies.archive.coordinates import Degrees, ioapi_coordinates
from superspecies.archive.dimensions import ROLES, axes_of, role_of
from superspecies.archive.sources import Source, Variable
from superspecies.errors import InputError
from superspecies.tracers.tracer_set import Conventions
from superspecies.tracers.units import pressure_scale_pa
from superspecies.tracers.variables import Reference

# Larger magnitudes are fill values, declared or not: 1e30, 9.97e36, and CMAQ's −9.999e36.
FILL_MAGNITUDE = 1e29
_COORDINATE_NAMES = {
    "longitude": ("longitude", "lon", "lons", "xlong"),
    "latitude": ("latitude", "lat", "lats", "xlat"),
}


class Layout:
    """The grid of one variable, which the file's other variables are read on."""

    def __init__(
        self, source: Source, variable: Variable, conventions: Conventions, bins: str | None = None
    ) -> None:
        self.source, self.conventions = source, conventions
        axes = axes_of(variable, source, conventions, bins)
        self._dimensions = {variable.dimensions[a] for role in ROLES for a in axes[role]}
        self.shape = self.shape_of(variable, bins)
        if 0 in self.shape:
            raise InputError(f"{source.label}: {variable.name} holds no cells")
        self._reversed: set[str] = set()
        self.level_keys: list | None = None
        self.coordinates = self._read_coordinates()
        if self.coordinates and len(axes["y"]) == 1:
            longitude, latitude = self.coordinates
            if np.sum(latitude[-1] - latitude[0]) < 0:
                self._reversed.add("y")
            if np.sum((np.diff(longitude) + 180) % 360 - 180) < 0:
                self._reversed.add("x")
            if self._reversed:
                self.coordinates = self._read_coordinates()
        elif not self.coordinates:
            for role in ("y", "x"):
                name = variable.dimensions[axes[role][0]] if len(axes[role]) == 1 else ""
                if name in source.variables and (axis := source.read(name)).dtype.kind in "fiu":
                    self._reversed |= {role} if axis.flat[0] > axis.flat[-1] else set()
        self._order_levels(variable.dimensions[axes["level"][0]] if axes["level"] else None)

    def shape_of(self, variable: Variable, bins: str | None = None) -> tuple[int, ...]:
        """(z, y, x)"""
        axes = axes_of(variable, self.source, self.conventions, bins)
        return tuple(math.prod(variable.shape[axis] for axis in axes[role]) for role in ROLES[1:])

    def _read_coordinates(self) -> tuple[Degrees, Degrees] | None:
        found = {}
        for variable in self.source.variables.values():
            roles = {role_of(d, self.source, self.conventions) for d in variable.dimensions}
            if "level" in roles or not self._dimensions.issuperset(variable.dimensions):
                continue
            for quantity, names in _COORDINATE_NAMES.items():
                units = "degrees_east" if quantity == "longitude" else "degrees_north"
                if variable.name.lower() in names:
                    found[quantity] = variable
                elif variable.standard_name == quantity or variable.units == units:
                    found.setdefault(quantity, variable)
        if len(found) < 2:
            return ioapi_coordinates(self.source.attributes, self.shape[1:])
        longitude, latitude = (
            np.broadcast_to(self.read(Reference(found[q].name))[0, 0], self.shape[1:]).astype(float)
            for q in _COORDINATE_NAMES
        )
        return longitude, latitude

    def _order_levels(self, dimension: str | None) -> None:
        """Find the surface, and keys by which another file's levels can be matched to these."""
        coordinate = self.source.variables.get(dimension or "")
        edges = np.ravel(self.source.attributes.get("VGLVLS", []))
        surface_last = False
        if coordinate and coordinate.shape == self.shape[:1]:
            values = self.source.read(coordinate.name)
            if values.dtype.kind in "fiu":
                is_height = coordinate.units.lower() in ("m", "km")
                is_sigma = not is_height and values.max() < 1.1 and (values % 1).any()
                is_pressure = pressure_scale_pa(coordinate.units) is not None
                falls_upward = is_sigma or is_pressure or coordinate.positive.lower() == "down"
                surface_last = values[0] != values[-1] and (values[-1] > values[0]) == falls_upward
                self.level_keys = [float(f"{value:.5g}") for value in values]
        elif len(edges) == self.shape[0] + 1:
            self.level_keys = [float(f"{edge:.5g}") for edge in edges[:-1]]
        if self.conventions.surface:
            surface_last = self.conventions.surface == "last"
        if surface_last:
            self._reversed.add("level")
            self.level_keys = self.level_keys and self.level_keys[::-1]

    def same_columns(self, other: "Layout") -> bool:
        if self.shape[1:] != other.shape[1:]:
            return False
        if self.coordinates is None or other.coordinates is None:
            return True
        offsets = (np.subtract(self.coordinates, other.coordinates) + 180) % 360 - 180
        return not (np.abs(offsets) > 1e-3).any()

    def levels_in(self, other: "Layout") -> list[int] | None:
        """For each level here, the same level in another file; None if there is no telling."""
        ours, theirs = self.level_keys, other.level_keys
        if ours and theirs and ours != theirs:
            # Level 0 of LOTOS-EUROS is a diagnostic within layer 1.
            if 0 not in theirs and (ours == [0] or self.source.attributes.get("model") == "LE"):
                ours = [key or 1 for key in ours]
            if set(ours) <= set(theirs):
                return [theirs.index(key) for key in ours]
            if not any(key % 1 for key in ours + theirs):  # numbered levels, and other numbers
                return None
        return list(range(self.shape[0])) if self.shape[0] == other.shape[0] else None

    def read(
        self, reference: Reference, records: range = range(1), levels: Sequence[int] = (0,)
    ) -> np.ndarray:
        """(time, z, y, x), with length 1 along a dimension that the variable lacks."""
        variable = self.source.variables[reference.name]
        axes = axes_of(variable, self.source, self.conventions, reference.dimension)
        index = [slice(None)] * len(variable.shape)
        for axis in axes["time"]:
            index[axis] = slice(records.start, records.stop)
        stored = np.array(levels)
        for axis in axes["level"]:
            if "level" in self._reversed:
                stored = variable.shape[axis] - 1 - stored
            index[axis] = slice(stored.min(), stored.max() + 1)
        if reference.dimension and reference.position:
            bins = variable.dimensions.index(reference.dimension)
            index[bins] = slice(reference.position - 1, reference.position)
        values = self.source.read(variable.name, tuple(index))
        if values.dtype.kind not in "fiu":
            raise InputError(f"{self.source.label}: {variable.name} does not hold numbers")

        order = [axis for role in ROLES for axis in axes[role]]
        shape = [math.prod(values.shape[axis] for axis in axes[role]) for role in ROLES]
        values = values.transpose(order + [a for a in range(values.ndim) if a not in order])
        values = values.reshape(shape)
        if axes["level"] and (np.diff(stored) != 1).any():
            values = values[:, stored - stored.min()]
        return np.flip(values, tuple(ROLES.index(role) for role in self._reversed - {"level"}))
