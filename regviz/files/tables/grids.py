"""Any source to a grid. A file's content decides how it is read, not its extension."""

from collections.abc import Iterator, Sequence

from regviz.files.disk import read_bytes
from regviz.files.tables.cells import MARKED, is_number
from regviz.files.tables.other_formats import refuse_other_formats
from regviz.files.tables.source import MAX_BYTES, Grid, Pasted, Report, Row, TableSource, too_large
from regviz.files.tables.text import decode, text_grid
from regviz.files.tables.workbook import is_workbook, workbook_grid
from regviz.model.samples.data import TableChoices

START_BYTES = 1_000_000
_MOST_DECIMALS = 10


def open_grid(
    source: TableSource, choices: TableChoices, report: Report, *, start_only: bool = False, wary: bool = True
) -> Grid:
    report(0.0)
    if isinstance(source, Pasted):
        if len(source.text) > MAX_BYTES:
            raise too_large()
        return text_grid(source.text, choices.header_row, wary=wary)
    if is_workbook(source):
        return workbook_grid(source, choices, report, wary=wary)
    refuse_other_formats(source)
    content = read_bytes(source, MAX_BYTES, START_BYTES if start_only else None)
    text = decode(_whole_lines(content) if start_only else content, choices.encoding)
    report(0.5)
    return text_grid(text, choices.header_row, wary=wary)


def with_marks(grid: Grid, marks: Sequence[str]) -> Grid:
    """Returns the grid with each of the user's marks of a missing value replaced by one that every reader knows."""
    if not marks:
        return grid
    spellings = {spelling for mark in marks for spelling in _spellings(mark.strip())}

    def rows(report: Report) -> Iterator[Row]:
        for line, cells in grid.rows(report):
            yield line, [MARKED if cell.strip() in spellings else cell for cell in cells]

    return grid._replace(rows=rows)


def _spellings(mark: str) -> set[str]:
    """The mark −999 is also written −999.0 and −999,00."""
    if not is_number(mark):
        return {mark} if mark else set()
    whole, _, decimals = mark.replace("−", "-").partition(".")
    decimals = decimals.rstrip("0")
    longer = {f"{whole}{point}{decimals}{'0' * zeros}" for point in ".," for zeros in range(_MOST_DECIMALS)}
    longer.discard(f"{whole},000")  # it may be a thousand times the mark
    if not decimals:
        longer.add(whole)
    return {mark, *longer, *(spelling.replace("-", "−") for spelling in longer)}


def _whole_lines(start: bytes) -> bytes:
    """A preview must not end in half a row, or half a character."""
    if len(start) < START_BYTES:
        return start
    end = max(start.rfind(b"\n", 0, -1), start.rfind(b"\r", 0, -1)) + 1 or len(start)
    inside_utf16_line_end = end % 2 == 1 and start[end] == 0
    return start[: end + inside_utf16_line_end]
