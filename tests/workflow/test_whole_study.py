from dataclasses import replace

import numpy as np
import pandas as pd
import xarray as xr
import yaml

from same_tables import assert_same_tables, tables
from superspecies.model.budget import SIGNS


def test_the_papers_figures_and_tables_are_made(built):
    figures = [f"figures/figure-{number}-*.png" for number in range(1, 9)]
    for pattern in (*figures, *(f"tables/table-{number}-*.csv" for number in range(1, 5))):
        found = list(built.results.glob(pattern))
        assert found, pattern
        assert all(path.with_suffix(".txt").read_text(encoding="utf-8") for path in found)
    assert "<img" in (built.results / "report.html").read_text(encoding="utf-8")


def test_every_online_experiment_is_scored(built):
    table = pd.read_csv(built.results / "tables/online.csv")
    assert {"winter", "summer", "highres"} <= set(table.experiment)
    assert set(zip(table.codec, table.advected, strict=True)) == {
        ("nmf-phase", 16),
        ("memory-8", 8),
    }
    assert (table[["toa_mean", "toa_rmse"]] > 0).all(axis=None)
    assert (table.toa_bias.abs() <= table.toa_rmse).all()


def test_every_run_closes_its_budget(built):
    runs = {path.parent for path in built.results.glob("runs/**/surface_*.nc")}
    assert len(runs) >= 14
    for run in runs:
        budget = pd.read_csv(run / "budget.csv")
        gained = sum(sign * budget[f"{term}_kg"] for term, sign in SIGNS.items())
        supplied = budget.emitted_kg + budget.formed_kg
        assert len(budget) == 4
        assert ((gained - budget.final_kg).abs() < 1e-10 * supplied).all(), run


def test_nothing_unfinished_is_left(built):
    assert not [*built.results.rglob(".partial-*"), *built.results.glob("checkpoints/**/run-*")]


def test_snakemakes_own_report_builds(built, tmp_path):
    built.run("--report", tmp_path / "report.html")
    assert "table-2-rmse.csv" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_rebuild_on_other_cores_gives_identical_tables(built, study):
    targets = [path.relative_to(built.folder) for path in tables(built.results).values()]
    study.run("--cores", "3", "--", *targets)
    assert assert_same_tables(built.results, study.results) == len(targets)


def test_real_output_as_the_source(study, sample_data):
    train, test = sorted(sample_data("wrfchem-vbs").glob("wrfout*"))
    source = {
        "tracers": "wrfchem",
        "train": {"files": [str(train)]},
        "test": {"files": [str(test)]},
    }
    offline = {"codecs": ["nmf-phase", "memory"], "ranks": [1, 2], "budget_curve": []}
    study.overriding(yaml.dump({"source": source, "offline": offline})).run()
    scores = pd.read_csv(
        study.results / "scores/offline/source/nmf-phase.csv", index_col="quantity"
    )
    assert 0 <= scores.rmse["TOA"] < scores["mean"]["TOA"]
    assert (study.results / "report.html").exists()
    assert not (study.results / "runs").exists()


def test_real_weather(study, sample_data):
    forecast = sample_data("ecmwf-forecast/data_fc_converted.nc")
    study = replace(study, configfiles=("config/test.yaml", "config/real-weather.yaml"))
    files = ("--config", f"weather_files=[{forecast}]")
    study.run(*files, "--", "results/real-weather/tables/online.csv")
    results = study.folder / "results/real-weather"
    table = pd.read_csv(results / "tables/online.csv")
    assert len(table) == 4
    assert np.isfinite(table.toa_rmse).all()
    days = [xr.load_dataset(path) for path in results.glob("runs/winter/control/*.nc")]
    assert sum(day.sizes["time"] for day in days) == 42
    assert days[0].attrs["weather_diagnosed"]
    assert "write_report" in study.scheduled(*files)

    refusal = study.run(*files, "periods={test_hours: 13}", succeeds=False)
    assert "config key weather_files" in refusal
