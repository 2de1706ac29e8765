"""A margin loss under r·L1 + (1 − r)·L2. Each λ is solved for, starting from its solved neighbours."""

import math
from bisect import bisect_left, insort
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.linalg import lapack

from regviz.language import tr
from regviz.model.arrays import EPS, Array, Span
from regviz.model.fitting.path import Fit, Path, usable_span
from regviz.model.fitting.penalty import Penalty
from regviz.model.losses.batch import minimise_each
from regviz.model.losses.newton import SETTLED, Minimum, Newton
from regviz.model.solvers.linalg import upper_mask

if TYPE_CHECKING:
    from regviz.model.losses.margin_problem import MarginProblem

_REMEMBERED = 600
_BATCHED_SIZE, _BATCHED_ROWS = 10, 400  # with more weights or rows, starting from a neighbour saves more than a batch
_DECADE = math.log(10)
_LEAST_LOG = -100 * _DECADE  # the search for a budget's λ ends here


def separable_message() -> str:
    return tr(
        "These points are separable: the error keeps falling as the weights grow, "
        "so without a penalty they run off to infinity. Any λ > 0 brings them back."
    )


class _Solution(NamedTuple):
    w: Array
    tangent: Array  # dw/d log λ
    d_eff: float
    is_settled: bool = True


class MarginPath(Path):
    problem: "MarginProblem"

    def __init__(self, problem: "MarginProblem", penalty: Penalty) -> None:
        self.problem, self._ratio = problem, penalty.l1_share or 0.0
        self.penalty = penalty.simplest
        kept = problem.independent
        self._gamma, self._base = problem.gamma[kept], problem.base[kept]
        self._signed = problem.signed if len(kept) == problem.size else problem.signed.take(kept, axis=1)
        self._offset = problem.held * problem.y
        self._newton = Newton(problem.loss, self._signed, self._offset, problem.all_norms[kept])
        pulls = problem.first_pulls * problem.n
        pulls[pulls < 16 * EPS * problem.y_norm * problem.all_norms[problem.penalized]] = 0.0  # rounding, not a pull
        self._pull = float((pulls / problem.factors).max(initial=0.0))
        self._top = self._pull / self._ratio if self._ratio else math.inf  # the λ from which w = 0
        self._solved: dict[float, _Solution] = {}  # by log λ
        self._logs: list[float] = []

    @property
    def is_looked_up(self) -> bool:
        return False

    @cached_property
    def floor(self) -> float:  # type: ignore[override]
        return self.problem.design.ridge_floor

    def _starts(self, log: float) -> tuple[Array, Array]:
        """The nearest solution, and a guess from its tangent and the next one's. One at a far smaller λ is no help."""
        place = bisect_left(self._logs, log)
        near = [each for each in self._logs[max(place - 2, 0) : place + 2] if each > log - _DECADE]
        if not near:
            return self._base, self._base
        near.sort(key=lambda each: abs(each - log))
        w, tangent, *_ = self._solved[near[0]]
        other, other_tangent, *_ = self._solved[near[:2][-1]]
        way, gap = log - near[0], near[:2][-1] - near[0]
        is_turning = self._ratio and np.count_nonzero(np.logical_xor(w, other))
        if is_turning or abs(way) >= 2.5 * abs(gap):
            guess = w + min(max(way, -_DECADE), 1.0) * tangent
        else:
            t = way / gap
            cubic = t * t * (3 - 2 * t), way * (1 - t) ** 2, way * t * (t - 1)  # Hermite's
            guess = w + np.dot(cubic, [other - w, tangent, other_tangent])
        if not self._ratio or not np.count_nonzero(crossing := (w * guess < 0) & (self._gamma > 0)):
            return w, guess
        # Large weights cancel each other, so setting one to 0 would wreck the guess. It stops where one gets there.
        return w, w + (guess - w) * (w[crossing] / (w - guess)[crossing]).min()

    def _solve(self, lam: float, settled: float = SETTLED) -> _Solution:
        """For λ > 0, over the independent weights."""
        if lam >= self._top * (1 - 1e-13) or not self._pull:
            return _Solution(self._base, 0 * self._base, float(np.count_nonzero(self._gamma == 0)))
        log = math.log(lam)
        if log not in self._solved:
            self._approach(log, settled)
            ridge, price = self._charges(lam)
            known, guess = self._starts(log)
            if known is self._base:
                guess = self._newton.from_few_rows(known, ridge, price)
            found = self._newton.minimise(self._newton.safer(known, guess, ridge, price), ridge, price, settled=settled)
            if not found.is_settled:
                return _Solution(found.w, 0 * found.w, math.nan, is_settled=False)
            self._remember(log, _Solution(found.w, _tangent(found, ridge, price), _dimension(found, ridge)))
        return self._solved[log]

    def _approach(self, log: float, settled: float) -> None:
        """While the margins still grow as λ falls, a few solutions on the way cost far less than one leap."""
        while (place := bisect_left(self._logs, log - _DECADE)) < len(self._logs):
            above = self._logs[place]
            if above < log + 1.5 * _DECADE or np.abs(self._signed @ self._solved[above].tangent).max() < 1:
                return
            if not self._solve(math.exp(above - _DECADE), settled).is_settled:
                return

    def _charges(self, lam: float | Array) -> tuple[Array, Array]:
        """The ridge and the price on each weight, for one λ or a column of them."""
        strengths = lam * np.minimum(self._gamma, 1e307 / np.maximum(lam, 1.0))
        return 2 * (1 - self._ratio) * strengths, self._ratio * strengths

    def _remember(self, log: float, solution: _Solution) -> None:
        if len(self._logs) >= _REMEMBERED:
            self._logs.remove(oldest := next(iter(self._solved)))
            del self._solved[oldest]
        self._solved[log] = solution
        insort(self._logs, log)

    def _solve_together(self, lambdas: Array) -> None:
        """Remembers those that settle, if the problem is small enough to gain by it."""
        if not self._pull or len(self._gamma) > _BATCHED_SIZE or self.problem.n > _BATCHED_ROWS:
            return
        wanted = {math.log(lam): lam for lam in lambdas.tolist() if 0 < lam < self._top * (1 - 1e-13)}
        logs = [log for log in wanted if log not in self._solved]
        if len(logs) >= 8:
            charges = self._charges(np.array([[wanted[log]] for log in logs]))
            found = minimise_each(self.problem.loss, self._signed, self._offset, self._base, *charges)
            for log, w, tangent, d_eff, is_settled in zip(logs, *found, strict=True):
                if is_settled:
                    self._remember(log, _Solution(w, tangent, float(d_eff)))

    def _spread(self, w: Array) -> Array:
        """With zeros for the free weights that depend on others."""
        weights = np.zeros(self.problem.size)
        weights[self.problem.independent] = w
        return weights

    @cached_property
    def _unpenalized(self) -> Fit:
        """Where many weights give the best scores, the ones of least Ω."""
        problem, lowest = self.problem, self.problem.unpenalized
        w, d_eff, is_unique, is_sound = lowest.w, float(problem.rank), True, lowest.is_settled and self.floor == 0
        if lowest.is_separable:
            return Fit(w, 0.0, math.inf, lowest.e_in, d_eff, math.inf, reliable=False, failure=separable_message())
        if not self._pull:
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
        kept, _, d_eff, is_settled = self._solve(lam)
        w = self._spread(kept)
        size, is_sound = self._size(w), is_settled and lam >= self.floor
        return Fit(w, lam, size, self.problem.e_in(w), d_eff, size, self._is_unique(w, lam), is_sound)

    def _is_unique(self, w: Array, lam: float) -> bool:
        """Under L1 it is not, if the columns that are pulled as hard as their price depend on each other."""
        problem = self.problem
        if self._ratio < 1 or problem.rank == problem.size or lam >= self._top:
            return len(problem.independent) == problem.size
        tied = np.flatnonzero(np.abs(problem.descent(w)) * problem.n >= lam * problem.gamma * (1 - 1e-7))
        return len(problem.span_of(tied).values) == len(tied)

    def weights(self, lambdas: Array) -> Array:
        return self.weights_and_dimensions(lambdas)[0]

    def weights_and_dimensions(self, lambdas: Array) -> tuple[Array, Array]:
        """From the greatest λ down, so that each starts close. A λ with no solution gets NaN."""
        weights, d_eff = np.full((len(lambdas), self.problem.size), np.nan), np.full(len(lambdas), np.nan)
        self._solve_together(lambdas)
        for row in np.argsort(-lambdas).tolist():
            if lambdas[row] > 0:
                w, _, d_eff[row], _ = self._solve(float(lambdas[row]))
                weights[row] = self._spread(w)
            elif not self.problem.is_separable:
                weights[row], d_eff[row] = self._unpenalized.w, self._unpenalized.d_eff
        return weights, d_eff

    def stations(self, budget: float) -> Array:
        """The steps in λ lengthen while they change the size of w little. They are for drawing, so 4 digits do."""
        rough = MarginPath(self.problem, self.penalty)  # so that this one remembers only exact solutions
        goal, rows, sizes, fall = float(self.penalty.size(np.array(budget))), [self.problem.base], [0.0], 1.5
        lam = self._top if self._ratio else min(8 * self._pull / (goal or 1.0), 1e290)
        while sizes[-1] <= goal and lam > 1e-9 * self._pull > 0 and len(rows) < 40:
            lam /= fall
            rows.append(self._spread(rough._solve(lam, settled=1e-2).w))
            sizes.append(float(self.penalty.size(np.array(self._size(rows[-1])))))
            fall **= min(max(goal / 7 / max(sizes[-1] - sizes[-2], 1e-300), 0.5), 2.0)
            fall = min(fall, 10.0)
        return np.array(rows)

    def _at_budget(self, budget: float) -> Fit:
        fit = self._at_lambda(self._multiplier(budget))
        fit.C = budget
        fit.reliable = fit.reliable and fit.omega <= budget * (1 + 1e-7)
        fit.reliable = fit.reliable and (fit.lam == 0 or fit.omega >= budget * (1 - 1e-7))
        return fit

    def _multiplier(self, budget: float) -> float:
        """Ω falls as λ rises. The solutions already known bracket the root, or steps of a few decades do."""
        from scipy.optimize import brentq

        if not self._pull:
            return 0.0
        if budget == 0:
            return self._top

        def excess(log: float) -> float:
            return 1 - 2 * budget / (self._size(self._spread(self._solve(math.exp(log)).w)) + budget)

        logs = list(self._logs) or [math.log(self._pull)]
        place = bisect_left(logs, True, key=lambda log: excess(log) <= 0)
        low, high = logs[max(place - 1, 0)], logs[min(place, len(logs) - 1)]
        while excess(high) > 0 and high < 660:
            low, high = high, high + 2 * _DECADE
        while excess(low) < 0:
            if low < math.log(self._pull) - 3 * _DECADE and budget >= self._unpenalized.omega * (1 - 1e-12):
                return 0.0
            if low < _LEAST_LOG or not self._solve(math.exp(low)).is_settled:
                return math.exp(low)  # which misses the budget, and is reported
            low, high = low - 2 * _DECADE, low
        return math.exp(high if excess(high) >= 0 else brentq(excess, low, high, xtol=1e-12))

    def _lambda_span(self) -> Span:
        """L2's span for least squares, scaled by how sharply the loss bends at each end of the path."""
        problem = self.problem
        low, high = usable_span(problem.design.ridge_span, self.floor)
        high = 2 * self._top if self._ratio else high * float(problem.loss.derivatives(np.zeros(1))[1][0]) / 2
        if problem.is_separable:  # the weights never stop growing, but the boundary has settled by here
            return max(low / 1000, high * 1e-10), high
        w = problem.unpenalized.w
        sizes, bends = np.abs(w[problem.penalized]), problem.loss.derivatives(problem.margins(w))[1]
        pull_a_size = float(self.penalty.slope(sizes).sum() / sizes.sum()) if sizes.any() else 1.0
        return max(low * float(bends.mean()) / 2 / pull_a_size, high * 1e-10), high


def _tangent(found: Minimum, ridge: Array, price: Array) -> Array:
    tangent = np.zeros(len(ridge))
    if len(found.active):
        charges = ridge * found.w + np.copysign(price, found.w)
        tangent[found.active] = -lapack.dpotrs(found.factor, charges[found.active])[0]
    return tangent


def _dimension(found: Minimum, ridge: Array) -> float:
    """d_eff = tr (H + ridge)⁻¹H over the active weights, where H is the loss's Hessian."""
    if not (len(found.active) and np.count_nonzero(ridge)):
        return float(len(found.active))
    inverse = lapack.dtrtri(found.factor)[0] * upper_mask(found.factor.shape)
    return max(len(found.active) - float(ridge[found.active] @ np.vecdot(inverse, inverse)), 0.0)
