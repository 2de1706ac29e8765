"""Starting Qt. Left to itself it aborts the process, and blames the wrong library, when it has no display."""

import ctypes
import os
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QLibraryInfo, QtMsgType, Signal, qInstallMessageHandler
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from regviz.errors import InputError
from regviz.language import tr
from regviz.view.isolation import DRAWING_PLATFORM, WINDOWS_PLATFORM, run_python
from regviz.view.libraries import missing_system_library

_FAIL_SOFTLY = ("xcb", "wayland", "windows", "cocoa", "offscreen")  # if one of these cannot start, Qt tries the next


class Application(QApplication):
    """macOS passes a double-clicked or dropped file as an event, and not as an argument."""

    file_opened = Signal(Path)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_opened.emit(Path(event.file()))
            return True
        return super().event(event)


def _x11_problem() -> str | None:
    if not os.environ.get("DISPLAY"):
        return tr("There is no display to open a window on. `regviz export` and `regviz fit` work without one.")
    plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
    try:
        ctypes.CDLL(str(plugins / "platforms" / "libqxcb.so"))
        xcb = ctypes.CDLL("libxcb.so.1")
    except OSError as error:
        return missing_system_library(error)
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    if xcb.xcb_connection_has_error(connection):
        return tr("Cannot connect to the display {name}.", name=os.environ["DISPLAY"])
    return None  # the connection stays open: an X server resets when its last client leaves


def _wanted_platforms() -> list[str]:
    """Return the platforms in the order that Qt would try them. Each may have options after a colon."""
    if chosen := os.environ.get("QT_QPA_PLATFORM"):
        return chosen.split(";")
    if native := {"win32": WINDOWS_PLATFORM, "darwin": "cocoa"}.get(sys.platform):
        return [native]
    has_wayland = os.environ.get("WAYLAND_DISPLAY") or os.environ.get("XDG_SESSION_TYPE") == "wayland"
    return ["wayland", "xcb"] if has_wayland else ["xcb"]


def _name(platform: str) -> str:
    return platform.partition(":")[0].lower()


def _cannot_start(platform: str) -> str:
    if _name(platform) == "wayland":
        return tr("Cannot connect to the display {name}.", name=os.environ.get("WAYLAND_DISPLAY") or "wayland-0")
    return tr("Qt cannot start on the platform {name}. Check QT_QPA_PLATFORM.", name=platform)


def _known_problem(platform: str) -> str | None:
    """Return any fault that shows without starting Qt here. A platform that might abort is tried in another process."""
    if _name(platform) == "xcb" and sys.platform == "linux":
        return _x11_problem()
    trial = "from PySide6.QtGui import QGuiApplication; QGuiApplication([])"
    if _name(platform) not in _FAIL_SOFTLY and run_python(trial, platform).returncode:
        return _cannot_start(platform)
    return None


def _leave_instead_of_aborting(kind: QtMsgType, _context: object, message: str) -> None:
    """Only a broken installation, which lacks even the offscreen platform, is fatal."""
    if kind == QtMsgType.QtFatalMsg:
        if sys.stderr is not None:
            print("regviz:", tr("Qt cannot start: {reason}", reason=message.splitlines()[0]), file=sys.stderr)
            sys.stderr.flush()
        os._exit(2)


def _start(platforms: list[str]) -> QApplication:
    """Start Qt on the first of these platforms that works, or else off screen."""
    previous = qInstallMessageHandler(_leave_instead_of_aborting)
    app = Application(["regviz", "-platform", ";".join([*platforms, "offscreen"])])
    qInstallMessageHandler(previous)
    return app


def application(needs_window: bool) -> QApplication:
    """Return the QApplication. A process has one for life, so it is made able to open a window where possible."""
    app = QApplication.instance()
    if not isinstance(app, QApplication):
        problems = {platform: _known_problem(platform) for platform in _wanted_platforms()}
        hopeful = [platform for platform, problem in problems.items() if problem is None]
        explanation = _cannot_start(hopeful[0]) if hopeful else next(iter(problems.values()))
        if needs_window and not hopeful:
            raise InputError(explanation)
        app = _start(hopeful)
        if app.platformName() == "offscreen" and "offscreen" not in map(_name, hopeful):
            app.setProperty("windowless", explanation)
    if needs_window and app.property("windowless"):
        raise InputError(app.property("windowless"))
    return app


def drawing_application() -> None:
    """Start Qt for a process that will never open a window, and so need not touch the display."""
    if QApplication.instance() is None:
        _start([DRAWING_PLATFORM])
