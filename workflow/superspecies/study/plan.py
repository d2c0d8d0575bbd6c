"""What a checked config asks for: each job's own settings, and nothing else."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from superspecies.codecs.names import split_name

REAL_SOURCE = "source"
_FIT_SETTINGS = {
    **dict.fromkeys(("nmf-pinv", "nmf-nonneg", "nmf-phase", "composition"), "nmf"),
    **dict.fromkeys(("memory", "memory-phase"), "memory"),
    "autoencoder": "autoencoder",
}


@dataclass(frozen=True)
class Plan:
    config: dict

    @property
    def results(self) -> str:
        return f"results/{self.config['name']}"

    @property
    def offline_source(self) -> str:
        """The name of the split that the offline stages use."""
        return REAL_SOURCE if self.config["source"] else self.config["offline"]["scenario"]

    def pairs(self, comparison: str) -> list[tuple[str, str]]:
        """The (experiment, codec) runs of "online", "tradeoff" or "robustness"."""
        groups = self.config["comparisons"][comparison]
        pairs = [(e, codec) for g in groups for e in g["experiments"] for codec in g["codecs"]]
        if self.config["published_matrices"] and comparison == "online" and pairs:
            pairs.append((pairs[0][0], "published"))
        return list(dict.fromkeys(pairs))

    def _inherited(self, scenario: str, key: str) -> object:
        return self.config["scenarios"][scenario].get(key, self.config[key])

    def ranks(self, scenario: str) -> int:
        return self.config["scenarios"][scenario].get("ranks", self.config["ranks"])

    def periods(self, scenario: str) -> dict[str, str]:
        """When the run starts, training starts, testing starts and the run ends."""
        own = self.config["scenarios"][scenario]
        hours = self.config["periods"] | own.get("periods", {})
        times = [datetime.fromisoformat(own["start"])]
        for period in ("spin_up_hours", "training_hours", "test_hours"):
            times.append(times[-1] + timedelta(hours=hours[period]))
        names = ("start", "training", "test", "end")
        return {name: time.isoformat() for name, time in zip(names, times, strict=True)}

    def scenario(self, name: str) -> dict:
        """The settings of `model.scenario.Scenario`."""
        own, periods = self.config["scenarios"][name], self.periods(name)
        length = datetime.fromisoformat(periods["end"]) - datetime.fromisoformat(periods["start"])
        return {
            "grid": self.config["grids"][own["grid"]],
            "start": periods["start"],
            "hours": length // timedelta(hours=1),
            "extra_fires": own.get("extra_fires", []),
            **{
                key: self._inherited(name, key) for key in ("seed", "partitioning", "weather_files")
            },
        }

    def bins_from(self, scenario: str, coupled: bool) -> str:
        """The first day to store every tracer. Only fits and per-tracer scores need them."""
        trained_on = {
            experiment["trained_on"] for experiment in self.config["experiments"].values()
        }
        if not coupled and scenario in {*trained_on, self.config["offline"]["scenario"]}:
            return self.periods(scenario)["training"]
        if self.config["scenarios"][scenario].get("score_tracers"):
            return self.periods(scenario)["test"]
        return "never"

    def control(self, scenario: str) -> str:
        return f"{self.results}/runs/{scenario}/control"

    def coupled(self, experiment: str, codec: str) -> str:
        chosen = self.config["experiments"][experiment]
        return f"{self.results}/runs/{chosen['scenario']}/trained-on-{chosen['trained_on']}/{codec}"

    def codec(self, source: str, codec: str) -> str:
        return f"{self.results}/codecs/{source}/{codec}.nc"

    def source(self, name: str) -> dict:
        """The tracers, and the files and period to train on and to test on."""
        if name == REAL_SOURCE:
            return self.config["source"]
        files, periods = [self.control(name)], self.periods(name)
        return {
            "tracers": "lotos-euros",
            "train": {"files": files, "start": periods["training"], "end": periods["test"]},
            "test": {"files": files, "start": periods["test"], "end": periods["end"]},
        }

    def source_files(self, name: str, *periods: str) -> list[str]:
        return sorted({file for period in periods for file in self.source(name)[period]["files"]})

    def fit_settings(self, codec: str) -> dict:
        family, _ = split_name(codec)
        if family == "published":
            return {"folder": self.config["published_matrices"]}
        return self.config["fit"].get(_FIT_SETTINGS.get(family), {})
