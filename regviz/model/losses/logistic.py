"""The logistic loss, ln(1 + exp(−y·wᵀz)), with a solver for any smooth loss of the margin y·wᵀz."""

import numpy as np

from regviz.language import later
from regviz.model.arrays import Array
from regviz.model.losses.margin import MarginLoss

_MANY = 4000  # margins; with fewer, the extra calls cost more than the logarithms that they save
_RUN = 1000  # factors of at most 2, whose product cannot overflow


class Logistic(MarginLoss):
    title, error_name = later("Logistic"), later("logistic loss")
    max_curvature, library_family = 0.25, "binomial"

    def cost(self, margins: Array) -> Array:
        return np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0.0)  # several times faster than logaddexp

    def total_cost(self, margins: Array) -> Array:
        """A sum of logarithms is one logarithm of a product, except where 1 + exp(−m) would round a tiny total away."""
        if margins.ndim < 2 or margins.size < _MANY:
            return super().total_cost(margins)
        count, terms = margins.shape[-1], margins.clip(-np.inf, 0.0)  # two bounds are quicker than one
        totals = -terms.sum(axis=-1)
        np.abs(margins, out=terms).clip(0.0, 40.0, out=terms)
        np.exp(np.negative(terms, out=terms), out=terms)
        terms += 1
        totals += np.log(np.multiply.reduceat(terms, np.arange(0, count, _RUN), axis=-1)).sum(axis=-1)
        if (is_tiny := totals < 1e-3 * count).any():
            totals[is_tiny] = super().total_cost(margins[is_tiny])
        return totals

    def derivatives(self, margins: Array) -> tuple[Array, Array]:
        odds = np.exp(np.minimum(margins, 700.0))
        pulls = 1 / (1 + odds)
        return pulls, pulls * (odds * pulls)


LOGISTIC = Logistic()
