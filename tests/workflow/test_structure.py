"""Conventions that the code digests, the layering and the deployments rely on."""

import ast
import re
import tomllib
from pathlib import Path

import yaml

from superspecies.digest import PACKAGE, sources_of

ROOT = Path(__file__).parents[2]
SOURCES = {path.relative_to(PACKAGE).as_posix(): path for path in PACKAGE.rglob("*.py")}
PLUMBING = {"digest", "errors", "files", "kernels", "tabular", "yaml_files"}
# Each part may use the plumbing and these. `cli` may use anything.
MAY_USE = {
    **dict.fromkeys((*PLUMBING, "tracers", "transport", "geography", "__init__"), ()),
    "archive": ("tracers",),
    "codecs": ("tracers", "archive.datasets"),
    "model": ("tracers", "transport", "geography", "archive", "codecs.protocol"),
    "study": ("tracers", "transport", "geography", "archive", "codecs.names", "model"),
    "analysis": (
        *("tracers", "transport", "geography", "archive", "codecs", "study.plan"),
        "model.mechanism",  # its data file, which Figure 1 draws
    ),
    "timing": ("transport", "codecs", "model"),
    "apportion": ("analysis.style",),
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from ((alias.name, node) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield "." * node.level + (node.module or ""), node


def test_only_the_study_command_imports_snakemake():
    users = {
        name
        for name, path in SOURCES.items()
        if any(module.startswith("snakemake") for module, _ in imports(path))
    }
    assert users == {"cli/study.py"}


def test_imports_point_one_way():
    wrong = []
    for name, path in SOURCES.items():
        part = re.split(r"[/.]", name)[0]
        if part not in ("cli", "__main__"):
            allowed = tuple(f"superspecies.{a}." for a in (part, *PLUMBING, *MAY_USE[part]))
            used = [
                f"{module}." for module, _ in imports(path) if module.startswith("superspecies")
            ]
            wrong += [(name, module) for module in used if not module.startswith(allowed)]
    assert not wrong


def test_the_digest_sees_every_import_of_the_package():
    for name, path in SOURCES.items():
        seen = sources_of(name.removesuffix(".py").replace("/", "."))
        for module, node in imports(path):
            if module.startswith((".", "superspecies")) and name != "__main__.py":
                assert isinstance(node, ast.ImportFrom), (name, module)
                assert PACKAGE.parent / f"{module.replace('.', '/')}.py" in seen, (name, module)


def test_the_digest_sees_all_package_data():
    seen = sources_of(*(name.removesuffix(".py").replace("/", ".") for name in SOURCES))
    files = {path for path in PACKAGE.rglob("*.*") if path.suffix not in (".pyc", ".typed")}
    assert files <= set(seen)


def test_no_generalised_ufunc_is_cached():
    """Jobs that fill one cache with them have been reported to crash."""
    assert not [name for name, path in SOURCES.items() if b"guvectorize" in path.read_bytes()]


def test_the_conda_environment_pins_what_the_lock_does():
    locked = tomllib.loads((ROOT / "uv.lock").read_text(encoding="utf-8"))["package"]
    needed = {"superspecies", "mpi4py", "mpich"}
    for _ in locked:
        needed |= {
            d["name"] for p in locked if p["name"] in needed for d in p.get("dependencies", [])
        }
    text = (ROOT / "envs/superspecies.yaml").read_text()
    *pins, _project = yaml.safe_load(text)["dependencies"][-1]["pip"]
    assert {pin.split()[0] for pin in pins} == {
        f"{p['name']}=={p['version']}" for p in locked if p["name"] in needed - {"superspecies"}
    }, "run scripts/make_conda_env.py"
    assert "://" not in text


def test_the_slurm_profile_fits_the_rules():
    rules = "".join(path.read_text() for path in (ROOT / "workflow/rules").glob("*.smk"))
    text = (ROOT / "workflow/profiles/slurm/config.yaml").read_text()
    profile = yaml.safe_load(text)
    named = {*profile["groups"], *profile["set-resources"]}
    assert named <= set(re.findall(r"^rule (\w+):", rules, re.MULTILINE))
    assert profile["cores"] > 1
    assert not re.search(r"--job-name|\s-J\b", text + rules)
    for rule in re.split(r"^rule ", rules, flags=re.MULTILINE)[1:]:
        if "shell:" in rule:
            assert all(key in rule for key in ("threads:", "mem_mb=", "runtime=")), rule
