import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from snakemake import cli as snakemake

from superspecies.cli import main, study

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture
def options(monkeypatch, tmp_path):
    """What Snakemake is asked to do, from an empty folder."""
    monkeypatch.chdir(tmp_path)
    asked = []
    monkeypatch.setattr(snakemake, "args_to_api", lambda args, _: asked.append(args) or True)
    return lambda *words: main(["study", *words]) or asked[-1]


def test_all_cores_unless_told_otherwise(options, tmp_path):
    assert options().cores == options("--cores", "all").cores
    assert options("-nc97").cores == 97
    assert options("-j", "97").cores is None
    (tmp_path / "mine.yaml").write_text("cores: 97")
    assert options("--profile", "mine.yaml").cores == 97


def test_options_and_targets_pass_through(options):
    asked = options("-n", "--config", "name=a b", "--", "fit")
    assert (asked.config, asked.targets) == (["name=a b"], ["fit"])
    assert Path(asked.snakefile) == CHECKOUT / "Snakefile"


def test_help_is_ours_and_then_snakemakes(options, capsys):
    with pytest.raises(SystemExit, match="0"):
        options("--help")
    shown = capsys.readouterr().out
    assert shown.index("paper.yaml") < shown.index("--rerun-triggers")


def test_bundled_configs_are_nameable_but_the_users_own_win(options, tmp_path):
    test, paper = CHECKOUT / "config/test.yaml", CHECKOUT / "config/paper.yaml"
    assert options("--configfile", "test.yaml", "config/paper.yaml").configfile == [test, paper]
    assert options("--configfile=paper.yaml").configfile == [paper]
    (tmp_path / "test.yaml").touch()
    for name in ("test.yaml", "config.yaml", "elsewhere/paper.yaml"):
        assert options("--configfile", name).configfile == [Path(name)]


def test_the_slurm_profile_is_nameable_but_the_users_own_wins(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "home"))
    words = ["--profile", "slurm"]
    assert study.snakemake_arguments(words)[-1] == str(CHECKOUT / "workflow/profiles/slurm")
    (tmp_path / "slurm").mkdir()
    (tmp_path / "slurm/config.yaml").touch()
    assert study.snakemake_arguments(words)[-1] == "slurm"


def test_the_wheel_holds_every_folder_of_the_workflow():
    settings = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))
    included = settings["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
    needed = {f"workflow/{path.name}" for path in CHECKOUT.glob("workflow/[a-z]*")}
    needed = needed - {"workflow/superspecies"} | {"Snakefile", "config", "envs"}
    assert needed <= included.keys()
    assert included == {name: f"superspecies/bundle/{name}" for name in included}


@pytest.mark.parametrize(("target", "status"), [("all", 0), ("no-such-target", 1)])
def test_a_dry_run_in_another_folder(tmp_path, target, status):
    command = [
        sys.executable,
        "-m",
        "superspecies",
        "study",
        target,
        "-n",
        "--configfile=test.yaml",
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    assert ("results/test/" in done.stdout) == (status == 0)
