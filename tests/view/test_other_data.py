"""Bumps, typed targets and twin inputs in the window."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt

from regviz.charts.camera import Cameras
from regviz.charts.captions import caption
from regviz.charts.panels import PANELS, build_chart
from regviz.charts.style.markup import plain, runs
from regviz.charts.style.notation import LIN
from regviz.files.presets import preset
from regviz.model.analysis import Analysis
from tests.typesetter import TYPESETTER
from tests.view.driving import child, command, drag, labels, press, rest, type_into

Key = Qt.Key


def test_a_target_is_typed_and_a_mistake_stays_to_be_mended(window):
    press(child(window, "target-choice"), Key.Key_End)
    assert window.store.scene.target == "sin(2*pi*x)"
    type_into(window, "formula-entry", "2|x| - 1")
    sample = window.store.analysis.sample
    assert sample.base == pytest.approx(2 * np.abs(sample.x[:, 0]) - 1)
    type_into(window, "formula-entry", " sin(t) + 1")
    entry = child(window, "formula-entry")
    assert (entry.text(), entry.cursorPosition()) == (" sin(t) + 1", 5)
    assert "→ t)" in window.notice.label.text()
    assert window.store.scene.target == "2|x| - 1"
    press(child(window, "target-choice"), Key.Key_Home)
    assert not entry.isVisible()
    press(child(window, "target-choice"), Key.Key_End)
    assert window.store.scene.target == "2|x| - 1"


def test_a_formula_is_not_markup_in_a_caption():
    text = caption(Analysis(preset().replace(target="x^2*(x<0)")))
    assert any("x^2*(x<0)" in run.text and not run.is_math for run in runs(text, LIN))


def test_a_fast_wave_is_drawn_whole(launch):
    window = launch(preset().replace(target="sin(300x)", panels=("fit",), show_unregularized=False))
    heights = window.grid.shown()[0].chart.plots[0].still[0].points[:, 1]
    assert np.count_nonzero(np.diff(heights > 0)) == 191


def test_bumps_are_called_bumps(window):
    press(child(window, "basis-choice"), Key.Key_End)
    assert child(window, "degree-spin").accessibleName() == "Bumps Q"
    assert "Q = 10 bumps" in plain(window.grid.shown()[0].chart.status, LIN)
    press(child(window, "basis-choice"), Key.Key_Home)
    assert child(window, "degree-spin").accessibleName() == "Degree Q"


def test_the_target_list_leads_to_the_twins_and_back(launch):
    window = launch(preset("two-terms"))
    for key in (Key.Key_End, Key.Key_Up):
        press(child(window, "target-choice"), key)
    assert (window.store.scene.inputs, window.store.scene.gamma) == (2, (0, 1, 1))
    assert {"$x_1$", "$x_2$"} <= set(labels(window.grid.shown()[0]))
    press(child(window, "target-choice"), Key.Key_Home)
    assert window.store.scene.inputs == 1


@pytest.mark.parametrize(("name", "low", "high"), [("correlation", 0, 0.999), ("units", 0.1, 10)])
def test_no_axis_moves_during_a_drag_and_it_is_one_step_of_undo(launch, name, low, high):
    window = launch(preset("twins"))
    rest(window)
    slider, values = child(window, name), []

    def boxes():
        return [plot.box for view in window.grid.shown() for plot in view.chart.plots]

    def check():
        values.append(getattr(window.store.scene, name))
        assert np.array(boxes()) == pytest.approx(before)

    before = np.array(boxes())
    drag(slider, QPointF(1, 10), QPointF(slider.width(), 10), 6, during=check, after_press=True)
    assert (values[0], values[-1], values) == (low, high, sorted(values))
    command(window, "undo")
    assert window.store.scene == preset("twins")


@pytest.mark.parametrize("panel", PANELS)
def test_every_panel_draws_or_says_why_not(qapp, few_trials, panel):
    shown = {"panels": (panel,), "show_cloud": True, "show_gap": True, "noise_curves": "own"}
    for scene in (
        preset("twins").replace(scale="auto"),
        preset("twins").replace(n=2, degree=2, units=1e6, correlation=-0.999),
        preset("bishop").replace(basis="gaussian", degree=4, target="x > 0.5", data=None),
    ):
        chart = build_chart(panel, Analysis(scene.replace(**shown)), TYPESETTER, (800, 600), Cameras(()).of(panel))
        assert chart.plots or chart.description
