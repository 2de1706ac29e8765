"""Factorisations that stay accurate when columns differ in size by many orders of magnitude."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from regviz.model.arrays import EPS, Array

DEPENDENT = 64 * EPS  # a column with less than this share of itself left is a combination of the others


def column_norms(matrix: Array) -> Array:
    """Euclidean norms that neither overflow nor underflow."""
    return np.hypot.reduce(matrix, axis=0, initial=0.0)


def triangle(matrix: Array) -> Array:
    """R of the QR factorisation: the same least-squares problem in the fewest rows."""
    return np.asarray(np.linalg.qr(matrix, mode="r")) if len(matrix) > matrix.shape[1] else matrix


@dataclass(frozen=True)
class Svd:
    """matrix = left · diag(values) · rightᵀ, cut to its numerical rank."""

    left: Array
    values: Array
    right: Array
    smallest_pivot: float  # about 1 / the condition number with unit columns


def graded_svd(matrix: Array, norms: Array, max_rank: int) -> Svd:
    """The SVD with small singular values kept to high relative accuracy.

    The rank is judged with each column divided by its entry of `norms`, so units do not decide it.
    """
    rows, columns = matrix.shape
    empty = Svd(np.zeros((rows, 0)), np.zeros(0), np.zeros((columns, 0)), 1.0)
    if columns == 0:
        return empty
    norms = np.where(norms > 0, norms, 1.0)
    packed, order, reflectors, _, _ = lapack.dgeqp3(matrix / norms)
    pivots = np.abs(np.diagonal(packed))
    rank = min(int(np.count_nonzero(pivots > DEPENDENT)), max_rank)
    if rank <= 0:
        return empty
    basis = lapack.dorgqr(packed[:, :rank], reflectors[:rank])[0]
    upper = np.empty((rank, columns))
    upper[:, order - 1] = np.triu(packed[:rank])
    # Jacobi's method with full pivoting, no range restriction, no transposing and no perturbation.
    values, right, left, work, _, _ = lapack.dgejsv((upper * norms).T, joba=2, jobr=0, jobt=0, jobp=0)
    values = values * (work[0] / work[1])
    kept = values > 0
    return Svd((basis @ left)[:, kept], values[kept], right[:, kept], float(pivots[rank - 1]))
