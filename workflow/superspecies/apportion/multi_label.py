"""The default method: a calibrated probability for each class, independent of the others."""

import numpy as np
from scipy.spatial import KDTree
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import StratifiedKFold
from threadpoolctl import threadpool_limits

from superspecies.apportion.formulas import features, skeleton
from superspecies.apportion.library import CLASSES, Labelled
from superspecies.errors import InputError

CALIBRATION_FOLDS = 3
MAX_STEPS_FROM_LIBRARY = 3


def _describe(atoms: np.ndarray) -> np.ndarray:
    """The published features, and others that oxidation and nitration leave alone."""
    c, h, n, _ = atoms.T
    _, unsaturation, _, oxygen = skeleton(atoms).T
    is_radical = (h + n) % 2
    return np.column_stack(
        [
            features(atoms),
            *(unsaturation, oxygen, is_radical, oxygen / c, (h + n) / c),
            *(oxygen - unsaturation, c - unsaturation, oxygen - n + unsaturation),
        ]
    )


class MultiLabel:
    """Boosted trees for each class, with Platt scaling fitted to out-of-fold scores."""

    def __init__(self, *, seed: int = 0) -> None:
        self.seed = seed

    def fit(self, known: Labelled) -> "MultiLabel":
        self.neighbours_ = KDTree(skeleton(known.atoms))
        self.fewest_atoms_ = known.atoms.min(axis=0) * [1, 0, 0, 1]
        self.classifiers_ = {}
        for index, members in enumerate(known.labels.T):
            if not members.any():
                continue
            if min(members.sum(), (~members).sum()) < CALIBRATION_FOLDS:
                raise InputError(
                    f"the library needs at least {CALIBRATION_FOLDS} training formulas that are "
                    f"{CLASSES[index]} and as many that are not"
                )
            trees = HistGradientBoostingClassifier(
                max_depth=3,
                min_samples_leaf=5,
                learning_rate=0.2,
                l2_regularization=1.0,
                early_stopping=False,
                random_state=self.seed,
            )
            folds = StratifiedKFold(CALIBRATION_FOLDS, shuffle=True, random_state=self.seed)
            classifier = CalibratedClassifierCV(trees, method="sigmoid", cv=folds, ensemble=False)
            with threadpool_limits(1):  # on so few rows, threads only wait for each other
                self.classifiers_[index] = classifier.fit(_describe(known.atoms), members)
        return self

    def is_familiar(self, atoms: np.ndarray) -> np.ndarray:
        """Whether each formula is a possible molecule, near the library and not below its range."""
        steps, _ = self.neighbours_.query(
            skeleton(atoms), p=1, distance_upper_bound=MAX_STEPS_FROM_LIBRARY + 0.25
        )
        c, h, n, _ = atoms.T
        possible = h <= 2 * c + 2 + n
        return np.isfinite(steps) & possible & (atoms >= self.fewest_atoms_).all(axis=1)

    def predict(self, atoms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The likely classes (or else the likeliest), and each class's probability.

        An unfamiliar formula gets no class, and NaN for its probabilities.
        """
        familiar = self.is_familiar(atoms)
        probability = np.full((len(atoms), len(CLASSES)), np.nan)
        if familiar.any():
            probability[familiar] = 0
            described = _describe(atoms[familiar])
            with threadpool_limits(1):
                for index, classifier in self.classifiers_.items():
                    probability[familiar, index] = classifier.predict_proba(described)[:, 1]
        threshold = np.minimum(probability.max(axis=1, keepdims=True), 0.5)
        return probability >= threshold, probability
