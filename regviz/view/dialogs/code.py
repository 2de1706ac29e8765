"""This λ in other libraries, and a script that reproduces the weights."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QFormLayout,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from regviz.errors import Unavailable
from regviz.files.script import python_script
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.translator import call_text, translate
from regviz.view.controls.base import button, row
from regviz.view.qt import configured


def _calls(analysis: Analysis) -> dict[str, str]:
    try:
        translation = translate(analysis)
    except Unavailable as reason:
        return dict.fromkeys(("scikit-learn", "glmnet"), str(reason))
    arguments: dict[str, object] = {name: f"{value:.10g}" for name, value in translation.arguments.items()}
    if translation.glmnet is None:
        call = call_text(translation.estimator, arguments | {"fit_intercept": False})
        return {
            "scikit-learn": f"{call}.fit(Z, y)",
            "glmnet": tr("glmnet never penalizes the intercept. Set it free."),
        }
    glmnet = ", ".join(f"{name} = {value:.10g}" for name, value in translation.glmnet.items())
    return {
        "scikit-learn": f"{call_text(translation.estimator, arguments)}.fit(Z[:, 1:], y)",
        "glmnet": f"glmnet(Z[, -1], y, {glmnet}, standardize = FALSE)",
    }


class CodeDialog(QDialog):
    def __init__(self, analysis: Analysis, parent: QWidget) -> None:
        script = python_script(analysis)
        super().__init__(parent)
        configured(self, objectName="code-dialog", windowTitle=tr("λ in other libraries"))
        fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        fixed.setPixelSize(self.font().pixelSize())
        lead = tr("regviz minimises ‖Zw − y‖² + λ·Ω(w). With the same features Z, these calls give the same weights.")
        form = QFormLayout()
        for library, call in _calls(analysis).items():
            line = configured(
                QLineEdit(call), readOnly=True, objectName=library, accessibleName=library, cursorPosition=0
            )
            line.setFont(fixed)
            form.addRow(library, line)
        text = configured(
            QPlainTextEdit(script), readOnly=True, accessibleName=tr("Python script"), tabChangesFocus=True
        )
        text.setFont(fixed)
        copy = button(tr("Copy as Python"), lambda: QApplication.clipboard().setText(script), "copy")
        foot = row(copy, button(tr("Close"), self.accept))
        foot.insertStretch(0, 1)
        layout = configured(QVBoxLayout(self), spacing=10)
        layout.addWidget(QLabel(lead, textFormat=Qt.TextFormat.PlainText, wordWrap=True))
        layout.addLayout(form)
        layout.addWidget(text, 1)
        layout.addLayout(foot)
        self.resize(820, 520)
