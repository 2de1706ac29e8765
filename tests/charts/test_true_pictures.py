"""A picture shows only what is so: of a view that is zoomed, of the four fits, and of a real table."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from regviz.charts.camera import Cameras
from regviz.charts.figures.figure import Figure
from regviz.charts.figures.options import FigureOptions
from regviz.charts.marks import Arrows, Dots, Line
from regviz.charts.panels import build_chart
from regviz.charts.readouts import read_outs
from regviz.charts.shortening import shortened
from regviz.files.presets import preset
from regviz.model.analysis import Analysis
from regviz.model.samples.data import Data, Source
from regviz.model.scene import Scene
from regviz.model.scene.settings import View
from regviz.model.studies.strip import strip_fits
from regviz.view.painting.text import FONTS
from tests.typesetter import TYPESETTER

pytestmark = pytest.mark.usefixtures("qapp")
OVERFIT = preset("overfit").replace(lam=0.1)


def on_screen(panel, scene, width=800):
    scene = scene.replace(panels=(panel,))
    return build_chart(panel, Analysis(scene), TYPESETTER, (width, 500), Cameras(scene.views).of(panel))


def exported(panel, scene):
    figure = Figure(Analysis(scene.replace(panels=(panel,))), FONTS, FigureOptions(width=800, height=500, dpi=72))
    return figure.charts[panel][1]


def marks_of(plot, id, kind):
    return [mark for mark in (*plot.still, *plot.marks) if mark.id == id and isinstance(mark, kind)]


def table(x, y, names, levels=None, **settings):
    data = Data(np.array(x, float), np.array(y, float), tuple(names), source=Source(fingerprint="f"), y_levels=levels)
    return Scene(**{"data": data, "target": None, "noise": 0, "intercept": "free", "degree": 1, "lam": 1, **settings})


def zoomed(scene, panel, plot, centre, shift):
    """Return the scene with a view of half a decade each way, which is `shift` decades from `centre`."""
    x, y = np.log10(centre) + shift
    view = View(panel=panel, plot=plot, box=(x - 0.25, x + 0.25, y - 0.25, y + 0.25), by_hand=True)
    return scene.replace(views=(view,))


@pytest.mark.parametrize("drawn", [on_screen, exported])
@pytest.mark.parametrize("shift", [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1)])
@pytest.mark.parametrize(("choice", "curve"), [("least-e-cv", "e-cv"), ("least-e-out", "e-out")])
def test_the_least_error_is_marked_on_its_curve_or_pointed_to(drawn, shift, choice, curve):
    whole = drawn("error", OVERFIT).plots[0]
    points = marks_of(whole, curve, Line)[-1].points
    (least,) = marks_of(whole, choice, Dots)[0].points
    assert least[1] == pytest.approx(points[:, 1].min())
    assert least.tolist() in points.tolist()

    plot = drawn("error", zoomed(OVERFIT, "error", 0, least, shift)).plots[0]
    assert not marks_of(plot, choice, Dots)
    tail, tip = marks_of(plot, choice, Arrows)[0].points
    assert np.sign(np.log10(tip / tail).round(9)).tolist() == [-step for step in shift]
    label = next(label for label in plot.labels if label.id == choice)
    assert float(label.text.rpartition("= ")[2]) == pytest.approx(least[0], rel=0.01)


def test_the_best_lambda_of_a_noise_curve_is_not_moved_into_view():
    view = View(panel="noise-curves", plot=0, box=(1.5, 2, 0, 1), by_hand=True)
    plot = on_screen("noise-curves", Scene(views=(view,))).plots[0]
    assert not [mark for mark in plot.still if isinstance(mark, Dots)]
    assert sum(isinstance(mark, Arrows) for mark in plot.still) == 3


@pytest.mark.parametrize(("panel", "index"), [("error", 0), ("path", 0), ("d-eff", 0), ("bias-variance", 1)])
def test_no_dot_rides_on_a_cursor_that_waits_at_the_edge(panel, index):
    scene = preset("two-points").replace(lam=0.1) if panel == "bias-variance" else OVERFIT
    dots = marks_of(on_screen(panel, scene).plots[index], "current", Dots)
    assert {x for dot in dots for x in dot.points[:, 0]} == {0.1}
    plot = on_screen(panel, zoomed(scene, panel, index, (0.1, 1), (1, 0))).plots[index]
    assert not marks_of(plot, "current", Dots)
    tail, tip = marks_of(plot, "cursor", Arrows)[0].points
    assert tip[0] < tail[0]


def test_the_four_fits_claim_only_what_their_errors_show():
    claims = set()
    for name in ("overfit", "two-terms", "sparse"):
        for penalty in ("l2", "l1"):
            for seed in range(3):
                scene = preset(name).replace(penalty=penalty, seed=seed)
                errors = [each.e_out for each in strip_fits(Analysis(scene))]
                status = on_screen("strip", scene).status
                assert ("underfit" in status) == (errors[-1] > 1.15 * min(errors))
                assert "overfit" not in status or errors[0] > 1.15 * min(errors)
                claims.add(status)
    assert {"From overfitting to underfitting.", "The first fit overfits.", "The last fit underfits."} <= claims
    nothing_held_out = table(np.arange(9)[:, None], np.sin(np.arange(9)), ["x"], degree=5)
    assert on_screen("strip", nothing_held_out).status == "From the least regularization to the most."


@pytest.mark.parametrize("inputs", [1, 2, 3])
@pytest.mark.parametrize(("rare", "kept", "words"), [(24, 24, "all 24 of class"), (150, 100, "100 of the 150")])
def test_a_rare_class_keeps_its_points(inputs, rare, kept, words):
    x = np.random.default_rng(0).normal(size=(2400, inputs))
    scene = table(x, np.arange(2400) < rare, "abc"[:inputs], loss="logistic")
    chart = on_screen("fit", scene)
    assert len(marks_of(chart.plots[0], "upper-class", Dots)[0].points) == kept
    assert words in chart.status
    if inputs == 3:
        observed = marks_of(on_screen("fit", scene.replace(loss="squared")).plots[0], "training", Dots)[0].points[:, 0]
        assert observed.sum() == kept


@pytest.mark.parametrize(("panel", "inputs"), [("fit", 1), ("fit", 3), ("strip", 1), ("band", 1)])
def test_classes_keep_their_names_under_the_squared_error(panel, inputs):
    x = np.random.default_rng(0).normal(size=(20, inputs))
    scene = table(x, np.sign(x[:, 0]), "abc"[:inputs], levels=("ill", "well"))
    ticks = on_screen(panel, scene).plots[0].frame.y_ticks
    assert (ticks.positions, ticks.labels) == ((-1, 1), ("ill", "well"))


def names_on(chart):
    plot = chart.plots[0]
    return list(plot.y.names or [label.text for label in plot.labels])


@pytest.mark.parametrize("panel", ["path", "weights"])
def test_names_are_whole_where_there_is_room_and_differ_where_there_is_not(panel):
    names = [f"How much do you like {drink} in the morning?" for drink in ("tea", "coffee", "milk")]
    x = np.random.default_rng(0).normal(size=(20, 3))
    scene = table(x, x @ [1, 2, 3], names, penalty="l1")
    assert sorted(names_on(on_screen(panel, scene, 1200))) == sorted(names)
    narrow = names_on(on_screen(panel, scene, 400))
    assert all(TYPESETTER.width(name, 11) <= 0.4 * 400 for name in narrow)
    assert [sum(drink in name for name in narrow) for drink in ("tea", "coffee", "milk")] == [1, 1, 1]


@given(st.lists(st.text("ab (1)…", max_size=30), max_size=8), st.integers(1, 30))
def test_no_two_names_are_shortened_to_the_same_text(names, room):
    texts = shortened(names, len, room)
    assert len(set(texts)) == len(names)
    if len(set(names)) == len(names) and all(len(name) <= room for name in names):
        assert texts == names


@pytest.mark.parametrize("path_axis", ["lambda", "C"])
@pytest.mark.parametrize("loss", ["squared", "logistic"])
def test_the_paths_reach_the_cursor(loss, path_axis):
    x = np.random.default_rng(0).normal(size=(20, 3))
    scene = table(x, np.sign(x @ [1, 2, 3]), "abc", penalty="l1", loss=loss, path_axis=path_axis)
    for share in (1, 0.7, 0.2, 0.02):
        now = scene.replace(lam=Analysis(scene).lambda_span[0] * share)
        plot = on_screen("path", now).plots[0]
        dots = marks_of(plot, "current", Dots)
        assert len(dots) == 3
        for line, dot in zip(marks_of(plot, "paths", Line), dots, strict=True):
            across, down = plot.to_page(line.points[:-1])[np.argsort(line.points[:-1, 0])].T
            ((left, height),) = plot.to_page(dot.points)
            assert across[0] - 0.01 <= left <= across[-1] + 0.01
            assert np.interp(left, across, down) == pytest.approx(height, abs=1)


@pytest.mark.parametrize(("intercept", "count", "size"), [("free", 1, 3), ("penalized", 2, 4)])
def test_non_zero_does_not_count_a_free_intercept(intercept, count, size):
    x = np.random.default_rng(0).normal(size=(20, 3))
    scene = table(x, 50 + 9 * x[:, 0], "abc", penalty="l1", intercept=intercept, lam=60)
    assert np.flatnonzero(Analysis(scene).fit.w).tolist() == [0, 1]
    assert f"{count} of {size} non-zero" in on_screen("weights", scene).status
    assert ("non-zero", f"{count}/{size}") in read_outs(Analysis(scene)).readings
    both = table(x, 50 + 9 * x[:, 0] + 7 * x[:, 1], "abc", penalty="l1", intercept=intercept, lam=60)
    assert f"{count + 1} of {size} non-zero" in on_screen("l1", both).status
