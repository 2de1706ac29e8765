"""The mean and spread of the fit over resampled data. Bias is the book's: already squared."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array, whole_decades
from regviz.model.jobs import Report
from regviz.model.samples.averages import average_over, best_in_class
from regviz.model.samples.targets import Target
from regviz.model.solvers.linalg import mean_square
from regviz.model.studies.trials import Ensemble, Recipe, weights_at

CLOUD = 40  # fits drawn
_PER_DECADE = 8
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
    lambdas: Array
    bias: Array
    variance: Array
    means: Array  # these two are in whitened coordinates
    covariances: Array
    unwhitener: Array
    first_fits: tuple[Ensemble, ...]
    diverges_at_zero: bool

    def at(self, lam: float) -> Moment:
        """The moments are interpolated in log λ between grid points."""
        if lam == 0 and self.diverges_at_zero:
            raise Unavailable(
                tr("At λ = 0 the variance is infinite: now and then the noisy points bunch together. Raise λ.")
            )
        logs = np.log(self.lambdas.clip(1e-308, 1e308))
        place = float(np.interp(math.log(min(max(lam, 1e-308), 1e308)), logs, np.arange(len(logs))))
        near = [math.floor(place + 1e-9), math.ceil(place - 1e-9)]
        shares = np.array([1 - (place - near[0]), place - near[0]])
        bias, variance, mean, covariance = (
            np.tensordot(shares, values[near], 1) for values in (self.bias, self.variance, self.means, self.covariances)
        )
        spreads, axes = np.linalg.eigh(covariance)
        root = (self.unwhitener @ axes * np.sqrt(spreads.clip(min=0))).T
        return Moment(float(bias), float(variance), self.unwhitener @ mean, root)

    def first_fits_at(self, lam: float) -> Array:
        """The weights of the first few data sets, one a row."""
        return weights_at(self.first_fits, lam)


@dataclass(frozen=True)
class BiasVarianceExperiment:
    recipe: Recipe
    target: Target
    noise: float
    lambdas: tuple[float, ...]

    @classmethod
    def of(cls, analysis: Analysis, whole_curve: bool = True) -> Self:
        recipe, lam = Recipe.of(analysis), analysis.fit.lam
        assert analysis.prepared.target is not None
        lambdas = [lam]
        if whole_curve:
            ends = [*analysis.lambda_span, *([lam] if 1e-300 < lam < math.inf else [])]
            low, high = (round(math.log10(end)) for end in whole_decades((min(ends), max(ends))))
            lambdas = [
                0.0,
                *np.logspace(low, high, min((high - low) * _PER_DECADE, 240) + 1).tolist(),
                math.inf,
            ]
        return cls(recipe, analysis.prepared.target, analysis.scene.noise, tuple(lambdas))

    @np.errstate(over="ignore", invalid="ignore")
    def run(self, report: Report) -> BiasVariance:
        recipe, lambdas = self.recipe, np.array(self.lambdas)
        whitener = average_over(recipe.basis, recipe.domain).whitener
        unwhitener = np.linalg.inv(whitener).astype(float)
        best, gap = best_in_class(recipe.basis, recipe.domain, self.target)
        if len(best) > _MAX_WEIGHTS:
            raise Unavailable(tr("Bias and variance are averaged for up to {limit} weights.", limit=_MAX_WEIGHTS))
        cells = recipe.n * len(best)
        if recipe.penalty.is_quadratic:
            trials, size = min(max(400_000 // cells, 400), 20_000), min(max(8000 // cells, 2), CLOUD)
        else:
            trials, size = min(max(40_000 // cells, 200), 2000) if recipe.penalty.is_looked_up else 120, 1
        mean, scatter = np.zeros((len(lambdas), len(best))), np.zeros((len(lambdas), len(best), len(best)))
        first_fits: list[Ensemble] = []
        done = 0

        def so_far() -> BiasVariance:
            covariances = scatter / max(done - 1, 1)
            variance, bias = np.einsum("lii->l", covariances), mean_square(mean - whitener @ best, 1) + gap
            bias[variance / done > 0.02 + 0.02 * self.noise] = np.nan
            diverges = recipe.diverges_at_zero(self.noise)
            return BiasVariance(lambdas, bias, variance, mean, covariances, unwhitener, tuple(first_fits), diverges)

        for rng, x in recipe.batches(trials, size):
            y = self.target(x) + math.sqrt(self.noise) * rng.standard_normal(x.shape[:2])
            fits = recipe.fits(x, y)
            if done < CLOUD:
                first_fits.append(fits)
            # Merge this batch's moments about its own mean, which avoids subtracting large squares.
            batch = (fits.weights(lambdas) @ whitener.T).transpose(1, 0, 2)
            centre = batch.mean(axis=1)
            offsets, shift = batch - centre[:, None], centre - mean
            share = len(x) / (done + len(x))
            scatter += offsets.mT @ offsets + shift[:, :, None] * shift[:, None] * (done * share)
            if not np.isfinite(scatter).all():
                raise Unavailable(tr("The numbers are too large to square. Rescale x or y."))
            mean, done = mean + shift * share, done + len(x)
            report(done / (trials + 1), so_far() if done > 1 else None)
        return so_far()
