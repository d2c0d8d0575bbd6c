"""A user's own gas-free tracer set, with awkward class names, and a day of output for it."""

import numpy as np
import xarray as xr

MARKUP = "<b>salt</b> $a_{$ & co"
TRACERS = f"""name: size bins
classes:
  dust: {{particle: "dust{{1..5}}"}}
  "{MARKUP}": {{particle: "salt{{1..3}}"}}
"""
NAMES = [*(f"dust{i}" for i in range(1, 6)), *(f"salt{i}" for i in range(1, 4))]


def size_bins(day):
    values = np.random.default_rng(day).uniform(1, 2, (len(NAMES), 4, 5, 6))
    return xr.Dataset(
        {
            name: (("time", "lat", "lon"), own * (i + 1), {"units": "ug m-3"})
            for i, (name, own) in enumerate(zip(NAMES, values, strict=True))
        },
        coords={
            "time": ("time", [0, 6, 12, 18], {"units": f"hours since 2018-02-{day:02}"}),
            "lat": np.arange(50.0, 55.0),
            "lon": np.arange(0.0, 6.0),
        },
    )


def write_source(folder):
    """The config's `source`: 1 February to train on, and the next two days to test on."""
    (folder / "bins.yaml").write_text(TRACERS)
    files = [str(folder / f"day {day}.nc") for day in (1, 2, 3)]
    for day, file in enumerate(files, 1):
        size_bins(day).to_netcdf(file)
    periods = {"train": {"files": files[:1]}, "test": {"files": files[1:]}}
    return {"tracers": str(folder / "bins.yaml")} | periods
