"""A message above the panels. It never blocks the sliders."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QPushButton, QSizePolicy

from regviz.language import tr
from regviz.view.controls.base import button, row
from regviz.view.qt import configured
from regviz.view.screen_readers import announce

Offer = tuple[str, Callable[[], object]]  # a button's text, and what it does


class Notice(QFrame):
    def __init__(self) -> None:
        super().__init__()
        configured(self, objectName="notice")
        self.label = configured(QLabel(), textFormat=Qt.TextFormat.PlainText, wordWrap=True, objectName="message")
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._is_outdated: Callable[[], bool] = lambda: False
        self._offers: dict[QPushButton, Offer | None] = {}
        self._accept: QPushButton = button("", lambda: self._answered(self._accept), "notice-action")
        self._dismiss: QPushButton = button("", lambda: self._answered(self._dismiss), "notice-close")
        self._accept.setProperty("primary", True)
        for each in (self._accept, self._dismiss):  # a click must not take the keys away from the sliders
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        layout = row(self.label, self._accept, self._dismiss, parent=self)
        layout.setContentsMargins(10, 4, 6, 4)
        layout.setStretch(0, 1)
        self.hide()

    def tell(self, text: str, offer: Offer | None = None, refusal: Offer | None = None, role: str = "notice") -> None:
        self._is_outdated = lambda: role == "alert"
        self.label.setText(text)
        self.setAccessibleName(text)
        self._accept.setVisible(offer is not None)
        self._offers = {self._accept: offer, self._dismiss: refusal}
        self._accept.setText(offer[0] if offer else "")
        self._dismiss.setText(refusal[0] if refusal else tr("Not now") if offer else tr("Close"))
        self.setProperty("role", role)
        self.style().polish(self)
        self.show()
        announce(self, text, is_urgent=role == "alert")

    def complain(self, text: str) -> None:
        self.tell(text, role="alert")

    def hide_when(self, is_outdated: Callable[[], bool]) -> None:
        """Let the current message go by itself. Otherwise only a complaint does, at the next edit."""
        self._is_outdated = is_outdated

    def hide_if_outdated(self) -> None:
        if self._is_outdated():
            self.hide()

    def _answered(self, pressed: QPushButton) -> None:
        self.hide()
        if offer := self._offers.get(pressed):
            offer[1]()
