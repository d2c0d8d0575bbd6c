"""Which jobs a change schedules."""

import shutil
from dataclasses import replace

import pytest

SIMULATIONS = {"control_run", "coupled_run"}


def append(study, name, text="# edited\n"):
    path = study.tree / "workflow/superspecies" / name
    before = path.read_bytes()
    path.write_bytes(before + text.encode())
    return lambda: path.write_bytes(before)


def test_moving_and_touching_the_checkout_reruns_nothing(copied):
    for path in copied.tree.rglob("*"):
        path.touch()
    assert copied.scheduled() == {}


def test_the_checkpoint_interval_reruns_no_simulation(built):
    assert built.scheduled("--config", "checkpoint_seconds=5").keys() <= {"all", "write_report"}


def test_a_plot_setting_reruns_only_figures(built):
    rules = built.scheduled("--config", "plot={dpi: 61}").keys() - {"all", "write_report"}
    assert rules
    assert all("figure" in rule or "plot" in rule or rule == "apportion_study" for rule in rules)


def test_a_new_codec_in_the_config_adds_only_its_own_runs(built):
    online = """comparisons={online: [
        {experiments: [winter, summer, summer-retrained, highres, winter-lotos-euros],
         codecs: [nmf-phase, memory-8]},
        {experiments: [winter], codecs: [memory-5]}]}"""
    jobs = built.scheduled("--config", online)
    assert (jobs["fit_codec"], jobs["coupled_run"], jobs["online_tables"]) == (1, 1, 1)
    assert not jobs.keys() & {"control_run", "split_source", "apportion_study"}


def test_a_new_codec_in_the_code_reruns_no_control(copied):
    (copied.tree / "workflow/superspecies/codecs/novel.py").write_text("class Novel: ...\n")
    append(copied, "codecs/catalogue.py", "from superspecies.codecs.novel import Novel\n")
    jobs = copied.scheduled()
    assert "fit_codec" in jobs
    assert "control_run" not in jobs


def test_one_scenarios_setting_reruns_only_that_scenario(built):
    jobs = built.scheduled("couple", "--config", "scenarios={highres: {seed: 7}}")
    assert jobs == {"coupled_run": 2, "couple": 1}


@pytest.mark.parametrize("name", ["transport/walcek.py", "model/data/mechanism.yaml"])
def test_a_kernel_or_its_data_reruns_every_simulation_until_the_edit_is_undone(copied, name):
    everything = copied.scheduled("--forceall")
    undo = append(copied, name)
    jobs = copied.scheduled()
    assert all(jobs[rule] == everything[rule] for rule in SIMULATIONS)
    assert "apportion_study" not in jobs
    undo()
    assert copied.scheduled() == {}


def test_an_edit_to_the_figures_style_reruns_no_simulation_or_fit(copied):
    append(copied, "analysis/style.py")
    jobs = copied.scheduled()
    assert "offline_figures" in jobs
    assert not jobs.keys() & {*SIMULATIONS, "fit_codec"}


def test_the_extra_targets_build_and_the_scalar_loop_reruns_only_their_savings(copied, tmp_path):
    study = replace(copied, folder=shutil.copytree(copied.folder, tmp_path / "own results"))
    targets = ("--", "tradeoff", "robustness")
    study.run(*targets)
    assert study.scheduled(*targets) == {}
    with (study.tree / "tests/scalar_walcek.py").open("a") as source:
        source.write("# edited\n")
    assert study.scheduled(*targets) == {"measure_savings": 1, "tradeoff": 1}
