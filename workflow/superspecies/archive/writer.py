"""The model's own output: hourly surface values as CF NetCDF, one file a day."""

from datetime import datetime
from pathlib import Path

import netCDF4
import numpy as np
from numpy.typing import NDArray

from superspecies.files import atomic_path
from superspecies.tracers.totals import phase_totals, total_names
from superspecies.tracers.tracer_set import TracerSet

FORMAT_VERSION = 1
Array = NDArray[np.floating]


class DayWriter:
    """Gathers a day's hours, and writes them in one go."""

    def __init__(
        self, tracers: TracerSet, edges: dict[str, Array], attributes: dict[str, str]
    ) -> None:
        """`edges` holds the cell edges of "latitude" and "longitude"."""
        self._tracers, self._edges, self._attributes = tracers, edges, attributes
        self._times: list[datetime] = []
        self._hours: list[NDArray[np.float32]] = []
        self._variables = [
            ("temper", "K", "air temperature in the surface layer"),
            ("toa", "ug m-3", "total organic aerosol"),
            ("tom", "ug m-3", "total organic material, gas and particle"),
            *((name, "ug m-3", name.replace("_", ", ")) for name in total_names(tracers)),
        ]
        for name, k, particle in zip(
            tracers.names, tracers.tracer_bin, tracers.is_particle, strict=True
        ):
            group, phase = (
                tracers.class_names[tracers.bin_class[k]],
                ("gas", "particle")[int(particle)],
            )
            meaning = f"{group}, {phase}, C* = {tracers.bins[k].c_star_ug_m3:g} ug m-3 at 298 K"
            self._variables.append((name, "ug m-3", meaning))

    def fields(self, ug_m3: Array, temperature_k: Array, every_bin: bool) -> NDArray[np.float32]:
        """What to store of tracers shaped (tracer, y, x). `every_bin` holds for a whole day."""
        totals = phase_totals(ug_m3, self._tracers)
        summary = np.array([temperature_k, totals[1::2].sum(axis=0), totals.sum(axis=0)])
        return np.concatenate([summary, totals, *([ug_m3] if every_bin else [])], dtype=np.float32)

    def add(self, time: datetime, bands: list[NDArray[np.float32]]) -> None:
        """Add an hour, as the `fields` of each band of latitudes from the south."""
        self._times.append(time)
        self._hours.append(np.concatenate(bands, axis=1))

    def write(self, folder: Path) -> None:
        start = self._times[0]
        with (
            atomic_path(folder / f"surface_{start:%Y%m%d}.nc") as scratch,
            netCDF4.Dataset(scratch, "w") as file,
        ):
            file.set_fill_off()
            file.setncatts(
                {
                    "Conventions": "CF-1.8",
                    "title": "Synthetic organic aerosol in the surface layer",
                    "data_origin": "synthetic",
                    "superspecies_run_format": FORMAT_VERSION,
                }
                | self._attributes
            )
            hours = [(time - start).total_seconds() / 3600 for time in self._times]
            _coordinate(file, "time", np.array(hours), f"hours since {start}").calendar = "standard"
            file.createDimension("nv", 2)
            for name, units in (("latitude", "degrees_north"), ("longitude", "degrees_east")):
                bounds = np.c_[self._edges[name][:-1], self._edges[name][1:]]
                _coordinate(file, name, bounds.mean(axis=1), units).bounds = f"{name}_bnds"
                file.createVariable(f"{name}_bnds", "f8", (name, "nv"))[:] = bounds
            # All variables are defined before any is filled: each switch costs a flush.
            variables = []
            for name, units, meaning in self._variables[: len(self._hours[0])]:
                variables.append(file.createVariable(name, "f4", ("time", "latitude", "longitude")))
                variables[-1].setncatts({"units": units, "long_name": meaning})
            file["temper"].standard_name = "air_temperature"
            for row, variable in enumerate(variables):
                variable[:] = np.array([hour[row] for hour in self._hours])
        self._times, self._hours = [], []


def _coordinate(file: netCDF4.Dataset, name: str, values: Array, units: str) -> netCDF4.Variable:
    file.createDimension(name, len(values))
    variable = file.createVariable(name, "f8", (name,))
    variable.setncatts({"standard_name": name, "units": units})
    variable[:] = values
    return variable
