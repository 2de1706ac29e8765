"""Standard output and error, which may be absent, closed early, or unable to encode λ and Chinese."""

import errno
import io
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from regviz.errors import InputError
from regviz.language import tr


def prepare_streams() -> None:
    """Windows gives pipes and files a legacy code page: they get UTF-8, unless the user chose an encoding."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            is_legacy = sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding="utf-8" if is_legacy else None, errors="backslashreplace")


def say(text: str) -> None:
    """A line on standard output. A reader that has all that it wants, and leaves, is no failure."""
    try:
        print(text, flush=True)
    except OSError as error:
        _discard(sys.stdout)
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows reports a closed pipe as EINVAL
            raise InputError(tr("Cannot write the output: {reason}.", reason=error.strerror)) from None


def complain(message: str) -> None:
    """One line on standard error, which pythonw does not have."""
    if sys.stderr is None:
        return
    try:
        print("regviz:", *message.splitlines(), file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr)


def _discard(stream: TextIO) -> None:
    """Or Python would try to flush it again at exit, and fail aloud."""
    with suppress(OSError), Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())
