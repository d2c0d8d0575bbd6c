import json
import os
import sys
from functools import cache
from pathlib import Path

from snakemake.utils import update_config

from superspecies.digest import code_digest
from superspecies.errors import InputError
from superspecies.study.checking import check_run, check_unseen, checked_plan
from superspecies.study.memory import memory_limit_mb, require_memory
from superspecies.study.node_cache import node_cache
from superspecies.study.resources import fit_resources, run_resources, timing_resources
from superspecies.yaml_files import read_yaml

ROOT = Path(workflow.basedir)
ENVIRONMENT = str(ROOT / "envs/superspecies.yaml")

# --jobs means a cluster, where this machine's memory is not the limit and each job checks its own.
MEMORY_MB = None
if workflow.is_main_process and workflow.nodes is None:
    MEMORY_MB = dict(workflow.global_resources.unwrapped_items()).get("mem_mb") or memory_limit_mb()
    workflow.register_resource("mem_mb", MEMORY_MB)
if workflow.remote_exec and "NUMBA_CACHE_DIR" not in os.environ:
    os.environ.update(NUMBA_CACHE_DIR=str(node_cache()))


def load_plan():
    """The defaults, overridden by --configfile and then by --config."""
    merged = read_yaml(ROOT / "config/config.yaml")
    # Read again by our own rules: Snakemake's YAML takes 010 for 8, and lets a repeated key pass.
    for path in workflow.config_settings.configfiles:
        update_config(merged, read_yaml(path))
    update_config(merged, workflow.config_settings.config)
    return checked_plan(merged, read_yaml(ROOT / "workflow/schemas/config.yaml"), MEMORY_MB)


try:
    PLAN = load_plan()
except InputError as error:
    raise WorkflowError(str(error)) from None
config = PLAN.config
RESULTS = PLAN.results
USES_CONDA = any(
    method.name == "CONDA" for method in workflow.deployment_settings.deployment_method
)
# Not the path itself: Snakemake reruns a job whose command changes, as it would in a moved folder.
os.environ.update(SUPERSPECIES_PYTHON="python" if USES_CONDA else sys.executable)
SUPERSPECIES = '"$SUPERSPECIES_PYTHON" -m superspecies'
if USES_CONDA:
    os.environ.update(SUPERSPECIES_URL=ROOT.as_uri(), SUPERSPECIES_SOURCE=str(ROOT / "workflow"))
    # Jobs run the code that the digests describe, even if another checkout built the environment.
    shell.prefix('set -euo pipefail; export PYTHONPATH="$SUPERSPECIES_SOURCE"; ')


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


@cache
def checked_scenario(name, trained_on=None):
    """A run's settings. Jobs are all planned before any starts, so a refusal comes in time."""
    if trained_on is None:
        check_run(PLAN, name, MEMORY_MB)
        return PLAN.scenario(name)
    if trained_on in config["scenarios"]:
        check_unseen(PLAN, name, trained_on)
    return checked_scenario(name)


def for_run(resource):
    def amount(wildcards):
        every_bin = PLAN.bins_from(wildcards.scenario, "codec" in wildcards.keys()) != "never"
        name = wildcards.scenario
        return run_resources(PLAN.scenario(name), every_bin, PLAN.ranks(name))[resource]

    return amount


def over_ranks(value, alone=None):
    """A resource of runs on several ranks. Resources change no result, and so rerun nothing."""
    return lambda wildcards: (
        value(ranks) if (ranks := PLAN.ranks(wildcards.scenario)) > 1 else alone
    )


MPI_RESOURCES = {
    "ranks": over_ranks(int, alone=1),
    "launcher": over_ranks(lambda ranks: f"{config['mpi_launcher']} -n {ranks}", alone="env"),
    # For Slurm's executor, which refuses these for a single task.
    "mpi": over_ranks(lambda ranks: config["mpi_launcher"]),
    "tasks": over_ranks(int),
    "cpus_per_task": over_ranks(lambda ranks: 1),
}


def for_source(resource):
    def amount(wildcards):
        known = wildcards.source in config["scenarios"]
        return fit_resources(PLAN.scenario(wildcards.source) if known else None)[resource]

    return amount


def for_score(resource):
    return lambda wildcards: fit_resources(PLAN.scenario(scenario_of(wildcards)))[resource]


def captions_of(*paths):
    return [str(Path(path).with_suffix(".txt")) for path in paths]


def online_report(path, category="Online"):
    return report(path, caption="../report/online.rst", category=category)


def comparison_outputs(comparison, *others):
    """A comparison's two tables and its other products, with captions; none if it has no runs."""
    paths = [*(f"{RESULTS}/tables/{comparison}{part}.csv" for part in ("", "-classes")), *others]
    return paths + captions_of(*paths) if PLAN.pairs(comparison) else []


def online_scores(comparison):
    return [f"{RESULTS}/scores/online/{name}/{codec}.nc" for name, codec in PLAN.pairs(comparison)]


def experiment_of(wildcards):
    return config["experiments"][wildcards.experiment]


def scenario_of(wildcards):
    return experiment_of(wildcards)["scenario"]


def timed_codecs(comparison):
    """Those of the comparison's first experiment."""
    pairs = PLAN.pairs(comparison)
    source = config["experiments"][pairs[0][0]]["trained_on"]
    return [PLAN.codec(source, codec) for name, codec in pairs if name == pairs[0][0]]


def timed_scenarios(comparison):
    """The first scenario on each grid."""
    names = [config["experiments"][name]["scenario"] for name, _ in PLAN.pairs(comparison)]
    return {config["scenarios"][name]["grid"]: PLAN.scenario(name) for name in reversed(names)}


def savings_scenario():
    return PLAN.scenario(config["experiments"][PLAN.pairs("tradeoff")[0][0]]["scenario"])


def timed_grids(comparison):
    """The savings are timed on one grid only."""
    savings = comparison == "tradeoff"
    scenarios = [savings_scenario()] if savings else timed_scenarios(comparison).values()
    return [scenario["grid"] for scenario in scenarios]


def timing_needs(comparison):
    grids, codecs = timed_grids(comparison), len(timed_codecs(comparison))
    return timing_resources(grids, config["timing"], codecs, all_at_once=comparison == "tradeoff")


def checked_timed_codecs(comparison):
    """For an input function, so that a job is refused only if a target asks for it."""
    if MEMORY_MB is not None:
        largest = max(timed_grids(comparison), key=lambda grid: grid["nx"] * grid["ny"])
        require_memory("timing", largest, timing_needs(comparison)["mem_mb"], MEMORY_MB)
    return timed_codecs(comparison)
