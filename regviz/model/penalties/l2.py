"""Minimise ‖Zw − y‖² + λ·Σγ_q·w_q², from one SVD."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from regviz.language import later
from regviz.model.arrays import Array, Span
from regviz.model.fitting.least_squares import Problem
from regviz.model.fitting.path import Fit, LeastSquaresPath, Path
from regviz.model.fitting.penalty import Penalty
from regviz.model.jobs import Report, ignore_progress
from regviz.model.solvers import ridge_svd
from regviz.model.solvers.linalg import RankRevealed

VANISHING = 1e-11  # a penalty this small beside the error only breaks ties, and is still well above rounding
_NODES_A_DECADE, _MOST_NODES = 5, 80


@dataclass(frozen=True)
class Ridge(Penalty):
    title, symbol, formula, ink = later("L2 (ridge)"), "L2", "Σ@w_q^2", "l2"
    region_title, reach_formula = later("L2 constraint"), "√{}"
    dimension_meaning = later("the trace of the hat matrix")
    effort, is_quadratic, is_looked_up, keeps_its_shape = 0.1, True, True, True

    @property
    def l1_share(self) -> float:
        return 0.0

    def cost(self, size: Array) -> Array:
        return size * size

    def slope(self, size: Array) -> Array:
        return 2 * size

    def size(self, cost: Array) -> Array:
        return np.sqrt(cost)

    def proximal(self, v: Array, strength: Array | float) -> Array:
        return v / (1 + 2 * strength)

    def stretch(self, rays: Array, gamma: Array, budget: float) -> Array:
        return math.sqrt(budget) / np.sqrt(self.value(rays, gamma))

    def support(self, z: Array, gamma: Array, budget: float) -> Array:
        return math.sqrt(budget) * np.hypot.reduce(z / np.sqrt(gamma), axis=-1)

    def descent_in_size(self, descent: Array, w: Array, gamma: Array) -> Array:
        return self.support(descent, gamma, 1.0)

    def path(self, problem: Problem, down_to: float = 0.0, up_to: float = math.inf) -> Path:
        return RidgePath(problem)

    def leave_one_out(self, problem: Problem, lambdas: Array, report: Report = ignore_progress) -> Array:
        return ridge_svd.leave_one_out(problem.svd, problem.target, problem.free.left, lambdas)


L2 = Ridge("l2")


class RidgePath(LeastSquaresPath):
    penalty = L2

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        svd, roots = problem.svd, np.sqrt(problem.factors)
        self.singular_values = svd.values
        self._projections = svd.left.T @ problem.target
        self._directions = problem.lift @ (svd.right / roots[:, None])
        interpolates = problem.rank >= problem.n
        self._unexplained = 0.0 if interpolates else math.hypot(*problem.target - svd.left @ self._projections)
        self.floor = problem.ridge_floor

    def shrinkage(self, lam: float | Array) -> Array:
        """Return s²/(s² + λ), the share of each singular direction that survives, along the last axis."""
        s = self.singular_values
        with np.errstate(over="ignore"):
            return s / (s + np.divide.outer(lam, s))

    def weights(self, lambdas: Array) -> Array:
        s = self.singular_values
        with np.errstate(over="ignore", invalid="ignore"):
            return self.problem.base + self._projections / (s + lambdas[:, None] / s) @ self._directions.T

    def weights_and_dimensions(self, lambdas: Array) -> tuple[Array, Array]:
        return self.weights(lambdas), self.problem.free_rank + self.shrinkage(lambdas).sum(axis=1)

    def nodes(self, budget: float) -> Array:
        low, high = self.lambda_span
        count = min(round(_NODES_A_DECADE * math.log10(high / low)), _MOST_NODES)
        return self.weights(np.array([math.inf, *(high * (low / high) ** (np.arange(count + 1) / count)), 0.0]))

    @np.errstate(all="ignore")
    def _at_lambda(self, lam: float) -> Fit:
        problem, s = self.problem, self.singular_values
        coordinates = self._projections / (s + lam / s)
        length = math.hypot(*coordinates.tolist())
        omega, d_eff = length * length, problem.free_rank + float(self.shrinkage(lam).sum())
        if omega == math.inf:
            return Fit(problem.base, lam, omega, math.nan, d_eff, omega, reliable=False)
        residual = math.hypot(self._unexplained, *(self._projections / (1 + s / (lam / s))).tolist())
        w, e_in = problem.base + self._directions @ coordinates, residual * (residual / problem.n)
        return Fit(w, lam, omega, e_in, d_eff, omega, problem.has_unique_free_weights, lam >= self.floor)

    def _multiplier(self, budget: float) -> float:
        return ridge_svd.multiplier_for(self.singular_values, self._projections, math.sqrt(budget))

    def _lambda_span(self) -> Span:
        return self.problem.ridge_span


def least_costly_least_squares(ridge: RidgePath, solve: Callable[[Array, Array, Array], Array]) -> Array:
    """Return the penalized weights of the least-squares solution with the least Ω under another penalty.

    `solve(rows, target, shortest)` minimises ‖rows·w − target‖² with a vanishing λ. The rows are the whitened normal
    equations, and `shortest` is L2's solution of them.
    """
    problem = ridge.problem
    shortest = ridge.at(lam=0).w[problem.penalized]
    if problem.rank == problem.size or not shortest.any():
        return shortest
    rows = np.linalg.qr(problem.svd.right * np.sqrt(problem.factors)[:, None])[0].T
    w = solve(rows, rows @ shortest, shortest)
    # Even that λ moves the fit where a column is huge, so put the fit back, keeping the zeros.
    used = np.flatnonzero(w)
    svd = RankRevealed(problem.columns[:, used], problem.norms[used], problem.penalized_rank).svd()
    for _ in range(2):
        w[used] += svd.right @ (svd.left.T @ (problem.target - problem.columns @ w) / svd.values)
    return w
