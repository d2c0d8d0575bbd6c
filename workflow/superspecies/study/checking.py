"""Refusing a misspelt or impossible config before any job starts, by the name of its key."""

import difflib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from superspecies.archive.periods import parse_time
from superspecies.codecs.names import split_name
from superspecies.errors import InputError
from superspecies.geography.extract import require_inside
from superspecies.study.plan import REAL_SOURCE, Plan
from superspecies.tracers.loading import load_tracers


@contextmanager
def _key(*path: object) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"config key {'.'.join(map(str, path))}: {error}") from None


def _suggestion(name: object, known: Any) -> str:
    close = difflib.get_close_matches(str(name).lower(), list(known), n=1)
    return f"did you mean {close[0]}?" if close else f"choose from {', '.join(known)}"


def _explain(error: Any) -> InputError:
    path, message = list(error.absolute_path), error.message
    if error.validator == "additionalProperties":
        known = error.schema["properties"]
        path.append(next(key for key in error.instance if key not in known))
        message = f"there is no such key; {_suggestion(path[-1], known)}"
    return InputError(f"config key {'.'.join(map(str, path))}: {message}")


def _whole_numbers(value: Any) -> Any:
    """5e3 and 120.0 are whole numbers too."""
    if isinstance(value, dict):
        return {key: _whole_numbers(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_whole_numbers(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _require_among(name: str, known: dict) -> None:
    if name not in known:
        raise InputError(f"{name!r} is not defined; {_suggestion(name, known)}")


def _require_files(names: list[str]) -> None:
    for name in names:
        if not Path(name).exists():
            raise InputError(f"{name} does not exist")


def _check_codecs(names: list[str], config: dict, tracers: str = "lotos-euros") -> None:
    for name in names:
        family, advected = split_name(name)
        if name != (f"{family}-{advected}" if advected else family):
            raise InputError(f"write {name!r} in lower case, with hyphens")
        if family == "published" and not config["published_matrices"]:
            raise InputError("the codec 'published' needs the key published_matrices")
        if advected and not config["source"]:
            by_phase = family in ("memory-phase", "nmf-phase", "composition", "coarse-bins")
            parts = len(load_tracers(tracers).classes) * (1 + by_phase)
            if advected < parts or (advected % parts and not family.startswith("memory")):
                raise InputError(f"{name} cannot share {advected} superspecies among {parts} parts")


def _check_grids(config: dict) -> None:
    for name, grid in config["grids"].items():
        for low, high in (("west", "east"), ("south", "north")):
            with _key("grids", name, high):
                if grid[low] >= grid[high]:
                    raise InputError(f"{grid[high]} is not greater than {low}, {grid[low]}")
        with _key("grids", name):
            require_inside(grid["west"], grid["east"], grid["south"], grid["north"])


def _check_scenarios(config: dict) -> None:
    for name, scenario in config["scenarios"].items():
        with _key("scenarios", name):
            if name == REAL_SOURCE:
                raise InputError("this name is kept for real output")
        with _key("scenarios", name, "grid"):
            _require_among(scenario["grid"], config["grids"])
        with _key("scenarios", name, "start"):
            scenario["start"] = parse_time(scenario["start"])
            if not scenario["start"].endswith(":00:00"):
                raise InputError("a run starts on the hour")
    for name, experiment in config["experiments"].items():
        for key, scenario in experiment.items():
            with _key("experiments", name, key):
                _require_among(scenario, config["scenarios"])
    with _key("offline.scenario"):
        _require_among(config["offline"]["scenario"], config["scenarios"])
    for name, groups in config["comparisons"].items():
        for number, group in enumerate(groups):
            with _key("comparisons", name, number, "experiments"):
                for experiment in group["experiments"]:
                    _require_among(experiment, config["experiments"])
            with _key("comparisons", name, number, "codecs"):
                _check_codecs(group["codecs"], config)


def _check_source(source: dict) -> None:
    with _key("source.tracers"):
        if Path(source["tracers"]).suffix:
            _require_files([source["tracers"]])
        else:
            load_tracers(source["tracers"], ())
    for period in ("train", "test"):
        with _key("source", period, "files"):
            _require_files(source[period]["files"])
        for bound in source[period].keys() - {"files"}:
            with _key("source", period, bound):
                source[period][bound] = parse_time(source[period][bound])


def _check_weather(plan: Plan) -> None:
    """Only for the default target; a scenario that is merely defined may lie outside."""
    experiments = [plan.config["experiments"][name] for name, _ in plan.pairs("online")]
    for name in dict.fromkeys(s for experiment in experiments for s in experiment.values()):
        scenario, periods = plan.scenario(name), plan.periods(name)
        if scenario["weather_files"]:
            from superspecies.model.grid import Grid
            from superspecies.model.weather.reanalysis import require_coverage

            with _key(f"weather_files, for scenarios.{name}"):
                _require_files(scenario["weather_files"])
                start, end = (datetime.fromisoformat(periods[key]) for key in ("start", "end"))
                require_coverage(scenario["weather_files"], Grid(**scenario["grid"]), start, end)


def checked_plan(config: dict, schema: dict) -> Plan:
    """Raises InputError, naming the key. Dates are rewritten in ISO form."""
    config = _whole_numbers(config)
    if error := best_match(Draft202012Validator(schema).iter_errors(config)):
        raise _explain(error)
    _check_grids(config)
    _check_scenarios(config)
    for key in ("codecs", "budget_curve"):
        with _key("offline", key):
            _check_codecs(config["offline"][key], config)
    with _key("published_matrices"):
        _require_files([config["published_matrices"] or "."])
    plan = Plan(config)
    if config["source"]:
        _check_source(config["source"])
    else:
        _check_weather(plan)
    return plan
