"""A column of dates to seconds, with a question where the day and the month could be swapped."""

import math
import re
from collections.abc import Sequence
from datetime import date
from functools import lru_cache
from itertools import combinations, pairwise

import numpy as np

from regviz.errors import InputError
from regviz.files.tables.cells import MISSING, UNCALCULATED
from regviz.files.tables.columns import Column
from regviz.files.tables.date_forms import DAY, FIRST_SHORT_YEAR, MONTHS, ORDERS, day_of, written_date
from regviz.files.tables.source import NeedsChoice, Row, WrongKind
from regviz.files.tables.values import Cell
from regviz.files.tables.xlsx import uncalculated
from regviz.language import tr
from regviz.model.arrays import Array
from regviz.model.samples.data import NO_YEAR, DateOrder, MonthOrder

_EPOCH = date(1970, 1, 1).toordinal()
_MONTH_AND_NUMBER = re.compile(r"[A-Za-z.]+-\d\d")
_YEAR_PAIR = re.compile(r"\d\d(\d\d)[-/](\d\d)")


@lru_cache(maxsize=4096)
def _midnight(parts: tuple[str, str, str] | None) -> float:
    day = day_of(*parts) if parts else None
    return math.nan if day is None else float((day.toordinal() - _EPOCH) * DAY)


def date_at(seconds: float) -> date:
    try:
        return date.fromordinal(_EPOCH + math.floor(seconds / DAY))
    except (ValueError, OverflowError):
        raise InputError(tr("Dates must lie between the years 1 and 9999.")) from None


class DateReader:
    """Reads in every order at once, as the one cell that settles it, such as 13/02/2024, may come last.

    It goes on to read the test file, in the order that the main table had.
    """

    def __init__(self, order: DateOrder | MonthOrder | None, *, wary: bool = True) -> None:
        self._month_order = order if order in ("md", "my") else None if wary else "my"
        order = order if order in ORDERS else None
        self._month_cells: list[Cell] | None = []  # such as Mar-01, for as long as there is no other form
        self._blocks: dict[DateOrder, list[Array]] = {each: [] for each in ORDERS if order in (None, each)}
        self._first_zone: int | None = None  # all times are told by this clock
        self._first_unlike: dict[tuple[DateOrder, DateOrder], Cell] = {}  # the first cell that two orders part on
        self._short_years: dict[tuple[DateOrder, int], Cell] = {}
        self._year_pairs: list[Cell] = []  # 2001-02, 2002-03 and so on, which would pass for months
        self._has_other_dates = False

    def read(self, rows: Sequence[Row], column: Column) -> None:
        cells = [Cell(line, column, texts[column.position].strip()) for line, texts in rows]
        readings = np.array([self._readings(cell) for cell in cells]).T
        values = dict(zip(self._blocks, readings, strict=True))
        is_present = np.array([cell.text not in MISSING for cell in cells])
        failures = {order: np.flatnonzero(np.isnan(values[order]) & is_present) for order in values}
        for order in values:
            self._blocks[order].append(values[order])
            if len(failures[order]):
                del self._blocks[order]
        if not self._blocks:
            cell = cells[max(failed[0] for failed in failures.values())]
            raise InputError(tr("{cell} is not a date that exists, in the column's order of day and month.", cell=cell))
        for pair in combinations(self._blocks, 2):
            for index in np.flatnonzero((values[pair[0]] != values[pair[1]]) & is_present)[:1]:
                self._first_unlike.setdefault(pair, cells[index])

    def _readings(self, cell: Cell) -> list[float]:
        if cell.text in MISSING:
            return [math.nan] * len(self._blocks)
        if cell.text == UNCALCULATED:
            raise uncalculated(cell.line, cell.column.position)
        if (written := written_date(cell.text)) is None:
            raise WrongKind(tr("{cell} is not a date.", cell=cell))
        if self._month_cells is not None and _MONTH_AND_NUMBER.fullmatch(cell.text):
            self._month_cells.append(cell)
        else:
            self._month_cells = None
        if not self._has_other_dates and (pair := _YEAR_PAIR.fullmatch(cell.text)) and int(pair[1]) + 1 == int(pair[2]):
            self._year_pairs.append(cell)
        else:
            self._has_other_dates = True
        seconds = written.seconds
        if written.zone is not None:
            self._first_zone = written.zone if self._first_zone is None else self._first_zone
            seconds += self._first_zone - written.zone
        for order, (year, _, _) in written.parts.items():
            if len(year) == 2:
                self._short_years.setdefault((order, int(year)), cell)
        return [_midnight(written.parts.get(order)) + seconds for order in self._blocks]

    def finish(self) -> Array:
        """Returns the seconds since 1970 of the rows read since the last call."""
        if self._month_cells and self._month_order is None and _may_be_days(self._month_cells):
            text = tr(
                "{cell} could end in a day or a year. Give --date-order md for a day, or my for a year.",
                cell=self._month_cells[0],
            )
            raise NeedsChoice(text, usual={"date_order": "my"})
        for pair in combinations(self._blocks, 2):
            if cell := self._first_unlike.get(pair):
                raise NeedsChoice(
                    tr(
                        "{cell} could be read in more than one order. Choose with --date-order: {orders}",
                        cell=cell,
                        orders=", ".join(self._blocks),
                    )
                )
        order, blocks = next(iter(self._blocks.items()))
        turn = FIRST_SHORT_YEAR % 100
        are_days = bool(self._month_cells) and self._month_order == "md"
        if not are_days and (order, turn - 1) in self._short_years and (cell := self._short_years.get((order, turn))):
            raise InputError(tr("{cell} could be in either century. Write the years in full.", cell=cell))
        if len({cell.text for cell in self._year_pairs}) > 1 and not self._has_other_dates:
            raise InputError(
                tr("{cell} looks like a school or financial year. Write one year alone.", cell=self._year_pairs[0])
            )
        self._blocks = {each: [] for each in self._blocks}
        seconds = np.concatenate([np.empty(0), *blocks])
        if self._month_cells and are_days:
            is_present = ~np.isnan(seconds)
            seconds[is_present] = _days_of_no_year(self._month_cells)[len(self._month_cells) - is_present.sum() :]
        return seconds


def _month_and_number(cell: Cell) -> tuple[int, int]:
    month, _, number = cell.text.partition("-")
    return MONTHS[month.lower()], int(number)


def _may_be_days(cells: Sequence[Cell]) -> bool:
    """A monthly series changes its month from row to row. A daily one, like a yearly one, changes its number."""
    pairs = list(map(_month_and_number, cells))
    steps = [(earlier, later) for earlier, later in pairwise(pairs) if earlier != later]
    same_month = sum(earlier[0] == later[0] for earlier, later in steps)
    same_number = sum(earlier[1] == later[1] for earlier, later in steps)
    return all(1 <= number <= 31 for _, number in pairs) and same_month > same_number


def _days_of_no_year(cells: Sequence[Cell]) -> Array:
    """Returns their seconds since 1970. Days that are in order run on from December into January."""
    pairs = list(map(_month_and_number, cells))
    falls = [index for index in range(1, len(pairs)) if pairs[index] < pairs[index - 1]]
    rises = [index for index in range(1, len(pairs)) if pairs[index] > pairs[index - 1]]
    second_year = range(0)
    if len(falls) == 1 < len(rises) and pairs[-1] < pairs[0]:
        second_year = range(falls[0], len(pairs))
    elif len(rises) == 1 < len(falls) and pairs[0] < pairs[-1]:  # the newest comes first
        second_year = range(rises[0])
    seconds = []
    for index, (cell, (month, day)) in enumerate(zip(cells, pairs, strict=True)):
        seconds.append(_midnight((f"{NO_YEAR + (index in second_year):04}", str(month), str(day))))
        if math.isnan(seconds[-1]):
            raise InputError(tr("{cell} is not a day of every year. Write the dates with their years.", cell=cell))
    return np.array(seconds)
