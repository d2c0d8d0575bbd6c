"""The structure of a tracer set, which codecs, readers and the model share."""

import json
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

Phase = Literal["gas", "particle"]
PHASES: tuple[Phase, Phase] = ("gas", "particle")
ABSENT = -1


@dataclass(frozen=True)
class Tracer:
    """One phase of one bin. The host model may spread it over several modes or size bins."""

    name: str
    variables: tuple[str, ...]
    molar_mass_g_mol: float | None = None
    organic_mass_per_carbon: float = 1.0  # above 1 where the host counts only the carbon
    units: str | None = None  # for files whose own are absent or not understood


@dataclass(frozen=True)
class Bin:
    """A volatility or size bin, with at least one of its two phases."""

    gas: Tracer | None
    particle: Tracer | None
    c_star_ug_m3: float | None = None  # at 298 K
    enthalpy_kj_mol: float | None = None


@dataclass(frozen=True)
class TracerClass:
    """Bins among which a codec may move mass, ordered so that neighbours are alike."""

    name: str
    bins: tuple[Bin, ...]


@dataclass(frozen=True)
class Conventions:
    """What a reader needs to know about a model's files, beyond the tracers' variables."""

    prefixes: tuple[str, ...] = ()  # any of which may precede a variable's name
    scheme_variables: tuple[str, ...] = ()  # wildcards; a match that no tracer reads is an error
    left_out: tuple[str, ...] = ()  # wildcards for variables that are left out on purpose
    dimensions: tuple[tuple[str, str], ...] = ()  # (dimension, "time" | "level" | "y" | "x")
    air: tuple[tuple[str, str], ...] = ()  # ("density" | "temperature" | "pressure", variable)
    surface: str | None = None  # "first" or "last" level; None leaves it to the files
    record_hours: float | None = None  # for files whose only time is in their name


@dataclass(frozen=True)
class TracerSet:
    """Arrays order tracers as LOTOS-EUROS does: all gases, then all particles, by class and bin."""

    name: str
    classes: tuple[TracerClass, ...]
    conventions: Conventions = Conventions()

    @cached_property
    def bins(self) -> tuple[Bin, ...]:
        return tuple(bin_ for group in self.classes for bin_ in group.bins)

    @cached_property
    def tracers(self) -> tuple[Tracer, ...]:
        slots = (getattr(bin_, phase) for phase in PHASES for bin_ in self.bins)
        return tuple(tracer for tracer in slots if tracer is not None)

    @property
    def names(self) -> list[str]:
        return [tracer.name for tracer in self.tracers]

    @property
    def class_names(self) -> list[str]:
        return [group.name for group in self.classes]

    def __len__(self) -> int:
        return len(self.tracers)

    @cached_property
    def bin_tracers(self) -> NDArray[np.int64]:
        """(bin, phase) → position of the tracer, or ABSENT."""
        present = np.array([[getattr(b, phase) is not None for b in self.bins] for phase in PHASES])
        positions = np.where(present, present.cumsum().reshape(present.shape) - 1, ABSENT)
        return np.ascontiguousarray(positions.T)

    @cached_property
    def bin_class(self) -> NDArray[np.int64]:
        return np.repeat(np.arange(len(self.classes)), [len(c.bins) for c in self.classes])

    @cached_property
    def tracer_bin(self) -> NDArray[np.int64]:
        return np.nonzero(self.bin_tracers.T != ABSENT)[1]

    @cached_property
    def tracer_class(self) -> NDArray[np.int64]:
        return self.bin_class[self.tracer_bin]

    @cached_property
    def is_particle(self) -> NDArray[np.bool_]:
        return np.nonzero(self.bin_tracers.T != ABSENT)[0] == 1

    def select(self, class_name: str, phase: Phase | None = None) -> NDArray[np.int64]:
        """Positions of a class's tracers, or of those in one of its phases."""
        chosen = self.tracer_class == self.class_names.index(class_name)
        if phase is not None:
            chosen &= self.is_particle == (phase == "particle")
        return np.flatnonzero(chosen)

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> Self:
        def frozen(value: Any) -> Any:
            return tuple(map(frozen, value)) if isinstance(value, list) else value

        def frozen_values(fields: dict) -> dict[str, Any]:
            return {key: frozen(value) for key, value in fields.items()}

        def tracer(fields: dict | None) -> Tracer | None:
            return None if fields is None else Tracer(**frozen_values(fields))

        def bin_(fields: dict) -> Bin:
            return Bin(tracer(fields.pop("gas")), tracer(fields.pop("particle")), **fields)

        stored = json.loads(text)
        conventions = frozen_values(stored.pop("conventions", {}))
        classes = (TracerClass(c["name"], tuple(map(bin_, c["bins"]))) for c in stored["classes"])
        return cls(**stored | {"classes": tuple(classes)}, conventions=Conventions(**conventions))
