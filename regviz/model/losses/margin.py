"""Losses that depend only on the margin m = y·wᵀz, for y = ±1."""

from abc import abstractmethod
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from regviz.model.arrays import Array
from regviz.model.fitting.loss import Loss, LossProblem

if TYPE_CHECKING:
    from regviz.model.fitting.penalty import Penalty


class MarginLoss(Loss):
    """The cost is strictly convex and falls to 0, and its second derivative changes by at most e for a unit of m."""

    max_leave_one_out, classifies = 200, True
    log_odds: ClassVar[float] = 1.0  # of the upper class, for each unit of score

    @abstractmethod
    def cost(self, margins: Array) -> Array:
        """Return the error at each margin."""

    @abstractmethod
    def derivatives(self, margins: Array) -> tuple[Array, Array]:
        """Return minus the first derivative of `cost`, and the second, at each margin."""

    def mean_error(self, scores: Array, y: Array, count: int) -> Array:
        with np.errstate(over="ignore", invalid="ignore"):
            return self.cost(scores * y).sum(axis=-1) / count

    def prediction(self, scores: Array) -> Array:
        return np.tanh(scores * (self.log_odds / 2))

    def score_for(self, predictions: Array) -> Array:
        return np.arctanh(predictions) * (2 / self.log_odds)

    def problem(self, Z: Array, y: Array, gamma: Array, n: int | None = None, rank: int | None = None) -> LossProblem:
        from regviz.model.losses.margin_problem import MarginProblem  # which names this class

        return MarginProblem(self, Z, y, gamma, rank)

    def guess_e_out(self, e_in: Array, d_eff: Array, n: int) -> Array:
        """Return Akaike's criterion, until the errors are too few to support so many effective weights."""
        return np.where(d_eff < 2 * n * e_in, e_in + 1.4 * d_eff / n, np.inf)

    def takes(self, penalty: "Penalty") -> bool:
        return penalty.l1_share is not None
