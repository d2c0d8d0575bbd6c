import itertools
import subprocess
import sys
import tracemalloc

import netCDF4
import numpy as np
import pytest
import xarray as xr
from numpy.testing import assert_allclose

from archive.output_files import DENSITY, DIMS, TRUTH, generic, save, stacked, tracer_set
from superspecies.archive import streaming
from superspecies.archive.datasets import dataset_fields
from superspecies.archive.reader import Archive
from superspecies.errors import InputError
from superspecies.tracers.tracer_set import TracerSet

BACKWARDS = slice(None, None, -1)


def with_attributes(dataset, name, **attributes):
    dataset[name].attrs = attributes
    return dataset


def with_levels(dataset, values, **attributes):
    return dataset.assign_coords(lev=("lev", values, attributes))


def in_mass_units(dataset):
    for i, name in enumerate(["g1", "g2"]):
        dataset[name] = (DIMS, TRUTH[..., i], {"units": "ug m-3"})
    return dataset.drop_vars("dens")


SAME_DATA = {
    "north first": lambda d: d.isel(lat=BACKWARDS),
    "east first": lambda d: d.isel(lon=BACKWARDS),
    "times backwards": lambda d: d.isel(time=BACKWARDS),
    "top first by pressure": lambda d: in_mass_units(d).isel(lev=BACKWARDS),
    "top first by sigma": lambda d: with_levels(in_mass_units(d), [0.99, 0.8, 0.5]).isel(
        lev=BACKWARDS
    ),
    "top first by height": lambda d: with_levels(
        in_mass_units(d), [0.1, 0.5, 0.9], units="km"
    ).isel(lev=BACKWARDS),
    "top first by attribute": lambda d: with_levels(
        in_mass_units(d).isel(lev=BACKWARDS), [1, 2, 3], positive="down"
    ),
    "top first by density alone": lambda d: d.isel(lev=BACKWARDS).drop_vars("lev"),
    "top first, mislabelled": lambda d: with_levels(
        d.isel(lev=BACKWARDS), [1, 2, 3], positive="up"
    ),
    "levels from zero": lambda d: with_levels(in_mass_units(d), [0, 1, 2]),
    "unit for units": lambda d: with_attributes(d, "p1", unit="ug/m3"),
    "padded units": lambda d: with_attributes(d, "g1", units="ppbV            "),
    "upper case": lambda d: d.rename(g1="G1", dens="DENS"),
    "one variable turned": lambda d: d.assign(p2=d.p2.transpose("lon", "time", "lat", "lev")),
    "extra dimension of one": lambda d: d.assign(p2=d.p2.expand_dims("run")),
    "other fields": lambda d: d.assign(other=(("a", "b"), np.ones((2, 2)))),
}


@pytest.mark.parametrize("change", SAME_DATA)
def test_the_same_data_reads_alike_from_files_and_datasets(tmp_path, change):
    dataset = SAME_DATA[change](generic())
    archive = Archive([save(dataset, tmp_path / "no extension")], tracer_set())
    assert_allclose(stacked(archive), TRUTH, rtol=1e-12)
    assert archive.times == [f"2018-02-01T{hour:02}:00:00" for hour in (0, 6, 12, 18)]
    assert (archive.latitude[0, 0], archive.longitude[0, 0]) == (50, 0)
    for in_memory in (dataset, xr.decode_cf(dataset)):
        fields = list(dataset_fields(in_memory, tracer_set()))
        assert_allclose([field.values for field in fields], TRUTH, rtol=1e-12)
        assert [field.time for field in fields] == archive.times


def test_any_order_of_dimensions():
    for order in itertools.permutations(DIMS):
        fields = dataset_fields(generic().transpose(*order), tracer_set())
        assert_allclose([field.values for field in fields], TRUTH)


def test_packed_values_and_their_fill(tmp_path):
    dataset = generic()
    dataset.p1[1, 0, 2, 3] = np.nan
    packing = {"dtype": "i2", "scale_factor": 1e-4, "add_offset": 1.5, "_FillValue": -32767}
    path = save(dataset, tmp_path / "a.nc", encoding={"p1": packing})
    expected = TRUTH.copy()
    expected[1, 0, 2, 3] = np.nan
    assert_allclose(stacked(Archive(path, tracer_set())), expected, atol=1e-4)
    with xr.open_dataset(path, decode_cf=False) as raw:
        assert_allclose([f.values for f in dataset_fields(raw, tracer_set())], expected, atol=1e-4)


def test_masked_values_negatives_and_floors_are_counted(tmp_path):
    dataset = generic()
    dataset.p1[0, 0, 0, :3] = [np.nan, 9.96921e36, -9.999e36]
    dataset.dens[3, 0, 0, 0] = np.nan
    dataset.g1[2, 1, 1, :2] = -1e-6
    dataset.g2[:] = 1e-9
    archive = Archive(save(dataset, tmp_path / "a.nc"), tracer_set())
    stacked(archive)
    values, notes = stacked(archive), "\n".join(archive.notes())
    assert np.isnan(values).all(axis=-1).sum() == np.isnan(values).any(axis=-1).sum() == 4
    assert values[2, 1, 1, 0, 0] == 0
    assert "4 of 360 samples are masked" in notes
    assert "a.nc: 4 values masked (p1 3, dens 1)" in notes
    assert "a.nc: 2 values small negative, set to 0 (g1 2)" in notes
    assert notes.endswith("in effect empty: g2")
    list(dataset_fields(dataset, tracer_set()))
    assert dataset.g1.min() < 0, "the caller's dataset was changed"


def test_a_folder_with_companions_spin_up_and_other_files(tmp_path):
    save(generic(1)[["dens"]], tmp_path / "spin-up.nc")
    save(generic(3).drop_vars("dens"), tmp_path / "a.nc")
    save(generic(2)[["g1", "g2"]], tmp_path / "gas.nc")
    save(generic(2)[["p1", "p2"]].assign_attrs(data_origin="synthetic"), tmp_path / "particle.nc")
    air = xr.concat([xr.decode_cf(generic(day))[["dens"]] for day in (2, 3)], "time")
    save(air.isel(lat=BACKWARDS, lev=BACKWARDS), tmp_path / "air.nc")
    (tmp_path / "budget.csv").write_text("a,b\n")
    archive = Archive([tmp_path], tracer_set(), "2 Feb 2018 06:00", "2018-02-03T18:00")
    expected = np.concatenate([TRUTH[1:], TRUTH[:3]])
    assert_allclose(stacked(archive), expected)
    assert_allclose(stacked(archive, every=4), expected[::4])
    assert (archive.origin, archive.has_temperature, archive.notes()) == ("synthetic", False, [])
    assert "spin-up.nc" in Archive([tmp_path], tracer_set()).notes()[0]


def test_density_from_pressure_and_temperature(tmp_path):
    dataset = generic().drop_vars("dens")
    dataset["pressure"] = (DIMS, DENSITY * 287.055 * 280 / 100, {"units": "hPa"})
    dataset["temperature"] = (DIMS, np.full(DENSITY.shape, 6.85), {"units": "degC"})
    archive = Archive(save(dataset, tmp_path / "a.nc"), tracer_set())
    assert_allclose(stacked(archive), TRUTH, rtol=1e-5)
    assert_allclose(next(archive.fields()).temperature_k, 280)


def test_a_tracer_set_can_name_what_the_file_does_not(tmp_path):
    dataset = generic().isel(lev=BACKWARDS).drop_vars(["lev", "lat", "lon"])
    dataset = with_attributes(dataset.rename(lev="a", lat="b", lon="c", dens="luft"), "p1")
    soa = {
        "gas": "g{1..2}",
        "particle": "p{1..2}",
        "molar_mass_g_mol": 150,
        "particle_units": "ug/m3",
    }
    tracers = tracer_set(
        classes={"SOA": soa},
        dimensions={"level": "a", "y": "b", "x": "c"},
        air={"density": "luft"},
        surface="last",
    )
    archive = Archive(save(dataset, tmp_path / "a.nc"), TracerSet.from_json(tracers.to_json()))
    assert_allclose(stacked(archive), TRUTH)
    assert archive.nearest_cell(1, 51) is None


def test_bins_along_a_dimension(tmp_path):
    dust = xr.DataArray(TRUTH, dims=(*DIMS, "size"), attrs={"units": "ug m-3"})
    path = save(xr.Dataset({"dust": dust.transpose("lat", "size", ...)}), tmp_path / "a.nc")

    def read(particle, **keys):
        return stacked(Archive(path, tracer_set(classes={"dust": {"particle": particle}}, **keys)))

    assert_allclose(read("dust[size={1..4}]"), TRUTH)
    assert_allclose(read("dust[size=*]")[..., 0], TRUTH.sum(axis=-1))
    assert_allclose(read("dust[size={1..3}]", left_out="dust"), TRUTH[..., :3])
    for particle, cause in {
        "dust[size={1..3}]": r"leave out dust\[size=4\]",
        "dust[size={1..5}]": "has 4 bins along size, not 5",
        "dust[bin=1]": "no dimension bin",
        "dust": "dimension size of dust",
    }.items():
        with pytest.raises(InputError, match=cause):
            read(particle)


def test_cubed_sphere_faces_are_stacked_and_a_repeated_dimension_is_harmless(tmp_path):
    dataset = (
        generic().drop_vars(["lat", "lon"]).rename(lat="Ydim", lon="Xdim").expand_dims(nf=2, axis=2)
    )
    with netCDF4.Dataset(save(dataset, tmp_path / "a.nc"), "a") as file:
        file.createVariable("anchor", "i4", ("nf", "nf"))
    assert_allclose(stacked(Archive(tmp_path, tracer_set())), np.tile(TRUTH, (1, 1, 2, 1, 1)))


def test_a_large_time_comes_in_groups_of_levels(tmp_path, monkeypatch):
    monkeypatch.setattr(streaming, "FIELD_BYTES", 2 * TRUTH[0, 0].nbytes)
    path = save(generic().isel(lev=BACKWARDS).drop_vars("lev"), tmp_path / "a.nc")
    fields = list(Archive(path, tracer_set()).fields())
    assert [field.first_level for field in fields] == [0, 2] * 4
    assert_allclose(np.concatenate([f.values for f in fields]).reshape(TRUTH.shape), TRUTH)


def test_memory_does_not_grow_with_the_archive(tmp_path, monkeypatch):
    monkeypatch.setattr(streaming, "BLOCK_BYTES", 500_000)
    values = np.ones((200, 100, 100), "f4")
    save(xr.Dataset({"p": (("time", "y", "x"), values, {"units": "ug/m3"})}), tmp_path / "a.nc")
    archive = Archive(tmp_path, tracer_set(classes={"dust": {"particle": "p"}}))
    tracemalloc.start()
    total = sum(field.values.sum() for field in archive.fields())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert total == values.size
    assert peak < values.nbytes / 3


def test_reading_files_imports_neither_xarray_nor_pandas():
    code = "import sys, superspecies.archive.reader; print({'xarray', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


BAD_DATA = {
    "missing p2": lambda d: d.drop_vars("p2"),
    "no tracer of test": lambda d: d[["dens"]],
    "g1 has the unknown unit 'ppbC'": lambda d: with_attributes(d, "g1", units="ppbC"),
    "p1 has no units": lambda d: with_attributes(d, "p1"),
    "g1 is in ppb, which needs air density": lambda d: d.drop_vars("dens"),
    "dens has the unknown unit 'slug'": lambda d: with_attributes(d, "dens", units="slug"),
    "air density from dens reaches 1200": lambda d: with_attributes(d, "dens", units="g/cm3"),
    "molemass of 200 g/mol": lambda d: with_attributes(d, "g1", units="ppb", molemass=0.2),
    "would leave out p3": lambda d: d.assign(p3=d.p1),
    "duplicate time 2018-02-01T06:00:00": lambda d: d.isel(time=[0, 1, 1]),
    "p2 is on another grid": lambda d: d.assign(p2=d.p2.isel(lev=0, drop=True)),
    "p1 reaches -999": lambda d: d.assign(p1=d.p1.where(d.lat > 50, -999)),
    "every sample is masked, most in p1": lambda d: d.assign(p1=d.p1.where(d.lat > 90)),
    "holds no records": lambda d: d.isel(time=[]),
}


@pytest.mark.parametrize("cause", BAD_DATA)
def test_bad_data_gets_one_line_naming_file_and_cause(tmp_path, cause):
    path = save(BAD_DATA[cause](generic()), tmp_path / "bad.nc")
    with pytest.raises(InputError, match=rf"^[^\n]*bad\.nc: [^\n]*{cause}[^\n]*$"):
        stacked(Archive(path, tracer_set(scheme_variables="p?")))


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        (generic(1), "b.nc: duplicate time 2018-02-01T00:00:00, which is also in .*a.nc"),
        (generic(2).isel(lat=[0, 1]), "b.nc: g1 is on another grid"),
        (generic(2).assign_coords(lon=np.arange(6.0) + 1), "b.nc: .*other coordinates"),
        (generic(2).drop_vars("time"), "b.nc: has no readable times"),
        (generic(2).drop_vars("dens"), "b.nc: .*needs air density at 2018-02-02"),
    ],
)
def test_files_that_do_not_belong_together(tmp_path, second, cause):
    files = [save(generic(1), tmp_path / "a.nc"), save(second, tmp_path / "b.nc")]
    with pytest.raises(InputError, match=cause):
        Archive(files, tracer_set())


def test_a_companion_on_other_levels_or_columns_is_not_used(tmp_path):
    tracers = save(generic().drop_vars("dens"), tmp_path / "a.nc")
    for coordinates in ({"lon": np.arange(6.0) + 20}, {"lev": [500, 400, 300]}):
        air = save(generic()[["dens"]].assign_coords(coordinates), tmp_path / "air.nc")
        with pytest.raises(InputError, match=r"air\.nc is on another grid"):
            Archive([tracers, air], tracer_set())


@pytest.mark.parametrize("unlimited", [[], ["time"]])
@pytest.mark.parametrize(
    "form", ["NETCDF3_CLASSIC", "NETCDF3_64BIT", "NETCDF3_64BIT_DATA", "NETCDF4"]
)
def test_every_format_reads_and_no_truncated_file_does(tmp_path, form, unlimited):
    path = save(
        generic(), tmp_path / "a.nc", format=form, engine="netcdf4", unlimited_dims=unlimited
    )
    assert_allclose(stacked(Archive(path, tracer_set())), TRUTH)
    content = path.read_bytes()
    for kept in (len(content) - 4, len(content) // 2, 60, 0):
        path.write_bytes(content[:kept])
        with pytest.raises(InputError, match=r"a\.nc: the file is (truncated|empty)"):
            Archive(tmp_path, tracer_set())


def test_bad_requests(tmp_path):
    path = save(generic(), tmp_path / "a.nc")
    for files, period, cause in [
        ([tmp_path / "b.nc"], (), "no such file"),
        ([tmp_path, path], (), "given twice"),
        ([path], ("2019-01-01",), "hold them from 2018-02-01T00:00:00 to"),
        ([path], ("2018-02-02", "2018-02-01"), "not before the end"),
    ]:
        with pytest.raises(InputError, match=cause):
            Archive(files, tracer_set(), *period)


def test_nearest_cell(tmp_path):
    dataset = generic().assign_coords(lon=[357.0, 358, 359, 0, 1, 2]).isel(lat=BACKWARDS)
    archive = Archive(save(dataset, tmp_path / "a.nc"), tracer_set())
    assert archive.nearest_cell(-2.1, 50.9) == (1, 1)
    assert archive.nearest_cell(2.4, 54.4) == (4, 5)
    for outside in [(2.6, 52), (0, 49.4), (180, -52), (-3.6, 52)]:
        assert archive.nearest_cell(*outside) is None


def test_a_projected_axis_is_turned_to_ascend():
    dataset = generic().rename(lat="y", lon="x").isel(y=BACKWARDS)
    assert_allclose([field.values for field in dataset_fields(dataset, tracer_set())], TRUTH)


def test_two_spellings_of_one_variable_are_refused():
    with pytest.raises(InputError, match="count p1 twice"):
        dataset_fields(generic(), tracer_set(classes={"a": {"particle": ["p1", "P1"]}}))
