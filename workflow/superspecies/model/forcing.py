"""Turning a scenario's weather and sources into each hour's flow and coefficients."""

from datetime import timedelta
from typing import NamedTuple, TypeVar

from superspecies.geography.cover import surface_cover
from superspecies.model.columns import Coefficients
from superspecies.model.conditions import Conditions
from superspecies.model.layers import HOUR_S, Layers, hourly_fluxes_kg, steps_per_hour
from superspecies.model.mechanism import Mechanism
from superspecies.model.processes.chemistry import prepare_chemistry
from superspecies.model.processes.dry_deposition import prepare_dry_deposition
from superspecies.model.processes.emission import prepare_emission
from superspecies.model.processes.mixing import prepare_mixing
from superspecies.model.processes.partitioning import prepare_partitioning
from superspecies.model.processes.remapping import prepare_remapping
from superspecies.model.processes.wet_deposition import prepare_wet_deposition
from superspecies.model.scenario import Scenario
from superspecies.model.sources import smoke_kg_s, surface_emissions_kg_s
from superspecies.model.tiling import tiled
from superspecies.model.weather.fields import WeatherAloft
from superspecies.transport.flow import Flow, steps_needed
from superspecies.transport.ranks import HALO_ROWS, Ranks

T = TypeVar("T")


class Hour(NamedTuple):
    conditions: Conditions  # of this rank's own rows
    flow: Flow  # of one step, in kg, with halo rows
    own_rows: slice  # of the flow
    steps: int


def _in_rows(fields: T, rows: slice) -> T:
    """Of a dataclass of fields whose last axes are y and x."""
    return type(fields)(**{name: field[..., rows, :] for name, field in vars(fields).items()})


class Forcing:
    """Each rank works out the weather of its own band and its halos."""

    def __init__(self, scenario: Scenario, mechanism: Mechanism, ranks: Ranks | None = None):
        self.scenario, self.mechanism, self._ranks = scenario, mechanism, ranks or Ranks()
        grid = scenario.grid
        rows = self._ranks.rows(grid.ny)
        # The halo's outer face needs the weather of one more row.
        self.band, self.with_halo, self._wide = (
            grid.band(rows, halo) for halo in (0, HALO_ROWS, HALO_ROWS + 1)
        )
        self.weather = scenario.open_weather(self._wide)
        cover = surface_cover(grid.longitude_edges, grid.latitude_edges)
        self._cover = _in_rows(cover, self.band.rows_in(grid))

    def hour(self, number: int) -> Hour:
        time = self.scenario.start + timedelta(hours=number + 0.5)
        surface = self.weather.surface(time)
        layers = Layers(surface.mixing_height_m)
        aloft = self.weather.aloft(time, layers.middle_m)
        flow, steps = self._flow(layers, aloft)
        own = self.band.rows_in(self._wide)
        local = layers.in_rows(own), _in_rows(surface, own), aloft.temperature_k[:, own]
        now = Conditions(time, HOUR_S / steps, self.band, self._cover, *local)
        return Hour(now, flow, self.band.rows_in(self.with_halo), steps)

    def _flow(self, layers: Layers, aloft: WeatherAloft) -> tuple[Flow, int]:
        kept = self.with_halo.rows_in(self._wide)
        x, y, z = hourly_fluxes_kg(self._wide, layers, aloft)
        fluxes = x[:, kept], y[:, kept.start : kept.stop + 1], z[:, kept]
        air = layers.air_kg_m2[:, kept] * self.with_halo.area_m2
        steps = steps_per_hour(max(self._ranks.everyone(steps_needed(air, *fluxes))))
        return Flow(air, *(flux / steps for flux in fluxes)), steps

    def coefficients(self, hour: Hour, previous_layers: Layers) -> Coefficients:
        now, mechanism, scenario = hour.conditions, self.mechanism, self.scenario
        smoke = smoke_kg_s(now, scenario.seed, scenario.extra_fires)
        return Coefficients(
            air_kg=tiled([hour.flow.air[0][:, hour.own_rows]], repeat_edge=False),
            remapping=prepare_remapping(previous_layers, now.layers),
            chemistry=prepare_chemistry(mechanism, now),
            partitioning=prepare_partitioning(mechanism.tracers, now, scenario.partitioning),
            mixing=prepare_mixing(now),
            dry_deposition=prepare_dry_deposition(mechanism, now),
            wet_deposition=prepare_wet_deposition(mechanism, now),
            emission=prepare_emission(mechanism, now, surface_emissions_kg_s(now), smoke),
        )
