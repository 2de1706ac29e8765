"""Any source to a grid. A file's content decides how it is read, not its extension."""

from regviz.files.disk import read_bytes
from regviz.files.tables.source import MAX_BYTES, Grid, Pasted, Report, TableSource, too_large
from regviz.files.tables.text import decode, text_grid
from regviz.files.tables.workbook import is_workbook, workbook_grid
from regviz.model.scene.data import TableChoices

START_BYTES = 1_000_000


def open_grid(
    source: TableSource, choices: TableChoices, report: Report, *, start_only: bool = False, wary: bool = True
) -> Grid:
    report(0.0)
    if isinstance(source, Pasted):
        if len(source.text) > MAX_BYTES:
            raise too_large()
        return text_grid(source.text, choices.header_row)
    if is_workbook(source):
        return workbook_grid(source, choices, report, wary=wary)
    content = read_bytes(source, MAX_BYTES, START_BYTES if start_only else None)
    text = decode(_whole_lines(content) if start_only else content, choices.encoding)
    report(0.5)
    return text_grid(text, choices.header_row)


def _whole_lines(start: bytes) -> bytes:
    """Half a character at the end would make the right encoding look wrong."""
    if len(start) < START_BYTES:
        return start
    end = max(start.rfind(b"\n", 0, -1), start.rfind(b"\r", 0, -1)) + 1 or len(start)
    inside_utf16_line_end = end % 2 == 1 and start[end] == 0
    return start[: end + inside_utf16_line_end]
