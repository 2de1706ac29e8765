"""A fold at a few dozen points (a, b) at once, by Newton's method, to the digits that a first picture needs.

Each step minimises the error's quadratic model with the size held to b. A kink at 0 is rounded off, and the weights'
signs are variables of their own, which lets a weight join or leave in a step or two (Chan, Golub and Mulet, 1999).
"""

from typing import NamedTuple, Protocol

import numpy as np

from regviz.model.arrays import Array, Mask
from regviz.model.fitting.penalty import Penalty
from regviz.model.solvers.linalg import solve_each

_STEPS = 30
_ROUNDED = 1e-3  # of b: how far from 0 a kink is rounded off
_SETTLED = 1e-3  # the last step's gain, as a share of b times the slope of E_in along b
_STEEPEST = 2.0**12  # what doubling a weight may do to its cost
_FALL, _RISE = 4.0, 8.0  # the most that a multiplier changes in one step


class Error(Protocol):
    """E_in, for rows of the other weights and the value of a that goes with each."""

    def values(self, w: Array, a: Array) -> Array: ...

    def derivatives(self, w: Array, a: Array) -> tuple[Array, Array]:
        """−∇E_in, and the Hessians in an array of their own."""


class Iterates(NamedTuple):
    """A row for each point."""

    w: Array
    signs: Array
    multipliers: Array


def can_solve(penalty: Penalty) -> bool:
    """Whether it is convex, has no kink but at a weight of 0, and is not so steep as to be nearly a square."""
    is_rounded = penalty.is_convex and (penalty.is_sparse or not penalty.has_flat_sides)
    return is_rounded and bool(penalty.cost(np.array(2.0)) <= _STEEPEST * penalty.cost(np.array(1.0)))


class Constrained:
    """The least error at each point, with the others' size at most b."""

    def __init__(self, error: Error, penalty: Penalty, gamma: Array) -> None:
        self._error, self._penalty, self._gamma = error, penalty, gamma
        self._blur = _ROUNDED / penalty.size(np.where(gamma > 0, gamma, 1.0))

    @np.errstate(all="ignore")
    def first_guess(self, base: Array, a: Array, b: Array) -> Iterates:
        """Part of the way down the slope from `base`, where every penalized weight is 0."""
        penalty, gamma, w = self._penalty, self._gamma, np.tile(base, (len(a), 1))
        pulls = np.where(gamma > 0, self._error.derivatives(w, a)[0] / gamma, 0.0)
        largest = np.abs(pulls).max(axis=1)
        rays = pulls / largest[:, None]
        w += rays * (0.3 * b / penalty.size(penalty.value(rays, gamma)))[:, None]
        return Iterates(w, np.zeros(w.shape), largest / penalty.slope(b) / 3)

    @np.errstate(all="ignore")
    def solve(self, start: Iterates, a: Array, b: Array) -> tuple[Iterates, Mask]:
        """And which rows have settled."""
        found, is_settled = Iterates(*map(np.array, start)), np.zeros(len(a), bool)
        errors, rows = self._error.values(start.w, a), np.arange(len(a))
        slack = 1e-9 * errors.max()
        for _ in range(_STEPS):
            now = Iterates(*(each[rows] for each in found))
            moved, errors[rows], is_settled[rows] = self._step(now, a[rows], b[rows], errors[rows], slack)
            found.w[rows], found.signs[rows], found.multipliers[rows] = moved
            rows = rows[~is_settled[rows] & np.isfinite(errors[rows])]
            if not len(rows):
                break
        return found, is_settled

    def _step(self, now: Iterates, a: Array, b: Array, errors: Array, slack: float) -> tuple[Iterates, Array, Mask]:
        """Where it leads, the errors there, and whether it is the last."""
        (w, signs, last), penalty, gamma, blur = now, self._penalty, self._gamma, self._blur * b[:, None]
        sizes = np.sqrt(w * w + blur * blur)
        leans, slopes = w / sizes, gamma * penalty.slope(sizes)
        normals, trust = slopes * leans, np.maximum(signs * leans, 0.0)
        # The cost's stiffness lies between its chord from 0 and its tangent, which a settled sign can trust.
        stiffness = (slopes + trust * ((gamma * penalty.slope(1.001 * sizes) - slopes) * 1000 - slopes)) / sizes
        descent, hessians = self._error.derivatives(w, a)
        diagonals = hessians.reshape(len(w), -1)[:, :: len(gamma) + 1]
        diagonals += last[:, None] * stiffness + 1e-11 * diagonals
        unheld, answer = solve_each(hessians, np.stack([descent, normals], axis=1)).swapaxes(0, 1)

        size, worth = penalty.size(penalty.value(w, gamma)), b * penalty.slope(b)
        wanted = (np.vecdot(normals, unheld) - (b - size) * penalty.slope(size)) / np.vecdot(normals, answer)
        negligible = 1e-5 * errors + slack
        least = np.maximum(last / _FALL, negligible / worth)
        multipliers = np.fmax(np.fmin(wanted, last * _RISE), least)
        step, scale = unheld - multipliers[:, None] * answer, multipliers * worth
        is_last = np.vecdot(step, descent - multipliers[:, None] * normals) < _SETTLED * scale
        is_last &= (wanted == multipliers) | (np.maximum(wanted, last) * worth < 2 * negligible)

        shares, moved, highest = np.ones(len(w)), w + step, errors + multipliers * penalty.value(sizes, gamma)
        errors, rows = errors.copy(), np.flatnonzero(~is_last)
        for _ in range(8 if len(rows) else 0):
            errors[rows] = self._error.values(moved[rows], a[rows])
            costs = penalty.value(np.hypot(moved[rows], blur[rows]), gamma)
            rows = rows[~(errors[rows] + multipliers[rows] * costs <= (highest + scale / 10)[rows])]
            if not len(rows):
                break
            shares[rows] /= 3
            moved = w + shares[:, None] * step
        turns = (leans + (1 - trust) * step / sizes - signs) * (gamma > 0)
        reach = np.fmin.reduce(0.9 * (np.sign(turns) - signs) / turns, axis=1, initial=1.0, where=turns != 0)
        return Iterates(moved, signs + reach[:, None] * turns, last * (multipliers / last) ** shares), errors, is_last
