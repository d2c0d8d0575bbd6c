from datetime import datetime, timedelta

import numpy as np
import pytest

from superspecies.model.grid import Grid
from superspecies.model.weather.sun import cos_zenith
from superspecies.model.weather.synthetic import DEGREE_M, SyntheticWeather

GRID = Grid(-15, 35, 35, 70, 25, 35)
WINTER, SUMMER = datetime(2018, 2, 15), datetime(2018, 7, 19)
MIDPOINTS_M = (12, 400, 1500, 2800, 4300)
POLAND = (17, 17)


def fields(weather, time, heights_m=MIDPOINTS_M):
    """Every field; those aloft are prefixed."""
    aloft = weather.aloft(time, np.multiply.outer(heights_m, np.ones(weather.grid.shape)))
    u, v, t = vars(aloft).values()
    return vars(weather.surface(time)) | {"u": u, "v": v, "t": t, "speed": np.hypot(u, v)}


def fortnight(seed, start):
    weather = SyntheticWeather(GRID, seed)
    hours = [fields(weather, start + timedelta(hours=h)) for h in range(1, 336, 6)]
    return {name: np.array([hour[name] for hour in hours]) for name in hours[0]}


@pytest.mark.parametrize("seed", [2018, 0, 1, 2])
@pytest.mark.parametrize(("start", "afternoon_m"), [(WINTER, 700), (SUMMER, 1800)])
def test_climate(seed, start, afternoon_m):
    run = fortnight(seed, start)
    assert 5 < run["speed"][:, 0].mean() < 10
    assert (run["speed"][:, 0] < 2).mean() > 0.02
    assert run["speed"][:, -1].mean() > 1.5 * run["speed"][:, 0].mean()
    assert 20 < run["speed"].max(axis=(1, 2, 3)).mean() < 31
    assert 1.3 < 24 * run["rain_mm_h"].mean() < 3
    assert 0.09 < (run["rain_mm_h"] > 0).mean() < 0.2
    assert run["cloud_fraction"][run["rain_mm_h"] > 0].mean() > run["cloud_fraction"].mean() + 0.2
    mixing = run["mixing_height_m"]
    assert mixing.min() >= 100 and mixing.max() <= 2800
    assert mixing[::4, *POLAND].max() < 301
    assert mixing[2::4, *POLAND].mean() == pytest.approx(afternoon_m, rel=0.2)
    temperature = run["temperature_k"][:, *POLAND]
    assert temperature.mean() == pytest.approx(273 if start == WINTER else 292, abs=4)
    assert temperature[2::4].mean() > temperature[::4].mean() + 2


def test_grids_and_histories_see_the_same_weather_and_seeds_differ():
    time = SUMMER + timedelta(hours=85)
    coarse = fields(SyntheticWeather(GRID, 7), time)
    regional = SyntheticWeather(Grid(-5, 15, 45, 60, 30, 45), 7)
    regional.surface(WINTER)
    regional.surface(time).rain_mm_h[:] = -1
    for name, fine in fields(regional, time).items():
        np.testing.assert_allclose(fine[..., 1::3, 1::3], coarse[name][..., 10:25, 5:15], atol=1e-8)
    assert np.abs(fields(SyntheticWeather(GRID, 8), time)["u"] - coarse["u"]).mean() > 1


def test_nothing_jumps_through_a_season_or_a_new_year():
    weather, second = SyntheticWeather(GRID, 3), timedelta(seconds=1)
    for step in range(240):
        time = datetime(2019, 12, 1) + timedelta(hours=6 * step)
        before, after = fields(weather, time - second), fields(weather, time)
        for name in ("u", "v", "t", "rain_mm_h", "cloud_fraction"):
            assert np.abs(after[name] - before[name]).max() < 0.005


def test_air_converges_into_lows_only_near_the_ground():
    grid = Grid(-28, -12, 40, 60, 64, 80)  # open sea
    now = fields(SyntheticWeather(grid, 2018), WINTER, (12, 4300))
    cos = np.cos(np.radians(grid.latitudes))[:, None]

    def divergence(u, v):
        per_cell = np.gradient(u, axis=2) + np.gradient(v * cos, axis=1)
        return (per_cell / (0.25 * DEGREE_M * cos))[:, 1:-1, 1:-1]

    spreading, spin = divergence(now["u"], now["v"]), divergence(now["v"], -now["u"])
    assert np.corrcoef(spreading[0].ravel(), spin[0].ravel())[0, 1] < -0.99
    assert spreading[1].std() < 0.01 * spin[1].std()


@pytest.mark.parametrize(("month", "zenith"), [(6, 50 - 23.44), (12, 50 + 23.44)])
def test_the_sun_at_the_solstices(month, zenith):
    place = Grid(14, 16, 49, 51, 1, 1)
    noon = cos_zenith(place, datetime(2021, month, 21, 11))
    assert np.degrees(np.arccos(noon)) == pytest.approx(zenith, abs=0.1)
    assert cos_zenith(place, datetime(2021, month, 21, 23)) == 0


@pytest.mark.parametrize("rows", [range(2), range(7, 30), range(30, 35)])
def test_a_band_has_the_very_weather_of_its_rows(rows):
    whole, band = (SyntheticWeather(grid, 2018) for grid in (GRID, GRID.band(rows)))
    for time in (WINTER, SUMMER + timedelta(hours=14)):
        expected = fields(whole, time)
        for name, field in fields(band, time).items():
            np.testing.assert_array_equal(field, expected[name][..., rows, :], err_msg=name)
