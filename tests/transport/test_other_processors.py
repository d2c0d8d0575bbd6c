"""The kernels are right, and still vectorised, on processors without AVX-512."""

import os
import re
import subprocess
import sys
from pathlib import Path

import llvmlite.binding as llvm
import pytest

SCRIPT = """
import sys
import numpy as np
from scalar_walcek import advect_by_tracer
from superspecies import advect
from superspecies.transport.walcek import run_pass

rng = np.random.default_rng(0)
q, air = rng.random((4, 5, 6, 13)), np.ones((4, 5, 6))
fluxes = [rng.uniform(-0.1, 0.1, shape) for shape in ((4, 5, 7), (4, 6, 6), (5, 5, 6))]
expected = np.moveaxis(q, -1, 0).copy()
advect_by_tracer(expected, air, *fluxes)
advect(q, air, *fluxes)
np.testing.assert_allclose(np.moveaxis(q, -1, 0), expected, atol=1e-13)
inspect = run_pass.inspect_asm if sys.argv[1] == "assembly" else run_pass.inspect_llvm
print(inspect(run_pass.signatures[0]))
"""


def compiled(form, cache, **settings):
    """Check the kernel against the oracle in a new process, and return its code."""
    environment = os.environ | settings | {"NUMBA_CACHE_DIR": cache}
    tests = Path(__file__).parents[1]
    return subprocess.check_output(
        [sys.executable, "-c", SCRIPT, form], env=environment, cwd=tests, text=True
    )


@pytest.mark.skipif(not llvm.get_host_cpu_features().get("avx2"), reason="needs AVX2 to run")
def test_avx2(tmp_path):
    assembly = compiled("assembly", tmp_path, NUMBA_CPU_NAME="haswell", NUMBA_CPU_FEATURES="")
    packed = [line for line in assembly.splitlines() if "vminpd" in line]
    assert packed and all("ymm" in line for line in packed) and "zmm" not in assembly


def test_arm(tmp_path):
    """Elsewhere than on Arm, this runs generic code and only compiles for Arm."""
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    module = llvm.parse_assembly(compiled("llvm", tmp_path, NUMBA_CPU_NAME="generic"))
    machine = llvm.Target.from_triple("aarch64-linux-gnu").create_target_machine()
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    assert re.search(r"fmla\s+v\d+\.2d", machine.emit_assembly(module))
