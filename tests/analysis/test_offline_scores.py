import numpy as np
import pytest

from archive.output_files import TRUTH, generic, save, tracer_set
from superspecies.analysis.error_sums import ErrorSums, percent_of
from superspecies.analysis.offline import score_offline
from superspecies.analysis.replay import MOST_CELLS, replay
from superspecies.archive.reader import Archive
from superspecies.codecs.catalogue import make_codec
from superspecies.errors import InputError
from superspecies.tracers.field import Field

TRACERS = tracer_set()
NOT_ERRORS = ["mean", "codec", "advected", "samples", "origin"]


def fitted(name):
    return make_codec(name, TRACERS).fit(TRUTH[0])


def scored(codec, dataset, folder):
    archive = Archive([save(dataset, folder / "output.nc")], TRACERS)
    return score_offline(codec, archive).set_index("quantity")


def test_a_class_row_pools_tracers_while_toa_and_tom_sum_them():
    sums = ErrorSums(TRACERS)
    truth = np.array([[1.0, 2, 3, 6]])  # two gases, then two particles
    sums.add(truth, truth + np.array([4, -4, 2, 2]))
    sums.add(truth, truth)
    assert sums.quantities == ["SOA", "TOA", "TOM"]
    assert sums.mean == pytest.approx([3, 9, 12])
    assert sums.bias == pytest.approx([4 / 8, 2, 2])
    assert sums.rmse == pytest.approx(np.sqrt([40 / 8, 16 / 2, 16 / 2]))


def test_no_error_in_an_empty_class_is_zero_percent():
    assert percent_of(np.array([0.0, 1.0]), np.array([0.0, 4.0])).tolist() == [0, 25]


def test_identity_scores_zero_on_every_measure(tmp_path):
    errors = scored(fitted("identity"), generic(), tmp_path).drop(columns=NOT_ERRORS)
    assert (errors.loc["SOA"] == 0).all()
    totals = errors.loc[["TOA", "TOM"]].drop(columns=errors.filter(like="negative").columns)
    assert (totals == 0).all(axis=None)


def test_the_memory_codec_is_not_exact_but_conserves_mass(tmp_path):
    scores = scored(fitted("memory-1"), generic(), tmp_path)
    for column in ("rmse", "repartitioned_rmse", "replay_rmse", "drift_nrmse_percent"):
        assert scores[column]["SOA"] > 0.01
    assert scores.rmse["TOM"] < 1e-13


def test_errors_and_negatives_are_those_of_the_stored_matrices(tmp_path):
    codec = fitted("nmf-pinv-1")
    compression, decompression = np.array([[1.0, -1, 0, 0]]), np.full((4, 1), 10.0)
    codec.restore({"compression_": compression, "decompression_": decompression})
    scores = scored(codec, generic(), tmp_path).loc["SOA"]
    restored = TRUTH @ (decompression @ compression).T
    bias = (restored - TRUTH).mean()
    assert scores.bias == pytest.approx(bias)
    assert scores.rmse == pytest.approx(np.sqrt(np.square(restored - TRUTH).mean()))
    assert scores.negative_percent == pytest.approx(100 * (restored < 0).mean())
    significant = 100 * (restored < -abs(bias)).mean()
    assert scores.significantly_negative_percent == pytest.approx(significant)
    assert 0 < significant < scores.negative_percent


def test_masked_cells_are_skipped(tmp_path):
    dataset = generic()
    dataset["p1"][:, :, 0] = np.nan
    codec, kept = fitted("coarse-bins-2"), TRUTH[:, :, 1:]
    scores = scored(codec, dataset, tmp_path)
    error = codec.inverse_transform(codec.transform(kept)) - kept
    assert scores.samples["SOA"] == kept[..., 0].size
    assert scores["mean"]["SOA"] == pytest.approx(kept.mean())
    assert scores.rmse["SOA"] == pytest.approx(np.sqrt(np.square(error).mean()))
    assert np.isfinite(scores[["replay_rmse", "drift_nrmse_percent"]]).all(axis=None)


def test_a_codec_that_needs_the_temperature_says_so(tmp_path):
    codec = make_codec("bin-totals").fit(np.ones((4, 58)))
    with pytest.raises(InputError, match="needs the temperature"):
        score_offline(codec, Archive([save(generic(), tmp_path / "output.nc")], TRACERS))


def test_the_replay_carries_a_plume_downwind():
    values = np.zeros((1, 21, 21, 4))
    values[0, 10, 10] = 1
    truth, _ = replay(fitted("identity"), Field(None, values), (1, -1))
    plume = truth[:, 0].reshape(21, 21)
    assert plume[:10, 11:].sum() > 0.3
    assert plume[11:].sum() == plume[:, :10].sum() == 0


def test_the_replay_of_a_large_grid_takes_a_window():
    truth, _ = replay(fitted("identity"), Field(None, np.ones((2, 130, 150, 4))), (1, 1))
    assert MOST_CELLS / 2 < len(truth) <= MOST_CELLS
