"""The elastic net down a fine grid of λ, with more weights than independent rows.

Let α = λ(1 − r) and X = Z/√γ, and let u be the residual over α. Then √γ·w is a soft threshold of Xᵀu, at levels that do
not depend on λ. Given the signs, u solves a system with a row for each point, which stays regular down to λ = 0.
"""

import numpy as np
from scipy.linalg import blas, lapack

from regviz.model.arrays import Array
from regviz.model.fitting.least_squares import Problem
from regviz.model.solvers.linalg import column_norms

_ROUNDS = 8  # of mending the signs at one λ
_QUIET = 16  # values of λ with the same signs, after which the rest are tried at once
_TOLERANCE = 1e-11  # a solution is the exact one for outputs that differ by no more than this share


@np.errstate(all="ignore")
def dual_weights(problem: Problem, l1_share: float, lambdas: Array) -> Array:
    """A row of penalized weights for each λ, or NaN where the signs cycle or digits are lost."""
    span, roots = problem.span, np.sqrt(problem.factors)
    X, b = span.T @ problem.columns / roots, problem.target @ span
    levels, alphas = roots * (l1_share / (1 - l1_share) / 2), lambdas * (1 - l1_share)
    falling, duals = np.argsort(-alphas), np.empty((len(lambdas), len(X)))
    duals[falling] = _followed(np.asfortranarray(X), b, levels, alphas[falling])
    pulls = duals @ X
    v = pulls - pulls.clip(-levels, levels)
    v[~(column_norms((b - v @ X.T - alphas[:, None] * duals).T) <= _TOLERANCE * column_norms(b))] = np.nan
    return v / roots


def _followed(X: Array, b: Array, levels: Array, alphas: Array) -> Array:
    """u at each of the falling α. The signs are guessed from the last two solutions."""
    duals, rows = np.full((len(alphas), len(X)), np.nan), len(X)
    kernel, system = np.zeros((rows, rows), order="F"), np.empty((rows, rows), order="F")
    diagonal, side, pushes = system.T.ravel()[:: rows + 1], b, X * levels
    signs = last = pulls = np.zeros(len(levels))
    last_change = 0
    for place, alpha in enumerate(alphas.tolist()):
        last, pulls = pulls, pulls + pulls - last
        for round_ in range(_ROUNDS):
            mended = _signs(pulls, levels)
            if changed := (mended != signs).nonzero()[0].tolist():
                for index in changed:  # the lower triangle gains or loses a column's square, in place
                    blas.dsyr(abs(mended[index]) - abs(signs[index]), X[:, index], 1, 1, 0, rows, kernel, 1)
                signs, side, last_change = mended, b + pushes.dot(mended), place
            elif round_:
                break
            system[:] = kernel
            diagonal += alpha
            _, duals[place], failed = lapack.dposv(system, side, 1, 1)
            if failed:
                return duals
            pulls = duals[place].dot(X)
        if place == last_change + _QUIET and np.count_nonzero(signs) >= rows:  # these signs may hold to the end
            values, vectors = np.linalg.eigh(kernel)
            duals[place:] = side @ vectors / (values + alphas[place:, None]) @ vectors.T
            if (_signs(duals[place:] @ X, levels) == signs).all():
                break
    return duals


def _signs(pulls: Array, levels: Array) -> Array:
    return np.copysign(np.abs(pulls) > levels, pulls, dtype=float)
