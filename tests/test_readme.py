"""The README's examples, run as written on a little synthetic output."""

import re
import shlex
from datetime import date, datetime
from pathlib import Path

import pandas as pd

from superspecies.cli import main
from superspecies.model.grid import Grid
from superspecies.model.running import run_simulation
from superspecies.model.scenario import Scenario
from superspecies.model.simulation import Simulation

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text(encoding="utf-8")


def test_the_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scenario = Scenario(Grid(-15, 35, 35, 70, 12, 12), datetime(2018, 2, 24), hours=30)
    run_simulation(
        lambda: Simulation(scenario), Path("output"), Path("work"), bins_from=date.min, label="x"
    )
    commands = re.findall(r"^\./run superspecies (.*)", README, re.MULTILINE)
    assert len(commands) == 4
    for command in commands:
        main(shlex.split(command, comments=True))
    assert pd.read_csv("scores.csv")["codec"][0] == "memory-8"
    assert "superspecies_decompress" in Path("superspecies_codec.f90").read_text()
    (example,) = re.findall(r"```python\n(.*?)```", README, re.DOTALL)
    exec(example, {})


def test_links_lead_somewhere():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
