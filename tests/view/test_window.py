"""The sliders, the panels and the keyboard, through real events."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from regviz.charts import panels
from regviz.charts.marks import Line
from regviz.files.presets import preset
from regviz.model.penalties.l1 import L1
from regviz.view.canvas import surface
from tests.penalties import space_of
from tests.view import driving
from tests.view.driving import (
    child,
    click,
    command,
    drag,
    finish_playing,
    labels,
    pixel,
    press,
    settle,
    type_into,
    wait_until,
)
from tests.view.panel_sets import PANEL_SETS

Key = Qt.Key


def picture(widget):
    return widget.grab().toImage()


def test_the_slice(window):
    press(child(window, "space-choice"), Key.Key_Down)
    circle, diamond = labels(child(window, "l2")), labels(child(window, "l1"))
    assert {"$𝐰_{REG}$", "$−∇E_{in}$", "penalty's pull", "$√C$ = 1.01", "slice minimum"} <= set(circle)
    assert {"(0, $C$)", "(−$C$, 0)", "(0, −$C$)", "$w_{9}$ = 0"} <= set(diamond)
    assert "on a vertex: $w_{9}$ = 0" in child(window, "l1").chart.status
    assert dict(window.readouts.readings)["$E_{out}$"] == "0.135"
    plot = child(window, "l2").chart.plots[0]
    across, up = np.abs(plot.to_page(np.eye(2)) - plot.to_page(np.zeros(2))).diagonal()
    assert across == pytest.approx(up)


@pytest.mark.parametrize("name", ["lambda", "C", "noise"])
def test_every_panel_follows_a_drag_which_is_one_step_of_undo(window, name):
    slider, before = child(window, name), window.store.scene
    frames = []
    start = QPointF(8 + slider.value() / 1000 * (slider.width() - 16), 10)
    drag(slider, start, start - QPointF(30, 0), during=lambda: frames.append(list(map(picture, window.grid.shown()))))
    assert all(one != other for one, other in zip(frames[0], frames[-1], strict=True))
    after = window.store.scene
    QTest.keySequence(slider, "Ctrl+Z")
    settle()
    assert window.store.scene == before
    QTest.keySequence(slider, "Ctrl+Shift+Z")
    assert window.store.scene == after != before


def test_a_press_on_the_groove_jumps_and_drags_in_one_step(window):
    slider = child(window, "lambda")
    drag(slider, QPointF(30, 10), QPointF(60, 10))
    assert slider.value() == pytest.approx(1000 * 52 / (slider.width() - 16), abs=15)
    assert len(window.store.history.past) == 1


def test_lambda_and_the_budget_follow_each_other(window):
    type_into(window, "C-entry", "0,5")
    lam = window.store.analysis.fit.lam
    assert (window.store.scene.C, float(child(window, "lambda-entry").text())) == (0.5, pytest.approx(lam, rel=1e-4))
    type_into(window, "noise-entry", "0.6")
    assert child(window, "C-entry").text() == "0.5"
    assert float(child(window, "lambda-entry").text()) != pytest.approx(lam, rel=1e-2)


def test_the_ends_of_the_sliders(window):
    press(child(window, "lambda"), Key.Key_Home)
    assert window.store.scene.lam == 0
    assert all("inactive" in child(window, name).chart.status for name in ("l2", "l1"))
    press(child(window, "C"), Key.Key_Home)
    assert not window.store.analysis.fit.w.any()
    assert child(window, "lambda-entry").text() == "∞"
    press(child(window, "C"), Key.Key_End)
    assert window.store.analysis.state == "inactive"


@pytest.mark.parametrize(("text", "cause"), [("-1", "at least 0"), ("nan", "finite"), ("1,000", "such as 0.5")])
def test_a_bad_entry_is_explained_and_changes_nothing(window, text, cause):
    type_into(window, "lambda-entry", text)
    assert cause in child(window, "message").text()
    assert (window.store.scene, child(window, "lambda-entry").text()) == (preset(), "2")


def test_the_other_controls(window):
    type_into(window, "degree-spin", "3")
    press(child(window, "basis-choice"), Key.Key_Down)
    press(child(window, "intercept-choice"), Key.Key_Down)
    press(child(window, "factors-choice"), Key.Key_End)
    type_into(window, "gamma-entry", "0 1, 2; 4")
    press(child(window, "plane-across"), Key.Key_Down)
    click(window, "resample")
    scene = window.store.scene
    assert (scene.degree, scene.basis, scene.intercept, scene.factors) == (3, "monomial", "free", (0, 1, 2, 4))
    assert (scene.seed, scene.across) == (preset().seed + 1, 2)
    click(window, "reset")
    assert window.store.scene == preset()


def test_the_elastic_net_brings_its_region(window):
    QTest.keyClicks(child(window, "penalty-choice"), "E")
    settle()
    before = picture(child(window, "elastic"))
    press(child(window, "l1-ratio"), Key.Key_End)
    assert picture(child(window, "elastic")) != before
    assert np.array_equal(window.store.analysis.fit.w, window.store.analysis.fit_for(L1).w)


def test_drag_add_and_delete_points(window):
    view, analysis = child(window, "fit"), window.store.analysis
    drag(view, pixel(view, (analysis.sample.x[2, 0], analysis.prepared.y[2])), pixel(view, (-0.2, 1.2)))
    moved = window.store.analysis
    assert (moved.sample.x[2, 0], moved.prepared.y[2]) == pytest.approx((-0.2, 1.2))
    driving.double_click(view, pixel(view, (0.3, 1.4)))
    assert window.store.analysis.prepared.y[15] == pytest.approx(1.4)
    driving.click_at(view, pixel(view, (-0.2, 1.2)), driving.RIGHT)
    assert len(window.store.analysis.prepared.y) == 15
    assert len(window.store.history.past) == 3


@pytest.mark.parametrize("penalty", ["l2", "l1"])
def test_the_lectures_argument_by_hand(launch, penalty):
    window = launch(preset("two-weights"))
    view, plane = child(window, penalty), space_of(window.store.analysis, penalty)
    drag(view, pixel(view, plane.optimum), pixel(view, (-0.3, 0.6)))
    assert plane.region.size(np.array(window.store.scene.probe)) == pytest.approx(plane.fit.C)
    assert {"tangential", "$𝐰$"} <= set(labels(view))
    assert any(text.startswith("probe") for text in labels(child(window, "fit")))
    click(window, "slide-down")
    finish_playing(window)
    assert window.store.scene.probe == pytest.approx(plane.optimum)
    assert "tangential" not in labels(view)
    assert len(window.store.history.past) == 2


def test_dragging_the_boundary_and_the_centre(launch):
    window = launch(preset("two-weights"))
    view = child(window, "l1")
    budget = window.store.analysis.fit_for(L1).C
    drag(view, pixel(view, (-budget / 2, -budget / 2)), pixel(view, (-0.2, -0.3)))
    assert (window.store.scene.penalty, window.store.scene.C) == ("l1", pytest.approx(0.5))
    view = child(window, "l2")
    drag(view, pixel(view, window.store.analysis.unregularized.w), pixel(view, (1.2, 0.2)))
    assert window.store.analysis.unregularized.w == pytest.approx([1.2, 0.2])


def test_pan_zoom_pointer_and_reset(launch):
    window = launch(preset("two-weights"))
    view = child(window, "l2")
    box = view.chart.plots[0].box
    driving.scroll(view, pixel(view, (0, 0)), 4)
    plot = view.chart.plots[0]
    assert plot.box[1] - plot.box[0] < 0.6 * (box[1] - box[0])
    assert not plot.shows(window.store.analysis.unregularized.w)
    assert any(text.startswith("$𝐰_{LIN}$ at (") for text in labels(view))
    start = pixel(view, (-0.1, 0.1))
    drag(view, start, start + QPointF(60, 0))
    assert pixel(view, (-0.1, 0.1)).x() == pytest.approx(start.x() + 60, abs=2)
    command(window, "reset-view")
    assert view.chart.plots[0].box == pytest.approx(box, rel=0.1)
    assert window.store.scene == preset("two-weights")


def test_hidden_panels_do_no_work(window, monkeypatch):
    built = []
    monkeypatch.setattr(
        surface, "build_chart", lambda name, *rest: built.append(name) or panels.build_chart(name, *rest)
    )
    window.store.edit(panels=("path",))
    for lam in (1, 2, 3):
        window.store.edit(lam=lam)
    settle()
    assert built == ["path"]


def test_cursors_validation_and_hovering(window):
    window.store.edit(panels=PANEL_SETS["Choosing λ"])
    settle()
    error, path = child(window, "error"), child(window, "path")
    drag(error, pixel(error, (2, 1)), pixel(error, (0.01, 1)))
    assert window.store.scene.lam == pytest.approx(0.01)
    driving.click_at(path, pixel(path, (50, 1)))
    assert window.store.scene.lam == pytest.approx(50)
    click(window, "validate")
    assert window.store.scene.lam == pytest.approx(0.353, abs=1e-3)
    driving.hover(path, pixel(path, (0.1, window.store.analysis.variant(lam=0.1).fit.w[9])))
    assert "term of $w_{9}$" in labels(child(window, "fit"))
    assert any(isinstance(mark, Line) and mark.style.width == 3 for mark in path.chart.plots[0].marks)


def test_the_bowl_turns(window):
    window.store.edit(panels=PANEL_SETS["Penalties"])
    settle()
    view = child(window, "bowl")
    drag(view, QPointF(200, 150), QPointF(280, 180))
    assert window.store.scene.bowl_turn > preset().bowl_turn + 10
    assert window.store.scene.bowl_tilt > preset().bowl_tilt


def test_play_sweeps_with_steady_axes_and_is_one_step(window):
    click(window, "play")
    wait_until(lambda: child(window, "fit").analysis.scene != preset())
    boxes, seen = [view.chart.plots[0].box for view in window.grid.shown()], set()
    wait_until(lambda: seen.add(window.store.scene.lam) or len(seen) > 8)
    assert [view.chart.plots[0].box for view in window.grid.shown()] == boxes
    click(window, "play")
    command(window, "undo")
    assert window.store.scene == preset()


@pytest.mark.parametrize("workspace", PANEL_SETS)
def test_no_label_covers_another(window, workspace):
    window.store.edit(panels=PANEL_SETS[workspace])
    driving.finish_jobs(window)
    settle()
    for view in window.grid.shown():
        assert view.chart.plots
        boxes = [(rect, text) for rect, text in view.texts if text]
        for index, (one, text) in enumerate(boxes):
            assert 0 <= one.left <= one.right <= view.chart.width, text
            for other, rival in boxes[:index]:
                across, down = min(one.right, other.right), min(one.bottom, other.bottom)
                assert across - max(one.left, other.left) < 1 or down - max(one.top, other.top) < 3.5, (text, rival)


def test_tab_reaches_every_control_and_panel_and_each_has_a_name(window):
    reached = []
    for _ in range(80):
        QTest.keyClick(QApplication.focusWidget(), Key.Key_Tab)
        reached.append(QApplication.focusWidget())
    assert {child(window, name) for name in ("lambda", "C", "noise", "workspaces", "fit", "l1", "reset")} <= set(
        reached
    )
    assert all(w.accessibleName() or (isinstance(w, QAbstractButton) and w.text()) for w in reached)


def test_points_and_the_probe_move_by_keyboard(window):
    view, y = child(window, "fit"), window.store.analysis.prepared.y
    for key in (Key.Key_Space, Key.Key_Up, Key.Key_Up):
        press(view, key)
    assert np.flatnonzero(np.abs(window.store.analysis.prepared.y - y) > 1e-9).tolist() == [1]
    press(view, Key.Key_Delete)
    assert len(window.store.analysis.prepared.y) == 14
    for _ in range(12):
        press(child(window, "lambda"), Key.Key_BracketLeft)
    assert "tangential" in labels(child(window, "l2"))


def test_descriptions_and_tooltips(window):
    view = child(window, "l1")
    type_into(window, "lambda-entry", "0")
    wait_until(lambda: "inactive" in view.accessibleDescription())
    rect = next(rect for rect, text in view.texts if "LIN" in text)
    assert "ordinary least squares" in view.tip_at(rect.left + 3, rect.top + 3)
    assert "price of complexity" in child(window, "lambda").toolTip()
