"""Linear algebra to 80 digits, on arrays of Decimals. They are many times quicker than mpmath's matrices."""

import decimal

import numpy as np

exactly = np.frompyfunc(lambda value: decimal.Decimal(float(value)), 1, 1)


def normal_equations(Z, y):
    columns = exactly(Z).T
    return columns @ columns.T, columns @ exactly(y)


def solve_exactly(matrix, right_side):
    """Gaussian elimination. The matrices are positive definite, so it needs no pivoting."""
    rows = np.column_stack([matrix, right_side])
    for q in range(len(rows)):
        rows[q, q:] /= rows[q, q]
        rows[q + 1 :, q:] -= np.outer(rows[q + 1 :, q], rows[q, q:])
    solution = rows[:, -1]
    for q in reversed(range(len(rows))):
        solution[:q] -= rows[:q, q] * solution[q]
    assert all(abs(matrix @ solution - right_side) <= abs(right_side).max(initial=0) / 10**40)
    return solution
