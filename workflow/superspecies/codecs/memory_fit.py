"""Choosing the memory codec's groups, and the matrix that spreads fresh mass within them."""

from itertools import combinations
from math import comb

import numpy as np

from superspecies.kernels.layout import Array, Indices

RIDGE = 1e-9
# The weight of each bin's own error beside the aerosol's. It decides where volatility does not.
BIN_ERROR_WEIGHT = 1e-3
MOST_CUTS_TRIED = 2000


def neighbour_scatter(totals: Array, persistence: float) -> Array:
    """G = Σ dᵀd over neighbours a and b, both ways, with d = √m_b (p_b − λ p_a).

    `totals` is (slot, z, y, x); m is a cell's mass and p its composition. Written out, G needs only
    each cell's product with itself and with its neighbours.
    """
    mass = totals.sum(axis=0)
    shares = totals / np.where(mass > 0, mass, 1)

    def product(a: Array, b: Array, weights: Array) -> Array:
        return (a * weights).reshape(len(a), -1) @ b.reshape(len(b), -1).T

    own_weight, cross = np.zeros_like(mass), np.zeros((len(totals),) * 2)
    for a, b in ((np.s_[..., 1:], np.s_[..., :-1]), (np.s_[..., 1:, :], np.s_[..., :-1, :])):
        own_weight[a] += mass[a] + persistence**2 * mass[b]
        own_weight[b] += mass[b] + persistence**2 * mass[a]
        cross += product(shares[a], shares[b], mass[a] + mass[b])
    if mass.shape[-2:] == (1, 1):  # a lone column has no neighbours; only its composition counts
        own_weight = mass
    return product(shares, shares, own_weight) - persistence * (cross + cross.T)


def _score(scatter: Array, weights: Array, cuts: Indices) -> tuple[Array, Array]:
    """The error and W of each row of cut points."""
    size, groups = len(scatter), cuts.shape[1] + 1
    sums = np.eye(groups)[(np.arange(size)[:, None] >= cuts[:, None, :]).sum(axis=-1)]  # B
    projected = sums.transpose(0, 2, 1) @ scatter
    spread = np.linalg.solve(projected @ sums, projected)
    missed = np.eye(size) - sums @ spread
    left = missed.transpose(0, 2, 1) @ scatter @ missed
    return weights @ left @ weights + BIN_ERROR_WEIGHT * np.trace(left, axis1=1, axis2=2), spread


def best_groupings(scatter: Array, weights: Array, most: int) -> list[tuple[float, Indices, Array]]:
    """(error, each slot's group, W) for 1 to `most` groups of adjacent slots.

    All cuts are tried where they are few. Otherwise the best cut is added to the last choice, and
    single cuts are moved until none helps.
    """
    size, norm = len(scatter), np.trace(scatter)
    scatter = scatter / norm + RIDGE * np.eye(size) if norm > 0 else np.eye(size)
    places, found = range(1, size), []
    chosen: tuple[int, ...] = ()
    for count in range(min(most, size)):
        exhaustive = comb(size - 1, count) <= MOST_CUTS_TRIED
        trials = (
            set(combinations(places, count)) if exhaustive else _with_one_more({chosen}, places)
        )
        least = np.inf
        while True:
            ordered = sorted(trials)
            errors, spreads = _score(
                scatter, weights, np.array(ordered, int).reshape(len(ordered), count)
            )
            if errors.min() >= least:
                break
            least, chosen, spread = errors.min(), ordered[errors.argmin()], spreads[errors.argmin()]
            if exhaustive:
                break
            trials = _with_one_more(set(combinations(chosen, count - 1)), places)
        found.append((least * norm, np.searchsorted(chosen, np.arange(size), side="right"), spread))
    return found


def _with_one_more(choices: set[tuple[int, ...]], places: range) -> set[tuple[int, ...]]:
    return {tuple(sorted((*cuts, new))) for cuts in choices for new in places if new not in cuts}


def share_budget(errors: list[list[float]], costs: list[list[int]], budget: int) -> list[int]:
    """The groups per part that use most of the budget, with the least summed error.

    With g groups, part p has the error `errors[p][g - 1]` and advects `costs[p][g - 1]` tracers.
    Every part gets two where the budget allows: with one, it cannot follow a change of season.
    """
    pairs = [min(2, len(options)) for options in costs]
    allows_pairs = budget >= sum(cost[pair - 1] for cost, pair in zip(costs, pairs, strict=True))
    best: dict[int, tuple[float, list[int]]] = {0: (0.0, [])}
    for options, cost, pair in zip(errors, costs, pairs, strict=True):
        extended: dict[int, tuple[float, list[int]]] = {}
        for used, (error, shares) in best.items():
            for count in range(pair, len(cost) + 1) if allows_pairs else range(1, pair + 1):
                candidate = (error + options[count - 1], [*shares, count])
                if (total := used + cost[count - 1]) <= budget:
                    extended[total] = min(extended.get(total, candidate), candidate)
        best = extended
    return best[max(best)][1]
