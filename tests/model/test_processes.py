"""Each process alone, against its analytic answer or a published value."""

from dataclasses import replace
from datetime import datetime

import numpy as np
import pytest
from scipy.linalg import expm
from scipy.optimize import brentq

from superspecies.model import columns
from superspecies.model.budget import DRY, EMITTED, WET
from superspecies.model.grid import EARTH_RADIUS_M, Grid
from superspecies.model.layers import Layers
from superspecies.model.processes.dry_deposition import velocities_m_s
from superspecies.model.processes.mixing import exchange_kg_m2_s
from superspecies.model.processes.oxidants import oxidants_per_cm3
from superspecies.model.processes.wet_deposition import sweep_rate_per_s
from superspecies.model.scenario import Scenario
from superspecies.model.simulation import Simulation
from superspecies.model.sources import Fire, smoke_kg_s, surface_emissions_kg_s
from superspecies.model.tiling import tiled, untiled

GRID = Grid(0, 22, 44, 56, nx=11, ny=6)
NOON = datetime(2018, 7, 19, 11)


class Box:
    """One hour's conditions, in which single operators act on chosen mixing ratios."""

    def __init__(self, start=NOON, partitioning="equilibrium", rain_mm_h=None, before=None):
        simulation = Simulation(Scenario(GRID, start, 1, partitioning=partitioning))
        self.species, self.ledgers = simulation.mechanism.species, simulation.state.ledgers
        hour = simulation.forcing.hour(0)
        self.now = hour.conditions
        if rain_mm_h is not None:
            wet = {
                "rain_mm_h": np.full(GRID.shape, rain_mm_h),
                "cloud_fraction": np.ones(GRID.shape),
            }
            self.now = replace(self.now, surface=replace(self.now.surface, **wet))
        hour = hour._replace(conditions=self.now)
        self.coefficients = simulation.forcing.coefficients(hour, before or self.now.layers)
        self.air_kg, self.density = hour.flow.air[0], self.now.layers.density_kg_m3

    def run(self, *operators, **ug_kg):
        tiles = tiled([ug_kg.get(name, 0) + np.zeros((5, *GRID.shape)) for name in self.species])
        columns.run_operators(tiles, 0, np.array(operators), self.coefficients, self.ledgers)
        return dict(zip(self.species, untiled(tiles, *GRID.shape), strict=True))

    def booked_ug(self, term):
        return self.ledgers[:, :, term].sum()


def test_cell_areas_add_up_to_the_sphere():
    globe = Grid(-180, 180, -90, 90, 36, 18)
    assert globe.area_m2.sum() * 36 == pytest.approx(4 * np.pi * EARTH_RADIUS_M**2)


def test_layers_follow_the_mixing_height_and_keep_the_columns_air():
    layers = Layers(np.array([[10.0, 800.0, 2800.0]]))
    expected = [
        [0, 25, 50, 1775, 3500, 5000],
        [0, 25, 800, 2150, 3500, 5000],
        [0, 25, 2800, 3300, 3800, 5000],
    ]
    np.testing.assert_allclose(layers.edges_m[:, 0].T, expected)
    assert np.ptp(layers.air_kg_m2.sum(axis=0)) < 1e-9


def test_the_top_face_closes_continuity():
    hour = Simulation(Scenario(GRID, NOON, 1)).forcing.hour(0)
    np.testing.assert_allclose(hour.flow.air[3], hour.flow.air[0], rtol=1e-13)
    assert not hour.flow.fluxes[2][0].any() and hour.flow.fluxes[2][-1].any()


def test_a_fine_grid_takes_more_steps():
    steps = [
        Simulation(Scenario(Grid(0, 4, 50, 52, nx, 8), datetime(2018, 2, 15), 1))
        .forcing.hour(0)
        .steps
        for nx in (4, 200)
    ]
    assert steps[0] == 6 and steps[1] > 12 and steps[1] % 2 == 0


@pytest.mark.parametrize(("operator", "steps"), [(columns.REACT, 1), (columns.REACT_TWICE, 2)])
def test_ageing_moves_gas_down_one_bin_and_adds_mass(operator, steps):
    box = Box()
    q = box.run(operator, vbs_pog5=1, vbs_asog3=1, vbs_bsog4=1, vbs_poa5=1, vbs_pog1=1)
    exposure = oxidants_per_cm3(box.now)["OH"] * steps * box.now.step_s * np.ones((5, 1, 1))
    np.testing.assert_allclose(q["vbs_pog5"], np.exp(-4e-11 * exposure))
    np.testing.assert_allclose(q["vbs_sisog4"], 1.075 * (1 - np.exp(-4e-11 * exposure)))
    np.testing.assert_allclose(q["vbs_asog2"], 1.075 * (1 - np.exp(-1e-11 * exposure)))
    assert not q["vbs_sisog3"].any()
    assert all((q[name] == 1).all() for name in ("vbs_bsog4", "vbs_poa5", "vbs_pog1"))


def test_toluene_yields_lie_between_the_low_and_high_nox_ones():
    box = Box()
    q, oxidants, kelvin = (
        box.run(columns.REACT, TOL=1),
        oxidants_per_cm3(box.now),
        box.now.temperature_k,
    )
    reacted = 1 - np.exp(-2.1e-12 * np.exp(322 / kelvin) * oxidants["OH"] * box.now.step_s)
    with_no = 8.1e-12 * oxidants["NO"]
    high = with_no / (with_no + 7.6e-14 * np.exp(1300 / kelvin) * oxidants["HO2"])
    np.testing.assert_allclose(q["TOL"], 1 - reacted)
    np.testing.assert_allclose(q["vbs_asog3"], reacted * (high * 0.003 + (1 - high) * 0.075))
    assert np.ptp(high) > 0.05


def c_star_ug_m3(at_298, box):
    return at_298 * np.exp(30e3 / 8.3144 * (1 / 298 - 1 / box.now.temperature_k))


def test_one_compound_condenses_what_exceeds_saturation():
    box = Box()
    q = box.run(columns.PARTITION, vbs_pog4=30)
    np.testing.assert_allclose(q["vbs_pog4"] * box.density, c_star_ug_m3(10, box), rtol=1e-6)
    np.testing.assert_allclose(q["vbs_pog4"] + q["vbs_poa4"], 30, rtol=1e-15)
    assert (box.run(columns.PARTITION, vbs_poa6=1)["vbs_poa6"] < 1e-5).all()


@pytest.mark.parametrize("seed", range(5))
def test_a_mixture_reaches_the_equilibrium_that_a_root_finder_gives(seed):
    box, totals = Box(), 10 ** np.random.default_rng(seed).uniform(-1.5, 2, 6)
    names = ["vbs_pog1", "vbs_sisog2", "vbs_asog3", "vbs_bsog4", "vbs_poa5", "vbs_bsoa6"]
    q = box.run(columns.PARTITION, **dict(zip(names, totals, strict=True)))
    cell = (1, 2, 9)
    c_star = c_star_ug_m3(1, box)[cell] * 10.0 ** np.arange(-2, 4) / box.density[cell]
    exact = brentq(lambda aerosol: (totals / (aerosol + c_star)).sum() - 1, 1e-6, 1e3)
    assert sum(q[name][cell] for name in box.species[29:58]) == pytest.approx(exact, rel=1e-6)


def test_lotos_euros_condenses_half_as_much_where_two_classes_share_a_bin():
    runs = [
        Box(partitioning=scheme).run(columns.PARTITION, vbs_pog3=5, vbs_asog3=5)
        for scheme in ("equilibrium", "lotos-euros")
    ]
    np.testing.assert_allclose(runs[1]["vbs_poa3"], runs[0]["vbs_poa3"] / 2, rtol=1e-3)


def test_mixing_conserves_mass_and_approaches_the_exact_solution():
    box, profile = Box(), np.array([9.0, 1, 2, 0, 0])[:, None, None]
    q = box.run(*[columns.MIX] * 12, vbs_poa1=profile)["vbs_poa1"]
    np.testing.assert_allclose((q * box.air_kg).sum(0), (profile * box.air_kg).sum(0), rtol=1e-14)
    differences = np.diff(np.eye(5), axis=0)
    rates = -differences.T * exchange_kg_m2_s(box.now)[:, 2, 3] @ differences
    exact = (
        expm(12 * box.now.step_s * rates / box.now.layers.air_kg_m2[:, 2, 3, None])
        @ profile[:, 0, 0]
    )
    np.testing.assert_allclose(q[:, 2, 3], exact, atol=1e-3)


def test_dry_deposition_empties_the_surface_layer_at_plausible_speeds():
    box = Box()
    q = box.run(columns.DRY, vbs_poa2=1, vbs_pog2=1, vbs_bsog3=1)
    speed_m_s = {
        name: -25 * np.log(q[name][0]) / box.now.step_s
        for name in ("vbs_poa2", "vbs_pog2", "vbs_bsog3")
    }
    np.testing.assert_allclose(
        speed_m_s["vbs_poa2"], velocities_m_s(np.ones((1, 1, 1)), box.now)[-1]
    )
    assert speed_m_s["vbs_pog2"].max() < 1e-4 < speed_m_s["vbs_poa2"].min()
    assert speed_m_s["vbs_poa2"].max() < 0.005 < speed_m_s["vbs_bsog3"].mean() < 0.05
    assert (q["vbs_bsog3"][1:] == 1).all()
    lost = sum(((1 - q[name]) * box.air_kg).sum() for name in speed_m_s)
    assert box.booked_ug(DRY) == pytest.approx(lost)


def test_rain_scavenges_at_lotos_euros_rate_and_spares_insoluble_gas():
    assert 0.95 * sweep_rate_per_s(np.array(1.0)) == pytest.approx(4.4e-4, rel=0.01)
    box = Box(rain_mm_h=1.0)
    q = box.run(columns.WET, vbs_poa2=1, vbs_pog2=1, vbs_bsog3=1)
    np.testing.assert_allclose(q["vbs_poa2"][3], np.exp(-4.433e-4 * box.now.step_s), rtol=1e-4)
    np.testing.assert_allclose(q["vbs_bsog3"][3], q["vbs_poa2"][3], rtol=1e-4)
    assert q["vbs_pog2"].min() > 0.999 and box.booked_ug(WET) > 0
    assert (Box(rain_mm_h=0.05).run(columns.WET, vbs_poa2=1)["vbs_poa2"] == 1).all()


def test_a_growing_mixing_layer_entrains_the_air_above():
    before = Layers(np.full(GRID.shape, 100.0))
    box, profile = Box(before=before), np.array([4.0, 4, 0, 0, 0])[:, None, None]
    q = box.run(columns.REMAP, vbs_poa1=profile, vbs_poa2=3)
    np.testing.assert_allclose(
        q["vbs_poa1"][1], 4 * before.air_kg_m2[1] / box.now.layers.air_kg_m2[1]
    )
    np.testing.assert_allclose(q["vbs_poa2"], 3, rtol=1e-14)


def test_primary_emission_is_split_over_nine_gas_bins():
    box = Box(start=datetime(2018, 2, 15, 11))
    q = box.run(columns.EMIT)
    pom_ug = 1e9 * surface_emissions_kg_s(box.now)["POM"].sum() * 2 * box.now.step_s
    emitted = [(q[f"vbs_pog{k}"] * box.air_kg).sum() / pom_ug for k in range(1, 10)]
    np.testing.assert_allclose(emitted, [0.1, 0.2, 0.3, 0.4, 0.1, 0.2, 0.3, 0.4, 0.5])
    assert box.booked_ug(EMITTED) == pytest.approx(2.5 * pom_ug)


def test_heating_peaks_in_winter_and_forests_in_summer_sun():
    winter, summer, night = (
        {name: kg_s.sum() for name, kg_s in surface_emissions_kg_s(Box(start).now).items()}
        for start in (datetime(2018, 2, 15, 11), NOON, datetime(2018, 7, 19, 23))
    )
    assert winter["POM"] > 3 * summer["POM"] and summer["TERP"] > 3 * winter["TERP"]
    assert night["ISO"] == 0 < night["TERP"] < summer["TERP"]


def test_fires_burn_in_summer_alone_and_alike_on_every_grid():
    def smoke(start, nx, extra=()):
        now = Simulation(Scenario(Grid(-25, 45, 30, 72, nx, nx), start, 1)).conditions
        return smoke_kg_s(now, 2018, extra).sum()

    february = datetime(2018, 2, 15)
    assert smoke(NOON, 8) == pytest.approx(smoke(NOON, 30)) and smoke(NOON, 8) > 0
    assert smoke(february, 8) == 0
    assert smoke(february, 8, [Fire(10, 60, february, hours=2, pom_kg_s=7)]) == 7
