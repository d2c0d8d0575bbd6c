"""What defines a run, whichever codec it uses."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Self

from superspecies.model.grid import Grid
from superspecies.model.sources import Fire
from superspecies.model.weather.fields import Weather


@dataclass(frozen=True)
class Scenario:
    grid: Grid
    start: datetime
    hours: int
    seed: int = 2018  # of the synthetic weather and the wildfires
    partitioning: str = "equilibrium"
    weather_files: tuple[str, ...] = ()  # none: synthetic weather
    extra_fires: tuple[Fire, ...] = ()

    @classmethod
    def from_settings(cls, settings: dict) -> Self:
        start = datetime.fromisoformat(settings["start"])
        fires = [dict(fire) for fire in settings.get("extra_fires", ())]
        converted: dict[str, Any] = {
            "grid": Grid(**settings["grid"]),
            "start": start,
            "weather_files": tuple(settings.get("weather_files", ())),
            "extra_fires": tuple(
                Fire(start=start + timedelta(hours=fire.pop("after_hours")), **fire)
                for fire in fires
            ),
        }
        return cls(**settings | converted)

    def open_weather(self, band: Grid) -> Weather:
        if self.weather_files:
            from superspecies.model.weather.reanalysis import ReanalysisWeather

            return ReanalysisWeather(band, self.weather_files)
        from superspecies.model.weather.synthetic import SyntheticWeather

        return SyntheticWeather(band, self.seed)
