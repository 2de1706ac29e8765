"""Slow work that the user waits for, behind a progress dialog with Cancel."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtWidgets import QApplication, QProgressDialog, QWidget

from regviz.errors import Cancelled
from regviz.language import tr
from regviz.model.jobs import Job, Progress, Report, Result
from regviz.view.state.jobs import BackgroundWorker, Run

Value = TypeVar("Value")
_UNNOTICED = 0.12  # seconds before the dialog appears, in which the window answers nothing


@contextmanager
def progress_dialog(parent: QWidget, label: str) -> Iterator[Report]:
    """Yields a Report for work on the window's own thread. The dialog appears only if the work takes a while."""
    dialog = QProgressDialog(label, tr("Cancel"), 0, 1000, parent)
    dialog.reset()  # stops its own timer for appearing
    dialog.setWindowTitle("regviz")
    dialog.setWindowModality(Qt.WindowModality.WindowModal)
    dialog.setAutoReset(False)
    due, was_visible = time.monotonic() + _UNNOTICED, parent.isVisible()

    def report(fraction: float, rough: Any = None, /) -> None:
        nonlocal due
        if time.monotonic() >= due:
            if not dialog.wasCanceled():
                dialog.show()
                dialog.setValue(round(fraction * 999))
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.AllEvents)
            due = time.monotonic() + 0.03
        if dialog.wasCanceled() or (was_visible and not parent.isVisible()):
            raise Cancelled

    try:
        yield report
    finally:
        # A value of 0 starts Qt's timer for appearing again, and a modal dialog can put off the deletion for longer.
        dialog.reset()
        dialog.hide()
        dialog.deleteLater()


def wait_for(parent: QWidget, label: str, work: Callable[[Report], Value]) -> Value:
    """Runs `work` on a thread while the window stays alive. Raises what it raises, or Cancelled."""
    run, interval = Run(work), sys.getswitchinterval()
    sys.setswitchinterval(2e-4)  # a repaint gives up the GIL at hundreds of calls, and waits this long after each
    run.thread.start()
    try:
        with progress_dialog(parent, label) as report:
            while not run.ended.wait(0.02):
                report(run.fraction)
    finally:
        run.cancelled.set()
        sys.setswitchinterval(interval)
    if run.latest is None or run.error is not None:
        raise run.error or Cancelled
    return run.latest.result


class PatientWorker:
    """For exports: it takes a background result only if that is finished, and otherwise waits for its own."""

    def __init__(self, background: BackgroundWorker, parent: QWidget) -> None:
        self._background, self._parent = background, parent
        self._results: dict[Job[Any], Progress[Any]] = {}

    def progress(self, job: Job[Result], wait: bool = True) -> Progress[Result]:
        if job not in self._results:
            done = self._background.finished(job)
            self._results[job] = done or Progress(wait_for(self._parent, tr("Computing…"), job.run))
        return self._results[job]
