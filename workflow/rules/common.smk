import json
import shlex
import sys
from pathlib import Path

from snakemake.utils import update_config

from superspecies.digest import code_digest
from superspecies.errors import InputError
from superspecies.study.checking import checked_plan
from superspecies.study.resources import fit_resources, run_resources
from superspecies.yaml_files import read_yaml

ROOT = Path(workflow.basedir)
ENVIRONMENT = str(ROOT / "envs/superspecies.yaml")


def load_plan():
    """The defaults, overridden by --configfile and then by --config."""
    merged = read_yaml(ROOT / "config/config.yaml")
    # Read again by our own rules: Snakemake's YAML takes 010 for 8, and lets a repeated key pass.
    for path in workflow.config_settings.configfiles:
        update_config(merged, read_yaml(path))
    update_config(merged, workflow.config_settings.config)
    return checked_plan(merged, read_yaml(ROOT / "workflow/schemas/config.yaml"))


try:
    PLAN = load_plan()
except InputError as error:
    raise WorkflowError(str(error)) from None
config = PLAN.config
RESULTS = PLAN.results
USES_CONDA = any(method.name == "CONDA" for method in workflow.deployment_settings.deployment_method)
SUPERSPECIES = f"{'python' if USES_CONDA else shlex.quote(sys.executable)} -m superspecies"


wildcard_constraints:
    scenario=r"[\w-]+",
    source=r"[\w-]+",
    experiment=r"[\w-]+",
    codec=r"[\w-]+",


def as_json(value):
    """Sorted, because Snakemake compares parameters as text."""
    return json.dumps(value, sort_keys=True)


def split_file(source):
    return f"{RESULTS}/splits/{source}.json"


def online_experiments():
    return [config["experiments"][name] for name, _ in PLAN.pairs("online")]


def for_run(resource):
    return lambda wildcards: run_resources(PLAN.scenario(wildcards.scenario))[resource]


def for_source(resource):
    def amount(wildcards):
        known = wildcards.source in config["scenarios"]
        return fit_resources(PLAN.scenario(wildcards.source) if known else None)[resource]

    return amount
