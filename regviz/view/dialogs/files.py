"""Asking for a file. Each question raises Cancelled if the user declines."""

import os
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from regviz.errors import Cancelled
from regviz.files.beside import TABLE_SUFFIXES
from regviz.language import tr
from regviz.view.state.preferences import Preferences

TABLES = " ".join(f"*{suffix}" for suffix in TABLE_SUFFIXES)


class FileDialogs:
    def __init__(self, window: QWidget, preferences: Preferences) -> None:
        self._window, self._preferences = window, preferences

    def to_read(self, title: str, patterns: str = TABLES) -> Path:
        kinds = f"{tr('Files that regviz reads')} ({patterns});;{tr('All files')} (*)"
        name, _ = QFileDialog.getOpenFileName(self._window, title, self._preferences.text("folder"), kinds)
        if not name:
            raise Cancelled
        return Path(name)

    def to_write(self, title: str, suggestion: str | Path, suffixes: list[str]) -> Path:
        """Ask for a file, starting from a name in the last folder used or from a whole path, whose type comes first."""
        start = str(Path(self._preferences.text("folder")) / suggestion)
        suffixes = sorted(suffixes, key=lambda suffix: not start.lower().endswith(suffix))
        kinds = [f"{suffix[1:].upper()} (*{suffix})" for suffix in suffixes]
        name, kind = QFileDialog.getSaveFileName(self._window, title, start, ";;".join(kinds))
        if not name:
            raise Cancelled
        path = Path(name)
        if path.suffix.lower() not in suffixes:
            path = path.with_name(path.name + suffixes[kinds.index(kind) if kind in kinds else 0])
            self.confirm_overwrite([path])
        self._preferences.set("folder", str(path.parent))
        return path

    def confirm_overwrite(self, paths: list[Path]) -> None:
        """Ask before replacing files whose names the file dialog did not see, and so did not ask about."""
        if existing := next((path for path in paths if os.path.lexists(path)), None):
            yes, no = QMessageBox.StandardButton.Yes, QMessageBox.StandardButton.No
            text = tr("{name} exists already. Replace it?", name=existing.name)
            box = QMessageBox(QMessageBox.Icon.Question, "regviz", text, yes | no, self._window)
            box.setTextFormat(Qt.TextFormat.PlainText)
            answer = box.exec()
            box.deleteLater()
            if answer != yes:
                raise Cancelled

    def prefers_replacing_changed(self, path: Path) -> bool:
        """Ask whether to replace a file that has changed on disk. Return False if the user prefers another name."""
        text = tr("{name} has changed on disk since this window read or saved it.", name=path.name)
        box = QMessageBox(QMessageBox.Icon.Warning, "regviz", text, QMessageBox.StandardButton.Cancel, self._window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        elsewhere = box.addButton(tr("Save the scene as…"), QMessageBox.ButtonRole.AcceptRole)
        replace = box.addButton(tr("Replace it"), QMessageBox.ButtonRole.DestructiveRole)
        box.setDefaultButton(elsewhere)
        box.exec()
        box.deleteLater()
        if box.clickedButton() not in (elsewhere, replace):
            raise Cancelled
        return box.clickedButton() is replace
