"""The mean and spread of the fit over resampled data. Bias is the book's: already squared."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import TINY, Array, whole_decades
from regviz.model.jobs import Progress, Report
from regviz.model.samples.averages import average_over, best_in_class
from regviz.model.samples.targets import Target
from regviz.model.solvers.linalg import mean_square
from regviz.model.studies.trials import Ensemble, Recipe, weights_at

CLOUD = 40  # fits drawn
_PER_DECADE, _MOST_LAMBDAS = 8, 240  # of the grid of λ
_BEYOND_THE_SPAN = 10  # the grid reaches as far as the slider can, so that a drag of λ needs no new job
_LOGARITHM_RANGE = 1e-308, 1e308  # λ = 0 and λ = ∞ are moved to these, which have logarithms
_ON_GRID = 1e-9  # of a grid step; so near to a grid point its neighbour, which may be NaN, takes no part
_LOOSEST_MEAN = 0.02  # times 1 + σ²; if the mean fit's own variance is greater, the bias is not reported
_MAX_WEIGHTS = 40  # their covariance is kept at every λ


@dataclass(frozen=True, eq=False)
class Moment:
    """The fits at one λ. `bias` is NaN where the variance is too large for the trials to pin the mean down."""

    bias: float
    variance: float
    mean: Array  # weights
    covariance_root: Array  # the weights' covariance is its transpose times itself


@dataclass(frozen=True, eq=False)
class BiasVariance:
    """The fits' moments on a grid of λ.

    L2's fits are linear in y, so the noise only adds σ² times a covariance of its own, and one result serves any σ².
    """

    lambdas: Array
    noise: float
    squared_misses: Array  # of the mean fit, which is the bias if there were trials enough
    trials: int
    means: Array  # (λ, weights), in whitened coordinates
    covariances: Array  # (λ, weights, weights), likewise
    noise_covariances: Array  # what σ² = 1 adds to those; 0 where the trials had their noise drawn
    unwhitener: Array
    first_fits: tuple[Ensemble, ...]
    first_noise_fits: tuple[Ensemble, ...]  # of the same data sets' noise alone, at σ² = 1; likewise none
    recipe: Recipe

    @property
    def bias(self) -> Array:
        drawn_variance = np.einsum("lii->l", self.covariances)
        return np.where(drawn_variance / self.trials > _LOOSEST_MEAN * (1 + self.noise), np.nan, self.squared_misses)

    @property
    def variance(self) -> Array:
        return np.einsum("lii->l", self.covariances) + self.noise * np.einsum("lii->l", self.noise_covariances)

    @property
    def e_out(self) -> Array:
        """Return the expected E_out at each λ. A bias that is not known is lost beside the variance."""
        return np.nan_to_num(self.bias) + self.variance + self.noise

    def with_noise(self, noise: float) -> "BiasVariance":
        """Return the moments at another σ². Only L2's can be had in this way."""
        assert self.recipe.penalty.is_quadratic or noise == self.noise
        return replace(self, noise=noise)

    def best_lambda(self) -> tuple[float, float]:
        """Return the positive, finite λ with the least expected E_out, and that error.

        A parabola in log λ through three grid points places it between them, so that it moves smoothly with the noise.
        """
        lambdas, errors = self.lambdas[1:-1], self.e_out[1:-1]
        best = int(errors.argmin())
        if not 0 < best < len(errors) - 1:
            return float(lambdas[best]), float(errors[best])
        before, least, after = errors[best - 1 : best + 2].tolist()
        steps = (before - after) / (2 * (before - 2 * least + after))
        return float(lambdas[best] * (lambdas[best + 1] / lambdas[best]) ** steps), least - (before - after) * steps / 4

    def at(self, lam: float) -> Moment:
        """Return the moments at λ, interpolated in log λ between grid points."""
        if lam == 0 and self.recipe.diverges_at_zero(self.noise):
            raise Unavailable(
                tr("At λ = 0 the variance is infinite: now and then the noisy points bunch together. Raise λ.")
            )
        least, most = _LOGARITHM_RANGE
        logs = np.log(self.lambdas.clip(least, most))
        place = float(np.interp(math.log(min(max(lam, least), most)), logs, np.arange(len(logs))))
        near = [math.floor(place + _ON_GRID), math.ceil(place - _ON_GRID)]
        shares = np.array([1 - (place - near[0]), place - near[0]])
        bias, variance, mean, covariance, noise_covariance = (
            np.tensordot(shares, values[near], 1)
            for values in (self.bias, self.variance, self.means, self.covariances, self.noise_covariances)
        )
        eigenvalues, eigenvectors = np.linalg.eigh(covariance + self.noise * noise_covariance)
        root = (self.unwhitener @ eigenvectors * np.sqrt(eigenvalues.clip(min=0))).T
        return Moment(float(bias), float(variance), self.unwhitener @ mean, root)

    def first_fits_at(self, lam: float) -> Array:
        """Return the solutions of the first few data sets, of shape (data sets, weights)."""
        weights = weights_at(self.first_fits, lam)
        if self.first_noise_fits:
            return weights + math.sqrt(self.noise) * weights_at(self.first_noise_fits, lam)
        return weights


@dataclass(frozen=True)
class BiasVarianceExperiment:
    """The job of estimating bias and variance by Monte Carlo."""

    recipe: Recipe
    target: Target
    noise: float  # 0 for L2, whose result serves any noise
    lambdas: tuple[float, ...]

    @classmethod
    def of(cls, analysis: Analysis, whole_curve: bool = True) -> Self:
        recipe, lam = Recipe.of(analysis), analysis.fit.lam
        assert analysis.prepared.target is not None
        lambdas = [lam]
        if whole_curve:
            least, most = analysis.lambda_span
            ends = [least / _BEYOND_THE_SPAN, most * _BEYOND_THE_SPAN, *([lam] if TINY < lam < math.inf else [])]
            low, high = (round(math.log10(end)) for end in whole_decades((min(ends), max(ends))))
            count = min((high - low) * _PER_DECADE, _MOST_LAMBDAS) + 1
            lambdas = [0.0, *np.logspace(low, high, count).tolist(), math.inf]
        noise = 0.0 if recipe.penalty.is_quadratic else analysis.scene.noise
        return cls(recipe, analysis.prepared.target, noise, tuple(lambdas))

    @np.errstate(over="ignore", invalid="ignore")
    def run(self, report: Report) -> BiasVariance:
        recipe, lambdas = self.recipe, np.array(self.lambdas)
        whitener = average_over(recipe.basis, recipe.domain).whitener
        unwhitener = np.linalg.inv(whitener).astype(float)
        best, gap = best_in_class(recipe.basis, recipe.domain, self.target)
        if len(best) > _MAX_WEIGHTS:
            raise Unavailable(tr("Bias and variance are averaged for up to {limit} weights.", limit=_MAX_WEIGHTS))
        trials, size = _trials_and_batch_size(recipe)
        moments = _RunningMoments(len(lambdas), len(best))
        noise_scatter = np.zeros((len(lambdas), len(best), len(best)))
        first_fits: list[Ensemble] = []
        first_noise_fits: list[Ensemble] = []

        def so_far() -> BiasVariance:
            return BiasVariance(
                lambdas=lambdas,
                noise=self.noise,
                squared_misses=mean_square(moments.mean - whitener @ best, 1) + gap,
                trials=moments.count,
                means=moments.mean,
                covariances=moments.covariances,
                noise_covariances=noise_scatter / moments.count,
                unwhitener=unwhitener,
                first_fits=tuple(first_fits),
                first_noise_fits=tuple(first_noise_fits),
                recipe=recipe,
            )

        for rng, x in recipe.batches(trials, size):
            draws = rng.standard_normal(x.shape[:2])
            fits = recipe.fits(x, self.target(x) + math.sqrt(self.noise) * draws)
            if recipe.penalty.is_quadratic:
                noise_scatter += fits.noise_scatter(lambdas, whitener)
            if moments.count < CLOUD:
                first_fits.append(fits)
                first_noise_fits += [recipe.fits(x, draws)] if recipe.penalty.is_quadratic else []
            moments.add((fits.weights(lambdas) @ whitener.T).transpose(1, 0, 2))
            report(moments.count / (trials + 1), so_far() if moments.count > 1 else None)
        return so_far()


def bias_and_variance(analysis: Analysis, whole_curve: bool = True) -> Progress[BiasVariance]:
    """Return the moments of the scene's own model, on a grid of λ or at its own λ alone."""
    progress = analysis.worker.progress(BiasVarianceExperiment.of(analysis, whole_curve))
    return Progress(progress.result.with_noise(analysis.scene.noise), progress.fraction)


def _trials_and_batch_size(recipe: Recipe) -> tuple[int, int]:
    """Return how many data sets to fit, and how many at a time. Smaller and cheaper problems get more."""
    cells = recipe.n * len(recipe.gamma)
    if recipe.penalty.is_quadratic:
        return min(max(200_000 // cells, 400), 20_000), min(max(8000 // cells, 2), CLOUD)
    if recipe.penalty.is_looked_up:
        return min(max(40_000 // cells, 200), 2000), 1
    return 120, 1


class _RunningMoments:
    """The weights' mean and covariance at each λ, by Chan's pairwise update, which subtracts no large squares."""

    def __init__(self, lambdas: int, size: int) -> None:
        self.count = 0
        self.mean = np.zeros((lambdas, size))
        self._scatter = np.zeros((lambdas, size, size))

    @property
    def covariances(self) -> Array:
        return self._scatter / max(self.count - 1, 1)

    def add(self, batch: Array) -> None:
        """Take in a batch of fits, of shape (λ, trials, weights)."""
        trials = batch.shape[1]
        batch_mean = batch.mean(axis=1)
        offsets = batch - batch_mean[:, None]
        shift = batch_mean - self.mean
        share = trials / (self.count + trials)
        self._scatter += offsets.mT @ offsets + shift[:, :, None] * shift[:, None] * (self.count * share)
        if not np.isfinite(self._scatter).all():
            raise Unavailable(tr("The numbers are too large to square. Rescale x or y."))
        self.mean = self.mean + shift * share  # a new array, since earlier results hold the old one
        self.count += trials
