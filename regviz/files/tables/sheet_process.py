"""The sheets of an xls or ods workbook, read in a process of their own.

Calamine allocates whatever size such a file claims, and ends its process if that fails. Unlike an xlsx workbook's,
their sizes cannot be checked beforehand without parsing them in full.
"""

import hashlib
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from regviz.files.disk import read_bytes, reading
from regviz.files.tables.source import MAX_BYTES, MAX_SHEET_CELLS, Report

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

MAX_MEMORY = 2 * 2**30
MAX_SECONDS = 120
_BATCH_CELLS = 20_000


class PackedSheet(NamedTuple):
    """The part of calamine's sheet that regviz uses, with its rows pickled in batches."""

    end: tuple[int, int] | None
    merged_cell_ranges: list[tuple[tuple[int, int], tuple[int, int]]]
    batches: list[bytes]

    def iter_rows(self, *, preserve_errors: bool) -> Iterator[list[float | str]]:
        for batch in self.batches:
            yield from pickle.loads(batch)


_last_read: dict[bytes, dict[str, PackedSheet]] = {}  # by digest; the import dialog asks for one file several times


def visible_worksheets(workbook: "CalamineWorkbook") -> list[str]:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    return [
        sheet.name
        for sheet in workbook.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    ]


def plain_value(value: object) -> float | str:
    """An error such as #DIV/0! keeps its text in .value."""
    return value if isinstance(value, float) else str(getattr(value, "value", value))


def packed_sheets(path: Path, report: Report) -> dict[str, PackedSheet] | None:
    """Returns the visible ones, or None if the workbook cannot be read."""
    digest = hashlib.sha256(read_bytes(path, MAX_BYTES)).digest()
    if (sheets := _last_read.get(digest)) is not None:
        return sheets
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    environment["OPENBLAS_NUM_THREADS"] = "1"  # each thread's buffers would count against the cap
    command = [sys.executable, "-P", "-c", f"from {__name__} import _answer; _answer()"]
    deadline = time.monotonic() + MAX_SECONDS
    with (
        reading(path, MAX_BYTES) as (file, _),
        subprocess.Popen(
            command, stdin=file, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment
        ) as child,
    ):
        try:
            while child.returncode is None and time.monotonic() < deadline:
                report(0.0)
                with suppress(subprocess.TimeoutExpired):
                    answer = child.communicate(timeout=0.1)[0]
            if child.returncode != 0:
                return None
        finally:
            child.kill()
    _last_read.clear()
    return _last_read.setdefault(digest, pickle.loads(answer))


def _answer() -> None:
    from python_calamine import CalamineWorkbook

    if sys.platform == "linux":  # other systems do not enforce this
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # the user's own limit is lower
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    with open(0, "rb") as file, open(1, "wb") as output:
        workbook = CalamineWorkbook.from_filelike(file)
        pickle.dump({name: _packed(workbook.get_sheet_by_name(name)) for name in visible_worksheets(workbook)}, output)


def _packed(sheet: "CalamineSheet") -> PackedSheet:
    from python_calamine import MergedCellsNotSupported

    merges, batches = [], []
    with suppress(MergedCellsNotSupported):  # in ods
        merges = sheet.merged_cell_ranges
    if sheet.end and (sheet.end[0] + 1) * (sheet.end[1] + 1) <= MAX_SHEET_CELLS:  # a larger one is refused by its size
        rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
        while batch := list(islice(rows, _BATCH_CELLS // (sheet.end[1] + 1) + 1)):
            batches.append(pickle.dumps([list(map(plain_value, row)) for row in batch]))
    return PackedSheet(sheet.end, merges, batches)
