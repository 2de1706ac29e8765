"""A copy of the user's work, written shortly after each edit and deleted on a clean exit."""

import secrets
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject

from regviz.errors import InputError
from regviz.files.disk import write_bytes
from regviz.files.scenes import encode
from regviz.model.edits import MAX_EDITABLE
from regviz.view.preferences import home
from regviz.view.qt import timer
from regviz.view.store import Store

_MAX_CELLS = 20 * MAX_EDITABLE


def _lock_for(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only once its process has gone
    return lock


class Recovery(QObject):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._store = store
        self._folder = home() / "recovery"
        self.path = self._folder / f"{secrets.token_hex(8)}.json"
        self._lock = _lock_for(self.path)
        self._written, self._is_closed = store.own_scene, False
        self._timer = timer(self, interval=1500, once=True, timeout=self.write)
        store.changed.connect(self._timer.start)

    def write(self) -> None:
        """A large table cannot have been edited, so its copy asks for the file again instead of holding the rows."""
        scene = self._store.own_scene
        if scene != self._written and not self._is_closed:
            with suppress(OSError, InputError):  # a full or read-only home must not stop the work itself
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                if self._lock.isLocked() or self._lock.tryLock(0):
                    is_small = scene.data is None or scene.data.edited or scene.data.x.size <= _MAX_CELLS
                    write_bytes(self.path, encode(scene, with_imported_rows=is_small))
                    self._written = scene

    def orphans(self) -> list[Path]:
        """Copies left by windows that did not close cleanly, newest first."""
        found = []
        with suppress(OSError):
            for path in sorted(self._folder.glob("*.json"), key=lambda path: -path.stat().st_mtime):
                lock = _lock_for(path)
                if lock.tryLock(0):
                    lock.unlock()
                    found.append(path)
        return found

    def close(self) -> None:
        self._is_closed = True
        self._timer.stop()
        with suppress(OSError):
            self.path.unlink(missing_ok=True)
        self._lock.unlock()
