"""A frame of a drag keeps its backdrop and its labels' sides, and still gives the picture that a fresh paint gives."""

from copy import copy
from itertools import combinations, islice, pairwise

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication

from regviz.charts.sketch import sketch
from regviz.files.presets import preset
from tests.view.driving import child, rest, settle, wait_until
from tests.view.panel_sets import PANEL_SETS

FIRST = preset("two-terms")
SCENES = {
    **{space: FIRST.replace(panels=panels) for space, panels in PANEL_SETS.items()},
    "fold": preset(),
    "slice": preset().replace(space="slice"),
    "classes": preset("moons"),
}


def on_screen(window):
    image = window.screen().grabWindow(window.winId()).toImage()
    return np.array(image.constBits(), int).reshape(image.height(), -1, 4)


def repainted(window):
    for view in window.grid.shown():
        view._backdrop_ratio = 0.0  # so that the backdrop is painted afresh too
        view.viewport().update()
    window.readouts.update()
    QApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)
    return on_screen(window)


def dragging(window, name, places):
    slider = child(window, name)
    slider.setSliderDown(True)
    for place in places:
        slider.setValue(place)
        settle()
        yield
    slider.setSliderDown(False)


@pytest.mark.parametrize("scene", SCENES)
@pytest.mark.usefixtures("few_trials")
def test_nothing_stale_is_left(launch, scene):
    window = launch(SCENES[scene])
    window.present(scene in ("fold", "Geometry"))  # at a zoom that is no whole number
    rest(window)
    for name in ("lambda", "noise"):
        for _ in dragging(window, name, (420, 430, 1000, 990, 0, 30, 500)):
            patched = on_screen(window)
            assert np.ptp(patched) > 200
            assert np.abs(repainted(window) - patched).max() <= 2


def test_a_frame_of_lambda_is_one_paint(launch):
    class Watcher(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.UpdateRequest:
                paints.append(watched)
            return False

    window, watcher, paints = launch(FIRST), Watcher(), []
    rest(window)
    frames = dragging(window, "lambda", (500, 505, 510))
    next(frames), next(frames)
    window.installEventFilter(watcher)
    next(frames)
    assert paints == [window]


@pytest.mark.parametrize("scene", [FIRST, preset()])
def test_labels_that_keep_their_sides_never_meet_or_leave_the_plot(launch, scene):
    window = launch(scene)
    rest(window)
    for _ in dragging(window, "lambda", range(0, 1000, 9)):
        for name in ("l2", "l1"):
            (plot,) = child(window, name).chart.plots
            boxes = [box for _, box in plot.placed]
            assert boxes and all(plot.rect.united(box) == pytest.approx(plot.rect) for box in boxes)
            for one, other in combinations(boxes, 2):
                both = one.united(other)
                assert both.width >= one.width + other.width or both.height >= one.height + other.height - 1e-9


def test_labels_take_their_best_places_when_the_hand_rests(launch):
    window = launch(FIRST)
    rest(window)
    view = child(window, "l1")
    for _ in islice(dragging(window, "lambda", range(400, 700, 6)), 7, None, 7):
        (plot,) = view.chart.plots
        best = [(label, box) for label, box, _ in sketch(copy(plot)).labels]
        wait_until(lambda best=best, plot=plot: plot.placed == best, seconds=5)


@pytest.mark.parametrize("width", [900, 1000, 1400])
@pytest.mark.parametrize("is_presenting", [False, True])
def test_the_read_outs_never_overprint(launch, width, is_presenting):
    window = launch(preset("xor").replace(lam=0.0294, noise=0, panels=("error",)))
    window.present(is_presenting)
    window.showNormal()
    window.resize(width, 720)
    rest(window)
    places = [rect for rect, _ in window.readouts.texts[1:]]
    assert len(places) == 8
    assert all(one.right <= following.left + 1e-9 for one, following in pairwise(places))
    assert is_presenting or places[-1].right <= window.readouts.width()
