"""Noticing that a key is held down on a control, which sweeps it as a drag does."""

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractSlider, QAbstractSpinBox, QWidget

_WATCHED = QEvent.Type.KeyPress, QEvent.Type.KeyRelease, QEvent.Type.FocusOut


class HeldKeys(QObject):
    changed = Signal(bool)

    def __init__(self, controls: QWidget) -> None:
        super().__init__(controls)
        self._is_held = False
        for control in (*controls.findChildren(QAbstractSlider), *controls.findChildren(QAbstractSpinBox)):
            control.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _WATCHED:
            is_held = isinstance(event, QKeyEvent) and event.isAutoRepeat()
            if is_held != self._is_held:
                self._is_held = is_held
                self.changed.emit(is_held)
        return False
