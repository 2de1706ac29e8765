"""Opening the window and running it until it closes."""

import signal
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType, TracebackType

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox
from threadpoolctl import threadpool_limits

from regviz.errors import InputError
from regviz.model.scene import Scene
from regviz.view.appearance import apply_language
from regviz.view.dialogs.help import CrashDialog
from regviz.view.platform import Application, application
from regviz.view.qt import timer
from regviz.view.shell.window import Window
from regviz.view.state.preferences import Preferences

_INTERRUPT_CHECK_MS = 200


@contextmanager
def reporting_errors(window: Window) -> Iterator[None]:
    """An unexpected exception secures the user's work and shows one dialog at a time."""
    dialog: CrashDialog | None = None

    def show(error: BaseException) -> None:
        nonlocal dialog
        if dialog is None or not dialog.isVisible():
            traceback.print_exception(error)
            dialog = CrashDialog(error, window)
            dialog.show()

    def report(_kind: type[BaseException], error: BaseException, _trace: TracebackType | None) -> None:
        if isinstance(error, KeyboardInterrupt):  # the window is about to close
            return
        window.recovery.write()
        window.player.stop()
        QTimer.singleShot(0, window, lambda: show(error))  # not in the middle of a paint

    previous, sys.excepthook = sys.excepthook, report
    try:
        yield
    finally:
        sys.excepthook = previous


@contextmanager
def _closing_on_interrupt(window: Window) -> Iterator[None]:
    """Let Ctrl+C close the window, and raise KeyboardInterrupt once Qt's loop has ended, as it cannot pass through."""
    is_interrupted = False

    def note(_number: int, _frame: FrameType | None) -> None:
        nonlocal is_interrupted
        was_interrupted, is_interrupted = is_interrupted, True
        if was_interrupted and watch.isActive():  # the first one is still waiting for a long computation
            raise KeyboardInterrupt

    def close_if_interrupted() -> None:
        nonlocal is_interrupted
        if is_interrupted:
            watch.stop()
            if window.abandon():
                QApplication.exit()
            else:
                is_interrupted = False
                watch.start()

    # Python handles a signal only while it runs, and it does not run in an idle window.
    watch = timer(window, interval=_INTERRUPT_CHECK_MS, timeout=close_if_interrupted)
    watch.start()
    previous = signal.signal(signal.SIGINT, note)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
        watch.stop()
    if is_interrupted:
        raise KeyboardInterrupt


def open_window(
    scene: Scene, language: str | None = None, topic: str | None = None, remembered_notation: bool = False
) -> Window:
    application(needs_window=True)
    preferences = Preferences()
    apply_language(language or preferences.text("language"))
    if remembered_notation:
        with suppress(InputError):
            scene = scene.replace(notation=preferences.text("notation"))
    window = Window(scene, topic)
    window.greet()
    window.show()
    return window


def show_failure(message: str) -> None:
    application(needs_window=True)
    box = QMessageBox(QMessageBox.Icon.Warning, "regviz", message, QMessageBox.StandardButton.Close)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.exec()


def run(window: Window, first: Callable[[Window], object] | None = None) -> None:
    if first is not None:
        QTimer.singleShot(0, window, lambda: first(window))
    app = application(needs_window=True)
    if isinstance(app, Application):
        app.file_opened.connect(window.open_when_free)
    # The matrices are small, and waking BLAS's threads for one can cost a whole frame on a busy machine.
    with reporting_errors(window), _closing_on_interrupt(window), threadpool_limits(1):
        app.exec()
