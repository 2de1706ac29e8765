"""The global optimum under Σγ_q·|w_q|^p with p < 1, for up to three penalized weights.

Ω is not convex, so the solution jumps as λ moves, and the budgets that it jumps over have no λ.
A budget that leaves the weights below 10⁻¹⁰ of their natural size may be refused as lost to rounding.
"""

import math
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.arrays import Array, Span
from regviz.model.fitting.least_squares import Problem
from regviz.model.fitting.path import AT_LEAST_SQUARES, Fit
from regviz.model.penalties.smooth import NewtonPath
from regviz.model.solvers.barrier_method import least_penalized
from regviz.model.solvers.grid_search import least_within, polished
from regviz.model.solvers.linalg import DEPENDENT, column_norms

if TYPE_CHECKING:
    from regviz.model.penalties.lp import Star

MAX_WEIGHTS = 3
_INDEPENDENT = 1e-12  # unit columns with a smaller singular value are taken as dependent
_EXACT_FIT = 1e-14  # a smaller residual is rounding, where the outputs have length 1
_LEAST_SPAN = 1e-4  # the low end of the span of λ is at most this share of the high end
_INSIDE_A_JUMP = 1.001  # a budget nearer than this factor to either end of a known jump is checked afresh
_BEATEN = 1e-11  # of ‖y‖²: a smaller gap between two objectives is the searches' own error
_JUMP_TOLERANCE, _JUMP_STEPS = 1e-6, 30  # a jump's λ is only shown, so six digits do


class StarPath(NewtonPath):
    penalty: "Star"

    def __init__(self, problem: Problem, penalty: "Star") -> None:
        if len(problem.penalized) > MAX_WEIGHTS:
            raise Unavailable(
                tr(
                    "Below p = 1 the penalty is not convex, and only a search finds the best weights. It covers up to "
                    "{limit} penalized weights, and there are {count}. Keep fewer terms, or raise p.",
                    limit=MAX_WEIGHTS,
                    count=len(problem.penalized),
                )
            )
        super().__init__(problem, penalty)
        self._jumps: list[tuple[float, float, float]] = []  # those found so far: Ω after, Ω before, and λ
        # The search works with unit columns and outputs. Weights are v·units, and Ω = Σ factors·|v|^p.
        self._used = np.flatnonzero(column_norms(problem.columns) > DEPENDENT * problem.norms)
        norms, self._length = column_norms(problem.columns[:, self._used]), float(column_norms(problem.target)) or 1.0
        self._A, self._b = problem.columns[:, self._used] / norms, problem.target / self._length
        self._units = self._length / norms
        self._factors = problem.factors[self._used] * self._units**penalty.p
        subsets = (list(each) for size in range(1, len(norms) + 1) for each in combinations(range(len(norms)), size))
        self._supports = [s for s in subsets if np.linalg.matrix_rank(self._A[:, s], tol=_INDEPENDENT) == len(s)]

    def _unscaled(self, v: Array) -> Array:
        """Return the penalized weights, given the search's along the last axis."""
        w = np.zeros((*v.shape[:-1], len(self.problem.penalized)))
        w[..., self._used] = v * self._units
        return w

    def _lambda_span(self) -> Span:
        """One weight alone cannot pay for itself beyond a λ of about 1/factor, in the search's units."""
        high = 4 * self._length * (self._length / float(self._factors.min(initial=math.inf)))
        return min(super()._lambda_span()[0], high * _LEAST_SPAN), high

    def _strengths_at(self, lam: Array | float) -> Array:
        return lam / self._length / self._length * self._factors

    @np.errstate(over="ignore")
    def search_each(self, paths: list["StarPath"], lam: float) -> Array | None:
        """Return the weights as paths × size from one search, or None unless all their columns are independent."""
        if not 0 < lam < math.inf or any(len(path._supports) < 2 ** len(self.problem.penalized) - 1 for path in paths):
            return None
        A, b = np.array([path._A for path in paths]), np.array([path._b for path in paths])
        v = least_penalized(A, b, np.array([path._strengths_at(lam) for path in paths]), self.penalty.p, self._supports)
        return np.array([path.problem.weights(path._unscaled(row)) for path, row in zip(paths, v, strict=True)])

    @np.errstate(over="ignore")
    def _penalized(self, lambdas: Array) -> Array:
        v, is_solved = np.zeros((len(lambdas), len(self._used))), (lambdas > 0) & (lambdas < math.inf)
        if is_solved.any():
            strengths = self._strengths_at(lambdas[is_solved, None])
            v[is_solved] = least_penalized(self._A, self._b, strengths, self.penalty.p, self._supports)
        return np.where((lambdas == 0)[:, None], self._least_squares, self._unscaled(v))

    @cached_property
    def _least_squares(self) -> Array:
        """Ω is concave on each orthant, so the least is at a solution with as many zeros as possible."""
        solutions = np.zeros((len(self._supports), len(self._used)))
        for v, support in zip(solutions, self._supports, strict=True):
            v[support] = np.linalg.lstsq(self._A[:, support], self._b)[0]
        if not len(solutions):
            return self._unscaled(np.zeros(len(self._used)))
        residuals = np.linalg.norm(solutions @ self._A.T - self._b, axis=1)
        is_full = np.array([len(support) == len(self._supports[-1]) for support in self._supports])
        is_best = is_full | (residuals <= _EXACT_FIT)
        costs = np.abs(solutions) ** self.penalty.p @ self._factors
        return self._unscaled(solutions[np.argmin(np.where(is_best, costs, np.inf))])

    def weights_and_dimensions(self, lambdas: Array) -> tuple[Array, Array]:
        penalized = self._penalized(lambdas)
        return self.problem.weights(penalized), np.count_nonzero(penalized, axis=1) + float(self.problem.free_rank)

    def nodes(self, budget: float) -> Array:
        most = float(self.penalty.value(self._least_squares, self.problem.factors))
        if not most:
            return self.problem.base[None]
        budgets = min(budget, most) * np.linspace(0, 1, 25) ** self.penalty.p
        v = least_within(self._A, np.tile(self._b, (len(budgets), 1)), self._factors, self.penalty.p, budgets)[0]
        return self.problem.weights(self._unscaled(v))

    def _at_budget(self, budget: float) -> Fit:
        problem, p = self.problem, self.penalty.p
        if budget == 0 or budget >= float(self.penalty.value(self._least_squares, problem.factors)) * AT_LEAST_SQUARES:
            fit = self._at_lambda(0.0 if budget or not self._least_squares.any() else math.inf)
            fit.C = budget
            return fit
        rough = least_within(self._A, self._b[None], self._factors, p, np.array([budget]))[0][0]
        v, multiplier = polished(self._A, self._b, self._factors, p, budget, rough)
        w, lam = problem.weights(self._unscaled(v)), multiplier * self._length * self._length
        size, d_eff = float(self.penalty.value(w, problem.gamma)), float(np.count_nonzero(v) + problem.free_rank)
        fit = Fit(w, lam, budget, problem.e_in(w), d_eff, size, self._ends[0].unique, lam >= self.floor)
        known = (at for least, most, at in self._jumps if least * _INSIDE_A_JUMP < budget < most / _INSIDE_A_JUMP)
        jump = next(known, None)
        if jump is not None or self._is_beaten(fit):
            fit.lam, fit.multiplier = jump or self._jump_over(budget), lam
        return fit

    def _is_beaten(self, fit: Fit) -> bool:
        """Return whether other weights have a lower E_aug at its multiplier."""
        best = self._at_lambda(fit.lam)
        gap = self.problem.n * (fit.e_in - best.e_in) + fit.lam * (fit.omega - best.omega)
        return gap > _BEATEN * self._length**2

    def _jump_over(self, budget: float) -> float:
        """Return the λ at which solutions on either side of the budget tie. Each tie leads to a closer one."""
        beyond, within, lam = *self._ends, math.nan
        for _ in range(_JUMP_STEPS):
            lam, last = self.problem.n * max(within.e_in - beyond.e_in, 0.0) / (beyond.omega - within.omega), lam
            if abs(lam - last) <= _JUMP_TOLERANCE * lam:
                break
            fit = self._at_lambda(lam)
            beyond, within = (fit, within) if fit.omega > budget else (beyond, fit)
        self._jumps.append((within.omega, beyond.omega, lam))
        return lam

    @cached_property
    def _ends(self) -> tuple[Fit, Fit]:
        return self._at_lambda(0.0), self._at_lambda(math.inf)
