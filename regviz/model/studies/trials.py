"""Many data sets drawn from one recipe, and their fits, a batch at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Self

import numpy as np

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import HUGE, Array
from regviz.model.bases.base import Basis
from regviz.model.bases.products import Products
from regviz.model.fitting.least_squares import Problem
from regviz.model.fitting.path import Path
from regviz.model.fitting.penalty import Penalty
from regviz.model.samples.domains import Domain, Interval
from regviz.model.samples.streams import stream
from regviz.model.solvers.linalg import DEPENDENT, triangle

_LATTICE_STEPS = np.sqrt([2, 3, 5])  # irrational and unrelated, so that their multiples fill a cube evenly


@dataclass(frozen=True)
class Recipe:
    """How a data set's inputs are drawn, and how it is fitted."""

    n: int
    basis: Basis
    domain: Domain
    gamma: tuple[float, ...]
    penalty: Penalty
    seed: int
    standardises: bool = False  # each data set by its own rows, as the scene's is

    @classmethod
    def of(cls, analysis: Analysis, penalty: Penalty | None = None) -> Self:
        """Return the scene's own recipe, with this penalty or the selected one."""
        scene, prepared = analysis.scene, analysis.prepared
        if scene.generates_classes:
            raise Unavailable(
                tr("This view averages a curve's distance from a target function, and classes have none.")
            )
        if prepared.target is None:
            raise Unavailable(tr("Resampling needs a known target, and imported data have none."))
        simplest = analysis.path_for(penalty or analysis.penalty).penalty
        standardises = scene.inputs > 1 and scene.scale == "auto"
        n = prepared.problem.n
        return cls(n, prepared.basis, prepared.domain, analysis.gamma, simplest, scene.seed, standardises)

    def diverges_at_zero(self, noise: float) -> bool:
        """Return whether least squares has infinite variance."""
        return noise > 0 and self.basis.has_infinite_variance(self.n)

    def batches(self, trials: int, size: int) -> Iterator[tuple[np.random.Generator, Array]]:
        """Yield for each batch a generator of random numbers, and inputs of shape (trials, N) or (trials, N, 2)."""
        shift = stream(self.seed, "trials").random(self.n)
        for index, start in enumerate(range(0, trials, size)):
            rng, count = stream(self.seed, "trials", index + 1), min(size, trials - start)
            if self.n <= len(_LATTICE_STEPS) and isinstance(self.domain, Interval):
                # In so few dimensions a shifted Kronecker lattice converges far faster than chance.
                low, high = self.domain.span
                places = (np.arange(start, start + count)[:, None] * _LATTICE_STEPS[: self.n] + shift) % 1
                yield rng, low + (high - low) * places
            else:
                yield rng, self.domain.draw(rng, (count, self.n))

    def features(self, x: Array) -> Array:
        """Return the features of a batch of inputs, of shape (trials, N, weights)."""
        return self.basis.features(x.reshape(len(x) * self.n, -1)).reshape(len(x), self.n, -1)

    def fits(self, x: Array, y: Array) -> "Ensemble":
        """Return a batch's fits. However each data set is scaled, its weights come out in the recipe's basis."""
        if not (self.standardises and isinstance(self.basis, Products)):
            return Ensemble(self, self.features(x), y)
        centres, scales = x.mean(axis=1), x.std(axis=1)
        as_they_are = replace(self, basis=replace(self.basis, centres=(0.0, 0.0), scales=(1.0, 1.0)))
        Z = as_they_are.features((x - centres[:, None]) / scales[:, None])
        return Ensemble(self, Z, y, self.basis.conversions(centres, scales))


class RidgeModes:
    """A stack of ridge problems, each diagonalised by an SVD: Z·directions = left·diag(values), and Ω is diagonal too.

    Z and `left` have shape (trials, N, weights), `values` (trials, weights), and `directions` (trials, weights,
    weights). The free weights' directions come first, and are projected out of the penalized columns.
    """

    def __init__(self, Z: Array, gamma: Array) -> None:
        trials, rows, size = Z.shape
        Z = np.concatenate([Z, np.zeros((trials, max(size - rows, 0), size))], axis=1)  # keeps null directions
        free, penalized = np.flatnonzero(gamma == 0), np.flatnonzero(gamma > 0)
        roots = np.sqrt(gamma[penalized])
        columns = Z[..., penalized] / roots
        free_left, free_values, free_right = _svd(Z[..., free], Z[..., free])
        explained = free_left.mT @ columns
        left, values, right = _svd(columns - free_left @ explained if len(free) else columns, columns)
        split = len(free)
        self.left = np.concatenate([free_left, left], axis=2)[:, :rows]
        self.values = np.concatenate([free_values, values], axis=1)
        self.is_penalized = np.arange(size) >= split
        self.directions = np.zeros((trials, size, size))
        self.directions[:, free, :split] = free_right
        self.directions[:, penalized, split:] = right / roots[:, None]
        inverse = np.divide(1, free_values, out=np.zeros_like(free_values), where=free_values > 0)
        self.directions[:, free, split:] = -(free_right * inverse[:, None]) @ explained @ right

    def filters(self, lambdas: Array) -> tuple[Array, Array]:
        """Return s/(s² + λ) and λ/(s² + λ) for the singular values s, each of shape (trials, λ, directions)."""
        s = self.values[:, None]
        ridge = np.minimum(lambdas, HUGE)[:, None] * self.is_penalized  # since ∞·0 is NaN
        is_null = s == 0  # such a direction gives 0 and 1, also at λ = 0
        inverse = 1 / (s * s + is_null + ridge)
        return s * inverse, (ridge + is_null) * inverse


def _svd(stack: Array, original: Array) -> tuple[Array, Array, Array]:
    """Return U, s and V for each matrix, with zeros for the directions that are only rounding beside `original`."""
    left, values, right = np.linalg.svd(stack, full_matrices=False)
    real = values > DEPENDENT * np.abs(original).max(axis=(1, 2), initial=0.0)[:, None]
    return left * real[:, None], values * real, right.mT


class Ensemble:
    """The exact solutions of a batch of data sets, at any λ."""

    def __init__(self, recipe: Recipe, Z: Array, y: Array, conversions: Array | None = None) -> None:
        gamma, self.penalty, self._conversions = np.array(recipe.gamma), recipe.penalty, conversions
        self.paths: list[Path] = []  # L2 needs none
        self._modes = RidgeModes(Z, gamma) if recipe.penalty.is_quadratic else None
        if self._modes is not None:
            self._projections = y[:, None] @ self._modes.left
        else:
            factors = [triangle(np.column_stack(pair)) for pair in zip(Z, y, strict=True)]
            problems = [Problem(factor[:, :-1], factor[:, -1], gamma, recipe.n) for factor in factors]
            self.paths = [recipe.penalty.path(problem) for problem in problems]

    def weights(self, lambdas: Array) -> Array:
        """Return the solutions, of shape (trials, λ, weights)."""
        if self._modes is None:
            weights = np.array([path.weights(lambdas) for path in self.paths])
        else:
            weights = (self._modes.filters(lambdas)[0] * self._projections) @ self._modes.directions.mT
        return self.converted(weights)

    def noise_scatter(self, lambdas: Array, whitener: Array) -> Array:
        """Return the covariance that noise of σ² = 1 gives L2's whitened weights, summed over the batch.

        Its shape is (λ, weights, weights). The noise is independent along each singular direction.
        """
        assert self._modes is not None
        directions = self.converted(self._modes.directions.mT) @ whitener.T  # (trials, directions, weights)
        outer_products = directions[..., :, None] * directions[..., None, :]
        return np.tensordot(self._modes.filters(lambdas)[0] ** 2, outer_products, ([0, 2], [0, 1]))

    def converted(self, weights: Array) -> Array:
        """Return the weights in the recipe's basis, given them in each data set's own."""
        return weights if self._conversions is None else weights @ self._conversions


def weights_at(batches: tuple[Ensemble, ...], lam: float) -> Array:
    """Return every data set's solution at λ, of shape (data sets, weights)."""
    paths = [path for fits in batches for path in fits.paths]
    if not paths:
        return np.concatenate([fits.weights(np.array([lam]))[:, 0] for fits in batches])
    weights = batches[0].penalty.weights_of_each(paths, lam)[:, None]
    parts = np.split(weights, list(accumulate(len(fits.paths) for fits in batches[:-1])))
    return np.concatenate([fits.converted(part) for fits, part in zip(batches, parts, strict=True)])[:, 0]
