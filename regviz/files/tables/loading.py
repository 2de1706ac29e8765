"""A whole table, and perhaps a test file, to Data."""

from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from regviz.errors import InputError
from regviz.files.tables.columns import Column, Selection, describe_columns, find_column, select
from regviz.files.tables.grids import open_grid
from regviz.files.tables.layout import Layout, data_rows, find_layout
from regviz.files.tables.previews import sheet_names
from regviz.files.tables.source import (
    Report,
    Row,
    TableSource,
    part_of,
    shortened,
    too_many_rows,
)
from regviz.files.tables.values import NumberReader, read_flags
from regviz.language import tr
from regviz.model.arrays import Array
from regviz.model.data import MAX_ROWS, Data, Source, TableChoices, fingerprint
from regviz.model.work import ignore_progress

BATCH_CELLS = 4000
OPENING_SHARE = 0.1  # of the progress bar
NO_CHOICES = TableChoices()


def load(
    source: TableSource,
    choices: TableChoices = NO_CHOICES,
    *,
    test: Path | None = None,
    report: Report = ignore_progress,
) -> Data:
    """Raises NeedsChoice where the table is ambiguous, and InputError where it is faulty."""
    share = 1.0 if test is None else 0.7
    values, dropped, selection, width = _read_main(source, choices, part_of(report, 0, share))
    inputs = len(selection.x)
    held_out = values[:, inputs + 1] == 1 if selection.flag else np.zeros(len(values), dtype=bool)
    if test is not None:
        try:
            test_values, test_dropped = _read_test(test, choices, selection, width, part_of(report, share, 1))
        except InputError as error:
            raise type(error)(tr("In the test file: {problem}", problem=error)) from None
        values = np.concatenate([values[:, : inputs + 1], test_values])
        held_out = np.concatenate([held_out, np.ones(len(test_values), dtype=bool)])
        dropped += test_dropped
    if held_out.all():
        raise InputError(tr("Every row is marked as a test row, which leaves none to fit. Change --flag."))
    x, y = values[:, :inputs].copy(), values[:, inputs].copy()
    mask = held_out if held_out.any() else None
    report(1.0)
    return Data(
        x=x,
        y=y,
        x_names=tuple(_input_name(column, inputs) for column in selection.x),
        y_name=selection.y.key if selection.y.name else "y",
        held_out=mask,
        source=Source(
            fingerprint=fingerprint(x, y, mask, None),
            choices=selection.as_choices(choices),
            has_test_file=test is not None,
            dropped_rows=dropped,
        ),
    )


def _input_name(column: Column, inputs: int) -> str:
    if column.name:
        return column.key
    return "x" if inputs == 1 else f"x{column.position + 1}"


def _read_main(source: TableSource, choices: TableChoices, report: Report) -> tuple[Array, int, Selection, int]:
    grid = open_grid(source, choices, part_of(report, 0, OPENING_SHARE))
    layout = find_layout(grid, choices)
    report(OPENING_SHARE)
    selection = select(describe_columns(layout), choices)
    rows = grid.rows(part_of(report, OPENING_SHARE, 1))
    values, dropped = _read_rows(rows, layout, [*selection.x, selection.y], selection.flag, choices)
    return values, dropped, selection, len(layout.names)


def _read_test(
    path: Path, choices: TableChoices, selection: Selection, width: int, report: Report
) -> tuple[Array, int]:
    if choices.sheet is not None and len(sheet_names(path)) < 2:
        choices = choices.model_copy(update={"sheet": None})
    choices = selection.as_choices(choices)
    wanted = [*selection.x, selection.y]
    # The test file may or may not have the main file's preamble.
    own_header = choices.model_copy(update={"header_row": None})
    grid = open_grid(path, own_header, part_of(report, 0, OPENING_SHARE))
    layout = find_layout(grid, own_header)
    names = {name.casefold() for name in layout.names}
    if choices.header_row and not all(column.name.casefold() in names for column in wanted):
        layout = find_layout(grid, choices)
    columns = describe_columns(layout)
    twins = [_twin(column, columns, width) for column in wanted]
    return _read_rows(grid.rows(part_of(report, OPENING_SHARE, 1)), layout, twins, None, choices)


def _twin(column: Column, columns: Sequence[Column], width: int) -> Column:
    """A column with no name is matched by position, which is safe only between tables of one width."""
    if not column.name and len(columns) == width:
        return columns[column.position]
    twin = find_column(columns, column.key) if column.name else None
    if twin is None or twin.name.casefold() != column.name.casefold():
        raise InputError(tr("No column matches “{name}” of the main table.", name=shortened(column.key)))
    return twin


def _read_rows(
    rows: Iterable[Row], layout: Layout, columns: Sequence[Column], flag: Column | None, choices: TableChoices
) -> tuple[Array, int]:
    """The complete rows of `columns` and `flag`, and how many others there were."""
    width = len(layout.names)
    body = data_rows(rows, layout, every_column_used=len(columns) + bool(flag) == width)
    reader = NumberReader(choices.decimal, layout)
    blocks = []
    count = 0
    has_values = np.zeros(len(columns) + bool(flag), dtype=bool)
    while batch := list(islice(body, max(20, BATCH_CELLS // width))):
        count += len(batch)
        if count > MAX_ROWS:
            raise too_many_rows()
        values = [reader.read(batch, column) for column in columns]
        block = np.column_stack([*values, read_flags(batch, flag)] if flag else values)
        present = ~np.isnan(block)
        has_values |= present.any(axis=0)
        blocks.append(block[present.all(axis=1)])
    reader.finish()
    for column, has_value in zip(columns, has_values, strict=False):
        if not has_value:
            raise InputError(tr("The column “{name}” has no values.", name=shortened(column.key)))
    kept = sum(map(len, blocks))
    if not kept:
        raise InputError(tr("No row has a value in every chosen column."))
    return np.concatenate(blocks), count - kept
