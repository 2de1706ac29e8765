"""Slow computations as values, so that a window can run them in the background and a script in line."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Generic, Protocol, TypeVar

from regviz.errors import Pending
from regviz.language import tr

Result = TypeVar("Result", covariant=True)


class Report(Protocol):
    """A callback that hears of progress every few milliseconds, and of any rough result. It may raise Cancelled."""

    def __call__(self, fraction: float, rough: Any = None, /) -> None: ...


def ignore_progress(fraction: float, rough: Any = None, /) -> None:
    """Do nothing. This is the Report of a caller that only wants the end result."""


class Job(Hashable, Protocol[Result]):
    """Equal jobs give equal results, so a job is its own cache key."""

    def run(self, report: Report) -> Result: ...


@dataclass(frozen=True)
class Progress(Generic[Result]):
    result: Result
    fraction: float = 1.0  # below 1 while the result is still rough


class Worker(Protocol):
    def progress(self, job: Job[Result], wait: bool = True) -> Progress[Result]:
        """Return the best result so far, after a moment's wait for a first one. Raises Pending if there is none."""


class InlineWorker:
    """A Worker that finishes each job before it answers."""

    def __init__(self, report: Report = ignore_progress) -> None:
        self._run = lru_cache(maxsize=16)(lambda job: job.run(report))

    def progress(self, job: Job[Result], wait: bool = True) -> Progress[Result]:
        return Progress(self._run(job))


INLINE = InlineWorker()


class FinishedOnly:
    """A Worker that treats another's rough result as no result."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker

    def progress(self, job: Job[Result], wait: bool = True) -> Progress[Result]:
        progress = self._worker.progress(job, wait)
        if progress.fraction < 1:
            raise Pending(tr("Computing…"))
        return progress


class QuickWorker:
    """A Worker that runs nothing, for callers that only want what is ready at once."""

    def progress(self, job: Job[Result], wait: bool = True) -> Progress[Result]:
        raise Pending(tr("Computing…"))
