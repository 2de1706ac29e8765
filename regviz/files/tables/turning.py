"""A table of just two long rows, x and y, turned on its side."""

from itertools import zip_longest

from regviz.errors import InputError
from regviz.files.tables.cells import is_comment, is_number, is_value
from regviz.files.tables.source import SPACES, Grid, head_of
from regviz.language import tr
from regviz.model.jobs import ignore_progress
from regviz.model.samples.data import TableChoices

LEAST_CELLS = 4
_MOST_TITLES = 5


def turned_if_two_rows(grid: Grid, choices: TableChoices) -> Grid:
    """A header, or the choice of one or of a third column, shows that the columns are meant as they are."""
    if choices.header_row is not None or grid.merges or grid.header_line or grid.hidden:
        return grid
    head = [row for row in head_of(grid.rows(ignore_progress)) if not is_comment(row[1])]
    if not 2 <= len(head) <= 2 + _MOST_TITLES:
        return grid
    *titles, (upper_line, upper), (lower_line, lower) = head
    points = [list(pair) for pair in zip_longest(upper, lower, fillvalue="") if any(pair)]
    is_long = len(points) >= LEAST_CELLS and all(
        2 * sum(map(is_value, cells)) > len(points) for cells in (upper, lower)
    )
    if not is_long or any(_may_be_a_row(cells, len(points)) for _, cells in titles):
        return grid
    known = {"1", "2", *(cell.casefold() for cell in points[0] if not is_value(cell))}
    if any(name and name.casefold() not in known for name in (*choices.x, *choices.skip, choices.y)):
        return grid
    if len(upper) != len(lower) and grid.separator == SPACES:  # which value is lacking cannot be seen
        raise InputError(
            tr("Lines {upper} and {lower} would be x and y, but differ in length.", upper=upper_line, lower=lower_line)
        )
    return Grid(lambda _: enumerate(points, 1), grid.separator, grid.sheet, turned_lines=(upper_line, lower_line))


def _may_be_a_row(cells: list[str], width: int) -> bool:
    return sum(map(bool, cells)) >= width - 1 or sum(map(is_number, cells)) > 1
