"""Classifying in the window."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider

from regviz.charts.camera import Cameras
from regviz.charts.figures.parts import ChartParts
from regviz.charts.marks import Dots
from regviz.charts.panels import PANELS, build_chart
from regviz.files import tables
from regviz.files.lessons import lessons
from regviz.files.presets import preset
from regviz.model.actions import edits
from regviz.model.analysis import Analysis
from regviz.model.samples.data import Data, Source, TableChoices
from regviz.model.scene import Scene
from tests.typesetter import TYPESETTER
from tests.view.driving import (
    RIGHT,
    child,
    click,
    click_at,
    double_click,
    drag,
    labels,
    pixel,
    press,
    rest,
    settle,
    wait_until,
)

BLOBS = preset("blobs").replace(n=20, folds=3)


def chart_of(name, scene):
    return build_chart(name, Analysis(scene), TYPESETTER, (600, 500), Cameras().of(name))


def table(inputs):
    x = np.random.default_rng(0).normal(size=(30, inputs))
    y = 1.0 * (x[:, 0] + np.random.default_rng(1).normal(size=30) > 0)
    return edits.with_data(Scene(), Data(x, y, tuple("abc"[:inputs]), source=Source(fingerprint=""))).replace(folds=3)


def test_the_buttons_go_to_classification_and_back(launch):
    window = launch(preset().replace(panels=("fit",)))
    click(window, "classification")
    assert (window.store.scene.target, window.store.scene.loss, window.store.scene.size) == ("moons", "logistic", 28)
    assert {"+1", "−1", "$x_2$"} <= set(labels(child(window, "fit")))
    press(child(window, "shape-choice"), Qt.Key.Key_End)
    assert window.store.scene.target == "xor"
    click(window, "regression")
    assert child(window, "target-choice").count() == 9
    assert (window.store.scene.loss, window.store.scene.inputs) == ("squared", 1)


def test_a_classifier_is_offered_only_the_penalties_that_it_takes(launch):
    box = child(launch(BLOBS.replace(panels=("fit",))), "penalty-choice")
    assert [box.itemText(index).split()[0] for index in range(box.count())] == ["L2", "L1", "Elastic"]


def test_a_table_of_two_values_offers_a_sigmoid_with_its_classes_named(launch):
    scene = table(1).replace(panels=("fit",))
    window = launch(scene.replace(data=replace(scene.data, y=2 * scene.data.y - 1, y_levels=("No", "Yes"))))
    click(window, "classification")
    view, analysis = child(window, "fit"), window.store.analysis
    assert {"No", "Yes", "probability of Yes"} <= set(labels(view))
    numbers = dict(view.chart.numbers())
    scores = analysis.coefficients[0] + analysis.coefficients[1] * np.array(numbers["curve x"])
    assert numbers["L2 fit"] == pytest.approx(1 / (1 + np.exp(-scores)))


def test_with_more_inputs_than_a_plane_holds_the_boundary_is_the_line_at_one_half():
    chart = chart_of("fit", table(3).replace(loss="logistic"))
    (label,) = [label for label in chart.plots[0].labels if label.id == "boundary"]
    assert label.at[0] == 0.5


def test_points_are_dragged_flipped_added_and_deleted(launch):
    window = launch(BLOBS.replace(panels=("fit",)))
    view, before, goal = child(window, "fit"), window.store.analysis.sample, (-0.9, -0.9)
    drag(view, pixel(view, before.x[0]), pixel(view, goal))
    assert window.store.analysis.sample.x[0] == pytest.approx(goal, abs=0.01)
    rest(window)
    double_click(view, pixel(view, goal))
    assert window.store.analysis.sample.base[0] == -before.base[0]
    press(view, Qt.Key.Key_X)
    assert window.store.analysis.sample.base[0] == before.base[0]
    double_click(view, pixel(view, (0.9, 0.9)))
    added = window.store.analysis.sample
    assert (*added.x[20], added.base[20]) == pytest.approx((0.9, 0.9, 1), abs=0.01)
    click_at(view, pixel(view, goal), RIGHT)
    assert window.store.analysis.sample.x == pytest.approx(added.x[1:])


def test_no_axis_moves_while_lambda_goes_to_zero_on_separable_points(launch):
    window = launch(preset("separable").replace(panels=("fit", "l2")))
    rest(window)
    slider, views = window.findChild(QSlider, "lambda"), [child(window, name) for name in ("fit", "l2")]
    boxes = [view.chart.plots[0].box for view in views]
    slider.setSliderDown(True)
    for position in (900, 300, 20, 0, 400):
        slider.setValue(position)
        settle()
        assert [view.chart.plots[0].box for view in views] == boxes
        assert all("runs off to infinity" in view.chart.description for view in views)
        assert ("$𝐰_{REG}$" in labels(views[1])) <= (position > 0)
    slider.setSliderDown(False)
    assert "$𝐰_{REG}$" in labels(views[1])


@pytest.mark.parametrize("scene", [preset("moons"), preset("xor"), table(2)], ids=["logistic", "±1", "0/1"])
def test_the_boundary_is_where_the_prediction_is_half_way(qapp, scene):
    numbers, analysis = dict(chart_of("fit", scene).numbers()), Analysis(scene)
    points = np.column_stack([numbers["L2 fit across"], numbers["L2 fit up"]])
    points = points[np.isfinite(points).all(axis=1)]
    assert len(points) > 50
    assert np.median(np.abs(analysis.curves(analysis.fit.w, points) - np.mean(analysis.sample.levels))) < 2e-3


@pytest.mark.parametrize("scene", [BLOBS, *(table(inputs).replace(loss="logistic") for inputs in (1, 3))])
def test_each_panel_draws_or_says_why_not(qapp, scene):
    charts = {name: chart_of(name, scene.replace(noise_curves="own")) for name in PANELS}
    assert all(bool(chart.plots and chart.numbers()) != bool(chart.refusal) for chart in charts.values())
    assert not any(charts[name].refusal for name in ("fit", "weights", "l2", "l1", "bowl", "path", "error", "d-eff"))
    assert all("least squares" in charts[name].refusal for name in ("shrinkage", "constraints", "band", "matrices"))


@pytest.mark.parametrize(
    "scene", [BLOBS, preset("xor"), table(2).replace(test_share=0.3)], ids=["logistic", "±1", "0/1"]
)
def test_the_errors_include_the_share_of_mistakes_at_each_lambda(qapp, scene):
    numbers = dict(chart_of("error", scene).numbers())
    for row in (5, 30, 50):
        analysis = Analysis(scene.replace(lam=numbers["lambda"][row]))
        sample, fresh = analysis.sample, analysis.prepared.fresh
        wrong = (analysis.curves(analysis.fit.w, sample.x) >= sum(sample.levels) / 2) != (sample.labels > 0)
        outside = wrong[sample.test] if fresh is None else fresh[0] @ analysis.fit.w * fresh[1] < 0
        assert (numbers["e_in_01"][row], numbers["e_out_01"][row]) == (wrong[sample.train].mean(), outside.mean())
    assert "e_out_01" not in dict(chart_of("error", BLOBS.replace(show_target=False)).numbers())


@pytest.mark.parametrize("name", ["path", "error"])
def test_curves_against_lambda_stay_when_separable_points_have_no_fit(qapp, name):
    scene = preset("separable").replace(folds=3)
    at_zero, before = chart_of(name, scene.replace(lam=0)), chart_of(name, scene)
    assert "separable" in at_zero.status and at_zero.numbers() == before.numbers()
    assert not any(isinstance(mark, Dots) for plot in at_zero.plots for mark in plot.marks)


@pytest.mark.parametrize("inputs", [("day",), ("day", "heat"), ("heat", "day")])
def test_dates_beside_classes_in_words_stay_dates(qapp, tmp_path, inputs):
    columns = {
        "day": [f"2024-{month:02}-01" for month in range(1, 13)],
        "heat": list("314159265358"),
        "rain": ["dry", "dry", "wet", "dry", "wet", "wet"] * 2,
    }
    rows = zip(*([name, *columns[name]] for name in (*inputs, "rain")), strict=True)
    (path := tmp_path / "rain.csv").write_text("\n".join(map(",".join, rows)))
    data = tables.load(path, TableChoices(x=inputs, y="rain"))
    chart = chart_of("fit", edits.with_data(Scene(), data).replace(loss="logistic"))
    frame = chart.plots[0].frame
    assert (len(data.y), data.y_levels) == (12, ("dry", "wet"))
    assert "Jul" in (frame.x_ticks, frame.y_ticks)[inputs.index("day")].labels
    assert "day (days from 2024-01-01)" in dict(chart.numbers())


def test_the_classes_and_the_shading_are_parts_with_names_of_their_own(qapp):
    for scene in (BLOBS, table(2).replace(loss="logistic")):
        parts = ChartParts("fit", chart_of("fit", scene))
        assert {"upper-class", "lower-class", "shading"} <= {part.name for part in parts.marks[0]}


def test_the_power_is_not_offered_where_the_loss_cannot_take_it(launch):
    window = launch(BLOBS.replace(panels=("lp", "fit")))
    assert not any(slider.isVisible() for slider in window.findChildren(QSlider, "p"))


def test_a_drag_of_the_noise_leaves_a_costly_trail_for_later_but_one_of_lambda_keeps_it(launch):
    window = launch(preset("moons").replace(degree=4, n=40, panels=("l2",)))
    view = child(window, "l2")

    def has_trail():
        return any(mark.id == "trail" for mark in view.chart.plots[0].marks)

    for name, is_kept in (("lambda", True), ("noise", False)):
        rest(window)
        slider, box = child(window, name), view.chart.plots[0].box
        slider.setSliderDown(True)
        slider.setValue(slider.value() + 40)
        window.refresh()
        assert (has_trail(), view.chart.plots[0].box) == (is_kept, box)
        wait_until(has_trail)  # once the hand rests
        slider.setSliderDown(False)


def test_the_lesson_does_not_answer_its_question_on_separable_points(qapp):
    step = next(step for step in lessons()["classification"].step if step.question)
    assert "infinity" not in chart_of("fit", step.opening()).status
    assert "infinity" in chart_of("fit", preset("separable")).status
