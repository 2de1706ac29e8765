"""The start of a table as it would be read, for the user to check and correct."""

from dataclasses import dataclass

from regviz.errors import InputError
from regviz.files.tables.columns import Column, describe_columns, find_column, flag_column, select
from regviz.files.tables.grids import open_grid
from regviz.files.tables.headers import check_header
from regviz.files.tables.layout import find_layout
from regviz.files.tables.reading import read_values, readers_for
from regviz.files.tables.source import Grid, Pasted, Report, Row, TableSource, head_of
from regviz.files.tables.turning import turned_if_two_rows
from regviz.files.tables.words import WordReader
from regviz.files.tables.workbook import is_workbook, workbook_sheets
from regviz.model.jobs import ignore_progress
from regviz.model.scene.data import TableChoices

PREAMBLE_LINES = 100


@dataclass(frozen=True)
class Preview:
    choices: TableChoices  # with as much resolved as could be
    rows: tuple[Row, ...] = ()  # with the preamble, if any
    columns: tuple[Column, ...] = ()
    header_line: int = 0
    first_line: int = 0
    problem: str = ""  # why the first rows do not load with these choices
    doubts_header: bool = False


def sheet_names(source: TableSource, report: Report = ignore_progress) -> list[str]:
    """Empty unless the source is a workbook."""
    if isinstance(source, Pasted) or not is_workbook(source):
        return []
    return workbook_sheets(source, report)


def preview(source: TableSource, choices: TableChoices) -> Preview:
    return Previewer(source).preview(choices)


class Previewer:
    """Previews one source again and again. It keeps the grid, as a sheet can only be read whole."""

    def __init__(self, source: TableSource) -> None:
        self._source = source
        self._grid: Grid | None = None
        self._grid_choices = TableChoices()

    def preview(self, choices: TableChoices) -> Preview:
        """Never raises InputError: the fault is in `problem`, beside whatever was read until then."""
        rows: list[Row] = []
        try:
            grid = turned_if_two_rows(self._open(choices), choices)
            rows = head_of(grid.rows(ignore_progress))
            layout = find_layout(grid, choices)
        except InputError as error:
            return Preview(choices, tuple(rows), problem=str(error))
        if layout.header_line:  # show a header far down the file, too
            rows = head_of(grid.rows(ignore_progress), layout.header_line - PREAMBLE_LINES)
        columns = describe_columns(layout)
        doubt = ""  # about the header, which comes first because the columns depend on it
        try:
            check_header(layout, choices)
        except InputError as error:
            doubt = str(error)
        choices = _with_known_columns(choices.model_copy(update={"sheet": grid.sheet}), columns)
        problem = ""
        try:
            if flag := flag_column(columns, choices):
                choices = choices.model_copy(update={"flag": flag.key})
            selection = select(columns, choices)
            if not doubt:  # names that the user did not choose must not seem to settle it
                choices = selection.as_choices(choices)
            readers = readers_for(selection.x, selection.y, choices)
            read_values(rows, grid, layout, [*selection.x, selection.y], readers, selection.flag, choices)
            if isinstance(output := readers[-1], WordReader) and len(output.words) > 2:
                raise output.no_output()
        except InputError as error:
            problem = str(error)
        return Preview(
            choices, tuple(rows), columns, layout.header_line, layout.first_line, doubt or problem, bool(doubt)
        )

    def _open(self, choices: TableChoices) -> Grid:
        choices = TableChoices(**choices.model_dump(include={"sheet", "header_row", "encoding", "decimal"}))
        if self._grid is None or choices != self._grid_choices:
            self._grid = open_grid(self._source, choices, ignore_progress, start_only=True)
            self._grid_choices = choices
        return self._grid


def _with_known_columns(choices: TableChoices, columns: tuple[Column, ...]) -> TableChoices:
    """Forget choices that name no column, as after a change of sheet."""

    def key(name: str | None) -> str | None:
        column = find_column(columns, name) if name else None
        return column.key if column else None

    lists = {name: tuple(filter(None, map(key, getattr(choices, name)))) for name in ("x", "skip")}
    return choices.model_copy(update={**lists, "y": key(choices.y), "flag": choices.flag and key(choices.flag)})
