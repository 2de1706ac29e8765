"""The trace and the diagonal of the hat matrix X(XᵀX + I)⁻¹Xᵀ for many scalings of X's columns, by Cholesky's method.

That is quicker than an SVD for each, and unharmed by very unequal scales.
"""

import numpy as np
from scipy.linalg import lapack

from regviz.model.arrays import Array

_WORST_INFLATION = 1e5  # of a variance; an inverse from squared columns then has about ten digits


def _inverse_factors(grams: Array) -> Array:
    """Return, for each G of a stack, the inverse of the lower Cholesky factor of G + I, or NaN."""
    factors = np.ascontiguousarray(grams + np.eye(grams.shape[-1]))
    for upper in factors.mT:  # in LAPACK's order, so both calls work in place
        if lapack.dpotrf(upper, clean=True, overwrite_a=True)[1] or lapack.dtrtri(upper, overwrite_c=True)[1]:
            upper[:] = np.nan
    return factors


@np.errstate(all="ignore")
def hat_diagonals(columns: Array, scales: Array) -> Array:
    """Return the leverages under each row of `scales`, as scalings × rows. Nearly dependent columns blur them."""
    inverses = _inverse_factors(columns.T @ columns * scales[:, None] * scales[..., None])
    inverses *= scales[:, None]
    outer_products = np.einsum("ni,nj->nij", columns, columns).reshape(len(columns), -1)
    return (inverses.mT @ inverses).reshape(len(scales), -1) @ outer_products.T


@np.errstate(all="ignore")
def hat_traces(columns: Array, scales: Array, rank: int) -> Array:
    """Return the trace under each row of `scales`: Σ s²/(s² + 1) over the singular values of the scaled columns.

    Where squaring them would lose digits, it takes the SVD after all.
    """
    grams = columns.T @ columns * scales[:, None] * scales[..., None]
    inverses = _inverse_factors(grams)
    inflations = np.einsum("kij,kij->kj", inverses, inverses) * (grams.diagonal(0, 1, 2) + 1)
    traces = np.einsum("kij,kij->k", inverses @ grams, inverses)
    is_doubtful = ~(inflations < _WORST_INFLATION).all(axis=1)
    if is_doubtful.any():
        s = np.linalg.svd(np.nan_to_num(columns * scales[is_doubtful, None]), compute_uv=False)[:, :rank]
        traces[is_doubtful] = np.sum(1 / (1 + 1 / (s * s)), axis=1)
    return traces
