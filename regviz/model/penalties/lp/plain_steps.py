"""Minimise ‖Aw − b‖² + Σ prices·|w|^p for p > 1 by plain Newton steps, for many problems at once.

A weight that the penalty holds more firmly than the data do takes its step in |w|^(p−1), where its optimality condition
is nearly linear. Nothing makes a step go down, so a row may not settle. It is then NaN, and is left to `smooth`.
"""

import numpy as np

from regviz.model.arrays import Array
from regviz.model.solvers.linalg import binary_unit, solve_each

_BOLD_STEPS, _STEPS = 4, 20
_SETTLED = 1e-7  # a step of this relative size leaves an error of about its square
_SOUND_PIVOT = 1e-8  # of a Cholesky factor, squared, as a share of the diagonal


@np.errstate(all="ignore")
def plain_steps(A: Array, b: Array, prices: Array, p: float) -> Array:
    """A row of weights for each row of `prices`. There is one `A` and one `b`, or one for each."""
    count, size = prices.shape
    unit = binary_unit(float(np.abs(b).max()))  # of the residuals, so that their squares stay in range
    A, b, prices = A / unit, b / unit, prices / unit / unit
    gram, b = A.mT @ A, np.broadcast_to(b, (count, A.shape[-2]))
    firmness, charges = np.broadcast_to(gram.diagonal(0, -2, -1), prices.shape), prices * (p / 2)

    def solve(stiffness: Array, pulls: Array) -> tuple[Array, Array]:
        systems = np.empty((len(pulls), size, size))
        systems[:] = gram
        pivots = systems.reshape(len(pulls), -1)[:, :: size + 1]
        pivots += stiffness
        return solve_each(systems, pulls), pivots

    def most(pulls: Array) -> Array:
        """The size at which the data alone, or the penalty alone, would balance such a pull on one weight."""
        return np.minimum(np.abs(pulls) / firmness, (np.abs(pulls) / charges) ** (1 / (p - 1)))

    # The start is a ridge solution, as stiff as the cost is at about the size that each weight would have alone.
    pulls = _times(b, A)
    w = solve(charges * most(pulls) ** (p - 2), pulls)[0]
    weights, rows = np.full(prices.shape, np.nan), np.arange(count)
    for step in range(_STEPS):
        chords = charges * np.abs(w) ** (p - 2)
        stiffness = (p - 1) * chords
        steps, pivots = solve(stiffness, _times(b - _times(w, A.mT), A) - chords * w)
        shares = steps / w
        change = np.abs(shares).max(axis=1)
        if step >= _BOLD_STEPS:  # whole steps can cycle
            lengths = np.where(change > 0.5, 0.5, 1.0)[:, None]
            steps, shares = lengths * steps, lengths * shares
        growth = 1 + (p - 1) * shares
        pulls = firmness * (w + steps) + chords * w * growth
        sizes = np.abs(np.where(stiffness > firmness, w * np.abs(growth) ** (1 / (p - 1)), w + steps))
        w = np.copysign(np.minimum(sizes, most(pulls)), pulls)
        is_open = change > _SETTLED / max(p - 1, 1)
        if not is_open.all():
            is_done = ~is_open & (pivots * pivots > _SOUND_PIVOT * (firmness + stiffness)).all(axis=1)
            weights[rows[is_done]] = w[is_done]
            if not is_open.any():
                break
            rows, w, b, charges, firmness = (each[is_open] for each in (rows, w, b, charges, firmness))
            A, gram = (A, gram) if A.ndim == 2 else (A[is_open], gram[is_open])
    return weights


def _times(rows: Array, matrices: Array) -> Array:
    """Each row times the one matrix, or its own."""
    return rows @ matrices if matrices.ndim == 2 else (rows[:, None] @ matrices)[:, 0]
