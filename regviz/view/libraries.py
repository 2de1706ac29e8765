"""Explaining a library that does not load. This module imports no Qt."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from regviz.bundled import RESOURCES
from regviz.errors import InputError
from regviz.language import tr


class MissingLibrary(InputError, ImportError):
    """The message names the library, and says how to install it."""


def missing_system_library(error: Exception) -> str:
    """Return the message for a library that Qt expects Linux to have, and that pip cannot install."""
    packages = (RESOURCES / "debian-packages.txt").read_text(encoding="ascii").split()
    return tr(
        "Qt needs a system library that cannot be loaded: {reason}. "
        "On Debian or Ubuntu, these packages have all that it needs: sudo apt-get install {packages}",
        reason=error,
        packages=" ".join(packages),
    )


@contextmanager
def explaining_missing_libraries() -> Iterator[None]:
    """Turn an ImportError into MissingLibrary."""
    try:
        yield
    except MissingLibrary:
        raise
    except ImportError as error:
        is_qt_installed = any(package in (error.path or "") for package in ("PySide6", "shiboken6"))
        if is_qt_installed and sys.platform == "linux":
            raise MissingLibrary(missing_system_library(error)) from None
        text = tr("A library that regviz needs cannot be loaded: {reason}. Install regviz again.", reason=error)
        raise MissingLibrary(text) from error
