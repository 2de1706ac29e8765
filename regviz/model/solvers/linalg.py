"""Factorisations that stay accurate when columns differ in size by many orders of magnitude."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.linalg import lapack

from regviz.model.arrays import EPS, Array, Indices

DEPENDENT = 64 * EPS  # a column with less than this share of itself left is a combination of the others
ROUNDING = 16 * EPS  # a generous bound on the relative error of a short sum or a projection
SAME_VALUE = 1e-13  # results of a whole solve that differ by a smaller share are equal, but for rounding
_LEAST_SQUARE = 1e-280  # a smaller sum of squares may have lost terms to underflow
_NARROW_SPECTRUM = 1e-4  # of the largest singular value; the usual SVD leaves twelve digits in any above it
_MANY_ENTRIES = 2000  # in a matrix; with fewer, the call costs more than the arithmetic
_MILD_INFLATION = 1e3  # of a variance; a factor from squared columns then has about twelve digits
_BLOCK_ROWS = 1024  # a block of rows stays in the processor's cache, which makes a tall QR two or three times faster


def column_norms(matrix: Array) -> Array:
    """Return the Euclidean norm of each column, or of a vector, with no overflow or underflow."""
    if matrix.size > _MANY_ENTRIES:  # plain squares are then many times quicker
        squares = np.einsum("i...,i...", matrix, matrix)
        if squares.min() > _LEAST_SQUARE and squares.max() < math.inf:
            return np.sqrt(squares)
    return np.hypot.reduce(matrix, axis=0, initial=0.0)


@lru_cache(maxsize=16)
def upper_mask(shape: tuple[int, ...]) -> Array:
    """Return a shared array of ones on and above the diagonal. Multiplying by it is quicker than `np.triu`."""
    return np.asfortranarray(np.triu(np.ones(shape)))


def triangle(matrix: Array) -> Array:
    """Return R of the QR factorisation, which is the same least-squares problem in at most as many rows as columns."""
    if len(matrix) > _BLOCK_ROWS and matrix.size:
        return triangle_with(matrix[:, :-1], matrix[:, -1])
    return _short_triangle(matrix)


def triangle_with(Z: Array, y: Array) -> Array:
    """Return `triangle` of [Z y]. A tall Z is not copied, but taken a block of rows at a time."""
    rows, columns = len(y), Z.shape[1] + 1
    if rows <= max(columns, _BLOCK_ROWS):
        return _short_triangle(np.column_stack([Z, y]))
    if (upper := _by_cholesky(Z, y)) is not None:
        return upper
    upper = np.zeros((columns, columns), order="F")
    for start in range(0, rows, _BLOCK_ROWS):
        block = np.column_stack([Z[start : start + _BLOCK_ROWS], y[start : start + _BLOCK_ROWS]])
        upper = lapack.dtpqrt(l=0, nb=min(16, columns), a=upper, b=block, overwrite_a=True)[0]
    return upper


@np.errstate(all="ignore")
def _by_cholesky(Z: Array, y: Array) -> Array | None:
    """Return R from the Gram matrix of [Z y], in a third of QR's time, or None if that would lose digits."""
    gram = np.zeros((Z.shape[1] + 1, Z.shape[1] + 1))
    gram[:-1, :-1], gram[:-1, -1], gram[-1, -1] = Z.T @ Z, y @ Z, y @ y
    upper, failed = lapack.dpotrf(gram)
    inverse, squares = lapack.dtrtri(upper)[0], gram.diagonal()
    is_accurate = squares.min() > _LEAST_SQUARE and (np.vecdot(inverse, inverse) * squares < _MILD_INFLATION).all()
    return upper if is_accurate and not failed else None


def _short_triangle(matrix: Array) -> Array:
    rows, columns = matrix.shape
    if not rows > columns > 0:
        return matrix[:columns]
    return lapack.dgeqrf(matrix, lwork=32 * columns)[0][:columns] * upper_mask((columns, columns))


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
        """Return the independent columns, the rest, and R for the unit columns in that order, as rank × columns."""
        order = self._order - 1
        return order[: self.rank], order[self.rank :], np.triu(self._packed[: self.rank])

    def span(self) -> Array:
        """Return orthonormal columns that span the matrix's, as rows × rank. The rank must be positive."""
        return lapack.dorgqr(self._packed[:, : self.rank], self._reflectors[: self.rank])[0]

    def svd(self, scales: Array | float = 1.0) -> Svd:
        """Return the SVD of the columns times `scales`, with small singular values kept to high relative accuracy."""
        (rows, columns), rank = self._shape, self.rank
        if rank == 0:
            return Svd(np.zeros((rows, 0)), np.zeros(0), np.zeros((columns, 0)))
        upper = np.empty((rank, columns))
        upper[:, self._order - 1] = np.triu(self._packed[:rank])
        right, values, left = _accurate_svd((upper * (self._norms * scales)).T, self.smallest_pivot)
        kept = values > 0
        return Svd((self.span() @ left)[:, kept], values[kept], right[:, kept])


def _accurate_svd(tall: Array, smallest_pivot: float) -> tuple[Array, Array, Array]:
    """Return U, s and V. Jacobi's method keeps the digits of a small s, but is three times slower than the usual."""
    if tall.size > _MANY_ENTRIES and smallest_pivot > _NARROW_SPECTRUM:
        left, values, right, failed = lapack.dgesdd(tall, full_matrices=False)
        if not failed and values[-1] > _NARROW_SPECTRUM * values[0]:
            return left, values, right.T
    # With full pivoting, no range restriction, no transposing and no perturbation.
    values, left, right, work, _, _ = lapack.dgejsv(tall, joba=2, jobr=0, jobt=0, jobp=0)
    return left, values * (work[0] / work[1]), right


def graded_svd(matrix: Array) -> Svd:
    """Return the SVD of a matrix whose columns may differ in size by many orders of magnitude."""
    return RankRevealed(matrix, column_norms(matrix), len(matrix)).svd()


def mean_square(residuals: Array, count: int) -> Array:
    """Return Σ residuals² / count along the last axis. A sum too large for a float is infinite."""
    with np.errstate(over="ignore", invalid="ignore"):
        return np.einsum("...i,...i", residuals, residuals / count)


def binary_unit(value: float) -> float:
    """Return a power of two near `value`. Dividing by it rescales without rounding."""
    return math.ldexp(1.0, math.frexp(value)[1])


def solve_each(systems: Array, sides: Array) -> Array:
    """Return the solutions of a stack of positive definite systems, shaped like `sides`, or NaN where one is not.

    Each system has one side, or rows of them, and is left holding its Cholesky factor in its lower triangle.
    """
    solutions = sides.copy()
    for system, solution in zip(np.ascontiguousarray(systems).mT, solutions, strict=True):
        if lapack.dposv(system, solution.T, overwrite_a=True, overwrite_b=True)[2]:  # both are in LAPACK's order
            solution[:] = np.nan
    return solutions
