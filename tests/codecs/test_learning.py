"""The network, the factorisation and the sample that both are fitted on."""

import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning

from codec_cases import SETS
from superspecies import make_codec
from superspecies.codecs import network
from superspecies.codecs.sampling import PrioritySample


def test_gradients_match_finite_differences():
    rng, sizes = np.random.default_rng(0), [(5, 4), (4, 3), (3, 4), (4, 5)]
    layers = [(rng.normal(0, 0.7, size), rng.normal(0.2, 0.3, size[1])) for size in sizes]
    batch = rng.random((9, 5))
    keep = [(rng.random((9, inputs)) > 0.2) / 0.8 for inputs, _ in sizes]
    _, gradients = network.loss_and_gradients(layers, batch, keep)
    for layer, slopes in zip(layers, gradients, strict=True):
        for values, slope in zip(layer, slopes, strict=True):
            numeric = np.zeros_like(values)
            for index in np.ndindex(values.shape):
                for step in (1e-6, -1e-6):
                    values[index] += step
                    numeric[index] += network.loss_and_gradients(layers, batch, keep)[0] / (
                        2 * step
                    )
                    values[index] -= step
            assert numeric.any()
            np.testing.assert_allclose(slope, numeric, atol=1e-8)


@pytest.fixture
def calls(monkeypatch):
    """(layers, batch, keep, loss) of every pass through the network."""
    seen, real = [], network.loss_and_gradients

    def watched(layers, batch, keep):
        loss, gradients = real(layers, batch, keep)
        seen.append(([(w.copy(), b.copy()) for w, b in layers], batch, keep, loss))
        return loss, gradients

    monkeypatch.setattr(network, "loss_and_gradients", watched)
    return seen


def test_dropout_spares_the_code_and_the_held_out_tenth(calls):
    rng = np.random.default_rng(0)
    network.train(rng.random((500, 6)), 6, 2, 1, rng)
    *training, (_, validation, keep, _) = calls
    assert keep == [1.0] * 4 and len(validation) == 50
    assert not np.isin(validation, np.concatenate([batch for _, batch, *_ in training])).any()
    assert all(keep[2] == 1.0 for _, _, keep, _ in training)
    for layer in (0, 1, 3):
        masks = np.concatenate([keep[layer] for _, _, keep, _ in training])
        assert np.mean(masks == 0) == pytest.approx(0.1, abs=0.01)
        assert masks.mean() == pytest.approx(1, abs=0.01)


def test_training_stops_early_and_returns_its_best_epoch(calls):
    rng = np.random.default_rng(0)
    layers, epochs = network.train(rng.random((60, 3)), 3, 1, 1000, rng)
    validations = [call for call in calls if len(call[1]) == 6]
    best = int(np.argmin([loss for *_, loss in validations]))
    assert epochs == len(validations) == best + 1 + network.PATIENCE_EPOCHS
    np.testing.assert_array_equal(layers[0][0], validations[best][0][0][0])


def test_an_output_that_has_fallen_below_zero_is_pulled_back():
    layers = [(np.full((2, 2), 0.1), np.full(2, bias)) for bias in (0.1, 0.1, 0.1, -5.0)]
    batch = np.random.default_rng(0).random((9, 2))
    assert not network.apply_layers(network.apply_layers(batch, layers[:2]), layers[2:]).any()
    _, (*_, (_, output_bias_slope)) = network.loss_and_gradients(layers, batch, [1.0] * 4)
    assert (output_bias_slope < 0).all()


def low_rank(seed):
    """Each class of the set "no gas" is a mixture of two profiles, sometimes of only one."""
    profiles = np.zeros((4, 9))
    profiles[:2, :5], profiles[2:, 5:] = (
        [[5, 3, 1, 0, 0], [0, 0, 1, 2, 4]],
        [[4, 1, 0, 0], [0, 1, 2, 3]],
    )
    rng = np.random.default_rng(seed)
    return (rng.random((400, 4)) * (rng.random((400, 4)) < 0.7)) @ profiles, profiles


# Below about 1e-150 µg/m³, squares underflow and a class counts as absent from training.
@pytest.mark.parametrize("scale", [1e-140, 1e-12, 1, 1e100])
@pytest.mark.parametrize("name", ["nmf-pinv-4", "nmf-nonneg-4", "nmf-phase"])
def test_nmf_recovers_a_low_rank_matrix_at_any_scale(name, scale):
    (training, profiles), (test, _) = low_rank(0), low_rank(1)
    codec = make_codec(name, SETS["no gas"], starts=2).fit(scale * training)
    restored = codec.inverse_transform(codec.transform(scale * test)) / scale
    assert np.linalg.norm(restored - test) < 0.02 * np.linalg.norm(test)
    found = codec.decompression_ / np.linalg.norm(codec.decompression_, axis=0)
    assert ((profiles @ found).max(axis=1) / np.linalg.norm(profiles, axis=1)).min() > 0.999


def test_a_factorisation_that_has_not_converged_says_so():
    with pytest.warns(ConvergenceWarning, match="max_iter"):
        codec = make_codec("nmf-phase", SETS["no gas"], max_iter=2).fit(low_rank(0)[0])
    assert not codec.converged_.any()


@pytest.mark.parametrize("batches", [1, 20])
def test_the_priority_sample_is_unbiased_row_by_row(batches):
    weights, trials = np.geomspace(1, 50, 100), 1500
    weights[37] = 1e4
    rng, estimates = np.random.default_rng(0), np.zeros((trials, 100))
    for estimate in estimates:
        sample = PrioritySample(20, rng)
        for rows in np.split(np.arange(100), batches):
            sample.add(rows[:, None], weights[rows])
        kept, multiplicity = sample.result()
        assert len(kept) == 20
        estimate[kept[:, 0]] = multiplicity
    assert (estimates[:, 37] == 1).all()
    assert (np.abs(estimates.mean(axis=0) - 1) <= 4.5 * estimates.std(axis=0) / trials**0.5).all()
    assert (estimates @ weights).mean() - 1e4 == pytest.approx(weights.sum() - 1e4, rel=0.02)


def test_a_stream_that_fits_is_kept_whole_but_for_weightless_rows():
    sample = PrioritySample(20, np.random.default_rng(0))
    sample.add(np.arange(10)[:, None], np.arange(10.0))
    kept, multiplicity = sample.result()
    assert kept[:, 0].tolist() == list(range(1, 10)) and (multiplicity == 1).all()
