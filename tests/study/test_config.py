from pathlib import Path

import pytest
from snakemake.cli import parse_config
from snakemake.utils import update_config

from superspecies.errors import InputError
from superspecies.study.checking import check_run, checked_plan
from superspecies.yaml_files import read_yaml

ROOT = Path(__file__).parents[2]
SCHEMA = read_yaml(ROOT / "workflow/schemas/config.yaml")


@pytest.fixture(params=["file", "command line"])
def plan_with(request, tmp_path):
    """The default config with one entry changed, such as "seed: 3"."""

    def plan(entry):
        config = read_yaml(ROOT / "config/config.yaml")
        (tmp_path / "config.yaml").write_text(entry)
        if request.param == "file":
            update_config(config, read_yaml(tmp_path / "config.yaml"))
        else:
            update_config(config, parse_config([entry.replace(": ", "=", 1)]))
        return checked_plan(config, SCHEMA, memory_limit_mb=8000)

    return plan


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("sede: 1", "sede: there is no such key; did you mean seed"),
        ("fit: {nmf: {Starts: 2}}", "fit.nmf.Starts: .* did you mean starts"),
        ("seed: nan", "seed"),
        ("name: ../up", "name"),
        ("partitioning: lotos", "partitioning"),
        ("periods: {test_hours: 0}", "periods.test_hours"),
        ("periods: {test_hours: 1.5}", "periods.test_hours"),
        ("fit: {memory: {persistence: .nan}}", "fit.memory.persistence"),
        ("fit: {memory: {persistence: '0,95'}}", "fit.memory.persistence"),
        ("grids: {coarse: {west: 40}}", "grids.coarse.east"),
        ("grids: {coarse: {north: 85}}", "grids.coarse: .* not inside the built-in geography"),
        ("grids: {highres: {nx: 2000, ny: 1000}}", "grids.highres: .* MB of memory"),
        ("scenarios: {winter: {grid: corse}}", "scenarios.winter.grid: .* did you mean coarse"),
        ("scenarios: {winter: {start: 2018-02-30}}", "scenarios.winter.start"),
        ("scenarios: {winter: {start: 01/02/2018}}", "scenarios.winter.start: .* could be"),
        ("scenarios: {winter: {start: '2018-02-15 10:30'}}", "scenarios.winter.start: .* hour"),
        ("scenarios: {winter: {start: 9999-12-31}}", "scenarios.winter.start"),
        ("scenarios: {highres: {start: 2018-02-12}}", "scenarios.highres: .* overlaps"),
        ("experiments: {winter: {trained_on: wintr}}", "experiments.winter.trained_on"),
        ("offline: {codecs: [memroy-8]}", "offline.codecs: there is no codec"),
        ("offline: {codecs: [nmf-phase-12]}", "offline.codecs: .* among 8 parts"),
        ("offline: {codecs: [published]}", "offline.codecs: .* published_matrices"),
        ("weather_files: [absent.nc]", "weather_files.* absent.nc does not exist"),
        ("apportion: {library: absent.csv}", "apportion.library"),
        (
            "apportion: {samples: [{name: a, peaks: ., reagent: I, calibration_factor: 1e999}]}",
            "apportion.samples.0.calibration_factor",
        ),
        ("source: {tracers: cmaq, train: {files: .}, test: {files: .}}", "source.test: .* apart"),
        (
            "source: {tracers: cmaq, test: {files: .},"
            " train: {files: ., start: 2018-02-02, end: 2018-02-01}}",
            "source.train.end",
        ),
    ],
)
def test_a_misspelt_or_impossible_value_is_refused_by_its_key(plan_with, entry, message):
    with pytest.raises(InputError, match=f"^config key {message}"):
        plan_with(entry)


@pytest.mark.parametrize(
    "entry",
    [
        "periods: {test_hours: 96.0}",
        "periods: {test_hours: 096}",
        "periods: {test_hours: '96'}",
        "partitioning: Equilibrium",
        "source: null",
        "weather_files: ",
        "scenarios: {summer: {score_tracers: Yes}}",
        "scenarios: {winter: {start: 20180215}}",
        "scenarios: {winter: {start: 15.02.2018}}",
        "scenarios: {winter: {start: '2018-02-15T01:00+01:00'}}",
    ],
)
def test_other_spellings_of_the_defaults_change_nothing(plan_with, entry):
    assert repr(plan_with(entry)) == repr(plan_with("name: demo"))


@pytest.mark.parametrize("spelling", ["samples: 5e3, tol: 1e-4", "samples: 5_000, tol: 1d-4"])
def test_numbers_in_other_notations(plan_with, spelling):
    settings = plan_with(f"fit: {{nmf: {{{spelling}}}}}").fit_settings("nmf-phase")
    assert (repr(settings["samples"]), settings["tol"]) == ("5000", 0.0001)


def test_a_number_can_be_a_name(plan_with):
    assert plan_with("name: 2018").results == "results/2018"


def test_the_same_dates_in_other_weather_are_unseen(plan_with):
    plan = plan_with("scenarios: {highres: {start: 2018-02-12, seed: 1}}")
    assert plan.scenario("highres")["seed"] == 1


@pytest.mark.parametrize(
    ("longitude", "after_hours", "hours", "message"),
    [(35, 10, 5, "outside the grid"), (5, 336, 5, "beyond the run"), (5, 10, 0.5, "no half past")],
)
def test_a_fire_that_would_not_burn_is_refused(plan_with, longitude, after_hours, hours, message):
    fire = f"longitude: {longitude}, latitude: 50, after_hours: {after_hours}, hours: {hours}"
    plan = plan_with(f"scenarios: {{fire: {{extra_fires: [{{{fire}, pom_kg_s: 1}}]}}}}")
    with pytest.raises(InputError, match=rf"scenarios\.fire\.extra_fires\.0: .*{message}"):
        check_run(plan, "fire", None)
