"""Minimise ‖Zw − y‖² + λ·Σγ_q·(r·|w_q| + (1 − r)·w_q²), for 0 < r < 1.

The path is not piecewise linear, so unlike L2 and L1 it is no look-up, and each λ is solved for.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from regviz.language import later
from regviz.model.arrays import TINY, Array, Span
from regviz.model.fitting.least_squares import Problem
from regviz.model.fitting.path import AT_LEAST_SQUARES, NODE_RATIO, Fit, LeastSquaresPath, Path, overspend, usable_span
from regviz.model.fitting.penalty import Penalty
from regviz.model.jobs import Report, ignore_progress
from regviz.model.penalties.l1 import L1, pivoted_leave_one_out, primal_pivoting
from regviz.model.penalties.l2 import L2, VANISHING, RidgePath, least_costly_least_squares
from regviz.model.penalties.smooth import hat_dimensions
from regviz.model.solvers.active_set import elastic_net
from regviz.model.solvers.block_pivoting import PrimalPivoting, dual_pivoting
from regviz.model.solvers.linalg import SAME_VALUE, column_norms
from regviz.model.solvers.root_finding import soft_threshold

_LEAST_GRID = 4  # fewer values of λ are as quickly solved one by one
_FEW_WEIGHTS = 16  # with no more, the primal form of pivoting is the quicker, however few the rows
_NODES_A_BATCH = 24  # solved together, before looking whether the budget is passed
_LOG_REACH, _BISECTIONS = 80, 32  # for a multiplier's logarithm; they give seven digits, which is ample for drawing
_LOG_STEP, _LEAST_LOG = 4, -600  # a budget's λ is bracketed in these steps of log λ, down to about the least float
_LOG_TOLERANCE = 1e-14  # of that log λ, which is its rounding
_LASSO_SPAN = 1e-4  # of the greatest λ; the L1 part still matters down to about here


@dataclass(frozen=True)
class ElasticNet(Penalty):
    l1_ratio: float

    title, symbol, formula = later("Elastic net"), "L1+L2", "Σ@(r|w_q| + (1−r)w_q^2)"

    @property
    def l1_share(self) -> float:
        return self.l1_ratio

    @property
    def simplest(self) -> Penalty:
        return {0.0: L2, 1.0: L1}.get(self.l1_ratio, self)

    def cost(self, size: Array) -> Array:
        return size * (self.l1_ratio + (1 - self.l1_ratio) * size)

    def slope(self, size: Array) -> Array:
        return self.l1_ratio + 2 * (1 - self.l1_ratio) * size

    def size(self, cost: Array) -> Array:
        """Return the root of r·b + (1 − r)·b² = cost, in the form that does not cancel."""
        root = np.sqrt(cost)
        share = self.l1_ratio / np.maximum(root, TINY)
        return 2 * root / (share + np.hypot(share, 2 * math.sqrt(1 - self.l1_ratio)))

    def proximal(self, v: Array, strength: Array | float) -> Array:
        return soft_threshold(v, strength * self.l1_ratio) / (1 + 2 * strength * (1 - self.l1_ratio))

    def stretch(self, rays: Array, gamma: Array, budget: float) -> Array:
        linear, square = self.l1_ratio * L1.value(rays, gamma), (1 - self.l1_ratio) * L2.value(rays, gamma)
        return 2 * budget / (linear + np.hypot(linear, np.sqrt(square) * 2 * math.sqrt(budget)))

    def support(self, z: Array, gamma: Array, budget: float) -> Array:
        """The maximiser is a soft threshold of z, so this bisects on the logarithm of its multiplier."""
        r = self.l1_ratio
        high = np.log(np.maximum((z / gamma).max(axis=1), TINY) / r)
        low = high - _LOG_REACH
        for _ in range(_BISECTIONS):
            middle = (low + high) / 2
            w = (z / gamma / np.exp(middle)[:, None] - r).clip(min=0) / (2 * (1 - r))
            is_over = self.value(w, gamma) > budget
            low, high = np.where(is_over, middle, low), np.where(is_over, high, middle)
        return np.sum(w * z, axis=1)

    def leave_one_out(self, problem: Problem, lambdas: Array, report: Report = ignore_progress) -> Array:
        return pivoted_leave_one_out(self, problem, lambdas, report)

    def path(self, problem: Problem, down_to: float = 0.0, up_to: float = math.inf) -> Path:
        if self.simplest is not self:
            return self.simplest.path(problem, down_to, up_to)
        return ElasticNetPath(problem, self)


class ElasticNetPath(LeastSquaresPath):
    def __init__(self, problem: Problem, penalty: ElasticNet) -> None:
        self.problem, self.penalty, self._ratio = problem, penalty, penalty.l1_ratio
        self.floor = problem.ridge_floor / (1 - self._ratio)
        correlations = np.abs(problem.target @ problem.columns) / problem.factors
        self._lambda_max = 2 * float(correlations.max(initial=0.0)) / self._ratio  # from which w = 0
        self._warm_start = np.zeros(len(problem.factors))  # the last solution

    @cached_property
    def _pivoting(self) -> PrimalPivoting | None:
        return primal_pivoting(self.problem, self._ratio)

    def _penalized(self, lambdas: Array) -> Array:
        """Return the penalized weights, as λ × weights. What the shortcut leaves is solved from the top down."""
        rows = self._pivoted(lambdas)
        rows[lambdas >= self._lambda_max * (1 - SAME_VALUE)] = 0.0
        falling = np.argsort(-lambdas)
        for place in np.flatnonzero(~np.isfinite(rows[falling]).all(axis=1)).tolist():
            if place:
                self._warm_start = rows[falling[place - 1]].copy()
            rows[falling[place]] = self._exact(float(lambdas[falling[place]]))
        return rows

    def _pivoted(self, lambdas: Array) -> Array:
        """Return `_penalized` by block pivoting, with NaN where it fails. A single fit must keep twelve digits."""
        problem, is_grid = self.problem, len(lambdas) >= _LEAST_GRID
        is_wide = len(problem.factors) > max(problem.penalized_rank, _FEW_WEIGHTS)
        if is_grid and is_wide and problem.penalized_rank and problem.is_resolved:
            span = problem.span
            return dual_pivoting(span.T @ problem.columns, problem.target @ span, problem.factors, self._ratio, lambdas)
        if (is_grid or problem.is_well_conditioned) and self._pivoting is not None:
            return self._pivoting.weights(lambdas)
        return np.full((len(lambdas), len(problem.factors)), np.nan)

    def _exact(self, lam: float) -> Array:
        if lam == 0:
            return self._least_squares
        problem, starts = self.problem, self._starts(lam)
        self._warm_start = elastic_net(problem.columns, problem.target, problem.factors, self._ratio, lam, starts)
        return self._warm_start

    def _starts(self, lam: float) -> Iterator[Array]:
        """Yield the last solution, and then, if the homotopy would be slow, the nearest that pivoting can find."""
        yield self._warm_start
        if len(self.problem.factors) > _FEW_WEIGHTS and self._pivoting is not None:
            yield self._pivoting.weights(np.array([max(lam, self._pivoting.least_lambda)]))[0]

    @cached_property
    def _least_squares(self) -> Array:
        def solve(rows: Array, target: Array, shortest: Array) -> Array:
            length, gamma = float(column_norms(shortest)), self.problem.factors
            lam = VANISHING * length / (self._ratio + length) / gamma.max()
            return elastic_net(rows, target, gamma, self._ratio, lam, [self._warm_start])

        return least_costly_least_squares(RidgePath(self.problem), solve)

    @np.errstate(over="ignore")
    def _omega(self, penalized: Array) -> float:
        return float(self.penalty.value(penalized, self.problem.factors))

    def weights(self, lambdas: Array) -> Array:
        return self.problem.weights(self._penalized(lambdas))

    def weights_and_dimensions(self, lambdas: Array) -> tuple[Array, Array]:
        rows = self._penalized(lambdas)
        return self.problem.weights(rows), self._dimensions(rows, lambdas)

    @np.errstate(over="ignore")
    def _dimensions(self, rows: Array, lambdas: Array) -> Array:
        """Return d_eff at each λ, which is ridge's over the active columns."""
        problem, d_eff = self.problem, np.full(len(rows), float(self.problem.free_rank))
        columns, is_active = problem.columns / np.sqrt(problem.factors), rows != 0
        starts = [0, *(np.flatnonzero(np.diff(is_active, axis=0).any(axis=1)) + 1).tolist(), len(rows)]
        for start, end in pairwise(starts):  # neighbours with the same zeros share their singular values
            s = np.linalg.svd(columns[:, is_active[start]], compute_uv=False)[: problem.penalized_rank]
            s = s[s > 0]
            d_eff[start:end] += np.sum(s / (s + lambdas[start:end, None] * (1 - self._ratio) / s), axis=1)
        return d_eff

    def nodes(self, budget: float) -> Array:
        (low, high), batches = self.lambda_span, []
        lambdas = np.append(high / NODE_RATIO ** np.arange(0.5, math.log(high / low, NODE_RATIO) + 1), 0.0)
        for start in range(0, len(lambdas), _NODES_A_BATCH):
            batches.append(self.weights(lambdas[start : start + _NODES_A_BATCH]))
            is_past = self.penalty.value(batches[-1], self.problem.gamma) > budget
            if is_past.any():
                batches[-1] = batches[-1][: np.argmax(is_past) + 1]
                break
        return np.vstack(batches)

    def _at_lambda(self, lam: float) -> Fit:
        problem, lambdas = self.problem, np.array([lam])
        rows = self._penalized(lambdas)
        w, omega = problem.weights(rows[0]), self._omega(rows[0])
        if problem.is_well_conditioned and lam > 0:  # Cholesky's method then takes a third of the SVD's time
            d_eff = float(hat_dimensions(problem, np.array(2 * (1 - self._ratio)), rows, lambdas)[0])
        else:
            d_eff = float(self._dimensions(rows, lambdas)[0])
        is_reliable = lam >= self.floor and omega < math.inf
        return Fit(w, lam, omega, problem.e_in(w), d_eff, omega, problem.has_unique_free_weights, is_reliable)

    def _multiplier(self, budget: float) -> float:
        """Ω falls as λ rises, so steps down from the greatest λ bracket the root, and Brent's method finds it."""
        from scipy.optimize import brentq

        def omega_at(lam: float) -> float:
            return self._omega(self._penalized(np.array([lam]))[0])

        def excess(log_share: float) -> float:
            return overspend(omega_at(self._lambda_max * math.exp(log_share)), budget)

        if budget >= omega_at(0.0) * AT_LEAST_SQUARES:
            return 0.0
        if budget == 0:
            return self._lambda_max
        high = 0.0
        while excess(high - _LOG_STEP) < 0:
            high -= _LOG_STEP
            if high < _LEAST_LOG:
                return 0.0
        return self._lambda_max * math.exp(brentq(excess, high - _LOG_STEP, high, xtol=_LOG_TOLERANCE))

    def _lambda_span(self) -> Span:
        ridge_low = usable_span(self.problem.ridge_span, self.problem.ridge_floor)[0]
        return min(ridge_low / (1 - self._ratio), self._lambda_max * _LASSO_SPAN), self._lambda_max * 2
