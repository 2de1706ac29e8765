"""This λ in other libraries, and a script that reproduces the weights."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QFormLayout,
    QLabel,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from regviz.charts.style.notation import notation_of
from regviz.charts.style.objective import error_definition, penalized_formula
from regviz.errors import Unavailable
from regviz.files.script import python_script
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.studies.library_calls import glmnet_call, scikit_learn_call
from regviz.view.controls.base import button, rich_label, row
from regviz.view.qt import configured

_SELECTABLE = Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
_CALLS = {"scikit-learn": scikit_learn_call, "glmnet": glmnet_call}


class CodeDialog(QDialog):
    def __init__(self, analysis: Analysis, parent: QWidget) -> None:
        script = python_script(analysis)
        super().__init__(parent)
        configured(self, objectName="code-dialog", windowTitle=tr("λ in other libraries"))
        fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        fixed.setPixelSize(self.font().pixelSize())
        lead = tr(
            "regviz minimises {objective}, where {error}. With the same features Z, these calls give the same weights.",
            objective=f"${penalized_formula(analysis)}$",
            error=f"${error_definition(notation_of(analysis.scene))}$",
        )
        form = QFormLayout()
        for library, call in _CALLS.items():
            line = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
            configured(line, objectName=library, textInteractionFlags=_SELECTABLE)
            try:
                line.setText(str(call(analysis)))
                line.setFont(fixed)
            except Unavailable as reason:
                line.setText(str(reason))
            form.addRow(library, line)
        text = configured(
            QPlainTextEdit(script), readOnly=True, accessibleName=tr("Python script"), tabChangesFocus=True
        )
        text.setFont(fixed)
        copy = button(tr("Copy as Python"), lambda: QApplication.clipboard().setText(script), "copy")
        foot = row(copy, button(tr("Close"), self.accept))
        foot.insertStretch(0, 1)
        layout = configured(QVBoxLayout(self), spacing=10)
        layout.addWidget(rich_label(lead, notation_of(analysis.scene), wraps=True))
        layout.addLayout(form)
        layout.addWidget(text, 1)
        layout.addLayout(foot)
        self.resize(820, 520)
