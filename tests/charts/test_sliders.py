"""Sliders and read-outs as data: their travel, and the penalty that they belong to."""

import numpy as np
import pytest
from sklearn.linear_model import Lasso

from regviz.charts.readouts import read_outs
from regviz.charts.sliders import CONTINUOUS, SLIDERS, slider_for
from regviz.charts.sliders.continuous import LAST_POSITION, Scale
from regviz.charts.sweeps import sweep_scenes
from regviz.files.lessons import lessons
from regviz.files.presets import preset
from regviz.model.actions.animation import SWEEPS
from regviz.model.actions.edits import with_data
from regviz.model.analysis import Analysis
from regviz.model.penalties import L1
from regviz.model.samples.data import Data, Source
from regviz.view.controls.catalogue import CONTROLS

FIRST = preset("two-terms")
DIAMOND_ALONE = FIRST.replace(panels=("l1",), lam=0.5)  # L2 is selected, but nothing draws it
X = np.linspace(0, 3, 30)
Y = 40 * np.sin(2 * X) + np.random.default_rng(0).normal(0, 9, 30)
TABLE = with_data(FIRST, Data(X[:, None], Y, source=Source(fingerprint=""))).replace(degree=3, lam=2)


def size_of_the_diamond(scene):
    analysis = Analysis(scene)
    return np.abs(analysis.fit_for(L1).w) @ analysis.gamma


def test_every_sweep_has_a_slider_and_every_slider_a_control():
    assert set(SWEEPS) <= set(CONTINUOUS) and set(SLIDERS) <= set(CONTROLS)


@pytest.mark.parametrize("name", SLIDERS)
def test_a_slider_travels_through_its_own_scene_and_reads_differently_at_each_stop(name):
    scenes = [
        lessons()["overfitting"].step[0].opening(),
        FIRST.replace(penalty="elastic", panels=("lp", "error", "path", "noise-curves", "constraints", "descent")),
        FIRST.replace(panels=("posterior",)),
        FIRST.replace(target="twins"),
        FIRST.replace(target="legendre"),
        preset("moons"),
        TABLE,
    ]
    scene = next(scene for scene in scenes if CONTROLS[name].matters(scene))
    stops = SLIDERS[name].stops(Analysis(scene), 4)
    readings = [SLIDERS[name].reading(Analysis(stop)) for stop in stops]
    assert scene in stops
    assert len(set(readings)) == len(stops) > 1


def test_a_slider_also_stops_where_other_scenes_have_it():
    start = Analysis(FIRST)
    assert 17 in [scene.n for scene in SLIDERS["n"].stops(start, 3, through=[start.variant(n=17)])]


def test_buttons_that_step_through_scenes_have_a_slider():
    seeds = [scene.seed for scene in slider_for("resample", FIRST).stops(Analysis(FIRST), 31)]
    assert seeds == list(range(FIRST.seed, FIRST.seed + 12))
    assert slider_for("pin", FIRST) is None
    assert slider_for("play", FIRST) is SLIDERS["lambda"]
    probed = FIRST.replace(probe=(0.0, 1.0))
    stops = slider_for("play", probed).stops(Analysis(probed), 9)
    assert stops[0] == probed
    assert stops[-1].probe == pytest.approx(Analysis(FIRST).fit.w, abs=1e-2)


def test_with_only_the_diamond_on_show_the_numbers_are_the_lassos():
    analysis = Analysis(DIAMOND_ALONE)
    Z, y = analysis.prepared.basis.features(analysis.sample.x), analysis.prepared.y
    w = Lasso(0.5 / (2 * len(y)), fit_intercept=False, tol=1e-12).fit(Z, y).coef_
    assert float(SLIDERS["C"].reading(analysis)) == pytest.approx(np.abs(w).sum(), rel=1e-4)
    headline, readings = read_outs(analysis)
    assert "|w_q|" in headline
    assert float(dict(readings)["$Ω(𝐰)$"]) == pytest.approx(np.abs(w).sum(), rel=5e-3)
    assert float(dict(readings)["$E_{in}$"]) == pytest.approx(np.mean((Z @ w - y) ** 2), rel=5e-3)


@pytest.mark.parametrize("scene", [DIAMOND_ALONE, DIAMOND_ALONE.replace(C=0.1), TABLE.replace(panels=("l1",))])
def test_every_stop_and_frame_of_the_budget_is_the_size_of_the_diamond(scene):
    start, slider = Analysis(scene), SLIDERS["C"]
    slack = size_of_the_diamond(scene.replace(lam=0))  # beyond it the constraint is inactive
    for stop in [*slider.stops(start, 6), *sweep_scenes(start, "C", 6)]:
        assert size_of_the_diamond(stop) == pytest.approx(min(float(slider.reading(Analysis(stop))), slack), rel=1e-4)


def test_on_a_table_lambda_is_that_of_the_region_on_show():
    start = Analysis(TABLE.replace(panels=("l1",)))
    assert float(SLIDERS["lambda"].reading(start)) == pytest.approx(2 * Y.std(), rel=0.02)
    assert Analysis(SLIDERS["lambda"].with_value(start, 30.0)).fit_for(L1).lam == 30


@pytest.mark.parametrize(
    ("scene", "strength", "budget", "named"),
    [
        (FIRST, "strength", "L2 budget", "L2"),
        (FIRST.replace(penalty="l1"), "strength", "L1 budget", "L1"),
        (FIRST.replace(panels=("fit", "l1"), show_other=False), "strength", "L2 budget", "L2"),
        (FIRST.replace(panels=("fit",), show_other=True), "strength", "L2 budget", "L2"),
        (FIRST.replace(panels=("l1", "l2"), penalty="elastic"), "strength", "L1 budget", "L1"),
        (FIRST.replace(panels=("fit", "l2"), show_other=False), "strength", "budget", None),
        (DIAMOND_ALONE, "strength", "budget", None),
        (TABLE, "L2 strength", "L2 budget", "L2"),
    ],
)
def test_a_number_names_its_penalty_where_two_differ(scene, strength, budget, named):
    analysis = Analysis(scene)
    assert [SLIDERS[name].label(analysis).split("\u2002")[1] for name in ("lambda", "C")] == [strength, budget]
    assert dict(read_outs(analysis).readings).get("Penalty") == named


@pytest.mark.parametrize(("place", "position"), [(np.inf, LAST_POSITION), (np.nan, 1), (-np.inf, 1), (0.25, 250)])
def test_a_handle_stays_on_its_track(place, position):
    assert Scale(float, lambda _: place).position(1.0) == position
