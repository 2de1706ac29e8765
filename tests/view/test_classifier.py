"""Classifying in the window."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider

from regviz.files.presets import preset
from regviz.model.analysis import Analysis
from regviz.model.scene import Scene, edits
from regviz.model.scene.data import Data, Source
from regviz.view.panels import PANELS, build_chart
from regviz.view.plot.camera import Cameras
from tests.view.driving import RIGHT, child, click, click_at, double_click, drag, labels, pixel, press, rest, settle

BLOBS = preset("blobs").replace(n=20, folds=3)


def chart_of(name, scene):
    return build_chart(name, Analysis(scene), (600, 500), Cameras().of(name))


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


def test_a_table_of_two_values_offers_a_sigmoid_with_its_classes_named(launch):
    scene = table(1).replace(panels=("fit",))
    window = launch(scene.replace(data=replace(scene.data, y=2 * scene.data.y - 1, y_levels=("No", "Yes"))))
    click(window, "classification")
    view, analysis = child(window, "fit"), window.store.analysis
    assert {"No", "Yes", "probability of Yes"} <= set(labels(view))
    numbers = dict(view.chart.numbers())
    scores = analysis.coefficients[0] + analysis.coefficients[1] * np.array(numbers["curve x"])
    assert numbers["L2 fit"] == pytest.approx(1 / (1 + np.exp(-scores)))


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
