"""These are the small fields that the pages of the export dialog share."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from regviz.model.scene import Scene
from regviz.view.qt import configured

Edit = Callable[[Scene], Scene]


class Entry(QLineEdit):
    """Enter ends the typing, and not the dialog."""

    typed = Signal()

    def __init__(self, name: str, description: str) -> None:
        super().__init__()
        configured(self, objectName=name, accessibleName=description)
        self.editingFinished.connect(self.finish_typing)

    def finish_typing(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.typed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.finish_typing()
        else:
            super().keyPressEvent(event)

    def show_text(self, text: str) -> None:
        """Show the scene's value, unless the user is in the middle of typing another."""
        if not self.isModified() and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)
            if self.hasFocus():
                self.selectAll()


class Options(QComboBox):
    """Each option has a value, which `currentData` returns."""

    def __init__(self, name: str, titles: Mapping[str, str] | None = None) -> None:
        super().__init__()
        configured(self, objectName=name, sizeAdjustPolicy=self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._titles: Mapping[str, str] = {}
        self.offer(titles or {})

    def offer(self, titles: Mapping[str, str], chosen: str | None = None) -> None:
        """List these titles by their values, without a signal."""
        with QSignalBlocker(self):
            if titles != self._titles:
                self._titles = titles
                self.clear()
                for value, title in titles.items():
                    self.addItem(title, value)
                self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)
        if chosen is not None:
            self.choose(chosen)

    def choose(self, value: str) -> None:
        with QSignalBlocker(self):
            self.setCurrentIndex(self.findData(value))


def form_in(widget: QWidget, margin: int = 0) -> QFormLayout:
    form = configured(QFormLayout(widget), spacing=6)
    form.setContentsMargins(margin, margin, margin, margin)
    return form


def add_field(form: QFormLayout, label: str, field: QWidget) -> None:
    field.setAccessibleName(label)
    form.addRow(label, field)
