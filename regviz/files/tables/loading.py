"""A whole table, and perhaps a test file, to Data."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from regviz.errors import InputError
from regviz.files.tables.coding import Reader, inputs_from, output_from, side_by_side
from regviz.files.tables.columns import Column, Selection, describe_columns, find_column, select
from regviz.files.tables.grids import open_grid
from regviz.files.tables.headers import check_header
from regviz.files.tables.layout import find_layout
from regviz.files.tables.previews import sheet_names
from regviz.files.tables.reading import read_values, readers_for
from regviz.files.tables.source import Report, TableSource, part_of, shortened
from regviz.files.tables.turning import turned_if_two_rows
from regviz.files.tables.words import WordReader
from regviz.language import tr
from regviz.model.arrays import Array
from regviz.model.jobs import ignore_progress
from regviz.model.scene.data import Data, Source, TableChoices, fingerprint

OPENING_SHARE = 0.1  # of the progress bar
NO_CHOICES = TableChoices()
CONFUSABLE_ENCODINGS = ("gb18030", "cp1252")


def load(
    source: TableSource,
    choices: TableChoices = NO_CHOICES,
    *,
    test: Path | None = None,
    report: Report = ignore_progress,
    known_as: str | None = None,
) -> Data:
    """Raises NeedsChoice where the table is ambiguous, and InputError where it is faulty.

    `known_as` is the fingerprint that a figure keeps of its table. A reading that gives it needs no questions.
    """
    if known_as is not None:
        for reading in _readings(choices):
            with suppress(InputError):
                data = _load(source, reading, test, report, wary=False)
                if data.fingerprint == known_as:
                    return data
    return _load(source, choices, test, report, wary=True)


def _readings(choices: TableChoices) -> list[TableChoices]:
    """A figure's column names are spelled in the encoding that was detected when it was made."""
    if choices.encoding or "".join([*choices.x, choices.y or "", choices.flag or ""]).isascii():
        return [choices]
    return [choices.model_copy(update={"encoding": encoding}) for encoding in (None, *CONFUSABLE_ENCODINGS)]


def _load(source: TableSource, choices: TableChoices, test: Path | None, report: Report, *, wary: bool) -> Data:
    """Unless `wary`, the table is taken at face value: what merely looks like a misreading is let through."""
    share = 1.0 if test is None else 0.7
    values, dropped, selection, readers, width = _read_main(
        source, choices, part_of(report, 0, share), wary, test is None
    )
    count, main_rows = len(selection.x), len(values)
    held_out = values[:, count + 1] == 1 if selection.flag else np.zeros(len(values), dtype=bool)
    if test is not None:
        try:
            test_report = part_of(report, share, 1)
            test_values, test_dropped = _read_test(test, choices, selection, readers, width, test_report, wary)
        except InputError as error:
            raise type(error)(tr("In the test file: {problem}", problem=error)) from None
        values = np.concatenate([values[:, : count + 1], test_values])
        held_out = np.concatenate([held_out, np.ones(len(test_values), dtype=bool)])
        dropped += test_dropped
    if held_out.all():
        raise InputError(tr("Every row is marked as a test row, which leaves none to fit. Change --flag."))
    y, y_levels = output_from(values[:, count], readers[count])
    x, x_names, x_origins = side_by_side(
        [
            each
            for index, column in enumerate(selection.x)
            for each in inputs_from(_input_name(column, count), values[:, index], readers[index], main_rows)
        ]
    )
    mask = held_out if held_out.any() else None
    report(1.0)
    return Data(
        x=x,
        y=y,
        x_names=x_names,
        y_name=selection.y.key if selection.y.name else "y",
        held_out=mask,
        source=Source(
            fingerprint=fingerprint(x, y, mask, None),
            choices=selection.as_choices(choices),
            has_test_file=test is not None,
            dropped_rows=dropped,
        ),
        y_levels=y_levels,
        x_origins=x_origins,
    )


def _input_name(column: Column, inputs: int) -> str:
    if column.name:
        return column.key
    return "x" if inputs == 1 else f"x{column.position + 1}"


def _read_main(
    source: TableSource, choices: TableChoices, report: Report, wary: bool, is_all: bool
) -> tuple[Array, int, Selection, list[Reader | None], int]:
    grid = turned_if_two_rows(open_grid(source, choices, part_of(report, 0, OPENING_SHARE), wary=wary), choices)
    layout = find_layout(grid, choices, wary=wary)
    if wary:
        check_header(layout, choices)
    report(OPENING_SHARE)
    selection = select(describe_columns(layout), choices)
    wanted = [*selection.x, selection.y]
    rows = grid.rows(part_of(report, OPENING_SHARE, 1))
    readers = readers_for(selection.x, selection.y, choices)
    values = read_values(rows, grid, layout, wanted, readers, selection.flag, choices, wary=wary, is_all=is_all)
    # Only now is it known whether a column has the same word in every row, and so is a label.
    labels = [
        index for index, reader in enumerate(readers[:-1]) if isinstance(reader, WordReader) and len(reader.words) == 1
    ]
    if choices.all_inputs and 0 < len(labels) < len(selection.x):
        values = np.delete(values, labels, axis=1)
        for index in reversed(labels):
            del wanted[index], readers[index]
        selection = replace(selection, x=tuple(wanted[:-1]))
    return *_complete_rows(values, wanted), selection, readers, len(layout.names)


def _read_test(
    path: Path,
    choices: TableChoices,
    selection: Selection,
    readers: list[Reader | None],
    width: int,
    report: Report,
    wary: bool,
) -> tuple[Array, int]:
    if choices.sheet is not None and len(sheet_names(path)) < 2:
        choices = choices.model_copy(update={"sheet": None})
    choices = selection.as_choices(choices)
    wanted = [*selection.x, selection.y]
    # The test file may or may not have the main file's preamble.
    own_header = choices.model_copy(update={"header_row": None})
    grid = open_grid(path, own_header, part_of(report, 0, OPENING_SHARE), wary=wary)
    if width == 2:
        grid = turned_if_two_rows(grid, choices)
    layout = find_layout(grid, own_header, wary=wary)
    names = {name.casefold() for name in layout.names}
    if choices.header_row and not all(column.name.casefold() in names for column in wanted):
        layout = find_layout(grid, choices, wary=wary)
    if wary:
        check_header(layout, choices)
    columns = describe_columns(layout)
    twins = [_twin(column, columns, width) for column in wanted]
    rows = grid.rows(part_of(report, OPENING_SHARE, 1))
    return _complete_rows(read_values(rows, grid, layout, twins, readers, None, choices, wary=wary), twins)


def _twin(column: Column, columns: Sequence[Column], width: int) -> Column:
    """A column with no name is matched by position, which is safe only between tables of one width."""
    if not column.name and len(columns) == width:
        return columns[column.position]
    twin = find_column(columns, column.key) if column.name else None
    if twin is None or twin.name.casefold() != column.name.casefold():
        raise InputError(tr("No column matches “{name}” of the main table.", name=shortened(column.key)))
    return twin


def _complete_rows(values: Array, columns: Sequence[Column]) -> tuple[Array, int]:
    """The rows with no missing value, and how many others there were."""
    present = ~np.isnan(values)
    for index, column in enumerate(columns):
        if not present[:, index].any():
            raise InputError(tr("The column “{name}” has no values.", name=shortened(column.key)))
    complete = present.all(axis=1)
    if not complete.any():
        raise InputError(tr("No row has a value in every chosen column."))
    dropped = int((~complete).sum())
    return values[complete] if dropped else values, dropped
