"""L1 and the elastic net at many λ at once, or with each row left out, where the columns are well conditioned.

Given its signs and zeros, a solution is one linear solve. Guesses at the signs are mended until the optimality
conditions hold. What does not get there, or would lose too many digits in XᵀX, is NaN, and is left to the QR solvers.
"""

import numpy as np
from scipy.linalg import lapack

from regviz.model.arrays import Array, Indices, Mask
from regviz.model.fitting.least_squares import Problem
from regviz.model.jobs import Report
from regviz.model.penalties.omissions import BOLD_ROUNDS, ROUNDS, SLACK, Omissions
from regviz.model.solvers.linalg import binary_unit

FEW_WEIGHTS = 16  # with no more, walking a whole path is as quick as pivoting
_WORST_CONDITION = 1e8  # of XᵀX + αI, so at least about eight digits are left
_GUESSING_STEPS = 16


def _has_sign(v: Array, signs: Array) -> Mask:
    """By more than rounding, so that a zero is an exact one."""
    return v * signs > 1e-13 * np.abs(v).max(axis=1, keepdims=True, initial=0.0)


class Pivoting:
    """Minimises ‖Xv − b‖² + α‖v‖² + 2Σ bound_q·|v_q|, where v is √γ·w in units that keep X and b near 1.

    The pulls Xᵀ(b − Xv) − αv are ±bound where v is not zero, and within the bounds elsewhere.
    """

    def __init__(self, problem: Problem, l1_share: float) -> None:
        self._problem, self._share, self._roots = problem, l1_share, np.sqrt(problem.factors)
        self._unit = binary_unit(float((problem.norms / self._roots).max(initial=0.0)))
        self._y_unit = binary_unit(problem.y_norm)
        self._X, self._b = problem.columns / self._roots / self._unit, problem.target / self._y_unit
        self._gram, self._first_pulls = self._X.T @ self._X, self._b @ self._X
        values, self._directions = np.linalg.eigh(self._gram)
        self._values = values.clip(min=0)
        is_trusted = problem.floor(0.0) == 0 and len(values) > 0
        self._least, self._most = (float(self._values[end]) if is_trusted else np.nan for end in (0, -1))

    def _strengths(self, lambdas: Array) -> tuple[Array, Array]:
        """α as a column, and a row of bounds for each λ. α is NaN where XᵀX + αI is ill conditioned."""
        scaled = lambdas[:, None] / self._unit
        alphas = scaled * (1 - self._share) / self._unit
        # The columns were about 1 long before the free weights took their part, and their rounding is relative to that.
        alphas[~(np.maximum(self._most, 1.0) + alphas < _WORST_CONDITION * (self._least + alphas))] = np.nan
        return alphas, scaled / self._y_unit * (self._share / 2) * self._roots

    @np.errstate(all="ignore")
    def weights(self, lambdas: Array) -> Array:
        """A row of penalized weights for each λ."""
        return self._solutions(*self._strengths(lambdas)) * (self._y_unit / self._unit) / self._roots

    def nearest_weights(self, lam: float) -> Array:
        """At the elastic net's least λ from this one up that is well conditioned."""
        least = (
            2 * (max(self._most, 1.0) / _WORST_CONDITION - self._least) * self._unit * self._unit / (1 - self._share)
        )
        return self.weights(np.array([max(lam, least)]))[0]

    def _solutions(self, alphas: Array, bounds: Array) -> Array:
        v = np.full(bounds.shape, np.nan)
        is_empty = (np.abs(self._first_pulls) * (1 - 1e-13) <= bounds).all(axis=1)
        v[is_empty] = 0.0
        rows = np.flatnonzero(~is_empty & np.isfinite(alphas[:, 0]))
        signs, v[rows] = self._without_zeros(alphas[rows], bounds[rows])
        is_wrong = ~_has_sign(v[rows], signs)
        is_open = (is_wrong & (bounds[rows] > 0)).any(axis=1)
        rows, start = rows[is_open], np.where(is_wrong, 0.0, v[rows])[is_open]
        if len(rows):
            alphas, bounds = alphas[rows], bounds[rows]
            v[rows] = self._mended(np.sign(self._guesses(start, alphas, bounds)), alphas[:, 0], bounds)
        return v

    def _mended(self, signs: Array, alphas: Array, bounds: Array) -> Array:
        """At first every wrong sign is changed at once. That can cycle, so later a round drops weights or adds one."""
        rows, solutions = np.arange(len(signs)), np.full(signs.shape, np.nan)
        for round_ in range(ROUNDS):
            v = self._with_signs(signs, alphas[rows], bounds[rows])
            pulls, is_zero = self._first_pulls - v @ self._gram, signs == 0
            excess = (np.abs(pulls) - bounds[rows]) * is_zero
            is_leaving, is_joining = ~(_has_sign(v, signs) | is_zero), excess > SLACK
            is_open = (is_leaving | is_joining).any(axis=1)
            solutions[rows[~is_open]] = v[~is_open]
            if not is_open.any():
                break
            if round_ >= BOLD_ROUNDS:
                is_joining &= (excess == excess.max(axis=1, keepdims=True)) & ~is_leaving.any(axis=1, keepdims=True)
            rows, signs = rows[is_open], np.where(is_joining, np.sign(pulls), signs * ~is_leaving)[is_open]
        return solutions

    def _without_zeros(self, alphas: Array, bounds: Array) -> tuple[Array, Array]:
        """L2's signs, and the solutions if they hold. One factorisation serves every λ."""

        def solve(pulls: Array) -> Array:
            return pulls @ self._directions / (self._values + alphas) @ self._directions.T

        signs = np.sign(solve(self._first_pulls))
        v = solve(self._first_pulls - bounds * signs)
        return signs, v + solve((self._b - v @ self._X.T) @ self._X - alphas * v - bounds * signs)

    def _guesses(self, v: Array, alphas: Array, bounds: Array) -> Array:
        """A few accelerated proximal steps find most of the signs, for less than one round of solving costs."""
        rate = 1 / self._most
        root = np.sqrt((self._least + alphas) / (self._most + alphas)).clip(min=0.1)
        momentum, shrink, high = (1 - root) / (1 + root), 1 / (1 + rate * alphas), rate * bounds
        step, push, low, ahead = np.eye(len(self._gram)) - rate * self._gram, rate * self._first_pulls, -high, v
        for _ in range(_GUESSING_STEPS):
            moved = ahead @ step + push
            last, v = v, (moved - np.minimum(np.maximum(moved, low), high)) * shrink
            ahead = v + momentum * (v - last)
        return v

    def _with_signs(self, signs: Array, alphas: Array, bounds: Array) -> Array:
        v, sides = np.zeros(signs.shape), self._first_pulls - bounds * signs
        for row, is_active, side, alpha in zip(v, signs != 0, sides, alphas.tolist(), strict=True):
            active = is_active.nonzero()[0]
            if len(active):
                row[active] = lapack.dposv(self._system(active, alpha), side[active], 1, 1, 1)[1]
        return v

    def _system(self, active: Indices, alpha: float) -> Array:
        system = self._gram.take(active, 0).take(active, 1)
        if alpha:
            system.ravel()[:: len(active) + 1] += alpha
        return system.T  # the same matrix, in the order that LAPACK need not copy

    @np.errstate(all="ignore")
    def left_out(self, lambdas: Array, report: Report) -> Array:
        """The residual of each row (down) left out at each λ (across). The problem must have all its rows."""
        alphas, bounds = self._strengths(lambdas)
        X, free = self._X, self._problem.free.left
        spare, residuals = 1 - np.vecdot(free, free), np.full((len(lambdas), len(X)), np.nan)
        omissions, last = None, None
        for index, v in enumerate(self._solutions(alphas, bounds)):
            report(index / len(lambdas))
            alpha = float(alphas[index, 0])
            if np.isfinite(v).all() and np.isfinite(alpha):
                key = (v != 0).tobytes(), self._least + alpha if v.any() else 0.0
                if omissions is None or key != last:
                    omissions, last = Omissions(X, spare, self._system(np.arange(len(v)), alpha), v != 0), key
                residuals[index] = omissions.residuals(v, self._b - X @ v, bounds[index])
        return residuals.T * self._y_unit
