"""What moves and what holds still, through real drags."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtWidgets import QApplication

from regviz.charts.axes import Axis
from regviz.charts.marks import Area, Arrows, Line
from regviz.charts.panel import Panel
from regviz.charts.panels import PANELS
from regviz.charts.style import theme
from regviz.files.examples import EXAMPLES
from regviz.files.presets import preset
from regviz.model.actions.edits import with_data
from tests.penalties import space_of
from tests.view import driving
from tests.view.driving import child, click, command, drag, labels, pixel, rest, settle, type_into
from tests.view.panel_sets import PANEL_SETS

FIRST = preset("two-terms")


def sweep_slider(window, name, look, steps=40, ends=(0.0, 1.0)):
    """Drag from one end to the other, and return what `look` saw after the press and after each step."""
    slider, seen = child(window, name), []
    start, end = (QPointF(8 + share * (slider.width() - 16), 10) for share in ends)
    drag(slider, start, end, steps, during=lambda: seen.append(look()), pause=0, after_press=True)
    return seen


def plot_of(window, name):
    return window.grid.view(name).chart.plots[0]


def axes(window):
    return [(plot.rect, plot.box) for view in window.grid.shown() for plot in view.chart.plots]


def points_of(plot, kind, style):
    return [mark.points for mark in plot.still + plot.marks if isinstance(mark, kind) and mark.style == style]


def look_at_the_planes(window):
    seen = {"axes": axes(window)}
    for name in ("l2", "l1"):
        plot, space = plot_of(window, name), space_of(window.store.analysis, name)
        (outline,), (tangent,) = (
            [mark.points for mark in plot.marks if isinstance(mark, Area) and mark.style.ink == f"{name} tint"],
            points_of(plot, Line, theme.TANGENT_CONTOUR),
        )
        seen[name] = np.ptp(plot.to_page(outline)[:, 0])
        seen[f"{name} contours"] = points_of(plot, Line, theme.CONTOUR)[0].tobytes()
        if space.is_active and plot.shows(space.optimum) and space.fit.C:
            tangent = tangent[np.isfinite(tangent).all(axis=1)]
            assert np.hypot(*(tangent - space.optimum).T).min() < 12 * plot.pixel
            assert space.region.size(tangent).min() > 0.98 * space.fit.C
    fit = plot_of(window, "fit")
    curves = [fit.to_page(mark.points)[:, 1] for mark in fit.marks if isinstance(mark, Line)]
    seen["curves"] = np.clip(curves, fit.rect.top, fit.rect.bottom)
    return seen


@pytest.mark.parametrize("slider", ["lambda", "C"])
@pytest.mark.parametrize(
    "scene",
    [FIRST, *(FIRST.replace(seed=seed) for seed in range(5)), *(preset().replace(seed=seed) for seed in range(3))],
    ids=lambda scene: f"{scene.size} weights, seed {scene.seed}",
)
def test_the_camera_and_the_contours_hold_while_the_regions_grow_and_touch(launch, scene, slider):
    window = launch(scene)
    rest(window)
    before = axes(window)
    assert plot_of(window, "l2").box == plot_of(window, "l1").box
    frames = sweep_slider(window, slider, lambda: look_at_the_planes(window))
    assert all(frame["axes"] == before for frame in frames)
    for name in ("l2", "l1"):
        assert len({frame[f"{name} contours"] for frame in frames}) == 1
        widths = np.array([frame[name] for frame in frames])[:: 1 if slider == "C" else -1]
        assert np.all(np.diff(widths) >= -1e-6)
        assert widths[0] < 8 < 140 < widths[-1]
    moves = np.abs(np.diff([frame["curves"] for frame in frames], axis=0)).max(axis=(1, 2))
    assert np.count_nonzero(moves > 0.5) >= 36
    assert sum(frame["l1"] > 8 for frame in frames) > 0.75 * len(frames)


@pytest.mark.parametrize("workspace", PANEL_SETS)
@pytest.mark.parametrize("is_table", [False, True])
@pytest.mark.usefixtures("few_trials")
def test_no_axis_changes_in_any_panel(launch, workspace, is_table):
    scene = with_data(FIRST, EXAMPLES["engel"].load()).replace(degree=5) if is_table else preset().replace(seed=3)
    window = launch(scene.replace(panels=PANEL_SETS[workspace]))
    start = window.store.scene
    for slider in ("lambda", "noise"):
        window.store.show(start)
        rest(window)
        before = set(axes(window))
        frames = sweep_slider(window, slider, lambda: axes(window), steps=5)
        assert all(set(frame) <= before for frame in frames), slider


def test_the_first_screen(launch):
    window = launch(FIRST, is_unfolded=False, topic="geometry")
    areas = {view.objectName(): view.chart.plots[0].rect for view in window.grid.shown()}
    assert min(areas["l2"].width * areas["l2"].height, areas["l1"].width * areas["l1"].height) > 1.2 * max(
        areas[name].width * areas[name].height for name in ("fit", "weights")
    )
    assert {"$λ = 0$", "L1", "L2 fit"} <= set(labels(child(window, "fit")))
    for name in ("l2", "l1"):
        assert {"$𝐰_{REG}$", "$𝐰_{LIN}$", "$−∇E_{in}$", "penalty's pull"} <= set(labels(child(window, name)))
        assert plot_of(window, name).shows(window.store.analysis.unregularized.w)
        assert len(points_of(plot_of(window, name), Arrows, theme.FIELD)[0]) > 100
    assert not window.left_column.findChild(type(window.left_column._scroll)).verticalScrollBar().maximum()


@pytest.mark.parametrize("scene", [FIRST, preset()])
def test_the_arrows_balance_and_share_one_scale(launch, scene):
    window, scales = launch(scene), []
    for lam in ("0.5", "1", "2"):
        type_into(window, "lambda-entry", lam)
        rest(window)
        for name in ("l2", "l1"):
            plot = plot_of(window, name)
            descent, pull = (
                points_of(plot, Arrows, pen)[0] for pen in (theme.DESCENT, theme.DESCENT._replace(ink=name))
            )
            assert descent[1] - descent[0] == pytest.approx(pull[0] - pull[1])
            gradient = space_of(window.store.analysis, name).downhill
            scales.append(np.hypot(*descent[1] - descent[0]) / plot.pixel / np.hypot(*gradient))
    assert scales == pytest.approx([scales[0]] * 6)


@pytest.mark.parametrize("scene", [FIRST, preset()])
def test_pointing_draws_the_hypothesis(launch, scene):
    window = launch(scene)
    view, analysis = child(window, "l1"), window.store.analysis
    driving.hover(view, pixel(view, (-0.5, 1.0)))
    w = space_of(analysis, "l1").landscape.weights_at(np.array([-0.5, 1.0]))
    (curve,) = points_of(plot_of(window, "fit"), Line, theme.PROBE)
    assert curve[:, 1] == pytest.approx(analysis.curves(w, curve[:, 0].copy()))
    assert f"pointed at: $E_{{in}}$ = {analysis.prepared.problem.e_in(w):.3g}" in labels(child(window, "fit"))
    assert window.store.scene == scene
    driving.hover(view, QPointF(3, 3))
    assert not points_of(plot_of(window, "fit"), Line, theme.PROBE)


def test_one_click_to_eleven_weights_and_back(launch):
    window = launch(FIRST)
    click(window, "eleven-weights")
    for _ in range(4):
        rest(window)
        space = space_of(window.store.analysis, "l2")
        assert (len(space.fit.w), space.landscape.axes) == (11, (9,))
        assert plot_of(window, "l2").shows(space.optimum)
        assert space.region.reach[0] > 25 * plot_of(window, "l2").pixel
        assert "$w_{9}$ = 0" in child(window, "l2").chart.explanation[0]
        click(window, "resample")
    click(window, "two-weights")
    assert window.store.scene == FIRST.replace(seed=FIRST.seed + 4)
    type_into(window, "terms-entry", "0-1, 4")
    assert window.store.scene.orders == (0, 1, 4)


def test_many_data_sets(launch):
    window = launch(FIRST)
    click(window, "show_cloud-check", QPoint(8, 8))
    rest(window)
    settle()
    wild, tame = (
        mark.points for mark in plot_of(window, "l1").marks if len(mark.points) == 200 and mark.style[1] == 1.7
    )
    assert np.var(wild[:, 1]) > 3 * np.var(tame[:, 1])
    share = np.mean(np.count_nonzero(tame, axis=1) == 1)
    assert child(window, "l1").chart.status.endswith(f"200 data sets at this $λ$ · {share:.0%} on a vertex")


def test_the_camera_glides_after_a_subject_that_left(launch):
    window = launch(preset().replace(seed=3))
    rest(window)
    home = plot_of(window, "l2").box

    def is_shown():
        return plot_of(window, "l2").shows(space_of(window.store.analysis, "l2").optimum)

    assert not sweep_slider(window, "lambda", is_shown, steps=3, ends=(0.6, 0.0))[-1]
    assert any("REG" in text for text in labels(child(window, "l2")))
    rest(window)
    assert is_shown()
    type_into(window, "lambda-entry", "2")
    rest(window)
    assert plot_of(window, "l2").box == home


def test_dragging_the_folds_boundary_and_probe(launch):
    window = launch(preset().replace(across=2))
    view, radius = child(window, "l2"), window.store.analysis.fit.C**0.5
    drag(view, pixel(view, (-0.6 * radius, 0.8 * radius)), pixel(view, (-0.3, 0.4)))
    assert pytest.approx(0.25) == window.store.scene.C
    drag(view, pixel(view, space_of(window.store.analysis, "l2").optimum), pixel(view, (0, 1)))
    assert window.store.scene.probe == pytest.approx((0, 0.5), abs=1e-6)
    assert "tangential" in labels(view)


def test_just_missing_a_handle_still_takes_it(launch):
    window = launch(FIRST)
    view, analysis, before = child(window, "fit"), window.store.analysis, axes(window)
    near = pixel(view, (analysis.sample.x[:, 0].max(), analysis.prepared.y[analysis.sample.x.argmax()])) + QPointF(
        11, 11
    )
    drag(view, near, near - QPointF(0, 9))
    assert window.store.scene.data.edited
    assert not any(viewport.by_hand for viewport in view.viewports.values())
    assert axes(window)[0] == before[0]


def test_a_pan_is_shared_undone_first_and_has_a_way_back(launch):
    window = launch(FIRST.replace(panels=PANEL_SETS["Penalties"]))
    window.store.edit(panels=FIRST.panels)
    settle()
    view, home = child(window, "l2"), axes(window)
    for way_back in (lambda: command(window, "undo"), lambda: click(view, "reset-view")):
        drag(view, pixel(view, (-2.2, -1.2)), pixel(view, (-1.5, -1.0)))
        assert plot_of(window, "l1").box == plot_of(window, "l2").box != home[2][1]
        way_back()
        rest(window)
        assert axes(window) == home
        assert not view.findChild(type(child(window, "play")), "reset-view").isVisible()


def test_a_pinch_zooms_and_a_sideways_swipe_does_not(launch):
    window = launch(FIRST)
    view, home = child(window, "l2"), axes(window)
    target, place = view.viewport(), pixel(view, (1, 1))
    swipe = QPoint(120, 10), driving.NONE, driving.PLAIN, Qt.ScrollPhase.ScrollUpdate, False
    QApplication.sendEvent(target, QWheelEvent(place, target.mapToGlobal(place), QPoint(), *swipe))
    settle()
    assert axes(window) == home
    zoom, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    QApplication.sendEvent(target, QNativeGestureEvent(zoom, device, 2, place, place, place, 1.0, QPointF()))
    settle()
    assert np.ptp(plot_of(window, "l2").box[:2]) == pytest.approx(np.ptp(home[2][1][:2]) / 2)
    assert pixel(view, (1, 1)).toTuple() == pytest.approx(place.toTuple())


def test_words_that_gain_a_line_in_a_drag_do_not_move_the_plots(launch, monkeypatch):
    def draw(analysis, chart):
        chart.explain("long words " * round(1 + 20 * analysis.scene.noise))
        chart.plot(Axis("x", (0, 1)), Axis("y", (0, 1)), kind="plane")

    monkeypatch.setitem(PANELS, "band", Panel("Words", draw))
    window = launch(FIRST.replace(panels=("band",), noise=0))
    before = plot_of(window, "band").rect
    assert set(sweep_slider(window, "noise", lambda: plot_of(window, "band").rect, steps=4)) == {before}


def test_a_refusal_waits_for_the_end_of_the_drag(launch):
    window = launch(FIRST)
    window.notice.hide()
    settle()
    before = axes(window)
    window.store.begin_gesture()
    window.store.edit(noise=0.3)
    assert not window.store.edit(lam=-1.0)
    settle()
    assert [rect for rect, _ in axes(window)] == [rect for rect, _ in before]
    window.store.end_gesture()
    settle()
    assert window.notice.isVisible()
