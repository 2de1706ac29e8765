"""Minimise ‖Aw − b‖² + Σ strength_q·|w_q|^p for p > 1, by Newton's method with no line search, many problems at once.

Each step is a Cholesky solve of the normal equations. Where the penalty is more curved than the error, a weight takes
its step in the variable |w|^(p−1), in which its optimality condition is nearly linear. Nothing makes a step go down,
so a problem may not converge. It then gets NaN, and is left to `damped_newton`.
"""

import numpy as np

from regviz.model.arrays import Array
from regviz.model.solvers.linalg import binary_unit, solve_each

_WHOLE_STEPS = 4  # whole steps can cycle, so later ones are halved if they are long
_MOST_STEPS = 20
_CONVERGED = 1e-7  # a step of this relative size leaves an error of about its square
_SOUND_PIVOT = 1e-8  # of a Cholesky factor, squared, as a share of the diagonal; a step then has eight digits


@np.errstate(all="ignore")
def pure_newton(A: Array, b: Array, strengths: Array, p: float) -> Array:
    """Return the weights, as problems × size like `strengths`. There is one `A` and one `b`, or one for each."""
    count = len(strengths)
    unit = binary_unit(float(np.abs(b).max()))  # of the residuals, so that their squares stay in range
    A, b = A / unit, np.broadcast_to(b / unit, (count, A.shape[-2]))
    gram = A.mT @ A
    # All gradients and curvatures are of half the objective. The penalty's gradient is factors·|w|^(p−1).
    factors = strengths / unit / unit * (p / 2)
    error_curvatures = np.broadcast_to(gram.diagonal(0, -2, -1), strengths.shape)

    def size_bound(correlations: Array) -> Array:
        """Return the size at which the error alone, or the penalty alone, would stop a weight with no others."""
        sizes = np.abs(correlations)
        return np.minimum(sizes / error_curvatures, (sizes / factors) ** (1 / (p - 1)))

    moments = _times(b, A)
    w = _solve_shifted(gram, factors * size_bound(moments) ** (p - 2), moments)[0]  # a ridge fit of like strength
    weights, rows = np.full(strengths.shape, np.nan), np.arange(count)
    for number in range(_MOST_STEPS):
        secants = factors * np.abs(w) ** (p - 2)  # the penalty's gradient over w
        curvatures = (p - 1) * secants
        step, pivots = _solve_shifted(gram, curvatures, _times(b - _times(w, A.mT), A) - secants * w)
        change = np.abs(step / w).max(axis=1)
        if number >= _WHOLE_STEPS:
            step *= np.where(change > 0.5, 0.5, 1.0)[:, None]

        growth = 1 + (p - 1) * (step / w)  # of |w|^(p−1)
        sizes = np.abs(np.where(curvatures > error_curvatures, w * np.abs(growth) ** (1 / (p - 1)), w + step))
        correlations = error_curvatures * (w + step) + secants * w * growth  # with each weight's partial residual
        w = np.copysign(np.minimum(sizes, size_bound(correlations)), correlations)

        is_open = change > _CONVERGED / max(p - 1, 1)
        if is_open.all():
            continue
        is_done = ~is_open & (pivots * pivots > _SOUND_PIVOT * (error_curvatures + curvatures)).all(axis=1)
        weights[rows[is_done]] = w[is_done]
        if not is_open.any():
            break
        rows, w, b, factors, error_curvatures = (each[is_open] for each in (rows, w, b, factors, error_curvatures))
        if A.ndim > 2:
            A, gram = A[is_open], gram[is_open]
    return weights


def _solve_shifted(gram: Array, shifts: Array, sides: Array) -> tuple[Array, Array]:
    """Return the solution of (gram + diag(shifts))·x = sides for each row, and its Cholesky factor's diagonal."""
    count, size = sides.shape
    systems = np.empty((count, size, size))
    systems[:] = gram
    diagonals = systems.reshape(count, -1)[:, :: size + 1]
    diagonals += shifts
    return solve_each(systems, sides), diagonals


def _times(rows: Array, matrices: Array) -> Array:
    """Return each row times the one matrix, or times its own."""
    return rows @ matrices if matrices.ndim == 2 else (rows[:, None] @ matrices)[:, 0]
