import numpy as np
import pandas as pd
import pytest
import xarray as xr

from online_runs import write_run
from superspecies.cli import main

SHAPE = (4, 2, 3, 5)


@pytest.fixture
def compare(tmp_path):
    def scores(*arguments):
        main(["compare", *map(str, arguments), "-o", str(tmp_path / "scores.csv")])
        return pd.read_csv(tmp_path / "scores.csv", index_col="quantity")

    return scores


@pytest.fixture
def compare_dust(compare, tmp_path):
    """Two runs of a model with two dust bins, each 1 µg/m³, and changed by a function."""
    (tmp_path / "dust.yaml").write_text("classes:\n  dust: {particle: [d1, d2]}\n")

    def scores(coupled, *options, control=lambda run: run):
        for name, change in (("control", control), ("coupled", coupled)):
            dims, units = ("time", "lev", "lat", "lon"), {"units": "ug m-3"}
            run = xr.Dataset(
                {tracer: (dims, np.ones(SHAPE), units) for tracer in ("d1", "d2")},
                {
                    "time": ("time", [0, 6, 12, 18], {"units": "hours since 2018-02-01"}),
                    "lev": ("lev", [1000.0, 850.0], {"units": "hPa"}),
                    "lat": np.arange(50.0, 53.0),
                    "lon": np.arange(5.0),
                },
            )
            change(run).to_netcdf(tmp_path / f"{name}.nc")
        files = tmp_path / "control.nc", tmp_path / "coupled.nc"
        return compare(*files, "--tracers", tmp_path / "dust.yaml", *options)

    return scores


def with_gap(run):
    run.d1[1, 0, 0, 0] = np.nan
    return run


def test_only_the_surface_in_the_period_counts(compare_dust):
    def change(run):
        run.d1[:, 0] += np.array([9, 0.4, -0.2, 9])[:, None, None]
        run.d1[:, 1] = 100
        return run

    scores = compare_dust(change, "--start", "2018-02-01 06:00", "--end", "2018-02-01T18:00")
    columns = ["mean", "rmse", "bias", "time_mean_rmse"]
    assert scores.loc["TOA", columns].tolist() == pytest.approx([2, 0.1**0.5, 0.1, 0.1])
    assert scores.loc["dust", "rmse"] == pytest.approx(0.05**0.5)
    assert "dust_gas" not in scores.index


def test_a_run_with_gaps_scores_zero_against_itself(compare_dust):
    scores = compare_dust(with_gap, control=with_gap)
    assert scores.loc["TOA", "mean"] == 2
    assert not scores.drop(columns=["mean", "origin"]).any(axis=None)


def test_a_gap_in_the_coupled_run_alone_is_not_forgiven(compare_dust):
    assert compare_dust(with_gap)["diverged"].all()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda run: run.isel(lon=slice(4)), r"grids differ: .* has 3 × 5 cells, .* 3 × 4"),
        (lambda run: run.assign_coords(lat=run.lat + 0.5), "grids differ: .* other latitudes"),
        (lambda run: run.isel(time=slice(3)), r"times differ: .*control.nc has 2018-02-01T18"),
        (lambda run: run.drop_vars("d2"), "coupled.nc.*d2"),
    ],
)
def test_runs_that_do_not_match(compare_dust, tmp_path, change, message):
    with pytest.raises(SystemExit, match=message) as error:
        compare_dust(change)
    assert "\n" not in str(error.value)
    assert not (tmp_path / "scores.csv").exists()


def test_own_runs_score_alike_through_both_readers(compare, tmp_path):
    random = np.random.default_rng(0)

    def noise(hour, values):
        values[:] = random.uniform(0, 2, values.shape)

    runs = [write_run(tmp_path / name, noise) for name in ("control", "with codec")]
    own = compare(*runs, "--start", "20 July 2018")
    assert "POA" not in compare(*runs).index  # the first day holds totals only
    days = [run / "surface_20180720.nc" for run in runs]
    for day in days:
        xr.load_dataset(day).drop_attrs(deep=False).to_netcdf(day)
    with pytest.raises(SystemExit, match="give --tracers"):
        compare(*days)
    other = compare(*days, "--tracers", "lotos-euros")
    pd.testing.assert_frame_equal(*(t.drop(columns="origin") for t in (own, other)), atol=1e-4)


def test_own_runs_on_other_grids_and_output_over_input(compare, tmp_path):
    control, shifted = write_run(tmp_path / "a"), write_run(tmp_path / "b", west=1.0)
    with pytest.raises(SystemExit, match="other longitudes"):
        compare(control, shifted)
    with pytest.raises(SystemExit, match="one of the inputs"):
        main(["compare", str(control), str(control), "-o", str(control / "surface_20180719.nc")])


def test_real_output_scores_zero_against_itself(compare, sample_data):
    folder = sample_data("wrfchem-vbs")
    scores = compare(folder, folder, "--tracers", "wrfchem")
    assert scores.loc["TOA", "mean"] > 0
    assert not scores[["rmse", "bias", "time_mean_rmse"]].any(axis=None)
