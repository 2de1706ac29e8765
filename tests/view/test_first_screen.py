"""The first screen and its fold explain themselves, and their subjects stay in view."""

from collections import defaultdict

import numpy as np
import pytest
from numpy.polynomial.legendre import legval

from regviz.charts.camera import Viewport
from regviz.charts.marks import Bars, Line
from regviz.charts.panels import build_chart
from regviz.charts.sliders import SLIDERS
from regviz.files.arrays import data_from_arrays
from regviz.files.presets import preset
from regviz.files.topics import topic
from regviz.model.actions.edits import changed, with_data
from regviz.model.analysis import Analysis
from regviz.model.geometry.space import WeightSpace, fold_weight, slice_pair
from regviz.model.penalties.l1 import L1
from regviz.model.studies.travel import travel
from tests.typesetter import TYPESETTER
from tests.view.driving import child, click_at, pixel, rest

pytestmark = pytest.mark.usefixtures("qapp")
FIRST, MANY = topic("geometry").opening(), preset("overfit")
X = np.linspace(-1, 1, 2001)


def chart_of(name, scene, size=(510, 340)):
    return build_chart(name, Analysis(scene), TYPESETTER, size, defaultdict(Viewport))


def curve(w):
    return legval(X, [0, 0, w[0], 0, 0, 0, 0, 0, 0, w[1]])


def marks(chart, kind, id):
    plot = chart.plots[0]
    return [mark for mark in (*plot.still, *plot.marks) if type(mark) is kind and mark.id == id]


@pytest.mark.parametrize(("lam", "verdict"), [(0, "No change"), (0.4, "Yes"), (1e3, "No: ")])
def test_the_bars_say_whether_regularization_helped(lam, verdict):
    scene = FIRST.replace(lam=lam)
    chart, analysis = chart_of("benefit", scene), Analysis(scene)
    fits = analysis.unregularized, analysis.fit, analysis.fit_for(L1)
    errors = np.array([np.mean(curve(fit.w - (1, 0)) ** 2) + scene.noise for fit in fits])
    heights = np.array([marks(chart, Bars, id)[0].points[1, 1] for id in ("unregularized", "l2", "l1")])
    assert heights / heights[0] == pytest.approx(errors / errors[0], rel=0.01)
    assert chart.status.startswith(verdict)


def test_with_no_noise_an_exact_fit_has_no_error_at_all():
    chart = chart_of("benefit", FIRST.replace(noise=0, lam=0))
    assert [label.text for label in chart.plots[0].labels] == ["0", "0", "0"]


def test_the_unregularized_bar_holds_still_under_lambda():
    bars = [marks(chart_of("benefit", FIRST.replace(lam=lam)), Bars, "unregularized")[0] for lam in (0, 0.4, 1e3)]
    assert np.ptp([bar.points[1, 1] for bar in bars]) < 1e-9


def test_each_axis_has_the_curve_of_its_own_term():
    curves = marks(chart_of("l2", FIRST), Line, "terms")[-1].points.reshape(2, -1, 2)[:, :-1, 1]
    x = np.linspace(-1, 1, curves.shape[1])
    for drawn, order in zip(curves, (2, 9), strict=True):
        assert np.corrcoef(drawn, legval(x, np.eye(10)[order]))[0, 1] == pytest.approx(1)


def test_the_bars_say_why_each_weight_is_there():
    assert chart_of("weights", FIRST).plots[0].x.names == ("$w_{2}$: in the target", "$w_{9}$: only fits noise")
    assert "L_" not in chart_of("fit", FIRST).status


def test_the_unregularized_curve_is_whole():
    bottom, top = chart_of("fit", FIRST).plots[0].seen[2:]
    wild = curve(Analysis(FIRST).unregularized.w)
    assert bottom < wild.min() < wild.max() < top


@pytest.mark.parametrize("penalty", ["l2", "l1"])
def test_the_corner_comes_early_and_all_four_stay_in_view(penalty):
    analysis = Analysis(FIRST.replace(penalty=penalty))
    plot, stops = chart_of("l1", analysis.scene).plots[0], travel(analysis)
    assert analysis.variant(lam=stops.lambda_at(0.45)).fit_for(L1).w[1] == 0
    for widest in (analysis.variant(lam=0), analysis.variant(C=stops.budget_at(1))):
        assert all(map(plot.shows, WeightSpace(widest, L1).region.vertices))


def test_l2s_bars_do_not_fill_l1s_gaps():
    assert [penalty.name for penalty in chart_of("weights", MANY.replace(penalty="l1")).penalties] == ["l1"]


@pytest.mark.parametrize("penalty", ["l2", "l1", "elastic", "lp"])
def test_shrinkage_has_at_most_four_curves(penalty):
    chart = chart_of("shrinkage", FIRST.replace(penalty=penalty))
    assert len({mark.id for mark in (*chart.plots[1].still, *chart.plots[1].marks) if type(mark) is Line}) == 4


@pytest.mark.parametrize(("panel", "point"), [("weights", (4, 0.5)), ("path", None)])
def test_a_click_on_a_bar_or_a_path_puts_its_weight_across(launch, panel, point):
    window = launch(MANY.replace(panels=(panel, "l1")))
    rest(window)
    weight = 4 if point else 2
    view = child(window, panel)
    click_at(view, pixel(view, point or (1.0, Analysis(MANY.replace(lam=1.0)).fit.w[2])))
    assert (fold_weight(window.store.analysis), window.store.scene.lam) == (weight, MANY.lam)


def test_the_slice_keeps_its_axes_as_n_changes():
    analysis = Analysis(MANY.replace(space="slice"))
    counts = range(12, 40, 4)
    assert len({slice_pair(analysis.variant(n=n)) for n in counts}) > 1
    assert {slice_pair(Analysis(changed(analysis, n=n))) for n in counts} == {slice_pair(analysis)}


def test_the_slider_of_p_stops_at_1_where_there_are_too_many_weights_for_less():
    x = np.random.default_rng(0).normal(size=(20, 5))
    table = with_data(MANY, data_from_arrays(x, x.sum(axis=1))).replace(penalty="lp", degree=1)
    assert [SLIDERS["p"].scale(Analysis(scene)).value_at(0.0) for scene in (table, FIRST)] == [1, 0.5]


def test_l1s_solution_stays_in_view_as_noise_moves_the_moons():
    scene = preset("moons").replace(penalty="l1", panels=("l2", "l1"))
    plot = chart_of("l1", scene).plots[0]
    for noise in Analysis(scene).noise_limit * np.linspace(0, 1, 12) ** 2:
        assert plot.shows(WeightSpace(Analysis(changed(Analysis(scene), noise=float(noise))), L1).optimum)
