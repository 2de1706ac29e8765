"""Minimise ‖Aw − b‖² + λ·Σγ_q·(r·|w_q| + (1 − r)·w_q²) at many λ, by block principal pivoting.

Given its signs and zeros, a solution is one Cholesky solve. Each round solves with a guess at the signs, and then
changes all those that break the KKT conditions. A λ that does not settle, or would lose too many digits, gets NaN.

With X = A/√γ, v = √γ·w and α = λ(1 − r), the problem is ‖Xv − b‖² + α‖v‖² + 2Σ bound_q·|v_q|. The correlations
Xᵀ(b − Xv) − αv are ±bound where v is not zero, and within the bounds elsewhere. The primal form solves for the active
weights. The dual form, for more weights than rows, solves for u = (b − Xv)/α, whose system stays regular at λ = 0.
"""

import numpy as np
from scipy.linalg import blas, lapack

from regviz.model.arrays import EPS, Array, Indices, Mask
from regviz.model.solvers.linalg import SAME_VALUE, binary_unit, column_norms

BLOCK_ROUNDS = 4  # that change every wrong sign at once; that can cycle, so later rounds change fewer
MOST_ROUNDS = 40
CORRELATION_ROUNDING = 4 * EPS  # where X and b are about 1 long
_WORST_CONDITION = 1e8  # of XᵀX + αI, so that about eight digits are left
_DUAL_ROUNDS = 8  # at one λ; its warm start is close, so more would be cycling
_BACKWARD_ERROR = 1e-11  # a dual solution must be exact for outputs that differ from b by no more than this share


class PrimalPivoting:
    """The primal form, which takes every λ through each round together. X and b are scaled to about unit length."""

    def __init__(self, A: Array, b: Array, gamma: Array, l1_share: float, norms: Array, b_norm: float) -> None:
        """A has at least one column. Its rounding errors, and b's, are relative to `norms` and `b_norm`."""
        self._share, self._roots = l1_share, np.sqrt(gamma)
        self._unit, self.b_unit = binary_unit(float((norms / self._roots).max())), binary_unit(b_norm)
        self.X, self.b = A / self._roots / self._unit, b / self.b_unit
        self._gram, self._moments = self.X.T @ self.X, self.b @ self.X
        values, self._eigenvectors = np.linalg.eigh(self._gram)
        self._eigenvalues = values.clip(min=0)
        # The columns were about 1 long before any free weights were eliminated, and their rounding is relative to that.
        self.least_eigenvalue, self._scale = float(self._eigenvalues[0]), max(float(values[-1]), 1.0)

    @np.errstate(all="ignore")
    def weights(self, lambdas: Array) -> Array:
        """Return w at each λ, as λ × size."""
        return self.solutions(*self.strengths(lambdas)) * (self.b_unit / self._unit) / self._roots

    @property
    def least_lambda(self) -> float:
        """A λ from which the system is well conditioned, for r < 1. It is negative if every λ will do."""
        alpha = 2 * (self._scale / _WORST_CONDITION - self.least_eigenvalue)
        return alpha * self._unit * self._unit / (1 - self._share)

    def strengths(self, lambdas: Array) -> tuple[Array, Array]:
        """Return α at each λ, or NaN where XᵀX + αI is ill conditioned, and the bounds as λ × size."""
        scaled = lambdas / self._unit
        alphas = scaled * (1 - self._share) / self._unit
        alphas[~(self._scale + alphas < _WORST_CONDITION * (self.least_eigenvalue + alphas))] = np.nan
        return alphas, scaled[:, None] / self.b_unit * (self._share / 2) * self._roots

    def solutions(self, alphas: Array, bounds: Array) -> Array:
        """Return v for each of the `strengths`, as λ × size. The first guess is that ridge has the right signs."""
        v = np.full(bounds.shape, np.nan)
        is_empty = (np.abs(self._moments) * (1 - SAME_VALUE) <= bounds).all(axis=1)
        v[is_empty] = 0.0
        rows = np.flatnonzero(~is_empty & np.isfinite(alphas))
        signs, v[rows] = self._with_ridge_signs(alphas[rows, None], bounds[rows])
        is_right = _has_sign(v[rows], signs)
        is_open = (~is_right & (bounds[rows] > 0)).any(axis=1)
        rows = rows[is_open]
        v[rows] = self._pivoted((signs * is_right)[is_open], alphas[rows], bounds[rows])
        return v

    def hessian(self, active: Indices, alpha: float) -> Array:
        """Return XᵀX + αI over the active weights, in the order that LAPACK need not copy."""
        block = self._gram.take(active, 0).take(active, 1)
        block.ravel()[:: len(active) + 1] += alpha
        return block.T

    def _with_ridge_signs(self, alphas: Array, bounds: Array) -> tuple[Array, Array]:
        """Return ridge's signs, and v if they hold. One eigendecomposition serves every λ, with one refinement."""

        def solve(sides: Array) -> Array:
            return sides @ self._eigenvectors / (self._eigenvalues + alphas) @ self._eigenvectors.T

        signs = np.sign(solve(self._moments))
        v = solve(self._moments - bounds * signs)
        return signs, v + solve((self.b - v @ self.X.T) @ self.X - alphas * v - bounds * signs)

    def _pivoted(self, signs: Array, alphas: Array, bounds: Array) -> Array:
        """Return v from these guesses at its signs. After the block rounds, weights leave, or else one joins."""
        rows, solutions = np.arange(len(signs)), np.full(signs.shape, np.nan)
        for round_ in range(MOST_ROUNDS):
            if not len(rows):
                break
            v = self._with_signs(signs, alphas[rows], bounds[rows])
            correlations, is_inactive = self._moments - v @ self._gram, signs == 0
            excess = (np.abs(correlations) - bounds[rows]) * is_inactive
            is_leaving, is_joining = ~(_has_sign(v, signs) | is_inactive), excess > CORRELATION_ROUNDING
            is_open = (is_leaving | is_joining).any(axis=1)
            solutions[rows[~is_open]] = v[~is_open]
            if round_ >= BLOCK_ROUNDS:
                is_joining &= (excess == excess.max(axis=1, keepdims=True)) & ~is_leaving.any(axis=1, keepdims=True)
            signs = np.where(is_joining, np.sign(correlations), signs * ~is_leaving)
            rows, signs = rows[is_open], signs[is_open]
        return solutions

    def _with_signs(self, signs: Array, alphas: Array, bounds: Array) -> Array:
        """Return the v that meets the KKT equations of each row of signs."""
        v, sides = np.zeros(signs.shape), self._moments - bounds * signs
        for row, is_active, side, alpha in zip(v, signs != 0, sides, alphas.tolist(), strict=True):
            active = is_active.nonzero()[0]
            if len(active):
                row[active] = lapack.dposv(self.hessian(active, alpha), side[active], lower=True, overwrite_a=True)[1]
        return v


def _has_sign(v: Array, signs: Array) -> Mask:
    """Return where v has these signs by more than rounding, so that a zero is an exact one."""
    return v * signs > SAME_VALUE * np.abs(v).max(axis=1, keepdims=True, initial=0.0)


@np.errstate(all="ignore")
def dual_pivoting(A: Array, b: Array, gamma: Array, l1_share: float, lambdas: Array) -> Array:
    """Return w at each λ of a fine grid, as λ × size, for r < 1. A's rows are independent.

    Here v is a soft threshold of Xᵀu, at levels that do not depend on λ.
    """
    roots = np.sqrt(gamma)
    X, thresholds, alphas = A / roots, roots * (l1_share / (1 - l1_share) / 2), lambdas * (1 - l1_share)
    falling, duals = np.argsort(-alphas), np.empty((len(lambdas), len(X)))
    duals[falling] = _dual_solutions(np.asfortranarray(X), b, thresholds, alphas[falling])
    correlations = duals @ X
    v = correlations - correlations.clip(-thresholds, thresholds)
    errors = column_norms((b - v @ X.T - alphas[:, None] * duals).T)
    v[~(errors <= _BACKWARD_ERROR * column_norms(b))] = np.nan
    return v / roots


def _dual_solutions(X: Array, b: Array, thresholds: Array, alphas: Array) -> Array:
    """Return u at each falling α, as α × rows. Each warm start is extrapolated from the last two solutions.

    With the active columns S and their signs, (X_S·X_Sᵀ + αI)·u = b + X·(thresholds·signs).
    """
    rows, size = X.shape
    duals, side = np.full((len(alphas), rows), np.nan), b
    kernel, system = np.zeros((rows, rows), order="F"), np.empty((rows, rows), order="F")
    diagonal = system.T.ravel()[:: rows + 1]
    signs = previous = correlations = np.zeros(size)
    for place, alpha in enumerate(alphas.tolist()):
        previous, correlations = correlations, 2 * correlations - previous
        for round_ in range(_DUAL_ROUNDS):
            new_signs = np.copysign(np.abs(correlations) > thresholds, correlations, dtype=float)
            if changed := (new_signs != signs).nonzero()[0].tolist():
                for index in changed:
                    joins = abs(new_signs[index]) - abs(signs[index])
                    blas.dsyr(alpha=joins, x=X[:, index], lower=True, a=kernel, overwrite_a=True)
                signs, side = new_signs, b + X.dot(thresholds * new_signs)
            elif round_:
                break
            system[:] = kernel
            diagonal += alpha
            _, duals[place], failed = lapack.dposv(system, side, lower=True, overwrite_a=True)
            if failed:
                return duals
            correlations = duals[place].dot(X)
    return duals
