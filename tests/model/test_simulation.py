import csv
from datetime import date, datetime

import numpy as np
import pytest
import xarray as xr

from superspecies import Archive, make_codec
from superspecies.model.budget import SIGNS
from superspecies.model.grid import Grid
from superspecies.model.running import run_simulation
from superspecies.model.scenario import Scenario
from superspecies.model.simulation import Simulation

SCENARIO = Scenario(Grid(-15, 35, 35, 70, nx=19, ny=14), datetime(2018, 7, 19), hours=30)


def finished(scenario=SCENARIO, codec=None):
    simulation = Simulation(scenario, codec)
    for _ in range(scenario.hours):
        simulation.advance()
    return simulation


@pytest.fixture(scope="module")
def control():
    return finished()


def fitted(name, control, **settings):
    return make_codec(name, **settings).fit(np.moveaxis(control.surface_ug_m3(), 0, -1))


def test_the_budget_closes_and_every_process_takes_part(control):
    budget = control.budget()
    assert abs(budget["relative_gap"]).max() < 1e-13
    for term in SIGNS:
        assert budget[f"{term}_kg"].any() == (term != "changed_by_codec")
    assert budget["formed_kg"][1] == pytest.approx(1.075 * budget["aged_kg"][:2].sum())


@pytest.mark.parametrize(
    "name", ["memory-8", "memory-phase-16", "nmf-phase", "bin-totals", "nmf-pinv", "nmf-nonneg"]
)
def test_the_budget_shows_what_a_codec_changes(name, control):
    codec = fitted(name, control)
    budget = finished(codec=codec).budget()
    assert abs(budget["relative_gap"]).max() < 1e-12
    changed = abs(budget["changed_by_codec_kg"] / budget["final_kg"]).max()
    assert changed < 1e-12 if codec.guarantees.conserves_class_mass else changed > 1e-3


def test_a_run_with_the_identity_codec_is_the_control(control):
    coupled = finished(codec=fitted("identity", control))
    np.testing.assert_array_equal(coupled.mixing_ratios_ug_kg(), control.mixing_ratios_ug_kg())


def test_the_memory_codec_is_far_nearer_the_control_than_approach_4(control):
    def toa_rmse(name):
        error = finished(codec=fitted(name, control)).surface_ug_m3() - control.surface_ug_m3()
        return np.sqrt(np.mean(error[29:].sum(axis=0) ** 2))

    assert toa_rmse("memory-8") < toa_rmse("nmf-phase") / 4


def test_output_is_a_cf_file_a_day_that_the_reader_opens(tmp_path):
    output = tmp_path / "run"
    run_simulation(
        lambda: Simulation(SCENARIO),
        output,
        tmp_path / "work",
        bins_from=date(2018, 7, 20),
        label="x",
    )
    first, second = (xr.load_dataset(path) for path in sorted(output.glob("*.nc")))
    assert first.sizes["time"] == 24 and "vbs_poa1" not in first
    assert (
        second.time[-1] == np.datetime64("2018-07-20T05:00") and second.data_origin == "synthetic"
    )
    at_five = finished(Scenario(SCENARIO.grid, SCENARIO.start, 29))
    *_, field = Archive([output], at_five.mechanism.tracers, start="2018-07-20").fields()
    surface = np.moveaxis(at_five.surface_ug_m3(), 0, -1)
    np.testing.assert_allclose(field.values[0], surface, rtol=1e-6, atol=1e-30)
    np.testing.assert_allclose(second.toa[-1], surface[..., 29:].sum(-1), rtol=1e-6, atol=1e-30)
    with (output / "budget.csv").open() as file:
        assert [row["class"] for row in csv.DictReader(file)] == ["POA", "siSOA", "aSOA", "bSOA"]


def test_a_run_that_goes_bad_names_tracer_cell_step_and_operator(tmp_path):
    def faulty():
        simulation = Simulation(SCENARIO)
        sound = simulation.forcing.coefficients

        def coefficients(hour, layers):
            result = sound(hour, layers)
            if simulation.state.hour == 3:
                result.dry_deposition.removed[3 * 4 + 1, 0, -1, 2] = np.nan
            return result

        simulation.forcing.coefficients = coefficients
        return simulation

    message = (
        r"vbs_poa1 is nan in cell \(z, y, x\) = \(0, 4, 10\) .* 03:00, at step 0, after dry dep"
    )
    with pytest.raises(ValueError, match=message):
        run_simulation(faulty, tmp_path / "run", tmp_path / "work", bins_from=None, label="x")
    assert not (tmp_path / "run").exists()


def test_a_codec_that_runs_away_stays_finite_and_shows_in_the_budget(control):
    codec = fitted("coarse-bins", control)
    codec.restore({"decompression_": 100 * codec.decompression_})
    budget = finished(codec=codec).budget()
    assert np.isfinite(budget["final_kg"]).all() and budget["changed_by_codec_kg"].min() > 1e30
