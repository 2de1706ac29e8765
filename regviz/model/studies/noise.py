"""Expected E_out against λ, for several amounts of stochastic and deterministic noise."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.jobs import Report
from regviz.model.prepared import origin_of
from regviz.model.samples.averages import Average, average_over, split_target
from regviz.model.samples.targets import MAX_TARGET_DEGREE, RANDOM, Target
from regviz.model.scene import Scene
from regviz.model.solvers.linalg import mean_square
from regviz.model.studies.paths import FINE_GRID
from regviz.model.studies.trials import Recipe, RidgeModes

LECTURE_LAMBDAS = tuple(step / 100 for step in range(201))
_LECTURE_NOISE_STEP = 0.25  # of σ², from one curve to the next
_LEAST_CLEAR_MINIMUM = 0.05  # at a smaller λ the minimum is lost against the edge of the lecture's axis
_WIDE_RANGE = 1e-5, 1e3  # the logarithmic grid of λ covers at least this
_ROUNDING = 1e-12  # a smaller misfit of a target is 0, and so is an error below its square
_POINTS_A_BATCH, _LARGEST_BATCH = 600, 20  # so that L2 reports every few milliseconds


@cache
def lecture_scene() -> Scene:
    return Scene(n=30, degree=15, target=RANDOM, target_degree=15, noise=0.5, seed=0)


@dataclass(frozen=True)
class Case:
    """A noise level and a target. A random target is averaged over, so its seed plays no part."""

    noise: float
    target: Target


@dataclass(frozen=True, eq=False)
class NoiseCurve:
    case: Case
    lambdas: Array  # without 0 where the expectation diverges there
    e_out: Array

    @property
    def best(self) -> int:
        return int(np.argmin(self.e_out))


@dataclass(frozen=True)
class NoiseExperiment:
    """The job of averaging E_out over many data sets, for each case at each λ."""

    recipe: Recipe
    cases: tuple[Case, ...]
    lambdas: tuple[float, ...]
    trials: int

    @np.errstate(over="ignore")  # an error too large for a float is infinite, and off the chart
    def run(self, report: Report) -> list[NoiseCurve]:
        recipe, lambdas = self.recipe, np.array(self.lambdas)
        average = average_over(recipe.basis, recipe.domain)
        parts = {case.target: split_target(recipe.basis, recipe.domain, case.target) for case in self.cases}
        totals, done = np.zeros((len(self.cases), len(lambdas))), 0
        is_ridge = recipe.penalty.is_quadratic
        size = min(_POINTS_A_BATCH // recipe.n + 1, _LARGEST_BATCH) if is_ridge else 1
        for rng, x in recipe.batches(self.trials, size):
            if is_ridge and not recipe.standardises:
                totals += self._closed_form(x, average, parts)
            else:
                totals += self._simulated(rng, x, average, parts, report)
            done += len(x)
            report(done / (self.trials + 1), self._curves(totals / done))
        return self._curves(totals / done)

    def _closed_form(self, x: Array, average: Average, parts: dict[Target, tuple[Array, Array]]) -> Array:
        """Return L2's expected E_out, summed over a batch of inputs, of shape (cases, λ).

        Given the inputs, the average over noise and random targets is a quadratic form in ridge's filter factors. The
        fit's error is what it picks up from noise of both kinds, less what it loses of the best weights.
        """
        Z = self.recipe.features(x)
        modes = RidgeModes(Z, np.array(self.recipe.gamma))
        gain, lost = modes.filters(np.array(self.lambdas))
        whitened = average.whitener @ modes.directions
        overlap = whitened.mT @ whitened

        def form(one: Array, matrix: Array, other: Array) -> Array:
            return np.einsum("tlk,tlk->l", one @ (overlap * matrix), other)

        per_noise = len(x) + np.einsum("tlk,tlk,tkk->l", gain, gain, overlap)
        noiseless = {}
        inverse = np.linalg.inv(modes.directions)
        for target, (best, rest) in parts.items():
            inside = inverse @ best  # the part of the target that the hypothesis set holds
            outside = modes.left.mT @ (target.modes(x) - Z @ best)  # the deterministic noise
            noiseless[target] = len(x) * np.sum(rest * rest) + form(lost, inside @ inside.mT, lost)
            if np.abs(rest).max() > _ROUNDING:
                noiseless[target] += form(gain, outside @ outside.mT, gain) - 2 * form(lost, inside @ outside.mT, gain)
        return np.array([noiseless[case.target] + case.noise * per_noise for case in self.cases])

    def _simulated(
        self,
        rng: np.random.Generator,
        x: Array,
        average: Average,
        parts: dict[Target, tuple[Array, Array]],
        report: Report,
    ) -> Array:
        """Return E_out for drawn noise and targets, summed over a batch of inputs, of shape (cases, λ)."""
        draws, totals = rng.standard_normal(x.shape[:2]), []
        amplitudes = {target: target.amplitudes(rng, len(x)) for target in parts}
        for case in self.cases:
            best, rest = parts[case.target]
            amplitude = amplitudes[case.target]
            y = np.einsum("tnm,tm->tn", case.target.modes(x), amplitude) + np.sqrt(case.noise) * draws
            miss = self.recipe.fits(x, y).weights(np.array(self.lambdas)) - (amplitude @ best.T)[:, None]
            floor = mean_square(amplitude @ rest.T, 1) + case.noise
            totals.append((mean_square(miss @ average.whitener.T, 1) + floor[:, None]).sum(axis=0))
            report(0.0)
        return np.array(totals)

    def _curves(self, means: Array) -> list[NoiseCurve]:
        lambdas, curves = np.array(self.lambdas), []
        for case, mean in zip(self.cases, means, strict=True):
            finite = lambdas > 0 if self.recipe.diverges_at_zero(case.noise) else slice(None)
            curves.append(NoiseCurve(case, lambdas[finite], np.where(mean < _ROUNDING**2, 0.0, mean)[finite]))
        return curves


def _experiment(recipe: Recipe, cases: list[Case], lambdas: tuple[float, ...]) -> NoiseExperiment:
    return NoiseExperiment(recipe, tuple(cases), lambdas, _trials(recipe))


def _trials(recipe: Recipe) -> int:
    """Return how many data sets to average over. Cheaper fits get more."""
    if recipe.penalty.is_quadratic:
        return min(2000, 200_000 // recipe.n)
    return 200 if recipe.penalty.is_looked_up else 60


def _wide_lambdas(recipe: Recipe) -> tuple[float, ...]:
    """Return 0 and a logarithmic grid of λ that goes far enough to squeeze out even the least penalized weight."""
    least_factor = min((factor for factor in recipe.gamma if factor), default=1.0)
    low, high = _WIDE_RANGE
    return 0.0, *np.geomspace(low, max(30 * recipe.n / least_factor, high), FINE_GRID).tolist()


def _own_target(scene: Scene) -> Target:
    target = origin_of(scene).target
    assert target is not None
    return replace(target, seed=0)


def noise_figures(analysis: Analysis) -> NoiseExperiment:
    """Return the job for three noise levels and three target degrees: the lecture's, or around the scene's."""
    is_lecture = analysis.scene.noise_curves == "lecture"
    if is_lecture:
        analysis = Analysis(lecture_scene())
    scene, recipe = analysis.scene, Recipe.of(analysis)
    if scene.inputs > 1:
        raise Unavailable(tr("These curves vary the degree of a target of one input. The lecture's still apply."))
    step = _LECTURE_NOISE_STEP if is_lecture else scene.noise or _LECTURE_NOISE_STEP
    stochastic = [Case(level * step, _own_target(scene)) for level in range(3)]
    degrees = scene.degree, max(2 * scene.degree, 2), MAX_TARGET_DEGREE
    deterministic = [Case(0.0, Target(RANDOM, degree)) for degree in degrees]
    return _experiment(recipe, stochastic + deterministic, LECTURE_LAMBDAS if is_lecture else _wide_lambdas(recipe))


def noise_curve(analysis: Analysis) -> NoiseCurve:
    """Return the scene's own curve, on the lecture's λ from 0 to 2 or on a wider grid if that misses the minimum."""
    recipe, cases = Recipe.of(analysis), [Case(analysis.scene.noise, _own_target(analysis.scene))]
    curve = analysis.worker.progress(_experiment(recipe, cases, LECTURE_LAMBDAS)).result[0]
    if curve.e_out[curve.best] > 0 and not _LEAST_CLEAR_MINIMUM <= curve.lambdas[curve.best] < LECTURE_LAMBDAS[-1]:
        return analysis.worker.progress(_experiment(recipe, cases, _wide_lambdas(recipe))).result[0]
    return curve
