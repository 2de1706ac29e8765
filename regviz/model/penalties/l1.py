"""Minimise ‖Zw − y‖² + λ·Σγ_q·|w_q|. The path is piecewise linear, so λ and C are both exact look-ups."""

import math
from dataclasses import dataclass

import numpy as np

from regviz.language import later
from regviz.model.arrays import Array
from regviz.model.fitting.least_squares import Problem
from regviz.model.fitting.path import Fit, Path
from regviz.model.fitting.penalty import Penalty
from regviz.model.jobs import Report, ignore_progress
from regviz.model.penalties.piecewise import PiecewisePath
from regviz.model.solvers.block_pivoting import PrimalPivoting
from regviz.model.solvers.lasso_homotopy import lasso_knots
from regviz.model.solvers.lasso_leave_one_out import left_out_residuals
from regviz.model.solvers.linalg import SAME_VALUE, binary_unit
from regviz.model.solvers.root_finding import soft_threshold
from regviz.model.solvers.sweep_operator import swept_knots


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

    def proximal(self, v: Array, strength: Array | float) -> Array:
        return soft_threshold(v, strength)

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
        return LassoPath(problem, down_to=float(lambdas.min()), is_rough=True).weights(lambdas)

    def leave_one_out(self, problem: Problem, lambdas: Array, report: Report = ignore_progress) -> Array:
        return pivoted_leave_one_out(self, problem, lambdas, report)

    def rough_nodes(self, problems: list[Problem], budget: float) -> list[Array]:
        return [LassoPath(problem, up_to=budget, is_rough=True).knot_weights for problem in problems]


L1 = Lasso("l1")


def primal_pivoting(problem: Problem, l1_share: float) -> PrimalPivoting | None:
    """Return the shortcut for r·L1 + (1 − r)·L2, unless rounding has blurred the columns or none is penalized."""
    if not (problem.is_resolved and len(problem.penalized)):
        return None
    return PrimalPivoting(problem.columns, problem.target, problem.factors, l1_share, problem.norms, problem.y_norm)


def pivoted_leave_one_out(penalty: Penalty, problem: Problem, lambdas: Array, report: Report) -> Array:
    """Return `Penalty.leave_one_out` for L1 or an elastic net."""
    pivoting = None if penalty.l1_share is None else primal_pivoting(problem, penalty.l1_share)
    if pivoting is None:
        return Penalty.leave_one_out(penalty, problem, lambdas)
    return left_out_residuals(pivoting, np.vecdot(problem.free.left, problem.free.left), lambdas, report)


class LassoPath(PiecewisePath):
    """At each knot a weight joins or leaves."""

    penalty = L1

    def __init__(self, problem: Problem, down_to: float = 0.0, up_to: float = math.inf, is_rough: bool = False) -> None:
        """It stops at the λ `down_to`, or at the first knot past the budget `up_to`. A rough one has eight digits."""
        norms = problem.norms / problem.factors
        unit, y_unit = binary_unit(float(norms.max(initial=0.0))), binary_unit(problem.y_norm)
        system = np.column_stack([problem.columns / problem.factors / unit, problem.target / y_unit])
        least_mu = down_to / (2 * unit) / y_unit  # their product can underflow
        rank, budget = problem.penalized_rank, up_to / y_unit * unit
        may_sweep = problem.is_well_conditioned or (is_rough and rank > 0 and problem.is_resolved)
        knots = swept_knots(system, rank, least_mu, budget) if may_sweep else None
        if knots is None or not knots.finished:
            knots = lasso_knots(system, norms / unit, problem.y_norm / y_unit, rank, least_mu, budget, knots)

        with np.errstate(over="ignore", invalid="ignore"):
            scaled = np.array(knots.points) * (y_unit / unit)
            lambdas = np.array(knots.mus) * (2 * unit * y_unit)
            self._set_knots(problem, lambdas, scaled / problem.factors, np.abs(scaled).sum(axis=1))
        self._is_active, self._unique = scaled != 0, knots.unique
        self._residuals = [residual * y_unit for residual in knots.residuals]
        self._residual_rates = [rate / (2 * unit) for rate in knots.residual_rates]
        self.floor = problem.lasso_floor
        if not knots.finished:
            self.floor = max(self.floor, float(self.knots[-1]) * (1 + 2 * SAME_VALUE))

    def weights_and_dimensions(self, lambdas: Array) -> tuple[Array, Array]:
        weights = self.weights(lambdas)
        return weights, np.count_nonzero(weights[:, self.problem.penalized], axis=1) + float(self.problem.free_rank)

    def _fit(self, knot: int, share: float, lam: float) -> Fit:
        problem, (w, omega) = self.problem, self._between(knot, share)
        segment = knot if share else knot - 1
        if segment < 0:
            residual, is_unique = math.hypot(*problem.target), True
        else:
            residual = math.hypot(self._residuals[segment], lam * self._residual_rates[segment])
            is_unique = self._unique[segment]
        is_active = self._is_active[knot] | self._is_active[knot + 1] if share else self._is_active[knot]
        e_in, d_eff = residual * (residual / problem.n), float(np.count_nonzero(is_active) + problem.free_rank)
        is_reliable = lam >= self.floor and omega < math.inf
        return Fit(w, lam, omega, e_in, d_eff, omega, is_unique and problem.has_unique_free_weights, is_reliable)
