"""Where the header and the data are in a grid.

The rows of numbers are found first, and the header is sought upwards from them. A row that may be
mistyped data is kept as data, so that it is reported rather than lost.
"""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import compress

from regviz.errors import InputError
from regviz.files.tables.cells import (
    DOTS,
    MISSING,
    UNCALCULATED,
    is_blank_or_rule,
    is_comment,
    is_number,
    is_unit,
    is_value,
    mostly,
    stands_for_number,
    starts_like_number,
)
from regviz.files.tables.date_forms import is_date
from regviz.files.tables.source import SPACES, Grid, NeedsChoice, Row, head_of
from regviz.files.tables.timelines import line_of_years
from regviz.files.tables.xlsx import uncalculated
from regviz.language import tr
from regviz.model.jobs import ignore_progress
from regviz.model.samples.data import TableChoices


@dataclass(frozen=True)
class Shape:
    """What the typical row of data looks like."""

    width: int
    number_columns: tuple[int, ...]
    date_columns: tuple[int, ...]
    may_have_row_names: bool
    aligned_by_spaces: bool  # such a table cannot show an empty cell
    levels: frozenset[tuple[int, str]] = frozenset()  # the words that recur, each with its column
    has_other_comments: bool = True  # whether a row that starts with % or // is a comment even if it fits
    missing: frozenset[str] = MISSING

    @property
    def has_only_words(self) -> bool:
        return not (self.number_columns or self.date_columns)

    def levels_in(self, cells: list[str]) -> int:
        """Returns how many of the row's cells recur in their columns."""
        return sum((column, cell) in self.levels for column, cell in enumerate(cells))

    def number_cells(self, cells: list[str]) -> list[str]:
        return [cells[column] if column < len(cells) else "" for column in self.number_columns]

    def fits(self, cells: list[str]) -> bool:
        if self.has_only_words:
            categories = {column for column, _ in self.levels}
            return len(cells) >= self.width >= len(trimmed(cells)) and 2 * self.levels_in(cells) > len(categories)
        values = self.number_cells(cells)
        return (
            len(cells) >= self.width >= len(trimmed(cells)) >= 2
            and (any(map(is_number, values)) if values else any(is_date(cells[column]) for column in self.date_columns))
            and all(value in self.missing or is_number(value) for value in values)
            and (
                len(values) > 1
                or all(cells[column] in self.missing or is_date(cells[column]) for column in self.date_columns)
            )
        )

    def is_remark(self, cells: list[str]) -> bool:
        """A first column of labels may hold "#12" or "% fat", which are not comments."""
        if not is_comment(cells):
            return is_blank_or_rule(cells)
        may_be_label = cells[0][1:2].isalnum() or not (cells[0].startswith("#") or self.has_other_comments)
        return is_blank_or_rule(cells) or not (may_be_label and 0 not in self.number_columns and self.fits(cells))

    def may_be_data(self, cells: list[str]) -> bool:
        if self.has_only_words:
            return self.fits(cells)
        values = [value for value in self.number_cells(cells) if value]
        if self.aligned_by_spaces and len(cells) != self.width:  # its cells belong to no column
            return sum(map(is_number, cells)) >= 2 or all(map(_is_mistyped_number, cells))
        if len(self.number_columns) == 1 and self.date_columns and cells[0].endswith((":", "：")):  # "Count:, 6"
            return False
        if any(is_number(value) or value in self.missing for value in values):
            return True
        if (
            len(self.number_columns) <= 1
            and len(cells) >= self.width
            and any(is_date(cells[column]) for column in self.date_columns)
        ):
            return True
        if not values:  # it may be a row whose numbers are all missing
            return all(not cell or (column, cell) in self.levels for column, cell in enumerate(cells))
        return all(map(_is_mistyped_number, values))

    def lacks_readings(self, cells: list[str]) -> bool:
        """Tells whether it is a row of data that has no number: "<0.1, <LOD"."""
        values = [value for value in self.number_cells(cells) if value]
        return (
            (len(cells) == self.width or not self.aligned_by_spaces)
            and any(map(stands_for_number, values))
            and all(stands_for_number(value) or _is_mistyped_number(value) for value in values)
        )

    def names_in(self, cells: list[str]) -> list[str] | None:
        """Returns one name for each column, if the row can be a header."""
        if self.aligned_by_spaces:
            cells = _with_units_joined(cells)
            if len(cells) > self.width and cells[0].endswith(":"):  # "Data: y x"
                cells = cells[1:]
            if len(cells) > self.width:
                return None
        if len(cells) == self.width - 1 >= 2 and self.may_have_row_names:
            cells = ["", *cells]
        named = sum(map(bool, cells))
        enough = named >= 2 or (self.width == 2 and named == 1 and not cells[0])
        return trimmed(cells) if enough and len(cells) >= self.width else None


@dataclass(frozen=True)
class Layout:
    names: tuple[str, ...]  # "" for a column with no name
    header_line: int  # 0 if there is no header
    header_is_comment: bool
    first_line: int
    shape: Shape
    sample: tuple[Row, ...]  # the first rows of data, cut or padded to one cell a column
    above_header: Row | None  # the nearest row that is neither blank nor a rule
    turned_lines: tuple[int, ...] = ()
    is_header_sure: bool = False  # the user or the file said where it is


def find_layout(grid: Grid, choices: TableChoices, *, wary: bool = True) -> Layout:
    header_row = grid.header_line or choices.header_row
    head = head_of(grid.rows(ignore_progress), header_row or 0)
    if wary and header_row is None and not grid.turned_lines and (header_row := line_of_years(head)):
        head = [row for row in head if row[0] >= header_row]
    if header_row:
        if not head or head[0][0] != header_row:
            raise NeedsChoice(tr("Line {line} is empty. Change --header-row.", line=header_row))
    elif not head:
        raise InputError(tr("The table is empty."))
    shape = _shape_of(head[1:] if header_row else head, grid.separator == SPACES, MISSING if wary else MISSING - DOTS)
    if wary:
        others = (cells for _, cells in head if is_comment(cells) and not cells[0].startswith("#"))
        shape = replace(shape, has_other_comments=not all(map(shape.fits, others)))
    rows = [row for row in head if not shape.is_remark(row[1])]
    if grid.header_line:
        header_line, names, first_line = grid.header_line, head[0][1], grid.header_line + 1
    elif header_row:
        header_line, names, first_line = _given_header(head[0], rows, shape, wary)
    else:
        start = _first_data_row(rows, shape, wary)
        while header_row == 0 and shape.has_only_words and start and len(trimmed(rows[start - 1][1])) == shape.width:
            start -= 1  # its words may just be rare
        header_line, names, first_line = 0, [], rows[start][0]
        if header_row is None:
            header_line, names, first_line = _found_header(head, rows[:start], first_line, shape, choices)
    width = max(shape.width, len(names))
    return Layout(
        names=tuple(" ".join(name.split()) for name in padded(names, width)),
        header_line=header_line,
        header_is_comment=any(line == header_line and is_comment(cells) for line, cells in head),
        first_line=first_line,
        shape=shape,
        sample=tuple((line, padded(cells, width)) for line, cells in rows if line >= first_line),
        above_header=next(
            (row for row in reversed(head) if row[0] < header_line and not is_blank_or_rule(row[1])), None
        ),
        turned_lines=grid.turned_lines,
        is_header_sure=header_row is not None,
    )


def names_wanted(cells: list[str], choices: TableChoices) -> bool:
    """Tells whether the row has the names of the chosen columns, or else x and y."""
    wanted = {name.casefold() for name in (*choices.x, choices.y) if name and not name.isdigit()} or {"x", "y"}
    uses = Counter(cells)
    twins = [f"{cell} ({number})" for number, cell in enumerate(cells, 1) if uses[cell] > 1]
    return wanted <= {name.casefold() for name in (*cells, *twins)}


def _shape_of(head: list[Row], aligned_by_spaces: bool, missing: frozenset[str]) -> Shape:
    rows = [cells for _, cells in head if not is_comment(cells)]
    counts = [sum(map(is_value, cells)) if any(map(is_number, cells)) else 0 for cells in rows]
    if not any(counts):  # dates beside classes in words
        counts = [2 * (any(map(is_date, cells)) and len(trimmed(cells)) > 1) for cells in rows]
        counts = counts if sum(map(bool, counts)) > max(len(rows) // 2, 1) else []
    if (words := _rows_of_words(rows, counts)) is not None:
        counts = [int(is_row) for is_row in words]
    if not any(counts):
        for line, cells in head:
            if UNCALCULATED in cells:
                raise uncalculated(line, cells.index(UNCALCULATED))
        raise InputError(tr("The table has no rows of numbers."))
    enough = min(2, max(counts))
    rows = [cells for cells, count in zip(rows, counts, strict=True) if count >= enough]
    usual_length = Counter(map(len, rows)).most_common(1)[0][0]
    rows = [cells for cells in rows if len(cells) == usual_length]
    columns = list(zip(*rows, strict=True))
    numbers = tuple(index for index, column in enumerate(columns) if mostly(is_number, column, missing))
    labels = columns[0]
    return Shape(
        width=max(len(trimmed(cells)) for cells in rows),
        number_columns=numbers,
        date_columns=tuple(index for index, column in enumerate(columns) if mostly(is_date, column, missing)),
        may_have_row_names=0 not in numbers or (len(set(labels)) == len(labels) and "".join(labels).isdigit()),
        aligned_by_spaces=aligned_by_spaces,
        missing=missing,
        levels=frozenset(
            (index, word)
            for index, column in enumerate(columns)
            if index not in numbers
            for word, uses in Counter(column).items()
            if uses > 1
        ),
    )


def _rows_of_words(rows: list[list[str]], counts: list[int]) -> list[bool] | None:
    """Returns which rows belong to a table that has only categories, or None if it is no such table."""
    lengths = [len(trimmed(cells)) for cells in rows]
    width = Counter(lengths).most_common(1)[0][0] if rows else 0
    are_full = [length == width for length in lengths]
    if width < 2 or 2 * sum(are_full) <= len(rows) or any(counts[are_full.index(True) :]):
        return None
    columns = [Counter(cells[position] for cells in compress(rows, are_full)) for position in range(width)]
    return are_full if sum(map(_is_category, columns)) >= 2 else None


def _is_category(cells: Counter[str]) -> bool:
    levels = len(cells) - 1  # one of the words may be the column's name
    commonest, uses = cells.most_common(1)[0]
    return uses > 1 and 2 * levels <= cells.total() and commonest not in MISSING and commonest != UNCALCULATED


def _first_data_row(rows: list[Row], shape: Shape, wary: bool) -> int:
    start = next((index for index, (_, cells) in enumerate(rows) if shape.fits(cells)), None)
    if start is None:
        start = next((index for index, (_, cells) in enumerate(rows) if any(map(is_number, cells))), 0)
    while start > 0 and (shape.may_be_data(rows[start - 1][1]) or (wary and shape.lacks_readings(rows[start - 1][1]))):
        start -= 1
    return start


def _given_header(header: Row, rows: list[Row], shape: Shape, wary: bool) -> tuple[int, list[str], int]:
    line, cells = header
    cells = uncommented(cells, shape)
    below = next(row for row in rows if row[0] > line)
    has_units = _has_only_words(below[1], shape) and not (wary and _is_data_without_numbers(below[1], shape))
    first_line = below[0] + 1 if has_units else below[0]
    return line, shape.names_in(cells) or trimmed(cells), first_line


def _is_data_without_numbers(cells: list[str], shape: Shape) -> bool:
    """A row of units has something over the numbers or the dates."""
    over_values = [cell for column, cell in enumerate(cells) if column in (*shape.number_columns, *shape.date_columns)]
    return shape.lacks_readings(cells) or not any(over_values)


def _found_header(
    head: list[Row], above: list[Row], first_line: int, shape: Shape, choices: TableChoices
) -> tuple[int, list[str], int]:
    """Returns the header's line, its names, and the line where the data start."""
    if above:
        line, cells = above[-1]
        names = shape.names_in(cells)
        upper_names = shape.names_in(above[-2][1]) if len(above) > 1 else None
        if upper_names and not shape.may_be_data(above[-2][1]) and not names_wanted(cells, choices):
            if is_units_row(cells):
                return above[-2][0], upper_names, first_line
            if names is None or names_wanted(upper_names, choices) or any(map(starts_like_number, cells)):
                return above[-2][0], upper_names, line
        if names:
            return line, names, first_line
    # numpy and gnuplot write the header as a comment.
    comments = [row for row in head if row[0] < first_line and is_comment(row[1])]
    for line, cells in reversed(comments[-2:]):
        cells = uncommented(cells, shape)
        names = shape.names_in(cells) if any(cells) and not is_blank_or_rule(cells) else None
        if names and not shape.may_be_data(cells) and not (is_units_row(cells) and line != comments[0][0]):
            return line, names, first_line
    return 0, [], first_line


def is_units_row(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell]
    mistyped = any(starts_like_number(cell) and not is_unit(cell) for cell in filled)
    units = [cell for cell in filled if is_unit(cell)]
    # A single letter is as likely a name as a unit.
    return not mistyped and (units == filled or (2 * len(units) >= len(filled) and max(map(len, units)) > 1))


def _has_only_words(cells: list[str], shape: Shape) -> bool:
    return not any(
        (cell and cell in shape.missing) or (starts_like_number(cell) and not is_unit(cell)) for cell in cells
    )


def _is_mistyped_number(cell: str) -> bool:
    """Neither "2024 results" nor "1/s" is one, although they start with a digit."""
    return starts_like_number(cell) and not re.search(r"\s[^\W\d]{4}|^1/\D|^10\^", cell)


def uncommented(cells: list[str], shape: Shape) -> list[str]:
    if not is_comment(cells):
        return cells
    first = cells[0].lstrip("#/% ")
    if not first and shape.aligned_by_spaces and (len(cells) > shape.width or not shape.may_have_row_names):
        return cells[1:]
    return [first, *cells[1:]]


def _with_units_joined(words: list[str]) -> list[str]:
    """Splitting at spaces has parted "time (s)"."""
    names: list[str] = []
    for word in words:
        if names and word.startswith(("(", "[")) and not names[-1].startswith(("(", "[")):
            names[-1] += " " + word
        else:
            names.append(word)
    return names


def trimmed(cells: list[str]) -> list[str]:
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return cells[:end]


def padded(cells: list[str], width: int) -> list[str]:
    return cells[:width] + [""] * (width - len(cells))
