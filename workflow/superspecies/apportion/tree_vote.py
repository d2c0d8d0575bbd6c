"""The published method: decision trees from cross-validation vote (Qiao et al. 2023)."""

from zlib import crc32

import numpy as np
from sklearn.model_selection import KFold
from sklearn.tree import DecisionTreeClassifier

from superspecies.apportion.formulas import features
from superspecies.apportion.library import CLASSES, Labelled
from superspecies.errors import InputError

CH2 = np.array([1, 2, 0, 0])
CH2_STEPS = np.arange(-3, 5)  # the span of Table S3


def expand_aliphatics(known: Labelled) -> Labelled:
    """Add each aliphatic's CH2 homologues, down to the smallest carbon number already present."""
    aliphatic = CLASSES.index("aliphatic")
    seeds = known.atoms[known.labels[:, aliphatic]]
    homologues = (seeds[:, None] + CH2_STEPS[:, None] * CH2).reshape(-1, len(CH2))
    homologues = homologues[(homologues[:, 0] >= known.atoms[:, 0].min()) & (homologues[:, 1] > 0)]
    formula, class_index = np.nonzero(known.labels)
    return Labelled.from_pairs(
        np.vstack([known.atoms[formula], homologues]),
        np.append(class_index, np.full(len(homologues), aliphatic)),
    )


def decide(votes: np.ndarray) -> np.ndarray:
    """The classes that votes shaped (formula, class) elect, by the rule of Table S2.

    A class above mean + s wins alone. Otherwise all with a vote and at least mean - s overlap.
    """
    mean = votes.mean(axis=1, keepdims=True)
    spread = votes.std(axis=1, ddof=1, keepdims=True)
    outright = votes > mean + spread
    overlapping = (votes >= mean - spread) & (votes > 0)
    return np.where(outright.any(axis=1, keepdims=True), outright, overlapping)


class TreeVote:
    """One fully grown tree per fold, trained on one row per formula and class."""

    def __init__(self, *, trees: int = 10, expand: bool = True, seed: int = 0) -> None:
        self.trees, self.expand, self.seed = trees, expand, seed

    def fit(self, known: Labelled) -> "TreeVote":
        if len(known) < self.trees:
            raise InputError(f"the library has too few formulas to train {self.trees} trees")
        self.voters_ = []
        folds = KFold(self.trees, shuffle=True, random_state=self.seed).split(known.atoms)
        for fold, (rows, _) in enumerate(folds):
            training = expand_aliphatics(known[rows]) if self.expand else known[rows]
            formula, class_index = np.nonzero(training.labels)
            tree = DecisionTreeClassifier(random_state=self.seed)
            tree.fit(features(training.atoms[formula]), class_index)
            self.voters_.append((tree, self._leaf_winners(tree, training, fold)))
        return self

    def _leaf_winners(self, tree: DecisionTreeClassifier, known: Labelled, fold: int) -> np.ndarray:
        """Each leaf's class. A formula of several classes makes a tie, which is drawn by lot.

        A class's lots are seeded by its members, not its position, so class order cannot matter.
        """
        tally = np.zeros((tree.tree_.node_count, len(CLASSES)))
        np.add.at(tally, tree.apply(features(known.atoms)), known.labels)
        seeds = [[self.seed, fold, crc32(members.tobytes())] for members in known.labels.T]
        lots = np.column_stack([np.random.default_rng(seed).random(len(tally)) for seed in seeds])
        return (tally + lots).argmax(axis=1)

    def ballots(self, atoms: np.ndarray) -> np.ndarray:
        """Each tree's choice, as booleans shaped (tree, formula, class)."""
        described = features(atoms)
        choices = [winners[tree.apply(described)] for tree, winners in self.voters_]
        return np.eye(len(CLASSES), dtype=bool)[np.array(choices)]

    def predict(self, atoms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The elected classes, and each class's fraction of the votes."""
        votes = self.ballots(atoms).sum(axis=0)
        return decide(votes), votes / self.trees
