"""That the config's checks, which tests/study covers one by one, come before any job."""

import re

import pytest

from superspecies.study.memory import memory_limit_mb

BIG = "grids={coarse: {nx: 9000, ny: 9000}}"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--config", "perods={test_hours: 5}"], "config key perods: .* did you mean periods"),
        (["--config", "grids={coarse: {nx: 0}}"], "config key grids.coarse.nx"),
        (["--config", BIG], r"config key grids.coarse: .* needs about 1,\d+,\d+ MB"),
        (["--resources", "mem_mb=300"], "the limit here is 300 MB"),
        (
            ["--resources", "mem_mb=4000", "--config", "grids={highres: {nx: 700, ny: 420}}"],
            r"timing on 700 x 420 cells needs about 5,\d+ MB",
        ),
        (
            ["results/test/runs/fire/control", "--config", "grids={coarse: {north: 60}}"],
            "config key scenarios.fire.extra_fires.0: .* outside the grid",
        ),
        (
            [
                "results/test/runs/fire/trained-on-winter/memory-8",
                *("--config", "scenarios={fire: {start: 2018-02-14}}"),
            ],
            "config key scenarios.fire: .* overlaps the training period of scenarios.winter",
        ),
    ],
)
def test_no_job_starts(study, arguments, message):
    assert re.search(message, study.run(*arguments, succeeds=False))
    assert not study.results.exists()


def test_a_file_from_windows_and_the_command_line_give_the_same_job(study):
    run = ("results/test/runs/winter/control", "--dry-run", "--printshellcmds")
    typed = study.run(
        *run, "--config", "periods={test_hours: 1e1}", "scenarios={winter: {start: 2018/03/01}}"
    )
    text = "\ufeffperiods:\r\n  test_hours: 010\r\nscenarios:\r\n  winter: {start: 1 Mar 2018}\r\n"
    for output in (typed, study.overriding(text).run(*run)):
        assert '"hours": 58' in output
        assert '"start": "2018-03-01T00:00:00"' in output


def test_the_submitting_nodes_memory_is_no_limit_but_the_jobs_is(study):
    as_on_a_cluster = ("results/test/runs/winter/control", "--jobs", "5", "--config", BIG)
    assert study.scheduled(*as_on_a_cluster) == {"control_run": 1}
    study.run(*as_on_a_cluster, succeeds=False)
    assert "MB of memory" in (study.results / "logs/control/winter.log").read_text()


@pytest.mark.parametrize(("share_of_memory", "together"), [(0.4, True), (0.6, False)])
def test_runs_start_together_only_if_both_fit(study, share_of_memory, together):
    runs = [f"results/test/runs/{name}/control" for name in ("winter", "summer")]
    each_mb = int(share_of_memory * memory_limit_mb())
    output = study.run(*runs, "--set-resources", f"control_run:mem_mb={each_mb}")
    assert ("Execute 2 jobs" in output) == together
