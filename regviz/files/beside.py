"""A figure that does not carry its rows finds its table in its own folder.

Only reading a table gives its fingerprint. So the likeliest files are read first, and the search ends after a fixed
amount of reading, however many files there are.
"""

import heapq
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import NamedTuple

from regviz.errors import InputError
from regviz.files import tables
from regviz.files.disk import read_bytes
from regviz.files.tables.source import MAX_BYTES
from regviz.model.jobs import Report, ignore_progress
from regviz.model.samples.data import Data, Source

WORKBOOK_SUFFIXES = (".xlsx", ".xls", ".ods")
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".data", ".arff", *WORKBOOK_SUFFIXES)
_MOST_FILES = 500  # whose headers are looked at
_HEAD_BYTES = 65_536
_ALLOWANCE = 2_000_000  # bytes of text that may be read in vain, besides two tables of the right size
_LEAST_COST = 20_000  # a tiny file takes as long as this many bytes
_WORKBOOK_COST = 20  # times a text file of its size, because it is compressed


class FoundTable(NamedTuple):
    data: Data
    path: Path
    test: Path | None


class _File(NamedTuple):
    path: Path
    size: int

    @property
    def is_workbook(self) -> bool:
        return self.path.suffix.lower() in WORKBOOK_SUFFIXES

    @property
    def cost(self) -> int:
        return max(self.size, _LEAST_COST) * (_WORKBOOK_COST if self.is_workbook else 1)


def table_beside(figure: Path, source: Source, report: Report = ignore_progress) -> FoundTable | None:
    """Return the table in the figure's folder that has this fingerprint, with its test file if it had one."""
    return _table_in(list(_tables_in(figure.parent)), source, report)


def table_among(paths: Iterable[Path], source: Source, report: Report = ignore_progress) -> FoundTable | None:
    """Return the table among these files that has this fingerprint. Some of them may have gone, or be no tables."""
    files = []
    for path in dict.fromkeys(paths):
        with suppress(OSError):
            if path.suffix.lower() in TABLE_SUFFIXES and path.is_file():
                files.append(_File(path, path.stat().st_size))
    return _table_in(files, source, report)


def _table_in(files: list[_File], source: Source, report: Report) -> FoundTable | None:
    sizes = source.file_sizes or (0,) * (1 + source.has_test_file)
    allowance = _ALLOWANCE + 2 * sum(sizes)
    for tried in _likeliest_first([_candidates(files, size, source) for size in sizes]):
        path, test = tried[0].path, tried[1].path if len(tried) > 1 else None
        with suppress(InputError):
            data = tables.load(path, source.choices, test=test, report=report, known_as=source.fingerprint)
            if data.fingerprint == source.fingerprint:
                return FoundTable(data, path, test)
        allowance -= sum(file.cost for file in tried)
        if allowance < 0:
            break
    return None


def _tables_in(folder: Path) -> Iterator[_File]:
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(OSError):
                if entry.name.lower().endswith(TABLE_SUFFIXES) and entry.is_file():
                    yield _File(Path(entry.path), entry.stat().st_size)


def _candidates(files: list[_File], size: int, source: Source) -> list[_File]:
    """Return the files that could be the table, nearest in size first. Saving it again may have changed its size."""
    if size:
        files = [file for file in files if file.size <= 2 * size + _ALLOWANCE]
    nearest = heapq.nsmallest(_MOST_FILES, files, key=lambda file: (abs(file.size - size), file.path))
    likely = [file for file in nearest if file.size == size or file.is_workbook or _has_columns(file, source)]
    return sorted(likely, key=lambda file: file.size != size and file.is_workbook)


def _has_columns(file: _File, source: Source) -> bool:
    """Say whether a text file's start has the columns' names. Only plain words are the same in every encoding."""
    names = [name for name in (*source.choices.x, source.choices.y or "") if name.isascii() and name.isidentifier()]
    try:
        head = read_bytes(file.path, MAX_BYTES, _HEAD_BYTES).replace(b"\0", b"")
    except InputError:
        return False
    return all(name.encode() in head for name in names)


def _likeliest_first(candidates: list[list[_File]]) -> Iterator[tuple[_File, ...]]:
    """Yield each table, or each pair of a table and a test file, by the sum of their ranks."""
    ranks = product(*(range(len(files)) for files in candidates))
    for chosen in sorted(ranks, key=sum):
        yield tuple(files[rank] for files, rank in zip(candidates, chosen, strict=True))
