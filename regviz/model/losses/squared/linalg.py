"""Factorisations that stay accurate when columns differ in size by many orders of magnitude."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from regviz.model.arrays import EPS, Array, Indices

DEPENDENT = 64 * EPS  # a column with less than this share of itself left is a combination of the others
_BLOCK_ROWS = 1024  # a block of rows stays in the processor's cache, which makes a tall QR two or three times faster


def column_norms(matrix: Array) -> Array:
    """Euclidean norms that neither overflow nor underflow."""
    return np.hypot.reduce(matrix, axis=0, initial=0.0)


def triangle(matrix: Array) -> Array:
    """R of the QR factorisation: the same least-squares problem in the fewest rows."""
    rows, columns = matrix.shape
    if rows <= max(columns, _BLOCK_ROWS) or not columns:
        return np.asarray(np.linalg.qr(matrix, mode="r")) if rows > columns else matrix
    upper = np.zeros((columns, columns), order="F")
    for start in range(0, rows, _BLOCK_ROWS):
        upper = lapack.dtpqrt(0, min(16, columns), upper, matrix[start : start + _BLOCK_ROWS], overwrite_a=True)[0]
    return upper


@dataclass(frozen=True)
class Svd:
    """matrix = left · diag(values) · rightᵀ, cut to its numerical rank."""

    left: Array
    values: Array
    right: Array


class RankRevealed:
    """A pivoted QR factorisation. Each column is divided by its entry of `norms`, so units do not decide the rank."""

    def __init__(self, matrix: Array, norms: Array, max_rank: int) -> None:
        self._shape, self.rank = matrix.shape, 0
        self.smallest_pivot = 1.0  # about 1 / the condition number with unit columns
        if matrix.size:
            self._norms = norms + (norms == 0)
            self._packed, self._order, self._reflectors, _, _ = lapack.dgeqp3(matrix / self._norms)
            pivots = [abs(pivot) for pivot in self._packed.diagonal().tolist()]
            self.rank = max(min(sum(pivot > DEPENDENT for pivot in pivots), max_rank), 0)
            self.smallest_pivot = min(pivots[: self.rank], default=1.0)

    def split(self) -> tuple[Indices, Indices, Array]:
        """The independent columns, the rest, and the rows of R for the unit columns in that order."""
        order = self._order - 1
        return order[: self.rank], order[self.rank :], np.triu(self._packed[: self.rank])

    def svd(self, scales: Array | float = 1.0) -> Svd:
        """Of the columns times `scales`, with small singular values kept to high relative accuracy."""
        (rows, columns), rank = self._shape, self.rank
        if rank == 0:
            return Svd(np.zeros((rows, 0)), np.zeros(0), np.zeros((columns, 0)))
        basis = lapack.dorgqr(self._packed[:, :rank], self._reflectors[:rank])[0]
        upper = np.empty((rank, columns))
        upper[:, self._order - 1] = np.triu(self._packed[:rank])
        # Jacobi's method with full pivoting, no range restriction, no transposing and no perturbation.
        graded = (upper * (self._norms * scales)).T
        values, right, left, work, _, _ = lapack.dgejsv(graded, joba=2, jobr=0, jobt=0, jobp=0)
        values = values * (work[0] / work[1])
        kept = values > 0
        return Svd((basis @ left)[:, kept], values[kept], right[:, kept])


def graded_svd(matrix: Array) -> Svd:
    return RankRevealed(matrix, column_norms(matrix), len(matrix)).svd()


def mean_square(residuals: Array, count: int) -> Array:
    """Σ residuals² / count along the last axis. A sum too large for a float is infinite."""
    with np.errstate(over="ignore", invalid="ignore"):
        return np.einsum("...i,...i", residuals, residuals / count)


def binary_unit(value: float) -> float:
    """A power of two near `value`: dividing by it rescales without rounding."""
    return math.ldexp(1.0, math.frexp(value)[1])
