"""Files are built here in ECMWF's documented layouts, from fields with known answers."""

from datetime import datetime, timedelta

import numpy as np
import pytest
import xarray as xr

from superspecies.errors import InputError
from superspecies.model.grid import Grid
from superspecies.model.weather.reanalysis import ReanalysisWeather, require_coverage

GRID = Grid(-10, 10, 45, 55, 8, 5)
START, HOUR, G = datetime(2020, 1, 1), timedelta(hours=1), 9.80665
HEIGHTS_M = np.multiply.outer([10, 400, 1500, 4300], np.ones(GRID.shape))
GROUND_M = 200
ALOFT = ["u", "v", "t", "z"]


def wind(hour, height_m, latitude, longitude):
    return 0.2 * hour + 0.002 * height_m + 0.1 * latitude + 0.3 * longitude


def era5():
    """The new CDS layout. A shower alternates between west and east each hour."""
    axes = {
        "valid_time": np.arange(13),
        "pressure_level": [1000.0, 850, 700, 500, 100],
        "latitude": np.arange(60, 39, -5.0),
        "longitude": np.arange(-180, 180, 5.0),
    }
    hour, level, lat, lon = (xr.DataArray(v, coords={k: v}) for k, v in axes.items())
    z = level.copy(data=[100, 1450, 3000, 5600, 16000]) + 0 * (hour + lat + lon)
    flat = 0 * (hour + lat + lon)
    variables = {
        "u": (wind(hour, z - GROUND_M, lat, lon), "m s**-1"),
        "v": (-0.001 * (z - GROUND_M), "m s**-1"),
        "t": (280 - 0.005 * (z - GROUND_M), "K"),
        "z": (G * z, "m**2 s**-2"),
        "u10": (flat + 3, "m s**-1"),
        "v10": (flat - 1, "m s**-1"),
        "t2m": (flat + 275, "K"),
        "blh": (flat + 400 + 20 * hour, "m"),
        "zust": (flat + 0.3, "m s**-1"),
        "tcc": (flat + 0.25, "(0 - 1)"),
        "tp": (flat + 1e-3 * (hour > 0) * ((lon >= 0) == hour % 2), "m"),
        "orog": (flat + G * GROUND_M, "m**2 s**-2"),
    }
    data = xr.Dataset({name: v.assign_attrs(units=unit) for name, (v, unit) in variables.items()})
    data["pressure_level"].attrs["units"] = "hPa"
    return data.assign_coords(valid_time=[START + int(h) * HOUR for h in hour]).transpose(*axes)


def new_cds(data):
    return [data[ALOFT], data.drop_vars([*ALOFT, "pressure_level"]).rename(orog="z")]


def old_cds(data):
    data = data.assign_coords(longitude=data.longitude % 360).sortby("longitude")
    data = data.sortby("pressure_level").rename(valid_time="time")
    aloft, surface = new_cds(data)
    aloft = aloft.rename(pressure_level="level")
    aloft["level"].attrs["units"] = "millibars"
    for part in (aloft, surface):
        for variable in part.data_vars.values():
            low, high = float(variable.min()), float(variable.max())
            variable.encoding = {
                "dtype": "int16",
                "scale_factor": (high - low or 1) / 65000,
                "add_offset": (high + low) / 2,
                "_FillValue": -32767,
            }
    return [aloft, surface]


def preliminary(data):
    early = data.valid_time < np.datetime64(START + 8 * HOUR)
    return [xr.concat([data.where(early), data.where(~early)], "expver")]


def running_total(data):
    return data.assign(tp=data.tp.cumsum("valid_time").assign_attrs(units="m"))


def cfgrib(data):
    data = data.assign_coords(step=data.valid_time - np.datetime64(START), time=START)
    return [data.swap_dims(valid_time="step").rename(pressure_level="isobaricInhPa")]


def restarted(data):
    """Undated forecasts, the second starting just before the time that is tested."""
    halves = slice(8), slice(8, None)
    return [running_total(data.isel(valid_time=half)) for half in halves]


LAYOUTS = {
    "new CDS": new_cds,
    "old CDS": old_cds,
    "expver": preliminary,
    "cfgrib forecast": lambda data: cfgrib(running_total(data)),
    "cfgrib hourly": cfgrib,
    "undated forecast": lambda data: [running_total(data)],
    "restarted forecast": restarted,
    "file per time": lambda data: [data.isel(valid_time=i) for i in range(12, -1, -1)],
    "file per level": lambda data: [
        *(data[ALOFT].isel(pressure_level=i) for i in (2, 0, 3, 1)),
        new_cds(data)[1],
    ],
    "reordered": lambda data: [data.sortby("latitude").expand_dims("number").transpose()],
    "static ground": lambda data: [
        data.drop_vars("orog"),
        data[["orog"]].isel(valid_time=0, drop=True),
    ],
}


def write(folder, parts, **options):
    paths = [folder / f"part {i}.nc" for i in range(len(parts))]
    for part, path in zip(parts, paths, strict=True):
        part.to_netcdf(path, **options)
    return paths


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_analytic_answer(layout, tmp_path):
    options = {"format": "NETCDF3_64BIT"} if layout == "old CDS" else {}
    files = write(tmp_path, LAYOUTS[layout](era5()), **options)
    require_coverage(files, GRID, START, START + 12 * HOUR)
    weather, time = ReanalysisWeather(GRID, files), START + 7.5 * HOUR
    aloft, surface = weather.aloft(time, HEIGHTS_M), weather.surface(time)
    expected = wind(7.5, HEIGHTS_M, GRID.latitudes[:, None], GRID.longitudes)
    expected[0] = 3
    np.testing.assert_allclose(aloft.eastward_wind_m_s, expected, atol=0.01)
    np.testing.assert_allclose(aloft.northward_wind_m_s[1:], -0.001 * HEIGHTS_M[1:], atol=0.01)
    np.testing.assert_allclose(aloft.temperature_k[1:], 280 - 0.005 * HEIGHTS_M[1:], atol=0.01)
    np.testing.assert_allclose(surface.temperature_k, 275, atol=0.01)
    np.testing.assert_allclose(surface.mixing_height_m, 550, atol=0.01)
    np.testing.assert_allclose(surface.rain_mm_h[:, [0, -1]], [[1, 0]] * 5, atol=0.01)
    assert weather.attributes["weather_diagnosed"] == "nothing"


def test_a_band_has_the_very_weather_of_its_rows(tmp_path):
    """The files change their area, and only the north shows that tp is not a running total."""
    data = era5()
    rising = 1e-4 * data.valid_time.copy(data=np.arange(13.0))
    data["tp"] = (10 * data.tp).where(data.latitude > 50, rising).assign_attrs(units="m")
    parts = [data.isel(valid_time=[i], latitude=slice(i % 2, None)) for i in range(13)]
    files, time = write(tmp_path, parts), START + 7.5 * HOUR
    whole, band = (ReanalysisWeather(grid, files) for grid in (GRID, GRID.band(range(2))))
    of_whole = vars(whole.surface(time)) | vars(whole.aloft(time, HEIGHTS_M))
    of_band = vars(band.surface(time)) | vars(band.aloft(time, HEIGHTS_M[:, :2]))
    for name, field in of_band.items():
        np.testing.assert_array_equal(field, of_whole[name][..., :2, :], err_msg=name)
    assert band.attributes == whole.attributes


def test_one_step_from_each_of_many_forecasts_is_spread_over_that_step(tmp_path):
    data = era5().isel(valid_time=[0, 6, 12]).assign_coords(step=np.timedelta64(6, "h"))
    data["tp"] = (0 * data.tp + 0.012).assign_attrs(units="m")
    weather = ReanalysisWeather(GRID, write(tmp_path, [data]))
    np.testing.assert_allclose(weather.surface(START + 7.5 * HOUR).rain_mm_h, 2)


def test_surface_pressure_places_the_ground(tmp_path):
    data = era5().drop_vars("orog")
    data["sp"] = (0 * data.t2m + 85000).assign_attrs(units="Pa")
    aloft = ReanalysisWeather(GRID, write(tmp_path, [data])).aloft(START, HEIGHTS_M)
    expected = -0.001 * (HEIGHTS_M + 1450 - GROUND_M)
    np.testing.assert_allclose(aloft.northward_wind_m_s[1:3], expected[1:3], atol=1e-4)


@pytest.mark.parametrize(("humidity", "cloud", "rain_mm_h"), [(50, 0, 0), (100, 1, 0.5)])
def test_missing_fields_are_diagnosed_and_named(humidity, cloud, rain_mm_h, tmp_path):
    data = era5()[["u", "v", "t"]]
    data["r"] = (0 * data.t + humidity).assign_attrs(units="%")
    weather = ReanalysisWeather(GRID, write(tmp_path, [data]))
    surface = weather.surface(START + HOUR)
    np.testing.assert_allclose(surface.cloud_fraction, cloud)
    np.testing.assert_allclose(surface.rain_mm_h, rain_mm_h)
    np.testing.assert_allclose(surface.temperature_k, 281, atol=0.5)
    assert (surface.mixing_height_m > 100).all() and (surface.mixing_height_m < 800).all()
    for phrase in ("boundary-layer height", "rain from cloud", "standard atmosphere", "sea level"):
        assert phrase in weather.attributes["weather_diagnosed"]


FAULTS = {
    "needs it at 2020-01-01 11:30": lambda d: [d.isel(valid_time=slice(12))],
    "needs it at 2020-01-01 00:30": lambda d: [d[ALOFT], d[["blh"]].isel(valid_time=slice(1, 13))],
    "nothing between": lambda d: [d.isel(valid_time=[0, 1, 12])],
    "given twice": lambda d: [d, d.isel(valid_time=[3])],
    "domain at latitude": lambda d: [d.sel(latitude=slice(50, 40))],
    "domain at longitude -8.75": lambda d: [d.sel(longitude=slice(0, 60))],
    "domain at longitude": lambda d: [d.where(abs(d.longitude) > 100, drop=True)],
    "no v on pressure levels": lambda d: [d.drop_vars("v")],
    "comes without v10": lambda d: [d.drop_vars("v10")],
    "must span 850 to 500": lambda d: [d.isel(pressure_level=[0, 1])],
    "t has units 'degC'": lambda d: [d.assign(t=d.t.assign_attrs(units="degC"))],
    "2 of 'number'": lambda d: [d.expand_dims(number=2)],
    "no readable time": lambda d: [d.assign_coords(valid_time=np.arange(13))],
    "holds no weather": lambda d: [d, d[["tcc"]].rename(tcc="sst")],
}


@pytest.mark.parametrize("message", FAULTS)
def test_unusable_files_are_refused_by_name(message, tmp_path):
    files = write(tmp_path, FAULTS[message](era5()))
    with pytest.raises(InputError, match=rf"part \d\.nc.*{message}"):
        require_coverage(files, GRID, START, START + 12 * HOUR)


@pytest.mark.parametrize("file_format", ["NETCDF3_64BIT", "NETCDF4"])
def test_a_truncated_file_is_refused(file_format, tmp_path):
    (path,) = write(tmp_path, old_cds(era5())[:1], format=file_format)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(InputError, match="truncated"):
        ReanalysisWeather(GRID, [path])


def test_missing_values_and_uncovered_times_are_refused(tmp_path):
    data = era5()
    data["t"].loc[{"longitude": 0, "latitude": 50}] = np.nan
    weather = ReanalysisWeather(GRID, write(tmp_path, [data]))
    with pytest.raises(InputError, match="t has missing values"):
        weather.surface(START)
    with pytest.raises(InputError, match="covers"):
        weather.surface(START - HOUR)


def test_a_real_forecast_keeps_its_rain_and_its_winds(sample_data):
    path = sample_data("ecmwf-forecast") / "data_fc_converted.nc"
    grid, start = Grid(-15, 35, 35, 69, 25, 17), datetime(2011, 12, 15)  # on the file's points
    require_coverage([path], grid, start, start + 42 * HOUR)
    weather = ReanalysisWeather(grid, [path])
    rain_mm = sum(weather.surface(start + (h + 0.5) * HOUR).rain_mm_h for h in range(42))
    with xr.open_dataset(path, decode_timedelta=True) as data:
        last = data.isel(step=-1).sel(latitude=grid.latitudes, longitude=grid.longitudes).load()
    # Packing makes the running total fall slightly in places; the rate there is zero.
    assert rain_mm.mean() == pytest.approx(1e3 * float(last.tp.mean()), rel=0.02)
    levels = last.sel(isobaricInhPa=[850, 700, 500])
    aloft = weather.aloft(start + 42 * HOUR, levels.z.values.astype(float) / G)
    np.testing.assert_allclose(aloft.eastward_wind_m_s, levels.u, atol=1e-3)
    np.testing.assert_allclose(aloft.temperature_k, levels.t, atol=1e-3)
