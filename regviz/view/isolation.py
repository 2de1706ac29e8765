"""Where Qt would crash or hang its caller, and a new process to draw in instead. This module imports no Qt."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from regviz.language import language, set_language, tr

Value = TypeVar("Value")
_OTHER_BINDINGS = ("PyQt5", "PyQt6", "PySide2")
_has_inherited_application = False

# With Windows' own font engine, a PDF sets all Chinese in the weight of its first Chinese word.
WINDOWS_PLATFORM = "windows:fontengine=freetype"
# Windows has no system fonts off screen, and its own platform needs no display.
DRAWING_PLATFORM = WINDOWS_PLATFORM if sys.platform == "win32" else "offscreen"


def _running_application(binding: str) -> Any:
    core = sys.modules.get(f"{binding}.QtCore")
    return None if core is None else core.QCoreApplication.instance()


def _note_fork() -> None:
    global _has_inherited_application
    _has_inherited_application = _running_application("PySide6") is not None


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_note_fork)


def why_qt_is_unsafe_here() -> str | None:
    if threading.current_thread() is not threading.main_thread():
        return tr("Qt runs only in the main thread")
    if _has_inherited_application:
        return tr("this process was forked after Qt had started")
    own = _running_application("PySide6")
    if (own is not None and not own.inherits("QApplication")) or any(map(_running_application, _OTHER_BINDINGS)):
        return tr("this process runs another kind of Qt application")
    return None


def run_python(code: str, platform: str, standard_input: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    """Run `code` in a new interpreter that imports what this one does, with Qt set to `platform`."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    environment["QT_QPA_PLATFORM"] = platform
    command = [sys.executable, "-P", "-c", code]
    return subprocess.run(command, input=standard_input, capture_output=True, env=environment, check=False)


def call_in_new_process(call: Callable[[], Value]) -> Value:
    """Return or raise what `call` does. multiprocessing would rerun the caller's script, and refuses in a Pool."""
    code = f"from {__name__} import _answer_call; _answer_call()"
    result = run_python(code, DRAWING_PLATFORM, pickle.dumps((language(), call)))
    if result.returncode:
        details = result.stderr.decode(errors="replace")
        raise RuntimeError(tr("The process that draws the figure failed: {reason}", reason=details))
    answer = pickle.loads(result.stdout)
    if isinstance(answer, Exception):
        raise answer
    return answer


def _answer_call() -> None:
    code, call = pickle.load(sys.stdin.buffer)
    set_language(code)
    pipe, sys.stdout = sys.stdout.buffer, sys.stderr
    try:
        answer = call()
    except (ValueError, ImportError) as error:  # anything else is a bug, whose traceback the caller needs
        answer = error
    pickle.dump(answer, pipe)
    pipe.flush()
