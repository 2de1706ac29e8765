"""Shorthand for building Qt objects. PySide's type stubs reject inherited properties as constructor keywords."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

Built = TypeVar("Built", bound=QObject)


def configured(target: Built, **properties: object) -> Built:
    for name, value in properties.items():
        getattr(target, f"set{name[0].upper()}{name[1:]}")(value)
    return target


def timer(parent: QObject, *, interval: int, timeout: Callable[[], object], once: bool = False) -> QTimer:
    result = QTimer(parent, singleShot=once, interval=interval)
    result.timeout.connect(timeout)
    return result


class Soon(QObject):
    """One call for any number of requests. Unlike a timer's, it comes before the next paint, and so shares it."""

    _due = Signal()

    def __init__(self, parent: QObject, action: Callable[[], object]) -> None:
        super().__init__(parent)
        self._action, self._is_wanted = action, False
        self._due.connect(self._run, Qt.ConnectionType.QueuedConnection)

    def start(self) -> None:
        if not self._is_wanted:
            self._is_wanted = True
            self._due.emit()

    def stop(self) -> None:
        self._is_wanted = False

    def _run(self) -> None:
        if self._is_wanted:
            self._is_wanted = False
            self._action()
