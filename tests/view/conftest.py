from unittest.mock import patch

import pytest
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from regviz.files.presets import preset
from regviz.files.topics import OWN_TOPIC
from regviz.view.appearance import apply_language
from regviz.view.launch import open_window
from regviz.view.shell.window import Window
from regviz.view.state.preferences import Preferences
from tests.view.driving import settle


@pytest.fixture(autouse=True)
def application(qapp):
    """Qt crashes if text is measured before there is an application."""


@pytest.fixture
def launch(qapp, monkeypatch):
    """Opens windows, and afterwards checks that closing them leaves no widget behind."""
    before, windows = set(QApplication.topLevelWidgets()), []

    def opened(scene=None, is_unfolded=True, topic=OWN_TOPIC, **settings):
        """By default every control and every choice is on show."""
        Preferences().set("more-settings", "yes" * is_unfolded)
        with patch.object(Window, "show"):  # or it would first be drawn at the screen's size
            windows.append(window := open_window(scene or preset(), "en", topic, **settings))
        window.resize(1280, 720)
        window.show()
        window.activateWindow()
        settle()
        return window

    yield opened
    monkeypatch.setattr(QMessageBox, "question", lambda *_: QMessageBox.StandardButton.Discard)
    for window in windows:
        window.close()
        window.deleteLater()
    settle()
    apply_language("en")
    assert not [
        widget for widget in set(QApplication.topLevelWidgets()) - before if widget.objectName() != "qtooltip_label"
    ]


@pytest.fixture
def window(launch):
    Preferences().set("greeted", "yes")
    return launch()


@pytest.fixture
def choose_file(monkeypatch):
    """Answers the platform's file dialogs with these paths, in turn."""

    def answer(*paths):
        queue = list(paths)
        for name in ("getOpenFileName", "getSaveFileName"):
            monkeypatch.setattr(QFileDialog, name, lambda *_: (str(queue.pop(0)), ""))

    return answer
