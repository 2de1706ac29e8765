"""What all controls share."""

import re
from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QHBoxLayout, QLabel, QLineEdit, QPushButton, QSizePolicy, QWidget

from regviz.charts.style.markup import plain, rich
from regviz.charts.style.notation import LIN, Notation, notation_of
from regviz.errors import InputError
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.view.qt import configured
from regviz.view.screen_readers import set_tip
from regviz.view.state.store import Store


def rich_label(markup: str, notation: Notation, role: str = "", wraps: bool = False) -> QLabel:
    label = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=wraps)
    label.setProperty("role", role)
    set_markup(label, markup, notation)
    return label


def set_markup(label: QLabel, markup: str, notation: Notation) -> None:
    label.setText(rich(markup, notation, label.font().pixelSize()))
    label.setAccessibleName(plain(markup, notation))
    set_tip(label, markup, notation)


def button(text: str, action: Callable[[], object], name: str = "", tip: str = "") -> QPushButton:
    """Return a button whose tooltip has no symbols. `Control.button` makes one that follows the notation."""
    result = configured(QPushButton(text), objectName=name, autoDefault=False)
    set_tip(result, "", LIN, tip)
    result.clicked.connect(lambda: action())
    return result


def row(*widgets: QWidget, parent: QWidget | None = None) -> QHBoxLayout:
    layout = QHBoxLayout() if parent is None else QHBoxLayout(parent)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(6)
    for widget in widgets:
        layout.addWidget(widget)
    return layout


def parse_number(text: str, name: str) -> float:
    """Read a number as people type it: with a true minus sign, or a decimal comma where that cannot mean thousands."""
    typed = text.strip().replace("−", "-").replace("∞", "inf")
    if not re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", typed):
        typed = typed.replace(",", ".")
    try:
        return float(typed)
    except ValueError:
        raise InputError(
            tr("{name} must be a number such as 0.5 or 1e-4, not {text!r}.", name=name, text=text)
        ) from None


class Control(QWidget):
    shows_details = True  # False on a tab whose other settings are folded away

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store
        self.notation = notation_of(store.scene)  # the window makes its controls again when this changes

    def plain(self, markup: str) -> str:
        return plain(markup, self.notation)

    def button(self, text: str, action: Callable[[], object], name: str = "", tip: str = "") -> QPushButton:
        result = button(text, action, name)
        set_tip(result, "", self.notation, tip)
        return result

    def sync(self, analysis: Analysis) -> None:
        """Show the scene's value. It is called on every frame, and must not edit the scene."""

    def describe(self, widget: QWidget, label: str, tip: str = "") -> None:
        widget.setAccessibleName(self.plain(label))
        set_tip(widget, label, self.notation, tip)
        widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        if not isinstance(widget, QLineEdit):  # which ignores the wheel, and is repainted in every frame
            widget.installEventFilter(_WHEEL_GUARD)

    def lay_out(self, label: str, *fields: QWidget, tip: str = "") -> QLabel:
        """Put a label beside these fields, in a column that lines up with the other controls', and return it."""
        caption = rich_label(label, self.notation)
        set_tip(caption, label, self.notation, tip)
        caption.setFixedWidth(round(6.1 * self.font().pixelSize()))
        row(caption, *fields, parent=self)
        for field in fields:
            field.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            self.describe(field, label, tip)
        return caption


class _WheelGuard(QObject):
    """Scrolling the sidebar must not change the controls that pass under the pointer."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QWheelEvent) and isinstance(watched, QWidget) and not watched.hasFocus():
            event.ignore()
            return True
        return False


_WHEEL_GUARD = _WheelGuard()
