"""A run shared among MPI ranks gives the very same files as one process."""

import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from superspecies import make_codec, save_codec
from superspecies.transport.ranks import require_wide_bands

pytest.importorskip("mpi4py")
MPIEXEC = shutil.which("mpiexec", path=Path(sys.executable).parent) or "mpiexec"
SCENARIO = {
    "grid": {"west": -15, "east": 35, "south": 35, "north": 70, "nx": 21, "ny": 9},
    "start": "2018-07-19T18:00:00",
    "hours": 9,
}


def command(folder, launched, asked=None, codec=None, scenario=SCENARIO):
    stage = ["stage.couple", "--codec", codec] if codec else ["stage.simulate"]
    return [
        *(MPIEXEC, "-n", str(launched), sys.executable, "-m", "superspecies", *stage),
        *("--ranks", str(asked or launched), "--scenario", json.dumps(scenario)),
        *("--bins-from", "2018-07-19", "--checkpoint-seconds", "0"),
        *("--checkpoints", folder / "saved", "-o", folder / "run"),
    ]


def launch(arguments):
    return subprocess.run(arguments, capture_output=True, text=True, timeout=300, check=False)


def files_of(folder, *arguments, **settings):
    result = launch(command(folder, *arguments, **settings))
    assert result.returncode == 0, result.stderr
    return {path.name: path.read_bytes() for path in (folder / "run").iterdir()}


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    return files_of(tmp_path_factory.mktemp("alone"), 1)


@pytest.mark.parametrize("ranks", [2, 3, 4])
def test_control_is_bit_identical(ranks, alone, tmp_path):
    assert len(alone) == 3 and files_of(tmp_path, ranks) == alone


def test_coupled_run_is_bit_identical(tmp_path):
    codec = tmp_path / "codec.nc"
    save_codec(make_codec("memory-8").fit(np.random.default_rng(0).random((9, 9, 58))), codec)
    assert files_of(tmp_path / "3", 3, codec=codec) == files_of(tmp_path / "1", 1, codec=codec)


def test_killed_ranks_resume_bit_identically(tmp_path):
    longer = SCENARIO | {"hours": 130}
    arguments = command(tmp_path / "2", 2, scenario=longer)
    with subprocess.Popen(arguments, stderr=subprocess.DEVNULL) as job:
        while job.poll() is None and not list(tmp_path.glob("2/saved/run-*/state.npz")):
            time.sleep(0.005)
        job.terminate()
    resumed = launch(arguments)
    assert "resuming at hour" in resumed.stderr
    files = {path.name: path.read_bytes() for path in (tmp_path / "2/run").iterdir()}
    assert files == files_of(tmp_path / "1", 1, scenario=longer)


def test_fewer_ranks_than_asked_for_are_refused(tmp_path):
    result = launch(command(tmp_path, launched=1, asked=2))
    assert result.returncode and "asked for 2 ranks but got 1" in result.stderr


def test_bands_narrower_than_the_stencil_are_refused():
    require_wide_bands(ny=9, count=4)
    with pytest.raises(ValueError, match=r"narrower than the stencil.*at most 4 ranks"):
        require_wide_bands(ny=9, count=5)
