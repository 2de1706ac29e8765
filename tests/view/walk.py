"""A seeded random walk over everything that a user can do, checking the window after each step."""

import random
import re
import sys
import warnings
from contextlib import ExitStack
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import QPointF, Qt, qInstallMessageHandler
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QFileDialog,
    QMessageBox,
    QPushButton,
    QSlider,
    QSpinBox,
)

from regviz.errors import Unavailable
from regviz.files.lessons import lessons
from regviz.files.presets import preset, presets
from regviz.model.scene.data import TableChoices
from regviz.view.canvas.grips import all_grips
from regviz.view.dialogs.export import SAVE, ExportDialog
from regviz.view.dialogs.import_table import ImportDialog
from regviz.view.export.options import FigureOptions
from regviz.view.launch import open_window
from regviz.view.panels import PANELS
from regviz.view.plot import renderer, screen
from regviz.view.shell.menus import Menus
from regviz.view.style.notation import BOOKS
from regviz.view.workspaces import WORKSPACES
from tests.view import driving
from tests.view.driving import settle

Key = Qt.Key
KEYS = [Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Down, Key.Key_Space, Key.Key_Plus, Key.Key_Minus]
KEYS += [Key.Key_Delete, Key.Key_Return, Key.Key_X]
TYPED = ["0", "1", "0,5", "1e-8", "1e12", "1e-300", "1e300", "3", "-1", "nan", "inf", "x", "25"]
FORMULAS = ["sin 2pi x", "|x|", "x > 0.1", "sin(150x)", "1e90x", "0", "sqrt(1 - x^2)", "1/x", "sin(", "$x$", "twins"]
TABLES = {
    "plain": "x,y\n" + "".join(f"{x},{np.sin(x):.3f}\n" for x in range(40)),
    "one point": "x,y\n3,4\n",
    "equal x": "x,y\n2,1\n2,3\n2,4\n",
    "equal y": "x,y\n1,5\n2,5\n4,5\n",
    "zero y": "x,y\n1,0\n2,0\n4,0\n7,0\n",
    "duplicates": "x,y\n1,1\n1,1\n2,3\n2,3\n5,1\n",
    "huge": "x,y\n1e150,3e150\n-2e150,1e150\n5e149,-1e150\n7e149,2e150\n",
    "tiny": "x,y\n1e-150,3e-150\n-2e-150,1e-150\n5e-151,-1e-150\n7e-151,2e-150\n",
    "years": "x,y\n" + "".join(f"{2000 + i},{(-1) ** i}\n" for i in range(11)),
    "twins": "a,twin,flat,$b$,y\n" + "".join(f"{i},{i},7,{i * i % 5},{i % 3 + i}\n" for i in range(9)),
    "classes": "a,b,kind\n" + "".join(f"{i % 7},{i * i % 11},{['No', 'Yes'][i % 3 == 0]}\n" for i in range(30)),
    "separable": "x,y\n" + "".join(f"{i},{int(i > 4)}\n" for i in range(10)),
    "soils": "size,soil,y\n" + "".join(f"{i},{['clay', 'loam', 'sand'][i % 3]},{i * i % 7}\n" for i in range(18)),
    "dates": "day,price\n" + "".join(f"2020-03-{i + 1:02},${i * i % 13}.50\n" for i in range(25)),
    "broken": "x,y\n1,2\n3,four\n",
}


def check_optimality(analysis):
    """λ and C describe one solution, and it meets the optimality conditions to rounding."""
    scene = analysis.scene
    try:
        fit, problem = analysis.fit, analysis.prepared.problem
    except Unavailable:
        return
    assert np.isfinite(fit.w).all()
    if scene.penalty == "l0":
        assert np.count_nonzero(fit.w[problem.penalized]) <= fit.C
        return
    mix, gamma, w = analysis.path.penalty.l1_share, problem.gamma, fit.w
    assert fit.lam == scene.lam or fit.C == scene.C
    if mix is None:  # the conditions below are those of L1, L2 and their mixtures
        return
    with np.errstate(all="ignore"):
        size = float(np.sum(gamma * np.abs(w) * (mix + (1 - mix) * np.abs(w))))
        norms = np.hypot.reduce(problem.Z, axis=0)
        if not (fit.lam < 1e200 and np.all((np.abs(w) > 1e-140) | (w == 0))):
            return  # underflow: the products below would be meaningless
        slack = 1e-6 * fit.C + 1e-9 * np.sum(gamma * mix * problem.y_norm / np.where(norms, norms, np.inf))
        assert size <= fit.C + slack + 1e-300
        assert fit.lam == 0 or size >= fit.C - slack - 1e-300
        pull = problem.descent(w) * problem.n - 2 * fit.lam * (1 - mix) * gamma * w
        excess = np.where(
            w != 0, np.abs(pull - fit.lam * mix * gamma * np.sign(w)), np.abs(pull) - fit.lam * mix * gamma
        )
        assert not np.any(excess > 1e-7 * norms * (problem.y_norm + norms @ np.abs(w)) + 1e-300), excess


class Walk:
    def __init__(self, seed, folder):
        self.random, self.folder, self.faults = random.Random(seed), folder, []
        self.path = folder / "scene.json"
        self.last_action = ""
        for name, text in TABLES.items():
            (folder / f"{name}.csv").write_text(text, encoding="utf-8")
        self.actions = {
            self.slide: 300,
            self.type_number: 50,
            self.type_formula: 12,
            self.choose: 110,
            self.step_a_number: 45,
            self.tick: 40,
            self.push: 30,
            self.drag: 90,
            self.point_and_click: 70,
            self.key: 70,
            self.undo_and_redo: 50,
            self.menu: 45,
            self.workspace: 20,
            self.preset: 14,
            self.lesson: 6,
            self.open_table: 8,
            self.save_and_reopen: 3,
            self.export: 2,
            self.resize: 2,
            self.change_look: 1.5,
            self.close_and_reopen: 0.7,
        }

    def __enter__(self):
        self._stack = stack = ExitStack()
        stack.enter_context(warnings.catch_warnings(action="error"))
        stack.callback(qInstallMessageHandler, qInstallMessageHandler(self._qt_says))
        patches = [
            (sys, "excepthook", lambda _kind, error, _trace: self.faults.append(error)),
            (QFileDialog, "getSaveFileName", lambda *_: (str(self.path), "")),
            (QFileDialog, "getOpenFileName", lambda *_: (str(self.folder / "plain.csv"), "")),
            (QMessageBox, "question", lambda *_: QMessageBox.StandardButton.Discard),
            (QMessageBox, "information", lambda *_: None),
            (ExportDialog, "exec", lambda _: SAVE),
            (ImportDialog, "exec", lambda _: 0),
            (Menus, "show_panel_menu", lambda *_: None),
            *((module, "polygon", self._finite(renderer.polygon)) for module in (renderer, screen)),
            (screen.ScreenRenderer, "dots", self._finite(screen.ScreenRenderer.dots)),
            (screen.ScreenRenderer, "_draw_segments", self._finite_segments(screen.ScreenRenderer._draw_segments)),
            *(
                (renderer.Renderer, name, self._finite(getattr(renderer.Renderer, name)))
                for name in ("bars", "dots", "segments")
            ),
            (renderer.Renderer, "text", self._readable(renderer.Renderer.text)),
        ]
        for owner, name, replacement in patches:
            stack.enter_context(patch.object(owner, name, replacement))
        self._open()
        return self

    def __exit__(self, *_):
        with self._stack:
            self._close()

    def _qt_says(self, _kind, _context, message):
        if "This plugin does not support" not in message:  # the offscreen platform, about itself
            self.faults.append(AssertionError(f"Qt: {message}"))

    @staticmethod
    def _finite(draw):
        def checked(*arguments):
            points = arguments[0] if len(arguments) == 1 else arguments[1]
            assert np.all(np.abs(points) < 1e5), points
            return draw(*arguments)

        return checked

    @staticmethod
    def _finite_segments(draw):
        def checked(self, ends, pen):
            assert np.all(np.abs(ends) < 1e5), pen
            return draw(self, ends, pen)

        return checked

    @staticmethod
    def _readable(draw):
        def checked(self, markup, x, y, *rest, **more):
            assert abs(x) + abs(y) < 1e5, markup
            assert not re.search(r"\b(nan|inf)\b", markup), markup
            return draw(self, markup, x, y, *rest, **more)

        return checked

    def _open(self):
        self.window = open_window(preset())
        self.window.resize(1000, 640)
        self.window.exports.options = FigureOptions(width=800, height=500)
        settle()

    def _close(self):
        assert self.window.close()
        self.window.deleteLater()
        settle()

    def step(self):
        action = self.random.choices(list(self.actions), list(self.actions.values()))[0]
        self.last_action = action.__name__
        action()
        settle()
        if self.faults:
            faults, self.faults = self.faults, []
            raise faults[0]
        check_optimality(self.window.store.analysis)

    def _pick(self, kind):
        widgets = [w for w in self.window.left_column.findChildren(kind) if w.isVisible() and w.isEnabled()]
        return self.random.choice(widgets) if widgets else None

    def _place(self):
        view = self.random.choice(self.window.grid.shown())
        return view, QPointF(self.random.uniform(0, view.width()), self.random.uniform(0, view.height()))

    def slide(self):
        if slider := self._pick(QSlider):
            if self.random.random() < 0.3:
                driving.press(slider, self.random.choice([Key.Key_Home, Key.Key_End, Key.Key_Left, Key.Key_Right]))
            else:
                start, end = (QPointF(self.random.uniform(0, slider.width()), 10) for _ in range(2))
                self._drag_with_still_axes(slider, start, end, int(self.random.random() < 0.4))

    def _axes(self):
        return {
            (view.objectName(), index): (plot.x.label, plot.y.label, plot.x.names, plot.y.names, plot.box)
            for view in self.window.grid.shown()
            for index, plot in enumerate(view.chart.plots)
        }

    def _drag_with_still_axes(self, widget, start, end, steps):
        """Unless the hand changes which weights there are, as the cursors of `capacity` do."""
        self.window.player.stop()
        self.window.refresh()
        store, before, scene = self.window.store, self._axes(), self.window.store.scene

        def check():
            is_alike = (scene.size, scene.n, scene.penalty) == (store.scene.size, store.scene.n, store.scene.penalty)
            for place, axes in self._axes().items() if store.is_in_gesture and is_alike else ():
                if before.setdefault(place, axes) != axes:
                    self.faults.append(
                        AssertionError(
                            f"an axis moved in {place}: {before[place]} to {axes}, dragging {widget.objectName()}"
                        )
                    )

        driving.drag(widget, start, end, steps, during=check, after_press=True)

    def type_number(self):
        if slider := self._pick(QSlider):
            driving.type_into(self.window, f"{slider.objectName()}-entry", self.random.choice(TYPED))

    def type_formula(self):
        if self.window.left_column.sidebar.controls["formula"].isVisible():
            driving.type_into(self.window, "formula-entry", self.random.choice(FORMULAS))
        elif not self.window.store.scene.imported:
            self.window.store.edit(target=self.random.choice(FORMULAS))

    def choose(self):
        if (box := self._pick(QComboBox)) and box.count():
            box.setCurrentIndex(self.random.randrange(box.count()))

    def step_a_number(self):
        if box := self._pick(QSpinBox):
            ends = [box.minimum(), box.maximum()]
            box.setValue(self.random.choice([*ends, box.minimum() + 1, *self.random.choices(range(2, 13), k=9)]))

    def tick(self):
        if box := self._pick(QCheckBox):
            box.click()

    def push(self):
        if button := self._pick(QPushButton):
            is_slow = button.objectName() in ("validate", "one-standard-error") and self.window.store.scene.n > 100
            if not is_slow:
                button.click()

    def drag(self):
        """A whole drag is undone in one step."""
        self.window.player.stop()
        (view, end), store = self._place(), self.window.store
        grips, before = all_grips(view.chart), store.scene
        start = (
            QPointF(*np.nan_to_num(self.random.choice(grips).position()).clip(-9, 5000) * view.zoom) if grips else end
        )
        self._drag_with_still_axes(view, start, end, 2)
        if store.scene != before:
            self._undoes_to(before)

    def _undoes_to(self, before):
        store = self.window.store
        after = store.scene
        store.undo()
        assert store.scene == before
        store.redo()
        assert store.scene == after

    def point_and_click(self):
        view, place = self._place()
        self.random.choice(
            [
                lambda: driving.hover(view, place),
                lambda: view.tip_at(place.x(), place.y()),
                lambda: driving.click_at(view, place, self.random.choice([driving.LEFT, driving.RIGHT])),
                lambda: driving.double_click(view, place),
                lambda: driving.scroll(view, place, self.random.choice([-40, -3, 3, 40])),
                lambda: driving.drag(
                    view, place, self._place()[1], 2, self.random.choice([driving.LEFT, driving.RIGHT])
                ),
            ]
        )()

    def key(self):
        modifier = self.random.choice([driving.PLAIN] * 4 + [Qt.KeyboardModifier.ShiftModifier])
        driving.press(self._place()[0], self.random.choice(KEYS), modifier)

    def undo_and_redo(self):
        self.window.player.stop()
        store = self.window.store
        before, had_past = store.scene, bool(store.history.past)
        driving.command(self.window, "undo")
        if had_past and self.random.random() < 0.5:
            driving.command(self.window, "redo")
            assert store.scene == before

    def menu(self):
        names = [
            "resample",
            "reset",
            "reset-view",
            "target",
            "probe-left",
            "probe-right",
            "slide",
            "probe-away",
            "play",
            "pin",
            "unpin",
            "unpin",
        ]
        driving.command(
            self.window, self.random.choice([*names, "next", "back", "answer", "leave", "leave", "copy-python"])
        )

    def workspace(self):
        names = [
            f"workspace-{self.random.choice([1, 1, 1, *range(1, len(WORKSPACES) + 1)])}",
            f"panel-{self.random.choice(list(PANELS))}",
        ]
        driving.command(self.window, self.random.choice(names))

    def preset(self):
        names = [*(f"preset-{name}" for name in presets()), "example-longley", "example-engel"]
        driving.command(self.window, self.random.choice(names))

    def lesson(self):
        lesson = self.random.choice(list(lessons().values()))
        self.window.course.go_to(lesson, self.random.randrange(len(lesson.step)))

    def open_table(self):
        name = self.random.choice(list(TABLES))
        if name == "twins":
            self.window.documents.open(
                self.folder / "twins.csv", choices=TableChoices(x=("a", "twin", "flat", "$b$"), y="y")
            )
        elif name in ("classes", "soils"):
            *inputs, output = TABLES[name].partition("\n")[0].split(",")
            self.window.documents.open(self.folder / f"{name}.csv", choices=TableChoices(x=tuple(inputs), y=output))
        elif self.random.random() < 0.3:
            QApplication.clipboard().setText(TABLES[name])
            driving.command(self.window, "paste")
        else:
            self.window.documents.open(self.folder / f"{name}.csv")

    def save_and_reopen(self):
        self.window.player.stop()
        self.path, scene = self.folder / "scene.json", self.window.store.scene
        driving.command(self.window, "save-as")
        assert self.window.documents.open(self.path)
        assert self.window.store.scene == scene

    def export(self):
        scene = self.window.store.scene
        if scene.n > 100 or {"noise-curves", "bias-variance", "capacity"} & set(scene.panels):
            return  # waiting for experiments would take most of the walk's time
        self.path = self.folder / f"figure.{self.random.choice(['png', 'svg', 'pdf', 'csv'])}"
        if self.path.suffix == ".csv":
            self.window.exports.numbers(self.random.choice(scene.panels))
        else:
            edits = {"title": "$x$ <b>", "hide": ("points", "status"), "moved": {"w-reg-label": (30, -40)}}
            self.window.store.edit(**edits if self.random.random() < 0.3 else {})
            driving.command(self.window, "export")

    def resize(self):
        self.window.resize(self.random.randrange(700, 1200), self.random.randrange(450, 760))

    def change_look(self):
        names = ["theme-light", "theme-dark", "language-en", "language-zh", "present", "unpresent", "unpresent"]
        names += [f"notation-{name}" for name in BOOKS]
        driving.command(self.window, self.random.choice(names))

    def close_and_reopen(self):
        self.window.store.edit(panels=("noise-curves", "bias-variance"))
        settle()
        self._close()
        self._open()
