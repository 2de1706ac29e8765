"""Penalties whose cost is smooth and strictly convex. Newton's method solves them all, many values of λ at once."""

import math
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regviz.language import later
from regviz.model.arrays import EPS, HUGE, TINY, Array, Indices, Span
from regviz.model.fitting.least_squares import Problem
from regviz.model.fitting.path import AT_LEAST_SQUARES, NEAR_BUDGET, Fit, LeastSquaresPath, Path, overspend
from regviz.model.fitting.penalty import Penalty
from regviz.model.penalties.l2 import VANISHING, RidgePath, least_costly_least_squares
from regviz.model.solvers.damped_newton import damped_newton
from regviz.model.solvers.hat_matrix import hat_diagonals, hat_traces
from regviz.model.solvers.linalg import SAME_VALUE, binary_unit, column_norms

_NODES, _ROUGH_NODES = 28, 10
_CELLS_A_BATCH = 500_000  # in the matrices of all the problems that are solved at once
_EXTREME_LAMBDA = 1e280  # a span ends here, which leaves a float room for the search beyond it
_LOG_BEYOND_SPAN, _EXTREME_LOG = 30.0, 690.0  # the outer points of the grid that brackets a budget's log λ
_ROUNDED_BUDGET = 1e-6  # a greater miss, as a share of the budget, is more than rounding
_LEAST_SPARE = 1e-9  # of 1 − a leverage; a smaller one is rounding


@dataclass(frozen=True)
class SmoothPenalty(Penalty):
    dimension_meaning = later("the trace of the hat matrix")
    effort = 4.0

    @abstractmethod
    def curvature(self, size: Array) -> Array:
        """Return the derivative of `slope`."""

    def unit_for(self, w: Array) -> float:
        """Return what weights near w may be divided by, so that their costs do not underflow but keep their order."""
        return 1.0

    def quick_solutions(self, A: Array, b: Array, strengths: Array) -> Array:
        """Return the minimiser of ‖Aw − b‖² + Σ strengths·cost(|w|) for each row of strengths, or NaN.

        This is the place for a shortcut. There is one `A` and one `b`, or one for each.
        """
        return np.full(strengths.shape, np.nan)

    def first_guesses(self, problem: Problem) -> Array:
        """Return rows of penalized weights. Each λ starts from the one with the least objective."""
        return RidgePath(problem).nodes(math.inf)[:, problem.penalized]

    def path(self, problem: Problem, down_to: float = 0.0, up_to: float = math.inf) -> Path:
        return NewtonPath(problem, self)

    @np.errstate(over="ignore")
    def weights_of_each(self, paths: list[Path], lam: float) -> Array:
        """The shortcut takes all the problems together."""
        problems = [path.problem for path in paths if isinstance(path, NewtonPath) and path.is_nontrivial]
        if len(problems) < len(paths) or not 0 < lam < math.inf:
            return super().weights_of_each(paths, lam)
        A, b = np.array([each.columns for each in problems]), np.array([each.target for each in problems])
        solved = self.quick_solutions(A, b, np.tile(lam * problems[0].factors, (len(paths), 1)))
        weights = np.array([problem.weights(row) for problem, row in zip(problems, solved, strict=True)])
        for row in _unsolved(solved).tolist():
            weights[row] = paths[row].weights_at(lam)
        return weights

    @np.errstate(over="ignore")
    def rough_nodes(self, problems: list[Problem], budget: float) -> list[Array]:
        """There are fewer nodes, and those of all the problems are solved together."""
        first, paths = problems[0], [self.path(problem, up_to=budget) for problem in problems]
        own = [path for path in paths if isinstance(path, NewtonPath) and path.is_nontrivial]
        if len(own) < len(paths):
            return [path.nodes(budget) for path in paths]
        lambdas = np.concatenate([path.node_lambdas(budget, _ROUGH_NODES) for path in own])
        targets = np.repeat([problem.target for problem in problems], _ROUGH_NODES, axis=0)
        solved = self.quick_solutions(first.columns, targets, lambdas[:, None] * first.factors)
        if len(rows := _unsolved(solved)):
            pieces = zip(own, np.split(lambdas, len(own)), strict=True)
            starts = np.vstack([path.starts(each) for path, each in pieces])
            solved[rows] = damped_newton(first.columns, targets[rows], first.factors, self, lambdas[rows], starts[rows])
        return [
            path.problem.weights(np.vstack([np.zeros(rows.shape[1]), rows, path.least_squares]))
            for path, rows in zip(own, np.split(solved, len(own)), strict=True)
        ]


class NewtonPath(LeastSquaresPath):
    penalty: SmoothPenalty

    def __init__(self, problem: Problem, penalty: SmoothPenalty) -> None:
        self.problem, self.penalty = problem, penalty
        self._ridge = RidgePath(problem)
        self.floor = self._like_ridge(self._ridge.floor) if 0 < self._ridge.floor < math.inf else self._ridge.floor

    @cached_property
    def _guesses(self) -> Array:
        guesses = self.penalty.first_guesses(self.problem)
        return guesses[np.isfinite(guesses).all(axis=1)]

    @np.errstate(all="ignore")
    def _like_ridge(self, lam: float) -> float:
        """Return the λ at which this penalty's slope along ridge's solution equals ridge's own at `lam`."""
        sizes, gamma = np.abs(self._ridge.at(lam=lam).w[self.problem.penalized]), self.problem.factors
        return float(np.nan_to_num(2 * lam * (gamma @ (sizes * sizes)) / (gamma @ (self.penalty.slope(sizes) * sizes))))

    def _lambda_span(self) -> Span:
        return self._span

    @cached_property
    def _span(self) -> Span:
        low, high = (self._like_ridge(end) for end in self._ridge.lambda_span)
        return max(low, 1 / _EXTREME_LAMBDA), min(high, _EXTREME_LAMBDA)

    @property
    def lambda_span(self) -> Span:
        """A steep cost stretches the same fits over many more decades."""
        low, high = self._lambda_span()
        return (max(low, self.floor), high) if max(low, self.floor) < high / 1000 else super().lambda_span

    def weights(self, lambdas: Array) -> Array:
        return self.problem.weights(self._penalized(lambdas))

    def weights_and_dimensions(self, lambdas: Array) -> tuple[Array, Array]:
        penalized = self._penalized(lambdas)
        d_eff = [
            hat_dimensions(self.problem, self._curvatures(penalized[rows]), penalized[rows], lambdas[rows])
            for rows in self._batches(lambdas)
        ]
        return self.problem.weights(penalized), np.concatenate(d_eff)

    @np.errstate(all="ignore")
    def _curvatures(self, penalized: Array) -> Array:
        return self.penalty.curvature(np.abs(penalized))

    def _batches(self, lambdas: Array) -> list[slice]:
        step = max(_CELLS_A_BATCH // self.problem.size**2, 1)
        return [slice(start, start + step) for start in range(0, len(lambdas) or 1, step)]

    @np.errstate(all="ignore")
    def rough_left_out(self, rows: Callable[[], Problem], lambdas: Array) -> Array | None:
        """The estimate is one Newton step from the fit to all the rows, which is r_i/(1 − h_ii)."""
        n, size = self.problem.n, self.problem.size
        if not (self.penalty.is_convex and self.is_nontrivial and size < n <= 2 * _CELLS_A_BATCH / size**2):
            return None
        problem, penalized = rows(), self._penalized(lambdas)
        scales = _column_scales(problem, self._curvatures(penalized), penalized, lambdas)
        leverages = hat_diagonals(problem.columns, scales)
        spare = 1 - np.vecdot(problem.free.left, problem.free.left) - leverages
        return ((problem.target - penalized @ problem.columns.T) / spare).T if (spare > _LEAST_SPARE).all() else None

    def nodes(self, budget: float) -> Array:
        return self.weights(np.array([math.inf, *self.node_lambdas(budget, _NODES), 0.0]))

    def node_lambdas(self, budget: float, count: int) -> Array:
        """Return so many falling values of λ, which end a little beyond this budget."""
        low, high = self.lambda_span
        ridge = self._ridge.nodes(budget)
        sizes = self.penalty.value(ridge, self.problem.gamma)
        if (sizes > budget).any():  # L2's solution of that size says about how low λ must go
            w = ridge[np.argmax(sizes > budget)]
            error_slope = float(w @ self.problem.descent(w)) * self.problem.n
            penalty_slope = float(self.problem.gamma @ (self.penalty.slope(np.abs(w)) * np.abs(w)))
            low = max(low, error_slope / penalty_slope / 30)
        return np.geomspace(max(high, low), low, count)

    @property
    def is_nontrivial(self) -> bool:
        """Whether there are penalized weights, and anything left of y for them to fit."""
        return bool(self.problem.target.any() and len(self.problem.penalized))

    @np.errstate(all="ignore")
    def starts(self, lambdas: Array, guesses: Array | None = None) -> Array:
        """Return, for each λ, the guess with the least objective, as λ × penalized weights."""
        problem, guesses = self.problem, self._guesses if guesses is None else guesses
        unit = binary_unit(float(column_norms(problem.target)))
        residuals = (guesses @ problem.columns.T - problem.target) / unit
        strengths = lambdas[:, None] / unit / unit * problem.factors
        costs = np.vecdot(residuals, residuals) + strengths @ self.penalty.cost(np.abs(guesses)).T.clip(max=HUGE)
        return guesses[np.argmin(np.nan_to_num(costs, nan=np.inf), axis=1)]

    @np.errstate(over="ignore")
    def _solved(self, lambdas: Array, guesses: Array | None = None) -> Array:
        """Return the penalized weights at positive, finite λ: by the shortcut, or else by damped Newton steps."""
        A, b, gamma = self.problem.columns, self.problem.target, self.problem.factors
        solved = self.penalty.quick_solutions(A, b, lambdas[:, None] * gamma)
        if len(rows := _unsolved(solved)):
            solved[rows] = damped_newton(A, b, gamma, self.penalty, lambdas[rows], self.starts(lambdas[rows], guesses))
        return solved

    def _penalized(self, lambdas: Array) -> Array:
        """Return the penalized weights at any λ, as λ × weights."""
        problem = self.problem
        w = np.zeros((len(lambdas), len(problem.penalized)))
        is_solved = (lambdas > 0) & (lambdas < math.inf)
        if is_solved.any() and self.is_nontrivial:
            wanted = lambdas[is_solved]
            w[is_solved] = np.vstack([self._solved(wanted[rows]) for rows in self._batches(wanted)])
        if (lambdas == 0).any():
            w[lambdas == 0] = self.least_squares
        return w

    @cached_property
    def least_squares(self) -> Array:
        """The penalized weights at λ = 0."""

        def solve(rows: Array, target: Array, shortest: Array) -> Array:
            unit = self.penalty.unit_for(shortest)
            target, shortest = target / unit, shortest / unit
            sizes, gamma = np.abs(shortest), self.problem.factors
            length = float(column_norms(shortest))
            lam = VANISHING * length * (length / float(gamma @ (self.penalty.slope(sizes) * sizes)))
            return unit * damped_newton(rows, target, gamma, self.penalty, np.array([lam]), shortest[None])[0]

        with np.errstate(all="ignore"):
            return least_costly_least_squares(self._ridge, solve)

    def _at_lambda(self, lam: float) -> Fit:
        problem, (weights, d_eff) = self.problem, self.weights_and_dimensions(np.array([lam]))
        with np.errstate(over="ignore", invalid="ignore"):
            w, size = weights[0], float(self.penalty.value(weights[0], problem.gamma))
        is_reliable = lam >= self.floor and size < math.inf
        return Fit(w, lam, size, problem.e_in(w), float(d_eff[0]), size, problem.has_unique_free_weights, is_reliable)

    def _at_budget(self, budget: float) -> Fit:
        """Large weights that cancel have only about seven digits, so no λ may meet the budget. They are then scaled."""
        problem, fit = self.problem, super()._at_budget(budget)
        if fit.lam > 0 and NEAR_BUDGET * budget < abs(fit.omega - budget) < _ROUNDED_BUDGET * budget:
            penalized = fit.w[problem.penalized]
            fit.w = problem.weights(penalized * self.penalty.stretch(penalized[None], problem.factors, budget))
            fit.e_in, fit.omega = problem.e_in(fit.w), float(self.penalty.value(fit.w, problem.gamma))
        return fit

    @np.errstate(all="ignore")
    def _multiplier(self, budget: float) -> float:
        """The size of w falls smoothly with log λ. A grid brackets the root, and Brent's method finds it."""
        from scipy.optimize import brentq

        problem, penalty = self.problem, self.penalty
        if budget >= float(penalty.value(self.least_squares, problem.factors)) * AT_LEAST_SQUARES:
            return 0.0
        if budget == 0:
            return math.inf
        low, high = np.log(self.lambda_span)
        inner = low - _LOG_BEYOND_SPAN, *np.linspace(low, high, 14), high + _LOG_BEYOND_SPAN
        logs = np.array([-_EXTREME_LOG, *inner, _EXTREME_LOG])
        guesses = self._penalized(np.exp(logs[1:-1]))
        first_within = 1 + int(np.sum(penalty.value(guesses, problem.factors) > budget))

        def excess(log: float) -> float:
            nonlocal guesses
            w = self._solved(np.exp([log]), guesses)
            guesses = np.vstack([guesses, w])
            return overspend(float(penalty.value(w[0], problem.factors)), budget)

        try:
            return math.exp(brentq(excess, logs[first_within - 1], logs[first_within], xtol=SAME_VALUE))
        except (ValueError, RuntimeError):  # beyond what a float can hold; the optimality check then fails
            return math.exp(logs[first_within])


def _unsolved(rows: Array) -> Indices:
    return np.flatnonzero(~np.isfinite(rows).all(axis=1))


@np.errstate(all="ignore")
def hat_dimensions(problem: Problem, curvatures: Array, penalized: Array, lambdas: Array) -> Array:
    """Return d_eff = tr Z(ZᵀZ + (λ/2)·∇²Ω)⁻¹Zᵀ over the non-zero weights, at each λ.

    `penalized` is λ × weights, and `curvatures` holds the cost's second derivative at each of those.
    """
    if not penalized.size:
        return np.full(len(lambdas), float(problem.free_rank))
    scales = _column_scales(problem, curvatures, penalized, lambdas)
    traces = hat_traces(problem.columns, scales, problem.penalized_rank)
    return problem.free_rank + np.where(lambdas == 0, problem.penalized_rank, traces)


def _column_scales(problem: Problem, curvatures: Array, penalized: Array, lambdas: Array) -> Array:
    """Return the diagonal of ((λ/2)·∇²Ω)^(−1/2), as λ × weights, with 0 for a weight that is 0."""
    diagonals = np.fmin(lambdas[:, None] / 2 * problem.factors * curvatures, np.inf)
    return np.where(penalized == 0, 0.0, 1 / np.sqrt(diagonals.clip(min=(EPS * problem.norms) ** 2 + TINY)))
