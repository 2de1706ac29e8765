"""The list of shortcuts, the About box, and the report of an unexpected error."""

import html
import platform
import traceback
from collections.abc import Iterable

from PySide6.QtCore import Qt, qVersion
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QDialog, QMessageBox, QTextBrowser, QVBoxLayout, QWidget

from regviz.language import tr
from regviz.version import __version__
from regviz.view.controls.base import button, row
from regviz.view.qt import configured


def _table(title: str, rows: Iterable[tuple[str, str]]) -> str:
    cells = "".join(
        f"<tr><td width=135><b>{html.escape(keys)}</b></td><td>{html.escape(what)}</td></tr>" for keys, what in rows
    )
    return f"<h3>{title}</h3><table cellspacing=3>{cells}</table>"


class ShortcutsDialog(QDialog):
    def __init__(self, actions: Iterable[QAction], parent: QWidget) -> None:
        super().__init__(parent)
        configured(self, objectName="shortcuts-dialog", windowTitle=tr("Keys and mouse"))
        native = QKeySequence.SequenceFormat.NativeText
        commands = [
            (a.shortcut().toString(native), a.text().rstrip("…")) for a in actions if not a.shortcut().isEmpty()
        ]
        slider = [
            ("← →", tr("A small step")),
            ("PageUp, PageDown", tr("A large step, outside lessons")),
            ("Home, End", tr("Zero, or the far end")),
        ]
        panel = [
            ("Tab", tr("Move between controls and panels")),
            (tr("Space"), tr("Choose the next thing to move")),
            ("← → ↑ ↓", tr("Move it")),
            ("Enter, Delete", tr("Add or delete a point")),
            ("X", tr("Flip a point's class")),
            ("Shift + ← → ↑ ↓", tr("Pan")),
            ("+, −", tr("Zoom")),
        ]
        mouse = [
            (tr("Drag"), tr("Move a point, the probe, a boundary, a centre or a cursor; elsewhere, pan")),
            (tr("Double-click"), tr("Add a point, or flip one's class")),
            (tr("Right-click"), tr("Delete a point; elsewhere, the panel's menu")),
            (tr("Wheel"), tr("Zoom")),
        ]
        right = _table(tr("On a slider"), slider) + _table(tr("In a panel"), panel) + _table(tr("Mouse"), mouse)
        text = configured(QTextBrowser(), accessibleName=tr("Keys and mouse"))
        text.setHtml(
            f"<table width=100%><tr><td width=45%>{_table(tr('Anywhere'), commands)}</td><td>{right}</td></tr></table>"
        )
        foot = row(button(tr("Close"), self.accept))
        foot.insertStretch(0, 1)
        layout = QVBoxLayout(self)
        layout.addWidget(text)
        layout.addLayout(foot)
        self.resize(900, 640)


def show_about(parent: QWidget) -> None:
    lines = [
        f"<b>regviz {__version__}</b>",
        tr("Exact, live pictures of regularization."),
        tr(
            "It follows lecture 14 of Hsuan-Tien Lin's Machine Learning Foundations, and chapter 4 of "
            "Learning From Data by Abu-Mostafa, Magdon-Ismail and Lin."
        ),
        tr("The fonts are subsets of Inter, STIX Two Math and Noto Sans CJK, under the SIL Open Font License."),
    ]
    QMessageBox.about(parent, tr("About regviz"), "".join(f"<p>{line}</p>" for line in lines))


class CrashDialog(QMessageBox):
    def __init__(self, error: BaseException, parent: QWidget) -> None:
        text = tr("regviz met an unexpected error. Your work is still here: you can undo the last step, or save.")
        super().__init__(QMessageBox.Icon.Warning, "regviz", text, QMessageBox.StandardButton.Close, parent)
        versions = f"regviz {__version__}, Python {platform.python_version()}, Qt {qVersion()}, {platform.platform()}"
        details = "".join([versions, "\n\n", *traceback.format_exception(error)])
        self.setDetailedText(details)
        copy = self.addButton(tr("Copy details"), QMessageBox.ButtonRole.ActionRole)
        copy.clicked.connect(lambda: QApplication.clipboard().setText(details))
        self.setWindowModality(Qt.WindowModality.NonModal)
