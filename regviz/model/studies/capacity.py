"""E_in and E_out against the degree, and against the number of points, over resampled data.

They are medians, because near Q + 1 = N the mean of the unpenalized E_out is infinite.
"""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Self

import numpy as np

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array, Span
from regviz.model.bases import BASES
from regviz.model.bases.family import MAX_DEGREE
from regviz.model.jobs import Report
from regviz.model.penalties.factors import gamma_for
from regviz.model.samples.averages import Average, split_target
from regviz.model.samples.streams import stream
from regviz.model.samples.targets import Target
from regviz.model.scene.settings import MAX_POINTS
from regviz.model.solvers.linalg import mean_square
from regviz.model.studies.trials import Ensemble, Recipe, RidgeModes, weights_at

_MOST_DEGREE = 60  # for Legendre polynomials, which stay well conditioned that far
_PLACES = 22  # along an axis, besides those at the peak
_POINTS_IN_ALL = 4000  # over the data sets at the greatest N
_FEWEST_TRIALS, _MOST_TRIALS = 11, 41  # odd, so that a median is one data set's error
_USUAL_NOISE = 0.25  # σ² at the middle of its slider


class Cell:
    """Many data sets at one degree and one N. Their fits are exact at any λ, and for L2 at any noise."""

    def __init__(self, recipe: Recipe, target: Target, x: Array, draws: Array, noise: float) -> None:
        self._n = x.shape[1]
        Z = recipe.features(x)
        outputs = np.stack([target(x), draws])  # the target's part of y, and the noise's at σ = 1
        # E_in needs only R of these columns, so that a frame's cost does not grow with N.
        self._rows = np.concatenate([Z, outputs.transpose(1, 2, 0)], axis=2)
        if self._n > self._rows.shape[2]:
            self._rows = np.asarray(np.linalg.qr(self._rows, mode="r"))
        self._whitener = Average(recipe.basis, recipe.domain).whitener
        best, rest = (part @ target.own_amplitudes for part in split_target(recipe.basis, recipe.domain, target))
        self._best, self._gap = best, float(rest @ rest)
        self._fits: Ensemble | None = None
        if recipe.penalty.is_quadratic:
            self._modes = RidgeModes(Z, np.array(recipe.gamma))
            self._projections = outputs[:, :, None] @ self._modes.left
        else:
            self._fits = Ensemble(recipe, Z, target(x) + math.sqrt(noise) * draws)

    def errors(self, lam: float, noise: float) -> Array:
        """Return E_in and E_out of each data set, of shape (2, trials)."""
        root = math.sqrt(noise)
        if self._fits is None:
            projections = self._projections[0] + root * self._projections[1]
            w = ((self._modes.filters(np.array([lam]))[0] * projections) @ self._modes.directions.mT)[:, 0]
        else:
            w = weights_at((self._fits,), lam)
        residuals = (self._rows[..., :-2] @ w[..., None])[..., 0] - self._rows[..., -2] - root * self._rows[..., -1]
        e_out = mean_square((w - self._best) @ self._whitener.T, 1) + self._gap + noise
        return np.array([mean_square(residuals, self._n), e_out])


class Curve:
    """The cells at several degrees, or at several numbers of points."""

    def __init__(self, places: Array, cells: list[Cell]) -> None:
        self.places, self._cells = places, cells
        self.medians = lru_cache(maxsize=4)(self._medians)

    def _medians(self, lam: float, noise: float) -> Array:
        """Return the median E_in and E_out, of shape (2, places)."""
        return np.median([cell.errors(lam, noise) for cell in self._cells], axis=2).T


@dataclass(frozen=True)
class CapacityStudy:
    """The job of one curve. Each data set keeps its points along it, and gains more as N grows."""

    recipes: tuple[Recipe, ...]
    places: tuple[int, ...]
    target: Target
    noise: float  # 0 for L2, whose cells serve any noise

    @classmethod
    def against_degree(cls, analysis: Analysis) -> Self:
        n = analysis.prepared.problem.n
        most = min(max(4 * n, MAX_DEGREE), _MOST_DEGREE if analysis.scene.basis == "legendre" else MAX_DEGREE)
        degrees = _places(0, most, n - 1)
        return cls._of(analysis, degrees, [(degree, n) for degree in degrees])

    @classmethod
    def against_points(cls, analysis: Analysis) -> Self:
        degree = analysis.scene.degree
        most = max(4 * (degree + 1), 30)
        while most < analysis.prepared.problem.n:  # in few steps, so that a change of N seldom asks for a new curve
            most *= 2
        counts = _places(2, min(most, MAX_POINTS), degree + 1)
        return cls._of(analysis, counts, [(degree, n) for n in counts])

    @classmethod
    def _of(cls, analysis: Analysis, places: tuple[int, ...], sizes: list[tuple[int, int]]) -> Self:
        scene, own = analysis.scene, Recipe.of(analysis)
        if scene.inputs > 1:
            raise Unavailable(tr("This view needs a single input column."))
        if not own.penalty.is_looked_up:
            raise Unavailable(tr("This view needs hundreds of fits at each λ. Choose L2 or L1 for it."))
        recipes = tuple(
            replace(own, n=n, **_features(scene.basis, degree, scene.domain, scene.factors, scene.intercept))
            for degree, n in sizes
        )
        assert analysis.prepared.target is not None
        return cls(recipes, places, analysis.prepared.target, 0.0 if own.penalty.is_quadratic else scene.noise)

    @np.errstate(all="ignore")
    def run(self, report: Report) -> Curve:
        first, most = self.recipes[0], max(recipe.n for recipe in self.recipes)
        trials = _FEWEST_TRIALS
        if first.penalty.is_quadratic:
            trials = min(max(_POINTS_IN_ALL // most, _FEWEST_TRIALS), _MOST_TRIALS)
        x = first.domain.draw(stream(first.seed, "trials", 1), (most, trials)).T
        draws = stream(first.seed, "trials", 2).standard_normal((most, trials)).T
        cells: list[Cell] = []
        for recipe in self.recipes:
            cells.append(Cell(recipe, self.target, x[:, : recipe.n], draws[:, : recipe.n], self.noise))
            curve = Curve(np.array(self.places[: len(cells)], float), cells.copy())
            report(len(cells) / (len(self.recipes) + 1), curve)
        return curve


def _features(name: str, degree: int, domain: Span, factors: str | tuple[float, ...], intercept: str) -> dict[str, Any]:
    """Return a Recipe's basis and γ for every order up to the degree, which may pass what a scene allows."""
    orders = tuple(range(degree + 1))
    basis = BASES[name](terms=orders).spread_over(domain, degree)
    return {"basis": basis, "gamma": gamma_for(factors, orders, intercept == "free")}


def _places(first: int, last: int, peak: int) -> tuple[int, ...]:
    """Return whole numbers that thin out toward the end, with every one around the peak."""
    spread = first + (last - first) * np.linspace(0, 1, _PLACES) ** 1.5
    return tuple(np.unique(np.r_[spread.round(), peak + np.arange(-2, 3)].clip(first, last)).astype(int).tolist())


def usual_error(analysis: Analysis) -> float:
    """Return the error of always guessing 0, with at least the usual noise. It sets the scale of the errors."""
    prepared = analysis.prepared
    assert prepared.target is not None
    nodes, weights = prepared.domain.quadrature()
    return float(weights @ prepared.target(nodes) ** 2) + max(analysis.scene.noise, _USUAL_NOISE)
