"""The walk's mouse and keys in the panels."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QHelpEvent, QNativeGestureEvent, QPointingDevice
from PySide6.QtWidgets import QApplication

from regviz.view.canvas.grips import all_grips
from tests.view import driving
from tests.view.walk.checks import drag_with_still_axes

Key = Qt.Key
KEYS = [Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Down, Key.Key_Space, Key.Key_Plus, Key.Key_Minus]
KEYS += [Key.Key_Delete, Key.Key_Return, Key.Key_X, Key.Key_Tab]


def _place(walk):
    view = walk.random.choice(walk.window.grid.shown())
    return view, walk.place_in(view)


def drag(walk):
    """A whole drag is undone in one step."""
    walk.window.player.stop()
    (view, end), store = _place(walk), walk.window.store
    grips, before = all_grips(view.chart), store.scene
    start = QPointF(*np.nan_to_num(walk.random.choice(grips).position()).clip(-9, 5000) * view.zoom) if grips else end
    drag_with_still_axes(walk, view, start, end, 2)
    if store.scene != before:
        _undoes_to(walk, before)


def _undoes_to(walk, before):
    store = walk.window.store
    after = store.scene
    store.undo()
    assert store.scene == before
    store.redo()
    assert store.scene == after


def point_and_click(walk):
    view, place = _place(walk)
    walk.random.choice(
        [
            lambda: driving.hover(view, place),
            lambda: view.tip_at(place.x(), place.y()),
            lambda: driving.click_at(view, place, walk.random.choice([driving.LEFT, driving.RIGHT])),
            lambda: _pinch(view, place, walk.random.choice([-0.9, -0.2, 0.2, 5])),
            lambda: driving.double_click(view, place),
            lambda: driving.scroll(view, place, walk.random.choice([-40, -3, 3, 40])),
            lambda: driving.drag(view, place, _place(walk)[1], 2, walk.random.choice([driving.LEFT, driving.RIGHT])),
        ]
    )()


def key(walk):
    modifier = walk.random.choice([driving.PLAIN] * 4 + [Qt.KeyboardModifier.ShiftModifier])
    driving.press(_place(walk)[0], walk.random.choice(KEYS), modifier)


def _pinch(view, place, growth):
    zoom, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    event = QNativeGestureEvent(zoom, device, 2, place, place, place, growth, QPointF())
    QApplication.sendEvent(view.viewport(), event)


def ask_for_a_tip(walk):
    widget = walk.random.choice([walk.window.readouts, _place(walk)[0].viewport()])
    place = walk.place_in(widget).toPoint()
    QApplication.sendEvent(widget, QHelpEvent(QEvent.Type.ToolTip, place, widget.mapToGlobal(place)))


ACTIONS = {drag: 90, point_and_click: 70, key: 70, ask_for_a_tip: 4}
