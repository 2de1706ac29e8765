"""Leave-one-out errors that need no refitting, and so can stand in for validation while it runs.

Under a penalty, leaving out a row is taken as one Newton step from the fit to all the rows, over the weights that are
not zero. That is exact for ridge, and near for the lasso where few weights come or go. A small best subset is exact.
"""

from itertools import combinations

import numpy as np

from regviz.model.analysis import Analysis, per_problem
from regviz.model.arrays import Array, whole_decades
from regviz.model.fitting.loss import Loss
from regviz.model.fitting.penalty import Penalty
from regviz.model.losses.margin import MarginLoss
from regviz.model.studies.paths import sweep, useful_lambdas
from regviz.model.studies.repeats import omissions

_LAMBDAS = 28  # at which the error is estimated
_MOST_CELLS = 6000  # rows × weights, beyond which this would slow a drag
_MOST_SEARCHED = 8  # weights; each one more doubles the number of subsets
_JITTER = 1e-12  # of a Hessian's greatest entry, which keeps it invertible
_LEAST_SPARE = 1e-9  # of 1 − leverage; a row with less is fitted exactly, and says nothing of its own error


def has_quick_validation(analysis: Analysis) -> bool:
    problem, penalty = analysis.prepared.problem, analysis.penalty
    if problem.n * problem.size > _MOST_CELLS or problem.n < 2 or omissions(analysis.prepared).are_groups:
        return False
    return len(problem.penalized) <= _MOST_SEARCHED if penalty.counts_weights else penalty.l1_share is not None


@per_problem
@np.errstate(all="ignore")
def quick_validation(analysis: Analysis, penalty: Penalty) -> tuple[Array, Array]:
    """Return some strengths and about what E_cv is at each. Ask `has_quick_validation` first."""
    prepared = analysis.prepared
    problem = prepared.problem
    Z, y = prepared.rows(prepared.sample.train)
    if penalty.l1_share is None:
        return _by_size(Z, y, problem.gamma)
    curve = sweep(analysis, penalty)
    wanted = np.geomspace(*whole_decades(useful_lambdas(analysis)), _LAMBDAS)
    rows = np.unique([*np.searchsorted(curve.lambdas[:-1], wanted), len(curve.lambdas) - 1])
    lambdas, weights = curve.lambdas[rows], curve.weights[rows]
    ridges = 2 * (1 - penalty.l1_share) * lambdas[:, None] * problem.gamma
    is_active = (weights != 0) | (problem.gamma == 0)
    scores = _left_out_scores(analysis.loss, Z, y, weights, ridges, is_active)
    errors = analysis.loss.mean_error(scores, y, len(y))
    if penalty.is_sparse:  # the estimate spikes where a weight is about to go, and a running median drops that
        errors[1:-1] = np.median([errors[:-2], errors[1:-1], errors[2:]], axis=0)
    return lambdas, errors


def _left_out_scores(loss: Loss, Z: Array, y: Array, weights: Array, ridges: Array, is_active: Array) -> Array:
    """Return each row's score under the fit to the others, of shape (λ, rows).

    The last three arguments have shape (λ, weights). `ridges` is the penalty's second derivative.
    """
    scores = weights @ Z.T
    if isinstance(loss, MarginLoss):
        falls, curvatures = loss.derivatives(scores * y)
        slopes = -falls * y
    else:
        slopes, curvatures = 2 * (scores - y), np.full(scores.shape, 2.0)
    active = Z * is_active[:, None]
    hessians = active.mT @ (active * curvatures[..., None])
    jitter = _JITTER * (hessians.max(axis=(1, 2))[:, None] + _JITTER)
    hessians += np.eye(Z.shape[1]) * (ridges + jitter)[:, None]
    variances = np.vecdot(active @ np.linalg.inv(hessians), active)
    return scores + slopes * variances / np.maximum(1 - curvatures * variances, _LEAST_SPARE)


def _by_size(Z: Array, y: Array, gamma: Array) -> tuple[Array, Array]:
    """Return the sizes, and for each the error of the subset that is best without each row, on that row."""
    free, penalized = np.flatnonzero(gamma == 0).tolist(), np.flatnonzero(gamma > 0).tolist()
    errors = []
    for size in range(min(len(penalized), max(len(y) - len(free) - 2, 0)) + 1):
        subsets = np.array([[*free, *chosen] for chosen in combinations(penalized, size)], int)
        basis = np.linalg.qr(Z.T[subsets].mT).Q  # (subsets, rows, columns)
        residuals = y - np.vecdot(basis, (y @ basis)[:, None])
        left_out = residuals / np.maximum(1 - np.vecdot(basis, basis), _LEAST_SPARE)
        others_error = np.vecdot(residuals, residuals)[:, None] - residuals * left_out
        errors.append(np.mean(left_out[others_error.argmin(axis=0), np.arange(len(y))] ** 2))
    return np.arange(len(errors), dtype=float), np.array(errors)
