"""Minimise ‖Av − b‖² + 2μ·‖v‖₁ at every μ, by the homotopy method with the sweep operator.

A tableau starts as Aᵀ[−A b]. When a weight joins or leaves the active set, it is swept: one Gauss–Jordan pivot
exchanges that weight with its correlation. That is several times quicker than `lasso_homotopy`'s update of a QR
factorisation. But rounding builds up in the tableau, so the path is checked against A itself.
"""

import numpy as np
from scipy.linalg import blas

from regviz.model.arrays import Array, Mask
from regviz.model.solvers.lasso_homotopy import Knots
from regviz.model.solvers.linalg import column_norms

_LEAST_PIVOT = 1e-7  # the share of a joining column's squared length that the active ones must leave
_TOLERANCE = 1e-8  # of a correlation, relative to μ; the path keeps at least these digits
_CLEAR_OF_ROUNDING = 1e-9  # a smaller weight, or gap between knots, may be rounding; b is about 1 long
_KNOTS_A_WEIGHT = 10  # a longer path is left to the exact method


@np.errstate(all="ignore")
def swept_knots(system: Array, rank: int, least_mu: float, budget: float) -> Knots | None:
    """Return what `lasso_knots` does for `system` = [A b]. It is unfinished from a tie or lost digits on, or None."""
    A, b, size = system[:, :-1], system[:, -1], system.shape[1] - 1
    tableau = np.asfortranarray(A.T @ system)
    tableau[:, :size] *= -1
    least_pivots = _LEAST_PIVOT * tableau.diagonal()
    signs, is_inactive, active_count = np.zeros(size), np.ones(size), 0
    mus, points, slopes = [], [], []
    for _ in range(_KNOTS_A_WEIGHT * size):
        # Active weights, and the correlations of the others, are ends + μ·rates.
        ends, rates = tableau[:, size], tableau[:, :size].dot(signs)
        events = ends / (np.copysign(is_inactive, ends) - rates)
        events[ends * signs > 0 if active_count < rank else ends * signs >= 0] = 0.0
        index = int(events.argmax())
        mu = max(float(events[index]), least_mu)
        slope = np.where(signs, rates, 0.0)
        point = np.where(signs, ends, 0.0) + mu * slope
        if mu > least_mu:
            point[index] = 0.0
        mus.append(mu)
        slopes.append(slope)
        points.append(point)
        if is_whole := mu == least_mu or (budget < np.inf and np.abs(point).sum() > budget):
            break
        if signs[index]:
            signs[index], is_inactive[index] = 0.0, 1.0
            active_count -= 1
        elif tableau[index, index] < least_pivots[index]:  # both are negative
            signs[index], is_inactive[index] = 1.0 if ends[index] > 0 else -1.0, 0.0
            active_count += 1
        else:
            break
        _sweep(tableau, index)
    return _checked(A, b, np.array(mus), np.array(points), np.array(slopes), bool(is_whole))


def _sweep(tableau: Array, index: int) -> None:
    """Pivot a tableau on one diagonal entry, in place. It must be in Fortran order."""
    pivot = tableau[index, index]
    column, row = tableau[:, index] / pivot, tableau[index].copy()
    blas.dger(alpha=-1.0, x=column, y=row, a=tableau, overwrite_x=False, overwrite_y=False, overwrite_a=True)
    tableau[:, index] = column
    tableau[index] = row / -pivot
    tableau[index, index] = 1 / pivot


def _checked(A: Array, b: Array, mus: Array, points: Array, slopes: Array, is_whole: bool) -> Knots | None:
    """Return the path as far as it is clearly optimal. `points` and `slopes`, dv/dμ above each, are knots × size."""
    if len(mus) < 2:
        return None
    residuals = b - points @ A.T
    is_clear = ((np.abs(points) * column_norms(A) > _CLEAR_OF_ROUNDING) | (points == 0)).all(axis=1)
    is_sound = is_clear[1:] & (mus[1:] < mus[:-1] * (1 - _CLEAR_OF_ROUNDING)) & _is_optimal(mus, points, residuals @ A)
    count = int(np.append(is_sound, False).argmin())  # of segments
    if not count:
        return None
    lower = slice(1, count + 1)  # the knots at their lower ends
    rates = slopes[lower] @ A.T
    at_zero = column_norms((residuals[lower] + mus[lower, None] * rates).T)
    return Knots(
        mus=mus[: count + 1].tolist(),
        points=list(points[: count + 1]),
        residuals=at_zero.tolist(),
        residual_rates=column_norms(rates.T).tolist(),
        unique=[True] * count,
        finished=is_whole and count == len(is_sound),
    )


def _is_optimal(mus: Array, points: Array, correlations: Array) -> Mask:
    """Return for each segment whether the KKT conditions hold at both ends, and so all along it, with no ties."""
    bounds = mus[:, None]
    slack = _TOLERANCE * np.maximum(bounds, mus[-2])
    is_feasible = (np.abs(correlations) <= bounds + slack).all(axis=1)
    signs = np.sign(points[1:] + points[:-1])
    is_bound_above = np.abs(correlations[:-1] - bounds[:-1] * signs) <= slack[:-1]
    is_bound_below = np.abs(correlations[1:] - bounds[1:] * signs) <= slack[1:]
    is_within = np.abs(correlations[1:] + correlations[:-1]) < bounds[1:] + bounds[:-1] - 4 * slack[:-1]
    holds = np.where(signs, is_bound_above & is_bound_below, is_within) & (points[1:] * points[:-1] >= 0)
    return holds.all(axis=1) & is_feasible[1:] & is_feasible[:-1]
