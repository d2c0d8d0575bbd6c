from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from size_bin_files import MARKUP, size_bins, write_source
from superspecies.cli import main
from superspecies.codecs.storage import load_codec

FIT = ["fit", "day 1.nc", "--tracers", "bins.yaml"]


@pytest.fixture(autouse=True)
def in_a_folder_of_output(tmp_path, monkeypatch):
    write_source(tmp_path)
    monkeypatch.chdir(tmp_path)


def fit_and_evaluate(fit, test):
    main([*map(str, fit), "-o", "codec.nc"])
    main(["evaluate", "codec.nc", *map(str, test), "-o", "scores.csv"])
    return pd.read_csv("scores.csv", index_col="quantity")


def refusal(*words):
    """The message of a command that must fail in one line, and change no file."""
    before = {path: path.read_bytes() for path in Path().iterdir()}
    with pytest.raises(SystemExit) as stopped:
        main(list(words))
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
    assert "\n" not in stopped.value.code
    return stopped.value.code


def test_the_default_codec_has_two_groups_per_class_and_is_not_flattered(capsys):
    scores = fit_and_evaluate(FIT, ["day 2.nc"])
    codec = load_codec("codec.nc")
    assert (codec.family, np.bincount(codec.code_class_).tolist()) == ("memory", [2, 2])
    assert scores.index.tolist() == ["dust", MARKUP, "TOA", "TOM"]
    assert scores["mean"]["TOM"] == pytest.approx(size_bins(2).to_array().sum("variable").mean())
    assert scores.rmse["dust"] > 0.1
    assert "without this codec's memory" in capsys.readouterr().out


def test_a_test_period_that_was_trained_on_is_refused():
    main([*FIT, "-o", "codec.nc"])
    message = refusal("evaluate", "codec.nc", "day 2.nc", "day 1.nc", "-o", "scores.csv")
    assert "day 1.nc" in message and "overlaps" in message


@pytest.mark.parametrize("command", [["fit", "--tracers", "bins.yaml"], ["evaluate", "codec.nc"]])
@pytest.mark.parametrize("file_format", ["NETCDF4", "NETCDF3_64BIT"])
def test_a_missing_tracer_or_a_truncated_file_is_refused(command, file_format):
    main([*FIT, "-o", "codec.nc"])
    size_bins(2).drop_vars("dust3").to_netcdf("lacking.nc", format=file_format)
    message = refusal(*command, "lacking.nc", "-o", "out")
    assert "lacking.nc" in message and "dust3" in message
    size_bins(2).to_netcdf("cut.nc", format=file_format)
    Path("cut.nc").write_bytes(Path("cut.nc").read_bytes()[:-1500])
    assert "cut.nc" in refusal(*command, "cut.nc", "-o", "out")


def test_inputs_are_never_overwritten():
    assert "overwritten" in refusal(*FIT, "-o", "day 1.nc")
    assert "overwritten" in refusal(*FIT, "-o", "bins.yaml")
    main([*FIT, "-o", "codec.nc"])
    assert "overwritten" in refusal("evaluate", "codec.nc", "day 2.nc", "-o", "codec.nc")


def test_wrfchem_sample(sample_data):
    train, test = sorted(sample_data("wrfchem-vbs").glob("wrfout*"))
    scores = fit_and_evaluate(
        ["fit", train, "--tracers", "wrfchem", "--codec", "nmf-phase"], [test]
    )
    assert scores.samples["TOA"] == 24 * 10 * 2 * 2
    assert scores.nrmse_percent["TOA"] < 1e-10 < scores.nrmse_percent["aSOA"]


def test_geoschem_sample_split_by_time(sample_data):
    folder, time = sample_data("geoschem-soa-uk"), "2016-01-02T15:00"
    fit = ["fit", folder, "--tracers", "geoschem", "--end", time]
    scores = fit_and_evaluate(fit, [folder, "--start", time])
    assert (scores.samples["TOA"], scores.advected["TOA"]) == (4 * 47 * 2 * 2, 10)
    assert scores.nrmse_percent["TOM"] < 1e-10 < scores.replay_nrmse_percent["TOA"]
    assert "overlaps" in refusal("evaluate", "codec.nc", str(folder), "-o", "more.csv")
