import os
import shutil
import subprocess
import sys

from superspecies.digest import PACKAGE

CALLEE = """
from superspecies.kernels.compiling import subroutine
@subroutine
def answer():
    return {}
"""
CALLER = """
from superspecies.callee import answer
from superspecies.kernels.compiling import kernel
@kernel
def ask():
    return answer()
"""
PROGRAM = "from superspecies.caller import ask; print(ask(), len(ask.stats.cache_hits))"


def test_editing_a_callee_in_another_file_changes_the_cached_callers_result(tmp_path):
    package = shutil.copytree(PACKAGE, tmp_path / "superspecies")
    (package / "caller.py").write_text(CALLER)
    environment = os.environ | {
        "PYTHONPATH": str(tmp_path),
        "PYTHONDONTWRITEBYTECODE": "1",
        "NUMBA_CACHE_DIR": str(tmp_path / "cache"),
    }

    def result_and_cache_hits(value):
        (package / "callee.py").write_text(CALLEE.format(value))
        return subprocess.check_output([sys.executable, "-c", PROGRAM], env=environment).split()

    assert result_and_cache_hits(1) == [b"1", b"0"]
    assert result_and_cache_hits(1) == [b"1", b"1"]
    assert result_and_cache_hits(2) == [b"2", b"0"]
