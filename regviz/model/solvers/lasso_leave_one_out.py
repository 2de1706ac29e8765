"""Exact leave-one-out residuals for the lasso and the elastic net, by principal pivoting from the fit to all the rows.

Leaving a row out is the same as lowering its y until it has no residual, and that amount is its left-out residual.
While the signs hold it is r_i/(1 − h_ii), with h the leverage under the active weights. Where they do not, they are
pivoted as in `block_pivoting`, whose units and names this file shares.

As in the simplex method, each weight has a basic and a nonbasic variable: its value and its correlation if it is
active, and the reverse if it is zero. The basic variables are linear in y and in the nonbasic ones, so trying other
signs takes a system only as large as the number of signs that differ.
"""

from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from regviz.model.arrays import Array, Indices, Mask
from regviz.model.jobs import Report
from regviz.model.solvers.block_pivoting import BLOCK_ROUNDS, CORRELATION_ROUNDING, MOST_ROUNDS, PrimalPivoting

Signs = NDArray[np.int8]

_LEAST_SPARE = 1e-4  # of 1 − h_ii, by which a residual and its rounding error are divided
_CELLS_A_CHUNK = 40_000  # few enough to stay in the processor's cache


@np.errstate(all="ignore")
def left_out_residuals(pivoting: PrimalPivoting, free_leverages: Array, lambdas: Array, report: Report) -> Array:
    """Return each row's residual when it is left out, as rows × λ, with NaN where that takes a refit.

    `free_leverages` holds each row's leverage under the unpenalized weights, which have been eliminated.
    """
    alphas, bounds = pivoting.strengths(lambdas)
    X, residuals = pivoting.X, np.full((len(lambdas), len(pivoting.X)), np.nan)
    tableau, tableau_key = None, None
    for index, (v, alpha) in enumerate(zip(pivoting.solutions(alphas, bounds), alphas.tolist(), strict=True)):
        report(index / len(lambdas))
        if not (np.isfinite(v).all() and np.isfinite(alpha)):
            continue
        key = (v != 0).tobytes(), pivoting.least_eigenvalue + alpha if v.any() else 0.0
        if tableau is None or key != tableau_key:
            tableau = _Tableau(X, free_leverages, pivoting.hessian(np.arange(len(v)), alpha), v != 0)
            tableau_key = key
        residuals[index] = _Deletions(tableau, v, pivoting.b - X @ v, bounds[index]).residuals()
    return residuals.T * pivoting.b_unit


class _Tableau:
    """The derivatives of the basic variables, for one active set and one α."""

    def __init__(self, X: Array, free_leverages: Array, hessian: Array, is_active: Mask) -> None:
        self.X, self.is_active = X, is_active
        both_active, inactive = np.outer(is_active, is_active), np.diag(~is_active)
        inverse = np.linalg.inv(hessian * both_active + inactive) * both_active
        by_moment = inverse - inverse @ (hessian * ~is_active) + inactive
        self.by_output = X @ by_moment  # rows × basic variables
        self.by_nonbasic = -np.where(is_active[:, None], by_moment, hessian @ by_moment)  # nonbasic × basic
        spare = 1 - free_leverages - np.einsum("ij,ij,j->i", self.by_output, X, is_active.astype(float))
        self.spare = np.where(spare > _LEAST_SPARE, spare, np.nan)  # 1 − h_ii


class _Deletions:
    """What leaving out each row does to one solution."""

    def __init__(self, tableau: _Tableau, v: Array, residuals: Array, bounds: Array) -> None:
        self._tableau, self._bounds, self._signs = tableau, bounds, np.sign(v).astype(np.int8)
        self._with_same_signs = residuals / tableau.spare
        self._basic = np.where(tableau.is_active, v, residuals @ tableau.X)
        # A basic variable can fall by so much, or rise, before its weight's sign changes.
        limits = np.where(tableau.is_active, np.inf, bounds + CORRELATION_ROUNDING)
        self._least_fall = self._basic - np.where((bounds > 0) & (v < 0), 0.0, limits)
        self._most_fall = self._basic - np.where((bounds > 0) & (v > 0), 0.0, -limits)
        self._chunk = _CELLS_A_CHUNK // len(v) + 1

    def residuals(self) -> Array:
        """Return each row's left-out residual, or NaN if its signs do not settle."""
        residuals, by_output = self._with_same_signs.copy(), self._tableau.by_output
        chunks = (slice(start, start + self._chunk) for start in range(0, len(residuals), self._chunk))
        signs = np.vstack([self._signs_after(residuals[chunk, None] * by_output[chunk]) for chunk in chunks])
        rows = np.flatnonzero((signs != self._signs).any(axis=1))
        signs, residuals[rows] = signs[rows], np.nan
        with suppress(np.linalg.LinAlgError):  # without some row the columns are dependent
            for round_ in range(MOST_ROUNDS):
                if not len(rows):
                    break
                found, new_signs = self._round(rows, signs)
                is_wrong = new_signs != signs
                is_open = is_wrong.any(axis=1)
                residuals[rows[~is_open]] = found[~is_open]
                if round_ >= BLOCK_ROUNDS:  # Murty's rule, the lowest index alone, cannot cycle
                    new_signs = np.where(is_wrong.cumsum(axis=1) == 1, new_signs, signs)
                rows, signs = rows[is_open], new_signs[is_open]
        return residuals

    def _signs_after(self, falls: Array) -> Signs:
        """Return the signs once the basic variables have fallen by so much. Both are rows × size."""
        return self._signs + (falls < self._least_fall) - (falls > self._most_fall)

    def _round(self, rows: Indices, signs: Signs) -> tuple[Array, Signs]:
        """Return `_with_signs` for any rows, by stacking those whose systems are of one size."""
        counts = np.count_nonzero(signs != self._signs, axis=1)
        residuals, new_signs = np.empty(len(rows)), np.empty_like(signs)
        for count in set(counts.tolist()):
            alike = np.flatnonzero(counts == count)
            for start in range(0, len(alike), self._chunk):
                part = alike[start : start + self._chunk]
                residuals[part], new_signs[part] = self._with_signs(rows[part], signs[part])
        return residuals, new_signs

    def _with_signs(self, rows: Indices, signs: Signs) -> tuple[Array, Signs]:
        """Return these rows' left-out residuals under these signs, and the signs that the KKT conditions then ask for.

        Every row of `signs` differs from the solution's in the same number of places.
        """
        tableau, residuals = self._tableau, self._with_same_signs[rows]
        changed = (signs != self._signs).nonzero()[1].reshape(len(rows), -1)
        each, by_output = np.arange(len(rows))[:, None], tableau.by_output[rows]
        rates, tried = by_output[each, changed], signs[each, changed]
        bounds, was_active = self._bounds[changed], tableau.is_active[changed]

        # Move the nonbasic variables of the changed weights until their basic ones reach 0 or a bound.
        residual_rates = np.where(was_active, rates, -rates) / tableau.spare[rows, None]
        system = tableau.by_nonbasic[changed[:, None], changed[..., None]] - rates[..., None] * residual_rates[:, None]
        sides = tried * bounds - self._basic[changed] + residuals[:, None] * rates
        is_flipped = was_active & (tried != 0)  # its move is known: the correlation goes to the other bound
        system = np.where(is_flipped[..., None], np.eye(changed.shape[1]), system)
        sides = np.where(is_flipped, 2 * tried * bounds, sides)
        moves = sides / system[:, 0] if changed.shape[1] == 1 else np.linalg.solve(system, sides[..., None])[..., 0]

        residuals = residuals + np.vecdot(moves, residual_rates)
        falls = by_output * residuals[:, None] - np.einsum("ik,ikj->ij", moves, tableau.by_nonbasic[changed])
        new_signs, basic = self._signs_after(falls), self._basic[changed] - falls[each, changed]
        values = np.where(was_active, basic, moves)
        correlations = np.where(was_active, self._signs[changed] * bounds + moves, basic)
        joined = np.sign(correlations) * (np.abs(correlations) > bounds + CORRELATION_ROUNDING)
        new_signs[each, changed] = np.where(tried == 0, joined, tried * (values * tried > 0))
        return residuals, new_signs
