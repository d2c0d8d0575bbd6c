"""Rewrite envs/superspecies.yaml from uv.lock: ./run python scripts/make_conda_env.py"""

import os
import subprocess
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[1]
HEADER = """\
# Made from uv.lock by scripts/make_conda_env.py, for `snakemake --sdm conda`.
# The workflow sets SUPERSPECIES_URL to the checkout.
"""
PACKAGES = "--frozen --no-dev --group mpich --no-emit-project"
PINS_ONLY = "--no-hashes --no-annotate --no-header"

command = [os.environ.get("UV", "uv"), "export", *PACKAGES.split(), *PINS_ONLY.split()]
pins = subprocess.check_output(command, cwd=ROOT, text=True).splitlines()
environment = {
    "channels": ["conda-forge"],
    "dependencies": ["python=3.11", "pip", {"pip": [*pins, "${SUPERSPECIES_URL}"]}],
}
(ROOT / "envs/superspecies.yaml").write_text(HEADER + yaml.safe_dump(environment, width=1000))
