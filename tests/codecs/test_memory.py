import numpy as np
import pytest

from codec_cases import SETS, fitted, smooth_field
from superspecies import make_codec
from superspecies.codecs.memory_fit import share_budget


def groups_per_class(codec):
    return np.bincount(codec.code_class_).tolist()


@pytest.mark.parametrize("gaps", [False, True])
@pytest.mark.parametrize("name", ["memory-4", "memory", "memory-13", "memory-phase", "lumped"])
def test_spreading_then_summing_is_the_identity(name, gaps):
    """W·B = I."""
    codec = fitted(name, gaps=gaps)
    sums = np.eye(len(codec.spread_))[codec.slot_group_]
    np.testing.assert_allclose(codec.spread_ @ sums, np.eye(len(codec.spread_)), atol=1e-6)


def test_superspecies_are_sums_of_adjacent_bins_of_one_class():
    codec, tracers = fitted("memory-13"), SETS["vbs"]
    membership = codec.transform(np.eye(58))
    assert np.array_equal(np.sort(membership)[:, -2:], np.tile([0, 1], (58, 1)))
    group = membership.argmax(axis=1)
    assert np.array_equal(codec.code_class_[group], tracers.tracer_class)
    assert np.array_equal(group[:29], group[29:])
    assert set(np.diff(group[:29])) == {0, 1}


@pytest.mark.parametrize("budget", [4, 5, 7, 8, 9, 16, 29])
def test_the_whole_budget_is_used_and_pairs_come_first(budget):
    counts = groups_per_class(fitted(f"memory-{budget}"))
    assert sum(counts) == budget
    assert min(counts) >= 2 if budget >= 8 else max(counts) <= 2


def test_a_budget_beyond_the_bins_advects_each_bin():
    assert groups_per_class(fitted("memory-40")) == [9, 8, 6, 6]


def test_spare_superspecies_go_to_the_class_whose_composition_varies():
    tracers = SETS["no gas"]
    rng = np.random.default_rng(0)
    for varied, expected in (("dust", [4, 2]), ("salt", [2, 4])):
        values, own = rng.lognormal(0, 1, (12, 12, 1)) * np.ones(9), tracers.select(varied)
        values[..., own] *= rng.lognormal(0, 1, (12, 12, len(own)))
        assert groups_per_class(make_codec("memory-6", tracers).fit(values)) == expected


def test_budget_sharing_finds_the_optimum_that_greed_misses():
    assert share_budget([[20, 10, 9, 0], [20, 10, 7, 6]], [[1, 2, 3, 4]] * 2, 6) == [4, 2]


def test_memory_beats_the_same_codec_without_it():
    codec, before = fitted("memory"), smooth_field(SETS["vbs"], seed=3)
    truth = 0.8 * before + 0.2 * np.roll(before, 1, axis=2)
    codes = codec.transform(truth)
    remembered = codec.inverse_transform(codes, previous=before, outflow_fraction=0.2)
    assert np.std(remembered - truth) < 0.7 * np.std(codec.inverse_transform(codes) - truth)


def test_lumped_scales_what_the_cell_held():
    codec, before = fitted("lumped"), smooth_field(SETS["vbs"], seed=3)
    after = codec.inverse_transform(
        7 * codec.transform(before), previous=before, outflow_fraction=1
    )
    np.testing.assert_allclose(after, 7 * before, rtol=1e-12)


def test_the_phase_variant_rebuilds_the_same_bin_totals_and_the_true_phases():
    plain, by_phase = fitted("memory-8"), fitted("memory-phase-16")
    before = smooth_field(SETS["vbs"], seed=3)
    truth = 0.8 * before + 0.2 * np.roll(before, 1, axis=2)
    bins, phases = (
        codec.inverse_transform(codec.transform(truth), previous=before, outflow_fraction=0.2)
        for codec in (plain, by_phase)
    )
    totals = [values[..., :29] + values[..., 29:] for values in (bins, phases)]
    np.testing.assert_allclose(*totals, rtol=1e-11, atol=1e-14)
    np.testing.assert_allclose(by_phase.transform(phases), by_phase.transform(truth), rtol=1e-14)
