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
from regviz.model.solvers.linalg import RankRevealed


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

    def proximal(self, v: Array, price: Array | float) -> Array:
        return v / (1 + 2 * price)

    def stretch(self, rays: Array, gamma: Array, budget: float) -> Array:
        return math.sqrt(budget) / np.sqrt(self.value(rays, gamma))

    def support(self, z: Array, gamma: Array, budget: float) -> Array:
        return math.sqrt(budget) * np.hypot.reduce(z / np.sqrt(gamma), axis=-1)

    def descent_in_size(self, descent: Array, w: Array, gamma: Array) -> Array:
        return self.support(descent, gamma, 1.0)

    def path(self, problem: Problem, down_to: float = 0.0, up_to: float = math.inf) -> Path:
        return RidgePath(problem)

    def leave_one_out(self, problem: Problem, lambdas: Array, report: Report = ignore_progress) -> Array:
        return ridge_leave_one_out(problem, lambdas)


L2 = Ridge("l2")


def ridge_leave_one_out(problem: Problem, lambdas: Array) -> Array:
    """The residual of each row (down) left out at each λ (across): r_i/(1 − h_ii), or its limit at λ = 0.

    Both parts are built from what the fit misses, so neither is a difference of nearly equal numbers.
    """
    left, s, y = problem.svd.left, problem.svd.values, problem.target
    span = np.hstack([problem.free.left, left])
    outside, residual = 1 - np.einsum("ij,ij->i", span, span), y - left @ (left.T @ y)
    heavy = np.flatnonzero(outside < 1e-3)
    spikes = np.zeros((len(y), len(heavy)))
    spikes[heavy, np.arange(len(heavy))] = 1
    for _ in range(2):
        spikes -= span @ (span.T @ spikes)
    outside[heavy], residual[heavy] = np.einsum("ij,ij->j", spikes, spikes), y @ spikes
    pinned = outside < 1e-26  # least squares passes through these rows whatever their y
    with np.errstate(over="ignore", divide="ignore", invalid="ignore"):
        lost = 1 / (1 + s[:, None] * (s[:, None] / lambdas))
        votes, leverages = left * (left.T @ y), left * left
        errors = (residual[:, None] + votes @ lost) / (outside[:, None] + leverages @ lost)
        if pinned.any() and len(s):
            relative = np.where(lambdas == 0, (s[-1] / s[:, None]) ** 2, lost)
            errors[pinned] = (votes[pinned] @ relative) / (leverages[pinned] @ relative)
    errors[pinned & (leverages.sum(axis=1) < 1e-20)] = np.nan  # free weights alone fit these rows
    return errors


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
        self._modes = list(zip(svd.values.tolist(), self._projections.tolist(), strict=True))
        self._unique = problem.free_rank == problem.size - len(problem.penalized)
        self.floor = problem.ridge_floor

    def shrinkage(self, lam: float | Array) -> Array:
        """s²/(s² + λ): how much of each singular direction survives."""
        s = self.singular_values
        with np.errstate(over="ignore"):
            return s / (s + np.divide.outer(lam, s))

    def weights(self, lambdas: Array) -> Array:
        s = self.singular_values
        with np.errstate(over="ignore", invalid="ignore"):
            return self.problem.base + self._projections / (s + lambdas[:, None] / s) @ self._directions.T

    def weights_and_dimensions(self, lambdas: Array) -> tuple[Array, Array]:
        return self.weights(lambdas), self.problem.free_rank + self.shrinkage(lambdas).sum(axis=1)

    def stations(self, budget: float) -> Array:
        low, high = self.lambda_span
        count = min(round(5 * math.log10(high / low)), 80)
        return self.weights(np.array([math.inf, *(high * (low / high) ** (np.arange(count + 1) / count)), 0.0]))

    def _at_lambda(self, lam: float) -> Fit:
        # For a few dozen numbers, plain floats beat numpy's call overhead, and overflow quietly.
        coordinates, misses = [], [self._unexplained]
        d_eff = float(self.problem.free_rank)
        for s, projection in self._modes:
            extra = lam / s
            coordinates.append(projection / (s + extra))
            misses.append(projection / (1 + s / extra) if extra else 0.0)
            d_eff += s / (s + extra)
        length, miss = math.hypot(*coordinates), math.hypot(*misses)
        size = length * length
        problem = self.problem
        if size == math.inf:
            return Fit(problem.base, lam, size, math.nan, d_eff, size, reliable=False)
        w = problem.base + self._directions.dot(coordinates)
        return Fit(w, lam, size, miss * (miss / problem.n), d_eff, size, self._unique, lam >= self.floor)

    def _at_budget(self, budget: float) -> Fit:
        fit = self._at_lambda(self._multiplier(math.sqrt(budget)))
        fit.C = budget
        return fit

    def _multiplier(self, radius: float) -> float:
        """Newton's method on 1/‖w(λ)‖, which is concave, so the steps rise to the root and never pass it."""
        lam = 0.0
        for _ in range(500):
            coordinates = [projection / (s + lam / s) for s, projection in self._modes]
            length = math.hypot(*coordinates)
            if length <= radius * (1 + 1e-15):
                break
            if radius == 0:
                return math.inf
            pairs = zip(coordinates, self._modes, strict=True)
            slope = sum((value / length) ** 2 / s / (s + lam / s) for value, (s, _) in pairs)
            step = (length / radius - 1) / slope if slope else math.inf
            if not lam + step > lam:
                break
            lam += step
        return lam

    def _lambda_span(self) -> Span:
        return self.problem.ridge_span


def least_costly_least_squares(ridge: RidgePath, solve: Callable[[Array, Array, Array], Array]) -> Array:
    """Among the least-squares solutions, the penalized weights of least Ω under another penalty.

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
