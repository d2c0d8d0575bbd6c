"""Interrupted runs, against the unbroken ones of the built study."""

import os
import resource
import shutil
import signal
import time
from dataclasses import replace

import pytest
import xarray as xr

CONTROL = "results/test/runs/winter/control"
OFTEN = ("--config", "checkpoint_seconds=0")


def assert_same_run(one, other):
    names = sorted(path.name for path in one.iterdir())
    assert names == sorted(path.name for path in other.iterdir())
    assert (one / "budget.csv").read_bytes() == (other / "budget.csv").read_bytes()
    for day in one.glob("*.nc"):
        xr.testing.assert_identical(xr.load_dataset(day), xr.load_dataset(other / day.name))


def fill_the_disk(study):
    """Files are limited to a size that holds a checkpoint and the first day, but not the second."""
    limit = (900_000, 900_000)
    return study.run(
        CONTROL,
        *OFTEN,
        succeeds=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit),
    )


@pytest.fixture(scope="module")
def _interrupted(built, tmp_path_factory):
    study = replace(built, folder=tmp_path_factory.mktemp("full disk"))
    return study, fill_the_disk(study)


@pytest.fixture
def interrupted(_interrupted, study):
    shutil.copytree(_interrupted[0].folder, study.folder, dirs_exist_ok=True)
    assert list(study.results.glob("checkpoints/**/state.npz"))
    return study


@pytest.mark.parametrize("kill", [os.killpg, os.kill], ids=["everything", "Snakemake alone"])
def test_a_killed_run_resumes_and_ends_bit_identical(built, study, kill):
    run = "results/test/runs/winter/trained-on-winter/memory-8"
    study.run("results/test/codecs/winter/memory-8.nc")
    snakemake = study.start(run, *OFTEN, start_new_session=True)
    while not list(study.results.glob("checkpoints/*/*/memory-8/run-*/state.npz")):
        assert snakemake.poll() is None
        time.sleep(0.005)
    kill(snakemake.pid, signal.SIGKILL)
    snakemake.wait()
    snakemake.communicate()  # until the job too has let go of the pipe
    assert not (study.folder / run).exists()

    assert "cannot be locked" in study.run(run, succeeds=False)
    study.run("--unlock")
    assert "resuming at hour" in study.run(run, "--rerun-incomplete")
    assert_same_run(study.folder / run, built.folder / run)


def test_a_submitted_job_records_its_settings_though_its_submitter_is_gone(study):
    study.run(CONTROL, "--mode", "remote", "--nolock")  # as Slurm's executor starts it on a node
    assert study.scheduled(CONTROL) == {}
    assert study.scheduled(CONTROL, "--config", "seed=1") == {"control_run": 1}


def test_a_failed_write_leaves_no_result_and_says_why(_interrupted):
    study, output = _interrupted
    assert "if the disk is full" in output
    assert not (study.folder / CONTROL).exists()


def test_a_failed_write_resumes(built, interrupted):
    assert "resuming at hour 24" in interrupted.run(CONTROL)
    assert_same_run(interrupted.folder / CONTROL, built.folder / CONTROL)


def test_a_checkpoint_whose_output_is_lost_is_not_used(built, interrupted):
    (day,) = interrupted.results.glob("checkpoints/**/surface_*.nc")
    day.unlink()
    assert "resuming" not in interrupted.run(CONTROL)
    assert_same_run(interrupted.folder / CONTROL, built.folder / CONTROL)


def test_a_checkpoint_of_other_settings_is_not_used(interrupted):
    assert "resuming" not in interrupted.run(CONTROL, "--config", "seed=1")
    assert not list(interrupted.results.glob("checkpoints/**/state.npz"))


def test_a_checkpoint_of_other_code_is_not_used(interrupted, copied):
    with (copied.tree / "workflow/superspecies/model/simulation.py").open("a") as source:
        source.write("# edited\n")
    assert "resuming" not in replace(interrupted, tree=copied.tree).run(CONTROL)
