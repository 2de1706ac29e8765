"""Minimise ‖Zw − y‖² + λ·Σγ_q·cost(|w_q|) for a smooth, strictly convex cost, by Newton's method.

Each step is a ridge problem solved by QR, so ZᵀZ is never formed. Many values of λ are solved at once.
"""

import math
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regviz.language import later
from regviz.model.arrays import EPS, Array, Mask, Span
from regviz.model.losses.squared.linalg import binary_unit, column_norms
from regviz.model.losses.squared.problem import Problem
from regviz.model.penalties.base import Penalty
from regviz.model.penalties.l2 import RidgePath, least_costly_least_squares
from regviz.model.penalties.path import Fit, LeastSquaresPath, Path

_MAX_STEPS = 400
# The lengths tried along each step.
_LENGTHS = 2.0 ** np.array([0, *range(-1, -16, -1), -20, -26, -32, 1, 2, 3, 4, 5])[:, None, None]


@dataclass(frozen=True)
class SmoothPenalty(Penalty):
    dimension_meaning = later("the trace of the hat matrix")
    effort = 4.0

    @abstractmethod
    def curvature(self, size: Array) -> Array:
        """The derivative of `slope`."""

    def first_guesses(self, problem: Problem) -> Array:
        """Rows of penalized weights. Each λ starts from the one that suits it best."""
        return RidgePath(problem).stations(math.inf)[:, problem.penalized]

    def path(self, problem: Problem, down_to: float = 0.0, up_to: float = math.inf) -> Path:
        return NewtonPath(problem, self)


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
        """The λ at which this penalty pulls on L2's solution as hard as L2 does."""
        sizes, gamma = np.abs(self._ridge.at(lam=lam).w[self.problem.penalized]), self.problem.factors
        return float(np.nan_to_num(2 * lam * (gamma @ (sizes * sizes)) / (gamma @ (self.penalty.slope(sizes) * sizes))))

    def _lambda_span(self) -> Span:
        low, high = (self._like_ridge(end) for end in self._ridge.lambda_span)
        return max(low, 1e-280), min(high, 1e280)

    @property
    def lambda_span(self) -> Span:
        """A steep cost stretches the same fits over many more decades."""
        low, high = self._lambda_span()
        return (max(low, self.floor), high) if max(low, self.floor) < high / 1e3 else super().lambda_span

    def weights(self, lambdas: Array) -> Array:
        return self.problem.weights(self._penalized(lambdas))

    def weights_and_dimensions(self, lambdas: Array) -> tuple[Array, Array]:
        penalized = self._penalized(lambdas)
        return self.problem.weights(penalized), dimensions(self.problem, self.penalty.curvature, penalized, lambdas)

    def stations(self, budget: float) -> Array:
        low, high = self.lambda_span
        ridge = self._ridge.stations(budget)
        sizes = self.penalty.value(ridge, self.problem.gamma)
        if (sizes > budget).any():  # L2's solution of that size says about how low λ must go
            w = ridge[np.argmax(sizes > budget)]
            pull = float(w @ self.problem.descent(w)) * self.problem.n
            low = max(low, pull / float(self.problem.gamma @ (self.penalty.slope(np.abs(w)) * np.abs(w))) / 30)
        return self.weights(np.array([math.inf, *np.geomspace(max(high, low), low, 28), 0.0]))

    def _penalized(self, lambdas: Array) -> Array:
        problem = self.problem
        w = np.zeros((len(lambdas), len(problem.penalized)))
        is_solved = (lambdas > 0) & (lambdas < math.inf)
        if is_solved.any() and problem.target.any() and w.size:
            w[is_solved] = _newton(
                problem.columns, problem.target, problem.factors, self.penalty, lambdas[is_solved], self._guesses
            )
        if (lambdas == 0).any():
            w[lambdas == 0] = self._least_squares
        return w

    @cached_property
    def _least_squares(self) -> Array:
        def solve(rows: Array, target: Array, shortest: Array) -> Array:
            sizes, gamma = np.abs(shortest), self.problem.factors
            length = float(column_norms(shortest))
            lam = 1e-11 * length * (length / float(gamma @ (self.penalty.slope(sizes) * sizes)))
            return _newton(rows, target, gamma, self.penalty, np.array([lam]), shortest[None])[0]

        with np.errstate(all="ignore"):
            return least_costly_least_squares(self._ridge, solve)

    def _at_lambda(self, lam: float) -> Fit:
        problem, (weights, d_eff) = self.problem, self.weights_and_dimensions(np.array([lam]))
        with np.errstate(over="ignore", invalid="ignore"):
            w, size = weights[0], float(self.penalty.value(weights[0], problem.gamma))
        is_unique = problem.free_rank == problem.size - len(problem.penalized)
        reliable = lam >= self.floor and size < math.inf
        return Fit(w, lam, size, problem.e_in(w), float(d_eff[0]), size, is_unique, reliable)

    def _at_budget(self, budget: float) -> Fit:
        fit = self._at_lambda(self._multiplier(budget))
        fit.C = budget
        return fit

    @np.errstate(all="ignore")
    def _multiplier(self, budget: float) -> float:
        """The size of w falls smoothly with log λ. A grid brackets the root, and the secant method finds it."""
        from scipy.optimize import brentq

        problem, penalty = self.problem, self.penalty
        if budget >= float(penalty.value(self._least_squares, problem.factors)) * (1 - 1e-14):
            return 0.0
        if budget == 0:
            return math.inf
        low, high = np.log(self.lambda_span)
        logs = np.array([-690.0, low - 30, *np.linspace(low, high, 14), high + 30, 690.0])
        guesses = self._penalized(np.exp(logs[1:-1]))
        first_within = 1 + int(np.sum(penalty.value(guesses, problem.factors) > budget))

        def excess(log: float) -> float:
            nonlocal guesses
            w = _newton(problem.columns, problem.target, problem.factors, penalty, np.exp([log]), guesses)
            guesses = np.vstack([guesses, w])
            return 1 - 2 * budget / (float(penalty.value(w[0], problem.factors)) + budget)

        try:
            return math.exp(brentq(excess, logs[first_within - 1], logs[first_within], xtol=1e-13))
        except (ValueError, RuntimeError):  # beyond what a float can hold; the optimality check then fails
            return math.exp(logs[first_within])


@np.errstate(all="ignore")
def dimensions(problem: Problem, curvature: Callable[[Array], Array], penalized: Array, lambdas: Array) -> Array:
    """d_eff = tr Z(ZᵀZ + (λ/2)·∇²Ω)⁻¹Zᵀ over the non-zero weights, for each row of penalized weights."""
    if not penalized.size:
        return np.full(len(lambdas), float(problem.free_rank))
    stiffness = np.nan_to_num(lambdas[:, None] / 2 * problem.factors * curvature(np.abs(penalized)), nan=np.inf)
    softness = np.where(penalized == 0, 0.0, 1 / np.sqrt(stiffness.clip(min=(EPS * problem.norms) ** 2 + 1e-300)))
    s = np.linalg.svd(np.nan_to_num(problem.columns * softness[:, None]), compute_uv=False)[:, : problem.penalized_rank]
    return problem.free_rank + np.where(lambdas == 0, problem.penalized_rank, np.sum(1 / (1 + 1 / (s * s)), axis=1))


@np.errstate(all="ignore")
def _newton(A: Array, b: Array, gamma: Array, penalty: SmoothPenalty, lambdas: Array, guesses: Array) -> Array:
    """One row of weights for each λ, which is positive and finite."""
    unit = binary_unit(float(column_norms(b)))  # of the residuals, so that their squares stay in range
    A, b, prices = A / unit, b / unit, lambdas[:, None] / unit / unit * gamma
    norms = column_norms(A)
    natural = 1 / np.where(norms > 0, norms, norms.max())  # the weight that moves the fit by y's length
    misses = guesses @ A.T - b
    costs = np.vecdot(misses, misses) + prices @ penalty.cost(np.abs(guesses)).T.clip(max=1e300)
    w = guesses[np.argmin(np.nan_to_num(costs, nan=np.inf), axis=1)]
    rows = np.arange(len(w))
    for _ in range(_MAX_STEPS):
        moved, is_done = _step(A, b, prices[rows], penalty, w[rows], natural)
        w[rows] = moved
        rows = rows[~is_done]
        if not len(rows):
            break
    return w


def _step(A: Array, b: Array, prices: Array, penalty: SmoothPenalty, w: Array, natural: Array) -> tuple[Array, Mask]:
    """The weights after one damped Newton step, and which rows have converged."""
    count, size = w.shape
    residuals = b - w @ A.T
    # Where the cost is very stiff at 0, Newton's method can neither leave 0 nor reach it. One weight alone can.
    alone = penalty.proximal(w + residuals @ A * natural * natural, prices / 2 * natural * natural)
    is_idle = np.maximum(np.abs(w), np.abs(alone)) < 1e-17 * natural
    is_stiffer = penalty.curvature(np.abs(w)) > penalty.curvature(np.abs(alone))
    about = np.where((np.abs(w) < 1e-3 * np.abs(alone)) & is_stiffer, alone, w)  # where the cost is expanded
    stiff = prices / 2 * penalty.curvature(np.abs(about))
    roots = np.sqrt(np.nan_to_num(stiff, nan=np.inf)).clip(1e-17 / natural, 1e100 / natural)
    gradient = prices / 2 * np.sign(about) * penalty.slope(np.abs(about)) + roots * roots * (w - about)
    system = np.zeros((count, len(A) + size, size + 1))
    system[:, : len(A), :size], system[:, : len(A), size] = A, residuals
    system[:, len(A) + np.arange(size), np.arange(size)] = roots
    system[:, len(A) :, size] = -gradient / roots
    factor = np.asarray(np.linalg.qr(np.nan_to_num(system), mode="r"))
    step = np.linalg.solve(factor[:, :size, :size], factor[:, :size, size:])[..., 0]

    # The change in the objective along the step, formed without subtracting two nearly equal errors.
    push, lengths, before = step @ A.T, _LENGTHS[..., 0], penalty.cost(np.abs(w))
    tried = w + _LENGTHS * step
    changes = lengths * (lengths * np.vecdot(push, push) - 2 * np.vecdot(residuals, push))
    changes = np.nan_to_num(changes + np.vecdot(penalty.cost(np.abs(tried)) - before, prices), nan=np.inf)
    rounding = 8 * EPS * (np.vecdot(before, prices) + np.hypot.reduce(push, axis=1) * (1 + np.abs(w) @ (1 / natural)))
    best = np.where(changes[0] <= changes.min(axis=0) + rounding, 0, changes.argmin(axis=0))
    rows = np.arange(count)
    is_better = changes[best, rows] <= rounding
    moved = np.where(is_better[:, None], tried[best, rows], w)
    is_tiny = np.abs(step) <= 1e-11 * np.abs(w).max(axis=1, keepdims=True)
    is_flat = (changes.min(axis=0) >= -rounding) & (
        np.hypot.reduce(push, axis=1) < 1e-13 * (1 + np.abs(w) @ (1 / natural))
    )
    is_done = is_tiny.all(axis=1) | ~is_better | is_flat
    # Near a kink the step can fail short of the optimum. The weight that gains most alone then moves alone.
    shifts = alone - w
    gains = shifts * (2 * residuals @ A - shifts / natural / natural) - prices * (penalty.cost(np.abs(alone)) - before)
    keenest = np.nan_to_num(gains).argmax(axis=1)
    is_stalled = ~is_better & (gains[rows, keenest] > 100 * rounding + EPS)
    moved[is_stalled, keenest[is_stalled]] = alone[is_stalled, keenest[is_stalled]]
    is_done &= ~is_stalled
    return np.where(is_idle & (stiff * natural * natural > 1e3), alone, moved), is_done
