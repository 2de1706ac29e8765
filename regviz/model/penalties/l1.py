"""Minimise ‖Zw − y‖² + λ·Σγ_q·|w_q|. The path is piecewise linear, so λ and C are both exact look-ups."""

import math
from dataclasses import dataclass

import numpy as np

from regviz.language import later
from regviz.model.arrays import Array
from regviz.model.fitting.least_squares import ILL_CONDITIONED, Problem
from regviz.model.fitting.path import Fit, Path
from regviz.model.fitting.penalty import Penalty
from regviz.model.jobs import Report, ignore_progress
from regviz.model.penalties.homotopy import walk
from regviz.model.penalties.piecewise import ON_A_KNOT, PiecewisePath
from regviz.model.penalties.pivoting import Pivoting
from regviz.model.penalties.tableau import quick_walk
from regviz.model.solvers.linalg import binary_unit


@dataclass(frozen=True)
class Lasso(Penalty):
    title, symbol, formula, ink = later("L1 (lasso)"), "L1", "Σ@|w_q|", "l1"
    region_title, reach_formula = later("L1 constraint"), "{}"
    dimension_meaning = later("the number of independent non-zero weights")
    effort, is_looked_up, has_flat_sides, keeps_its_shape = 1.0, True, True, True

    @property
    def l1_share(self) -> float:
        return 1.0

    @property
    def y_power(self) -> float:
        return 1.0

    def cost(self, size: Array) -> Array:
        return size

    def slope(self, size: Array) -> Array:
        return np.ones_like(size)

    def size(self, cost: Array) -> Array:
        return cost

    def proximal(self, v: Array, price: Array | float) -> Array:
        return np.sign(v) * (np.abs(v) - price).clip(min=0)

    def stretch(self, rays: Array, gamma: Array, budget: float) -> Array:
        return budget / self.value(rays, gamma)

    def support(self, z: Array, gamma: Array, budget: float) -> Array:
        return budget * (z / gamma).max(axis=-1)

    def descent_in_size(self, descent: Array, w: Array, gamma: Array) -> Array:
        return self.support(np.abs(descent), gamma, 1.0)

    def rim(self, ring: Array) -> Array:
        return ring[np.count_nonzero(ring, axis=1) == 1]

    def path(self, problem: Problem, down_to: float = 0.0, up_to: float = math.inf) -> Path:
        return LassoPath(problem, down_to, up_to)

    def weights(self, problem: Problem, lambdas: Array) -> Array:
        return LassoPath(problem, down_to=float(lambdas.min()), is_hurried=True).weights(lambdas)

    def leave_one_out(self, problem: Problem, lambdas: Array, report: Report = ignore_progress) -> Array:
        return Pivoting(problem, self.l1_share).left_out(lambdas, report)

    def rough_stations(self, problems: list[Problem], budget: float) -> list[Array]:
        return [LassoPath(problem, up_to=budget, is_hurried=True).knot_weights for problem in problems]


L1 = Lasso("l1")


class LassoPath(PiecewisePath):
    """At each knot a weight joins or leaves."""

    penalty = L1

    def __init__(
        self, problem: Problem, down_to: float = 0.0, up_to: float = math.inf, is_hurried: bool = False
    ) -> None:
        """It stops early at the λ `down_to`, or at the first knot past the budget `up_to`. In a hurry, 8 digits do."""
        norms = problem.norms / problem.factors
        largest = float(norms.max(initial=0.0))
        unit, y_unit = binary_unit(largest), binary_unit(problem.y_norm)
        system = np.column_stack([problem.columns / problem.factors / unit, problem.target / y_unit])
        lambda_unit = 2 * unit * y_unit
        stop = down_to / (2 * unit) / y_unit  # their product can underflow
        rank, most, steps = problem.penalized_rank, up_to / y_unit * unit, None
        if problem.is_mild or (is_hurried and rank and problem.floor(1.0) == 0):
            steps = quick_walk(system, rank, stop, most)
        steps = steps or walk(system, norms / unit, problem.y_norm / y_unit, rank, stop, most)
        with np.errstate(over="ignore", invalid="ignore"):
            scaled = np.array(steps.points) * (y_unit / unit)
            knots = np.array(steps.mus) * lambda_unit
            self._set_knots(problem, knots, scaled / problem.factors, np.abs(scaled).sum(axis=1))
        self._counts = (np.count_nonzero(scaled, axis=1) + problem.free_rank).tolist()
        between = (scaled[1:] != 0) | (scaled[:-1] != 0)
        self._counts_between = (between.sum(axis=1) + problem.free_rank).tolist()
        self._residuals = [residual * y_unit for residual in steps.residuals]
        self._drifts = [drift / (2 * unit) for drift in steps.drifts]
        free_is_unique = problem.free_rank == problem.size - len(problem.penalized)
        self._unique = [free_is_unique and unique for unique in steps.unique]
        self._empty = (math.hypot(*problem.target), free_is_unique)
        self.floor = problem.floor(ILL_CONDITIONED / 10 * largest * problem.y_norm)
        if not steps.finished:
            self.floor = max(self.floor, float(self.knots[-1]) * (1 + 2 * ON_A_KNOT))

    def weights_and_dimensions(self, lambdas: Array) -> tuple[Array, Array]:
        weights = self.weights(lambdas)
        return weights, np.count_nonzero(weights[:, self.problem.penalized], axis=1) + float(self.problem.free_rank)

    def _fit(self, knot: int, share: float, lam: float) -> Fit:
        w, size = self._between(knot, share)
        count, stretch = (self._counts_between[knot], knot) if share else (self._counts[knot], knot - 1)
        if stretch < 0:
            miss, unique = self._empty
        else:
            miss = math.hypot(self._residuals[stretch], lam * self._drifts[stretch])
            unique = self._unique[stretch]
        reliable = lam >= self.floor and size < math.inf
        return Fit(w, lam, size, miss * (miss / self.problem.n), float(count), size, unique, reliable)
