"""Score the apportionment methods on a library: python benchmarks/apportion_accuracy.py FILE."""

import sys
from pathlib import Path

import numpy as np

from superspecies.apportion.library import Labelled, read_library
from superspecies.apportion.scores import HeldOutTrial, left_out_recall, over_splits

SPLITS, SEED = 10, 0

records = read_library(Path(sys.argv[1]))
known = Labelled.from_records(records)
print(f"{len(known)} formulas, {np.mean(known.labels.sum(axis=1) > 1):.1%} of several classes")
trial = HeldOutTrial(known, SPLITS, SEED)
scores = trial.scores()
for title, table in {
    f"Mean of {SPLITS} splits": over_splits(scores, "method"),
    "First split alone": scores.query("split == 0 and precursor == 'macro'"),
    "Calibration": trial.reliability(),
    "Each source left out": left_out_recall(records, SEED),
}.items():
    print(f"\n{title}\n{table.round(3).to_string(index=False)}")
print()
for method, predictions in trial.predictions.items():
    classes = np.vstack([chosen for chosen, _ in predictions]).sum(axis=1)
    print(
        f"{method}: {np.mean(classes > 1):.1%} overlapping, {np.mean(classes == 0):.1%} unassigned"
    )
