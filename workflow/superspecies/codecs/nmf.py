"""Approaches 1, 2 and 4 of Sturm et al. (2023), fitted by non-negative matrix factorisation."""

import warnings
from collections.abc import Iterator
from typing import ClassVar

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from superspecies.codecs.base import Guarantees, Part
from superspecies.codecs.fractions import particle_fractions
from superspecies.codecs.linear import LinearCodec, columns_summing_to_one, equal_groups
from superspecies.codecs.sampling import PrioritySample
from superspecies.kernels.layout import Array
from superspecies.tracers.tracer_set import TracerSet

# The author's ridge penalty. It has units, so each part is first scaled to one Frobenius norm, near
# that of the author's data. Unscaled, it would shrink a small or dilute data set to nothing.
RIDGE = 0.1
DATA_NORM = 100.0
# At that strength the ridge leads every start to one solution, and not the best one for B. So after
# the first start the data is scaled up, which weakens the ridge and lets the starts differ.
LATER_STARTS_SCALE = 200.0


class Factorisation(LinearCodec):
    """The best of `starts` random starts, on `samples` cells drawn in proportion to their weight in
    the least-squares objective and scaled so that it stays unbiased."""

    usual_per_part: ClassVar[int] = 3
    stored: ClassVar = LinearCodec.stored | {
        "n_iter_": (("part",), "iterations of the factorisation that was kept"),
        "converged_": (("part",), "1 if it met its tolerance within the iteration limit"),
    }

    def __init__(
        self,
        tracers: TracerSet | str = "lotos-euros",
        advected: int | None = None,
        *,
        starts: int = 8,
        samples: int = 5000,
        max_iter: int = 10_000,
        tol: float = 1e-3,
        random_state: int = 1,
    ):
        super().__init__(tracers, advected)
        self.starts = starts
        self.samples = samples
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def _learn(self, fields: Iterator[Array]) -> None:
        ranks = np.bincount(self._equal_shares(self.usual_per_part))
        rng = np.random.default_rng(self.random_state)
        samples = [PrioritySample(self.samples, child) for child in rng.spawn(len(ranks))]
        for values in fields:
            for part, sample in zip(self.parts_, samples, strict=True):
                own = values[..., part.tracers]
                sample.add(values, np.einsum("...i,...i->...", own, own))
        fits = [self._fit_part(*job) for job in zip(self.parts_, ranks, samples, strict=True)]
        self._assemble([block for block, _ in fits])
        self.n_iter_ = np.array([iterations for _, iterations in fits])
        self.converged_ = (self.n_iter_ < self.max_iter).astype(int)
        if not self.converged_.all():
            message = f"{self.name} did not converge; raise max_iter (config: fit.nmf.max_iter)"
            warnings.warn(message, ConvergenceWarning, stacklevel=2)

    def _fit_part(
        self, part: Part, rank: int, sample: PrioritySample
    ) -> tuple[tuple[Array, Array], int]:
        cells, multiplicity = sample.result()
        size = len(part.tracers)
        if rank == size or len(cells) == 0:
            # Nothing to compress, or to learn from: neighbouring tracers share a superspecies.
            sums = equal_groups(size, rank)
            return (sums.T, columns_summing_to_one(sums)), 0
        data = cells[:, part.tracers] * np.sqrt(multiplicity)[:, None]
        data /= data.max()
        data *= DATA_NORM / np.linalg.norm(data)
        fractions = particle_fractions(cells, self.tracers_)[
            :, self.tracers_.tracer_bin[part.tracers]
        ]
        candidates = []
        for start in range(self.starts):
            scaled = data * LATER_STARTS_SCALE if start else data
            amounts, profiles, iterations = self._factorise(scaled, rank, self.random_state + start)
            block = self._matrices(scaled, amounts, profiles)
            candidates.append(
                (self._training_error(data, fractions, *block), start, block, iterations)
            )
        return min(candidates)[2:]

    def _factorise(self, data: Array, rank: int, seed: int) -> tuple[Array, Array, int]:
        from sklearn.decomposition import non_negative_factorization

        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            amounts, profiles, iterations = non_negative_factorization(
                data,
                n_components=rank,
                init="random",
                alpha_W=RIDGE / data.shape[1],  # scikit-learn multiplies these by the other size
                alpha_H=RIDGE / data.shape[0],
                max_iter=self.max_iter,
                tol=self.tol,
                random_state=seed,
            )
        # A dead component gets no mass, but needs a profile so that nothing divides by zero.
        dead = profiles.sum(axis=1) < 1e-6
        amounts[:, dead], profiles[dead] = 0, data.mean(axis=0) / data.mean(axis=0).sum()
        return amounts, profiles.T, iterations

    def _matrices(self, data: Array, amounts: Array, profiles: Array) -> tuple[Array, Array]:
        """B by non-negative least squares on the amounts (the paper's equation 2), and W."""
        from scipy.optimize import nnls

        factor = np.linalg.cholesky(data.T @ data + RIDGE * np.eye(data.shape[1]))
        targets = np.linalg.solve(factor, data.T @ amounts)
        return np.array([nnls(factor.T, target)[0] for target in targets.T]), profiles

    def _training_error(
        self, data: Array, fractions: Array, compression: Array, decompression: Array
    ) -> float:
        return float(np.square(data @ (decompression @ compression).T - data).sum())


class NmfPseudoinverse(Factorisation):
    """Approach 1: W per class, and its pseudoinverse to compress."""

    family = "nmf-pinv"
    guarantees = Guarantees(False, False, False, False)

    def _matrices(self, data: Array, amounts: Array, profiles: Array) -> tuple[Array, Array]:
        return np.linalg.pinv(profiles * amounts.any(axis=0)).astype(float), profiles


class NmfNonNegative(Factorisation):
    """Approach 2: non-negative W and B per class."""

    family = "nmf-nonneg"
    guarantees = Guarantees(False, False, True, False)


class NmfPhase(Factorisation):
    """Approach 4: non-negative W and B per class and phase, rescaled to conserve their mass."""

    family = "nmf-phase"
    guarantees = Guarantees(True, True, True, False)
    by_phase = True
    rescales = True
    usual_per_part = 2

    def _training_error(
        self, data: Array, fractions: Array, compression: Array, decompression: Array
    ) -> float:
        """The error in aerosol once the round trip is re-partitioned, which is what a coupled run
        suffers from. The tracers' own error only breaks ties, as among size bins."""
        restored = data @ (decompression @ compression).T
        mass, made = data.sum(axis=1, keepdims=True), restored.sum(axis=1, keepdims=True)
        error = restored * (mass / np.maximum(made, 1e-300)) - data
        return float(
            np.square((error * fractions).sum(axis=1)).sum() + 1e-6 * np.square(error).sum()
        )


class Composition(NmfPhase):
    """The author's variant of Approach 4, whose matrices conserve mass without rescaling."""

    family = "composition"
    rescales = False

    def _matrices(self, data: Array, amounts: Array, profiles: Array) -> tuple[Array, Array]:
        shares = columns_summing_to_one(profiles)
        return columns_summing_to_one(shares.T), shares
