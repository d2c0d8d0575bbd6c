import os
import shutil
import subprocess
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pytest
import xarray as xr
import yaml

from codec_cases import SETS, fitted, hard_cells, quick_codec, smooth_field
from superspecies import Archive, load_codec, load_tracers, save_codec
from superspecies.cli import main

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
PRECISIONS = {"double": (np.float64, 1e-12), "single": (np.float32, 1e-5)}
both_precisions = pytest.mark.parametrize("precision", PRECISIONS)
PER_KG = ["--gas-units", "ug/kg", "--particle-units", "ug/kg"]
STRICT = "-std=f2008 -pedantic -Wall -Wextra -Werror -fcheck=all -ffpe-trap=invalid,zero,overflow"
# With arrays allocated at run time, gfortran warns falsely about their bounds.
STRICT += " -Wno-maybe-uninitialized -finit-real=snan -cpp -fbackslash -fopenmp"
FAST = "-O3 -march=native -ffpe-trap=invalid,zero,overflow"


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def export(codec, *options):
    save_codec(codec, "my codec.nc")
    main(["export", "my codec.nc", *options])


class Host:
    """The exported module, compiled into host_loop.f90."""

    def __init__(self, codec, precision, *options, flags=STRICT):
        if not shutil.which("gfortran") and os.environ.get("CI") != "true":
            pytest.skip("gfortran is not installed")
        export(codec, "--format", "fortran", "--precision", precision, *options)
        sources = ["superspecies_codec.f90", Path(__file__).with_name("host_loop.f90")]
        subprocess.run(["gfortran", *flags.split(), *sources, "-o", "host"], check=True)
        self.kind, self.tolerance = PRECISIONS[precision]

    def run(self, variables, densities, outflow):
        """`densities` is (1 + steps, cell)."""
        with Path("in.bin").open("wb") as stream:
            stream.write(np.int32([len(variables), len(densities) - 1]).tobytes())
            for values in (variables.T, densities, outflow):
                stream.write(np.asarray(values, self.kind).tobytes())
        done = subprocess.run(["./host"], check=True, stdout=subprocess.PIPE, text=True)
        self.names = done.stdout.splitlines()
        return np.fromfile("out.bin", self.kind).reshape(-1, len(variables)).T.astype(float)

    def assert_close(self, result, expected, tracer_class):
        """Relative to the mass of the class in the cell."""
        mass = np.abs(expected) @ (tracer_class[:, None] == tracer_class)
        floor = 100 * np.finfo(self.kind).tiny
        assert np.max(np.abs(result - expected) / (mass + floor / self.tolerance)) < self.tolerance


def upwind(values, outflow):
    return (1 - outflow[:, None]) * values + outflow[:, None] * np.roll(values, 1, axis=0)


def python_step(codec, values, outflow):
    codes = upwind(codec.transform(np.maximum(values, 0)), outflow)
    return codec.inverse_transform(codes, previous=np.maximum(values, 0), outflow_fraction=outflow)


@both_precisions
@pytest.mark.parametrize("flags", [STRICT, FAST], ids=["strict", "fast"])
@pytest.mark.parametrize(
    "case",
    [
        *((name,) for name in ("memory", "memory-phase", "lumped", "nmf-pinv", "composition")),
        ("nmf-phase", "vbs", True),
        ("memory-5", "one-phase bins", True),
        ("nmf-nonneg", "one-phase bins"),
        ("coarse-bins", "no gas"),
    ],
    ids=str,
)
def test_fortran_agrees_with_python(case, precision, flags):
    codec, rng = fitted(*case), np.random.default_rng(0)
    host, tracers = Host(codec, precision, *PER_KG, flags=flags), codec.tracers_
    smooth = smooth_field(tracers, 1).reshape(-1, len(tracers))
    hard = hard_cells(tracers, 1, -300 if precision == "double" else -30)
    for cells, steps in ((smooth, 20), (hard, 1)):
        expected = cells = cells.astype(host.kind).astype(float)
        outflow = rng.choice([0, 0.125, 0.5, 1], len(cells))
        for _ in range(steps):
            expected = python_step(codec, expected, outflow)
        result = host.run(cells, np.ones((1 + steps, len(cells))), outflow)
        host.assert_close(result, expected, tracers.tracer_class)


@pytest.mark.parametrize("name", ["memory", "lumped", "nmf-phase"])
def test_single_precision_neither_overflows_nor_underflows(name):
    """The host traps overflow, division by zero and invalid operations."""
    codec, rng = fitted(name), np.random.default_rng(0)
    host = Host(codec, "single", "--gas-units", "kg/kg", "--particle-units", "kg/kg")
    cells = 10.0 ** rng.uniform(-45, 38, (300, 1)) * rng.random((300, 58))
    outflow = rng.choice([0, 1.0], 300)
    result = host.run(cells, np.ones((2, 300)), outflow)
    assert np.isfinite(result).all() and (result[result != 0] >= np.finfo("f4").tiny).all()
    expected = upwind(cells, outflow).sum(axis=1)
    representable = (expected > 1e-28) & (expected < 1e28)
    np.testing.assert_allclose(result.sum(1)[representable], expected[representable], rtol=1e-5)


def test_single_precision_does_not_drift_without_wind():
    cells = smooth_field(SETS["vbs"])[0, 0] * (np.arange(58) % 3 > 0)
    host = Host(fitted("memory"), "single", "--gas-units", "ppb", "--particle-units", "ug/m3")
    result = host.run(cells, np.full((2001, len(cells)), 1.17), np.zeros(len(cells)))
    np.testing.assert_allclose(result, cells, rtol=1e-5)


def fit_on_files(name, classes, variables):
    """A codec, by way of a user's YAML and a file of `variables`: name → (values, units)."""
    Path("set.yaml").write_text(yaml.safe_dump({"name": "a'b\"&", "classes": classes}))
    dims = ("size", "lat", "lon")
    fields = {key: (dims[-v.ndim :], v, {"units": units}) for key, (v, units) in variables.items()}
    xr.Dataset(fields).to_netcdf("output.nc")
    main(["fit", "output.nc", "--tracers", "set.yaml", "--codec", name, "-o", "fitted.nc"])
    return load_codec("fitted.nc")


@both_precisions
@pytest.mark.parametrize("name", ["memory", "nmf-phase"])
def test_units_and_modes_are_the_hosts(name, precision):
    rng = np.random.default_rng(0)
    names = ["g1", "g2", "g3", "p1_a", "p1_b", "p2_a", "p2_b", "p3_a", "p3_b"]
    units = ["ppbv"] * 3 + ["ng m-3", "kg/kg"] * 3
    to_micrograms = 1.4 * np.array([200 / 28.9647] * 3 + [1e-3, 1e9] * 3)
    tracer = np.array([0, 1, 2, 3, 3, 4, 4, 5, 5])
    soa = {"gas": "g{1..3}", "particle": "p{1..3}", "modes": ["_a", "_b"]}
    soa |= {"molar_mass_g_mol": 200, "organic_mass_per_carbon": 1.4}
    stored = rng.lognormal(0, 1, (9, 6, 7)) / to_micrograms[:, None, None]
    variables = dict(zip(names, zip(stored, units, strict=True), strict=True))
    codec = fit_on_files(name, {"SOA": soa}, variables | {"RHO": (np.ones((6, 7)), "kg m-3")})
    host = Host(codec, precision)

    modes = rng.lognormal(0, 1, (40, 9))  # µg/kg
    modes[0, 3:5], modes[1, 3:], modes[2, 4] = 0, 0, -1e-3
    densities, outflow = rng.uniform(0.4, 1.3, (2, 40)), np.full(40, 0.25)
    scales = [to_micrograms / np.where(np.equal(units, "ng m-3"), d[:, None], 1) for d in densities]
    result = host.run(modes / scales[0], densities, outflow) * scales[1]
    assert host.names == names

    modes, summing = np.maximum(modes, 0), np.eye(6)[tracer]
    after = python_step(codec, modes @ summing, outflow)
    modes[0, 3:5] = modes[0, 5:7] + modes[0, 7:9]  # an empty tracer follows its kin
    modes[1, 3:] = 1  # and without any, its modes share equally
    expected = after[:, tracer] * modes / (modes @ summing)[:, tracer]
    host.assert_close(result, expected, np.zeros(9))


def test_bins_along_a_dimension_are_listed_one_by_one():
    values = np.random.default_rng(0).random((3, 4, 5)), "ug/m3"
    classes = {"dust": {"particle": "dust[size={1..3}]"}, "salt": {"particle": "salt[size=*]"}}
    host = Host(fit_on_files("memory", classes, {"dust": values, "salt": values}), "double")
    cells = np.arange(12.0).reshape(2, 6)
    np.testing.assert_allclose(host.run(cells, np.ones((2, 2)), np.zeros(2)), cells, rtol=1e-14)
    assert host.names == [f"{name}[size={i}]" for name in ("dust", "salt") for i in (1, 2, 3)]


def test_users_names_stay_text():
    names = ["a'/ stop 7 !", 'b" & ', "c\\", "d /* e", "__LINE__ !$omp", "α-pinene 100%", "x" * 300]
    classes = {"'; stop 9 !\\": {"particle": names}}
    Path("set.yaml").write_text(yaml.safe_dump({"name": "'\" &", "classes": classes}))
    tracers = load_tracers("set.yaml")
    host = Host(quick_codec("memory", tracers).fit(smooth_field(tracers)), "double", *PER_KG)
    host.run(np.ones((2, 7)), np.ones((2, 2)), np.zeros(2))
    assert list(map(unquote, host.names)) == [name.strip()[:80] for name in names]


def test_the_real_wrf_chem_sample_keeps_its_mass(sample_data):
    folder = sample_data("wrfchem-vbs")
    main(["fit", str(folder), "--tracers", "wrfchem", "-o", "wrf.nc"])
    codec = load_codec("wrf.nc")
    host, names = Host(codec, "single"), [name for _, name, _ in codec.training_variables_]
    with xr.open_dataset(Archive(folder, codec.tracers_).files[-1], decode_times=False) as file:
        cells = np.stack([file[name].values.ravel() for name in names], axis=1).astype(float)
    result = host.run(cells, np.ones((11, len(cells))), np.full(len(cells), 0.25))
    for kind, molar_mass in (("asoa", 150), ("bsoa", 180)):
        scale = [(kind in n) * (1e3 * molar_mass / 28.9647 if n[:2] == "cv" else 1) for n in names]
        assert (result @ scale).sum() == pytest.approx((cells @ scale).sum(), rel=1e-5)
    assert not np.allclose(result, cells, atol=0)


@pytest.mark.parametrize("case", [("nmf-phase", "vbs", True), ("composition",), ("coarse-bins",)])
def test_the_extension_gives_what_the_codec_gives_and_loses_no_mass(case):
    codec = fitted(*case)
    export(codec, "--format", "lotos-euros")
    assert len(list(Path("my codec_matrices").iterdir())) == 16
    cells = np.r_[np.eye(58), smooth_field(codec.tracers_, 1)[0, 0]]
    expected, names = codec.inverse_transform(codec.transform(cells)), codec.tracers_.names
    for group in ("poa", "pog", "sisoa", "sisog", "asoa", "asog", "bsoa", "bsog"):
        own = [i for i, name in enumerate(names) if name[:-1] == f"vbs_{group}"]
        values = cells[:, own]
        for kind in ("compress", "decompress"):
            mapped = values @ np.loadtxt(f"my codec_matrices/{kind}_{group}.csv", delimiter=",").T
            values = mapped * (values.sum(axis=1) / (mapped.sum(axis=1) + 1e-20))[:, None]
        np.testing.assert_allclose(values, expected[:, own], atol=1e-8)


@pytest.mark.parametrize(
    ("case", "options", "cause"),
    [
        (["memory-phase"], ["lotos-euros"], "cannot run memory-phase: it needs a pair of matrices"),
        (["nmf-nonneg"], ["lotos-euros"], "for each class and phase"),
        (["nmf-phase-24"], ["lotos-euros"], "advects 2 superspecies"),
        (["nmf-phase", "no gas"], ["lotos-euros"], "not those of sizes"),
        (["nmf-phase"], ["lotos-euros", *PER_KG], "only to --format fortran"),
        (["nmf-phase"], ["lotos-euros", "-o", "my codec.nc"], "need a folder"),
        (["autoencoder"], ["fortran"], "only linear and memory"),
        (["bin-totals"], ["fortran"], "only linear and memory"),
        (["memory"], ["fortran"], "vbs_pog1; give --gas-units"),
        (["memory"], ["fortran", "--gas-units", "furlong"], "unknown gas unit"),
        (["memory", "no gas"], ["fortran", "--particle-units", "ppb"], "molar_mass_g_mol"),
        (["memory"], ["fortran", *PER_KG, "--module", "a; stop"], "not a Fortran name"),
        (["memory"], ["fortran", *PER_KG, "--module", "Superspecies"], "its source uses"),
        (["memory"], ["fortran", *PER_KG, "-o", "my codec.nc"], "one of the inputs"),
    ],
)
def test_refusals_name_the_cause_and_write_nothing(case, options, cause):
    with pytest.raises(SystemExit, match=cause):
        export(fitted(*case), "--format", *options)
    assert [path.name for path in Path().iterdir()] == ["my codec.nc"]
    assert load_codec("my codec.nc").name == case[0]
