"""The model's state, and its advance by one hour."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np

from superspecies.codecs.protocol import TileCodec
from superspecies.errors import InputError
from superspecies.kernels.layout import LANES, Array, aligned_zeros, whole_vectors
from superspecies.model.budget import TERMS, budget_columns, class_masses_ug
from superspecies.model.carrier import BLOCKS_PER_CHUNK, Carrier
from superspecies.model.columns import OPERATORS, operators_after, run_operators
from superspecies.model.forcing import Forcing
from superspecies.model.layers import LAYERS
from superspecies.model.mechanism import load_mechanism
from superspecies.model.scenario import Scenario
from superspecies.model.tiling import tiled, untiled
from superspecies.transport.ranks import Ranks


@dataclass
class State:
    """All that a run carries from one hour to the next."""

    hour: int
    q: Array  # tiles of mixing ratios, µg/kg
    ledgers: Array  # (latitude, class, term, 8), µg


class UnphysicalStateError(InputError):
    """A tracer is negative or not finite."""


class Simulation:
    """A run from clean air. Without a codec it is the control. Fields are this rank's band."""

    def __init__(
        self, scenario: Scenario, codec: TileCodec | None = None, ranks: Ranks | None = None
    ) -> None:
        self.scenario, self.mechanism, self.ranks = scenario, load_mechanism(), ranks or Ranks()
        self.forcing = Forcing(scenario, self.mechanism, self.ranks)
        self._carrier = Carrier(self.forcing, codec, self.ranks)
        ny, nx = self.forcing.band.shape
        tile = (LAYERS, len(self.mechanism.species), LANES)
        self._chunk = aligned_zeros(BLOCKS_PER_CHUNK, *tile)
        ledgers = aligned_zeros(ny, len(self.mechanism.tracers.classes), TERMS, LANES)
        self.restore(State(0, aligned_zeros(ny * whole_vectors(nx), *tile), ledgers))

    def restore(self, state: State) -> None:
        self.state = state
        self.conditions = self.forcing.hour(max(state.hour - 1, 0)).conditions

    @property
    def time(self) -> datetime:
        return self.scenario.start + timedelta(hours=self.state.hour)

    def advance(self, check_every_operator: bool = False) -> None:
        """Simulate one hour. Checking every operator is slow, and says where a fault arose."""
        state, carrier = self.state, self._carrier
        hour = self.forcing.hour(state.hour)
        coefficients = self.forcing.coefficients(hour, self.conditions.layers)
        carrier.begin_hour(hour, coefficients.air_kg, state.ledgers)
        for step in range(hour.steps + 1):
            operators = operators_after(step, hour.steps)
            # Within the hour, tracers that are rebuilt from the advected array need not be kept.
            kept = carrier.remembers or step in (0, hour.steps)
            for first in range(0, len(state.q), BLOCKS_PER_CHUNK):
                x = state.q[first : first + BLOCKS_PER_CHUNK]
                x = x if kept else self._chunk[: len(x)]
                if step > 0:
                    carrier.unload(x, first)
                if check_every_operator:
                    self._check(x, first, f"at step {step}, after advection and its codec")
                    for operator in operators:
                        run_operators(x, first, np.array([operator]), coefficients, state.ledgers)
                        self._check(x, first, f"at step {step}, after {OPERATORS[operator]}")
                else:
                    run_operators(x, first, operators, coefficients, state.ledgers)
                if step == hour.steps:
                    self._check(x, first, "by its end")
                else:
                    carrier.load(x, first)
            if step < hour.steps:
                carrier.advect(hour.flow)
        state.hour += 1
        self.conditions = hour.conditions

    def _check(self, x: Array, first_block: int, when: str) -> None:
        if x.min() >= 0 and x.max() < np.inf:
            return
        block, z, row, lane = where = np.argwhere(~((x >= 0) & (x < np.inf)))[0]
        y, i = divmod(first_block + block, whole_vectors(self.scenario.grid.nx))
        y += self.forcing.band.rows_in(self.scenario.grid).start
        raise UnphysicalStateError(
            f"{self.mechanism.species[row]} is {x[*where]} in cell (z, y, x) = "
            f"({z}, {y}, {i * LANES + lane}) in the hour from {self.time:%Y-%m-%d %H:%M}, {when}"
        )

    def mixing_ratios_ug_kg(self, layers: slice = slice(None)) -> Array:
        """The VBS tracers, (tracer, z, y, x)."""
        tiles = self.state.q[:, layers, : len(self.mechanism.tracers)]
        return untiled(tiles, *self.forcing.band.shape)

    def surface_ug_m3(self) -> Array:
        """The VBS tracers in the surface layer, (tracer, y, x)."""
        return self.mixing_ratios_ug_kg(slice(1))[:, 0] * self.conditions.layers.density_kg_m3[0]

    def budget(self) -> dict[str, Array]:
        """Of the whole domain. Rows are summed in one order, however many ranks hold them."""
        band = self.forcing.band
        air_kg = tiled([self.conditions.layers.air_kg_m2 * band.area_m2], repeat_edge=False)
        final_ug = class_masses_ug(self.state.q, air_kg, self.mechanism.spans, band.shape[0])
        parts = (self.ranks.everyone(own) for own in (self.state.ledgers, final_ug))
        return budget_columns(*map(np.concatenate, parts))
