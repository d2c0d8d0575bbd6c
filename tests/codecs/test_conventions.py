"""scikit-learn's conventions, and the forms of input."""

from unittest import SkipTest

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import estimator_checks_generator

from codec_cases import FITTED_FAMILIES, SETS, fitted, quick_codec, smooth_field
from superspecies import make_codec
from superspecies.codecs.names import SIZED, part_count
from superspecies.errors import InputError
from superspecies.tracers.description import build_tracers

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
every_family = pytest.mark.parametrize("name", FITTED_FAMILIES)
TRACERS = SETS["one-phase bins"]
VALUES = smooth_field(TRACERS)

# The shared checks that a codec fails, and why.
EXCEPTIONS = {
    "check_estimators_empty_data_messages": "refused, but in terms of tracers",
    "check_fit2d_predict1d": "refused, but in terms of tracers",
    "check_n_features_in_after_fitting": "refused, but in terms of tracers",
    "check_transformer_n_iter": "n_iter_ has one entry per part, 0 where nothing is compressed",
}


def sized_by_data(codec):
    """The shared checks choose their own number of columns, so this takes one tracer for each."""

    class Sized(type(codec)):
        def _set_tracers(self, data):
            width = max(1, np.shape(data if hasattr(data, "shape") else np.asarray(data))[-1])
            given, classes = self.tracers, {"dust": {"particle": [f"d{i}" for i in range(width)]}}
            self.tracers = build_tracers({"name": "any", "classes": classes}, [])
            super()._set_tracers(data)
            self.tracers = given

    # Pickle finds a class by its name.
    Sized.__qualname__ = Sized.__name__ = f"Sized{type(codec).__name__}"
    globals()[Sized.__name__] = Sized
    return Sized(**codec.get_params())


@every_family
def test_shared_estimator_checks(name):
    failures = {}
    for codec, check in estimator_checks_generator(sized_by_data(quick_codec(name, "lotos-euros"))):
        try:
            check(codec)
        except SkipTest:
            continue
        except Exception as error:
            failures[check.func.__name__] = repr(error)[:200]
    unexpected = [f"{check}: {why}" for check, why in failures.items() if check not in EXCEPTIONS]
    assert not unexpected, "\n".join(unexpected)


@every_family
def test_a_clone_is_unfitted_and_fits_to_the_same_codec(name):
    original = fitted(name, "one-phase bins")
    copy = clone(original)
    assert copy.get_params() == original.get_params()
    for unfitted in (copy.transform, copy.inverse_transform, copy.get_feature_names_out):
        with pytest.raises(NotFittedError):
            unfitted(VALUES)
    given = VALUES.copy()
    assert copy.fit(given) is copy
    np.testing.assert_array_equal(given, VALUES)
    np.testing.assert_array_equal(copy.transform(VALUES), original.transform(VALUES))
    assert len(set(copy.get_feature_names_out())) == copy.advected_


@every_family
def test_in_a_pipeline(name):
    samples = VALUES.reshape(-1, len(TRACERS))
    doubling = FunctionTransformer(lambda x: 2 * x, lambda x: x / 2)
    pipeline = make_pipeline(doubling, quick_codec(name, TRACERS))
    codes = pipeline.fit_transform(samples)
    alone = quick_codec(name, TRACERS).fit(2 * samples)
    np.testing.assert_array_equal(codes, alone.transform(2 * samples))
    if not alone.needs_temperature:
        restored = pipeline.inverse_transform(codes)
        np.testing.assert_array_equal(restored, alone.inverse_transform(codes) / 2)


@every_family
def test_a_dataset_in_other_units_and_order_gives_what_its_array_gives(name):
    dataset = xr.Dataset(
        {
            tracer: (("level", "lat", "lon"), 1e3 * VALUES[..., i], {"units": "ng m-3"})
            for i, tracer in reversed(list(enumerate(TRACERS.names)))
        }
    ).transpose("lon", "level", "lat")
    codes = quick_codec(name, TRACERS).fit(dataset).transform(dataset)
    expected = fitted(name, "one-phase bins").transform(VALUES)
    np.testing.assert_allclose(codes[0], expected, rtol=1e-6, atol=1e-9)


def test_a_table_is_read_by_its_column_names():
    codec, samples = fitted("memory", "one-phase bins"), VALUES[0, 0]
    table = pd.DataFrame(samples, columns=TRACERS.names).iloc[:, ::-1]
    np.testing.assert_array_equal(codec.transform(table), codec.transform(samples))


@every_family
def test_a_masked_sample_stays_masked_and_touches_no_other(name):
    codec, samples = fitted(name, "one-phase bins"), VALUES[0, 0].copy()
    samples[3, 5] = np.nan
    codes = codec.transform(samples)
    restored = codec.inverse_transform(codes, temperature_k=280)
    assert np.isnan(restored).all(axis=1).tolist() == [i == 3 for i in range(len(samples))]
    np.testing.assert_array_equal(codes[4:], codec.transform(VALUES[0, 0])[4:])


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        (-VALUES, "negative"),
        (VALUES * np.inf, "infinite"),
        (VALUES[..., 1:], "by 13 tracers"),
        (VALUES[0, 0, 0], "by 13 tracers"),
        (VALUES[:0], "by 13 tracers"),
        (VALUES * 0, "nothing to fit"),
        (VALUES * np.nan, "nothing to fit"),
    ],
)
def test_bad_input_is_refused(values, cause):
    if cause != "nothing to fit":
        with pytest.raises(InputError, match=cause):
            fitted("memory", "one-phase bins").transform(values)
    with pytest.raises(InputError, match=cause):
        make_codec("memory", TRACERS).fit(values)


@pytest.mark.parametrize(
    ("name", "settings", "cause"),
    [
        ("memory-2", {}, "too small"),
        ("nmf-pinv-4", {}, "equally"),
        ("memory", {"persistence": 2}, "from 0 to 1"),
        ("memory", {"starts": 2}, "no setting starts"),
        ("zip", {}, "no codec"),
    ],
)
def test_bad_settings_are_refused(name, settings, cause):
    with pytest.raises(InputError, match=cause):
        make_codec(name, TRACERS, **settings).fit(VALUES)


@pytest.mark.parametrize("family", SIZED)
def test_a_config_is_checked_against_the_parts_that_the_codec_has(family):
    parts = part_count(family, classes=4)
    with pytest.raises(InputError, match=f" {parts} parts"):
        make_codec(f"{family}-{parts - 1}", "lotos-euros").fit(np.ones((3, 3, 58)))
