"""Minimise ‖Zw − y‖² + λ·Σγ_q·cost(|w_q|) for a smooth, strictly convex cost, by Newton's method.

Each step is a ridge problem, solved by QR unless the columns are well conditioned. Many values of λ are solved at once.
"""

import math
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regviz.language import later
from regviz.model.arrays import EPS, Array, Indices, Mask, Span
from regviz.model.fitting.least_squares import Problem
from regviz.model.fitting.path import Fit, LeastSquaresPath, Path
from regviz.model.fitting.penalty import Penalty
from regviz.model.penalties.l2 import RidgePath, least_costly_least_squares
from regviz.model.solvers.linalg import binary_unit, column_norms, hat_diagonals, hat_traces

_MAX_STEPS = 400
_QUICK_STEPS = 12  # what has not converged by then goes on with tangents and QR
_STATIONS, _ROUGH_STATIONS = 28, 10
_CELLS_A_BATCH = 500_000  # in the matrices of all the problems that are solved at once
_MILD = 1e4  # a condition number whose square still leaves a step eight digits, which the next step makes up for
# The lengths tried along each step.
_LENGTHS = 2.0 ** np.array([0, *range(-1, -16, -1), -20, -26, -32, 1, 2, 3, 4, 5])[:, None, None]


@dataclass(frozen=True)
class SmoothPenalty(Penalty):
    dimension_meaning = later("the trace of the hat matrix")
    effort = 4.0

    @abstractmethod
    def curvature(self, size: Array) -> Array:
        """The derivative of `slope`."""

    def unit_for(self, w: Array) -> float:
        """What weights near w may be divided by, so that their costs do not underflow but keep their order."""
        return 1.0

    def quick_solutions(self, A: Array, b: Array, prices: Array) -> Array:
        """The minimiser of ‖Aw − b‖² + Σ prices·cost(|w|) for each row of prices, where it comes easily, or else NaN.

        There is one `A` and one `b`, or one for each.
        """
        return np.full(prices.shape, np.nan)

    def first_guesses(self, problem: Problem) -> Array:
        """Rows of penalized weights. Each λ starts from the one that suits it best."""
        return RidgePath(problem).stations(math.inf)[:, problem.penalized]

    def path(self, problem: Problem, down_to: float = 0.0, up_to: float = math.inf) -> Path:
        return NewtonPath(problem, self)

    @np.errstate(over="ignore")
    def weights_of_each(self, paths: list[Path], lam: float) -> Array:
        """All solved together."""
        problems = [path.problem for path in paths if isinstance(path, NewtonPath) and path.is_pulled]
        if len(problems) < len(paths) or not 0 < lam < math.inf:
            return super().weights_of_each(paths, lam)
        A, b = np.array([each.columns for each in problems]), np.array([each.target for each in problems])
        solved = self.quick_solutions(A, b, np.tile(lam * problems[0].factors, (len(paths), 1)))
        weights = np.array([problem.weights(row) for problem, row in zip(problems, solved, strict=True)])
        for row in _unsolved(solved).tolist():
            weights[row] = paths[row].weights_at(lam)
        return weights

    @np.errstate(over="ignore")
    def rough_stations(self, problems: list[Problem], budget: float) -> list[Array]:
        """Fewer of them, all solved together."""
        first, paths = problems[0], [self.path(problem, up_to=budget) for problem in problems]
        own = [path for path in paths if isinstance(path, NewtonPath) and path.is_pulled]
        if len(own) < len(paths):
            return [path.stations(budget) for path in paths]
        lambdas = np.concatenate([path.station_lambdas(budget, _ROUGH_STATIONS) for path in own])
        targets = np.repeat([problem.target for problem in problems], _ROUGH_STATIONS, axis=0)
        solved = self.quick_solutions(first.columns, targets, lambdas[:, None] * first.factors)
        if len(rows := _unsolved(solved)):
            pieces = zip(own, np.split(lambdas, len(own)), strict=True)
            starts = np.vstack([path.starts(each) for path, each in pieces])
            solved[rows] = _newton(first.columns, targets[rows], first.factors, self, lambdas[rows], starts[rows])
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
        """The λ at which this penalty pulls on L2's solution as hard as L2 does."""
        sizes, gamma = np.abs(self._ridge.at(lam=lam).w[self.problem.penalized]), self.problem.factors
        return float(np.nan_to_num(2 * lam * (gamma @ (sizes * sizes)) / (gamma @ (self.penalty.slope(sizes) * sizes))))

    def _lambda_span(self) -> Span:
        return self._span

    @cached_property
    def _span(self) -> Span:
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
        problem, curvature = self.problem, self.penalty.curvature
        d_eff = [dimensions(problem, curvature, penalized[rows], lambdas[rows]) for rows in self._batches(lambdas)]
        return problem.weights(penalized), np.concatenate(d_eff)

    def _batches(self, lambdas: Array) -> list[slice]:
        step = max(_CELLS_A_BATCH // self.problem.size**2, 1)
        return [slice(start, start + step) for start in range(0, len(lambdas) or 1, step)]

    @np.errstate(all="ignore")
    def rough_left_out(self, rows: Callable[[], Problem], lambdas: Array) -> Array | None:
        """One Newton step from the fit to all the rows, which is r_i/(1 − h_ii)."""
        n, size = self.problem.n, self.problem.size
        if not (self.penalty.is_convex and self.is_pulled and size < n <= 2 * _CELLS_A_BATCH / size**2):
            return None
        problem, penalized = rows(), self._penalized(lambdas)
        leverages = hat_diagonals(problem.columns, _softness(problem, self.penalty.curvature, penalized, lambdas))
        spare = 1 - np.vecdot(problem.free.left, problem.free.left) - leverages
        return ((problem.target - penalized @ problem.columns.T) / spare).T if (spare > 1e-9).all() else None

    def stations(self, budget: float) -> Array:
        return self.weights(np.array([math.inf, *self.station_lambdas(budget, _STATIONS), 0.0]))

    def station_lambdas(self, budget: float, count: int) -> Array:
        low, high = self.lambda_span
        ridge = self._ridge.stations(budget)
        sizes = self.penalty.value(ridge, self.problem.gamma)
        if (sizes > budget).any():  # L2's solution of that size says about how low λ must go
            w = ridge[np.argmax(sizes > budget)]
            pull = float(w @ self.problem.descent(w)) * self.problem.n
            low = max(low, pull / float(self.problem.gamma @ (self.penalty.slope(np.abs(w)) * np.abs(w))) / 30)
        return np.geomspace(max(high, low), low, count)

    @property
    def is_pulled(self) -> bool:
        """Whether anything draws a penalized weight away from 0."""
        return bool(self.problem.target.any() and len(self.problem.penalized))

    @np.errstate(all="ignore")
    def starts(self, lambdas: Array, guesses: Array | None = None) -> Array:
        """For each λ, the guess that suits it best."""
        problem, guesses = self.problem, self._guesses if guesses is None else guesses
        unit = binary_unit(float(column_norms(problem.target)))
        misses = (guesses @ problem.columns.T - problem.target) / unit
        prices = lambdas[:, None] / unit / unit * problem.factors
        costs = np.vecdot(misses, misses) + prices @ self.penalty.cost(np.abs(guesses)).T.clip(max=1e300)
        return guesses[np.argmin(np.nan_to_num(costs, nan=np.inf), axis=1)]

    @np.errstate(over="ignore")
    def _solved(self, lambdas: Array, guesses: Array | None = None) -> Array:
        A, b, gamma = self.problem.columns, self.problem.target, self.problem.factors
        solved = self.penalty.quick_solutions(A, b, lambdas[:, None] * gamma)
        if len(rows := _unsolved(solved)):
            solved[rows] = _newton(A, b, gamma, self.penalty, lambdas[rows], self.starts(lambdas[rows], guesses))
        return solved

    def _penalized(self, lambdas: Array) -> Array:
        problem = self.problem
        w = np.zeros((len(lambdas), len(problem.penalized)))
        is_solved = (lambdas > 0) & (lambdas < math.inf)
        if is_solved.any() and self.is_pulled:
            wanted = lambdas[is_solved]
            w[is_solved] = np.vstack([self._solved(wanted[rows]) for rows in self._batches(wanted)])
        if (lambdas == 0).any():
            w[lambdas == 0] = self.least_squares
        return w

    @cached_property
    def least_squares(self) -> Array:
        def solve(rows: Array, target: Array, shortest: Array) -> Array:
            unit = self.penalty.unit_for(shortest)
            target, shortest = target / unit, shortest / unit
            sizes, gamma = np.abs(shortest), self.problem.factors
            length = float(column_norms(shortest))
            lam = 1e-11 * length * (length / float(gamma @ (self.penalty.slope(sizes) * sizes)))
            return unit * _newton(rows, target, gamma, self.penalty, np.array([lam]), shortest[None])[0]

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
        if budget >= float(penalty.value(self.least_squares, problem.factors)) * (1 - 1e-14):
            return 0.0
        if budget == 0:
            return math.inf
        low, high = np.log(self.lambda_span)
        logs = np.array([-690.0, low - 30, *np.linspace(low, high, 14), high + 30, 690.0])
        guesses = self._penalized(np.exp(logs[1:-1]))
        first_within = 1 + int(np.sum(penalty.value(guesses, problem.factors) > budget))

        def excess(log: float) -> float:
            nonlocal guesses
            w = self._solved(np.exp([log]), guesses)
            guesses = np.vstack([guesses, w])
            return 1 - 2 * budget / (float(penalty.value(w[0], problem.factors)) + budget)

        try:
            return math.exp(brentq(excess, logs[first_within - 1], logs[first_within], xtol=1e-13))
        except (ValueError, RuntimeError):  # beyond what a float can hold; the optimality check then fails
            return math.exp(logs[first_within])


def _unsolved(rows: Array) -> Indices:
    return np.flatnonzero(~np.isfinite(rows).all(axis=1))


@np.errstate(all="ignore")
def dimensions(problem: Problem, curvature: Callable[[Array], Array], penalized: Array, lambdas: Array) -> Array:
    """d_eff = tr Z(ZᵀZ + (λ/2)·∇²Ω)⁻¹Zᵀ over the non-zero weights, for each row of penalized weights."""
    if not penalized.size:
        return np.full(len(lambdas), float(problem.free_rank))
    traces = hat_traces(problem.columns, _softness(problem, curvature, penalized, lambdas), problem.penalized_rank)
    return problem.free_rank + np.where(lambdas == 0, problem.penalized_rank, traces)


def _softness(problem: Problem, curvature: Callable[[Array], Array], penalized: Array, lambdas: Array) -> Array:
    """The diagonal of ((λ/2)·∇²Ω)^(−1/2), with 0 for a weight that is 0."""
    stiffness = np.fmin(lambdas[:, None] / 2 * problem.factors * curvature(np.abs(penalized)), np.inf)
    return np.where(penalized == 0, 0.0, 1 / np.sqrt(stiffness.clip(min=(EPS * problem.norms) ** 2 + 1e-300)))


@np.errstate(all="ignore")
def _newton(A: Array, b: Array, gamma: Array, penalty: SmoothPenalty, lambdas: Array, starts: Array) -> Array:
    """One row of weights for each λ, which is positive and finite. There is one `b`, or a row of it for each."""
    b = np.broadcast_to(b, (len(lambdas), len(A)))
    unit = binary_unit(float(column_norms(b.T).max()))  # of the residuals, so that their squares stay in range
    A, b, prices = A / unit, b / unit, lambdas[:, None] / unit / unit * gamma
    norms = column_norms(A)
    natural = 1 / np.where(norms > 0, norms, norms.max())  # the weight that moves the fit by y's length
    units = A * natural
    gram = units.T @ units
    is_mild = bool(np.isfinite(gram).all() and np.linalg.eigvalsh(gram)[0] > _MILD**-2)
    w, rows = starts.copy(), np.arange(len(starts))
    for step in range(_MAX_STEPS):
        moved, is_done = _step(
            A, b[rows], prices[rows], penalty, w[rows], natural, gram if is_mild and step < _QUICK_STEPS else None
        )
        w[rows] = moved
        rows = rows[~is_done]
        if not len(rows):
            break
    return w


def _direction(A: Array, residuals: Array, roots: Array, gradient: Array, natural: Array, gram: Array | None) -> Array:
    """Each row minimises ‖A·step − residuals‖² + ‖roots·step‖² + 2·gradientᵀstep. `gram` is of A's unit columns."""
    count, size = roots.shape
    diagonal = np.arange(size)
    if gram is not None:
        scales = 1 / np.hypot(1, roots * natural)
        system = gram * scales[:, None] * scales[..., None]
        system[:, diagonal, diagonal] = 1.0
        sides = np.nan_to_num((residuals @ A - gradient) * natural * scales)
        return np.linalg.solve(system, sides[..., None])[..., 0] * scales * natural
    system = np.zeros((count, len(A) + size, size + 1))
    system[:, : len(A), :size], system[:, : len(A), size] = A, np.nan_to_num(residuals)
    system[:, len(A) + diagonal, diagonal] = roots
    system[:, len(A) :, size] = np.nan_to_num(-gradient / roots)
    factor = np.asarray(np.linalg.qr(system, mode="r"))
    return np.linalg.solve(factor[:, :size, :size], factor[:, :size, size:])[..., 0]


def _step(
    A: Array, b: Array, prices: Array, penalty: SmoothPenalty, w: Array, natural: Array, gram: Array | None
) -> tuple[Array, Mask]:
    """The weights after one damped Newton step, and which rows have converged."""
    residuals = b - w @ A.T
    # Where the cost is very stiff at 0, Newton's method can neither leave 0 nor reach it. One weight alone can.
    alone = penalty.proximal(w + residuals @ A * natural * natural, prices / 2 * natural * natural)
    is_idle = np.maximum(np.abs(w), np.abs(alone)) < 1e-17 * natural
    is_stiffer = penalty.curvature(np.abs(w)) > penalty.curvature(np.abs(alone))
    about = np.where((np.abs(w) < 1e-3 * np.abs(alone)) & is_stiffer, alone, w)  # where the cost is expanded
    slopes = np.sign(about) * penalty.slope(np.abs(about))
    # The chord to there, in place of the tangent, makes one step enough for a column that is orthogonal to the rest.
    # Among nearly dependent columns it can stall beside a kink.
    chords = (slopes - np.sign(alone) * penalty.slope(np.abs(alone))) / (about - alone)
    is_apart = (np.abs(about - alone) > 1e-6 * np.abs(about)) & (chords > 0) & (gram is not None)
    stiff = prices / 2 * np.where(is_apart, chords, penalty.curvature(np.abs(about)))
    roots = np.sqrt(np.fmin(stiff, 1e308)).clip(1e-17 / natural, 1e100 / natural)
    gradient = prices / 2 * slopes + roots * roots * (w - about)
    step = _direction(A, residuals, roots, gradient, natural, gram)

    # The change in the objective along the step, formed without subtracting two nearly equal errors.
    push, lengths, before = step @ A.T, _LENGTHS[..., 0], penalty.cost(np.abs(w))
    changes = lengths * (lengths * np.vecdot(push, push) - 2 * np.vecdot(residuals, push))
    rises = np.full(changes.shape, np.inf)
    rises[0] = np.vecdot(penalty.cost(np.abs(w + step)) - before, prices)
    is_far = ~(np.abs(step) <= 0.02 * np.abs(w)).all(axis=1) | ~(changes[0] + rises[0] < 0)
    if is_far.any():  # a short step that gains needs no search
        tried = w[is_far] + _LENGTHS[1:] * step[is_far]
        rises[1:, is_far] = np.vecdot(penalty.cost(np.abs(tried)) - before[is_far], prices[is_far])
    changes = np.fmin(changes + rises, np.inf)
    rounding = 8 * EPS * (np.vecdot(before, prices) + np.hypot.reduce(push, axis=1) * (1 + np.abs(w) @ (1 / natural)))
    best = np.where(changes[0] <= changes.min(axis=0) + rounding, 0, changes.argmin(axis=0))
    rows = np.arange(len(w))
    is_better = changes[best, rows] <= rounding
    moved = np.where(is_better[:, None], w + lengths[best] * step, w)
    is_tiny = np.abs(step) <= 1e-11 * np.abs(w).max(axis=1, keepdims=True)
    is_flat = (changes.min(axis=0) >= -rounding) & (
        np.hypot.reduce(push, axis=1) < 1e-13 * (1 + np.abs(w) @ (1 / natural))
    )
    is_last = (np.abs(step) <= 1e-7 * np.abs(w)).all(axis=1) & (best == 0)  # the next would be about its square
    is_done = is_tiny.all(axis=1) | is_last | ~is_better | is_flat
    # Near a kink the step can fail short of the optimum. The weight that gains most alone then moves alone.
    shifts = alone - w
    gains = shifts * (2 * residuals @ A - shifts / natural / natural) - prices * (penalty.cost(np.abs(alone)) - before)
    keenest = np.nan_to_num(gains).argmax(axis=1)
    is_stalled = ~is_better & (gains[rows, keenest] > 100 * rounding + EPS)
    moved[is_stalled, keenest[is_stalled]] = alone[is_stalled, keenest[is_stalled]]
    is_done &= ~is_stalled
    return np.where(is_idle & (stiff * natural * natural > 1e3), alone, moved), is_done
