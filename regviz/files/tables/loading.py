"""A whole table, and perhaps a test file, to Data."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from regviz.errors import InputError
from regviz.files.disk import read_bytes, size_of
from regviz.files.tables.coding import Input, Reader, inputs_from, output_from, side_by_side
from regviz.files.tables.columns import Column, describe_columns
from regviz.files.tables.grids import open_grid, with_marks
from regviz.files.tables.headers import check_header
from regviz.files.tables.held_out_file import read_test_file
from regviz.files.tables.layout import find_layout
from regviz.files.tables.left_out import Skipped, account
from regviz.files.tables.reading import TableReader, readers_for
from regviz.files.tables.roles import Roles, assign_roles
from regviz.files.tables.rows import unchecked_rows
from regviz.files.tables.source import MAX_BYTES, NeedsChoice, Report, TableSource, listed, part_of, shortened
from regviz.files.tables.troubles import as_one
from regviz.files.tables.turning import turned_if_two_rows
from regviz.files.tables.words import ClassReader
from regviz.files.tables.workbook import is_workbook
from regviz.language import tr
from regviz.model.arrays import Array
from regviz.model.jobs import ignore_progress
from regviz.model.samples.data import Data, Source, TableChoices, fingerprint

OPENED, SURVEYED = 0.1, 0.2  # on the progress bar
NO_CHOICES = TableChoices()
CONFUSABLE_ENCODINGS = ("utf-8", "gb18030", "cp1252")


@dataclass
class _Table:
    """Rows as their readers gave them: a column for each input, the output's, and then 1 for a held-out row."""

    values: Array
    roles: Roles
    readers: list[Reader | None]
    skipped: Skipped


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
    for reading, wary in _readings(source, choices) if known_as is not None else ():
        with suppress(InputError):
            data = _load(source, reading, test, report, wary=wary)
            if data.fingerprint == known_as:
                return data
    return _load(source, choices, test, report, wary=True)


def load_unasked(source: TableSource, choices: TableChoices, *, test: Path | None = None) -> Data:
    """Loads a lesson's table. Nobody is there to ask, so a question that has a usual answer gets that."""
    try:
        return load(source, choices, test=test)
    except NeedsChoice as question:
        answered = choices.model_copy(update=question.usual)
        if answered == choices:
            raise
    return load_unasked(source, answered, test=test)


def _readings(source: TableSource, choices: TableChoices) -> list[tuple[TableChoices, bool]]:
    """An older regviz may have taken the table at face value, or detected another encoding."""
    is_detected = isinstance(source, Path) and not (
        choices.encoding or is_workbook(source) or read_bytes(source, MAX_BYTES).isascii()
    )
    encodings = CONFUSABLE_ENCODINGS if is_detected else ()
    others = [choices.model_copy(update={"encoding": encoding}) for encoding in encodings]
    return [(reading, wary) for reading in (choices, *others) for wary in (True, False)]


def _load(source: TableSource, choices: TableChoices, test: Path | None, report: Report, *, wary: bool) -> Data:
    """Unless `wary`, the table is taken at face value: what merely looks like a misreading is let through."""
    share = 1.0 if test is None else 0.7
    table = _read_main(source, choices, part_of(report, 0, share), wary, test is None)
    table.values = _in_chosen_classes(table.values, table)
    if choices.all_inputs:
        _set_aside_constants(table)
    roles = table.roles
    assert roles.y is not None
    gaps = Counter[Column]()
    values, dropped = _complete_rows(table.values, roles, gaps)
    main_rows = len(values)
    if test is not None:
        try:
            test_values, skipped = read_test_file(test, choices, roles, table.readers, part_of(report, share, 1), wary)
            test_values, test_dropped = _complete_rows(_in_chosen_classes(test_values, table), roles, gaps)
        except InputError as error:
            text = tr("In the test file: {problem}", problem=error)
            raise (NeedsChoice(text, error.usual) if isinstance(error, NeedsChoice) else InputError(text)) from None
        values = np.concatenate([values, test_values])
        dropped += test_dropped
        table.skipped += skipped
    held_out = values[:, -1] == 1
    if held_out.all():
        raise InputError(tr("Every row is marked as a test row, which leaves none to fit. Change --flag."))
    y, y_levels = output_from(values[:, -2], table.readers[-1])
    x, x_names, x_origins = side_by_side(_coded_inputs(values, table, main_rows))
    mask = held_out if held_out.any() else None
    report(1.0)
    return Data(
        x=x,
        y=y,
        x_names=x_names,
        y_name=roles.y.key if roles.y.name else "y",
        held_out=mask,
        source=Source(
            fingerprint=fingerprint(x, y, mask, None),
            choices=roles.as_choices(choices),
            has_test_file=test is not None,
            file_sizes=tuple(size_of(file) for file in (source, test) if file) if isinstance(source, Path) else (),
            dropped_rows=dropped,
        ),
        y_levels=y_levels,
        x_origins=x_origins,
        left_out=account(roles, choices, gaps, table.skipped),
    )


def _read_main(source: TableSource, choices: TableChoices, report: Report, wary: bool, is_all: bool) -> _Table:
    grid = with_marks(open_grid(source, choices, part_of(report, 0, OPENED), wary=wary), choices.missing)
    grid = turned_if_two_rows(grid, choices)
    layout = find_layout(grid, choices, wary=wary)
    if wary:
        check_header(layout, choices)
    report(OPENED)
    rows = unchecked_rows(grid.rows(part_of(report, OPENED, SURVEYED)), grid, layout, choices)
    roles = assign_roles(describe_columns(rows, grid, layout, choices), choices)
    if roles.question:
        raise roles.question
    readers = readers_for(roles, choices, wary=wary)
    reader = TableReader(grid, layout, roles, readers, choices, wary=wary)
    values = reader.read(grid.rows(part_of(report, SURVEYED, 1)), is_all=is_all)
    return _Table(values, roles, readers, reader.skipped)


def _in_chosen_classes(values: Array, table: _Table) -> Array:
    if not isinstance(reader := table.readers[-1], ClassReader):
        return values
    are_others = reader.in_other_classes(values[:, -2])
    table.skipped["other-class"] += int(are_others.sum())
    return values[~are_others] if are_others.any() else values


def _set_aside_constants(table: _Table) -> None:
    """Sets aside the inputs that do not vary over the complete rows.

    One with gaps goes first and alone, because that brings back rows over which the others may vary.
    """
    while len(table.roles.x) > 1:
        are_gaps = np.isnan(table.values)
        is_complete = ~np.asarray(are_gaps.any(axis=1))
        if not is_complete.any():
            return
        first = table.values[is_complete.argmax()]
        varies = ((table.values != first) & is_complete[:, None]).any(axis=0)[:-2]
        if varies.all() or not varies.any():
            return
        index = int(np.where(varies, -1, are_gaps[:, :-2].sum(axis=0)).argmax())
        table.values = np.delete(table.values, index, axis=1)
        table.roles = table.roles.without_constant(table.roles.x[index])
        del table.readers[index]


def _complete_rows(values: Array, roles: Roles, gaps: Counter[Column]) -> tuple[Array, int]:
    """Returns the rows with no missing value, and how many others there were. It adds each column's to `gaps`."""
    are_gaps = np.isnan(values)
    counts = zip((*roles.x, roles.y, roles.flag), are_gaps.sum(axis=0).tolist(), strict=True)
    own_gaps = Counter({column: count for column, count in counts if column is not None and (count or not len(values))})
    if empty := [column for column, count in own_gaps.items() if count == len(values)]:
        raise as_one(InputError(tr("The column “{name}” has no values.", name=shortened(each.key))) for each in empty)
    is_incomplete = are_gaps.any(axis=1)
    if is_incomplete.all():
        worst = listed((f"{shortened(column.key, 25)} ({count:,})" for column, count in own_gaps.most_common()), 10)
        raise InputError(tr("No row has a value in every chosen column. These have gaps: {columns}", columns=worst))
    gaps.update(own_gaps)
    return values[~is_incomplete] if own_gaps else values, int(is_incomplete.sum())


def _coded_inputs(values: Array, table: _Table, main_rows: int) -> Sequence[list[Input]]:
    columns, coded, faults = table.roles.x, [], []
    for index, column in enumerate(columns):
        name = column.key if column.name else "x" if len(columns) == 1 else f"x{column.position + 1}"
        try:
            coded.append(inputs_from(name, values[:, index], table.readers[index], main_rows))
        except InputError as fault:
            faults.append(fault)
    if faults:
        raise as_one(faults)
    return coded
