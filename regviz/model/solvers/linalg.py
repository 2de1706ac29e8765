"""Factorisations that stay accurate when columns differ in size by many orders of magnitude."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.linalg import lapack

from regviz.model.arrays import EPS, Array, Indices

DEPENDENT = 64 * EPS  # a column with less than this share of itself left is a combination of the others
_WORST_INFLATION = 1e5  # of a variance; an inverse from squared columns then has about ten digits
_MILD_INFLATION = 1e3  # and with less, about twelve
_TINY = 1e-280  # a smaller sum of squares may have lost terms to underflow
_FEW_CELLS = 1000  # with more, plain squares are quicker than hypot, even with a check of their range
_BLOCK_ROWS = 1024  # a block of rows stays in the processor's cache, which makes a tall QR two or three times faster


def column_norms(matrix: Array) -> Array:
    """Euclidean norms that neither overflow nor underflow."""
    if matrix.size > _FEW_CELLS:
        squares = np.einsum("i...,i...->...", matrix, matrix)  # which raises no warning
        if squares.min() > _TINY and squares.max() < math.inf:
            return np.sqrt(squares)
    return np.hypot.reduce(matrix, axis=0, initial=0.0)


@lru_cache(maxsize=16)
def upper_mask(shape: tuple[int, ...]) -> Array:
    return np.asfortranarray(np.triu(np.ones(shape)))


def triangle(matrix: Array) -> Array:
    """R of the QR factorisation: the same least-squares problem in the fewest rows."""
    if len(matrix) > _BLOCK_ROWS and matrix.size:
        return triangle_with(matrix[:, :-1], matrix[:, -1])
    return _short_triangle(matrix)


def triangle_with(Z: Array, y: Array) -> Array:
    """`triangle` of [Z y]. A tall one is not copied, and if it is well conditioned Cholesky's method serves."""
    rows, columns = len(y), Z.shape[1] + 1
    if rows <= max(columns, _BLOCK_ROWS):
        return _short_triangle(np.column_stack([Z, y]))
    gram = np.zeros((columns, columns))
    with np.errstate(all="ignore"):
        gram[:-1, :-1], gram[:-1, -1], gram[-1, -1] = Z.T @ Z, y @ Z, y @ y
        upper, failed = lapack.dpotrf(gram)
        inverse, squares = lapack.dtrtri(upper)[0], gram.diagonal()
        if not failed and squares.min() > _TINY and (np.vecdot(inverse, inverse) * squares < _MILD_INFLATION).all():
            return upper
    upper = np.zeros((columns, columns), order="F")
    for start in range(0, rows, _BLOCK_ROWS):
        block = np.column_stack([Z[start : start + _BLOCK_ROWS], y[start : start + _BLOCK_ROWS]])
        upper = lapack.dtpqrt(0, min(16, columns), upper, block, overwrite_a=True)[0]
    return upper


def _short_triangle(matrix: Array) -> Array:
    rows, columns = matrix.shape
    if not rows > columns > 0:
        return matrix[:columns]
    return lapack.dgeqrf(matrix, 32 * columns)[0][:columns] * upper_mask((columns, columns))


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

    def span(self) -> Array:
        """Orthonormal columns that span the matrix's. The rank must be positive."""
        return lapack.dorgqr(self._packed[:, : self.rank], self._reflectors[: self.rank])[0]

    def svd(self, scales: Array | float = 1.0) -> Svd:
        """Of the columns times `scales`, with small singular values kept to high relative accuracy."""
        (rows, columns), rank = self._shape, self.rank
        if rank == 0:
            return Svd(np.zeros((rows, 0)), np.zeros(0), np.zeros((columns, 0)))
        upper = np.empty((rank, columns))
        upper[:, self._order - 1] = np.triu(self._packed[:rank])
        # Jacobi's method with full pivoting, no range restriction, no transposing and no perturbation.
        graded = (upper * (self._norms * scales)).T
        values, right, left, work, _, _ = lapack.dgejsv(graded, joba=2, jobr=0, jobt=0, jobp=0)
        values = values * (work[0] / work[1])
        kept = values > 0
        return Svd((self.span() @ left)[:, kept], values[kept], right[:, kept])


def graded_svd(matrix: Array) -> Svd:
    return RankRevealed(matrix, column_norms(matrix), len(matrix)).svd()


def mean_square(residuals: Array, count: int) -> Array:
    """Σ residuals² / count along the last axis. A sum too large for a float is infinite."""
    with np.errstate(over="ignore", invalid="ignore"):
        return np.einsum("...i,...i", residuals, residuals / count)


def binary_unit(value: float) -> float:
    """A power of two near `value`: dividing by it rescales without rounding."""
    return math.ldexp(1.0, math.frexp(value)[1])


def solve_each(systems: Array, sides: Array) -> Array:
    """A stack of positive definite systems. Each is left holding its Cholesky factor in its lower triangle.

    Each has one side, or rows of them. One that is not positive definite gives NaN.
    """
    solutions = sides.copy()
    for system, solution in zip(np.ascontiguousarray(systems).mT, solutions, strict=True):
        if lapack.dposv(system, solution.T, 0, 1, 1)[2]:  # in place, since both are in LAPACK's order
            solution[:] = np.nan
    return solutions


def _inverse_roots(grams: Array) -> Array:
    """For each G, the inverse of the lower Cholesky factor of G + I, or NaN."""
    roots = np.ascontiguousarray(grams + np.eye(grams.shape[-1]))
    for root in roots.mT:  # in place
        if lapack.dpotrf(root, 0, 1, 1)[1] or lapack.dtrtri(root, 0, 0, 1)[1]:
            root[:] = np.nan
    return roots


@np.errstate(all="ignore")
def hat_diagonals(columns: Array, scales: Array) -> Array:
    """The leverages that add up to `hat_traces`, as scales × rows. Nearly dependent columns leave them few digits."""
    roots = _inverse_roots(columns.T @ columns * scales[:, None] * scales[..., None])
    roots *= scales[:, None]
    products = np.einsum("ni,nj->nij", columns, columns).reshape(len(columns), -1)
    return (roots.mT @ roots).reshape(len(scales), -1) @ products.T


@np.errstate(all="ignore")
def hat_traces(columns: Array, scales: Array, rank: int) -> Array:
    """Σ s²/(s² + 1) over the singular values of the columns times each row of `scales`.

    That is tr (G + I)⁻¹G for their Gram matrix G. It is quicker than an SVD, and unharmed by very unequal scales.
    """
    grams = columns.T @ columns * scales[:, None] * scales[..., None]
    roots = _inverse_roots(grams)
    inflations = np.einsum("kij,kij->kj", roots, roots) * (grams.diagonal(0, 1, 2) + 1)
    traces = np.einsum("kij,kij->k", roots @ grams, roots)
    if (is_open := ~(inflations < _WORST_INFLATION).all(axis=1)).any():
        s = np.linalg.svd(np.nan_to_num(columns * scales[is_open, None]), compute_uv=False)[:, :rank]
        traces[is_open] = np.sum(1 / (1 + 1 / (s * s)), axis=1)
    return traces
