"""Small files in the layouts that models document, with contents known in µg/m³."""

import numpy as np
import xarray as xr

from superspecies.archive.reader import Archive, match_tracers
from superspecies.tracers.description import build_tracers

DIMS = ("time", "lev", "lat", "lon")
SHAPE = (4, 3, 5, 6)
DENSITY = np.broadcast_to(np.array([1.2, 1.0, 0.7])[:, None, None], SHAPE)
TRUTH = np.random.default_rng(0).uniform(1, 2, (*SHAPE, 4))
AIR_G_MOL = 28.9647


def tracer_set(**keys):
    soa = {"gas": ["g1", "g2"], "particle": ["p1", "p2"], "molar_mass_g_mol": 150}
    return build_tracers({"name": "test", "classes": {"SOA": soa}} | keys, [])


def generic(day=1):
    """TRUTH, with gases in ppb, particles in µg/m³, and air density."""
    to_ppb = AIR_G_MOL / 150 / DENSITY
    fields = {
        "g1": (TRUTH[..., 0] * to_ppb, "ppb"),
        "g2": (TRUTH[..., 1] * to_ppb, "ppb"),
        "p1": (TRUTH[..., 2], "ug m-3"),
        "p2": (TRUTH[..., 3], "ug m-3"),
        "dens": (DENSITY, "kg m-3"),
    }
    return xr.Dataset(
        {name: (DIMS, values.copy(), {"units": units}) for name, (values, units) in fields.items()},
        coords={
            "time": ("time", [0, 6, 12, 18], {"units": f"hours since 2018-02-{day:02}"}),
            "lev": ("lev", [1000.0, 850.0, 600.0], {"units": "hPa"}),
            "lat": np.arange(50.0, 55.0),
            "lon": np.arange(0.0, 6.0),
        },
    )


def save(dataset, path, **options):
    dataset.to_netcdf(path, **options)
    return path


def stacked(archive, every=1):
    return np.stack([field.values for field in archive.fields(every)])


def open_preset(name, *files):
    return Archive(files, match_tracers(name, files))


def uniform(names, value, units, dims, shape=SHAPE):
    return {name: (dims, np.full(shape, value, "f4"), {"units": units}) for name in names}
