"""Whether two classes are completely or quasi-completely separated, by linear programming with constraint generation.

It maximises the sum of the margins Av subject to 0 ≤ Av ≤ 1. The maximum is 0, unless some direction raises a margin
and lowers none, and then it is at least 1.
"""

import math

import numpy as np

from regviz.model.arrays import Array

_ROWS_A_ROUND = 200  # few rows bind, so each round adds only so many of those that its last answer broke
_FEASIBLE = 1e-7  # the linear solver's own tolerance


def is_separable(A: Array) -> bool:
    """Return whether some v has Av ≥ 0 and Av ≠ 0. A has orthonormal columns, and each row is times its label."""
    from scipy.optimize import Bounds, LinearConstraint, milp

    rows = A * math.sqrt(len(A))  # margins of at most 1 then keep v within ±1
    total, chosen = rows.sum(axis=0), np.arange(min(len(rows), _ROWS_A_ROUND))
    while True:
        best = milp(-total, constraints=LinearConstraint(rows[chosen], 0, 1), bounds=Bounds(-1, 1))
        if not (best.success and -best.fun > 0.5):
            return False
        violations = np.abs(rows @ best.x - 0.5) - 0.5
        violations[chosen] = 0.0
        worst = np.argsort(-violations)[: min(np.count_nonzero(violations > _FEASIBLE), _ROWS_A_ROUND)]
        if not len(worst):
            return True
        chosen = np.append(chosen, worst)
