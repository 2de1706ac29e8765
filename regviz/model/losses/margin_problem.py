"""A margin loss on particular rows, and whether it has a minimum at all."""

import math
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from regviz.errors import InputError, Unavailable
from regviz.language import tr
from regviz.model.arrays import Array, Indices
from regviz.model.fitting.least_squares import Problem, check_size
from regviz.model.fitting.loss import LossProblem
from regviz.model.fitting.path import Path
from regviz.model.fitting.penalty import Penalty
from regviz.model.losses.margin import MarginLoss
from regviz.model.losses.margin_path import MarginPath
from regviz.model.solvers.linalg import RankRevealed, Svd, column_norms, graded_svd, triangle_with
from regviz.model.solvers.proximal_newton import LEAST_CURVATURE, ProximalNewton
from regviz.model.solvers.separability import is_separable

_UNPENALIZED_STEPS = 80
_CURVED = 1e-5  # a minimum with no smaller pivot in its Hessian's factor is a true one, and not a plateau
_MOST_MARGINS = 2_000_000  # held in memory at once
_MANY_ROWS, _EARLY_STEPS = 5000, 20  # with so many rows, asking whether the steps will ever end costs less than they do


class Unpenalized(NamedTuple):
    """The lowest that some columns can bring E_in. On separable points it is only as far as the search went."""

    w: Array
    e_in: float  # the infimum
    is_separable: bool
    is_converged: bool


class MarginProblem(LossProblem):
    """E_in = Σ cost(y·(Zw + held))/n, where `held` is the part of the scores that comes from weights held fixed."""

    loss: MarginLoss

    def __init__(
        self, loss: MarginLoss, Z: Array, y: Array, gamma: Array, rank: int | None = None, held: Array | float = 0.0
    ) -> None:
        if not (np.abs(y) == 1).all():
            raise InputError(tr("For the {loss}, every y must be −1 or 1.", loss=tr(loss.error_name)))
        self.loss, self.Z, self.y, self.gamma, self.held, self._exact_rank = loss, Z, y, gamma, held, rank
        (self.n, self.size), self.y_norm = Z.shape, math.sqrt(len(y))
        self.penalized, self.all_norms = np.flatnonzero(gamma > 0), column_norms(Z)
        self.factors, self.signed = gamma[self.penalized], Z * y[:, None]
        check_size(self.all_norms.max())

        free = np.flatnonzero(gamma == 0)
        self.independent = np.arange(self.size)  # every penalized weight, and as many free ones as the data can fix
        self.base = np.zeros(self.size)
        if len(free):
            kept, spare, _ = RankRevealed(Z[:, free], self.all_norms[free], self.n).split()
            self.independent, alone = np.delete(self.independent, free[spare]), self.lowest(free[kept], held)
            if alone.is_separable:
                raise Unavailable(
                    tr(
                        "The free weights alone separate the classes, or there is only one class, "
                        "so they run off to infinity at any λ. Penalize them."
                    )
                )
            self.base[free[kept]] = alone.w

    def holding(self, index: int, value: float) -> "MarginProblem":
        """Return the problem of the other weights, while this one is fixed."""
        Z, gamma = np.delete(self.Z, index, axis=1), np.delete(self.gamma, index)
        return MarginProblem(self.loss, Z, self.y, gamma, held=self.held + value * self.Z[:, index])

    def in_row_space(self) -> "MarginProblem":
        """Return a problem with no more penalized weights than rows, in which L2 gives every row the same score."""
        svd, free = graded_svd(self.Z[:, self.penalized] / np.sqrt(self.factors)), self.Z[:, self.gamma == 0]
        gamma = np.r_[np.zeros(free.shape[1]), np.ones(len(svd.values))]
        return MarginProblem(self.loss, np.hstack([free, svd.left * svd.values]), self.y, gamma, held=self.held)

    def path(self, penalty: Penalty, down_to: float = 0.0, up_to: float = math.inf) -> Path:
        self.loss.check_penalty(penalty)
        return MarginPath(self, penalty)

    def margins(self, w: Array) -> Array:
        """Return y times the score of each row, as … × rows, for weights along the last axis."""
        return w @ self.signed.T + self.held * self.y

    def _is_too_many(self, w: Array) -> bool:
        """Return whether these are too many rows of weights to hold all their margins at once."""
        return w.ndim > 1 and len(w) * self.n > _MOST_MARGINS

    def e_in_of_rows(self, w: Array) -> Array:
        if self._is_too_many(w):
            return np.array([self.e_in_of_rows(row) for row in w])
        return self.loss.mean_error(w @ self.Z.T + self.held, self.y, self.n)

    @np.errstate(over="ignore", invalid="ignore")
    def descent(self, w: Array) -> Array:
        if self._is_too_many(w):
            return np.array([self.descent(row) for row in w])
        return self.loss.derivatives(self.margins(w))[0] @ self.signed / self.n

    @cached_property
    def design(self) -> Problem:
        """The least-squares problem on the same features, which knows their rank and their conditioning."""
        reduced = triangle_with(self.Z, self.y)
        return Problem(reduced[:, :-1], reduced[:, -1], self.gamma, self.n, self._exact_rank)

    def least_squares_near(self, w: Array) -> Problem:
        slopes, curvatures = self.loss.derivatives(self.margins(w))
        roots = np.sqrt(np.maximum(curvatures, LEAST_CURVATURE * slopes) / 2)
        weighted = self.signed * roots[:, None]
        reduced = triangle_with(weighted, weighted @ w + slopes / (2 * roots))
        return Problem(reduced[:, :-1], reduced[:, -1], self.gamma, self.n)

    @cached_property
    def rank(self) -> int:  # type: ignore[override]
        return self.design.rank

    @cached_property
    def unpenalized(self) -> Unpenalized:
        return self.lowest(np.arange(self.size), self.held)

    @property
    def is_separable(self) -> bool:
        return self.unpenalized.is_separable

    def span_of(self, columns: Indices) -> Svd:
        """Return the SVD of these columns, with each row times its y."""
        return RankRevealed(self.signed[:, columns], self.all_norms[columns], self._exact_rank or self.n).svd()

    def lowest(self, columns: Indices, held: Array | float, near: Array | None = None) -> Unpenalized:
        """Return the least E_in over these weights, searching from the weights `near`, or else from 0.

        It works in orthonormal coordinates, so that the features' conditioning does not matter.
        """
        svd, offset = self.span_of(columns), held * self.y
        zeros = np.zeros(len(svd.values))
        newton = ProximalNewton(self.loss, svd.left, offset, norms=zeros + 1)
        has_separating_direction = cache(lambda: is_separable(svd.left))
        start = zeros if near is None else svd.left.T @ (self.signed[:, columns] @ near)
        found = newton.minimise(start, zeros, zeros, _EARLY_STEPS if self.n > _MANY_ROWS else _UNPENALIZED_STEPS)
        if self.n > _MANY_ROWS and not (found.is_converged or (svd.left @ found.w).min() > 0):
            wrong = np.count_nonzero(svd.left @ found.w < 0)  # while they are few, more steps may yet part them all
            if wrong < self.n / 100 or not has_separating_direction():
                found = newton.minimise(found.w, zeros, zeros, _UNPENALIZED_STEPS)
        margins, w = svd.left @ found.w, svd.right @ (found.w / svd.values)
        if margins.min() > 0 and not found.is_converged:
            return Unpenalized(w, 0.0, is_separable=True, is_converged=False)
        is_curved = found.is_converged and np.abs(found.factor.diagonal()).min(initial=1.0) > _CURVED
        e_in = float(self.loss.cost(margins + offset).mean())
        return Unpenalized(w, e_in, not is_curved and has_separating_direction(), found.is_converged)
