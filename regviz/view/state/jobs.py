"""The jobs that panels ask for, run off the window's thread."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from PySide6.QtCore import QObject, Signal

from regviz.errors import Cancelled, InputError, Pending, Unavailable
from regviz.language import tr
from regviz.model.jobs import Job, Progress, Report, Result
from regviz.view.qt import timer

_FIRST_LOOK = 0.02  # seconds that a frame waits for a new job's first rough result
_QUIET = 0.12  # seconds after an edit in which jobs stand aside, because they share the interpreter with it
_MISSES = 2  # first looks in a row that find nothing, after which a drag stops waiting for that kind of job
_NEW_DRAG = 0.4  # seconds without such a job, after which it is waited for again
_KEPT = 12  # finished results that nobody wants now, for a return to an earlier setting
_UNFINISHED = 0.99  # the most progress that a running job shows, since 1 means that its result is final


class Run:
    """One piece of work on its own thread."""

    def __init__(self, work: Callable[[Report], Any], stand_aside: Callable[[], bool] = lambda: False) -> None:
        self.latest: Progress[Any] | None = None
        self.fraction = 0.0
        self.error: Exception | None = None
        self.cancelled, self.has_news, self.ended = (threading.Event() for _ in range(3))
        self.is_awaited = False
        self._stand_aside = stand_aside
        self.thread = threading.Thread(target=self._work, args=(work,), name="regviz job", daemon=True)

    def _work(self, work: Callable[[Report], Any]) -> None:
        try:
            self.latest = Progress(work(self._report))
        except Cancelled:
            pass
        except Exception as error:  # raised again on the window's thread
            self.error = error
        self.has_news.set()
        self.ended.set()

    def _report(self, fraction: float, rough: Any = None, /) -> None:
        self.fraction = max(self.fraction, min(fraction, _UNFINISHED))
        if rough is not None:
            self.latest = Progress(rough, self.fraction)
            self.is_awaited = False
            self.has_news.set()
        while not self.is_awaited and self._stand_aside() and not self.cancelled.wait(_QUIET / 3):
            pass
        if self.cancelled.is_set():
            raise Cancelled

    @property
    def is_finished(self) -> bool:
        return self.latest is not None and self.latest.fraction == 1


class BackgroundWorker(QObject):
    """The window's Worker. Results are looked up by job, which holds all its inputs, so none is stale."""

    advanced = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._runs: dict[Job[Any], Run] = {}
        self._wanted: set[Job[Any]] = set()
        self._ending: list[Run] = []
        self._last_edit = 0.0
        self._misses: dict[type, tuple[int, float]] = {}  # how many, and when the last was
        self._is_closed = self._is_drawing = False
        self._timer = timer(self, interval=140, timeout=self._poll)

    def progress(self, job: Job[Result], wait: bool = True) -> Progress[Result]:
        self._wanted.add(job)
        run = self._runs.pop(job, None)
        if run is None:
            if self._is_closed:
                raise Pending(tr("Computing…"))
            run = self._start(job, wait)
        self._runs[job] = run
        if isinstance(run.error, InputError):
            raise Unavailable(str(run.error))
        if run.error is not None:
            error, run.error = run.error, Unavailable(tr("This could not be computed."))
            raise error
        if run.latest is not None:
            return run.latest
        if run.cancelled.is_set():
            raise Unavailable(tr("Stopped before it had a result."))
        raise Pending(tr("Computing…"))

    def _start(self, job: Job[Any], wait: bool) -> Run:
        misses, when = self._misses.get(type(job), (0, 0.0))
        misses = misses if self._is_busy() and time.monotonic() - when < _NEW_DRAG else 0
        run = Run(job.run, self._is_busy)
        run.is_awaited = wait = wait and misses < _MISSES
        if wait or not self._is_edited():  # otherwise it would only stand aside until the next frame cancelled it
            run.thread.start()
        self._timer.start()
        has_news = run.has_news.wait(_FIRST_LOOK * wait)
        run.is_awaited = False
        self._misses[type(job)] = 0 if has_news else misses + 1, time.monotonic()
        return run

    def finished(self, job: Job[Result]) -> Progress[Result] | None:
        run = self._runs.get(job)
        return run.latest if run is not None and run.is_finished else None

    def note_edit(self) -> None:
        self._last_edit = time.monotonic()

    def _is_busy(self) -> bool:
        return self._is_drawing or self._is_edited()

    def _is_edited(self) -> bool:
        return time.monotonic() - self._last_edit < _QUIET

    @contextmanager
    def frame(self) -> Iterator[None]:
        """Make jobs stand aside for all of a frame, however long it takes."""
        follows_edit, self._is_drawing = self._is_busy(), True
        try:
            yield
        finally:
            self._is_drawing = False
            if follows_edit:
                self.note_edit()

    def _poll(self) -> None:
        if not self._is_busy():  # otherwise frames are being drawn anyway
            for run in self._runs.values():
                if run.thread.ident is None and not run.cancelled.is_set():
                    run.thread.start()
            if not any(run.thread.is_alive() for run in self._runs.values()):
                self._timer.stop()
            self.advanced.emit()

    def drop_unwanted(self) -> None:
        """Cancel the jobs that nobody asked for since the last call, which follows each redraw.

        Those that have finished are kept for a while.
        """
        spare = [job for job in self._runs if job not in self._wanted]
        finished = [job for job in spare if self._runs[job].is_finished]
        self._drop([job for job in spare if job not in finished[-_KEPT:]])
        self._wanted = set()

    def _drop(self, jobs: list[Job[Any]]) -> None:
        for job in jobs:
            self._ending.append(self._runs.pop(job))
            self._ending[-1].cancelled.set()
        self._ending = [run for run in self._ending if run.thread.is_alive()]

    def _unfinished(self) -> list[Run]:
        return [run for run in self._runs.values() if not run.is_finished and run.error is None]

    @property
    def fraction(self) -> float | None:
        """Return how far the slowest running job is, or None if there is none."""
        fractions = [run.fraction for run in self._unfinished() if not run.cancelled.is_set()]
        return min(fractions, default=None)

    @property
    def is_stopped(self) -> bool:
        return any(run.cancelled.is_set() for run in self._unfinished())

    def stop(self) -> None:
        for run in self._unfinished():
            run.cancelled.set()
        self.advanced.emit()

    def restart(self) -> None:
        """Forget what was stopped or failed, so that it runs again when next asked for."""
        self._drop([job for job, run in self._runs.items() if run.error or run.cancelled.is_set()])
        self.advanced.emit()

    def close(self) -> None:
        self._is_closed = True
        self._timer.stop()
        self._drop(list(self._runs))
        for run in self._ending:
            run.thread.join()
