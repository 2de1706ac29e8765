"""A copy of the user's work, written shortly after each edit and deleted on a clean exit."""

import secrets
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject

from regviz.errors import InputError
from regviz.files.copies import delete_copy, write_copy
from regviz.model.scene import Scene
from regviz.view.qt import timer
from regviz.view.state.preferences import home
from regviz.view.state.store import Store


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
        self._asked = store.own_scene
        self._written: Scene | None = None  # belongs to the writer's thread
        self._is_closed = False
        self._writer = ThreadPoolExecutor(1, "regviz recovery")
        self._writing: Future[bool] | None = None
        self._timer = timer(self, interval=1500, once=True, timeout=self._write_behind)
        store.changed.connect(self._schedule)

    def _schedule(self) -> None:
        if not self._timer.isActive():  # restarting it would put the copy off for as long as a sweep plays
            self._timer.start()

    def _write_behind(self) -> None:
        if self._writing is not None and not self._writing.done():
            self._schedule()
        elif self._store.own_scene != self._asked:
            self._start_writing()

    def _start_writing(self) -> Future[bool] | None:
        if self._is_closed:
            return None
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if self._lock.isLocked() or self._lock.tryLock(0):
                self._asked = self._store.own_scene
                self._writing = self._writer.submit(self._write, self._asked)
                return self._writing
        return None

    def _write(self, scene: Scene) -> bool:
        with suppress(OSError, InputError):  # a full or read-only home must not stop the work itself
            write_copy(scene, self.path, self._written)
            self._written = scene
            return True
        return False

    def write(self) -> bool:
        """Now, and say whether the work is safe."""
        writing = self._start_writing()
        return writing is not None and writing.result()

    def orphans(self) -> list[Path]:
        """Copies left by windows that did not close cleanly, newest first."""
        found: list[Path] = []
        with suppress(OSError):
            for name in {path.name.partition(".")[0] for path in self._folder.glob("[!.]*")}:
                path = self._folder / f"{name}.json"
                lock = _lock_for(path)
                if lock.tryLock(0):
                    if path.exists():
                        found.append(path)
                    else:  # rows whose scene was never written
                        delete_copy(path)
                    lock.unlock()
            found.sort(key=lambda path: -path.stat().st_mtime)
        return found

    def close(self) -> None:
        self._is_closed = True
        self._timer.stop()
        self._writer.shutdown()
        delete_copy(self.path)
        self._lock.unlock()
