"""Minimise `proximal_newton`'s objective without each fold of the rows, along a grid of λ, by the chord method.

That is Newton's method with a Hessian that is kept while it serves. The folds take their steps together, so their
gradients are one matrix product, and each λ starts from a prediction. The gradients are exact, so a fold whose steps
die away has met the KKT conditions. One whose steps do not gets NaN, and is left to `proximal_newton`.
"""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import lapack

from regviz.model.arrays import Array, Indices
from regviz.model.jobs import Report
from regviz.model.solvers.proximal_newton import JOINS, MarginCost, lasso_subproblem

_CONVERGED = 1e-5  # a step's root mean square effect on the margins; the error that it leaves is far smaller
_SHORT = 0.3  # a step with less effect is taken without a look at the objective, and keeps its Hessian
_MOST_STEPS = 30  # at one λ
_SLOW = 0.2  # a step that is a greater share of the last one calls for a new Hessian
_DRIFT = 0.1  # and so do curvatures that have changed by this share in all
_SOUND_PIVOT = 1e-13  # of a Cholesky factor, squared, as a share of the Hessian's diagonal
_EXTRAPOLATIONS = (1,), (2, -1), (3, -3, 1)  # the next value of a constant, a line and a parabola, from the last ones


class _FoldHessian:
    """The loss's Hessian on one fold's training rows, plus diag(l2). It keeps its last Cholesky factor."""

    def __init__(self, of_loss: Array, l2: Array) -> None:
        self.of_loss, self._l2 = of_loss, l2
        self._factored: bytes | None = None  # the active weights

    def join(self, index: int) -> None:
        """Do nothing, since every weight's entries are already formed."""

    def times(self, step: Array) -> Array:
        return self.of_loss.dot(step) + self._l2 * step

    def factor(self, active: Indices) -> Array:
        """Return R over the active weights. It is NaN if they are too nearly dependent."""
        if self._factored != active.tobytes():
            is_whole = len(active) == len(self._l2)
            block = self.of_loss.copy() if is_whole else self.of_loss.take(active, 0).take(active, 1)
            block.ravel()[:: len(active) + 1] = diagonal = block.diagonal() + self._l2[active]
            lower, failed = lapack.dpotrf(block.T, lower=True, overwrite_a=True, clean=False)  # the quicker triangle
            if failed or np.count_nonzero(lower.diagonal() ** 2 < _SOUND_PIVOT * diagonal):
                lower[:] = np.nan
            self._factored, self._factor = active.tobytes(), np.asfortranarray(lower.T)
        return self._factor


class ChordMethod:
    """The strengths `l2s` and `l1s` are λ × size, and λ falls in even steps of its logarithm."""

    def __init__(self, loss: MarginCost, A: Array, folds: list[Indices], report: Report) -> None:
        """Each fold lists the rows of A that it leaves out."""
        self._loss, self._A, self._folds, self._report = loss, A, folds, report
        self._mean_gram = A.T @ A / len(A)
        self._is_kept = np.ones((len(folds), len(A)), bool)
        for is_kept, rows in zip(self._is_kept, folds, strict=True):
            is_kept[rows] = False
        self._hessians: dict[int, _FoldHessian] = {}
        self._formed_at = np.zeros(self._is_kept.shape)  # the curvatures that went into each Hessian

    def extrapolating(self, start: Array, l2s: Array, l1s: Array) -> Iterator[Array]:
        """Yield w as folds × size at each λ. Each fold's next solution is predicted from its own last few."""
        known: list[Array] = []  # the newest first
        w = guess = np.tile(start, (len(self._folds), 1))
        for l2, l1 in zip(l2s, l1s, strict=True):
            yield (w := self._minimise(w, np.where((guess * w <= 0) & (l1 > 0), 0.0, guess), l2, l1))
            known = [w, *known][: len(_EXTRAPOLATIONS)]
            guess = np.stack(known, axis=-1) @ _EXTRAPOLATIONS[len(known) - 1]

    def following(self, whole_fits: Array, l2s: Array, l1s: Array) -> Iterator[Array]:
        """Yield the same, for folds so small that they move as the fits to all the rows do, which are λ × size."""
        last_fit = whole_fits[0]
        w = np.tile(last_fit, (len(self._folds), 1))
        for fit, l2, l1 in zip(whole_fits, l2s, l1s, strict=True):
            guess = w + (fit - last_fit)
            is_zero = (guess * w < 0) | ((last_fit != 0) & (w * fit == 0))
            yield (w := self._minimise(w, np.where(is_zero & (l1 > 0), 0.0, guess), l2, l1))
            last_fit = fit

    @np.errstate(all="ignore")
    def _minimise(self, last: Array, guess: Array, l2: Array, l1: Array) -> Array:
        """Return each fold's solution. One that was NaN at the last λ stays so."""
        self._hessians = {fold: _FoldHessian(hessian.of_loss, l2) for fold, hessian in self._hessians.items()}
        w = self._backtracked(np.arange(len(last)), last, guess, l2, l1)
        folds = np.flatnonzero(np.isfinite(w).all(axis=1))  # those that have yet to converge
        changes, is_slow = np.full(len(w), np.inf), np.zeros(len(w), bool)
        for steps_taken in range(_MOST_STEPS):
            if not len(folds):
                break
            self._report(0.0)
            now = w[folds]
            slopes, curvatures = self._loss.derivatives(now @ self._A.T)
            if not steps_taken:
                self._renew_drifted(folds, curvatures, l2)
            for place in np.flatnonzero(is_slow[folds]):
                self._renew(folds[place], curvatures[place], l2)
            slopes *= self._is_kept[folds]
            goals = self._goals(folds, now, slopes @ self._A - l2 * now, l1)
            w[folds], change = self._backtracked(folds, now, goals, l2, l1), self._effects(goals - now)
            is_slow[folds], changes[folds] = change > np.minimum(_SLOW * changes[folds], _SHORT), change
            folds = folds[change > _CONVERGED]
        w[~(changes <= _CONVERGED)] = np.nan
        return w

    def _effects(self, steps: Array) -> Array:
        """Return the root mean square of what each step does to the margins, with those that are left out."""
        return np.sqrt(np.abs(np.vecdot(steps @ self._mean_gram, steps)))

    def _goals(self, folds: Indices, w: Array, descents: Array, l1: Array) -> Array:
        """Return Newton's step's end for each fold. If its signs do not hold, an active-set method finds them."""
        is_active = (w != 0) | (np.abs(descents) > l1 * JOINS) | (l1 == 0)
        subgradients = l1 * np.sign(np.where(w == 0, descents, w))
        steps, sides = np.zeros(w.shape), descents - subgradients
        for fold, step, side, is_moving in zip(folds.tolist(), steps, sides, is_active, strict=True):
            if len(active := is_moving.nonzero()[0]):
                step[active] = lapack.dpotrs(self._hessians[fold].factor(active), side[active])[0]
        goals = w + steps
        for place in np.flatnonzero(~(goals * subgradients >= 0).all(axis=1) & l1.any()):
            goals[place] = lasso_subproblem(self._hessians[folds[place]], descents[place], l1, w[place])[0]
        return goals

    def _backtracked(self, folds: Indices, w: Array, goals: Array, l2: Array, l1: Array) -> Array:
        """Return the goals, with each step to them halved until it is short or the objective falls."""

        def objectives(places: Indices, w: Array) -> Array:
            errors = np.vecdot(self._loss.cost(w @ self._A.T), self._is_kept[folds[places]])
            return errors + (w * w) @ l2 / 2 + np.abs(w) @ l1

        effects = self._effects(goals - w)
        places = np.flatnonzero((effects > _SHORT) & np.isfinite(effects))
        if not len(places):
            return goals
        goals, before = goals.copy(), objectives(places, w[places])
        while len(places):
            is_worse = ~(objectives(places, goals[places]) <= before) & (effects[places] > _SHORT)
            places, before = places[is_worse], before[is_worse]
            goals[places] = (w[places] + goals[places]) / 2
            effects[places] /= 2
        return goals

    def _renew_drifted(self, folds: Indices, curvatures: Array, l2: Array) -> None:
        """Renew the Hessians whose curvatures have changed. Where the folds agree, one pass over the rows forms all."""
        allowed = _DRIFT * curvatures.sum(axis=1)
        drifted = np.flatnonzero(~(np.abs(curvatures - self._formed_at[folds]).sum(axis=1) < allowed))
        if not len(drifted):
            return
        shared = curvatures.mean(axis=0)
        if len(folds) == 1 or (np.abs(curvatures - shared).sum(axis=1) > allowed).any():
            for place in drifted:
                self._renew(folds[place], curvatures[place], l2)
            return
        roots = self._A * np.sqrt(shared)[:, None]
        whole, self._formed_at[:] = roots.T @ roots, shared
        for fold in folds.tolist():
            left_out = roots[self._folds[fold]]
            self._hessians[fold] = _FoldHessian(whole - left_out.T @ left_out, l2)

    def _renew(self, fold: int, curvatures: Array, l2: Array) -> None:
        roots = self._A * np.sqrt(curvatures * self._is_kept[fold])[:, None]
        self._hessians[fold], self._formed_at[fold] = _FoldHessian(roots.T @ roots, l2), curvatures
