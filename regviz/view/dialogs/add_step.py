"""This dialog adds the scene on show to a lesson file, as its last step."""

import os
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QFileDialog,
    QFormLayout,
    QLabel,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QWidget,
)

from regviz.charts.sliders import CONTINUOUS
from regviz.charts.style.respelling import AS_WRITTEN
from regviz.errors import InputError
from regviz.files.lesson_writing import with_step
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.scene import Scene
from regviz.view.controls.base import button, row
from regviz.view.controls.catalogue import CONTROLS
from regviz.view.dialogs.control_labels import control_label
from regviz.view.dialogs.drafts import DraftDialog
from regviz.view.lessons.opening import check_lesson
from regviz.view.lessons.prose import markup_faults
from regviz.view.qt import configured
from regviz.view.screen_readers import announce
from regviz.view.state.preferences import Preferences

_LAST_FILE = "lesson-file"
_NAME = Qt.ItemDataRole.UserRole  # of a control, as the lesson's file has it


def _plain_label(text: str, role: str) -> QLabel:
    label = configured(QLabel(text), textFormat=Qt.TextFormat.PlainText, wordWrap=True, objectName=f"step-{role}")
    label.setProperty("role", role)
    return label


class AddStepDialog(DraftDialog):
    """The dialog stays open on any fault, so that what was typed is not lost."""

    def __init__(self, scene: Scene, preferences: Preferences, parent: QWidget) -> None:
        super().__init__(parent)
        configured(self, objectName="add-step-dialog", windowTitle=tr("Add this scene as a step"))
        self._scene, self._preferences = scene, preferences
        self.step_count = 0
        usual = Path(preferences.text("folder") or Path.home()) / "my-lesson.toml"
        self._file = configured(QLineEdit(preferences.text(_LAST_FILE) or str(usual)), objectName="step-file")
        self._lesson_title = configured(QLineEdit(), objectName="lesson-title")
        self._title = configured(QLineEdit(), objectName="step-title")
        self._text = configured(QPlainTextEdit(), objectName="step-text", tabChangesFocus=True)
        self._text.setPlaceholderText(tr("Such as: At $\\lambda$ = {{lam}} the fit is **smoother**."))
        self._controls = configured(QListWidget(), objectName="step-controls", wrapping=True)
        self._controls.setAccessibleName(tr("Controls"))
        self._controls.setResizeMode(QListWidget.ResizeMode.Adjust)
        self._controls.setFixedHeight(round(15 * self.font().pixelSize()))
        analysis = Analysis(scene)
        held = next((name for name, slider in CONTINUOUS.items() if slider.is_held(analysis)), "C")
        for name in (name for name, entry in CONTROLS.items() if entry.matters(scene)):
            item = QListWidgetItem(control_label(name, analysis), self._controls)
            item.setData(_NAME, name)
            item.setCheckState(Qt.CheckState.Checked if name == held else Qt.CheckState.Unchecked)
        self._error = _plain_label("", "error")
        add = button(tr("Add the step"), self._add, "add-step")
        add.setProperty("primary", True)
        add.setDefault(True)
        foot = row(button(tr("Cancel"), self.close, "cancel"), add)
        foot.insertStretch(0, 1)

        form = self._form = configured(QFormLayout(self), spacing=8)
        form.addRow(tr("Lesson file"), row(self._file, button(tr("Browse…"), self._browse, "step-browse")))
        self._file.setAccessibleName(tr("Lesson file"))
        form.addRow(tr("New lesson's title"), self._lesson_title)
        form.addRow(tr("Step's title"), self._title)
        form.addRow(tr("Text"), self._text)
        form.addRow(tr("Controls"), self._controls)
        if scene.imported:
            warning = tr("The table's rows are saved beside the lesson. Anyone who gets both can read them.")
            form.addRow(_plain_label(warning, "muted"))
        form.addRow(self._error)
        form.addRow(foot)
        self._file.textChanged.connect(self._ask_for_a_title_if_new)
        self._ask_for_a_title_if_new()
        (self._lesson_title if self._is_new else self._title).setFocus()
        self.resize(760, 530)

    @property
    def path(self) -> Path:
        typed = self._file.text().strip()
        return Path(typed if typed.lower().endswith(".toml") else f"{typed}.toml").absolute()

    @property
    def _is_new(self) -> bool:
        return not os.path.lexists(self.path)

    def _ask_for_a_title_if_new(self) -> None:
        self._form.setRowVisible(self._lesson_title, self._is_new)
        self._lesson_title.setPlaceholderText(self.path.stem)

    def discard_question(self) -> str | None:
        is_written = "".join([self._lesson_title.text(), self._title.text(), self._text.toPlainText()]).strip()
        return tr("Discard what you have written for this step?") if is_written else None

    def _browse(self) -> None:
        adds_to_it = QFileDialog.Option.DontConfirmOverwrite
        name, _ = QFileDialog.getSaveFileName(self, tr("Lesson file"), str(self.path), "TOML (*.toml)", "", adds_to_it)
        self._file.setText(name or self._file.text())

    def _add(self) -> None:
        title, text = self._title.text().strip(), self._text.toPlainText().replace(AS_WRITTEN, "").strip()
        items = (self._controls.item(index) for index in range(self._controls.count()))
        controls = [item.data(_NAME) for item in items if item.checkState() == Qt.CheckState.Checked]
        lesson_title = self._lesson_title.text().strip() if self._is_new else ""
        try:
            if not (title and self._file.text().strip()):
                raise InputError(tr("Give the lesson's file and the step's title."))
            for fault in (*markup_faults(lesson_title), *markup_faults(title), *markup_faults(text)):
                raise InputError(fault)
            addition = with_step(self.path, self._scene, title, text, controls, lesson_title)
            check_lesson(addition.lesson, self.path.name)
            addition.write()
        except InputError as error:
            self._error.setText(str(error))
            announce(self._error, str(error), is_urgent=True)
            return
        self.step_count = len(addition.lesson.step)
        self._preferences.set(_LAST_FILE, str(self.path))
        self.accept()
