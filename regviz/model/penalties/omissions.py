"""Exact leave-one-out residuals under L1 and the elastic net, from the fit to all the rows. In `pivoting`'s units.

Leaving a row out is the same as lowering its y until it has no residual, and that amount is its left-out residual.
Each weight has a given and an outcome: its pull and its value if it is active, and the reverse if it is zero. The
outcomes are linear in y and in the givens, so other signs need a system only as large as the number that differ.
"""

from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from regviz.model.arrays import EPS, Array, Indices, Mask

Signs = NDArray[np.int8]

BOLD_ROUNDS, ROUNDS = 4, 40  # of mending signs: those that change every wrong one at once, and all
SLACK = 4 * EPS  # the rounding of a pull
_LEAST_SPARE = 1e-4  # 1 − a row's leverage; its residual is divided by this
_CELLS_A_CHUNK = 40_000  # few enough to stay in the processor's cache


class Omissions:
    """For solutions with these active weights. `spare` is 1 − each row's leverage under the free weights alone."""

    def __init__(self, X: Array, spare: Array, system: Array, is_active: Mask) -> None:
        self._X, self._is_active = X, is_active
        both, idle = np.outer(is_active, is_active), np.diag(~is_active)
        inverse = np.linalg.inv(system * both + idle) * both
        coupling = system * ~is_active
        by_pull = inverse - inverse @ coupling + idle
        # How the outcomes (across) rise with each row's y, and with each given.
        self._rates = X @ by_pull
        self._by_given = -np.where(is_active[:, None], by_pull, system @ by_pull)
        spare = spare - np.einsum("ij,ij,j->i", self._rates, X, is_active.astype(float))
        self._spare = np.where(spare > _LEAST_SPARE, spare, np.nan)

    def residuals(self, v: Array, misses: Array, bounds: Array) -> Array:
        """Given the solution, its residuals and the bounds on its pulls. NaN for a row that must be refitted."""
        is_active, residuals = self._is_active, misses / self._spare
        self._signs, self._bounds = np.sign(v).astype(np.int8), bounds
        self._outcomes = np.where(is_active, v, misses @ self._X)
        reach, is_held = np.where(is_active, np.inf, bounds + SLACK), bounds > 0
        self._least_fall = self._outcomes - np.where(is_held & (v < 0), 0.0, reach)
        self._most_fall = self._outcomes - np.where(is_held & (v > 0), 0.0, -reach)

        step = _CELLS_A_CHUNK // max(len(v), 1) + 1
        parts = (slice(start, start + step) for start in range(0, len(misses), step))
        signs = np.vstack([self._signs_after(residuals[part, None] * self._rates[part]) for part in parts])
        rows = np.flatnonzero((signs != self._signs).any(axis=1))
        unchanged, signs = residuals.copy(), signs[rows]
        residuals[rows] = np.nan
        with suppress(np.linalg.LinAlgError):  # without some row the columns are dependent
            for round_ in range(ROUNDS):
                if not len(rows):
                    break
                counts, mended = np.count_nonzero(signs != self._signs, axis=1), np.empty_like(signs)
                found = np.empty(len(rows))
                for count in set(counts.tolist()):
                    alike = np.flatnonzero(counts == count)
                    for start in range(0, len(alike), step):
                        part = alike[start : start + step]
                        found[part], mended[part] = self._with_signs(rows[part], unchanged[rows[part]], signs[part])
                is_wrong = mended != signs
                is_open = is_wrong.any(axis=1)
                residuals[rows[~is_open]] = found[~is_open]
                if round_ >= BOLD_ROUNDS:  # lowest index first, a rule that cannot cycle
                    mended = np.where(is_wrong.cumsum(axis=1) == 1, mended, signs)
                rows, signs = rows[is_open], mended[is_open]
        return residuals

    def _signs_after(self, falls: Array) -> Signs:
        """When the outcomes fall by so much, weights that cross zero leave and those pulled too hard join."""
        return self._signs + (falls < self._least_fall) - (falls > self._most_fall)

    def _with_signs(self, rows: Indices, residuals: Array, signs: Signs) -> tuple[Array, Signs]:
        """The left-out residuals under these signs, which differ in equally many places, and better signs."""
        at = (signs != self._signs).nonzero()[1].reshape(len(rows), -1)
        each, rates = np.arange(len(rows))[:, None], self._rates[rows]
        rate, tried, bounds, was_active = rates[each, at], signs[each, at], self._bounds[at], self._is_active[at]
        levers = np.where(was_active, rate, -rate) / self._spare[rows, None]  # how each given moves the residual
        system = self._by_given[at[:, None], at[..., None]] - rate[..., None] * levers[:, None]
        sides = tried * bounds - self._outcomes[at] + residuals[:, None] * rate
        is_flipped = was_active & (tried != 0)  # its given is known: the pull goes to the other bound
        system = np.where(is_flipped[..., None], np.eye(at.shape[1]), system)
        sides = np.where(is_flipped, 2 * tried * bounds, sides)
        changes = sides / system[:, 0] if at.shape[1] == 1 else np.linalg.solve(system, sides[..., None])[..., 0]

        residuals = residuals + np.vecdot(changes, levers)
        rates *= residuals[:, None]
        rates -= np.einsum("ik,ikj->ij", changes, self._by_given[at])
        mended, outcomes = self._signs_after(rates), self._outcomes[at] - rates[each, at]
        values = np.where(was_active, outcomes, changes)
        pulls = np.where(was_active, self._signs[at] * bounds + changes, outcomes)
        joined = np.sign(pulls) * (np.abs(pulls) > bounds + SLACK)
        mended[each, at] = np.where(tried == 0, joined, tried * (values * tried > 0))
        return residuals, mended
