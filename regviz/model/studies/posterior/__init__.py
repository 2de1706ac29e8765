"""The Bayesian reading of a scene: the prior exp(−λΩ/2σ²), times the likelihood exp(−N·E_in/2σ²)."""

import math
from functools import cached_property
from statistics import NormalDist

import numpy as np

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.solvers.linalg import column_norms
from regviz.model.studies.posterior.gaussian import Posterior, gaussian_posterior, laplace_draws

DRAWS = 12
_NEGLIGIBLE = 1e-250  # a smaller variance or λ is drawn as 0, and its inverse as ∞


def noise_variance(analysis: Analysis) -> float:
    """The scene's σ², or for a table its unbiased estimate from least squares, which does not move with λ."""
    if not analysis.scene.imported:
        return analysis.scene.noise
    problem = analysis.prepared.problem
    if problem.n <= problem.rank:
        raise Unavailable(tr("Least squares fits every point, so σ² cannot be estimated. Lower the degree."))
    return analysis.unregularized.e_in * problem.n / (problem.n - problem.rank)


class Beliefs:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis, self.penalty, self.problem = analysis, analysis.penalty, analysis.prepared.least_squares
        self.lam = analysis.lambda_for(self.penalty)
        if not self.penalty.is_convex:
            raise Unavailable(tr("Below p = 1 the posterior has several peaks. Choose a convex penalty for this view."))
        if analysis.scene.generates_classes:
            raise Unavailable(tr("Generated classes have no Gaussian noise in y, which this view assumes."))
        self.mode, self.noise = analysis.fit.w, noise_variance(analysis)
        self.is_noiseless = self.noise < _NEGLIGIBLE
        self.is_flat = self.lam < _NEGLIGIBLE or not self.problem.gamma.any()
        self.is_pinned = self.lam > 1 / _NEGLIGIBLE

    def width_at(self, lam: float) -> float:
        """For γ = 1: L2's standard deviation σ/√λ. Otherwise the size at which the density has fallen by a factor e."""
        if lam == 0:
            return math.inf
        return float(self.penalty.size(np.array(self._e_folds * self.noise / lam)))

    def lambda_at(self, width: float) -> float:
        if width == math.inf:
            return 0.0
        with np.errstate(divide="ignore", over="ignore"):
            return min(float(self._e_folds * self.noise / self.penalty.cost(np.array(width))), 1e300)

    @property
    def _e_folds(self) -> float:
        return 1.0 if self.penalty.is_quadratic else 2.0

    @cached_property
    def gaussian(self) -> Posterior | None:
        """The posterior, where it is one."""
        if not (self.penalty.l1_share == 0 or self.is_flat or self.is_pinned or self.is_noiseless):
            return None
        return gaussian_posterior(self.problem, self.mode, self.lam, self.noise)

    def _random(self) -> np.random.Generator:
        return np.random.default_rng([self._analysis.scene.seed, DRAWS])

    def _l1_share(self) -> float:
        if self.penalty.l1_share is None:
            raise Unavailable(tr("Curves are drawn from the priors of L2, L1 and the elastic net."))
        return self.penalty.l1_share

    def prior_draws(self) -> Array:
        """DRAWS × size. A free weight has no prior to draw from, and stays where it fits best alone."""
        if self.is_flat:
            raise Unavailable(tr("The prior is flat, so no curves can be drawn from it."))
        problem, share, w = self.problem, self._l1_share(), np.tile(self.problem.base, (DRAWS, 1))
        if not (self.is_noiseless or self.is_pinned):
            normal = self._random().standard_normal((problem.size, DRAWS)).T[:, problem.penalized]
            prices = self.lam * problem.factors / (2 * self.noise)
            w[:, problem.penalized] = np.sign(normal) * _as_rare(np.abs(normal), prices, share)
        return w

    def posterior_draws(self) -> Array:
        """DRAWS × size."""
        if self.gaussian is not None:
            return self.mode + (self.gaussian.root @ self._random().standard_normal((len(self.mode), DRAWS))).T
        return laplace_draws(self.problem, self.mode, self.lam, self.noise, self._l1_share(), self._random(), DRAWS)

    def band(self, x: Array) -> tuple[Array, Array] | None:
        """The bounds within which a new y falls 95% of the time, where the posterior is Gaussian."""
        if self.gaussian is None or self.penalty.l1_share != 0:
            return None
        spread = np.hypot(column_norms(self._analysis.curves(self.gaussian.root.T, x)), math.sqrt(self.noise))
        mean, reach = self._analysis.curves(self.mode, x), NormalDist().inv_cdf(0.975) * spread
        return mean - reach, mean + reach


def _as_rare(normal: Array, prices: Array, l1_share: float) -> Array:
    """The |w| that is as rare under the density exp(−price·(r|w| + (1 − r)w²)) as this size of a standard normal."""
    if l1_share == 0:
        return normal / np.sqrt(2 * prices)
    from scipy.special import log_ndtr, ndtr, ndtri_exp

    chance = 2 * ndtr(-normal)
    if l1_share == 1:
        return -np.log(chance) / prices
    deviation = 1 / np.sqrt(2 * prices * (1 - l1_share))
    cut = prices * l1_share * deviation  # |w| is a Gaussian's tail beyond this many deviations
    tail = deviation * (-ndtri_exp(np.log(chance) + log_ndtr(-cut)) - cut)
    return np.where(cut < 1e4, tail, -np.log(chance) * deviation / np.maximum(cut, 1.0))  # far out it is exponential
