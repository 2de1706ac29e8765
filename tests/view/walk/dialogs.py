"""The walk's answers to whatever would wait for the user: dialogs, questions and pop-up menus."""

import re
from contextlib import contextmanager

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QListWidget,
    QMenu,
    QMessageBox,
    QPushButton,
    QSpinBox,
)

from regviz.model.scene.typed import panel_kind
from regviz.view.dialogs.add_step import AddStepDialog
from regviz.view.dialogs.code import CodeDialog
from regviz.view.dialogs.export import ExportDialog
from regviz.view.dialogs.figure_panels import PanelsPage
from regviz.view.dialogs.help import ShortcutsDialog
from regviz.view.dialogs.import_table import ImportDialog
from regviz.view.shell import menus
from tests.view import driving
from tests.view.walk.inputs import WORDS

Button = QMessageBox.StandardButton
FRAMES = 2
SIZE = 800, 500
NUMBERS = "0", "0.5", "1", "4", "-2", "100", "1e-8", "1e300", "inf", "nan"


class User:
    def __init__(self, walk):
        self._walk, self._random = walk, walk.random
        self._intended = None

    @contextmanager
    def intending(self, path):
        """Until the block ends, every answer leads on to this file."""
        self._intended = path
        try:
            yield
        finally:
            self._intended = None

    def stand_ins(self):
        """As (owner, name, replacement)."""

        class Menu(QMenu):
            exec = lambda menu, _place: self._random.random() < 0.3 and self._walk.choose_from(menu)  # noqa: E731

        return [
            (menus, "QMenu", Menu),
            (QFileDialog, "getSaveFileName", self._file_to_write),
            (QFileDialog, "getOpenFileName", self._file_to_read),
            (QMessageBox, "question", self._about_unsaved_work),
            (QMessageBox, "information", lambda *_: None),
            (QMessageBox, "about", lambda *_: None),
            (QMessageBox, "exec", self._working(self._message)),
            (ExportDialog, "exec", self._working(self._export)),
            (ImportDialog, "exec", self._working(self._import)),
            (AddStepDialog, "exec", self._working(self._add_step)),
            (CodeDialog, "exec", self._working(self._press_any)),
            (ShortcutsDialog, "exec", self._working(self._press_any)),
        ]

    def _file_to_write(self, _parent, _title, _start, kinds, *_):
        if self._intended:
            return str(self._intended), ""
        kind = self._random.choice(kinds.split(";;"))
        is_declined = self._random.random() < 0.1 or (self._walk.is_slow_to_export and "json" not in kind)
        return "" if is_declined else str(self._walk.folder / "saved"), kind

    def _file_to_read(self, _parent, _title, _start, kinds="*.csv"):
        files = [sorted(self._walk.folder.glob(pattern)) for pattern in re.findall(r"\*\.\w+", kinds)]
        return str(self._random.choice(self._random.choice([*filter(None, files), [""]]))), ""

    def _about_unsaved_work(self, *_):
        if self._intended:
            return Button.Discard
        return self._random.choice([Button.Discard] * 8 + [Button.Save, Button.Cancel])

    @staticmethod
    def _working(work):
        def instead_of_exec(dialog):
            dialog.setModal(True)
            dialog.show()
            driving.settle()
            work(dialog)
            if dialog.isVisible():
                dialog.reject()
            return dialog.result()

        return instead_of_exec

    def _press_any(self, dialog):
        self._walk.pick(QPushButton, dialog).click()

    def _message(self, box):
        replacing = [each for each in box.buttons() if box.buttonRole(each) == QMessageBox.ButtonRole.DestructiveRole]
        self._random.choice(replacing if self._intended and replacing else box.buttons()).click()

    def _change_something(self, dialog):
        match self._walk.pick(self._random.choice([QComboBox, QComboBox, QCheckBox, QListWidget, QSpinBox]), dialog):
            case QComboBox() as box if box.count():
                box.setCurrentIndex(self._random.randrange(box.count()))
            case QCheckBox() as box:
                box.click()
            case QSpinBox() as box:
                box.stepBy(self._random.choice([-1, 1, 2]))
            case QListWidget() as items if items.count():
                item, states = items.item(self._random.randrange(items.count())), Qt.CheckState
                item.setCheckState(states.Unchecked if item.checkState() == states.Checked else states.Checked)

    def _type(self, entry, words=WORDS):
        entry.selectAll()
        entry.insert(self._random.choice(words))

    def _import(self, dialog):
        for _ in range(self._random.randrange(4)):
            self._change_something(dialog)
        for _ in range(2):
            if dialog.isVisible():
                self._press_any(dialog)

    def _add_step(self, dialog):
        driving.click(dialog, "step-browse")
        self._change_something(dialog)
        for title in (self._random.choice(WORDS), WORDS[0]):  # a refusal leaves the dialog open
            if dialog.isVisible():
                dialog.findChild(QLineEdit, "lesson-title").setText(title)
                driving.child(dialog, "step-title").setText(title)
                driving.child(dialog, "step-text").setPlainText(title)
                driving.click(dialog, "add-step")

    def _export(self, dialog):
        dialog.resize(900, 520)
        if not self._intended:
            for use_the_page in (self._arrange_panels, self._tick_parts, self._change_something):
                dialog._render()  # as its timer soon would
                use_the_page(dialog)
                pages = driving.child(dialog, "export-pages")
                pages.setCurrentIndex(pages.currentIndex() + 1)
            self._edit_figure(dialog)
        output = dialog.output
        if self._random.random() < 0.3:
            output.sweep.setCurrentIndex(self._random.randrange(output.sweep.count()))
        for box, value in zip((output.frames, *output.pixels), (FRAMES, *SIZE), strict=True):
            box.setValue(value)
        ways = ["save"] if self._intended else ["save"] * 4 + ["copy", "keep-edits"]
        ways = [name for name in ways if dialog.findChild(QPushButton, name).isVisible()]  # a lesson keeps no edits
        if not self._walk.is_slow(set(map(panel_kind, dialog.scene().panels))):
            driving.click(dialog, self._random.choice(ways))

    def _arrange_panels(self, dialog):
        page = dialog.findChild(PanelsPage)
        for _ in range(self._random.randrange(5)):
            rows = driving.child(page, "export-panels")
            rows.setCurrentRow(self._random.randrange(rows.count()))
            match self._walk.pick(self._random.choice([QPushButton, QComboBox, QLineEdit, QListWidget]), page):
                case QPushButton() as button:
                    button.click()
                case QComboBox() as box:
                    self._step_through(box)
                case QLineEdit() as entry:
                    self._type(entry, [*WORDS, *NUMBERS])
                    driving.press(entry, Qt.Key.Key_Return)
                case QListWidget() as paths if paths is not rows and paths.count():
                    paths.setCurrentRow(self._random.randrange(paths.count()))
                    driving.press(paths, Qt.Key.Key_Space)

    def _step_through(self, box):
        box.setCurrentIndex(self._random.randrange(box.count()))
        driving.press(box, self._random.choice([Qt.Key.Key_Up, Qt.Key.Key_Down]))

    def _tick_parts(self, dialog):
        parts = driving.child(dialog, "figure-parts")
        for _ in range(2):
            driving.hover(parts, self._walk.place_in(parts))
            parts.setCurrentItem(parts.itemAt(self._walk.place_in(parts).toPoint()))
            driving.press(parts, Qt.Key.Key_Space)
        if self._random.random() < 0.3:
            driving.child(dialog, "plain").click()
            self._step_through(driving.child(dialog, "figure-notation"))

    def _edit_figure(self, dialog):
        preview = dialog.preview
        dialog._render()  # as its timer soon would
        for _ in range(4):
            start, end = (self._walk.place_in(preview) for _ in range(2))
            driving.drag(preview, start, *self._random.choice([(start, 0), (end, 1)]))
            if editor := self._walk.pick(QLineEdit, preview):
                self._type(editor)
                driving.press(editor, self._random.choice([Qt.Key.Key_Return, Qt.Key.Key_Escape]))
        if self._random.random() < 0.3:
            self._type(dialog.title)
        dialog._render()
        if self._random.random() < 0.2:
            driving.click(dialog, self._random.choice(["undo-edit", "reset-edits"]))
