"""Score the apportionment methods on a library, apply them to samples, and draw the figures."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from superspecies.analysis.style import save_figure
from superspecies.apportion.captions import CAPTIONS
from superspecies.apportion.figures import (
    confusion_figure,
    overlap_figure,
    scores_figure,
    shares_figure,
    tree_count_figure,
    vbs_figure,
)
from superspecies.apportion.library import Labelled, is_synthetic, read_library
from superspecies.apportion.methods import DEFAULT_METHOD, METHODS
from superspecies.apportion.peaks import read_peaks
from superspecies.apportion.sample import Sample
from superspecies.apportion.scores import HeldOutTrial, left_out_recall, over_splits, overlaps
from superspecies.errors import InputError
from superspecies.files import atomic_path
from superspecies.tabular import write_csv


@dataclass(frozen=True)
class _Publisher:
    """Writes figures and tables, each with a caption that says where its data came from."""

    results: Path
    provenance: str
    settings: dict[str, Any]

    def __call__(self, stem: str, item: Figure | pd.DataFrame) -> None:
        if isinstance(item, Figure):
            path = self.results / "figures" / f"{stem}.png"
            save_figure(item, path, self.provenance)
        else:
            path = self.results / "tables" / f"{stem}.csv"
            write_csv(item.assign(data=self.provenance), path)
        title, caption = CAPTIONS[path.name]
        text = f"{title}\n{caption.format(**self.settings)} {self.provenance}.\n"
        with atomic_path(path.with_suffix(".txt")) as scratch:
            scratch.write_text(text, encoding="utf-8")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--settings", type=json.loads, required=True, help="the config, as JSON")
    parser.add_argument("--results", type=Path, required=True)


def run(arguments: Namespace) -> None:
    settings, results = arguments.settings, arguments.results
    library = Path(settings["library"])
    records = read_library(library)
    provenance = "Synthetic library" if is_synthetic(records) else f"Real library {library.name}"
    kind = "synthetic" if all(s.get("synthetic") for s in settings["samples"]) else "real"
    _apportion_samples(records, _Publisher(results, f"{provenance}, {kind} samples", settings))
    _score_methods(records, _Publisher(results, provenance, settings))


def _score_methods(records: pd.DataFrame, publish: _Publisher) -> None:
    settings = publish.settings
    known = Labelled.from_records(records)
    trial = HeldOutTrial(known, settings["splits"], settings["seed"])
    scores, confusion = over_splits(trial.scores(), "method"), trial.confusion()
    by_tree_count = over_splits(trial.scores_by_tree_count(settings["tree_counts"]), "trees")
    publish("figure-S1-class-overlap", overlap_figure(overlaps(known)))
    publish("figure-S3-scores", scores_figure(scores, trial.single_tree_scores()))
    publish("figure-S5-tree-count", tree_count_figure(by_tree_count))
    publish("apportion-confusion", confusion_figure(confusion))
    publish("apportion-confusion", confusion.round(1))
    publish("apportion-scores", scores.round(3))
    publish("apportion-reliability", trial.reliability().round(3))
    publish("apportion-left-out", left_out_recall(records, settings["seed"]).round(3))


def _apportion_samples(records: pd.DataFrame, publish: _Publisher) -> None:
    seed, volatility = publish.settings["seed"], publish.settings["volatility"]
    known = Labelled.from_records(records)
    models = {name: method(seed=seed).fit(known) for name, method in METHODS.items()}
    shares, vbs = {}, {}
    for entry in publish.settings["samples"]:
        name, peaks = entry["name"], read_peaks(Path(entry["peaks"]), entry["reagent"])
        if all(reading.problem for reading in peaks.readings):
            raise InputError(f"{entry['peaks']}: no row holds a molecule of C, H, N and O")
        for method, model in models.items():
            sample = Sample(peaks, model, entry.get("calibration_factor"))
            shares[name, method] = sample.shares(seed)
            if method == DEFAULT_METHOD:
                vbs[name] = sample.vbs(volatility)
                rows = sample.rows(volatility).assign(data=publish.provenance)
                write_csv(rows, publish.results / "apportion" / "molecules" / f"{name}.csv")
    all_shares = _stack(shares, ["sample", "method"])
    publish("figure-S4-shares", shares_figure(all_shares))
    publish("apportion-shares", all_shares)
    publish("apportion-vbs", vbs_figure(vbs))
    publish("apportion-vbs", _stack(vbs, ["sample"]))


def _stack(tables: dict[Any, pd.DataFrame], keys: list[str]) -> pd.DataFrame:
    return pd.concat(tables, names=keys).reset_index(keys).reset_index(drop=True)
