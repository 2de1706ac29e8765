"""Shorthand for building Qt objects. PySide's type stubs reject inherited properties as constructor keywords."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer

Built = TypeVar("Built", bound=QObject)


def configured(target: Built, **properties: object) -> Built:
    for name, value in properties.items():
        getattr(target, f"set{name[0].upper()}{name[1:]}")(value)
    return target


def timer(parent: QObject, *, interval: int, timeout: Callable[[], object], once: bool = False) -> QTimer:
    result = QTimer(parent, singleShot=once, interval=interval)
    result.timeout.connect(timeout)
    return result
