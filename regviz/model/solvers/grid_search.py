"""The global minimum of ‖Av − b‖² subject to Σ factor_q·|v_q|^p ≤ C, for p < 1, by nested grid search.

The last weight takes a share of the budget, and the others do their best with the rest. That is a search in one
dimension for each weight but the first, and it follows a narrow valley exactly. The best basins are refined on
finer grids, and Newton's method on the KKT conditions then gives the last digits.
"""

import math

import numpy as np

from regviz.model.arrays import Array

_SHARES = np.linspace(-1, 1, 65)  # of the budget, with the weight's sign
_BASINS, _ROUNDS = 4, 6
_AROUND = np.linspace(-1, 1, 9)  # a finer grid, in steps of the last one
_NEWTON_STEPS = 6
_LONGEST_STEP = 0.5  # of a weight; a longer one means that the search's answer is not near a smooth minimum
_ERROR_ROUNDING = 1e-14  # of ‖Av − b‖², where b has length 1


def least_within(A: Array, targets: Array, factors: Array, p: float, budgets: Array) -> tuple[Array, Array]:
    """Return v, as problems × size, and its squared error, for each target and its budget. A has unit columns."""
    column, count = A[:, -1], len(budgets)
    if A.shape[1] == 1:
        reach = (budgets / factors[0]) ** (1 / p)
        v = (targets @ column).clip(-reach, reach)[:, None]
        return v, np.sum((targets - v * column) ** 2, axis=1)

    def spend(shares: Array) -> tuple[Array, Array]:
        """Return v and its error for each of the last weight's shares, which are problems × tries."""
        spent = np.abs(shares) * budgets[:, None]
        last = (np.sign(shares) * (spent / factors[-1]) ** (1 / p)).reshape(-1, 1)
        left = targets.repeat(shares.shape[1], axis=0) - last * column
        others, errors = least_within(A[:, :-1], left, factors[:-1], p, (budgets[:, None] - spent).ravel())
        return np.hstack([others, last]).reshape(*shares.shape, -1), errors.reshape(shares.shape)

    errors = spend(np.tile(_SHARES, (count, 1)))[1]
    padded = np.pad(errors, ((0, 0), (1, 1)), constant_values=np.inf)
    is_basin = (errors <= padded[:, :-2]) & (errors <= padded[:, 2:])
    centres = _SHARES[np.argsort(np.where(is_basin, errors, np.inf), axis=1)[:, :_BASINS]]
    for turn in range(_ROUNDS):
        shares = (centres[..., None] + _AROUND * (_SHARES[1] - _SHARES[0]) / 4**turn).clip(-1, 1)
        v, errors = spend(shares.reshape(count, -1))
        centres = np.take_along_axis(shares, errors.reshape(shares.shape).argmin(axis=2)[..., None], 2)[..., 0]
    rows, best = np.arange(count), errors.argmin(axis=1)
    return v[rows, best], errors[rows, best]


@np.errstate(all="ignore")
def polished(A: Array, b: Array, factors: Array, p: float, budget: float, rough: Array) -> tuple[Array, float]:
    """Return the search's answer to full precision, and its Lagrange multiplier."""
    support = np.flatnonzero(rough)
    if not len(support):
        return rough, math.inf
    columns, factors, v = A[:, support], factors[support] / budget, rough[support]

    def multiplier(v: Array) -> float:
        return max(2 * float((b - columns @ v) @ (columns @ v)) / p, 0.0)

    lam = multiplier(v)
    for _ in range(_NEWTON_STEPS):
        costs = factors * np.abs(v) ** p
        scaled = columns * v  # steps are taken in log|v|, whose entries are alike in size
        hessian = 2 * scaled.T @ scaled + np.diag(lam * p * (p - 1) * costs)
        system = np.block([[hessian, p * costs[:, None]], [p * costs, 0.0]])
        step = np.linalg.lstsq(system, np.r_[2 * (b - columns @ v) @ scaled - lam * p * costs, 1 - costs.sum()])[0]
        if not np.abs(step[:-1]).max() < _LONGEST_STEP:
            break
        v, lam = v * (1 + step[:-1]), lam + float(step[-1])
    result = np.zeros(len(rough))
    result[support] = v / float(factors @ np.abs(v) ** p) ** (1 / p)
    if np.sum((A @ result - b) ** 2) > np.sum((A @ rough - b) ** 2) + _ERROR_ROUNDING:
        result = rough
    return result, multiplier(result[support]) / budget
