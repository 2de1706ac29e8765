"""A seeded random walk over everything that a user can do, checking the window after each step."""

import random
import sys
import warnings
from contextlib import ExitStack
from functools import partial
from unittest.mock import patch

from PySide6.QtCore import QPointF, qInstallMessageHandler
from PySide6.QtWidgets import QDialog

from regviz.charts.figures.options import FigureOptions
from regviz.files.presets import preset
from regviz.view.launch import open_window
from regviz.view.shell import exports
from tests.view.driving import command, settle
from tests.view.walk import commands, controls, files, panels
from tests.view.walk.checks import check_no_dead_end, check_optimality, checked_drawing
from tests.view.walk.dialogs import FRAMES, SIZE, User
from tests.view.walk.inputs import TABLES

ACTIONS = controls.ACTIONS | panels.ACTIONS | commands.ACTIONS | files.ACTIONS  # with their weights


class Walk:
    def __init__(self, seed, folder):
        self.random, self.folder, self.faults = random.Random(seed), folder, []
        self.user, self.last_action = User(self), ""
        for name, text in TABLES.items():
            (folder / f"{name}.csv").write_text(text, encoding="utf-8")

    def __enter__(self):
        self._stack = stack = ExitStack()
        stack.enter_context(warnings.catch_warnings(action="error"))
        stack.callback(qInstallMessageHandler, qInstallMessageHandler(self._qt_says))
        patches = [
            (sys, "excepthook", lambda _kind, error, _trace: self.faults.append(error)),
            (exports, "PAGE_FRAMES", FRAMES),
            (exports, "write_lessons", partial(exports.write_lessons, frames=FRAMES)),
            *self.user.stand_ins(),
            *checked_drawing(),
        ]
        for owner, name, replacement in patches:
            stack.enter_context(patch.object(owner, name, replacement))
        self.open()
        return self

    def __exit__(self, *_):
        with self._stack:
            self.close()

    def _qt_says(self, _kind, _context, message):
        # The offscreen platform about itself, and a script without a font, as when a table is previewed as UTF-16.
        if "This plugin does not support" not in message and "OpenType support missing" not in message:
            self.faults.append(AssertionError(f"Qt: {message}"))

    def open(self):
        self.window = open_window(preset())
        self.window.resize(1000, 640)
        self.window.exports.options = FigureOptions(width=SIZE[0], height=SIZE[1])
        settle()

    def close(self):
        with self.user.intending(self.folder / "scene.json"):
            command(self.window, "quit")
        assert not self.window.isVisible()
        self.window.deleteLater()
        settle()

    def step(self, action=None):
        action = action or self.random.choices(list(ACTIONS), list(ACTIONS.values()))[0]
        self.last_action = action.__name__
        action(self)
        settle()
        if self.faults:
            faults, self.faults = self.faults, []
            raise faults[0]
        assert not self.window.findChildren(QDialog), "a dialog outlives its use"
        check_optimality(self.window.store.analysis)
        check_no_dead_end(self.window)

    def usable(self, kind, parent=None):
        return [each for each in (parent or self.window).findChildren(kind) if each.isVisible() and each.isEnabled()]

    def pick(self, kind, parent=None):
        return self.random.choice(self.usable(kind, parent) or [None])

    def place_in(self, widget):
        return QPointF(self.random.uniform(0, widget.width()), self.random.uniform(0, widget.height()))

    def choose_from(self, menu):
        self.random.choice(
            [action for action in menu.actions() if action.text() and action.isVisible() and action.isEnabled()]
        ).trigger()

    def is_slow(self, shown):
        """Whether exporting these panels would wait for long jobs, which would take most of the walk's time."""
        scene = self.window.store.scene
        return scene.n > 120 or scene.p < 1 or not {"noise-curves", "bias-variance", "capacity"}.isdisjoint(shown)

    @property
    def is_slow_to_export(self):
        return self.is_slow(self.window.store.scene.panels)
