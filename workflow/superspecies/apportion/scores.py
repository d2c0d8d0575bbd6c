"""How well the methods recover known classes from formulas that they were not trained on."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from superspecies.apportion.library import CLASSES, Labelled
from superspecies.apportion.methods import METHODS
from superspecies.apportion.tree_vote import TreeVote

MEASURES = ("precision", "recall", "f1")


def class_scores(truth: np.ndarray, chosen: np.ndarray) -> pd.DataFrame:
    """Precision, recall and F1 of predicted sets of classes, and their mean over true classes."""
    hits, actual, called = (truth & chosen).sum(axis=0), truth.sum(axis=0), chosen.sum(axis=0)
    present = actual > 0
    hits, actual, called = hits[present], actual[present], called[present]
    scores = [hits / np.maximum(called, 1), hits / actual, 2 * hits / (actual + called)]
    table = pd.DataFrame(np.transpose(scores), np.array(CLASSES)[present], MEASURES)
    table.loc["macro"] = table.mean()
    return table.rename_axis("precursor").reset_index()


def confusion_matrix(truth: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """Counts shaped (true class, predicted class or none), one for each true class of a formula.

    A class that was found counts on the diagonal. One that was missed is divided among the
    classes predicted instead.
    """
    called = np.column_stack([chosen, ~chosen.any(axis=1)])
    matrix = (truth & ~chosen).T @ (called / called.sum(axis=1, keepdims=True))
    matrix[np.diag_indices(len(CLASSES))] = (truth & chosen).sum(axis=0)
    return matrix


def overlaps(known: Labelled) -> pd.DataFrame:
    """The number of formulas with each combination of classes."""
    patterns, counts = np.unique(known.labels, axis=0, return_counts=True)
    table = pd.DataFrame(patterns, columns=CLASSES).assign(formulas=counts)
    return table.sort_values("formulas", ascending=False, kind="stable", ignore_index=True)


class HeldOutTrial:
    """Every method's predictions for the held-out formulas of repeated random splits."""

    def __init__(self, known: Labelled, splits: int, seed: int) -> None:
        self.seed = seed
        self.splits = [known.split(seed, index) for index in range(splits)]
        self.models = {
            name: [method(seed=seed).fit(training) for training, _ in self.splits]
            for name, method in METHODS.items()
        }
        self.truths = [test.labels for _, test in self.splits]
        self.predictions = {
            name: [m.predict(test.atoms) for m, (_, test) in zip(models, self.splits, strict=True)]
            for name, models in self.models.items()
        }

    def scores(self) -> pd.DataFrame:
        """One row per method, split and class."""
        return pd.concat(
            class_scores(self.truths[split], chosen).assign(method=name, split=split)
            for name, predictions in self.predictions.items()
            for split, (chosen, _) in enumerate(predictions)
        )

    def single_tree_scores(self) -> pd.DataFrame:
        """The scores of each voting tree alone, in the first split."""
        test = self.splits[0][1]
        return pd.concat(
            class_scores(test.labels, ballot).assign(method=name)
            for name, (model, *_) in self.models.items()
            if isinstance(model, TreeVote)
            for ballot in model.ballots(test.atoms)
        )

    def confusion(self) -> pd.DataFrame:
        """Each method's confusion matrix, averaged over the splits."""
        matrices = {}
        for name, predictions in self.predictions.items():
            chosen = np.vstack([chosen for chosen, _ in predictions])
            mean = confusion_matrix(np.vstack(self.truths), chosen) / len(self.splits)
            matrices[name] = pd.DataFrame(mean, CLASSES, [*CLASSES, "unassigned"])
        return pd.concat(matrices, names=["method", "true_class"]).reset_index()

    def reliability(self) -> pd.DataFrame:
        """How often a class was right, in five bins of the probability given to it."""
        tables = {}
        for name, predictions in self.predictions.items():
            probability = np.vstack([probability for _, probability in predictions]).ravel()
            pairs = pd.DataFrame(
                {"p": probability, "true": np.vstack(self.truths).ravel()}
            ).dropna()
            tables[name] = pairs.groupby(np.digitize(pairs["p"], [0.2, 0.4, 0.6, 0.8])).agg(
                mean_probability=("p", "mean"), frequency=("true", "mean"), cases=("p", "size")
            )
        return pd.concat(tables, names=["method", "bin"]).droplevel("bin").reset_index()

    def scores_by_tree_count(self, tree_counts: Sequence[int]) -> pd.DataFrame:
        tables = []
        for trees in tree_counts:
            for training, test in self.splits:
                chosen, _ = TreeVote(trees=trees, seed=self.seed).fit(training).predict(test.atoms)
                tables.append(class_scores(test.labels, chosen).assign(trees=trees))
        return pd.concat(tables)


def over_splits(scores: pd.DataFrame, by: str) -> pd.DataFrame:
    """The mean of each measure over the splits, and its standard deviation as MEASURE_sd."""
    groups = scores.groupby([by, "precursor"], sort=False)[list(MEASURES)]
    return groups.mean().join(groups.std().add_suffix("_sd")).reset_index()


def left_out_recall(records: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Each method's recall on a source's formulas of a class, trained without that source.

    Only classes that have another source are scored. `recall_unseen` covers the formulas that
    no remaining source lists, under any class.
    """
    rows = []
    for source, own in records.groupby("source"):
        others = records[records["source"] != source]
        classes = np.intersect1d(own["class_index"], others["class_index"])
        if not len(classes) or others["class_index"].nunique() < 2:
            continue
        training, test = Labelled.from_records(others), Labelled.from_records(own)
        seen = set(map(tuple, training.atoms))
        unseen = np.array([tuple(atoms) not in seen for atoms in test.atoms])
        for name, method in METHODS.items():
            chosen, _ = method(seed=seed).fit(training).predict(test.atoms)
            for index in classes:
                members = test.labels[:, index]
                found, new = pd.Series(chosen[members, index]), unseen[members]
                counts = (len(found), found.mean(), new.sum(), found[new].mean())
                rows.append((source, CLASSES[index], name, *counts))
    columns = ["source", "precursor", "method", "formulas", "recall", "unseen", "recall_unseen"]
    return pd.DataFrame(rows, columns=columns)
