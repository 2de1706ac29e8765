from contextlib import nullcontext

import pytest
from PySide6.QtWidgets import QProgressDialog, QWidget

from regviz.errors import InputError
from regviz.view.state import waiting


@pytest.mark.parametrize("fraction", [0.0, 0.5])
@pytest.mark.parametrize("fails", [False, True])
def test_a_progress_dialog_does_not_come_back_after_its_work(qtbot, monkeypatch, fraction, fails):
    monkeypatch.setattr(waiting, "_UNNOTICED", 0)
    # Under a modal dialog's event loop, deleting is put off until that dialog closes.
    monkeypatch.setattr(QProgressDialog, "deleteLater", lambda _: None)
    parent = QWidget()
    qtbot.addWidget(parent)
    with pytest.raises(InputError) if fails else nullcontext(), waiting.progress_dialog(parent, "Reading") as report:
        dialog = parent.findChild(QProgressDialog)
        dialog.setMinimumDuration(20)  # Qt's own wait before it shows the dialog, which is otherwise four seconds
        report(fraction)
        assert dialog.isVisible()
        if fails:
            raise InputError("bad")
    qtbot.wait(60)
    assert not dialog.isVisible()
