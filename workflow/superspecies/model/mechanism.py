"""The chemical mechanism, and where its species sit in the model's state."""

from functools import cache
from pathlib import Path

import numpy as np

from superspecies.kernels.layout import Array, Indices
from superspecies.tracers.loading import load_tracers
from superspecies.tracers.tracer_set import PHASES
from superspecies.yaml_files import read_yaml

DATA_FILES = "data/mechanism.yaml"


class Mechanism:
    """The state holds the VBS tracers, in their set's order, and then the precursors."""

    def __init__(self, data: dict) -> None:
        self.tracers = load_tracers(data["tracers"])
        self.primary: dict = data["primary"]
        self.ageing: dict[str, dict] = data["ageing"]
        self.precursors: dict[str, dict] = data["precursors"]
        self.branching: dict[str, list[float]] = data["branching"]
        self.henry_temperature_k: float = data["henry"]["temperature_k"]
        by_class = [data["henry"]["m_atm"][name] for name in self.tracers.class_names]
        self.henry_m_atm: Array = np.concatenate(by_class)
        self.species = [*self.tracers.names, *self.precursors]

    def span(self, class_name: str, phase: int = 0) -> tuple[int, int, int]:
        """(first tracer, one past the last, class number) of a class's gases, or its particles."""
        members = self.tracers.select(class_name, PHASES[phase])
        return members[0], members[-1] + 1, self.tracers.class_names.index(class_name)

    @property
    def spans(self) -> Indices:
        """`span` of every class, shaped (phase, class, 3)."""
        return np.array(
            [[self.span(c, phase) for c in self.tracers.class_names] for phase in (0, 1)]
        )

    def henry_factor(self, temperature_k: Array) -> Array:
        return np.exp(self.henry_temperature_k * (1 / temperature_k - 1 / 298))


@cache
def load_mechanism() -> Mechanism:
    return Mechanism(read_yaml(Path(__file__).parent / DATA_FILES))
