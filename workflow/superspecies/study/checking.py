"""Refusing a misspelt or impossible config before any job starts, by the name of its key."""

import difflib
import math
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from superspecies.archive.periods import parse_time
from superspecies.codecs.names import part_count, require_budget, split_name
from superspecies.errors import InputError
from superspecies.geography.extract import require_inside
from superspecies.study.memory import require_memory, run_memory_mb
from superspecies.study.plan import REAL_SOURCE, Plan
from superspecies.study.spelling import respelt
from superspecies.tracers.loading import load_tracers
from superspecies.transport.ranks import require_wide_bands

_NEVER = "9999"  # later than any time in ISO form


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
    elif error.validator == "pattern":
        message = f"{error.instance!r} names files, so use only A-Z, a-z, 0-9, - and _"
    elif error.instance is None:
        message = "it has no value; give one, or leave the key out to keep the default"
    return InputError(f"config key {'.'.join(map(str, path))}: {message}")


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
            require_budget(family, advected, part_count(family, len(load_tracers(tracers).classes)))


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
            if not "1000" < scenario["start"] < "9000":
                raise InputError("the year must lie between 1000 and 9000")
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
        bounds = source[period]
        with _key("source", period, "end"):
            if bounds.get("start", "") >= bounds.get("end", _NEVER):
                raise InputError(f"{bounds['end']} is not after the start")
    train, test = source["train"], source["test"]
    with _key("source.test"):
        if set(train["files"]) == set(test["files"]) and _overlap(train, test):
            raise InputError("it has source.train's files, so give them a start and end apart")


def _overlap(*periods: dict) -> bool:
    latest_start = max(period.get("start", "") for period in periods)
    return latest_start < min(period.get("end", _NEVER) for period in periods)


def _check_inputs(config: dict) -> None:
    apportion = config["apportion"]
    files = {
        "published_matrices": config["published_matrices"],
        "apportion.library": apportion["library"],
        **{f"apportion.samples.{i}.peaks": s["peaks"] for i, s in enumerate(apportion["samples"])},
    }
    for key, name in files.items():
        with _key(key):
            _require_files([name] if name else [])


def _check_fire(fire: dict, scenario: dict) -> None:
    grid = scenario["grid"]
    if not (
        grid["west"] <= fire["longitude"] < grid["east"]
        and grid["south"] <= fire["latitude"] < grid["north"]
    ):
        raise InputError(f"{fire['longitude']}°E, {fire['latitude']}°N is outside the grid")
    # The model takes its emissions at each half past.
    first = math.ceil(fire["after_hours"] - 0.5) + 0.5
    if first > scenario["hours"]:
        raise InputError(f"after_hours lies beyond the run's {scenario['hours']} hours")
    if first >= fire["after_hours"] + fire["hours"]:
        raise InputError("it burns at no half past, when emissions are taken; give it more hours")


def check_run(plan: Plan, name: str, memory_limit_mb: int | None) -> None:
    """Refuse a scenario that cannot run. One that no target asks for need not be possible."""
    scenario = plan.scenario(name)
    for number, fire in enumerate(scenario["extra_fires"]):
        with _key("scenarios", name, "extra_fires", number):
            _check_fire(fire, scenario)
    with _key("ranks"):
        require_wide_bands(scenario["grid"]["ny"], plan.ranks(name))
    if memory_limit_mb is not None:
        with _key("grids", plan.config["scenarios"][name]["grid"]):
            grid, every_bin = scenario["grid"], plan.bins_from(name, coupled=False) != "never"
            require_memory("a run", grid, run_memory_mb(grid, every_bin), memory_limit_mb)
    if scenario["weather_files"]:
        from superspecies.model.grid import Grid
        from superspecies.model.weather.reanalysis import require_coverage

        with _key(f"weather_files, for scenarios.{name}"):
            _require_files(scenario["weather_files"])
            start = datetime.fromisoformat(scenario["start"])
            end = start + timedelta(hours=scenario["hours"])
            require_coverage(scenario["weather_files"], Grid(**scenario["grid"]), start, end)


def check_unseen(plan: Plan, tested: str, trained_on: str) -> None:
    """Refuse to test on weather that the codec was trained on, whatever the grid."""
    one, other = plan.scenario(tested), plan.scenario(trained_on)
    real = bool(one["weather_files"]), bool(other["weather_files"])
    same_weather = all(real) or (not any(real) and one["seed"] == other["seed"])
    test, train = plan.source(tested)["test"], plan.source(trained_on)["train"]
    if same_weather and _overlap(train, test):
        raise InputError(
            f"config key scenarios.{tested}: its test period, {test['start']} to {test['end']}, "
            f"overlaps the training period of scenarios.{trained_on}, {train['start']} to "
            f"{train['end']}, in the same weather; change a start, periods or seed"
        )


def checked_plan(config: dict, schema: dict, memory_limit_mb: int | None = None) -> Plan:
    """Raises InputError, naming the key. Dates are rewritten in ISO form."""
    config = respelt(config, schema, schema["$defs"])
    if error := best_match(Draft202012Validator(schema).iter_errors(config)):
        raise _explain(error)
    _check_grids(config)
    _check_scenarios(config)
    for key in ("codecs", "budget_curve"):
        with _key("offline", key):
            _check_codecs(config["offline"][key], config)
    _check_inputs(config)
    plan = Plan(config)
    if config["source"]:
        _check_source(config["source"])
        return plan
    # The default target's runs. The rules check any other when a target asks for it.
    experiments = [config["experiments"][name] for name, _ in plan.pairs("online")]
    scenarios = [name for experiment in experiments for name in experiment.values()]
    for name in dict.fromkeys([*scenarios, plan.offline_source]):
        check_run(plan, name, memory_limit_mb)
    for experiment in experiments:
        check_unseen(plan, experiment["scenario"], experiment["trained_on"])
    return plan
