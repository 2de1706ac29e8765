"""Starting Qt. Left to itself it aborts the process, and blames the wrong library, when it has no display."""

import ctypes
import os
import sys
from pathlib import Path

from PySide6.QtCore import QLibraryInfo, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from regviz.errors import InputError
from regviz.language import tr


def window_problem() -> str | None:
    """Why no window can open on this machine, if none can."""
    chosen = os.environ.get("QT_QPA_PLATFORM", "")
    if sys.platform != "linux" or chosen not in ("", "xcb") or (not chosen and os.environ.get("WAYLAND_DISPLAY")):
        return None
    if not os.environ.get("DISPLAY"):
        return tr("There is no display to open a window on. `regviz export` and `regviz fit` work without one.")
    plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
    try:
        ctypes.CDLL(str(plugins / "platforms" / "libqxcb.so"))
        xcb = ctypes.CDLL("libxcb.so.1")
    except OSError as error:
        return tr("A library that regviz needs is missing: {reason}. scripts/run installs it.", reason=error)
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    if xcb.xcb_connection_has_error(connection):
        return tr("Cannot connect to the display {name}.", name=os.environ["DISPLAY"])
    return None  # the connection stays open: an X server resets when its last client leaves


def _leave_instead_of_aborting(kind: QtMsgType, _context: object, message: str) -> None:
    if kind == QtMsgType.QtFatalMsg:
        print(
            "regviz:",
            tr("Qt cannot start: {reason}", reason=message.splitlines()[0]),
            file=sys.stderr,
            flush=True,
        )
        os._exit(2)


def application(needs_window: bool) -> QApplication:
    running = QApplication.instance()
    if isinstance(running, QApplication):
        if needs_window and running.property("windowless"):
            raise InputError(running.property("windowless"))
        return running
    problem = window_problem()
    if problem and needs_window:
        raise InputError(problem)
    previous = qInstallMessageHandler(_leave_instead_of_aborting)
    app = QApplication(["regviz", *(["-platform", "offscreen"] if problem else [])])
    qInstallMessageHandler(previous)
    app.setProperty("windowless", problem)
    return app
