import numpy as np
import pytest

from scalar_walcek import advect_by_tracer
from superspecies import advect
from superspecies.transport.flow import Flow, steps_needed

AXES = (2, 1, 0)  # of flux_x, flux_y, flux_z


def no_wind(shape):
    return [np.zeros([n + (i == axis) for i, n in enumerate(shape)]) for axis in AXES]


def random_case(seed, shape=(4, 7, 9), tracers=11, closed=False):
    """Rough fields with empty patches, in winds that change sign and stall at random."""
    rng = np.random.default_rng(seed)
    q = rng.random((*shape, tracers)) * (rng.random((*shape, 1)) > 0.3)
    fluxes = [
        rng.uniform(-0.15, 0.15, f.shape) * (rng.random(f.shape) > 0.1) for f in no_wind(shape)
    ]
    if closed:
        for axis, flux in zip(AXES, fluxes, strict=True):
            np.moveaxis(flux, axis, 0)[[0, -1]] = 0
    return q, rng.uniform(1, 2, shape), fluxes


def mass(q, air):
    return np.einsum("zyxt,zyx->t", q, air)


SHAPES = {
    "square": lambda x: 1.0 * ((x >= 20) & (x < 30)),
    "triangle": lambda x: np.maximum(0, 1 - abs(x - 25) / 5),
    "gauss": lambda x: np.exp(-((x - 25) ** 2) / 18),
    "spike": lambda x: 1.0 * (x == 25),
}
# Peak and relative L1 error after 100 cells, from LOTOS-EUROS's routine in positive wind.
REFERENCE = {
    0.25: [(1.0, 0.0787), (0.9316, 0.0661), (0.9969, 0.0619), (0.3542, 1.2916)],
    0.5: [(1.0, 0.0619), (0.9317, 0.0621), (0.9920, 0.0567), (0.3378, 1.3245)],
    0.8: [(1.0, 0.0704), (0.8995, 0.0699), (0.9949, 0.0456), (0.3114, 1.3773)],
}


@pytest.mark.parametrize("courant", REFERENCE)
@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("axis", AXES)
def test_reference_shapes_in_every_direction(axis, sign, courant):
    x = np.arange(200.0)[::sign]
    shape = [200 if i == axis else 1 for i in range(3)]
    q = np.stack([f(x) for f in SHAPES.values()], -1).reshape(*shape, 4)
    fluxes = no_wind(shape)
    fluxes[AXES.index(axis)][:] = sign * courant
    for _ in range(round(100 / courant)):
        advect(q, np.ones(shape), *fluxes)
    result, exact = q.reshape(200, 4), np.stack([f(x - 100) for f in SHAPES.values()], -1)
    measured = np.c_[result.max(0), abs(result - exact).sum(0) / exact.sum(0)]
    np.testing.assert_allclose(measured, REFERENCE[courant], atol=5.1e-5)


@pytest.mark.parametrize("tracers", [1, 7, 8, 13, 24, 62, 104])
@pytest.mark.parametrize("shape", [(4, 7, 9), (1, 1, 1), (2, 19, 1), (6, 2, 21)])
@pytest.mark.parametrize("axis", [*AXES, None])
def test_matches_the_scalar_oracle(axis, shape, tracers):
    q, air, fluxes = random_case(tracers, shape, tracers)
    # Ties count as extremes, so 0 against a rounding residue from an earlier sweep is a jump in
    # the scheme itself. Empty patches are therefore compared sweep by sweep.
    if axis is None:
        q += np.random.default_rng(0).random(q.shape)
    else:
        fluxes = [flux * (a == axis) for a, flux in zip(AXES, fluxes, strict=True)]
    inflow = np.linspace(0, 1, tracers)
    expected = np.moveaxis(q, -1, 0).copy()
    expected_air, expected_outflow = advect_by_tracer(expected, air, *fluxes, inflow)
    before = air.copy()
    new_air, outflow = advect(q, air, *fluxes, inflow=inflow)
    np.testing.assert_allclose(q, np.moveaxis(expected, 0, -1), atol=1e-13)
    np.testing.assert_allclose(new_air, expected_air, rtol=1e-14)
    np.testing.assert_allclose(outflow, expected_outflow, atol=1e-12)
    np.testing.assert_array_equal(air, before)


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("closed", [True, False])
def test_mass_is_accounted_for_and_no_extreme_is_new(seed, closed):
    q, air, fluxes = random_case(seed, closed=closed)
    before, highest = mass(q, air), q.max(axis=(0, 1, 2))
    new_air, outflow = advect(q, air, *fluxes)
    np.testing.assert_allclose(mass(q, new_air) + outflow, before, rtol=1e-14)
    assert (q >= 0).all() and (q <= highest).all()
    assert outflow.any() != closed


def test_mass_does_not_drift_in_the_vortex_where_lotos_euros_gains_15_percent():
    edges = np.linspace(0, 1, 61)
    stream = 30 / np.pi * np.outer(np.sin(np.pi * edges) ** 2, np.sin(np.pi * edges) ** 2)
    stream[[0, -1]] = stream[:, [0, -1]] = 0
    fluxes = [np.diff(stream, axis=0)[None], -np.diff(stream, axis=1)[None], np.zeros((2, 60, 60))]
    centres = (edges[1:] + edges[:-1]) / 2
    q = np.exp(-((centres - 0.3) ** 2 + (centres[:, None] - 0.4) ** 2) / 0.005)[None, ..., None]
    before = q.sum()
    for _ in range(500):
        advect(q, np.ones((1, 60, 60)), *fluxes)
    assert abs(q.sum() / before - 1) < 1e-13


def test_uniform_mixing_ratio_stays_uniform_in_divergent_flow():
    q, air, fluxes = random_case(0)
    q[:] = 0.7
    new_air, _ = advect(q, air, *fluxes, inflow=0.7)
    assert (q == 0.7).all() and abs(new_air - air).max() > 0.1


def test_courant_number_one_shifts_by_one_cell():
    q = np.random.default_rng(0).random((1, 1, 12, 8))
    before, fluxes = q.copy(), no_wind((1, 1, 12))
    advect(q, np.ones((1, 1, 12)), fluxes[0] + 1, *fluxes[1:])
    np.testing.assert_allclose(q[:, :, 1:], before[:, :, :-1], atol=1e-15)


@pytest.mark.parametrize("threads", [2, 3, 16])
def test_threads_change_nothing(threads):
    q, air, fluxes = random_case(1)
    shared = q.copy()
    _, outflow = advect(q, air, *fluxes)
    _, shared_outflow = advect(shared, air, *fluxes, threads=threads)
    assert (shared == q).all() and (shared_outflow == outflow).all()


def test_a_view_is_advected_in_place_and_its_neighbours_are_not():
    q, air, fluxes = random_case(2, tracers=20)
    before, expected = q.copy(), q[..., 3:14].copy()
    advect(expected, air, *fluxes)
    advect(q[..., 3:14], air, *fluxes)
    before[..., 3:14] = expected
    np.testing.assert_array_equal(q, before)


def test_overdrawing_through_two_faces_is_refused_and_nothing_changes():
    q, air, fluxes = random_case(3)
    fluxes[1][2, 3:5, 5] = -0.7 * air[2, 3, 5], 0.7 * air[2, 3, 5]
    before = q.copy()
    with pytest.raises(ValueError, match=r"y sweep would overdraw cell \(z, y, x\) = \(2, 3, 5\)"):
        advect(q, air, *fluxes)
    np.testing.assert_array_equal(q, before)


@pytest.mark.parametrize("seed", range(5))
def test_steps_needed_is_the_least_that_overdraws_nothing(seed):
    _, air, fluxes = random_case(seed)
    steps = steps_needed(air, *fluxes)
    Flow(air, *(flux / (steps * 1.0001) for flux in fluxes))
    with pytest.raises(ValueError, match="overdraw"):
        Flow(air, *(flux / (steps * 0.9999) for flux in fluxes))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda a: a.update(q=a["q"].astype(np.float32)), "float64"),
        (lambda a: a.update(q=a["q"][1:]), "q is shaped"),
        (lambda a: a["q"].put(5, np.nan), "q holds values that are not finite"),
        (lambda a: a["air"].put(5, 0), "air must be positive"),
        (lambda a: a["flux_y"].put(5, np.nan), "flux_y holds values that are not finite"),
        (lambda a: a.update(flux_z=a["air"]), r"flux_z must be shaped \(5, 7, 9\)"),
        (lambda a: a.update(inflow=[1, 2]), "inflow"),
    ],
)
def test_bad_input_is_named(spoil, message):
    q, air, (flux_x, flux_y, flux_z) = random_case(4)
    arguments = {"q": q, "air": air, "flux_x": flux_x, "flux_y": flux_y, "flux_z": flux_z}
    spoil(arguments)
    with pytest.raises(ValueError, match=message):
        advect(**arguments)


def test_the_callers_arithmetic_still_has_denormals_afterwards():
    q, air, fluxes = random_case(5)
    advect(q, air, *fluxes)
    assert (np.array([1e-300]) * 1e-20 * 1e300)[0] > 0
