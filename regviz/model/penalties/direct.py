"""r·L1 + (1 − r)·L2 at a single λ, with no path, where the columns are so well conditioned that ZᵀZ loses little."""

import numpy as np
from scipy.linalg import lapack

from regviz.model.arrays import Array
from regviz.model.fitting.least_squares import Problem
from regviz.model.fitting.path import Fit
from regviz.model.fitting.penalty import Penalty

_ROUNDS = 8  # of changing every wrong sign at once, which can cycle
_CLEAR = 1e-9  # nearer than this to a knot, a path decides which weights are exactly zero


@np.errstate(all="ignore")
def direct_weights(problem: Problem, l1_share: float, lam: float) -> tuple[Array, float] | None:
    """The penalized weights and d_eff, or None if they do not come easily."""
    if not (problem.is_mild and 1e-50 < lam < 1e50):
        return None
    gram, first_pulls = problem.columns.T.dot(problem.columns), problem.target.dot(problem.columns)
    bounds, system = problem.factors * (lam * l1_share / 2), gram + np.diag(problem.factors * (lam * (1 - l1_share)))
    firmness, signs = system.diagonal(), np.sign(lapack.dposv(system, first_pulls)[1])
    for _ in range(_ROUNDS):
        active, w = signs.nonzero()[0], np.zeros(len(signs))
        block = system.take(active, 0).take(active, 1)
        if len(active):
            w[active] = lapack.dposv(block, (first_pulls - bounds * signs)[active])[1]
        pulls = first_pulls - system.dot(w)
        # A weight that has crossed 0 leaves, and one that is pulled too hard joins.
        room = np.where(signs, w * signs * firmness, bounds - np.abs(pulls))
        if not np.count_nonzero(is_wrong := room < 0):
            if not (room > _CLEAR * bounds).all():
                return None
            if l1_share == 1 or not len(active):
                return w, float(problem.free_rank + len(active))
            return w, problem.free_rank + float(lapack.dposv(block, gram.take(active, 0).take(active, 1))[1].trace())
        signs = np.where(is_wrong, np.sign(pulls) * (signs == 0), signs)
    return None


def direct_fit(problem: Problem, penalty: Penalty, lam: float) -> Fit | None:
    found = None if penalty.l1_share is None else direct_weights(problem, penalty.l1_share, lam)
    if found is None:
        return None
    w, size = problem.weights(found[0]), float(penalty.value(found[0], problem.factors))
    return Fit(w, lam, size, problem.e_in(w), found[1], size)
