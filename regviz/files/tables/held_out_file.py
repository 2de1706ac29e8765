"""A test file's rows, read by the readers of the main table."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from regviz.errors import InputError
from regviz.files.tables.coding import Reader
from regviz.files.tables.columns import Column, describe_columns, find_column
from regviz.files.tables.grids import open_grid, with_marks
from regviz.files.tables.headers import check_header
from regviz.files.tables.layout import find_layout
from regviz.files.tables.left_out import Skipped
from regviz.files.tables.previews import sheet_names
from regviz.files.tables.reading import TableReader
from regviz.files.tables.roles import Roles
from regviz.files.tables.source import Report, listed, part_of, shortened
from regviz.files.tables.turning import turned_if_two_rows
from regviz.language import tr
from regviz.model.arrays import Array
from regviz.model.samples.data import TableChoices

_OPENED = 0.1  # on the progress bar


def read_test_file(
    path: Path, choices: TableChoices, roles: Roles, readers: list[Reader | None], report: Report, wary: bool
) -> tuple[Array, Skipped]:
    """Returns its rows in the main table's columns, all held out, and a count of the lines passed over."""
    assert roles.y is not None
    if choices.sheet is not None and len(sheet_names(path)) < 2:
        choices = choices.model_copy(update={"sheet": None})
    named = roles.as_choices(choices)
    # The test file may or may not have the main file's preamble.
    own_header = named.model_copy(update={"header_row": None})
    grid = with_marks(open_grid(path, own_header, part_of(report, 0, _OPENED), wary=wary), choices.missing)
    if len(roles.columns) == 2:
        grid = turned_if_two_rows(grid, named)
    layout = find_layout(grid, own_header, wary=wary)
    names = {name.casefold() for name in layout.names}
    if choices.header_row and not all(column.name.casefold() in names for column in roles.x):
        layout = find_layout(grid, named, wary=wary)
    if wary:
        check_header(layout, named)
    twins = _twins(roles, describe_columns(layout.sample, grid, layout))
    reader = TableReader(grid, layout, twins, readers, choices, wary=wary)
    values = reader.read(grid.rows(part_of(report, _OPENED, 1)))
    values[:, -1] = 1
    return values, reader.skipped


def _twins(roles: Roles, columns: Sequence[Column]) -> Roles:
    """Returns the roles of the main table, given to the matching columns of the test file."""
    assert roles.y is not None
    width = len(roles.columns)
    inputs = [_twin(column, columns, width) for column in roles.x]
    output = _twin(roles.y, columns, width)
    lacking = [column.key for column, twin in zip(roles.x, inputs, strict=True) if twin is None]
    if lacking and (roles.y.name or len(columns) != width - 1):
        raise InputError(tr("No column matches “{name}” of the main table.", name=listed(lacking, 10)))
    if output is None:
        raise InputError(
            tr(
                "There is no column “{name}”, and a test file needs outputs to measure the error. "
                "To hold out some of the main table's rows instead, give --test-share 0.2.",
                name=shortened(roles.y.key),
            )
        )
    return Roles(tuple(columns), {}, tuple(filter(None, inputs)), output)


def _twin(column: Column, columns: Sequence[Column], width: int) -> Column | None:
    """A column with no name is matched by position, which is safe only between tables of one width."""
    if column.name:
        twin = find_column(columns, column.key)
        if twin is None or twin.name.casefold() != column.name.casefold():
            return None
    elif len(columns) == width:
        twin = columns[column.position]
    else:
        return None
    return replace(twin, kind=column.kind, missing=column.missing)
