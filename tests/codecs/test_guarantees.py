"""Every guarantee that a codec states, on seeded random cells that are made to be hard."""

import numpy as np
import pytest

from codec_cases import FITTED_FAMILIES, SETS, fitted, hard_cells, smooth_field
from superspecies.codecs.catalogue import FAMILIES

NAMES = [*FITTED_FAMILIES, "memory-4", "memory-16"]


def cases(guarantee=None):
    def holds(name):
        family = FAMILIES.get(name, FAMILIES["memory"])
        return guarantee is None or getattr(family.guarantees, guarantee)

    chosen = [(n, s, gaps) for n in filter(holds, NAMES) for s in SETS for gaps in (False, True)]
    return pytest.mark.parametrize("case", chosen, ids=lambda case: "-".join(map(str, case)))


def moved(codec, seed):
    """The true tracers after cells trade air, and what the codec makes of the same trade."""
    rng = np.random.default_rng(seed)
    before = hard_cells(codec.tracers_, seed)
    outflow = rng.choice([0, 1e-3, 0.3, 0.9, 1], (len(before), 1))
    upwind = rng.permutation(len(before))

    def advect(values):
        return (1 - outflow) * values + outflow * values[upwind]

    after = codec.inverse_transform(
        advect(codec.transform(before)),
        previous=before,
        outflow_fraction=outflow[:, 0],
        temperature_k=280,
    )
    return advect(before), after


def assert_same_mass(truth, result, selections):
    for own in selections:
        np.testing.assert_allclose(result[:, own].sum(1), truth[:, own].sum(1), rtol=1e-14, atol=0)


@cases()
def test_output_is_finite(case):
    assert np.isfinite(moved(fitted(*case), 1)[1]).all()


@cases("non_negative")
def test_nothing_is_negative(case):
    codec = fitted(*case)
    assert codec.transform(hard_cells(codec.tracers_, 2)).min() >= 0
    assert moved(codec, 2)[1].min() >= 0


@cases("conserves_class_mass")
def test_each_class_keeps_its_mass(case):
    codec = fitted(*case)
    for seed in range(3):
        assert_same_mass(
            *moved(codec, seed), map(codec.tracers_.select, codec.tracers_.class_names)
        )


@cases("conserves_phase")
def test_each_phase_keeps_its_mass(case):
    codec = fitted(*case)
    tracers = codec.tracers_
    parts = [tracers.select(c, phase) for c in tracers.class_names for phase in ("gas", "particle")]
    assert_same_mass(*moved(codec, 3), parts)


@cases("exact_without_wind")
def test_no_wind_no_change(case):
    codec = fitted(*case)
    before = hard_cells(codec.tracers_, 4)
    after = codec.inverse_transform(codec.transform(before), previous=before)
    # A gas is its bin's total less the particles, so it is exact only on the scale of that total.
    same_bin = codec.tracers_.tracer_bin[:, None] == codec.tracers_.tracer_bin
    assert (np.abs(after - before) <= 1e-14 * (before @ same_bin)).all()


@cases("conserves_class_mass")
def test_mass_arriving_in_an_empty_cell_is_kept(case):
    codec = fitted(*case)
    arriving = hard_cells(codec.tracers_, 5)
    after = codec.inverse_transform(
        codec.transform(arriving), previous=0 * arriving, outflow_fraction=0.5, temperature_k=280
    )
    assert_same_mass(arriving, after, map(codec.tracers_.select, codec.tracers_.class_names))


def test_mass_only_in_bins_that_compression_ignores_is_kept():
    codec = fitted("nmf-phase", gaps=True)
    ignored = ~codec.compression_.any(axis=0)
    assert ignored.any()
    cells = np.eye(len(ignored))[ignored]
    after = codec.inverse_transform(codec.transform(cells))
    assert_same_mass(cells, after, [part.tracers for part in codec.parts_])


@pytest.mark.parametrize("name", ["nmf-pinv", "nmf-nonneg", "autoencoder"])
def test_the_check_catches_codecs_that_promise_no_conservation(name):
    codec = fitted(name)
    with pytest.raises(AssertionError):
        assert_same_mass(*moved(codec, 0), [codec.tracers_.select("POA")])


def test_the_pseudoinverse_goes_negative_as_in_the_paper():
    codec = fitted("nmf-pinv")
    assert codec.transform(np.eye(58)).min() < 0


@pytest.mark.parametrize("name", ["nmf-pinv", "nmf-nonneg", "nmf-phase"])
def test_a_fit_beats_fixed_wide_bins_on_new_samples(name):
    values = smooth_field(SETS["vbs"], seed=7)

    def error(codec):
        return np.square(codec.inverse_transform(codec.transform(values)) - values).mean()

    assert error(fitted(name)) < error(fitted("coarse-bins-8"))
