"""Minimise Σ cost(A·w + offset) + Σ(ridge_q·w_q²/2 + price_q·|w_q|), by Newton's method.

Each step minimises the loss's quadratic model plus the exact penalty, so zeros are exact. The gradient is exact too,
so rounding in the Hessian slows the steps but does not move the answer.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from regviz.model.arrays import Array, Indices
from regviz.model.losses.margin import MarginLoss

SETTLED = 1e-5  # a step of this relative size leaves an error of about its square
_ROUGHLY_SETTLED = 1e-4  # good enough, once rounding keeps the steps from shrinking
_SOUND_PIVOT = 1e-9  # of a Cholesky factor, squared, as a share of the Hessian's diagonal
_TALL, _THINNING = 4000, 9  # rows, and one in how many of them is used; odd, since classes often alternate
_SHORT = 400  # rows
_SHARES = np.append(0.0, 2.0 ** (np.arange(3, -17, -1) / 2))  # of a step


class Minimum(NamedTuple):
    w: Array
    is_settled: bool
    active: Indices  # the weights that are not held at 0
    factor: Array  # its upper triangle is R, where RᵀR is the Hessian over those


def _is_sound(factor: Array, diagonal: Array) -> bool:
    pivots = factor.diagonal()
    return bool(np.count_nonzero(pivots * pivots > _SOUND_PIVOT * diagonal) == len(pivots))  # quicker than `all`


def _relative(step: Array, goal: Array, norms: Array) -> float:
    return float(np.abs(step).dot(norms)) / (float(np.abs(goal).dot(norms)) + 1e-6)


def _surely_descends(sizes: Array, bends: Array) -> bool:
    """Whether a whole step, which moves the margins so far, must go down. A bend grows at most by exp(size).

    It must if no margin moves by more than 1, and those that hardly bend may move much farther.
    """
    weights = bends * sizes
    return bool(weights.dot(np.expm1(sizes)) <= 1.8 * weights.dot(sizes))


class _Model:
    """The Hessian rootsᵀ·roots + diag(ridge)."""

    def __init__(self, roots: Array, ridge: Array) -> None:
        self._roots, self._ridge, self._hessian = roots, ridge, roots.T @ roots
        self._hessian.ravel()[:: len(ridge) + 1] += ridge

    def times(self, step: Array) -> Array:
        return self._roots.dot(step).dot(self._roots) + self._ridge * step

    def factor(self, active: Indices) -> Array:
        """By Cholesky's method, or by QR where forming the Hessian has lost too many digits."""
        block = self._hessian if len(active) == len(self._ridge) else self._hessian.take(active, 0).take(active, 1)
        if not len(active):
            return block
        factor, failed = lapack.dpotrf(block)
        diagonal = block.diagonal()
        if not failed and _is_sound(factor, diagonal):
            return factor
        extra = np.diag(np.sqrt(self._ridge[active] + 1e-27 * diagonal + 1e-300))
        return np.triu(lapack.dgeqrf(np.vstack([self._roots[:, active], extra]))[0][: len(active)])


def _sparse_goal(model: _Model, descent: Array, price: Array, w: Array) -> tuple[Array, Indices, Array]:
    """The minimum of the model plus the prices, with its active weights and their factor.

    It solves with the signs fixed, stops at the first weight to reach 0, and admits the weight that is pulled hardest.
    """
    goal, pulls = w.copy(), descent
    held_back, is_active = price * np.sign(w), np.logical_or(w, price == 0)
    for _ in range(20 * len(w)):
        active = is_active.nonzero()[0]
        factor, is_stopped = model.factor(active), False
        if len(active):
            now, charges = goal[active], held_back[active]
            step = lapack.dpotrs(factor, pulls[active] - charges)[0]
            ends = now + step
            crossing = (ends * np.sign(charges) < 0).nonzero()[0]
            if is_stopped := len(crossing) > 0:
                shares = -now[crossing] / step[crossing]
                first = active[crossing[shares.argmin()]]
                if goal[first] == 0:  # it has only just joined, so its pull was rounding
                    break
                goal[active] = now + shares.min() * step
                goal[first], is_active[first] = 0.0, False
            else:
                goal[active] = ends
            pulls = descent - model.times(goal - w)
        if not is_stopped:
            excess = np.abs(pulls) / price
            excess[active] = 0.0
            keenest = excess.argmax()
            if not excess[keenest] > 1 + 1e-11:
                break
            is_active[keenest], held_back[keenest] = True, math.copysign(price[keenest], pulls[keenest])
    return goal, active, factor


class Newton:
    def __init__(self, loss: MarginLoss, A: Array, offset: Array | float, norms: Array) -> None:
        """`norms` are those of A's columns."""
        self._loss, self._A, self._offset, self._norms = loss, A, offset, norms
        self._every = np.arange(len(norms))

    @np.errstate(all="ignore")
    def minimise(self, w: Array, ridge: Array, price: Array, steps: int = 250, settled: float = SETTLED) -> Minimum:
        """From the start `w`. With no penalty it gives up as soon as every margin is positive."""
        A, active, factor = self._A, self._every, np.zeros((0, 0))
        if not len(w):
            return Minimum(w, True, active, factor)
        is_sparse, stalls = np.count_nonzero(price) > 0, 0
        can_run_off = not (is_sparse or np.count_nonzero(ridge))
        tries, is_near = 0 if can_run_off else 3, True
        for _ in range(steps):
            if tries and is_near:
                tries, (w, minimum) = tries - 1, self._close_in(w, ridge, price if is_sparse else None, settled)
                if minimum is not None:
                    return minimum
            gains = A @ w
            if can_run_off and gains.min() > 0:
                break
            margins = gains + self._offset
            pulls, bends = self._loss.derivatives(margins)
            # A point far on the wrong side pulls but hardly bends, which would make the step endless.
            model, descent = (
                _Model(A * np.sqrt(np.maximum(bends, 1e-12 * pulls))[:, None], ridge),
                pulls @ A - ridge * w,
            )
            if is_sparse:
                goal, active, factor = _sparse_goal(model, descent, price, w)
            else:
                factor = model.factor(active)
                goal = w + lapack.dpotrs(factor, descent)[0]
            step = goal - w
            shifts = A @ step
            sizes = np.abs(shifts)
            change = float((sizes / (1 + np.abs(margins))).max())
            if not math.isfinite(change):
                break
            if change < 10 * max(settled, _ROUGHLY_SETTLED):  # the weights must hold still as well as the margins
                change = max(change, _relative(step, goal, self._norms))
            stalls += change < 10 * _ROUGHLY_SETTLED
            if change < settled or stalls > 12:
                return Minimum(goal, change < max(settled, _ROUGHLY_SETTLED), active, factor)
            is_near = _surely_descends(sizes, bends)
            share = 1.0 if is_near else self._share(w, step, margins, shifts, ridge, price)
            w = goal if share == 1 else w + share * step
        return Minimum(w, False, active, factor)

    def _close_in(self, w: Array, ridge: Array, price: Array | None, settled: float) -> tuple[Array, Minimum | None]:
        """Plain steps over the active weights, at a third of the cost: how far they got, and the minimum if they did.

        They end at anything that needs care: a long step, a weight that joins or leaves, or lost digits.
        """
        active, rows, norms, charges, bars = self._every, self._A.T, self._norms, 0.0, None
        if price is not None:
            active = np.logical_or(w, price == 0).nonzero()[0]
            rows, charges, bars = self._A.take(active, 1).T, np.copysign(price, w)[active], price * (1 + 1e-11)
            ridge, norms, bars[active] = ridge[active], norms[active], np.inf
        v, w = w[active], w.copy()
        margins = v.dot(rows) + self._offset
        for count in range(8 if len(active) else 0):
            pulls, bends = self._loss.derivatives(margins)
            roots = rows * np.sqrt(bends)
            hessian = roots.dot(roots.T)
            diagonal = hessian.ravel()[:: len(v) + 1]
            diagonal += ridge
            factor, step, failed = lapack.dposv(hessian.T, rows.dot(pulls) - ridge * v - charges)
            shifts, goal = step.dot(rows), v + step
            sizes = np.abs(shifts)
            if failed or not _surely_descends(sizes, bends):
                break
            if bars is not None and np.count_nonzero(goal * charges < 0):
                break
            is_last = not np.count_nonzero(sizes > settled * (1 + np.abs(margins)))
            is_last = is_last and _relative(step, goal, norms) < settled
            if is_last or not count:
                is_joined = bars is not None and np.count_nonzero(np.abs((pulls - bends * shifts).dot(self._A)) > bars)
                if is_joined or not _is_sound(factor, diagonal):
                    break
            w[active] = v = goal
            if is_last:
                return w, Minimum(w, True, active, factor)
            margins += shifts
        return w, None

    def from_few_rows(self, w: Array, ridge: Array, price: Array) -> Array:
        """A better start than `w` for a tall table: the rough minimum on a share of its rows."""
        if len(self._A) < max(_TALL, 20 * _THINNING * len(w)):
            return w
        offset = np.broadcast_to(self._offset, len(self._A))[::_THINNING]
        few = Newton(self._loss, self._A[::_THINNING].copy(), offset, self._norms)
        return few.minimise(w, ridge / _THINNING, price / _THINNING, steps=12, settled=0.1).w

    def _objective(self, w: Array, margins: Array, ridge: Array, price: Array) -> float:
        return float(self._loss.cost(margins).sum() + (ridge * w) @ w / 2 + price @ np.abs(w))

    @np.errstate(all="ignore")
    def safer(self, known: Array, guess: Array, ridge: Array, price: Array) -> Array:
        """The start to take. Where large weights cancel, a guess can throw points far across, and cost many steps."""
        if guess is known or np.abs(guess - known) @ self._norms < 20:
            return guess
        before, after = (self._objective(w, self._A @ w + self._offset, ridge, price) for w in (known, guess))
        return guess if after <= before else known

    def _share(self, w: Array, step: Array, margins: Array, shifts: Array, ridge: Array, price: Array) -> float:
        """Of the step: the best of many, where rows are so few that trying is cheap, or halved until it goes down."""
        if len(margins) <= _SHORT:
            tried = w + _SHARES[:, None] * step
            costs = self._loss.cost(margins + _SHARES[:, None] * shifts).sum(axis=1)
            if best := int((costs + (tried * tried) @ ridge / 2 + np.abs(tried) @ price).argmin()):
                return float(_SHARES[best])

        def objective(share: float) -> float:
            return self._objective(w + share * step, margins + share * shifts, ridge, price)

        share, safe, before = 1.0, 1 / float(np.abs(shifts).max()), objective(0.0) * (1 + 1e-14)
        while share > safe and not objective(share) <= before:
            share /= 2
        return share
