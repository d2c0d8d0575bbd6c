import json

import numpy as np
import pandas as pd
import pytest

from superspecies.apportion.captions import CAPTIONS
from superspecies.apportion.ions import Reading
from superspecies.apportion.peaks import Peaks
from superspecies.apportion.sample import Sample
from superspecies.apportion.synthetic import SAMPLE_MIXES
from superspecies.cli import main


@pytest.fixture(scope="module")
def synthetic(tmp_path_factory):
    folder = tmp_path_factory.mktemp("synthetic")
    main(["stage.apportion_synthetic", "--folder", str(folder), "--seed", "0"])
    return folder


@pytest.fixture
def apportion(synthetic, tmp_path):
    def run(text, *options, output="out.csv"):
        peaks, library = tmp_path / "peaks.csv", synthetic / "synthetic-library.csv"
        peaks.write_text(text)
        arguments = [peaks, "--library", library, "-o", tmp_path / output, *options]
        main(["apportion", *map(str, arguments)])
        return pd.read_csv(tmp_path / output, keep_default_na=False)

    return run


def test_every_row_appears_and_stays_text(apportion, capsys, tmp_path):
    text = "formula,id,signal\nNO3-,007,9\nC10H16O9NO3-,2,-1\n=1+1,@A1,3\nC40H80NO5-,4,4\nm131,5,\n"
    rows = apportion(text, "--reagent", "NO3")
    statuses = ["reagent ion", "apportioned", "unreadable", "unassigned", "unknown peak"]
    assert rows["status"].tolist() == statuses
    assert rows["formula"].tolist() == ["", "C10H16O9", "", "C40H80O2", ""]
    assert rows["precursors"].tolist() == ["", "monoterpene", "", "unassigned", ""]
    assert (rows["input_formula"][2], rows["id"][2], rows["id"][0]) == ("'=1+1", "'@A1", "007")
    assert float(rows["signal"][1]) == -1
    printed = capsys.readouterr().out
    assert "synthetic library" in printed
    assert "stolzenburg-2018" in printed
    assert "mass_ug_m3" not in pd.read_csv(tmp_path / "out-vbs.csv")


def test_time_series_with_calibration(apportion, tmp_path):
    text = "iso time,NO3-,C10H16O9(NO3)-\n2020-05-01,99,1\n2020-05-02,99,3\n"
    apportion(text, "--calibration-factor", "1e7", "--method", "tree-vote")
    assert pd.read_csv(tmp_path / "out-series.csv")["signal_monoterpene"].tolist() == [1, 3]
    vbs = pd.read_csv(tmp_path / "out-vbs.csv").query("mass_ug_m3 > 0")
    assert vbs[["origin", "c_star_298k_ug_m3"]].to_numpy().tolist() == [["biogenic", "0.01"]]
    assert vbs["mass_ug_m3"].item() == pytest.approx(2e7 * 280.23 / 6.02214e23 * 1e12, rel=1e-4)


def test_list_without_molecules_still_gets_its_rows(apportion):
    assert apportion("ion,signal\nNO3-,5\n")["status"].tolist() == ["reagent ion"]


@pytest.mark.parametrize(
    ("options", "output", "cause"),
    [
        ([], "out.csv", "peaks.csv.*ambiguous"),
        (["--reagent", "NO3"], "peaks.csv", "overwrite"),
        (["--reagent", "NO3", "--calibration-factor", "1e7"], "out.csv", "needs a signal"),
        (["--reagent", "NO3", "--calibration-factor", "-1"], "out.csv", "positive"),
    ],
)
def test_refusal_writes_nothing(apportion, tmp_path, options, output, cause):
    with pytest.raises(SystemExit, match=cause):
        apportion("ion\nC9H14NO9-\n", *options, output=output)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["ion\nC9H14NO9-\n"]


def test_library_is_required(capsys):
    with pytest.raises(SystemExit):
        main(["apportion", "peaks.csv", "-o", "out.csv"])
    assert "required: --library" in capsys.readouterr().err


class ByParity:
    """Calls a molecule aromatic if its carbon number is even, and otherwise aliphatic."""

    def predict(self, atoms):
        chosen = np.eye(4, dtype=bool)[atoms[:, 0] % 2]
        return chosen, chosen.astype(float)


@pytest.mark.parametrize("molecules", [400, 20_000])
def test_bootstrap_matches_the_binomial_interval(molecules):
    readings = [Reading(None, (c + 1, 8, 0, 4)) for c in range(molecules)] * 2
    shares = Sample(Peaks(pd.DataFrame(), readings), ByParity()).shares()
    aromatic = shares.iloc[0]
    assert (aromatic["amount"], aromatic["share_percent"]) == (molecules / 2, 50)
    width = aromatic["high_percent"] - aromatic["low_percent"]
    assert width == pytest.approx(2 * 1.96 * 50 / molecules**0.5, rel=0.12)


def test_study_brackets_the_synthetic_mixes_and_says_that_they_are_synthetic(synthetic, tmp_path):
    samples = [
        {"name": n, "peaks": f"{synthetic}/synthetic-{n}.csv", "reagent": "NO3", "synthetic": True}
        for n in ("urban", "forest")
    ]
    settings = {"library": f"{synthetic}/synthetic-library.csv", "samples": samples, "seed": 0}
    settings |= {"volatility": "li-2016", "splits": 1, "tree_counts": [2]}
    main(["stage.apportion_study", "--settings", json.dumps(settings), "--results", str(tmp_path)])
    for name in CAPTIONS:
        (path,) = tmp_path.glob(f"*/{name}")
        assert "Synthetic library" in path.with_suffix(".txt").read_text()
    shares = pd.read_csv(tmp_path / "tables/apportion-shares.csv")
    shares = shares.query("method == 'multi-label' and basis == 'signal'")
    assert len(shares) == 10
    for row in shares.itertuples():
        true_percent = 100 * SAMPLE_MIXES[row.sample].get(row.precursor, 0)
        assert row.alone_percent - 2 <= true_percent <= row.at_most_percent + 2
    largest = shares.sort_values("share_percent").groupby("sample")["precursor"].last()
    assert largest["forest"] == "monoterpene"
    assert largest["urban"] in ("aromatic", "aliphatic")


def test_shared_molecule_is_divided_by_probability():
    class Torn:
        def predict(self, atoms):
            probability = np.array([[0.9, 0.1, 0.6, 0], [1, 0, 0, 0]])
            return probability > 0.5, probability

    readings = [Reading(None, (6, 8, 0, 4)), Reading(None, (6, 8, 0, 5))]
    shares = Sample(Peaks(pd.DataFrame(), readings, np.array([3.0, 1.0])), Torn()).shares()
    aromatic = shares.query("basis == 'signal'").iloc[0]
    assert aromatic[["alone_percent", "share_percent", "at_most_percent"]].tolist() == [25, 70, 100]
