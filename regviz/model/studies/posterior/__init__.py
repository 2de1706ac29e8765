"""The Bayesian reading of a scene: the prior exp(−λΩ/2σ²), times the likelihood exp(−N·E_in/2σ²)."""

import math
from functools import cached_property
from statistics import NormalDist

import numpy as np

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.penalties.prior import lambda_at, prior_width_at
from regviz.model.solvers.linalg import column_norms
from regviz.model.studies.posterior.gaussian import Posterior, gaussian_posterior, laplace_draws

DRAWS = 12
_NEGLIGIBLE = 1e-250  # a smaller variance or λ is drawn as 0, and its inverse as ∞
_VANISHING_NOISE = 1e-12  # of y's variance; it gives the limit of no noise, as far as can be seen
_FAR_TAIL = 1e4  # deviations; beyond so many a Gaussian's tail is exponential, and its quantiles lose their digits


def prior_width(analysis: Analysis) -> float:
    """Return τ: the one that is held, or else the one that λ and σ² give."""
    scene, penalty = analysis.scene, analysis.penalty
    if scene.prior_width is not None:
        return scene.prior_width
    _check_has_posterior(analysis)
    return prior_width_at(penalty, analysis.noise_variance, analysis.fit.lam)


def _check_has_posterior(analysis: Analysis) -> None:
    analysis.loss.require_quadratic()
    analysis.path_for(analysis.penalty)  # the best subset has none
    if not analysis.penalty.is_convex:
        raise Unavailable(tr("Below p = 1 the posterior has several peaks. Choose a convex penalty for this view."))
    if analysis.scene.generates_classes:
        raise Unavailable(tr("Generated classes have no Gaussian noise in y, which this view assumes."))


class Beliefs:
    """The prior and the posterior over a scene's weights. The fit is the posterior's mode."""

    def __init__(self, analysis: Analysis) -> None:
        _check_has_posterior(analysis)
        self._analysis = analysis
        self.penalty = analysis.penalty
        self.problem = analysis.prepared.least_squares
        self.mode, self.lam, self.noise = analysis.fit.w, analysis.fit.lam, analysis.noise_variance
        if self.noise == 0 and (width := analysis.scene.prior_width):  # λ is 0 too, but their ratio still is the prior
            self.noise = _VANISHING_NOISE * analysis.noise_limit
            self.lam = lambda_at(self.penalty, self.noise, width)
        self.is_noiseless = self.noise < _NEGLIGIBLE
        self.is_flat = self.lam < _NEGLIGIBLE or not self.problem.gamma.any()
        self.is_pinned = self.lam > 1 / _NEGLIGIBLE

    def width_at(self, lam: float) -> float:
        """Return the prior's width at this λ, for γ = 1."""
        return prior_width_at(self.penalty, self.noise, lam)

    @cached_property
    def gaussian(self) -> Posterior | None:
        """Return the posterior if it is Gaussian, and otherwise None."""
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
        """Return draws from the prior, of shape (DRAWS, weights). A free weight stays where it fits best alone."""
        if self.is_flat:
            raise Unavailable(tr("The prior is flat, so no curves can be drawn from it."))
        problem, share = self.problem, self._l1_share()
        w = np.tile(self.problem.base, (DRAWS, 1))
        if not (self.is_noiseless or self.is_pinned):
            normal = self._random().standard_normal((problem.size, DRAWS)).T[:, problem.penalized]
            rates = self.lam * problem.factors / (2 * self.noise)
            w[:, problem.penalized] = np.sign(normal) * _matching_quantile(np.abs(normal), rates, share)
        return w

    def likelihood_draws(self) -> Array:
        """Return draws from the likelihood, which is the posterior under a flat prior, of shape (DRAWS, weights)."""
        return self._draws_from(gaussian_posterior(self.problem, self._analysis.unregularized.w, 0.0, self.noise))

    def _draws_from(self, gaussian: Posterior) -> Array:
        return gaussian.mean + (gaussian.root @ self._random().standard_normal((self.problem.size, DRAWS))).T

    def posterior_draws(self) -> Array:
        """Return draws from the posterior, of shape (DRAWS, weights)."""
        if self.gaussian is not None:
            return self._draws_from(self.gaussian)
        return laplace_draws(self.problem, self.mode, self.lam, self.noise, self._l1_share(), self._random(), DRAWS)

    def band(self, x: Array) -> tuple[Array, Array] | None:
        """Return the 95% predictive interval's two ends at each x, or None unless the prior is Gaussian."""
        if self.gaussian is None or self.penalty.l1_share != 0:
            return None
        spread = np.hypot(column_norms(self._analysis.curves(self.gaussian.root.T, x)), math.sqrt(self.noise))
        mean, reach = self._analysis.curves(self.mode, x), NormalDist().inv_cdf(0.975) * spread
        return mean - reach, mean + reach


def _matching_quantile(normal: Array, rates: Array, l1_share: float) -> Array:
    """Return the |w| that is as rare under exp(−rate·(r|w| + (1 − r)w²)) as each size of a standard normal.

    This is inverse transform sampling. `normal` and the result have shape (draws, weights), and `rates` (weights,).
    """
    if l1_share == 0:
        return normal / np.sqrt(2 * rates)
    from scipy.special import log_ndtr, ndtr, ndtri_exp

    chance = 2 * ndtr(-normal)
    if l1_share == 1:
        return -np.log(chance) / rates
    deviation = 1 / np.sqrt(2 * rates * (1 - l1_share))
    cut = rates * l1_share * deviation  # |w| is a Gaussian's tail beyond this many deviations
    tail = deviation * (-ndtri_exp(np.log(chance) + log_ndtr(-cut)) - cut)
    exponential_tail = -np.log(chance) * deviation / np.maximum(cut, 1.0)
    return np.where(cut < _FAR_TAIL, tail, exponential_tail)
