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
from regviz.model.studies.trials import Recipe, RidgeModes

LECTURE_LAMBDAS = tuple(step / 100 for step in range(201))


@cache
def lecture_scene() -> Scene:
    return Scene(n=30, degree=15, target=RANDOM, target_degree=15, noise=0.5, seed=0)


@dataclass(frozen=True)
class Case:
    """A random target is averaged over, so its seed plays no part."""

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
        for rng, x in recipe.batches(self.trials, min(600 // recipe.n + 1, 20) if is_ridge else 1):
            if is_ridge and not recipe.standardises:
                totals += self._closed_form(x, average, parts)
            else:
                totals += self._simulated(rng, x, average, parts, report)
            done += len(x)
            report(done / (self.trials + 1), self._curves(totals / done))
        return self._curves(totals / done)

    def _closed_form(self, x: Array, average: Average, parts: dict[Target, tuple[Array, Array]]) -> Array:
        """Given the inputs, L2's average over noise and random targets is a quadratic form in its filters.

        The fit's error is what it picks up from noise of both kinds, less what it loses of the best weights.
        """
        Z = self.recipe.features(x)
        modes = RidgeModes(Z, np.array(self.recipe.gamma))
        gain, loss = modes.filters(np.array(self.lambdas))
        whitened = average.whitener @ modes.directions
        overlap = whitened.mT @ whitened

        def form(one: Array, matrix: Array, other: Array) -> Array:
            return np.einsum("tlk,tlk->l", one @ (overlap * matrix), other)

        per_noise = len(x) + np.einsum("tlk,tlk,tkk->l", gain, gain, overlap)
        noiseless = {}
        inverse = np.linalg.inv(modes.directions)
        for target, (best, rest) in parts.items():
            inside, outside = inverse @ best, modes.left.mT @ (target.modes(x) - Z @ best)
            noiseless[target] = len(x) * np.sum(rest * rest) + form(loss, inside @ inside.mT, loss)
            if np.abs(rest).max() > 1e-12:
                noiseless[target] += form(gain, outside @ outside.mT, gain) - 2 * form(loss, inside @ outside.mT, gain)
        return np.array([noiseless[case.target] + case.noise * per_noise for case in self.cases])

    def _simulated(
        self,
        rng: np.random.Generator,
        x: Array,
        average: Average,
        parts: dict[Target, tuple[Array, Array]],
        report: Report,
    ) -> Array:
        draws, totals = rng.standard_normal(x.shape[:2]), []
        amplitudes = {target: target.amplitudes(rng, len(x)) for target in parts}
        for case in self.cases:
            (best, rest), amplitude = parts[case.target], amplitudes[case.target]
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
            curves.append(NoiseCurve(case, lambdas[finite], np.where(mean < 1e-24, 0.0, mean)[finite]))
        return curves


def _experiment(recipe: Recipe, cases: list[Case], lambdas: tuple[float, ...]) -> NoiseExperiment:
    trials = (
        min(2000, 200_000 // recipe.n) if recipe.penalty.is_quadratic else 200 if recipe.penalty.is_looked_up else 60
    )
    return NoiseExperiment(recipe, tuple(cases), lambdas, trials)


def _wide_lambdas(recipe: Recipe) -> tuple[float, ...]:
    """Far enough that even the cheapest weight is squeezed out."""
    cheapest = min((factor for factor in recipe.gamma if factor), default=1.0)
    return 0.0, *np.geomspace(1e-5, max(30 * recipe.n / cheapest, 1e3), 161).tolist()


def _own_target(scene: Scene) -> Target:
    target = origin_of(scene).target
    assert target is not None
    return replace(target, seed=0)


def noise_figures(analysis: Analysis) -> NoiseExperiment:
    """Three noise levels, then three target complexities: the lecture's, or around the scene's own settings."""
    is_lecture = analysis.scene.noise_curves == "lecture"
    if is_lecture:
        analysis = Analysis(lecture_scene())
    scene, recipe = analysis.scene, Recipe.of(analysis)
    if scene.inputs > 1:
        raise Unavailable(tr("These curves vary the degree of a target of one input. The lecture's still apply."))
    step = 0.25 if is_lecture else scene.noise or 0.25
    stochastic = [Case(level * step, _own_target(scene)) for level in range(3)]
    degrees = scene.degree, max(2 * scene.degree, 2), MAX_TARGET_DEGREE
    deterministic = [Case(0.0, Target(RANDOM, degree)) for degree in degrees]
    return _experiment(recipe, stochastic + deterministic, LECTURE_LAMBDAS if is_lecture else _wide_lambdas(recipe))


def noise_curve(analysis: Analysis) -> NoiseCurve:
    """The scene's own curve: on the lecture's λ from 0 to 2, or on a logarithmic grid if that misses the minimum."""
    recipe, cases = Recipe.of(analysis), [Case(analysis.scene.noise, _own_target(analysis.scene))]
    curve = analysis.worker.progress(_experiment(recipe, cases, LECTURE_LAMBDAS)).result[0]
    if curve.e_out[curve.best] > 0 and not 0.05 <= curve.lambdas[curve.best] < LECTURE_LAMBDAS[-1]:
        return analysis.worker.progress(_experiment(recipe, cases, _wide_lambdas(recipe))).result[0]
    return curve
