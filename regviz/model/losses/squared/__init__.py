"""Squared error: QR, rank, and exact leave-one-out."""

import numpy as np

from regviz.language import later
from regviz.model.arrays import Array
from regviz.model.losses.base import Loss, LossProblem
from regviz.model.solvers.linalg import mean_square


class Squared(Loss):
    title, error_name = later("Squared"), later("squared error")
    greatest_bend, max_leave_one_out, library_family, is_quadratic = 2.0, 5000, "gaussian", True

    def mean_error(self, scores: Array, y: Array, count: int) -> Array:
        return mean_square(scores - y, count)

    def prediction(self, scores: Array) -> Array:
        return scores

    def score_for(self, predictions: Array) -> Array:
        return predictions

    def problem(self, Z: Array, y: Array, gamma: Array, n: int | None = None, rank: int | None = None) -> LossProblem:
        from regviz.model.losses.squared.problem import Problem  # which names this loss

        return Problem(Z, y, gamma, n, rank)

    def guess_e_out(self, e_in: Array, d_eff: Array, n: int) -> Array:
        """Generalised cross-validation, where enough points are to spare."""
        return np.where(d_eff < min(0.7 * n, n - 4), e_in / (1 - 1.4 * d_eff / n) ** 2, np.inf)


SQUARED = Squared()
