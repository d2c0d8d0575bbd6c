import json
import subprocess
import sys

import pytest

from superspecies.study.memory import memory_limit_mb, run_memory_mb

# getrusage would count the memory of the process that forked this one.
PEAK = """
import re, sys
from superspecies.cli import main
main(sys.argv[1:])
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


@pytest.mark.parametrize(
    ("membership", "limits"),
    [
        ("0::/job/step", {"job/step/memory.max": "max", "job/memory.max": "700000000"}),
        ("0::/", {"memory.max": "700000000"}),
        ("5:cpu:/\n4:memory:/job\n0::/", {"memory/job/memory.limit_in_bytes": "700000000"}),
    ],
)
def test_a_cgroups_limit_counts(tmp_path, membership, limits):
    assert memory_limit_mb(tmp_path) > 700
    files = {f"sys/fs/cgroup/{name}": limit for name, limit in limits.items()}
    for name, text in {"proc/self/cgroup": membership, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert memory_limit_mb(tmp_path) == 700


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_estimate_covers_the_measured_peak(tmp_path):
    grid = {"west": -15, "east": 35, "south": 35, "north": 70, "nx": 250, "ny": 250}
    scenario = json.dumps({"grid": grid, "start": "2018-02-15T22:00:00", "hours": 2})
    command = [sys.executable, "-c", PEAK, "stage.simulate", "--scenario", scenario, "-o", "run"]
    command += ["--bins-from", "never", "--checkpoints", "saved", "--checkpoint-seconds", "0"]
    peak_mb = int(subprocess.check_output(command, cwd=tmp_path)) * 1024 / 1e6
    assert peak_mb < run_memory_mb(grid, every_bin=False) < 2 * peak_mb
