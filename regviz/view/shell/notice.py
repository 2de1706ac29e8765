"""A message above the panels. It never blocks the sliders."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy

from regviz.language import tr
from regviz.view.controls.base import button, row
from regviz.view.qt import configured


class Notice(QFrame):
    def __init__(self) -> None:
        super().__init__()
        configured(self, objectName="notice")
        self.label = configured(QLabel(), textFormat=Qt.TextFormat.PlainText, wordWrap=True, objectName="message")
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._action: Callable[[], object] = lambda: None
        self._accept, self._dismiss = (
            button("", self._accepted, "notice-action"),
            button("", self.hide, "notice-close"),
        )
        self._accept.setProperty("primary", True)
        for each in (self._accept, self._dismiss):  # a click must not take the keys away from the sliders
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        layout = row(self.label, self._accept, self._dismiss, parent=self)
        layout.setContentsMargins(10, 4, 6, 4)
        layout.setStretch(0, 1)
        self.hide()

    def tell(self, text: str, action: tuple[str, Callable[[], object]] | None = None, role: str = "notice") -> None:
        self.label.setText(text)
        self.setAccessibleName(text)
        self._accept.setVisible(action is not None)
        if action is not None:
            self._accept.setText(action[0])
            self._action = action[1]
        self._dismiss.setText(tr("Not now") if action else tr("Close"))
        self.setProperty("role", role)
        self.style().polish(self)
        self.show()

    def complain(self, text: str) -> None:
        self.tell(text, role="alert")

    def clear_complaint(self) -> None:
        if self.property("role") == "alert":
            self.hide()

    def _accepted(self) -> None:
        self.hide()
        self._action()
