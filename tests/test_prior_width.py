"""τ can be held in place of λ or C, so that more noise gives a larger λ."""

import json
import math
import subprocess
import sys

import numpy as np
import pytest
from sklearn.linear_model import Lasso, Ridge

from regviz.charts.sliders import CONTINUOUS
from regviz.charts.topic_rules import on_these_data
from regviz.errors import InputError
from regviz.files.arrays import data_from_arrays
from regviz.files.presets import preset
from regviz.files.requests import requested_scene
from regviz.files.scenes import decode, encode
from regviz.files.topics import topic
from regviz.model.actions.edits import changed
from regviz.model.actions.pinning import ghost_scene, pinned
from regviz.model.analysis import Analysis
from regviz.model.quantities.expressions import evaluate
from regviz.model.scene import Scene
from regviz.model.studies.posterior import Beliefs, prior_width

HELD = Scene(n=20, degree=4, noise=0.2, prior_width=0.5)
X = np.random.default_rng(0).normal(size=(40, 3))
Y = X @ [1.0, 0.0, -2.0] + np.random.default_rng(1).normal(size=40)


@pytest.mark.parametrize("noise", [0.05, 0.8])
@pytest.mark.parametrize("penalty", ["l2", "l1"])
def test_the_fit_is_the_posteriors_mode(penalty, noise):
    analysis = Analysis(HELD.replace(penalty=penalty, noise=noise))
    Z, y = analysis.prepared.rows(analysis.sample.train)
    reference = {
        "l2": Ridge(noise / 0.5**2, fit_intercept=False),
        "l1": Lasso(noise / 0.5 / len(y), fit_intercept=False, tol=1e-12, max_iter=10**5),
    }[penalty]
    assert analysis.fit.w == pytest.approx(reference.fit(Z, y).coef_, abs=1e-8)


@pytest.mark.parametrize("settings", [{"penalty": "elastic"}, *({"penalty": "lp", "p": p} for p in (1.5, 4, math.inf))])
def test_the_density_falls_by_e_at_the_width(settings):
    analysis = Analysis(HELD.replace(**settings))
    cost = analysis.penalty.value(np.array([0.5]), np.ones(1))
    assert analysis.fit.lam * cost / (2 * 0.2) == pytest.approx(1)
    assert prior_width(analysis.variant(lam=analysis.fit.lam)) == pytest.approx(0.5)


def test_a_table_uses_its_estimated_noise():
    scene = requested_scene(data_from_arrays(X, Y), {"prior_width": 0.3}, "fit")
    residuals = np.linalg.lstsq(np.c_[np.ones(40), X], Y)[1][0]
    assert Analysis(scene).fit.lam == pytest.approx(residuals / 36 / 0.09)


def test_one_strength_is_held_at_a_time():
    assert (HELD.lam, HELD.replace(C=1).prior_width, HELD.replace(lam=1).prior_width) == (None, None, None)
    for bad in ({"lam": 1}, {"C": 1}, {"penalty": "l0"}, {"penalty": "lp", "p": 0.5}, {"target": "moons"}):
        with pytest.raises(InputError, match="τ"):
            Scene().replace(prior_width=1, **bad)
    for width in (-1, math.nan):
        with pytest.raises(InputError, match="τ"):
            Scene().replace(prior_width=width)


def test_lambda_stays_where_the_width_loses_its_meaning():
    smooth = HELD.replace(penalty="lp", p=1)
    assert changed(Analysis(smooth), p=0.7).lam == 0.8
    assert requested_scene(smooth, {"p": 0.7}, "fit").lam == 0.8
    assert changed(Analysis(HELD), penalty="l0").C == 3
    assert changed(Analysis(HELD), target="moons").lam == Scene(target="moons").lam


def test_another_penalty_keeps_the_width_unless_its_region_would_move():
    assert changed(Analysis(HELD.replace(panels=("posterior",), prior_width=1)), penalty="l1").prior_width == 1
    both = Analysis(HELD.replace(panels=("l2", "l1"), prior_width=1))
    assert Analysis(changed(both, penalty="l1")).fit.lam == pytest.approx(both.fit.lam)


@pytest.mark.parametrize("penalty", ["l2", "l1"])
def test_with_no_noise_the_prior_stays_and_the_posterior_passes_through_the_points(penalty):
    noisy = Analysis(HELD.replace(n=3, penalty=penalty))
    exact = noisy.variant(noise=0)
    assert exact.fit.lam == 0
    assert Beliefs(exact).prior_draws() == pytest.approx(Beliefs(noisy).prior_draws())
    draws = Beliefs(exact).posterior_draws()
    assert exact.prepared.e_in(draws).max() < 1e-9
    assert draws.std(axis=0).max() > 0.1


@pytest.mark.parametrize("width", [0, 0.5, math.inf])
def test_it_is_saved_and_pinned(width):
    scene = changed(Analysis(pinned(Analysis(HELD.replace(prior_width=width)))), lam=3)
    assert ghost_scene(Analysis(decode(encode(scene), "scene"))).prior_width == width
    assert decode(encode(held := HELD.replace(prior_width=width)), "scene") == held


def test_lessons_can_vary_it():
    analysis = Analysis(HELD)
    assert evaluate("at(lam, noise=0.4) / at(lam, prior_width=1)", analysis, analysis) == pytest.approx(8)


def test_its_handle_ignores_the_noise():
    slider = CONTINUOUS["prior-width"]
    assert len({slider.position(Analysis(HELD.replace(noise=noise))) for noise in (0, 0.1, 1)}) == 1


def test_shared_data_keep_their_fit_from_tab_to_tab():
    start = Analysis(preset().replace(lam=0.3))
    on_priors = Analysis(on_these_data(topic("priors"), start))
    assert on_priors.scene.prior_width == pytest.approx(math.sqrt(start.scene.noise / 0.3))
    assert on_these_data(topic("choosing"), on_priors).lam == 0.3


def test_the_command_line_takes_it():
    command = [sys.executable, "-m", "regviz", "fit", "--prior-width", "0.5", "--noise", "0.5", "--json"]
    assert json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["lambda"] == 2
