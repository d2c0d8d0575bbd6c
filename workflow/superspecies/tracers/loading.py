"""Finding a tracer set by the name of a preset or the path of a YAML file."""

import re
from collections.abc import Iterable
from pathlib import Path

from superspecies.errors import InputError
from superspecies.tracers.description import build_tracers
from superspecies.tracers.tracer_set import TracerSet
from superspecies.tracers.variables import NameIndex, references
from superspecies.yaml_files import read_yaml

DATA_FILES = "presets/*.yaml"
PRESETS = {path.stem: path for path in sorted(Path(__file__).parent.glob(DATA_FILES))}
MAX_VARIANTS = 20


def _locate(preset_or_path: str | Path) -> Path:
    def letters(name: object) -> str:
        return re.sub(r"[-_ ]", "", str(name).lower())

    for name, path in PRESETS.items():
        if letters(name) == letters(preset_or_path):
            return path
    if not Path(preset_or_path).expanduser().is_file():
        raise InputError(f"{preset_or_path} is neither a file nor a preset ({', '.join(PRESETS)})")
    return Path(preset_or_path).expanduser()


def agreement(tracers: TracerSet, variables: list[str]) -> tuple[int, int]:
    """How many of the set's variables are there, and minus how many are not. Greater is better."""
    index = NameIndex(variables, tracers.conventions)
    found = [index.find(reference.name) is not None for reference in references(tracers)]
    return sum(found), -found.count(False)


def load_tracers(preset_or_path: str | Path, variables: Iterable[str] = ()) -> TracerSet:
    """A tracer set. Of several variants, the one that best fits `variables`, or else the first."""
    path, available = _locate(preset_or_path), list(variables)
    shared = {str(key).strip().lower(): value for key, value in read_yaml(path).items()}
    variants = shared.pop("variants", None) or [{}]
    try:
        if not isinstance(variants, list) or not all(isinstance(v, dict) for v in variants):
            raise InputError("variants must be a list of tracer sets")
        if len(variants) > MAX_VARIANTS:
            raise InputError(f"more than {MAX_VARIANTS} variants")
        shared["name"] = shared.get("name") or path.stem
        candidates = [build_tracers(shared | variant, available) for variant in variants]
        best = max(candidates, key=lambda tracers: agreement(tracers, available))
        chosen = best if agreement(best, available)[0] else candidates[0]
        if not chosen.classes:
            raise InputError("every class is optional, and the files hold none of them")
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return chosen
