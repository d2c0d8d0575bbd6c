import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@dataclass(frozen=True)
class Study:
    """Snakemake at test size, working in `folder`, on the checkout at `tree`."""

    folder: Path
    tree: Path = ROOT
    configfiles: tuple = ("config/test.yaml",)

    @property
    def results(self):
        return self.folder / "results/test"

    def start(self, *arguments, **options):
        configfiles = [self.tree / name for name in self.configfiles]
        command = [sys.executable, "-m", "snakemake", "--configfile", *configfiles, "--cores", "2"]
        command += ["--snakefile", self.tree / "Snakefile", "--directory", self.folder, *arguments]
        environment = os.environ | {"PYTHONPATH": str(self.tree / "workflow")}
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(command, env=environment, **output, **options)

    def run(self, *arguments, succeeds=True, **options):
        process = self.start(*arguments, **options)
        output, _ = process.communicate()
        assert (process.returncode == 0) == succeeds, output[-6000:]
        return output

    def scheduled(self, *arguments):
        """The number of jobs that each rule would run."""
        output = self.run("--dry-run", *arguments)
        if "Nothing to be done" in output:
            return {}
        table = output.rpartition("Job stats:")[2].partition("\ntotal")[0]
        return {rule: int(n) for rule, n in re.findall(r"^(\w+) +(\d+)$", table, re.MULTILINE)}

    def overriding(self, text):
        path = self.folder / "override.yaml"
        path.write_text(text)
        return replace(self, configfiles=(*self.configfiles, path))


@pytest.fixture
def study(tmp_path):
    """With nothing built yet."""
    (tmp_path / "my study").mkdir()
    return Study(tmp_path / "my study")


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """With the default target built. Tests must leave its results as they are."""
    study = Study(tmp_path_factory.mktemp("built") / "my study")
    study.run()
    return study


@pytest.fixture
def copied(built, tmp_path):
    """The built study, seen from a copy of the checkout that the test may edit."""
    for name in ("config", "envs", "workflow"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "tests").mkdir()
    for name in ("Snakefile", "tests/scalar_walcek.py"):
        shutil.copy(ROOT / name, tmp_path / name)
    return replace(built, tree=tmp_path)
