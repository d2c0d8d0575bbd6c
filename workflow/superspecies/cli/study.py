"""Run the whole study in the current folder, on all cores unless told otherwise.

Every option goes to Snakemake. `--configfile test.yaml`, `--configfile paper.yaml` and
`--profile slurm` name the package's own files, unless you have files of those names.
"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from snakemake import cli as snakemake
from snakemake.exceptions import print_exception

from superspecies.errors import InputError

_PACKAGE = Path(__file__).parents[1]
_BUNDLE = _PACKAGE / "bundle"  # where a wheel holds the checkout's workflow files
ROOT = _BUNDLE if _BUNDLE.is_dir() else _PACKAGE.parents[1]


def add_arguments(parser: ArgumentParser) -> None:
    """None: Snakemake parses them all."""


def _located(option: str, value: str) -> str:
    """The bundled config or profile that `value` names, if the user has none of that name."""
    name = Path(value).name
    if option in ("--configfile", "--configfiles"):
        # A user's missing config.yaml must not silently become the default study.
        folder, missing = "config", not Path(value).exists() and name != "config.yaml"
    elif option in ("--profile", "--workflow-profile"):
        folder, missing = "workflow/profiles", not snakemake.get_profile_dir(value)
    else:
        return value
    bundled = ROOT / folder / name
    if missing and name and Path(value).parent in (Path(), Path(folder)) and bundled.exists():
        return str(bundled)
    return value


def snakemake_arguments(words: list[str]) -> list[str]:
    arguments, option = ["--snakefile", str(ROOT / "Snakefile")], ""
    for word in words:
        if word.startswith("-"):
            option, equals, value = word.partition("=")
            arguments.append(f"{option}={_located(option, value)}" if equals else word)
        else:
            arguments.append(_located(option, word))
    return arguments


def run(arguments: Namespace) -> None:
    if {"-h", "--help"} & set(arguments.words):
        print(__doc__)
    try:
        parser, options = snakemake.parse_args(snakemake_arguments(arguments.words))
        if options.cores is None and options.jobs is None:  # after any profile has had its say
            options.cores = snakemake.parse_cores("all")
        methods = {method.name for method in options.software_deployment_method}
        if ROOT == _BUNDLE and (options.use_conda or "CONDA" in methods):
            raise InputError("conda deployment needs a checkout; an installed package needs none")
        succeeded = snakemake.args_to_api(options, parser)
    except InputError:
        raise
    except Exception as error:  # reported as Snakemake's own command does
        print_exception(error)
        succeeded = False
    if not succeeded:
        sys.exit(1)
