"""Working the window as a user does: through real mouse and key events."""

import time
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QProgressDialog, QWidget
from shiboken6 import isValid

from regviz.view.canvas import grid
from regviz.view.state import jobs

LEFT, RIGHT, NONE = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.MouseButton.NoButton
PLAIN = Qt.KeyboardModifier.NoModifier


def settle():
    """An edit, then its frame, then the paint."""
    for _ in range(3):
        QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    settle()
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
        settle()


def _hurry_until(condition):
    """Waits while the cameras glide in a frame or two, and jobs hardly stand aside after an edit."""
    with patch.object(grid, "_GLIDE_SECONDS", 0.02), patch.object(jobs, "_QUIET", 0.01):
        wait_until(condition)


def finish_jobs(window):
    _hurry_until(lambda: window.store.worker.fraction is None)
    window.refresh()


def rest(window):
    """Until the jobs have finished and the cameras have stopped."""
    for _ in range(2):
        _hurry_until(lambda: not window.grid.is_gliding and window.store.worker.fraction is None)
        window.refresh()
    settle()


def finish_playing(window):
    """Plays every remaining frame, with no pause between them."""
    window.player._timer.setInterval(0)
    wait_until(lambda: not window.player.is_playing)


def child(parent, name):
    found = [widget for widget in parent.findChildren(QWidget, name) if widget.isVisible()]
    assert len(found) == 1, f"{len(found)} visible widgets are called {name}"
    return found[0]


def click(parent, name, place=None):
    QTest.mouseClick(child(parent, name), LEFT, PLAIN, place or QPoint())
    settle()


def command(window, name):
    window.menus.commands[name].trigger()
    settle()


def press(widget, key, modifier=PLAIN):
    QTest.keyClick(widget, key, modifier)
    settle()


def type_into(window, name, text):
    entry = child(window, name)
    entry.selectAll()
    QTest.keyClicks(entry if isinstance(entry, QLineEdit) else entry.lineEdit(), text)
    press(entry, Qt.Key.Key_Return)


def pixel(view, point, plot=0):
    """Where a point in data units is in the view."""
    return QPointF(*(view.chart.plots[plot].to_page(np.array(point, float)) * view.zoom))


def _send(widget, kind, place, button, buttons):
    target = widget.viewport() if hasattr(widget, "viewport") else widget
    QApplication.sendEvent(target, QMouseEvent(kind, place, target.mapToGlobal(place), button, buttons, PLAIN))
    settle()


def hover(widget, place):
    _send(widget, QEvent.Type.MouseMove, place, NONE, NONE)


def drag(widget, start, end, steps=4, button=LEFT, during=lambda: None, pause=0.011, after_press=False):
    _send(widget, QEvent.Type.MouseButtonPress, start, button, button)
    if after_press:
        during()
    for step in range(1, steps + 1):
        time.sleep(pause * (steps > 2))  # pyqtgraph drops moves that come faster than 100 a second
        _send(widget, QEvent.Type.MouseMove, start + (end - start) * (step / steps), NONE, button)
        during()
    if isValid(widget):  # a tab that renames the errors has the tab bar made again
        _send(widget, QEvent.Type.MouseButtonRelease, end, button, NONE)


def click_at(widget, place, button=LEFT):
    drag(widget, place, place, 0, button)


def double_click(widget, place):
    click_at(widget, place)
    _send(widget, QEvent.Type.MouseButtonDblClick, place, LEFT, LEFT)
    _send(widget, QEvent.Type.MouseButtonRelease, place, LEFT, NONE)


def scroll(view, place, notches):
    target, turn = view.viewport(), QPoint(0, 120 * notches)
    event = QWheelEvent(
        place, target.mapToGlobal(place), QPoint(), turn, NONE, PLAIN, Qt.ScrollPhase.NoScrollPhase, False
    )
    QApplication.sendEvent(target, event)
    settle()


def when_dialog_opens(action):
    """Runs `action(dialog)` inside the next modal dialog's own event loop. Progress is waited out, unless cancelled."""

    def look():
        dialog = QApplication.activeModalWidget()
        if dialog is None or (isinstance(dialog, QProgressDialog) and action != QProgressDialog.cancel):
            QTimer.singleShot(5, look)
            return
        try:
            action(dialog)
        except BaseException:
            dialog.reject()
            raise

    QTimer.singleShot(0, look)


def labels(view):
    """Every piece of text that was last painted in a view."""
    return [text for _, text in view.texts]
