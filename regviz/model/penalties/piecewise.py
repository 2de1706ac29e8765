"""A path that is linear between knots, so that λ and C are both exact look-ups."""

from abc import abstractmethod
from bisect import bisect_right

import numpy as np

from regviz.model.arrays import Array, Span
from regviz.model.fitting.least_squares import Problem
from regviz.model.fitting.path import Fit, LeastSquaresPath
from regviz.model.solvers.linalg import SAME_VALUE

_LONGEST_SPAN = 1e-12  # the least λ worth showing, as a share of the first knot


class PiecewisePath(LeastSquaresPath):
    """A path whose `knots` hold the λ at which it turns, largest first, and then the λ at which it ends."""

    def _set_knots(self, problem: Problem, knots: Array, penalized: Array, budgets: Array) -> None:
        """Take the λ of each knot, the penalized weights there as knots × weights, and Ω there."""
        self.problem, self.knots, self.knot_weights = problem, knots, problem.weights(penalized)
        self._rises, self._falling = np.diff(self.knot_weights, axis=0), (-knots).tolist()
        self._budgets: list[float] = np.maximum.accumulate(budgets).tolist()

    @abstractmethod
    def _fit(self, knot: int, share: float, lam: float) -> Fit:
        """Return the solution at this share of the way from a knot to the next."""

    def _between(self, knot: int, share: float) -> tuple[Array, float]:
        """Return the weights and Ω at this share of the way from a knot to the next."""
        size = self._budgets[knot]
        if not share:
            return self.knot_weights[knot].copy(), size
        return self.knot_weights[knot] + share * self._rises[knot], size + share * (self._budgets[knot + 1] - size)

    def weights(self, lambdas: Array) -> Array:
        rising, weights = self.knots[::-1], self.knot_weights[::-1]
        if len(rising) == 1:
            return weights.repeat(len(lambdas), axis=0)
        below = (rising.searchsorted(lambdas, "right") - 1).clip(0, len(rising) - 2)
        share = ((lambdas.clip(rising[0], rising[-1]) - rising[below]) / (rising[below + 1] - rising[below]))[:, None]
        return (1 - share) * weights[below] + share * weights[below + 1]

    def weights_at(self, lam: float) -> Array:
        return self._between(*_locate(self._falling, -lam))[0]

    def nodes(self, budget: float) -> Array:
        return self.knot_weights

    def _at_lambda(self, lam: float) -> Fit:
        return self._fit(*_locate(self._falling, -lam), lam)

    def _at_budget(self, budget: float) -> Fit:
        knot, share = _locate(self._budgets, budget)
        lam = -self._falling[knot]
        if share:
            lam = (1 - share) * lam - share * self._falling[knot + 1]
        fit = self._fit(knot, share, lam)
        fit.C = budget
        return fit

    def _lambda_span(self) -> Span:
        positive = [-value for value in self._falling if value]
        return (max(positive[-1] / 100, positive[0] * _LONGEST_SPAN), positive[0] * 2) if positive else (0.0, 0.0)


def _locate(rising: list[float], value: float) -> tuple[int, float]:
    """Return the knot at or before `value`, and the share of the way from there to the next."""
    knot = bisect_right(rising, value) - 1
    if knot < 0 or knot == len(rising) - 1:
        return max(knot, 0), 0.0
    start, end = rising[knot], rising[knot + 1]
    # A value that differs from a knot only by rounding gets the knot's exact zeros.
    if value - start <= SAME_VALUE * abs(value):
        return knot, 0.0
    if end - value <= SAME_VALUE * abs(value):
        return knot + 1, 0.0
    return knot, (value - start) / (end - start)
