"""The logistic loss, ln(1 + exp(−y·wᵀz))."""

import numpy as np

from regviz.language import later
from regviz.model.arrays import MAX_LOG, Array
from regviz.model.losses.margin import MarginLoss


class Logistic(MarginLoss):
    title, error_name = later("Logistic"), later("logistic loss")
    max_curvature, library_family = 0.25, "binomial"

    def cost(self, margins: Array) -> Array:
        sizes = np.minimum(np.abs(margins), MAX_LOG)  # exp is slow where it underflows
        return np.log1p(np.exp(-sizes)) - np.minimum(margins, 0.0)  # several times faster than logaddexp

    def derivatives(self, margins: Array) -> tuple[Array, Array]:
        odds = np.exp(np.minimum(margins, MAX_LOG))
        slopes = 1 / (1 + odds)
        return slopes, slopes * (odds * slopes)


LOGISTIC = Logistic()
