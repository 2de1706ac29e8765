"""The rows of data below a header, with a count of the lines among them that are passed over."""

from collections.abc import Iterable, Iterator

from regviz.errors import InputError
from regviz.files.tables.cells import is_blank_or_rule, is_comment
from regviz.files.tables.layout import Layout, padded, trimmed
from regviz.files.tables.left_out import Skipped
from regviz.files.tables.source import Grid, NeedsChoice, Row
from regviz.language import tr
from regviz.model.samples.data import TableChoices


def data_rows(
    rows: Iterable[Row], grid: Grid, layout: Layout, choices: TableChoices, skipped: Skipped, every_column_used: bool
) -> Iterator[Row]:
    """Yields each row with one cell for each column, and refuses one whose cells cannot be placed."""
    width = len(layout.names)
    # With only spaces between cells, a short row does not show which cell it lacks.
    least = width if layout.shape.aligned_by_spaces and not every_column_used else 0
    for row in _below_header(rows, grid, layout, choices, skipped):
        line, cells = row
        if choices.hidden is None and line in grid.hidden:
            raise _hidden_question(line)
        if len(cells) == width:
            yield row
            continue
        extra = [cell for cell in cells[width:] if cell]
        if len(cells) < least or (extra and not is_comment(extra)):
            raise InputError(
                tr(
                    "Line {line} has {count} cells, but the table has {width} columns.",
                    line=line,
                    count=len(trimmed(cells)),
                    width=width,
                )
            )
        yield line, padded(cells, width)


def unchecked_rows(rows: Iterable[Row], grid: Grid, layout: Layout, choices: TableChoices) -> Iterator[Row]:
    """Yields the same rows, cut or padded to fit. Their faults are left for the reading that follows."""
    width = len(layout.names)
    for line, cells in _below_header(rows, grid, layout, choices, Skipped()):
        yield line, cells if len(cells) == width else padded(cells, width)


def _below_header(
    rows: Iterable[Row], grid: Grid, layout: Layout, choices: TableChoices, skipped: Skipped
) -> Iterator[Row]:
    width, first_line, header = len(layout.names), layout.first_line, list(layout.names)
    hidden = grid.hidden if choices.hidden == "drop" else ()
    for row in rows:
        line, cells = row
        if line < first_line:
            if 0 < layout.header_line < line and cells and is_comment(cells):
                skipped["skipped-line"] += 1
        elif line in hidden:
            skipped["hidden"] += 1
        elif len(cells) == width and cells[0].lstrip("-")[:1].isdigit():  # nearly every row
            yield row
        elif is_blank_or_rule(cells := [cell.strip() for cell in cells]):
            continue
        elif cells == header or layout.shape.is_remark(cells):
            skipped["skipped-line"] += 1
        else:
            yield line, cells


def _hidden_question(line: int) -> NeedsChoice:
    text = tr(
        "The sheet has hidden or filtered-out rows, from line {line}. "
        "Give --hidden drop to leave them out, or --hidden keep to use them.",
        line=line,
    )
    return NeedsChoice(text, usual={"hidden": "keep"})
