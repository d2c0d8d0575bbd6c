"""An endless, seeded procession of synthetic highs and lows."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from superspecies.model.weather.fields import Array

_MID_LIFE_LONGITUDE = 8.0
_SUMMER_SHIFT_DEGREES = 1.5


class Track(NamedTuple):
    """Typical values for one family of systems; each member departs from them at random."""

    latitude: float
    interval_days: float
    half_life_days: float  # from birth to full strength
    eastward_degrees_day: float
    northward_degrees_day: float
    radius_km: float  # of the strongest wind
    winds_m_s: tuple[float, ...]  # members take these in turn; lows are negative


TRACKS = (
    Track(62.0, 2.5, 6.5, 11.5, 0.5, 620.0, (-10.5, 6.0)),
    Track(51.0, 2.3, 7.0, 10.0, 0.7, 640.0, (-10.5, 8.0)),
    Track(38.0, 2.9, 8.0, 7.0, 0.2, 600.0, (-8.5, 8.5)),
    Track(49.0, 13.0, 8.0, 2.0, 0.0, 1100.0, (5.0,)),  # blocking highs
)


@dataclass(frozen=True)
class Systems:
    """The highs and lows alive at one time, each field shaped (n, 1)."""

    longitude: Array
    latitude: Array
    radius_m: Array
    wind_m_s: Array  # the strongest that it drives alone; negative for a low


def systems_at(seed: int, days: float, summer: float) -> Systems:
    """`days` is absolute time, and `summer` runs from -1 in midwinter to 1."""
    alive = []
    for number, track in enumerate(TRACKS):
        now = round(days / track.interval_days)
        reach = int(track.half_life_days / track.interval_days) + 2
        for member in range(max(now - reach, 0), now + reach + 1):
            delay, place, lane, pace, heading, size, vigour = _departures(seed, number, member)
            age_days = days - (member + 0.25 * delay) * track.interval_days
            if abs(age_days) >= track.half_life_days:
                continue
            life = (1 - (age_days / track.half_life_days) ** 4) ** 2
            east = track.eastward_degrees_day * (1 + 0.15 * pace) * age_days
            north = (track.northward_degrees_day + 0.7 * heading) * age_days
            wind_m_s = track.winds_m_s[member % len(track.winds_m_s)]
            alive.append(
                (
                    _MID_LIFE_LONGITUDE + 4 * place + east,
                    track.latitude + 3.5 * lane + north + _SUMMER_SHIFT_DEGREES * summer,
                    1e3 * track.radius_km * (1 + 0.2 * size),
                    wind_m_s * life * (1 + 0.2 * vigour) * (1 - 0.05 * summer),
                )
            )
    return Systems(*np.array(alive).T[:, :, None])


@lru_cache(maxsize=256)
def _departures(seed: int, track: int, member: int) -> list[float]:
    """Numbers in -1 to 1 that belong to one system, whenever and wherever it is asked for."""
    return np.random.default_rng([seed, track, member]).uniform(-1, 1, 7).tolist()
