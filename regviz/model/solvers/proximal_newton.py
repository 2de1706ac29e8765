"""Minimise Σ cost(Aw + offset) + Σ(l2_q·w_q²/2 + l1_q·|w_q|), by the proximal Newton method with a line search.

The entries of Aw + offset are the margins. Each step minimises the loss's quadratic model plus the exact penalty, by an
active-set method, so zeros are exact. With no L1 part this is Newton's method, or iteratively reweighted least squares.
The gradient is exact, so rounding in the Hessian slows the steps but does not move the answer.
"""

import math
from typing import NamedTuple, Protocol

import numpy as np
from scipy.linalg import lapack

from regviz.model.arrays import TINY, Array, Indices
from regviz.model.solvers.linalg import upper_mask

CONVERGED = 1e-5  # a step of this relative size leaves an error of about its square
JOINS = 1 + 1e-11  # a zero weight's gradient must exceed its L1 strength by this factor, which is more than rounding
LEAST_CURVATURE = 1e-12  # of a point's slope; far on the wrong side it has next to none, and the step would be endless
_ROUGHLY_CONVERGED = 1e-4  # good enough, once rounding keeps the steps from shrinking
_MOST_STALLS = 12  # steps that are nearly that short
_MOST_STEPS = 250
_EXCHANGES_A_WEIGHT = 20  # in one quadratic model; more would be cycling
_SOUND_PIVOT = 1e-9  # of a Cholesky factor, squared, as a share of the Hessian's diagonal
_JITTER = 1e-27  # of that diagonal; it keeps a QR factor regular, and is the square of a few hundred rounding errors
_LEAST_SIZE = 1e-6  # of Σ|w|·norms, so that weights near 0 can converge too
_OBJECTIVE_ROUNDING = 1e-14
_SAFE_DISTANCE = 20.0  # in margins; a guess that is nearer to a known solution is not worth testing


class MarginCost(Protocol):
    """A convex cost of the margin, whose curvature changes by at most a factor of e for each unit of margin."""

    def cost(self, margins: Array) -> Array: ...

    def derivatives(self, margins: Array) -> tuple[Array, Array]:
        """Return minus the first derivative of `cost`, and the second."""


class Hessian(Protocol):
    """The matrix of a quadratic model."""

    def join(self, index: int) -> None:
        """Prepare for one more weight to be active."""

    def times(self, step: Array) -> Array: ...

    def factor(self, active: Indices) -> Array:
        """Return a matrix whose upper triangle is R, where RᵀR is the Hessian over the active weights."""


class Minimum(NamedTuple):
    w: Array
    is_converged: bool
    active: Indices  # the weights that are not held at 0
    factor: Array  # its upper triangle is R, where RᵀR is the Hessian over those

    def tangent(self, l2: Array, l1: Array) -> Array:
        """Return dw/d log λ, where both strengths are proportional to λ."""
        tangent = np.zeros(len(l2))
        if len(self.active):
            penalty_gradient = l2 * self.w + np.copysign(l1, self.w)
            tangent[self.active] = -lapack.dpotrs(self.factor, penalty_gradient[self.active])[0]
        return tangent

    def dimension(self, l2: Array) -> float:
        """Return d_eff = tr (H + diag(l2))⁻¹H over the active weights, where H is the loss's Hessian."""
        if not (len(self.active) and l2.any()):
            return float(len(self.active))
        inverse = lapack.dtrtri(self.factor)[0] * upper_mask(self.factor.shape)
        return max(len(self.active) - float(l2[self.active] @ np.vecdot(inverse, inverse)), 0.0)


class ProximalNewton:
    def __init__(self, loss: MarginCost, A: Array, offset: Array | float, norms: Array) -> None:
        """`norms` are those of A's columns."""
        self._loss, self._A, self._offset, self._norms = loss, A, offset, norms

    @np.errstate(all="ignore")
    def minimise(
        self, w: Array, l2: Array, l1: Array, steps: int = _MOST_STEPS, tolerance: float = CONVERGED
    ) -> Minimum:
        """Return the minimum from the start `w`. With no penalty it gives up once Aw is positive in every row."""
        A, active, factor = self._A, np.arange(len(w)), np.zeros((0, 0))
        if not len(w):
            return Minimum(w, True, active, factor)
        is_sparse, stalls = bool(l1.any()), 0
        can_diverge, acceptable = not (is_sparse or l2.any()), max(tolerance, _ROUGHLY_CONVERGED)
        for _ in range(steps):
            scores = A @ w
            if can_diverge and scores.min() > 0:
                break
            margins = scores + self._offset
            slopes, curvatures = self._loss.derivatives(margins)
            if is_sparse:
                active = np.logical_or(w, l1 == 0).nonzero()[0]
            hessian = _LazyHessian(A, np.maximum(curvatures, LEAST_CURVATURE * slopes), l2, active)
            descent = slopes @ A - l2 * w
            if is_sparse:
                goal, active, factor = lasso_subproblem(hessian, descent, l1, w)
            else:
                factor = hessian.factor(active)
                goal = w + lapack.dpotrs(factor, descent)[0]

            step = goal - w
            shifts = A @ step  # of the margins
            distances = np.abs(shifts)
            change = float((distances / (1 + np.abs(margins))).max())
            if not math.isfinite(change):
                break
            if change < 10 * acceptable:  # the weights must hold still as well as the margins
                change = max(change, float(np.abs(step) @ self._norms / (np.abs(goal) @ self._norms + _LEAST_SIZE)))
            stalls += change < 10 * _ROUGHLY_CONVERGED
            if change < tolerance or stalls > _MOST_STALLS:
                return Minimum(goal, change < acceptable, active, factor)
            is_safe = _surely_descends(distances, curvatures)
            length = 1.0 if is_safe else self._backtracked(w, step, margins, shifts, l2, l1)
            w = goal if length == 1 else w + length * step
        return Minimum(w, False, active, factor)

    @np.errstate(all="ignore")
    def better_start(self, known: Array, guess: Array, l2: Array, l1: Array) -> Array:
        """Return the guess unless it is worse. Where large weights cancel, one can throw points far across."""
        if np.abs(guess - known) @ self._norms < _SAFE_DISTANCE:
            return guess
        before, after = (self._objective(w, self._A @ w + self._offset, l2, l1) for w in (known, guess))
        return guess if after <= before else known

    def _objective(self, w: Array, margins: Array, l2: Array, l1: Array) -> float:
        return float(self._loss.cost(margins).sum() + (l2 * w) @ w / 2 + l1 @ np.abs(w))

    def _backtracked(self, w: Array, step: Array, margins: Array, shifts: Array, l2: Array, l1: Array) -> float:
        """Return the step's length, halved until the objective falls. It must once no margin moves by more than 1."""
        length, safe = 1.0, 1 / float(np.abs(shifts).max())
        before = self._objective(w, margins, l2, l1) * (1 + _OBJECTIVE_ROUNDING)
        while length > safe and not self._objective(w + length * step, margins + length * shifts, l2, l1) <= before:
            length /= 2
        return length


def _surely_descends(distances: Array, curvatures: Array) -> bool:
    """Return whether a whole step, which moves the margins so far, must go down.

    A curvature grows by at most exp(distance). So it must if no margin moves by more than 1, where e − 1 < 1.8, and
    margins of little curvature may move much farther.
    """
    weights = curvatures * distances
    return bool(weights.dot(np.expm1(distances)) <= 1.8 * weights.dot(distances))


class _LazyHessian:
    """The matrix Aᵀ·diag(curvatures)·A + diag(l2). An inactive weight's entries are formed when it joins."""

    def __init__(self, A: Array, curvatures: Array, l2: Array, active: Indices) -> None:
        self._A, self._curvatures, self._l2 = A, curvatures, l2
        self._root_curvatures = np.sqrt(curvatures)[:, None]
        roots = self._roots(active)
        if len(active) == len(l2):
            self._matrix = roots.T @ roots
        else:
            self._matrix = np.zeros((len(l2), len(l2)))
            self._matrix[active[:, None], active] = roots.T @ roots
        self._matrix.ravel()[:: len(l2) + 1] += l2

    def _roots(self, active: Indices) -> Array:
        return (self._A if len(active) == len(self._l2) else self._A.take(active, 1)) * self._root_curvatures

    def join(self, index: int) -> None:
        """Form one more weight's row and column."""
        self._matrix[index] = self._matrix[:, index] = (self._curvatures * self._A[:, index]) @ self._A
        self._matrix[index, index] += self._l2[index]

    def times(self, step: Array) -> Array:
        return (self._curvatures * self._A.dot(step)).dot(self._A) + self._l2 * step

    def factor(self, active: Indices) -> Array:
        """Return R over the active weights: by Cholesky's method, or by QR where squaring lost too many digits."""
        block = self._matrix if len(active) == len(self._l2) else self._matrix.take(active, 0).take(active, 1)
        if not len(active):
            return block
        factor, failed = lapack.dpotrf(block)
        diagonal, pivots = block.diagonal(), factor.diagonal()
        if not failed and (pivots * pivots > _SOUND_PIVOT * diagonal).all():
            return factor
        extra_rows = np.diag(np.sqrt(self._l2[active] + _JITTER * diagonal + TINY))
        return np.triu(lapack.dgeqrf(np.vstack([self._roots(active), extra_rows]))[0][: len(active)])


def lasso_subproblem(hessian: Hessian, descent: Array, l1: Array, w: Array) -> tuple[Array, Indices, Array]:
    """Return the minimum of the quadratic model at w plus the L1 term, its active weights, and R over those.

    Each pass solves with the signs fixed. It stops at the first weight to reach 0, which leaves. If none does, the
    zero weight whose gradient most exceeds its strength joins.
    """
    goal, model_descent = w.copy(), descent
    subgradient, is_active = l1 * np.sign(w), np.logical_or(w, l1 == 0)
    for _ in range(_EXCHANGES_A_WEIGHT * len(w)):
        active = is_active.nonzero()[0]
        factor = hessian.factor(active)
        if len(active):
            now = goal[active]
            step = lapack.dpotrs(factor, model_descent[active] - subgradient[active])[0]
            crossing = ((now + step) * np.sign(subgradient[active]) < 0).nonzero()[0]
            if len(crossing):
                lengths = -now[crossing] / step[crossing]
                leaving = active[crossing[lengths.argmin()]]
                if goal[leaving] == 0:  # it has only just joined, so its excess was rounding
                    break
                goal[active] = now + lengths.min() * step
                goal[leaving], is_active[leaving] = 0.0, False
            else:
                goal[active] = now + step
            model_descent = descent - hessian.times(goal - w)
            if len(crossing):
                continue
        excess = np.abs(model_descent) / l1
        excess[active] = 0.0
        joining = int(excess.argmax())
        if not excess[joining] > JOINS:
            break
        hessian.join(joining)
        is_active[joining], subgradient[joining] = True, math.copysign(l1[joining], model_descent[joining])
    return goal, active, factor
