"""Benchmark of the exported module, compiled with gfortran into a host's loops."""

import ctypes
import subprocess
import tempfile
from collections.abc import Callable
from itertools import product
from pathlib import Path

import numpy as np
from speed_kernels import MACC, Rows, case, scalar, workload

from superspecies import make_codec
from superspecies.codecs.base import Codec
from superspecies.codecs.export.fortran import exportable, fortran_source
from superspecies.codecs.export.host import host_variables
from superspecies.timing.clock import side_by_side_ms
from superspecies.timing.workload import Workload

HOST = Path(__file__).with_name("host_rows.f90")
PRECISIONS = {"single": np.float32, "double": np.float64}
FLAGS = ("-O2", "-O3 -march=native")


def around_advection(
    codec: Codec, precision: str, flags: str, work: Workload, scratch: Path
) -> Callable[[], object]:
    """Compress and decompress the whole grid, in LOTOS-EUROS's units."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    variables = host_variables(codec, "ppb", "ug/m3")
    (folder / "codec.f90").write_text(fortran_source(exportable(codec), variables, precision))
    command = ["gfortran", *flags.split(), "-shared", "-fPIC", "codec.f90", HOST, "-o", "host.so"]
    subprocess.run(command, cwd=folder, check=True)
    routine = ctypes.CDLL(str(folder / "host.so")).around_advection
    density, outflow = work.hour.conditions.layers.density_kg_m3, work.hour.flow.outflow_fraction()
    fields = work.organics, density, outflow, work.organics[: codec.advected_]
    arrays = [np.array(field, PRECISIONS[precision], order="C") for field in fields]
    nz, ny, nx = density.shape
    return lambda: routine(nx, ny * nz, *(array.ctypes for array in arrays))


def fortran(scratch: Path) -> Rows:
    work, (_, flow) = workload(MACC), case(MACC, 1)
    training = np.moveaxis(work.organics[:, 0], 0, -1)
    builds = list(product(FLAGS, PRECISIONS))
    for name in ("nmf-phase", "memory-8"):
        codec = make_codec(name).fit(training)
        steps = [
            scalar(fields, flow)[0] for fields in (work.organics, work.organics[: codec.advected_])
        ]
        steps += [around_advection(codec, kind, flags, work, scratch) for flags, kind in builds]
        all_ms, few_ms, *codec_ms = np.ravel(side_by_side_ms([[step] for step in steps], 7))
        for (flags, precision), ms in zip(builds, codec_ms, strict=True):
            saved = f"saves {1 - (few_ms + ms) / all_ms:.0%} on the scalar loop"
            measured = f"{1e6 * ms / flow[0].size:.0f} ns a cell; {saved}"
            yield f"Exported `{name}`, {precision}, `gfortran {flags}`", measured, ""
