"""An xlsx, xls or ods workbook to a grid."""

import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

from regviz.errors import InputError
from regviz.files.disk import read_bytes
from regviz.files.tables.addresses import column_number
from regviz.files.tables.cells import UNCALCULATED, is_number
from regviz.files.tables.kinds import are_levels, kind_of
from regviz.files.tables.ods import CONTENT, OdsScan
from regviz.files.tables.other_formats import packed
from regviz.files.tables.sheet_process import PackedSheet, packed_sheets, plain_value, visible_worksheets
from regviz.files.tables.source import (
    EXCEL_ROWS,
    MAX_BYTES,
    MAX_MEGABYTES,
    MAX_SHEET_CELLS,
    Grid,
    Merge,
    NeedsChoice,
    Report,
    Row,
    Unseen,
    head_of,
    listed,
    part_of,
    shortened,
)
from regviz.files.tables.xlsx import scan_xlsx
from regviz.language import tr
from regviz.model.jobs import ignore_progress
from regviz.model.samples.data import TableChoices

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

ZIP_SIGNATURE = b"PK\x03\x04"
OLD_EXCEL_SIGNATURE = b"\xd0\xcf\x11\xe0"
SCAN_BYTES = 250_000

_TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".data", ".arff", ".xls", ".xlsx")
_FILLED_CELL = re.compile(rb"""[<:]c\s[^<>]*?\br\s*=\s*["']([A-Za-z]{1,9})([0-9]{1,18})["'][^<>]*(?<!/)>""")
_DISTANT_ROW = re.compile(rb"""row\s[^<>]*?\br\s*=\s*["']([0-9]{7,18})["']""")


def is_workbook(path: Path) -> bool:
    return read_bytes(path, MAX_BYTES, 4) in (ZIP_SIGNATURE, OLD_EXCEL_SIGNATURE)


def workbook_sheets(path: Path, report: Report) -> list[str]:
    return visible_worksheets(_open(path)) if _format_of(path) == "xlsx" else list(_packed_sheets(path, report))


def workbook_grid(path: Path, choices: TableChoices, report: Report, *, wary: bool) -> Grid:
    sheet_named: Callable[[str], CalamineSheet | PackedSheet]
    if (kind := _format_of(path)) == "xlsx":
        _check_dimensions(path, part_of(report, 0, 0.5))
        workbook = _open(path)
        names, sheet_named = visible_worksheets(workbook), partial(workbook.get_sheet_by_name, load_merged_cells=wary)
    else:
        sheets = _packed_sheets(path, report)
        names, sheet_named = list(sheets), sheets.__getitem__
    if choices.sheet is not None:
        names = [_named_sheet(names, choices.sheet)]
    found = None
    for done, name in enumerate(names):
        sheet_report = part_of(report, 0.5 + 0.5 * done / len(names), 0.5 + 0.5 * (done + 1) / len(names))
        sheet_report(0.0)
        unseen = _hidden_from_calamine(path, kind, name, sheet_report) if wary else Unseen()
        with _calamine_failures():
            sheet = sheet_named(name)
        for (top, left), (bottom, right) in sheet.merged_cell_ranges if wary else ():
            unseen.merges.append(Merge(range(top + 1, bottom + 2), range(left, right + 1)))
        rows = partial(_rows, sheet, choices.decimal or ".", unseen)
        grid = Grid(rows, sheet=name, merges=tuple(unseen.merges), hidden=frozenset(unseen.hidden))
        if len(names) > 1 and not _holds_numbers(grid):
            continue
        if found is not None:
            raise NeedsChoice(tr("Choose a sheet with --sheet. The sheets are: {sheets}", sheets=listed(names)))
        found = grid
    if found is None:
        problem = tr("No sheet of the workbook holds a table of numbers.")
        question = tr("Choose a sheet with --sheet. The sheets are: {sheets}", sheets=listed(names))
        raise NeedsChoice(f"{problem} {question}") if names else InputError(problem)
    return found


def _damaged() -> InputError:
    return InputError(tr("The file is damaged, has a password, or is not an xlsx, xls or ods workbook."))


@contextmanager
def _calamine_failures() -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in Rust is not an Exception, and its class cannot be imported
        raise _damaged() from error


@contextmanager
def _zip_failures() -> Iterator[None]:
    try:
        yield
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        OSError,
        RuntimeError,
        ValueError,
        LookupError,
        ParseError,
        ExpatError,
    ) as error:
        raise _damaged() from error


@contextmanager
def _checked_archive(path: Path) -> Iterator[zipfile.ZipFile]:
    with _zip_failures():
        archive = zipfile.ZipFile(path)
    with archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise InputError(tr("The workbook unpacks to more than {limit} MB.", limit=MAX_MEGABYTES))
        yield archive


def _format_of(path: Path) -> str:
    if read_bytes(path, MAX_BYTES, 4) == OLD_EXCEL_SIGNATURE:
        return "xls"
    with _checked_archive(path) as archive:
        for kind, part in (("xlsx", "xl/workbook.xml"), ("ods", CONTENT)):
            if part in archive.namelist():
                return kind
        if any(name.lower().endswith(_TABLE_SUFFIXES) for name in archive.namelist()):
            raise packed()
    raise _damaged()


def _packed_sheets(path: Path, report: Report) -> dict[str, PackedSheet]:
    if (sheets := packed_sheets(path, report)) is None:
        raise _damaged()
    return sheets


def _check_dimensions(path: Path, report: Report) -> None:
    """Calamine allocates a sheet's whole rectangle, so one far-off cell would end the process.

    The size that a sheet declares is often wrong; only the cells' own addresses can be trusted.
    """
    with _checked_archive(path) as archive:
        total = sum(member.file_size for member in archive.infolist()) or 1
        done = 0
        for member in archive.infolist():
            with _zip_failures():
                part = archive.open(member)
            height = width = 1
            for block in _blocks_of_whole_tags(part):
                done += len(block)
                report(done / total)
                addresses = _FILLED_CELL.findall(block)
                lines = [line for _, line in addresses] + _DISTANT_ROW.findall(block)
                height = max([height, *map(int, lines)])
                width = max(
                    [width, *(column_number(letters.decode()) for letters in {letters for letters, _ in addresses})]
                )
                _check_size(height, width)


def _check_size(height: int, width: int) -> None:
    if height > EXCEL_ROWS or height * width > MAX_SHEET_CELLS:
        raise InputError(
            tr(
                "A sheet spans {rows:,} rows and {columns:,} columns, which is too large. "
                "Delete any stray cells far from the table.",
                rows=height,
                columns=width,
            )
        )


def _blocks_of_whole_tags(part: IO[bytes]) -> Iterator[bytes]:
    rest = b""
    while True:
        with _zip_failures():
            block = part.read(SCAN_BYTES)
        if not block:
            return
        whole, bracket, rest = (rest[-SCAN_BYTES:] + block).rpartition(b">")
        yield whole + bracket


def _open(path: Path) -> "CalamineWorkbook":
    from python_calamine import CalamineWorkbook

    with _calamine_failures():
        if path.suffix == ".xlsx":  # holds no copy of the file, but trusts the extension
            return CalamineWorkbook.from_path(path)
        with path.open("rb") as file:
            return CalamineWorkbook.from_filelike(file)


def _named_sheet(names: list[str], wanted: str) -> str:
    for name in names:
        if name.casefold() == wanted.casefold():
            return name
    for number, name in enumerate(names, 1):
        if str(number) == wanted:
            return name
    raise NeedsChoice(
        tr(
            "There is no sheet “{name}”. Choose with --sheet from: {sheets}",
            name=shortened(wanted),
            sheets=listed(names),
        )
    )


def _hidden_from_calamine(path: Path, kind: str, name: str, report: Report) -> Unseen:
    if kind == "xls":
        return Unseen()
    with _checked_archive(path) as archive, _zip_failures():
        return scan_xlsx(archive, name, report) if kind == "xlsx" else OdsScan(archive, name, report).unseen


def _holds_numbers(grid: Grid) -> bool:
    head = head_of(grid.rows(ignore_progress))
    if any(sum(map(is_number, cells)) + cells.count(UNCALCULATED) >= 2 for _, cells in head):
        return True
    # Beside dates or words one column of numbers is a table, but notes hold the odd number too.
    rows = [cells for _, cells in head if any(map(is_number, cells))]
    columns = [Counter(filter(None, column)) for column in zip(*rows, strict=True)]
    return any(
        (kind := kind_of(cells)) == "dates" or (kind == "words" and are_levels(cells))
        for cells in columns
        if cells.total() > 2
    )


def _rows(sheet: "CalamineSheet | PackedSheet", decimal: str, unseen: Unseen, report: Report) -> Iterator[Row]:
    stand_ins = unseen.stand_ins
    last_line, width = (sheet.end[0] + 1, sheet.end[1] + 1) if sheet.end else (0, 0)
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True) if sheet.end else iter(())
    # To calamine a formula with no value is an empty cell, so it may lie beyond the sheet's end.
    last_line = max([last_line, *stand_ins])
    full_width = max([width, *(max(positions) + 1 for positions in stand_ins.values())])
    _check_size(last_line, full_width)
    rows_per_report = max(1, 5000 // max(1, full_width))
    for line in range(1, last_line + 1):
        if line % rows_per_report == 0:
            report(line / last_line)
        try:
            values = next(rows, [])
        except (ValueError, OverflowError) as error:  # a date outside Python's range
            raise _damaged() from error
        # Calamine leaves out empty columns on the left, but a message must give the sheet's own numbers.
        cells = [""] * (width - len(values)) + [_as_text(value, decimal) for value in values]
        cells += [""] * (full_width - width)
        for position, lines in unseen.percentages.items():
            index = position - (width - len(values))
            if line in lines and 0 <= index < len(values) and isinstance(share := values[index], float):
                cells[position] = f"{Decimal(repr(share)).scaleb(2):f}%".replace(".", decimal)  # as its CSV has it
        for position, text in stand_ins.get(line, {}).items():
            cells[position] = text
        yield line, cells


def _as_text(value: object, decimal: str) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace(".", decimal)
    return str(plain_value(value))
