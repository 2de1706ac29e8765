"""What screen readers are told: plain words for a tooltip, a slider's true value, and announcements."""

import atexit
import math
from collections.abc import Callable
from typing import Any

import shiboken6
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QAccessibleValueChangeEvent,
    QAccessibleValueInterface,
)
from PySide6.QtWidgets import QAbstractSlider, QAccessibleWidget, QSlider, QWidget

from regviz.charts.style.glossary import explain, meanings
from regviz.charts.style.markup import plain
from regviz.charts.style.notation import Notation


def set_tip(widget: QWidget, markup: str, notation: Notation, lead: str = "") -> None:
    """Give it `explain`'s tooltip, and the same in plain words. A screen reader would otherwise read out the HTML."""
    widget.setToolTip(explain(markup, notation, lead))
    widget.setAccessibleDescription(" ".join(plain(line, notation) for line in meanings(markup, notation, lead)))


def announce(widget: QWidget, text: str, is_urgent: bool = False) -> None:
    """Have a screen reader say this, wherever the focus is. Only urgent words interrupt it."""
    event = QAccessibleAnnouncementEvent(widget, text)
    if is_urgent:
        event.setPoliteness(QAccessible.AnnouncementPoliteness.Assertive)
    QAccessible.updateAccessibility(event)


class SliderValue(QAccessibleValueInterface):
    """The number that a slider stands for. Qt by itself would report the handle's position."""

    def __init__(self, slider: QSlider, value_at: Callable[[int], float], choose: Callable[[float], None]) -> None:
        super().__init__()
        self._slider, self._value_at, self._choose = slider, value_at, choose
        self.reading = ""
        _register(_SliderReader(slider, self))

    def show(self, reading: str) -> None:
        """Take the slider's value as its box shows it."""
        if reading != self.reading:
            self.reading = reading
            if self._slider.hasFocus():  # the sliders that merely follow it would only be chatter
                QAccessible.updateAccessibility(QAccessibleValueChangeEvent(self._slider, self.currentValue()))

    def currentValue(self) -> float:
        return float(self.reading.replace("∞", "inf") or math.nan)

    def setCurrentValue(self, value: Any) -> None:
        self._choose(float(value))

    def minimumValue(self) -> float:
        return float(self._value_at(self._slider.minimum()))

    def maximumValue(self) -> float:
        return float(self._value_at(self._slider.maximum()))

    def minimumStepSize(self) -> float:
        return 0.0  # its scale has no even step


class _SliderReader(QAccessibleWidget):
    def __init__(self, slider: QSlider, value: SliderValue) -> None:
        super().__init__(slider, QAccessible.Role.Slider)
        self._value = value
        self._moves = {
            self.increaseAction(): lambda: slider.triggerAction(QAbstractSlider.SliderAction.SliderSingleStepAdd),
            self.decreaseAction(): lambda: slider.triggerAction(QAbstractSlider.SliderAction.SliderSingleStepSub),
        }

    def text(self, kind: QAccessible.Text) -> str:
        return self._value.reading if kind == QAccessible.Text.Value else super().text(kind)

    def interface_cast(self, kind: QAccessible.InterfaceType) -> Any:
        if kind == QAccessible.InterfaceType.ValueInterface:
            return self._value
        found = super().interface_cast(kind)
        return shiboken6.VoidPtr(0) if found is None else found  # PySide crashes if it is handed None

    def actionNames(self) -> list[str]:
        return [*self._moves, *super().actionNames()]

    def doAction(self, name: str) -> None:
        if name not in self._moves:
            super().doAction(name)
        elif self.widget().isEnabled():
            self._moves[name]()


# Qt deletes a reader with its slider. Python must not do so too, so each is kept here until then.
_readers: dict[int, _SliderReader] = {}


def _register(reader: _SliderReader) -> None:
    """Put the reader in place of Qt's own. A factory would run Python for every widget, even half-built ones."""
    for id in [id for id, each in _readers.items() if not shiboken6.isValid(each)]:
        del _readers[id]
    QAccessible.deleteAccessibleInterface(QAccessible.uniqueId(QAccessible.queryAccessibleInterface(reader.object())))
    _readers[QAccessible.registerAccessibleInterface(reader)] = reader


@atexit.register
def _withdraw_readers() -> None:
    """Take them back while Python still runs, because Qt would call them or delete them after it has stopped."""
    for id, reader in _readers.items():
        if shiboken6.isValid(reader):
            QAccessible.deleteAccessibleInterface(id)
