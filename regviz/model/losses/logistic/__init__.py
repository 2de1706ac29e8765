"""The logistic loss, ln(1 + exp(−y·wᵀz)), with a solver for any smooth loss of the margin y·wᵀz."""

import numpy as np

from regviz.language import later
from regviz.model.arrays import Array
from regviz.model.losses.logistic.margin import MarginLoss


class Logistic(MarginLoss):
    title, error_name, total = later("Logistic"), later("logistic loss"), "Σ ln(1 + exp(−y·Zw))"
    greatest_bend, library_family = 0.25, "binomial"

    def cost(self, margins: Array) -> Array:
        return np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0.0)  # several times faster than logaddexp

    def derivatives(self, margins: Array) -> tuple[Array, Array]:
        odds = np.exp(np.minimum(margins, 700.0))
        pulls = 1 / (1 + odds)
        return pulls, pulls * (odds * pulls)


LOGISTIC = Logistic()
