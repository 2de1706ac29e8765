"""A margin loss under r·L1 + (1 − r)·L2, by continuation in log λ.

Each λ is solved by the proximal Newton method, from a warm start that is predicted from its solved neighbours.
"""

import math
from bisect import bisect_left, insort
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from regviz.language import tr
from regviz.model.arrays import TINY, Array, Indices, Span
from regviz.model.fitting.path import NEAR_BUDGET, Fit, Path, overspend, usable_span
from regviz.model.fitting.penalty import Penalty
from regviz.model.jobs import Report
from regviz.model.solvers.chord_method import ChordMethod
from regviz.model.solvers.linalg import ROUNDING, SAME_VALUE
from regviz.model.solvers.orthant_newton import orthant_newton
from regviz.model.solvers.proximal_newton import CONVERGED, ProximalNewton

if TYPE_CHECKING:
    from regviz.model.losses.margin_problem import MarginProblem

_REMEMBERED = 600  # solutions
_BATCHED_SIZE, _BATCHED_ROWS = 10, 400  # with more weights or rows, starting from a neighbour saves more than a batch
_LEAST_BATCH = 8  # values of λ
_SMALL_FOLD = 1 / 30  # of the rows; the fit to all the rows is a good guide to the fit without fewer
_DECADE = math.log(10)
_LEAST_LOG, _MOST_LOG = -100 * _DECADE, 660.0  # the search for a budget's log λ ends here, within a float's range
_LOG_TOLERANCE = 1e-12  # of that log λ, and of a budget beside Ω(w_LIN); the solutions have no more digits
_GREATEST_STRENGTH = 1e307  # twice this is still a float
_TIED = 1 - 1e-7  # a gradient above this share of its L1 strength is level with it
_WIDEST_SPAN = 1e-10  # the low end of the span of λ, as a share of the high end
_NODE_TOLERANCE = 1e-2  # nodes are for drawing, so four digits do
_MOST_NODES = 40
_LEAST_NODE, _GREATEST_NODE = 1e-9, 1e290  # their λ: as a share of the first gradient, and short of overflow


def separable_message() -> str:
    return tr(
        "These points are separable: the error keeps falling as the weights grow, "
        "so without a penalty they run off to infinity. Any λ > 0 brings them back."
    )


class _Solution(NamedTuple):
    w: Array
    tangent: Array  # dw/d log λ
    d_eff: float
    is_converged: bool = True


class MarginPath(Path):
    problem: "MarginProblem"

    def __init__(self, problem: "MarginProblem", penalty: Penalty) -> None:
        self.problem, self._ratio = problem, penalty.l1_share or 0.0
        self.penalty = penalty.simplest
        kept = problem.independent
        self._gamma, self._base = problem.gamma[kept], problem.base[kept]
        self._signed = problem.signed if len(kept) == problem.size else problem.signed.take(kept, axis=1)
        self._offset = problem.held * problem.y
        self._newton = ProximalNewton(problem.loss, self._signed, self._offset, problem.all_norms[kept])
        gradient = problem.first_gradient * problem.n
        gradient[gradient < ROUNDING * problem.y_norm * problem.all_norms[problem.penalized]] = 0.0
        self._gradient = float((gradient / problem.factors).max(initial=0.0))  # the greatest over γ, at w = 0
        self._lambda_max = self._gradient / self._ratio if self._ratio else math.inf  # from which w = 0
        self._solved: dict[float, _Solution] = {}  # by log λ
        self._logs: list[float] = []

    @property
    def is_looked_up(self) -> bool:
        return False

    @cached_property
    def floor(self) -> float:  # type: ignore[override]
        return self.problem.design.ridge_floor

    def _starts(self, log: float) -> tuple[Array, Array]:
        """Return the nearest solution, and a prediction along its tangent or by cubic Hermite extrapolation.

        A solution at a far smaller λ is no help, and is passed over.
        """
        place = bisect_left(self._logs, log)
        near = [each for each in self._logs[max(place - 2, 0) : place + 2] if each > log - _DECADE]
        if not near:
            return self._base, self._base
        near.sort(key=lambda each: abs(each - log))
        w, tangent, *_ = self._solved[near[0]]
        other, other_tangent, *_ = self._solved[near[:2][-1]]
        distance, gap = log - near[0], near[:2][-1] - near[0]
        is_turning = self._ratio and np.count_nonzero(np.logical_xor(w, other))
        if is_turning or abs(distance) >= 2.5 * abs(gap):
            guess = w + min(max(distance, -_DECADE), 1.0) * tangent
        else:
            t = distance / gap
            cubic = t * t * (3 - 2 * t), distance * (1 - t) ** 2, distance * t * (t - 1)
            guess = w + np.dot(cubic, [other - w, tangent, other_tangent])
        if not self._ratio or not np.count_nonzero(crossing := (w * guess < 0) & (self._gamma > 0)):
            return w, guess
        # Large weights cancel each other, so setting one to 0 would wreck the guess. It stops where one gets there.
        return w, w + (guess - w) * (w[crossing] / (w - guess)[crossing]).min()

    def _solve(self, lam: float, tolerance: float = CONVERGED) -> _Solution:
        """Return the solution at λ > 0, over the independent weights."""
        if lam >= self._lambda_max * (1 - SAME_VALUE) or not self._gradient:
            return _Solution(self._base, 0 * self._base, float(np.count_nonzero(self._gamma == 0)))
        log = math.log(lam)
        if log not in self._solved:
            self._approach(log, tolerance)
            l2, l1 = self._strengths(lam)
            start = self._newton.better_start(*self._starts(log), l2, l1)
            found = self._newton.minimise(start, l2, l1, tolerance=tolerance)
            if not found.is_converged:
                return _Solution(found.w, 0 * found.w, math.nan, is_converged=False)
            self._remember(log, _Solution(found.w, found.tangent(l2, l1), found.dimension(l2)))
        return self._solved[log]

    def _approach(self, log: float, tolerance: float) -> None:
        """Solve a decade at a time down to this log λ while the margins still grow. One leap costs far more."""
        while (place := bisect_left(self._logs, log - _DECADE)) < len(self._logs):
            above = self._logs[place]
            if above < log + 1.5 * _DECADE or np.abs(self._signed @ self._solved[above].tangent).max() < 1:
                return
            if not self._solve(math.exp(above - _DECADE), tolerance).is_converged:
                return

    def _strengths(self, lam: float | Array) -> tuple[Array, Array]:
        """Return the L2 and the L1 strength on each weight, for one λ or a column of them."""
        strengths = lam * np.minimum(self._gamma, _GREATEST_STRENGTH / np.maximum(lam, 1.0))
        return 2 * (1 - self._ratio) * strengths, self._ratio * strengths

    def _remember(self, log: float, solution: _Solution) -> None:
        if len(self._logs) >= _REMEMBERED:
            self._logs.remove(oldest := next(iter(self._solved)))
            del self._solved[oldest]
        self._solved[log] = solution
        insort(self._logs, log)

    def _solve_together(self, lambdas: Array) -> None:
        """Solve these λ at once and remember those that converge, if the problem is small enough to gain by it."""
        if not self._gradient or len(self._gamma) > _BATCHED_SIZE or self.problem.n > _BATCHED_ROWS:
            return
        wanted = {math.log(lam): lam for lam in lambdas.tolist() if 0 < lam < self._lambda_max * (1 - SAME_VALUE)}
        logs = [log for log in wanted if log not in self._solved]
        if len(logs) >= _LEAST_BATCH:
            strengths = self._strengths(np.array([[wanted[log]] for log in logs]))
            found = orthant_newton(self.problem.loss, self._signed, self._offset, self._base, *strengths)
            for log, w, tangent, d_eff in zip(logs, *found, strict=True):
                if math.isfinite(d_eff):
                    self._remember(log, _Solution(w, tangent, float(d_eff)))

    def _spread(self, w: Array) -> Array:
        """Return all the weights, with zeros for the free ones that depend on others."""
        weights = np.zeros(self.problem.size)
        weights[self.problem.independent] = w
        return weights

    @cached_property
    def _unpenalized(self) -> Fit:
        """The fit at λ = 0. Where many weights give the best scores, it has those of least Ω."""
        problem, lowest = self.problem, self.problem.unpenalized
        w, d_eff, is_unique, is_sound = lowest.w, float(problem.rank), True, lowest.is_converged and self.floor == 0
        if lowest.is_separable:
            return Fit(w, 0.0, math.inf, lowest.e_in, d_eff, math.inf, reliable=False, failure=separable_message())
        if not self._gradient:
            w = problem.base
        elif problem.rank < problem.size:
            cheapest = self.penalty.path(problem.design.with_outputs(problem.design.Z @ w)).checked_at(lam=0)
            w, is_unique, is_sound = cheapest.w, cheapest.unique, is_sound and cheapest.reliable
        size = self._size(w)
        return Fit(w, 0.0, size, lowest.e_in, d_eff, size, is_unique, is_sound)

    @np.errstate(over="ignore", invalid="ignore")
    def _size(self, w: Array) -> float:
        return float(self.penalty.value(w, self.problem.gamma))

    def _at_lambda(self, lam: float) -> Fit:
        if lam == 0:
            return self._unpenalized.copy()
        kept, _, d_eff, is_converged = self._solve(lam)
        w = self._spread(kept)
        size, is_sound = self._size(w), is_converged and lam >= self.floor
        return Fit(w, lam, size, self.problem.e_in(w), d_eff, size, self._is_unique(w, lam), is_sound)

    def _is_unique(self, w: Array, lam: float) -> bool:
        """Return whether w is the only solution. Under L1 it is not if the equicorrelated columns are dependent."""
        problem = self.problem
        if self._ratio < 1 or problem.rank == problem.size or lam >= self._lambda_max:
            return len(problem.independent) == problem.size
        tied = np.flatnonzero(np.abs(problem.descent(w)) * problem.n >= lam * problem.gamma * _TIED)
        return len(problem.span_of(tied).values) == len(tied)

    def weights(self, lambdas: Array) -> Array:
        return self.weights_and_dimensions(lambdas)[0]

    def weights_and_dimensions(self, lambdas: Array) -> tuple[Array, Array]:
        """They are solved from the greatest λ down, so that each has a warm start. A λ with no solution gets NaN."""
        weights, d_eff = np.full((len(lambdas), self.problem.size), np.nan), np.full(len(lambdas), np.nan)
        self._solve_together(lambdas)
        for row in np.argsort(-lambdas).tolist():
            if lambdas[row] > 0:
                w, _, d_eff[row], _ = self._solve(float(lambdas[row]))
                weights[row] = self._spread(w)
            elif not self.problem.is_separable:
                weights[row], d_eff[row] = self._unpenalized.w, self._unpenalized.d_eff
        return weights, d_eff

    def held_out_errors(self, folds: list[Indices], lambdas: Array, report: Report) -> Array:
        loss, errors = self.problem.loss, np.full((len(folds), len(lambdas)), np.nan)
        is_wide = len(self.problem.penalized) > self.problem.n
        if not (lambdas.min() > 0 and self._gradient) or (is_wide and self._ratio == 1):
            return errors  # under L1 a refit forms only the few active columns of a wide Hessian
        if is_wide and not self._ratio:
            return self.problem.in_row_space().path(self.penalty).held_out_errors(folds, lambdas, report)
        falling = lambdas[::-1]
        method, strengths = ChordMethod(loss, self._signed, folds, report), self._strengths(falling[:, None])
        if max(map(len, folds)) < _SMALL_FOLD * self.problem.n:
            whole_fits = []
            for lam in falling.tolist():
                report(0.0)
                whole_fits.append(self._solve(lam).w)
            solutions = method.following(np.array(whole_fits), *strengths)
        else:
            solutions = method.extrapolating(self._solve(float(falling[0])).w, *strengths)
        weights = np.stack(list(solutions)[::-1], axis=1)
        for fold, rows in enumerate(folds):
            errors[fold] = loss.cost(weights[fold] @ self._signed[rows].T).mean(axis=1)
        return errors

    def nodes(self, budget: float) -> Array:
        """The steps in λ lengthen while they change the size of w little."""
        rough = MarginPath(self.problem, self.penalty)  # so that this one remembers only exact solutions
        goal, rows, sizes, fall = float(self.penalty.size(np.array(budget))), [self.problem.base], [0.0], 1.5
        lam = self._lambda_max if self._ratio else min(8 * self._gradient / (goal or 1.0), _GREATEST_NODE)
        while sizes[-1] <= goal and lam > _LEAST_NODE * self._gradient > 0 and len(rows) < _MOST_NODES:
            lam /= fall
            rows.append(self._spread(rough._solve(lam, _NODE_TOLERANCE).w))
            sizes.append(float(self.penalty.size(np.array(self._size(rows[-1])))))
            fall **= min(max(goal / 7 / max(sizes[-1] - sizes[-2], TINY), 0.5), 2.0)
            fall = min(fall, 10.0)
        return np.array(rows)

    def _at_budget(self, budget: float) -> Fit:
        fit = super()._at_budget(budget)
        is_spent = fit.lam == 0 or fit.omega >= budget * (1 - NEAR_BUDGET)
        fit.reliable = fit.reliable and is_spent and fit.omega <= budget * (1 + NEAR_BUDGET)
        return fit

    def _multiplier(self, budget: float) -> float:
        """Ω falls as λ rises. The solutions already known bracket the root, or steps of a few decades do."""
        from scipy.optimize import brentq

        if not self._gradient:
            return 0.0
        if budget == 0:
            return self._lambda_max

        def excess(log: float) -> float:
            return overspend(self._size(self._spread(self._solve(math.exp(log)).w)), budget)

        logs = list(self._logs) or [math.log(self._gradient)]
        place = bisect_left(logs, True, key=lambda log: excess(log) <= 0)
        low, high = logs[max(place - 1, 0)], logs[min(place, len(logs) - 1)]
        while excess(high) > 0 and high < _MOST_LOG:
            low, high = high, high + 2 * _DECADE
        while excess(low) < 0:
            is_far_down = low < math.log(self._gradient) - 3 * _DECADE
            if is_far_down and budget >= self._unpenalized.omega * (1 - _LOG_TOLERANCE):
                return 0.0
            if low < _LEAST_LOG or not self._solve(math.exp(low)).is_converged:
                return math.exp(low)  # which misses the budget, and is reported
            low, high = low - 2 * _DECADE, low
        return math.exp(high if excess(high) >= 0 else brentq(excess, low, high, xtol=_LOG_TOLERANCE))

    def _lambda_span(self) -> Span:
        """It is ridge's span for least squares, scaled by the loss's curvature at each end of the path."""
        problem = self.problem
        low, high = usable_span(problem.design.ridge_span, self.floor)
        high = 2 * self._lambda_max if self._ratio else high * float(problem.loss.derivatives(np.zeros(1))[1][0]) / 2
        if problem.is_separable:  # the weights never stop growing, but the boundary has settled by here
            return max(low / 1000, high * _WIDEST_SPAN), high
        w = problem.unpenalized.w
        sizes, curvatures = np.abs(w[problem.penalized]), problem.loss.derivatives(problem.margins(w))[1]
        slope_per_size = float(self.penalty.slope(sizes).sum() / sizes.sum()) if sizes.any() else 1.0
        return max(low * float(curvatures.mean()) / 2 / slope_per_size, high * _WIDEST_SPAN), high
