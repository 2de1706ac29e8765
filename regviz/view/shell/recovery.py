"""A copy of the user's work, written shortly after each edit and deleted on a clean exit."""

import secrets
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, Signal

from regviz.errors import InputError
from regviz.files.copies import delete_copy, write_copy
from regviz.files.disk import writing
from regviz.language import tr
from regviz.model.scene import Scene
from regviz.view.qt import timer
from regviz.view.state.preferences import home
from regviz.view.state.store import Store

_DELAY_MS, _RETRY_MS = 1500, 5000


def _lock_for(path: Path) -> QLockFile:
    """A copy's name is its window's, a hyphen and its tab's. All the copies of a window share one lock."""
    lock = QLockFile(str(path.with_name(f"{path.stem.partition('-')[0]}.lock")))
    lock.setStaleLockTime(0)  # stale only once its process has gone
    return lock


def work_name(path: Path) -> str:
    """Return the name that a copy's scene had among its window's work."""
    return path.stem.partition("-")[2]


class Recovery(QObject):
    tried = Signal(str)  # why the copy could not be written, or nothing if it was

    def __init__(self, store: Store, work: Callable[[], dict[str, Scene]]) -> None:
        """`work` gives the scenes to keep by name, with the one in front last."""
        super().__init__(store)
        self._work = work
        self._folder = home() / "recovery"
        self._window_name = secrets.token_hex(8)
        self._lock = _lock_for(self.path)
        self._asked = work()
        self._written: dict[str, Scene] = {}  # belongs to the writer's thread
        self._is_closed = False
        self._writer = ThreadPoolExecutor(1, "regviz recovery")
        self._writing: Future[bool] | None = None
        self._timer = timer(self, interval=_DELAY_MS, once=True, timeout=self._write_behind)
        self._retry = timer(self, interval=_RETRY_MS, once=True, timeout=self._start_writing)
        store.changed.connect(self._schedule)
        self.tried.connect(self._retry_after)

    @property
    def path(self) -> Path:
        """The copy of the scene in front."""
        return self._path_for(list(self._work())[-1])

    def _path_for(self, name: str) -> Path:
        return self._folder / f"{self._window_name}-{name}.json"

    def _schedule(self) -> None:
        if not self._timer.isActive():  # restarting it would put the copy off for as long as a sweep plays
            self._timer.start()

    def _write_behind(self) -> None:
        if self._writing is not None and not self._writing.done():
            self._schedule()
        elif self._work() != self._asked:
            self._start_writing()

    def _start_writing(self) -> None:
        if not self._is_closed:
            self._asked = self._work()
            self._writing = self._writer.submit(self._write, self._asked)

    def _write(self, work: dict[str, Scene]) -> bool:
        """Write the copy on the writer's thread. A full or read-only home must not stop the work itself."""
        problem = ""
        try:
            with writing(self._folder):
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                if not (self._lock.isLocked() or self._lock.tryLock(0)):
                    raise InputError(tr("Cannot make a file in {folder}.", folder=self._folder))
                for name, scene in work.items():
                    if scene != self._written.get(name):
                        write_copy(scene, self._path_for(name), self._written.get(name))
                        self._written[name] = scene
            for name in self._written.keys() - work.keys():
                delete_copy(self._path_for(name))
                del self._written[name]
        except InputError as error:
            problem = str(error)
        self.tried.emit(problem)
        return not problem

    def _retry_after(self, problem: str) -> None:
        if problem and not self._is_closed:
            self._retry.start()

    def write(self) -> bool:
        """Write the copy now, and return whether the work is safe."""
        self._start_writing()
        return not self._is_closed and self._writing is not None and self._writing.result()

    def orphans(self) -> list[Path]:
        """Return the copies left by windows that did not close cleanly, newest first."""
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

    def last_crash(self) -> list[Path]:
        """Return the copies of the latest window that left any, one for each tab, with the newest last."""
        orphans = self.orphans()
        return [path for path in reversed(orphans) if _lock_for(path).fileName() == _lock_for(orphans[0]).fileName()]

    def close(self, keeps_copy: bool = False) -> None:
        if self._is_closed:
            return
        self._is_closed = True
        self._timer.stop()
        self._retry.stop()
        self._writer.shutdown()
        if not keeps_copy:
            for name in {*self._written, *self._asked}:
                delete_copy(self._path_for(name))
        self._lock.unlock()
