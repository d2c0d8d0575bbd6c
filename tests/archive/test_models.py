"""Each preset on files in its model's layout, and on real samples where there are some."""

import netCDF4
import numpy as np
import pytest
import xarray as xr
from numpy.testing import assert_allclose

from archive.output_files import SHAPE, open_preset, save, stacked, tracer_set, uniform
from superspecies.archive.coordinates import ioapi_coordinates
from superspecies.archive.reader import Archive
from superspecies.cli import main
from superspecies.errors import InputError
from superspecies.tracers.loading import load_tracers
from superspecies.tracers.tracer_set import TracerSet

MOL_M3 = 1e5 / (8.314463 * 290)  # air at 1000 hPa and 290 K
KG_M3 = MOL_M3 * 0.0289647
HOURS = ("time", np.arange(4.0), {"units": "hours since 2018-02-01"})
WRF = ("Time", "bottom_top", "south_north", "west_east")
CF = ("time", "lev", "lat", "lon")


def first_cell(archive):
    return dict(zip(archive.tracers.names, next(archive.fields()).values[0, 0, 0], strict=True))


def variables(tracers, particle):
    chosen = zip(tracers.tracers, tracers.is_particle, strict=True)
    return [name for tracer, phase in chosen if phase == particle for name in tracer.variables]


def lotos_euros(levels):
    tracers, dims = load_tracers("lotos-euros"), ("time", "level", "latitude", "longitude")
    shape = (4, len(levels), 5, 6)
    fields = uniform(variables(tracers, False), 1, "ppb", dims, shape)
    fields |= uniform(variables(tracers, True), 2, "ug/m3", dims, shape)
    fields |= uniform(["T"], 290, "K", dims, shape)
    return xr.Dataset(fields, {"time": HOURS, "level": levels}, {"model": "LE"})


def test_lotos_euros_surface_file_with_its_meteo_file(tmp_path):
    save(lotos_euros([0]).drop_vars("T"), tmp_path / "LE_feb_conc-sfc_20180201.nc")
    meteo = lotos_euros([1])[["T"]].rename(T="temper")
    meteo = meteo.assign(
        uniform(["psurf"], 1e5, "Pa", ("time", "latitude", "longitude"), (4, 5, 6))
    )
    save(meteo, tmp_path / "LE_feb_meteo-sfc_20180201.nc")
    cell = first_cell(open_preset("lotos-euros", tmp_path))
    expected = [0.25 * MOL_M3, 0.15 * MOL_M3, 0.18 * MOL_M3, 2]
    names = ["vbs_pog1", "vbs_asog6", "vbs_bsog1", "vbs_sisoa8"]
    assert_allclose([cell[name] for name in names], expected, rtol=1e-6)


def test_lotos_euros_levels_with_pressure_at_their_edges(tmp_path):
    edges = np.broadcast_to(np.array([1.01e5, 0.99e5, 0.81e5])[:, None, None], (4, 3, 5, 6))
    hp = (("time", "hlevel", "latitude", "longitude"), edges, {"units": "Pa"})
    path = save(lotos_euros([1, 2]).assign(hp=hp), tmp_path / "conc.nc")
    column = stacked(open_preset("lotos-euros", path))[0, :, 0, 0, 0]
    assert_allclose(column, 0.25 * MOL_M3 * np.array([1, 0.9]), rtol=1e-6)


def wrfout(gases, particles):
    fields = uniform(gases, 1e-3, "ppmv", WRF) | uniform(particles, 1, "ug/kg-dryair", WRF)
    fields |= uniform(["P"], 1e3, "Pa", WRF) | uniform(["PB"], 9.9e4, "Pa", WRF)
    fields |= uniform(["T"], -10, "K", WRF) | uniform(["QVAPOR"], 0.01, "kg kg-1", WRF)
    latitude, longitude = np.mgrid[40:45, -100:-94]
    for name, degrees in (("XLAT", latitude), ("XLONG", longitude)):
        fields[name] = (WRF[:1] + WRF[2:], np.broadcast_to(degrees, (4, 5, 6)))
    return xr.Dataset(fields)


def sized(names, bins, kinds=("a",)):
    return [f"{name}_{kind}{n:02}" for name in names for kind in kinds for n in range(1, bins + 1)]


SOA = [f"{source}soa{n}" for source in "ab" for n in "1234"]
SOA_X = [*SOA, "asoaX", "bsoaX"]
LOW = [f"{stem}_{s}_{t}" for stem in ("pcg1", "opcg1") for s in "bf" for t in "co"]
HIGH = [f"pcg2_{s}_{t}" for s in "bf" for t in "co"]
IN_203 = [*LOW, "ant1_c", "biog1_c"]
IN_198 = [*IN_203, *HIGH, "ant1_o", "biog1_o"]
IN_204 = [*IN_203, "ant2_c", "ant3_c", "ant4_c", "biog2_c", "biog3_c", "biog1_o", "biog2_o"]
CHEM_OPT = {
    108: (["cv" + n for n in SOA], [n + m for n in SOA for m in "ij"]),
    109: (["cv" + n for n in SOA], [n + m for n in SOA for m in ("i", "j", "cwi", "cwj")]),
    202: (["cv" + n for n in SOA_X], sized(SOA_X, 4, ("a", "cw"))),
    198: (IN_198, sized(IN_198, 4)),
    203: (IN_203 + HIGH, sized(IN_203, 8, ("a", "cw"))),
    204: (IN_204 + HIGH, sized(IN_204, 8)),
}


@pytest.mark.parametrize("chem_opt", CHEM_OPT)
def test_wrfchem_reads_all_the_mass_of_each_scheme(tmp_path, chem_opt):
    gases, particles = CHEM_OPT[chem_opt]
    archive = open_preset("wrfchem", save(wrfout(gases, particles), tmp_path / "wrfout"))
    field, dry = next(archive.fields()), 1 / (1 + 0.01 * 28.9647 / 18.0153)
    cell, is_particle = field.values[0, 0, 0], archive.tracers.is_particle
    mean_kg_mol = 0.165 if chem_opt < 198 else 0.25
    assert_allclose(cell[is_particle].sum(), len(particles) * KG_M3 * dry, rtol=1e-6)
    assert_allclose(cell[~is_particle].sum(), len(gases) * mean_kg_mol * MOL_M3 * dry, rtol=1e-6)
    assert_allclose(field.temperature_k, 290)
    assert archive.nearest_cell(-98, 41) == (1, 2)
    assert TracerSet.from_json(archive.tracers.to_json()) == archive.tracers


def test_wrfchem_misses_no_mode_and_no_bin(tmp_path):
    gases, particles = CHEM_OPT[109]
    with pytest.raises(InputError, match="missing bsoa4cwj"):
        open_preset("wrfchem", save(wrfout(gases, particles[:-1]), tmp_path / "a"))
    with pytest.raises(InputError, match="leave out cvasoa5"):
        open_preset("wrfchem", save(wrfout([*gases, "cvasoa5"], particles), tmp_path / "b"))


def test_geoschem_prefixes_carbon_and_state_met(tmp_path):
    names = variables(load_tracers("geoschem"), False) + variables(load_tracers("geoschem"), True)
    names += ["POG1", "POG2", "POA1", "POA2"]

    def species(prefix, more=()):
        fields = uniform([prefix + n for n in [*names, *more]], 1e-9, "mol mol-1 dry", CF)
        return save(xr.Dataset(fields, {"time": HOURS}), tmp_path / f"{prefix}.nc4")

    air = xr.Dataset(uniform(["Met_AIRDEN"], KG_M3, "kg m-3", CF), {"time": HOURS})
    met = save(air, tmp_path / "StateMet.nc4")
    archive = open_preset("geoschem", species("SpeciesConcVV_"), met)
    cell = first_cell(archive)
    assert archive.tracers.class_names == ["TSOA", "ASOA", "POA"]
    assert_allclose([cell["ASOAN"], cell["POA1"]], MOL_M3 * np.array([0.15, 0.01201 * 1.4]), 1e-6)
    assert first_cell(Archive([species("SpeciesConc_"), met], archive.tracers)) == cell
    with pytest.raises(InputError, match="leave out SpeciesConc_ISOA1"):
        Archive([species("SpeciesConc_", ["ISOA1"]), met], archive.tracers)


def ioapi(fields, day, sigma_edges):
    flags = [[[2018000 + day + hour // 24, hour % 24 * 10000]] * 2 for hour in (0, 8, 16, 24)]
    flags[1][0] = [-9999, -9999]
    return xr.Dataset(
        fields | {"TFLAG": (("TSTEP", "VAR", "DATE-TIME"), np.array(flags, "i4"))},
        attrs={"VGLVLS": np.array(sigma_edges, "f4")},
    )


def test_cmaq_days_that_share_midnight_with_deeper_meteorology(tmp_path):
    dims, surface = ("TSTEP", "LAY", "ROW", "COL"), (4, 1, 5, 6)
    tracers = load_tracers("cmaq", ["LVPCSOG"])
    fields = uniform(variables(tracers, False), 1e-3, "ppmV            ", dims, surface)
    fields |= uniform([*variables(tracers, True), "AOLGAJ"], 1, "ug m-3   ", dims, surface)
    density = np.broadcast_to(np.array([1.2, 1.0, 0.7])[:, None, None], SHAPE)
    air = {"DENS": (dims, density, {"units": "KG/M**3         "})}
    for day in (32, 33):
        save(ioapi(fields, day, [1, 0.9975]), tmp_path / f"CCTM_CONC_{day}")
        save(ioapi(air, day, [1, 0.9975, 0.9, 0.5]), tmp_path / f"METCRO3D_{day}")
    archive = open_preset("cmaq", tmp_path)
    cell = first_cell(archive)
    assert len(archive.times) == 7 and archive.times[1] == "2018-02-01T08:00:00"
    assert_allclose([cell["VSVPO1"], cell["ALVPO1I+ALVPO1J"]], [1.2 * 230 / 28.9647, 2], 1e-6)
    assert archive.notes() == ["Left out by the tracer set: AOLGAJ"]


@pytest.mark.parametrize("columns", [{"lat": 5, "lon": 6}, {"ncol": 7}])
@pytest.mark.parametrize("sources", [[""], ["ff", "bb", "bg"]])
def test_cam_chem_hybrid_levels_surface_last(tmp_path, columns, sources):
    dims, shape = ("time", "lev", *columns), (4, 3, *columns.values())
    gases = [f"SOAG{s}{n}" for s in sources for n in range(5)]
    particles = [f"soa{s}{n}_{m}" for s in sources for n in range(1, 6) for m in ("a1", "a2", "c1")]
    fields = uniform(gases, 1e-9, "mol/mol", dims, shape) | uniform(["T"], 290, "K", dims, shape)
    fields |= uniform(particles, 1e-9, "kg/kg", dims, shape)
    fields |= uniform(["PS"], 1e5, "Pa", ("time", *columns), (4, *columns.values()))
    fields |= {"hyam": ("lev", [0.1, 0.2, 0]), "hybm": ("lev", [0, 0.3, 1]), "P0": 1e5}
    levels = ("lev", [100.0, 500, 1000], {"units": "level", "positive": "down"})
    days = ("time", np.arange(4.0), {"units": "days since 0001-01-01", "calendar": "noleap"})
    path = save(xr.Dataset(fields, {"lev": levels, "time": days}), tmp_path / "cam.h1.nc")
    archive = open_preset("cam-chem", path)
    column = stacked(archive)[0, :, 0, 0]
    assert len(archive.tracers) == 10 * len(sources) and archive.times[1] == "0001-01-02T00:00:00"
    assert_allclose(column[:, [0, -1]], np.outer([1, 0.5, 0.1], [0.2504 * MOL_M3, 2 * KG_M3]), 1e-6)


def test_lambert_projection_against_snyder():
    """Map Projections: A Working Manual (1987), worked example on the unit sphere: 35° N, 75° W."""
    grid = {"GDTYP": 2, "P_ALP": 33, "P_BET": 45, "P_GAM": -96, "XCENT": -96, "YCENT": 23}
    grid |= {"XORIG": 0.2966785 * 6.37e6, "YORIG": 0.2462112 * 6.37e6, "XCELL": 0, "YCELL": 0}
    found = ioapi_coordinates(grid | {"NROWS": 1, "NCOLS": 1}, (1, 1))
    assert_allclose(np.ravel(found), [-75, 35], atol=1e-4)


def test_real_wrfchem(sample_data):
    archive = open_preset("wrfchem", sample_data("wrfchem-vbs"))
    values = stacked(archive)
    with netCDF4.Dataset(archive.files[1]) as file:
        assert_allclose(
            values[24:, ..., 8], (file["asoa1i"][:] + file["asoa1j"][:]) / file["ALT"][:], 1e-6
        )
        from_alt = file["cvbsoa1"][:] * 1e3 * 180 / 28.9647 / file["ALT"][:]
        assert_allclose(values[24:, ..., 4], from_alt, 1e-6)
    assert archive.times[-1] == "2005-01-02T23:00:00"
    assert archive.notes()[-1].endswith("cvbsoa4, bsoa4")


def test_real_wrfchem_density_from_the_gas_law_agrees_with_the_models_own(sample_data, tmp_path):
    path = sample_data("wrfchem-vbs/wrfout_d01_2005-01-01_00_00_00")
    with xr.open_dataset(path) as dataset:
        without = save(dataset.drop_vars("ALT"), tmp_path / path.name)
    # The sample has no humidity, which is worth up to 2% of the density.
    assert_allclose(*(stacked(open_preset("wrfchem", file)) for file in (without, path)), 0.02)


def test_real_geoschem_partitions_as_the_presets_volatilities_say(sample_data):
    archive = open_preset("geoschem", sample_data("geoschem-soa-uk"))
    tracers, surface = archive.tracers, stacked(archive)[:, 0]
    absorbing = [
        bin_.c_star_ug_m3 * np.median(surface[..., particle] / surface[..., gas])
        for bin_, (gas, particle) in zip(tracers.bins, tracers.bin_tracers, strict=True)
        if bin_.gas
    ]
    assert len(tracers) == 29
    assert_allclose(absorbing, np.median(absorbing), rtol=0.15)
    with netCDF4.Dataset(sample_data("geoschem-soa-uk/ts.20160102.000000.nc")) as file:
        molecules_cm3 = file["IJ_AVG_S__TSOG0"][:, 0] * 1e-9 * file["TIME_SER__AIRDEN"][:, 0]
    assert_allclose(surface[..., 0], molecules_cm3 * 1e12 * 150 / 6.02214e23, rtol=1e-5)


def test_real_cmaq_through_a_users_tracer_set(sample_data):
    sulfur = {"gas": "SO2", "particle": "ASO4", "modes": ["I", "J"]}
    with pytest.raises(InputError, match="SO2 is in ppmV, so the tracer set must give molar_mass"):
        Archive(sample_data("cmaq-aconc"), tracer_set(classes={"sulfur": sulfur}))
    archive = Archive(sample_data("cmaq-aconc"), tracer_set(classes={"S": sulfur | {"gas": None}}))
    with netCDF4.Dataset(archive.files[0]) as file:
        assert_allclose(stacked(archive)[..., 0], file["ASO4I"][:] + file["ASO4J"][:], 1e-6)
    assert archive.times[-1] == "2006-08-01T03:00:00"
    assert archive.nearest_cell(-84.39, 33.75) and not archive.nearest_cell(-105, 39.7)


def test_inspect_says_what_is_found_and_what_is_missing(tmp_path, capsys):
    gases, particles = CHEM_OPT[108]

    def inspect(dataset):
        main(["inspect", str(save(dataset, tmp_path / "wrfout"))])
        return " ".join(capsys.readouterr().out.split())

    assert inspect(wrfout(gases, particles)).endswith(
        "Ready fit these files with --tracers wrfchem"
    )
    assert "11 of 12 variables found; missing cvasoa1" in inspect(wrfout(gases[1:], particles))
    with pytest.raises(SystemExit, match=r"needs air density.*PB is missing"):
        inspect(wrfout(gases, particles).drop_vars("PB"))
    assert "Concentrations dust_1 in ug/kg-dryair" in inspect(wrfout([], ["dust_1"]))


def test_inspect_on_a_real_lotos_euros_file_without_tracers(sample_data, capsys):
    main(["inspect", str(sample_data("lotos-euros/real_output"))])
    report = capsys.readouterr().out
    assert "2019-01-02T00:00:00" in report and "wetsox" in report and "Not ready" in report
