"""The descent, the posterior and capacity, under a real mouse."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from regviz.charts.marks import Area, Dots, Line
from regviz.charts.panels.descent.walk import ITERATE
from regviz.files.presets import preset
from tests.view.driving import (
    child,
    click,
    click_at,
    double_click,
    drag,
    labels,
    pixel,
    rest,
    type_into,
    wait_until,
)
from tests.view.panel_sets import PANEL_SETS

PRIORS = preset("two-terms").replace(panels=PANEL_SETS["Priors"])


def iterate(window):
    marks = child(window, "descent").chart.plots[0].marks
    return next(mark.points[0] for mark in marks if isinstance(mark, Dots) and mark.style == ITERATE)


def test_a_click_starts_the_walk_and_the_buttons_take_it(launch):
    window = launch(preset("descent").replace(penalty="l1"))
    view = child(window, "descent")
    click(window, "rewind")
    click_at(view, pixel(view, (0.3, 0.9)))
    assert iterate(window) == pytest.approx([0.3, 0.9], abs=0.01)
    click(window, "one-step")
    assert {"shrink", "$−η∇E_{in}$", "$t$ = 1"} <= set(labels(view))
    assert any(text.startswith("step 1:") for text in labels(child(window, "fit")))
    box = view.chart.plots[0].box
    click(window, "descend")
    wait_until(lambda: window.store.scene.step > 2)
    assert child(window, "descend").text() == "Pause"
    click(window, "descend")
    assert not window.player.is_playing
    assert view.chart.plots[0].box == box
    type_into(window, "step-entry", "60")
    assert iterate(window)[1] == 0
    assert "exactly" in view.chart.status


def test_a_millionth_step_and_a_diverging_rate(launch):
    window = launch(preset().replace(panels=PANEL_SETS["Descent"]))
    click(window, "early-stopping")
    type_into(window, "step-entry", "1000000")
    view = child(window, "descent")
    assert view.chart.status.startswith("step 1,000,000")
    assert any(text.startswith("best stop") for text in labels(view))
    slider = child(window, "rate")
    drag(slider, QPointF(60, 8), QPointF(slider.width(), 8))
    rest(window)
    assert "diverges" in view.chart.status
    assert all(np.isfinite(mark.points).all() for mark in view.chart.plots[0].marks)


def test_short_steps_are_magnified_and_say_so(launch):
    window = launch(preset("descent").replace(rate=0.002, step=0))
    view = child(window, "descent")
    plot, analysis = view.chart.plots[0], window.store.analysis
    (name,) = (text for text in labels(view) if text.startswith("$−η∇E_{in}$ × "))
    tail, tip = next(mark.points for mark in plot.marks if mark.id == "gradient-step")
    move = 0.002 * analysis.prepared.problem.descent(np.array(analysis.scene.start))
    assert tip - tail == pytest.approx(int(name.split()[-1]) * move)
    assert np.hypot(*(tip - tail)) > 20 * plot.pixel


def band_width(window):
    (band,) = (mark.points for mark in child(window, "fit").chart.plots[0].marks if isinstance(mark, Area))
    lower, upper = band[: len(band) // 2], band[len(band) // 2 :][::-1]
    return dict(zip(lower[:, 0], upper[:, 1] - lower[:, 1], strict=True))


def test_a_point_tightens_the_band_and_the_width_is_lambda(launch):
    window = launch(PRIORS)
    before, view = band_width(window), child(window, "fit")
    double_click(view, pixel(view, (0.97, 0.0)))
    after = band_width(window)
    assert all(after[x] <= width + 1e-12 for x, width in before.items())
    assert after[max(before)] < 0.98 * before[max(before)]
    type_into(window, "prior-width-entry", "0.25")
    assert (window.store.scene.prior_width, window.store.analysis.fit.lam) == (0.25, 4)


def test_the_three_planes_share_a_camera_and_the_likelihood_holds_still(launch):
    window = launch(PRIORS)
    view = child(window, "posterior")
    drag(view, pixel(view, (0, 0), 1), pixel(view, (0.5, 0.5), 1))
    assert len({plot.box for plot in view.chart.plots}) == 1
    before = [mark.points for mark in view.chart.plots[1].still if isinstance(mark, Line)]
    type_into(window, "lambda-entry", "5")
    after = [mark.points for mark in view.chart.plots[1].still if isinstance(mark, Line)]
    assert all(np.array_equal(one, other, equal_nan=True) for one, other in zip(before, after, strict=True))


@pytest.mark.parametrize(
    ("settings", "panel", "words"),
    [
        ({"noise": 0}, "posterior", "shrink to points"),
        ({"lam": 0}, "posterior", "equally likely"),
        ({"lam": 0}, "fit", "prior is flat"),
        ({"lam": 0, "degree": 10}, "posterior", "no posterior"),
        ({"degree": 1, "intercept": "free"}, "posterior", "flat along the free weight"),
        ({"degree": 3, "intercept": "free"}, "fit", "hold the free weights"),
    ],
)
def test_each_limit_is_explained(launch, settings, panel, words):
    assert words in child(launch(PRIORS.replace(**settings)), panel).chart.description


def test_capacitys_cursors_set_the_degree_and_the_points(launch):
    window = launch(preset("double-descent"))
    rest(window)
    view = child(window, "capacity")
    click_at(view, pixel(view, (20, 1)))
    rest(window)
    click_at(view, pixel(view, (40, 1), 1))
    assert (window.store.scene.degree, window.store.scene.n) == (20, 40)


def test_early_stopping_shows_the_matching_ridge_only_from_zero(launch):
    window = launch(preset("descent"))
    click(window, "early-stopping")
    view = child(window, "descent")
    assert "roughly ridge" in view.chart.status
    assert "matching ridge" in labels(child(window, "fit"))
    assert "E_{aug}" not in window.readouts.headline
    click_at(view, pixel(view, (0.3, 0.9)))
    assert "only from 0" in view.chart.status
    assert "matching ridge" not in labels(child(window, "fit"))


def test_the_posteriors_axes_keep_their_weights_in_a_drag(launch):
    window = launch(preset().replace(panels=PANEL_SETS["Priors"], lam=0.5))
    seen, slider = set(), child(window, "noise")

    def note():
        plot = child(window, "posterior").chart.plots[0]
        seen.add((plot.x.label, plot.y.label, plot.box))

    drag(slider, QPointF(5, 8), QPointF(slider.width(), 8), 8, during=note)
    assert len(seen) == 1


@pytest.mark.parametrize(
    ("settings", "words"), [({"terms": (2,)}, "step 2"), ({"penalty": "lp", "p": 0.5, "lam": 2}, "local minimum")]
)
def test_descent_in_odd_scenes(launch, settings, words):
    assert words in child(launch(preset("descent").replace(**settings)), "descent").chart.status


def test_most_of_the_step_slider_moves_the_weights(launch):
    window = launch(preset("descent").replace(penalty="l1", seed=4))
    slider, seen = child(window, "step"), []
    drag(slider, QPointF(2, 8), QPointF(slider.width(), 8), 10, during=lambda: seen.append(iterate(window)))
    assert np.count_nonzero(np.abs(np.diff(seen, axis=0)).max(axis=1) > 1e-3) >= 6


def test_a_flat_prior_under_the_elastic_net_at_its_l1_end(launch):
    window = launch(PRIORS.replace(penalty="elastic", l1_ratio=1, lam=0))
    assert child(window, "prior-width-entry").text() == "∞"
    assert child(window, "prior-width").value() == 1000
