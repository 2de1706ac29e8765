"""Minimise `proximal_newton`'s objective at many λ at once, by the orthant-wise Newton method with no line search.

Each step keeps the signs, and a weight that would cross 0 stops there. With few weights a step costs far less than the
calls that make it, so all λ take theirs together. Nothing makes a step go down, so a λ may not converge. One that
does has met the KKT conditions, and the others are left to `proximal_newton`.
"""

import numpy as np

from regviz.model.arrays import Array
from regviz.model.solvers.proximal_newton import JOINS, MarginCost

_MOST_STEPS = 30
_CONVERGED = 1e-6  # a step of this relative size leaves an error of about its square
_WORST_INFLATION = 1e7  # of a variance; the inverse of such a Hessian still has about eight digits


@np.errstate(all="ignore")
def orthant_newton(
    loss: MarginCost, A: Array, offset: Array | float, start: Array, l2s: Array, l1s: Array
) -> tuple[Array, Array, Array]:
    """Return w and dw/d log λ, as λ × size like the strengths, and d_eff, which is NaN unless that λ converged."""
    count, size = l2s.shape
    identity, outer_products = np.eye(size), (A[:, :, None] * A[:, None]).reshape(len(A), -1)
    weights, tangents, d_eff = np.tile(start, (count, 1)), np.zeros((count, size)), np.full(count, np.nan)
    rows = np.arange(count)
    for _ in range(_MOST_STEPS):
        w, l2, l1 = weights[rows], l2s[rows], l1s[rows]
        margins = w @ A.T + offset
        slopes, curvatures = loss.derivatives(margins)
        descent = slopes @ A - l2 * w
        is_active = (w != 0) | (np.abs(descent) > l1 * JOINS) | (l1 == 0)
        subgradient = l1 * np.sign(np.where(w == 0, descent, w))
        hessians = (curvatures @ outer_products).reshape(-1, size, size) + l2[:, None] * identity
        hessians = np.where(is_active[:, None] & is_active[..., None], hessians, identity)
        try:
            inverses = np.linalg.inv(hessians)
        except np.linalg.LinAlgError:
            break
        steps = np.vecdot(inverses, ((descent - subgradient) * is_active)[:, None])
        is_crossing = (w + steps) * subgradient < 0
        weights[rows] = np.where(is_crossing, 0.0, w + steps)
        tangents[rows] = -np.vecdot(inverses, ((l2 * w + subgradient) * is_active)[:, None])

        variances, diagonals = inverses.diagonal(0, 1, 2), hessians.diagonal(0, 1, 2)
        is_sound = ((variances > 0) & (variances * diagonals < _WORST_INFLATION)).all(axis=1)
        is_still = np.vecdot(steps * steps, diagonals) <= _CONVERGED**2 * np.vecdot(w * w, diagonals)
        is_still &= (np.abs(steps @ A.T) < _CONVERGED * (1 + np.abs(margins))).all(axis=1)
        is_converged = is_sound & is_still & ~is_crossing.any(axis=1)
        d_eff[rows[is_converged]] = np.vecdot(1 - l2 * variances, is_active)[is_converged].clip(min=0)
        rows = rows[is_sound & ~is_converged]
        if not len(rows):
            break
    return weights, tangents, d_eff
