"""The mouse and the keyboard on a panel."""

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QGestureEvent, QPinchGesture, QToolTip, QWidget

from regviz.charts.camera import Viewport
from regviz.charts.chart import Plot, Pointing
from regviz.charts.mending import mend_for
from regviz.charts.style.glossary import explain
from regviz.charts.style.theme import Pen
from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.actions.edits import changed
from regviz.model.arrays import Array, Box
from regviz.model.geometry.space import shows_fold
from regviz.view.canvas.grips import NEAR_MISS, Grip, all_grips, grip_at, plot_at
from regviz.view.canvas.surface import Surface
from regviz.view.controls.base import button
from regviz.view.painting.renderer import Renderer
from regviz.view.state.store import Store

Key = Qt.Key
_LEFT = Qt.MouseButton.LeftButton
_ARROWS = {Key.Key_Left: (-1, 0), Key.Key_Right: (1, 0), Key.Key_Up: (0, -1), Key.Key_Down: (0, 1)}
_ZOOMS = {Key.Key_Plus: 0.8, Key.Key_Equal: 0.8, Key.Key_Minus: 1.25}
_KEY_STEP = 6.0
_RING = np.column_stack([np.cos(np.linspace(0, 2 * np.pi, 33)), np.sin(np.linspace(0, 2 * np.pi, 33))]) * 10


def _pointing_at(plot: Plot, point: Array) -> Pointing:
    if plot.hypothesis_at is None:
        return Pointing(plot.weight_at(point) if plot.weight_at else None)
    try:
        with np.errstate(all="ignore"):
            w = plot.hypothesis_at(point)
    except Unavailable:
        return Pointing()
    return Pointing(hypothesis=tuple(w.tolist())) if np.isfinite(w).all() else Pointing()


class PanelView(Surface):
    pointed = Signal(object)  # a Pointing
    menu_requested = Signal(str, QPoint)

    def __init__(self, name: str, store: Store, parent: QWidget) -> None:
        super().__init__(name, store.analysis, parent)
        self._store = store
        self._held: tuple[Grip, Array] | None = None
        self._pressed_at, self._pressed_on, self._dragged_to = QPoint(), store.scene, store.scene
        self._chosen = 0  # which handle the keys move
        self.setAcceptDrops(False)
        self.viewport().grabGesture(Qt.GestureType.PinchGesture)
        self._home = button("", self.reset_view, "reset-view")
        self._home.setParent(self)
        self._home.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Ctrl+0 does the same
        self._home.hide()
        self._mend = button("", lambda: store.apply(mend_for(name, store.analysis).change), "mend")
        self._mend.setParent(self)
        self._mend.hide()

    def rebuild(self) -> None:
        super().rebuild()
        is_moved = bool(self.chart.plots) and any(viewport.by_hand for viewport in self.viewports.values())
        if is_moved:
            self._home.setText(tr("Reset the view"))
            self._home.adjustSize()
            # In the margin below the plots, where it can hide no mark or pointer.
            self._home.setFixedHeight(self.fontMetrics().height() + 6)
            self._home.move(self.width() - self._home.width() - 4, self.height() - self._home.height() - 1)
        if is_moved == self._home.isHidden():
            self._home.setVisible(is_moved)
        self._offer_mend()

    def _offer_mend(self) -> None:
        is_refused = bool(self.chart.refusal) and not self.chart.is_pending
        if is_refused:
            self._mend.setText(mend_for(self.objectName(), self.analysis).title)
            self._mend.adjustSize()
            self._mend.move((self.width() - self._mend.width()) // 2, round(self.height() / 2 + 40 * self.zoom))
        if is_refused == self._mend.isHidden():
            self._mend.setVisible(is_refused)

    def look_at(self, viewport: Viewport, box: Box) -> None:
        """A run of pans and zooms of one plot is one step of undo."""
        other = viewport.box, viewport.by_hand

        def swap() -> None:
            nonlocal other
            (viewport.box, viewport.by_hand), other = other, (viewport.box, viewport.by_hand)

        self._store.record_look(viewport, swap)
        super().look_at(viewport, box)

    def _catch_up(self) -> None:
        """Input may come before the next frame, and must not act on the handles of an older scene."""
        if self.analysis is not self._store.analysis:
            self.analysis = self._store.analysis
            self.rebuild()

    def _place(self, event: QMouseEvent | QWheelEvent) -> tuple[Plot | None, float, float]:
        if self._held is None:
            self._catch_up()
        x, y = event.position().x() / self.zoom, event.position().y() / self.zoom
        return plot_at(self.chart, x, y), x, y

    def _drag(self, grip: Grip, press: Array, x: float, y: float) -> None:
        rect = grip.plot.rect
        if grip.handle.points is not None:
            x, y = min(max(x, rect.left), rect.right), min(max(y, rect.top), rect.bottom)
        pointer = grip.plot.from_page(x, y)
        self._store.apply(lambda analysis: grip.handle.drag(analysis, pointer, press, grip.row))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._held is not None:
            return
        plot, x, y = self._place(event)
        self._pressed_at, self.has_overlay = event.position().toPoint(), False
        self.viewport().update()
        if plot is None:
            return
        grip = grip_at(plot, x, y, NEAR_MISS)
        if grip is not None and event.button() == _LEFT:
            self._store.begin_gesture()
            self._held, self.motion = (grip, plot.from_page(x, y)), "hold"
            self._dragged_to = self._pressed_on = self._store.scene
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
        else:
            self.steer(plot)
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        plot, x, y = self._place(event)
        if self._held is not None and self._store.scene is not self._dragged_to:
            self.let_go()  # a key changed the scene under the hand
        elif self._held is not None:
            self._drag(*self._held, x, y)
            self._dragged_to = self._store.scene
        elif event.buttons():
            super().mouseMoveEvent(event)
        else:
            is_on_handle = plot is not None and grip_at(plot, x, y, NEAR_MISS) is not None
            self.viewport().setCursor(Qt.CursorShape.OpenHandCursor if is_on_handle else Qt.CursorShape.ArrowCursor)
            self.pointed.emit(Pointing() if plot is None else _pointing_at(plot, plot.from_page(x, y)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._held is not None:
            if event.button() != _LEFT:
                return
            is_click = self._store.scene is self._pressed_on
            self.let_go()
            if not is_click:
                return
        else:
            super().mouseReleaseEvent(event)
        if (event.position().toPoint() - self._pressed_at).manhattanLength() > 3:
            return
        plot, x, y = self._place(event)
        if event.button() == Qt.MouseButton.RightButton:
            if plot is None or not self._remove(grip_at(plot, x, y)):
                self.menu_requested.emit(self.objectName(), event.globalPosition().toPoint())
        elif plot is not None and (weight := self._weight_to_put_across(plot, x, y)) is not None:
            self._store.apply(lambda analysis: changed(analysis, across=weight, plane_chosen=True))
        elif plot is not None and (handle := next((h for h in plot.handles if h.takes_clicks), None)):
            self._drag(Grip(plot, handle), plot.from_page(x, y), x, y)

    def _weight_to_put_across(self, plot: Plot, x: float, y: float) -> int | None:
        """Return the weight whose bar or path is here, if a fold is on show that can take it."""
        weight = plot.weight_at(plot.from_page(x, y)) if plot.weight_at else None
        scene = self._store.scene
        return weight if weight is not None and shows_fold(scene) and scene.gamma[weight] > 0 else None

    def let_go(self) -> None:
        if self._held is not None:
            self._held = None
            self.viewport().unsetCursor()
            self._store.end_gesture()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        plot, x, y = self._place(event)
        grip = None if plot is None else grip_at(plot, x, y)
        if plot is not None and plot.add is not None and event.button() == _LEFT and grip is None:
            self._add(plot, x, y)
        elif not (event.button() == _LEFT and self._flip(grip)):
            self.mousePressEvent(event)

    def _flip(self, grip: Grip | None) -> bool:
        """Flip the point, and say whether there was one to flip."""
        if grip is None or (flip := grip.handle.flip) is None:
            return False
        self._store.apply(lambda analysis: flip(analysis, grip.row))
        return True

    def _add(self, plot: Plot, x: float, y: float) -> None:
        if (add := plot.add) is not None:
            self._store.apply(lambda analysis: add(analysis, plot.from_page(x, y)))

    def _remove(self, grip: Grip | None) -> bool:
        """Remove the point, and say whether there was one to remove."""
        if grip is None or (remove := grip.handle.remove) is None:
            return False
        before = self._store.scene
        return not self._store.apply(lambda analysis: remove(analysis, grip.row)) or self._store.scene != before

    def wheelEvent(self, event: QWheelEvent) -> None:
        plot, turn = self._place(event)[0], event.angleDelta()
        if plot is not None and self._held is None and abs(turn.y()) > abs(turn.x()):  # not a sideways swipe
            self.steer(plot)
            super().wheelEvent(event)

    def _pinch(self, place: QPointF, growth: float) -> None:
        """Zoom about the fingers."""
        self._catch_up()
        x, y = place.x() / self.zoom, place.y() / self.zoom
        plot = plot_at(self.chart, x, y)
        if plot is not None and self._held is None and growth > 0:
            rect, (left, right, bottom, top) = plot.rect, plot.box
            across = left + (x - rect.left) / rect.width * (right - left)
            up = top - (y - rect.top) / rect.height * (top - bottom)
            left, right = (across + (end - across) / growth for end in (left, right))
            bottom, top = (up + (end - up) / growth for end in (bottom, top))
            self.look_at(self.viewports[self.chart.plots.index(plot)], (left, right, bottom, top))

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(Pointing())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() == QContextMenuEvent.Reason.Keyboard:  # the right button may be starting a zoom
            self.menu_requested.emit(self.objectName(), event.globalPos())

    def viewportEvent(self, event: QEvent) -> bool:
        if type(event) is QPaintEvent:  # the commonest, which needs nothing of the scene's machinery
            self.paintEvent(event)
            return True
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self._pinch(event.position(), 1 + event.value())  # a touchpad
            return True
        if isinstance(event, QGestureEvent) and event.type() == QEvent.Type.Gesture:
            if isinstance(pinch := event.gesture(Qt.GestureType.PinchGesture), QPinchGesture):  # a touch screen
                self._pinch(self.viewport().mapFromGlobal(pinch.centerPoint()), pinch.scaleFactor())
            return True
        if not (isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip):
            return super().viewportEvent(event)
        QToolTip.showText(event.globalPos(), self.tip_at(event.x() / self.zoom, event.y() / self.zoom), self)
        return True

    def tip_at(self, x: float, y: float) -> str:
        plot = plot_at(self.chart, x, y)
        grip = grip_at(plot, x, y) if plot else None
        words = next((text for rect, text in self.texts if rect.holds(x, y)), "")
        return explain(words, self.chart.typesetter.notation, grip.handle.tip if grip else "")

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.has_overlay = event.reason() in (
            Qt.FocusReason.TabFocusReason,
            Qt.FocusReason.BacktabFocusReason,
        )
        self.viewport().update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.has_overlay = False
        self.viewport().update()

    def _chosen_grip(self) -> Grip | None:
        grips = all_grips(self.chart)
        return grips[self._chosen % len(grips)] if grips else None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._catch_up()
        key, grip = event.key(), self._chosen_grip()
        is_shifted = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if not self.chart.plots or self._held is not None:
            event.ignore()
            return
        plot = grip.plot if grip else self.chart.plots[0]
        if key in _ARROWS and (is_shifted or grip is None):
            self._pan_and_zoom(plot, *_ARROWS[Key(key)], 1.0)
        elif key in _ARROWS and grip is not None:
            self._nudge(grip, *_ARROWS[Key(key)])
        elif key in _ZOOMS:
            self._pan_and_zoom(plot, 0, 0, _ZOOMS[Key(key)])
        elif key == Key.Key_Space:
            self._chosen += -1 if is_shifted else 1
        elif key in (Key.Key_Delete, Key.Key_Backspace):
            self._remove(grip)
        elif key == Key.Key_X:
            self._flip(grip)
        elif key in (Key.Key_Return, Key.Key_Enter, Key.Key_Insert):
            if plot.add is not None:
                self._add(plot, plot.rect.left + plot.rect.width / 2, plot.rect.top + plot.rect.height / 2)
                self._chosen = -1
            elif grip is not None and grip.handle.takes_clicks:
                self._nudge(grip, 0, 0)
        else:
            event.ignore()
            return
        self.has_overlay = True
        self.viewport().update()

    def _nudge(self, grip: Grip, right: int, down: int) -> None:
        if (step := grip.handle.step) is not None:
            self._store.apply(lambda analysis: step(analysis, right - down))
        else:
            x, y = grip.position()
            self._drag(grip, grip.plot.from_page(x, y), x + _KEY_STEP * right, y + _KEY_STEP * down)

    def _pan_and_zoom(self, plot: Plot, right: int, down: int, factor: float) -> None:
        spans = np.reshape(plot.box, (2, 2))
        sizes = spans[:, 1] - spans[:, 0]
        middles = spans.mean(axis=1) + sizes * (right, -down) / 10
        (left, bottom), (far, top) = ((middles + side * sizes * factor / 2).tolist() for side in (-1, 1))
        self.look_at(self.viewports[self.chart.plots.index(plot)], (left, far, bottom, top))

    def paint_overlay(self, renderer: Renderer) -> None:
        if self.has_overlay:
            right, bottom = self.chart.width - 1, self.chart.height - 1
            renderer.line(np.array([(1, 1), (right, 1), (right, bottom), (1, bottom), (1, 1)], float), Pen("l2", 2.0))
            grip = self._chosen_grip()
            if grip is not None and grip.plot.rect.holds(*grip.position()):
                renderer.line(grip.position() + _RING, Pen("hand", 2.0))
