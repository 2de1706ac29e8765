"""Minimise ‖Av − b‖² with a given number of non-zero weights, by exhaustive search with one QR for each subset."""

import math
from itertools import combinations, islice

import numpy as np

from regviz.model.arrays import Array
from regviz.model.jobs import Report
from regviz.model.solvers.linalg import DEPENDENT, RankRevealed

SUBSETS_A_BATCH = 400
_RECHECKED = 50  # of the best subsets; without pivoting, a dependent one can pass for independent


def best_subset(A: Array, b: Array, norms: Array, count: int, report: Report) -> tuple[list[int], bool]:
    """Return the best `count` independent columns, and whether no other subset ties with them.

    b is about 1 long, and the rounding errors of A's columns are relative to `norms`.
    """
    if count == 0:
        return [], True
    norms = np.where(norms > 0, norms, 1.0)
    residuals = _residual_norms(A / norms, b, count, report)

    def subset(place: int) -> list[int]:
        return list(next(islice(combinations(range(len(norms)), count), place, None)))

    for place in np.argsort(residuals)[:_RECHECKED].tolist():
        chosen = subset(place)
        if RankRevealed(A[:, chosen], norms[chosen], count).rank == count:
            break
        residuals[place] = np.inf
    best = np.flatnonzero(residuals <= residuals.min() + DEPENDENT)
    return subset(int(best[0])), len(best) == 1


def _residual_norms(A: Array, b: Array, count: int, report: Report) -> Array:
    """Return ‖Av − b‖ for each subset of unit columns in lexicographic order, or ∞ where they are dependent."""
    system = np.column_stack([A, b])
    columns = np.vstack([system, np.zeros(system.shape[1])]).T  # the spare row keeps every R square
    subsets, total = combinations(range(A.shape[1]), count), math.comb(A.shape[1], count)
    residuals: list[Array] = []
    while batch := [(*subset, -1) for subset in islice(subsets, SUBSETS_A_BATCH)]:
        factors = np.linalg.qr(columns[np.array(batch)].transpose(0, 2, 1), mode="r")
        pivots = np.abs(np.diagonal(factors, axis1=1, axis2=2))
        residuals.append(np.where(pivots[:, :-1].min(axis=1) > DEPENDENT, pivots[:, -1], np.inf))
        report(min(len(residuals) * SUBSETS_A_BATCH / total, 1.0))
    return np.concatenate(residuals)
