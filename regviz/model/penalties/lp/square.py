"""Minimise ‖Zw − y‖² + λ·max γ_q·|w_q|. The path is piecewise linear, like L1's."""

import math

import numpy as np

from regviz.model.arrays import Array
from regviz.model.fitting.least_squares import Problem
from regviz.model.fitting.path import Fit
from regviz.model.fitting.penalty import Penalty
from regviz.model.penalties.piecewise import PiecewisePath
from regviz.model.solvers.linalg import RankRevealed, binary_unit, column_norms
from regviz.model.solvers.max_norm_homotopy import max_norm_knots

AT_THE_BOUND = 1 - 1e-9  # a weight that costs more than this share of the most is at the bound, but for rounding
_NO_PULL = 1e-7  # of the whole gradient, below which a weight's part of it is rounding


class SquarePath(PiecewisePath):
    def __init__(self, problem: Problem, penalty: Penalty, up_to: float = math.inf) -> None:
        self.penalty = penalty
        norms = problem.norms / problem.factors
        unit, y_unit = binary_unit(float(norms.max(initial=0.0))), binary_unit(problem.y_norm)
        A, b = problem.columns / problem.factors / unit, problem.target / y_unit
        mus, points, is_finished = max_norm_knots(A, b, norms / unit, problem.penalized_rank, up_to / y_unit * unit)
        with np.errstate(over="ignore", invalid="ignore"):
            scaled = points * (y_unit / unit)
            budgets = np.abs(scaled).max(axis=1, initial=0.0)
            self._set_knots(problem, mus * (2 * unit * y_unit), scaled / problem.factors, budgets)
        self.floor = problem.lasso_floor
        if not is_finished:
            self.floor = max(self.floor, float(self.knots[-1]) / AT_THE_BOUND)

    def _dimensions(self, weights: Array) -> Array:
        """Return d_eff for weights along the last axis: those below the bound, and one for all those at it."""
        problem = self.problem
        sizes = np.abs(weights[..., problem.penalized]) * problem.factors
        bound = sizes.max(axis=-1, initial=0.0, keepdims=True)
        moving = np.sum(sizes < bound * AT_THE_BOUND, axis=-1) + (bound[..., 0] > 0)
        return problem.free_rank + np.minimum(moving, problem.penalized_rank).astype(float)

    def weights_and_dimensions(self, lambdas: Array) -> tuple[Array, Array]:
        weights = self.weights(lambdas)
        return weights, self._dimensions(weights)

    def _is_unique(self, w: Array) -> bool:
        """Return False if the weights that nothing presses against the bound can trade places."""
        problem = self.problem
        if problem.rank == problem.size:
            return True
        pulls = np.abs(problem.descent(w)[problem.penalized]) / problem.factors
        loose = problem.columns[:, pulls <= _NO_PULL * pulls.sum()]
        return not loose.size or RankRevealed(loose, column_norms(loose), problem.n).rank == loose.shape[1]

    def _fit(self, knot: int, share: float, lam: float) -> Fit:
        problem, (w, size) = self.problem, self._between(knot, share)
        is_unique = problem.has_unique_free_weights and (lam == 0 or size == 0 or self._is_unique(w))
        reliable = lam >= self.floor and size < math.inf
        return Fit(w, lam, size, problem.e_in(w), float(self._dimensions(w)), size, is_unique, reliable)
