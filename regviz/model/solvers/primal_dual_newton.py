"""Minimise a smooth error over w, subject to size(Ω(w)) ≤ b, by a primal-dual Newton method, to about three digits.

Many problems take their steps together. Each has its own bound b, and its own value of a parameter a of the error.
A step minimises the error's quadratic model under the linearised constraint, as in sequential quadratic programming.
A kink at 0 is smoothed, and the weights' signs are dual variables, which lets a weight join or leave in a step or two
(Chan, Golub and Mulet, 1999).
"""

from typing import NamedTuple, Protocol

import numpy as np

from regviz.model.arrays import Array, Mask
from regviz.model.solvers.linalg import solve_each

_MOST_STEPS = 30
_SMOOTHING = 1e-3  # of b: how far from 0 a kink is smoothed, which is less than a pixel
_CONVERGED = 3e-4  # the last step's gain, as a share of b times the error's slope along b
_MOST_FALL, _MOST_RISE = 4.0, 8.0  # the factors by which a multiplier may change in one step
_DIFFERENCE = 1e-3  # the relative step of the finite difference that gives the cost's curvature
_JITTER = 1e-11  # of the Hessian's diagonal, so that dependent columns leave it definite
_NEGLIGIBLE = 1e-5  # a constraint that is worth a smaller share of its problem's error counts as inactive
_NEGLIGIBLE_OVERALL = 1e-9  # and so does one worth a smaller share of the largest error
_BACKTRACKS = 8
_TO_THE_BOUNDARY = 0.9  # the share of the way to ±1 that a sign may go in one step


class Error(Protocol):
    """The errors of a family of problems. `w` is problems × size, and `a` has one entry for each."""

    def values(self, w: Array, a: Array) -> Array: ...

    def derivatives(self, w: Array, a: Array) -> tuple[Array, Array]:
        """Return minus the gradients, and the Hessians as a new array of problems × size × size."""


class Constraint(Protocol):
    """Ω(w) = Σγ·cost(|w|) for a convex cost, the cost's derivative, and its inverse."""

    def value(self, w: Array, gamma: Array) -> Array: ...

    def slope(self, size: Array) -> Array: ...

    def size(self, cost: Array) -> Array: ...


class Iterates(NamedTuple):
    """The primal and dual variables, with a row for each problem."""

    w: Array
    signs: Array
    multipliers: Array


class PrimalDualNewton:
    def __init__(self, error: Error, penalty: Constraint, gamma: Array) -> None:
        self._error, self._penalty, self._gamma = error, penalty, gamma
        self._smoothing = _SMOOTHING / penalty.size(np.where(gamma > 0, gamma, 1.0))

    @np.errstate(all="ignore")
    def cold_start(self, base: Array, a: Array, b: Array) -> Iterates:
        """Return points part of the way down the gradient from `base`, where every penalized weight is 0."""
        penalty, gamma, w = self._penalty, self._gamma, np.tile(base, (len(a), 1))
        descents = np.where(gamma > 0, self._error.derivatives(w, a)[0] / gamma, 0.0)
        largest = np.abs(descents).max(axis=1)
        rays = descents / largest[:, None]
        w += rays * (0.3 * b / penalty.size(penalty.value(rays, gamma)))[:, None]
        return Iterates(w, np.zeros(w.shape), largest / penalty.slope(b) / 3)

    @np.errstate(all="ignore")
    def solve(self, start: Iterates, a: Array, b: Array) -> tuple[Iterates, Mask]:
        """Return the last iterates, and which problems have converged."""
        found, is_converged = Iterates(*map(np.array, start)), np.zeros(len(a), bool)
        errors, rows = self._error.values(start.w, a), np.arange(len(a))
        slack = _NEGLIGIBLE_OVERALL * errors.max()
        for _ in range(_MOST_STEPS):
            now = Iterates(*(each[rows] for each in found))
            moved, errors[rows], is_converged[rows] = self._step(now, a[rows], b[rows], errors[rows], slack)
            found.w[rows], found.signs[rows], found.multipliers[rows] = moved
            rows = rows[~is_converged[rows] & np.isfinite(errors[rows])]
            if not len(rows):
                break
        return found, is_converged

    def _step(self, now: Iterates, a: Array, b: Array, errors: Array, slack: float) -> tuple[Iterates, Array, Mask]:
        """Return the next iterates, the errors there, and for which problems this step is the last."""
        w, penalty, gamma = now.w, self._penalty, self._gamma
        smoothing = self._smoothing * b[:, None]
        sizes = np.sqrt(w * w + smoothing * smoothing)
        smooth_signs = w / sizes
        agreement = np.maximum(now.signs * smooth_signs, 0.0)  # of the primal and the dual signs
        normals, curvatures = self._penalty_model(sizes, smooth_signs, agreement)

        descent, hessians = self._error.derivatives(w, a)
        diagonals = hessians.reshape(len(w), -1)[:, :: len(gamma) + 1]
        diagonals += now.multipliers[:, None] * curvatures + _JITTER * diagonals
        free_step, normal_step = solve_each(hessians, np.stack([descent, normals], axis=1)).swapaxes(0, 1)

        # The multiplier that meets the linearised constraint, kept positive and near the last one.
        size, unit_worth = penalty.size(penalty.value(w, gamma)), b * penalty.slope(b)
        wanted = (np.vecdot(normals, free_step) - (b - size) * penalty.slope(size)) / np.vecdot(normals, normal_step)
        negligible = _NEGLIGIBLE * errors + slack
        least = np.maximum(now.multipliers / _MOST_FALL, negligible / unit_worth)
        multipliers = np.fmax(np.fmin(wanted, now.multipliers * _MOST_RISE), least)
        step, worth = free_step - multipliers[:, None] * normal_step, multipliers * unit_worth
        is_last = np.vecdot(step, descent - multipliers[:, None] * normals) < _CONVERGED * worth
        is_last &= (wanted == multipliers) | (np.maximum(wanted, now.multipliers) * unit_worth < 2 * negligible)

        # Backtrack until the Lagrangian falls, or at least hardly rises.
        ceilings = errors + multipliers * penalty.value(sizes, gamma) + worth / 10
        lengths, errors, rows = np.ones(len(w)), errors.copy(), np.flatnonzero(~is_last)
        for _ in range(_BACKTRACKS):
            if not len(rows):
                break
            tried = w[rows] + lengths[rows, None] * step[rows]
            errors[rows] = self._error.values(tried, a[rows])
            lagrangians = errors[rows] + multipliers[rows] * penalty.value(np.hypot(tried, smoothing[rows]), gamma)
            rows = rows[~(lagrangians <= ceilings[rows])]
            lengths[rows] /= 3

        sign_step = (smooth_signs + (1 - agreement) * step / sizes - now.signs) * (gamma > 0)
        multipliers = now.multipliers * (multipliers / now.multipliers) ** lengths
        return Iterates(w + lengths[:, None] * step, _within_one(now.signs, sign_step), multipliers), errors, is_last

    def _penalty_model(self, sizes: Array, smooth_signs: Array, agreement: Array) -> tuple[Array, Array]:
        """Return ∇Ω, and curvatures between the cost's secant from 0 and, where the signs agree, its true one."""
        slopes = self._gamma * self._penalty.slope(sizes)
        rises = (self._gamma * self._penalty.slope((1 + _DIFFERENCE) * sizes) - slopes) / _DIFFERENCE
        return slopes * smooth_signs, (slopes + agreement * (rises - slopes)) / sizes


def _within_one(signs: Array, step: Array) -> Array:
    """Return the signs after as much of each row's step as keeps them strictly between −1 and 1."""
    room = _TO_THE_BOUNDARY * (np.sign(step) - signs) / step
    return signs + np.fmin.reduce(room, axis=1, initial=1.0, where=step != 0)[:, None] * step
