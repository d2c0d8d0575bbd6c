"""Turning a scenario's weather and sources into each hour's flow and coefficients."""

from datetime import timedelta
from typing import NamedTuple

from superspecies.geography.cover import surface_cover
from superspecies.model.columns import Coefficients
from superspecies.model.conditions import Conditions
from superspecies.model.layers import HOUR_S, Layers, hourly_flow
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
from superspecies.transport.flow import Flow


class Hour(NamedTuple):
    conditions: Conditions
    flow: Flow
    steps: int


class Forcing:
    def __init__(self, scenario: Scenario, mechanism: Mechanism) -> None:
        self.scenario, self.mechanism = scenario, mechanism
        self.weather = scenario.open_weather()
        self._cover = surface_cover(scenario.grid.longitude_edges, scenario.grid.latitude_edges)

    def hour(self, number: int) -> Hour:
        grid = self.scenario.grid
        time = self.scenario.start + timedelta(hours=number + 0.5)
        surface = self.weather.surface(time)
        layers = Layers(surface.mixing_height_m)
        aloft = self.weather.aloft(time, layers.middle_m)
        flow, steps = hourly_flow(grid, layers, aloft)
        step_s = HOUR_S / steps
        now = Conditions(time, step_s, grid, self._cover, layers, surface, aloft.temperature_k)
        return Hour(now, flow, steps)

    def coefficients(self, hour: Hour, previous_layers: Layers) -> Coefficients:
        now, mechanism, scenario = hour.conditions, self.mechanism, self.scenario
        smoke = smoke_kg_s(now, scenario.seed, scenario.extra_fires)
        return Coefficients(
            air_kg=tiled(hour.flow.air[:1], repeat_edge=False),
            remapping=prepare_remapping(previous_layers, now.layers),
            chemistry=prepare_chemistry(mechanism, now),
            partitioning=prepare_partitioning(mechanism.tracers, now, scenario.partitioning),
            mixing=prepare_mixing(now),
            dry_deposition=prepare_dry_deposition(mechanism, now),
            wet_deposition=prepare_wet_deposition(mechanism, now),
            emission=prepare_emission(mechanism, now, surface_emissions_kg_s(now), smoke),
        )
