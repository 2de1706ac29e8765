"""A dialog that holds work which exists nowhere else."""

from PySide6.QtGui import QCloseEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QDialog, QMessageBox


class DraftDialog(QDialog):
    """Esc and closing ask before they discard the work. Connect a Cancel button to `close`, so that it asks too."""

    def discard_question(self) -> str | None:
        """Return what to ask before closing, or None if nothing would be lost."""
        raise NotImplementedError

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Cancel):
            self.close()
        else:
            super().keyPressEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        discard, cancel = QMessageBox.StandardButton.Discard, QMessageBox.StandardButton.Cancel
        question = self.discard_question() if self.isVisible() else None
        if question is None or QMessageBox.question(self, "regviz", question, discard | cancel, cancel) == discard:
            super().closeEvent(event)
        else:
            event.ignore()
