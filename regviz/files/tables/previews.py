"""The start of a table as it would be read, for the user to check and correct."""

from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from regviz.errors import InputError
from regviz.files.tables.columns import Column, describe_columns, find_column
from regviz.files.tables.grids import open_grid, with_marks
from regviz.files.tables.headers import check_header
from regviz.files.tables.layout import Layout, find_layout
from regviz.files.tables.reading import TableReader, readers_for
from regviz.files.tables.roles import Roles, assign_roles
from regviz.files.tables.rows import unchecked_rows
from regviz.files.tables.source import Grid, Pasted, Report, Row, TableSource, head_of
from regviz.files.tables.turning import turned_if_two_rows
from regviz.files.tables.workbook import is_workbook, workbook_sheets
from regviz.model.jobs import ignore_progress
from regviz.model.samples.data import TableChoices

PREAMBLE_LINES = 100
SURVEYED_CELLS = 500_000


@dataclass(frozen=True)
class Preview:
    choices: TableChoices  # with as much resolved as could be
    rows: tuple[Row, ...] = ()  # with the preamble, if any
    columns: tuple[Column, ...] = ()  # as they are found, before any is declared a category
    roles: Roles = field(default_factory=lambda: Roles((), {}))
    header_line: int = 0
    first_line: int = 0
    problem: str = ""  # why the first rows do not load with these choices
    doubts_header: bool = False
    rows_read: int = 0
    incomplete_rows: int = 0  # those of them that lack a value in a chosen column


def sheet_names(source: TableSource, report: Report = ignore_progress) -> list[str]:
    """Returns no names unless the source is a workbook."""
    if isinstance(source, Pasted) or not is_workbook(source):
        return []
    return workbook_sheets(source, report)


def preview(source: TableSource, choices: TableChoices) -> Preview:
    return Previewer(source).preview(choices)


class Previewer:
    """Previews one source again and again. It keeps the grid, as a sheet can only be read whole.

    With `surveys_all`, the roles and the classes come from every row, which takes as long as loading.
    """

    def __init__(self, source: TableSource, *, surveys_all: bool = False) -> None:
        self._source, self._surveys_all = source, surveys_all
        self._grid: tuple[object, Grid] | None = None
        self._columns: tuple[object, tuple[Column, ...]] | None = None

    def preview(self, choices: TableChoices) -> Preview:
        """Never raises InputError: the fault is in `problem`, beside whatever was read until then."""
        rows: list[Row] = []
        try:
            grid = turned_if_two_rows(with_marks(self._open(choices), choices.missing), choices)
            rows = head_of(grid.rows(ignore_progress))
            layout = find_layout(grid, choices)
            if layout.header_line:  # show a header far down the file, too
                rows = head_of(grid.rows(ignore_progress), layout.header_line - PREAMBLE_LINES)
            columns = self._survey(grid, layout, choices)
        except InputError as error:
            return Preview(choices, tuple(rows), problem=str(error))
        choices = _with_known_columns(choices.model_copy(update={"sheet": grid.sheet}), columns)
        roles = assign_roles(columns, choices)
        if roles.flag:
            choices = choices.model_copy(update={"flag": roles.flag.key})
        start = Preview(choices, tuple(rows), columns, roles, layout.header_line, layout.first_line)
        try:
            check_header(layout, choices)
        except InputError as doubt:  # it comes first, because the columns depend on it
            return replace(start, problem=str(doubt), doubts_header=True)
        if roles.question:
            return replace(start, problem=str(roles.question))
        start = replace(start, choices=roles.as_choices(choices))
        try:
            values = TableReader(grid, layout, roles, readers_for(roles, choices), choices).read(rows)
        except InputError as error:
            return replace(start, problem=str(error))
        return replace(start, rows_read=len(values), incomplete_rows=int(np.isnan(values).any(axis=1).sum()))

    def _open(self, choices: TableChoices) -> Grid:
        key = choices.sheet, choices.header_row, choices.encoding, choices.decimal
        if self._grid is None or key != self._grid[0]:
            self._grid = key, open_grid(self._source, choices, ignore_progress, start_only=not self._surveys_all)
            self._columns = None
        return self._grid[1]

    def _survey(self, grid: Grid, layout: Layout, choices: TableChoices) -> tuple[Column, ...]:
        key = layout, choices.missing, choices.hidden
        if self._columns is None or key != self._columns[0]:
            rows = unchecked_rows(grid.rows(ignore_progress), grid, layout, choices)
            most = None if self._surveys_all else max(SURVEYED_CELLS // len(layout.names), len(layout.sample))
            self._columns = key, describe_columns(islice(rows, most), grid, layout)
        return self._columns[1]


def _with_known_columns(choices: TableChoices, columns: tuple[Column, ...]) -> TableChoices:
    """Forgets the choices that name no column, as after a change of sheet."""

    def key(name: str | None) -> str | None:
        column = find_column(columns, name) if name else None
        return column.key if column else None

    lists = {name: tuple(filter(None, map(key, getattr(choices, name)))) for name in ("x", "skip", "category")}
    return choices.model_copy(update={**lists, "y": key(choices.y), "flag": choices.flag and key(choices.flag)})
