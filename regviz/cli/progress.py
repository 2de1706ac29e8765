"""A progress bar on a terminal. Elsewhere, and for quick work, nothing is printed."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from regviz.model.jobs import Report, ignore_progress


@contextmanager
def progress_bar(delay: float = 0.5) -> Iterator[Report]:
    if sys.stderr is None or not sys.stderr.isatty():
        yield ignore_progress
        return
    from tqdm import tqdm

    with tqdm(
        total=1.0,
        delay=delay,
        leave=False,
        ncols=60,
        nrows=20,
        bar_format="{percentage:3.0f}% |{bar}| {elapsed}",
    ) as bar:

        def report(fraction: float, rough: Any = None, /) -> None:
            bar.update(fraction - bar.n if fraction else 0)

        yield report
