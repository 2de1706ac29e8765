"""Minimise ‖Aw − b‖² + λ·Σγ_q·cost(|w_q|) for a smooth, strictly convex cost, by Newton's method with a line search.

Each step is a ridge problem, solved by QR. Many values of λ take their steps together, as rows of every array.
A cost such as |w|^1.1 has infinite curvature at 0, which Newton's method can neither leave nor reach, so exact
coordinate minimisation stands in for it there.
"""

from typing import NamedTuple, Protocol

import numpy as np

from regviz.model.arrays import EPS, Array, Mask
from regviz.model.solvers.linalg import SAME_VALUE, binary_unit, column_norms

_MOST_STEPS = 400
_STEP_LENGTHS = 2.0 ** np.array([0, *range(-1, -16, -1), -20, -26, -32, 1, 2, 3, 4, 5])[:, None]  # the whole step first
_SHORT_STEP = 0.02  # of each weight; such a step needs no line search if it goes down
_LAST_STEP = 1e-7  # of each weight; the next step would be about its square
_NEGLIGIBLE_STEP = 1e-11  # of the largest weight
_NEAR_ZERO = 1e-3  # of its coordinate minimum; the quadratic model at a smaller weight says little about the way there
_INVISIBLE = 1e-17  # a term of this relative size is lost in rounding
_LARGEST_ROOT = 1e100  # of a curvature, beside a column of length 1; its square must not overflow in QR
_DOMINANT = 1e3  # a penalty this much more curved than the error decouples its weight from the others


class SmoothCost(Protocol):
    """The cost of one weight as a function of its size, entry by entry."""

    def cost(self, size: Array) -> Array: ...

    def slope(self, size: Array) -> Array: ...

    def curvature(self, size: Array) -> Array: ...

    def proximal(self, v: Array, strength: Array | float) -> Array: ...


@np.errstate(all="ignore")
def damped_newton(A: Array, b: Array, gamma: Array, penalty: SmoothCost, lambdas: Array, starts: Array) -> Array:
    """Return the weights at each positive, finite λ, as λ × size like `starts`. There is one `b`, or one for each."""
    b = np.broadcast_to(b, (len(lambdas), len(A)))
    norms = column_norms(A)
    norms = np.where(norms > 0, norms, norms.max())
    unit = binary_unit(float(column_norms(b.T).max()))  # of the residuals, so that their squares stay in range
    w, strengths = starts.copy(), lambdas[:, None] / unit / unit * gamma
    rows = np.arange(len(w))
    if np.isinf(strengths).any():  # no step can be taken, but if every weight all but vanishes they are decoupled
        unpenalized = b @ (A / norms) / norms
        minima = penalty.proximal(unpenalized, lambdas[:, None] / norms / norms * gamma / 2)
        is_decoupled = (np.abs(minima) <= EPS * np.abs(unpenalized)).all(axis=1)
        w[is_decoupled] = minima[is_decoupled]
        rows = rows[~is_decoupled]

    A, b, scales = A / unit, b / unit, unit / norms
    for _ in range(_MOST_STEPS):
        if not len(rows):
            break
        w[rows], is_done = _Iterate(A, b[rows], strengths[rows], penalty, w[rows], scales).advanced()
        rows = rows[~is_done]
    return w


class _Search(NamedTuple):
    """The outcome of a line search, for each row."""

    lengths: Array
    is_descent: Mask
    is_flat: Mask  # neither the objective nor the fit changes by more than rounding
    rounding: Array  # of the objective


class _Iterate:
    """One point of the iteration. `w` and `strengths`, λγ, are problems × size, and b is about 1 long."""

    def __init__(self, A: Array, b: Array, strengths: Array, penalty: SmoothCost, w: Array, scales: Array) -> None:
        """`scales` holds, for each weight, the size at which it moves the fit by 1."""
        self._A, self._strengths, self._penalty, self._w, self._scales = A, strengths, penalty, w, scales
        self._residuals = b - w @ A.T
        self._correlations = self._residuals @ A
        self._costs = penalty.cost(np.abs(w))
        # Where each weight would go if all the others were held.
        self._coordinate_minima = penalty.proximal(
            w + self._correlations * scales * scales, strengths / 2 * scales * scales
        )

    def advanced(self) -> tuple[Array, Mask]:
        """Return the weights after one step, and which rows have converged."""
        w, minima, scales = self._w, self._coordinate_minima, self._scales
        step, curvatures = self._newton_step()
        search = self._line_search(step)
        moved = np.where(search.is_descent[:, None], w + search.lengths[:, None] * step, w)

        is_negligible = (np.abs(step) <= _NEGLIGIBLE_STEP * np.abs(w).max(axis=1, keepdims=True)).all(axis=1)
        is_last = (np.abs(step) <= _LAST_STEP * np.abs(w)).all(axis=1) & (search.lengths == 1)
        is_done = is_negligible | is_last | search.is_flat | ~search.is_descent

        # Near a kink the step can fail short of the optimum. One step of greedy coordinate descent then follows.
        gains = self._coordinate_gains()
        best = np.nan_to_num(gains).argmax(axis=1)
        is_stalled = ~search.is_descent & (gains[np.arange(len(w)), best] > 100 * search.rounding + EPS)
        moved[is_stalled, best[is_stalled]] = minima[is_stalled, best[is_stalled]]

        is_invisible = np.maximum(np.abs(w), np.abs(minima)) < _INVISIBLE * scales
        is_decoupled = is_invisible & (curvatures * scales * scales > _DOMINANT)
        return np.where(is_decoupled, minima, moved), is_done & ~is_stalled

    def _newton_step(self) -> tuple[Array, Array]:
        """Return the step to the minimum of the quadratic model, and half the penalty's curvature in that model."""
        penalty, w, minima, scales = self._penalty, self._w, self._coordinate_minima, self._scales
        is_more_curved = penalty.curvature(np.abs(w)) > penalty.curvature(np.abs(minima))
        centres = np.where((np.abs(w) < _NEAR_ZERO * np.abs(minima)) & is_more_curved, minima, w)  # of the expansion
        curvatures = self._strengths / 2 * penalty.curvature(np.abs(centres))
        roots = np.sqrt(np.fmin(curvatures, np.finfo(float).max)).clip(_INVISIBLE / scales, _LARGEST_ROOT / scales)
        slopes = np.sign(centres) * penalty.slope(np.abs(centres))
        gradient = self._strengths / 2 * slopes + roots * roots * (w - centres)
        return _ridge_steps(self._A, self._residuals, roots, gradient), curvatures

    def _line_search(self, step: Array) -> _Search:
        """Return the best of `_STEP_LENGTHS`. The change in the error is formed without subtracting two errors."""
        w, strengths, cost = self._w, self._strengths, self._penalty.cost
        shifts = step @ self._A.T  # of the fit
        error_changes = _STEP_LENGTHS * (
            _STEP_LENGTHS * np.vecdot(shifts, shifts) - 2 * np.vecdot(self._residuals, shifts)
        )
        penalty_changes = np.full(error_changes.shape, np.inf)  # lengths × problems
        penalty_changes[0] = np.vecdot(cost(np.abs(w + step)) - self._costs, strengths)
        is_short = (np.abs(step) <= _SHORT_STEP * np.abs(w)).all(axis=1)
        searched = ~(is_short & (error_changes[0] + penalty_changes[0] < 0))
        if searched.any():
            tried = w[searched] + _STEP_LENGTHS[1:, None] * step[searched]
            penalty_changes[1:, searched] = np.vecdot(cost(np.abs(tried)) - self._costs[searched], strengths[searched])
        changes = np.fmin(error_changes + penalty_changes, np.inf)

        distances, fit_sizes = np.hypot.reduce(shifts, axis=1), 1 + np.abs(w) @ (1 / self._scales)
        rounding = 8 * EPS * (np.vecdot(self._costs, strengths) + distances * fit_sizes)
        least = changes.min(axis=0)
        best = np.where(changes[0] <= least + rounding, 0, changes.argmin(axis=0))
        is_descent = changes[best, np.arange(len(w))] <= rounding
        is_flat = (least >= -rounding) & (distances < SAME_VALUE * fit_sizes)
        return _Search(_STEP_LENGTHS[best, 0], is_descent, is_flat, rounding)

    def _coordinate_gains(self) -> Array:
        """Return how far the objective would fall if each weight alone went to its coordinate minimum."""
        moves = self._coordinate_minima - self._w
        error_falls = moves * (2 * self._correlations - moves / self._scales / self._scales)
        return error_falls - self._strengths * (self._penalty.cost(np.abs(self._coordinate_minima)) - self._costs)


def _ridge_steps(A: Array, residuals: Array, roots: Array, gradient: Array) -> Array:
    """Return, for each row, the step that minimises ‖A·step − residuals‖² + ‖roots·step‖² + 2·gradientᵀstep."""
    (count, size), rows = roots.shape, len(A)
    systems, diagonal = np.zeros((count, rows + size, size + 1)), np.arange(size)
    systems[:, :rows, :size] = A
    systems[:, :rows, size] = np.nan_to_num(residuals)
    systems[:, rows + diagonal, diagonal] = roots
    systems[:, rows:, size] = np.nan_to_num(-gradient / roots)
    factors = np.asarray(np.linalg.qr(systems, mode="r"))
    return np.linalg.solve(factors[:, :size, :size], factors[:, :size, size:])[..., 0]
