"""The tabs Descent and Priors keep their subjects in view, and say what is true."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from regviz.charts.marks import Area, Arrows, Line
from regviz.files.arrays import data_from_arrays
from regviz.files.topics import topic
from regviz.model.actions.edits import with_data
from tests.view.driving import child, click, command, double_click, drag, labels, pixel, rest, type_into, wait_until

DESCENT, PRIORS = topic("descent").opening(), topic("priors").opening()


def marks_of(plot, id, kind=object):
    return [mark for mark in (*plot.still, *plot.marks) if mark.id == id and isinstance(mark, kind)]


def drag_across(window, name, during):
    slider = child(window, name)
    drag(slider, QPointF(12, 8), QPointF(slider.width(), 8), 6, during=during, after_press=True)


def test_more_noise_raises_lambda_and_leaves_the_prior_alone(launch):
    window = launch(PRIORS, topic="priors")
    lambdas, priors = [], []

    def note():
        prior, *_, posterior = child(window, "posterior").chart.plots
        lambdas.append(float(child(window, "lambda-entry").text()))
        priors.append(marks_of(prior, "prior", Area)[0].points)
        assert marks_of(posterior, "mode")

    drag_across(window, "noise", note)
    assert lambdas == sorted(set(lambdas))
    assert lambdas[-1] == 4
    assert all(np.allclose(each, priors[0]) for each in priors)


def test_play_sweeps_the_noise_while_the_width_is_held(launch):
    window = launch(PRIORS, topic="priors")
    command(window, "play")
    wait_until(lambda: window.store.scene != PRIORS)
    command(window, "play")
    assert window.store.scene.replace(noise=PRIORS.noise) == PRIORS


def test_a_point_can_be_added_among_the_draws(launch):
    window = launch(PRIORS, topic="priors")
    view = child(window, "draws")
    double_click(view, pixel(view, (0.1, 2.0), 2))
    assert len(window.store.analysis.sample.base) == PRIORS.n + 1


@pytest.mark.parametrize("penalty", ["l2", "l1"])
def test_a_tight_posterior_is_magnified_by_the_factor_shown(launch, penalty):
    random = np.random.default_rng(0)
    x = random.normal(size=(400, 3))
    table = with_data(PRIORS, data_from_arrays(x, x @ [5.0, -3.0, 1.0] + random.normal(size=400)))
    window = launch(table.replace(penalty=penalty, prior_width=3, panels=("posterior",)))
    plot = child(window, "posterior").chart.plots[2]
    (label,) = (label for label in plot.labels if label.id == "lens")
    true, magnified = marks_of(plot, "posterior", Area)[0].points, marks_of(plot, "lens", Area)[1].points
    assert np.ptp(magnified, axis=0) == pytest.approx(float(label.text.split()[-1]) * np.ptp(true, axis=0))
    assert np.ptp(magnified, axis=0).min() > 60 * plot.pixel


@pytest.mark.parametrize(("panels", "plot"), [(DESCENT.panels, 0), (("fit", "descent"), 1)])
def test_descents_errors_stay_in_view_at_any_noise(launch, panels, plot):
    window = launch(DESCENT.replace(noise=0.01, panels=panels))

    def check():
        graph = child(window, panels[1]).chart.plots[plot]
        for id in ("e-in", "e-aug", "e-out"):
            (curve,) = marks_of(graph, id, Line)
            assert graph.shows(curve.points[10]), id

    drag_across(window, "noise", check)


def test_a_diverging_descent_shows_its_zigzag_and_points_after_it(launch):
    window = launch(DESCENT.replace(step=200), topic="descent")
    drag_across(window, "rate", lambda: None)
    rest(window)
    walk, errors = child(window, "descent").chart.plots[0], child(window, "descent-errors")
    path = max((line.points for line in marks_of(walk, "descent", Line)), key=len)
    assert sum(map(walk.shows, path)) >= 3
    assert marks_of(walk, "iterate", Arrows)
    assert len(marks_of(errors.chart.plots[0], "current", Arrows)) == 3
    assert "it diverges" in labels(errors)


def test_decay_points_at_zero_by_the_factor_shown_and_a_resample_keeps_the_start(launch):
    window = launch(DESCENT, topic="descent")
    type_into(window, "rate-entry", "0.5")
    chart = child(window, "descent").chart
    factor = 1 - 2 * 0.5 * DESCENT.lam / DESCENT.n
    assert chart.status.endswith(f"{factor:.3g}")
    arrows = marks_of(chart.plots[0], "penalty-step", Arrows)
    assert len(arrows) == 2
    for tail, tip in (arrow.points for arrow in arrows):
        assert tip == pytest.approx(factor * tail)
    click(window, "resample")
    assert window.store.scene.start == DESCENT.start


def test_a_magnified_decay_does_not_overshoot_zero(launch):
    window = launch(DESCENT.replace(lam=211.0), topic="descent")
    tail, tip = marks_of(child(window, "descent").chart.plots[0], "penalty-step", Arrows)[-1].points
    assert 0 <= tip @ tail < tail @ tail
