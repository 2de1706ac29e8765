"""The global minimum of ‖Av − b‖² subject to Σ prices·|v|^p ≤ C, for p < 1, by search.

The last weight takes a share of the budget, and the others do their best with the rest. That is a search in one
dimension for each weight but the first, and it follows a narrow valley exactly. Every basin that it finds is refined.
"""

import math

import numpy as np

from regviz.model.arrays import Array

_SHARES = np.linspace(-1, 1, 65)  # of the budget, with the weight's sign
_BASINS, _ROUNDS = 4, 6
_AROUND = np.linspace(-1, 1, 9)


def least_within(A: Array, targets: Array, prices: Array, p: float, budgets: Array) -> tuple[Array, Array]:
    """For each row of `targets` and its budget: v, and its squared error. A has unit columns."""
    column, count = A[:, -1], len(budgets)
    if A.shape[1] == 1:
        reach = (budgets / prices[0]) ** (1 / p)
        v = (targets @ column).clip(-reach, reach)[:, None]
        return v, np.sum((targets - v * column) ** 2, axis=1)

    def spend(shares: Array) -> tuple[Array, Array]:
        """`shares` is count × tries."""
        spent = np.abs(shares) * budgets[:, None]
        last = (np.sign(shares) * (spent / prices[-1]) ** (1 / p)).reshape(-1, 1)
        left = targets.repeat(shares.shape[1], axis=0) - last * column
        others, errors = least_within(A[:, :-1], left, prices[:-1], p, (budgets[:, None] - spent).ravel())
        return np.hstack([others, last]).reshape(*shares.shape, -1), errors.reshape(shares.shape)

    errors = spend(np.tile(_SHARES, (count, 1)))[1]
    walled = np.pad(errors, ((0, 0), (1, 1)), constant_values=np.inf)
    is_basin = (errors <= walled[:, :-2]) & (errors <= walled[:, 2:])
    centres = _SHARES[np.argsort(np.where(is_basin, errors, np.inf), axis=1)[:, :_BASINS]]
    for turn in range(_ROUNDS):
        shares = (centres[..., None] + _AROUND * (_SHARES[1] - _SHARES[0]) / 4**turn).clip(-1, 1)
        v, errors = spend(shares.reshape(count, -1))
        centres = np.take_along_axis(shares, errors.reshape(shares.shape).argmin(axis=2)[..., None], 2)[..., 0]
    rows, best = np.arange(count), errors.argmin(axis=1)
    return v[rows, best], errors[rows, best]


@np.errstate(all="ignore")
def polished(A: Array, b: Array, prices: Array, p: float, budget: float, rough: Array) -> tuple[Array, float]:
    """The search's answer to full precision, and its multiplier: Newton's method on the optimality conditions."""
    support = np.flatnonzero(rough)
    if not len(support):
        return rough, math.inf
    columns, prices, v = A[:, support], prices[support] / budget, rough[support]

    def multiplier(v: Array) -> float:
        return max(2 * float((b - columns @ v) @ (columns @ v)) / p, 0.0)

    lam = multiplier(v)
    for _ in range(6):
        costs = prices * np.abs(v) ** p
        scaled = columns * v  # steps are taken in log|v|, whose entries are alike in size
        hessian = 2 * scaled.T @ scaled + np.diag(lam * p * (p - 1) * costs)
        system = np.block([[hessian, p * costs[:, None]], [p * costs, 0.0]])
        step = np.linalg.lstsq(system, np.r_[2 * (b - columns @ v) @ scaled - lam * p * costs, 1 - costs.sum()])[0]
        if not np.abs(step[:-1]).max() < 0.5:
            break
        v, lam = v * (1 + step[:-1]), lam + float(step[-1])
    result = np.zeros(len(rough))
    result[support] = v / float(prices @ np.abs(v) ** p) ** (1 / p)
    if np.sum((A @ result - b) ** 2) > np.sum((A @ rough - b) ** 2) + 1e-14:
        result = rough
    return result, multiplier(result[support]) / budget
