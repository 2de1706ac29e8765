"""A QR factorisation of some of a matrix's columns, updated as columns join them and leave.

An update costs O(size²), where a fresh factorisation costs O(size³).
"""

import math

import numpy as np
from scipy.linalg import blas, lapack

from regviz.model.arrays import Array
from regviz.model.solvers.linalg import column_norms, upper_mask

_COLUMNS_A_REMOVAL = 32  # removals add rounding, so it starts afresh after one for each so many columns


class UpdatedQR:
    """`rotated` is Qᵀ·matrix, where Q makes the `active` columns upper triangular in their order."""

    def __init__(self, matrix: Array, active: list[int]) -> None:
        self._matrix, self.active = matrix, active
        self._factorise()

    def _factorise(self) -> None:
        order = [*self.active, *sorted(set(range(self._matrix.shape[1])).difference(self.active))]
        self.rotated, self._removals = np.empty(self._matrix.shape), 0
        self.rotated[:, order] = lapack.dgeqrf(self._matrix.take(order, axis=1))[0] * upper_mask(self._matrix.shape)

    def append(self, column: int) -> None:
        """Make a column active by one Householder reflection. It must lie outside the span of the others."""
        _reflect(self.rotated[len(self.active) :], column)
        self.active.append(column)

    def with_sum(self, column: int, shares: Array) -> Array:
        """Return what `rotated` would be if this column were appended, as the sum of those before it times `shares`."""
        rotated = self.rotated.copy()
        rotated[:, column] = rotated[:, :column] @ shares
        _reflect(rotated[len(self.active) :], column)
        return rotated

    def remove(self, column: int) -> None:
        """Make a column inactive. Givens rotations bring the later ones back to a triangle."""
        place = self.active.index(column)
        del self.active[place]
        self._removals += 1
        if self._removals * _COLUMNS_A_REMOVAL > self._matrix.shape[1]:
            self._factorise()
            return
        for row, later in enumerate(self.active[place:], place):
            upper, lower = self.rotated[row], self.rotated[row + 1]
            cosine, sine, _ = lapack.dlartg(upper[later], lower[later])
            blas.drot(upper, lower, cosine, sine, overwrite_x=True, overwrite_y=True)
            lower[later] = 0.0


def _reflect(rows: Array, column: int) -> None:
    """Reflect the rows in place, so that this column is 0 in all but the first."""
    first = rows[0, column]
    pivot = -math.copysign(column_norms(rows[:, column]), first)
    if not pivot:
        return
    normal = rows[:, column] / (first - pivot)
    normal[0] = 1.0
    blas.dger(alpha=(first - pivot) / pivot, x=normal.dot(rows), y=normal, a=rows.T, overwrite_a=True)
    rows[0, column], rows[1:, column] = pivot, 0.0
