from dataclasses import replace

import numpy as np
import pytest

import regviz
from regviz.errors import Unavailable
from regviz.files.presets import preset
from regviz.model.analysis import Analysis
from regviz.model.jobs import ignore_progress
from regviz.model.scene import Scene
from regviz.model.studies.bias_variance import BiasVarianceExperiment, bias_and_variance
from regviz.model.studies.noise import lecture_scene, noise_curve, noise_figures
from regviz.model.studies.trials import Ensemble, Recipe


def test_the_lectures_noise_figures():
    curves = noise_figures(Analysis(Scene())).run(ignore_progress)
    minima = [(0, 0), (0.59, 0.439), (1.18, 0.749), (0, 0), (0.55, 0.271), (1.09, 0.452)]
    for curve, (lam, e_out) in zip(curves, minima, strict=True):
        assert curve.lambdas[curve.best] == pytest.approx(lam, abs=0.015)
        assert curve.e_out[curve.best] == pytest.approx(e_out, abs=0.002)


@pytest.mark.parametrize(("factors", "e_out"), [("uniform", 0.748), ("low-order", 0.844), ("high-order", 1.487)])
def test_the_best_error_for_each_regularizer(factors, e_out):
    curve = noise_curve(Analysis(lecture_scene().replace(factors=factors)))
    assert curve.e_out.min() == pytest.approx(e_out, abs=0.004)


@pytest.mark.parametrize(("lam", "bias", "variance"), [(0, 0.207, 1.676), (0.1, 0.231, 0.330)])
@pytest.mark.parametrize("whole_curve", [True, False])
def test_two_points(lam, bias, variance, whole_curve):
    job = BiasVarianceExperiment.of(Analysis(preset("two-points").replace(lam=lam)), whole_curve)
    moment = job.run(ignore_progress).at(lam)
    assert (moment.bias, moment.variance) == pytest.approx((bias, variance), abs=0.001)


@pytest.mark.parametrize("factors", ["uniform", "symmetry", "low-order"])
@pytest.mark.parametrize("n", [3, 20])
def test_batched_fits_equal_single_ones(n, factors):
    recipe = Recipe.of(Analysis(Scene(n=n, degree=8, factors=factors)))
    rng, x = next(recipe.batches(4, 4))
    Z, y = recipe.features(x), rng.normal(size=x.shape)
    for trial, weights in enumerate(Ensemble(recipe, Z, y).weights(np.array([0, 0.3]))):
        for lam, w in zip((0, 0.3), weights, strict=True):
            assert w == pytest.approx(regviz.solve(Z[trial], y[trial], lam=lam, gamma=recipe.gamma).w, abs=1e-7)


@pytest.mark.parametrize("settings", [{}, {"intercept": "free", "basis": "monomial"}, {"penalty": "l1"}])
def test_bias_variance_and_noise_add_up_to_the_expected_error(settings):
    analysis = Analysis(Scene(target="sin", n=25, degree=3, noise=0.2, noise_curves="own", **settings))
    moment = bias_and_variance(analysis, whole_curve=False).result.at(1.0)
    job = noise_figures(analysis)
    curve = replace(job, cases=job.cases[1:2], lambdas=(1.0,)).run(ignore_progress)[0]
    assert moment.bias + moment.variance + 0.2 == pytest.approx(curve.e_out[0], rel=0.04)


def test_results_depend_only_on_the_seed():
    job = replace(noise_figures(Analysis(Scene())), trials=60)
    rough = []
    first, again = job.run(lambda _, curves=None: rough.append(curves)), job.run(ignore_progress)
    other = replace(job, recipe=replace(job.recipe, seed=1)).run(ignore_progress)
    assert len(rough) == 3
    assert np.array_equal(first[2].e_out, again[2].e_out)
    assert not np.array_equal(first[2].e_out, other[2].e_out)


def test_an_infinite_variance_is_said_and_not_estimated():
    analysis = Analysis(preset("two-points").replace(noise=0.1, lam=0))
    with pytest.raises(Unavailable, match="variance is infinite"):
        bias_and_variance(analysis, whole_curve=False).result.at(0)
    assert noise_curve(analysis).lambdas[0] > 0
