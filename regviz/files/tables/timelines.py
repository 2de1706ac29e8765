"""A header of years, such as "Country, 2001, 2002, 2003", which would otherwise pass for a row of data."""

import re
from itertools import pairwise

from regviz.files.tables.cells import is_comment, is_number, mostly, starts_like_number
from regviz.files.tables.source import Row

_YEAR_NAME = re.compile(r"((?:18|19|20|21)\d\d)( \[YR\d{4}\])?")  # the World Bank's DataBank adds the bracket
_LEAST_YEARS = 3
_MOST_NOTES = 10  # lines above such a header


def line_of_years(head: list[Row]) -> int | None:
    """Returns the line of a row of years with no names or numbers above them, and other values below."""
    lines, rows = [], []
    for line, cells in head:
        if not is_comment(cells):
            lines.append(line)
            rows.append(cells)
    for index, cells in enumerate(rows[:-1][: _MOST_NOTES + 1]):
        if positions := _timeline_in(cells):
            below = _cells_at(positions, rows[index + 1 :])
            are_notes_above = all(_is_note(_cells_at(positions, [row]), len(positions)) for row in rows[:index])
            if are_notes_above and not mostly(lambda cell: bool(_YEAR_NAME.fullmatch(cell)), below):
                return lines[index]
    return None


def _is_note(cells_over_years: list[str], years: int) -> bool:
    return 2 * sum(map(bool, cells_over_years)) <= years and not any(map(is_number, cells_over_years))


def _cells_at(positions: list[int], rows: list[list[str]]) -> list[str]:
    return [cells[position] for cells in rows for position in positions if position < len(cells)]


def _timeline_in(cells: list[str]) -> list[int]:
    """Returns the positions of the years, if the row has only words and a run of years."""
    found = {position: year for position, cell in enumerate(cells) if (year := _YEAR_NAME.fullmatch(cell))}
    words = [cell for position, cell in enumerate(cells) if cell and position not in found]
    if len(found) < _LEAST_YEARS or not words or any(map(starts_like_number, words)):
        return []
    steps = {abs(int(later[1]) - int(earlier[1])) for earlier, later in pairwise(found.values())}
    return list(found) if steps in ({1}, {5}, {10}) or all(year[2] for year in found.values()) else []
