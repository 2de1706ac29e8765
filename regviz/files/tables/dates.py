"""A column of dates to seconds, with a question where the day and the month could be swapped."""

import math
import re
from collections.abc import Sequence
from datetime import date
from functools import lru_cache
from itertools import combinations

import numpy as np

from regviz.errors import InputError
from regviz.files.tables.cells import MISSING, UNCALCULATED
from regviz.files.tables.columns import Column
from regviz.files.tables.date_forms import DAY, FIRST_SHORT_YEAR, ORDERS, day_of, written_date
from regviz.files.tables.source import NeedsChoice, Row
from regviz.files.tables.values import Cell
from regviz.files.tables.xlsx import uncalculated
from regviz.language import tr
from regviz.model.arrays import Array
from regviz.model.scene.data import DateOrder

_EPOCH = date(1970, 1, 1).toordinal()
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

    def __init__(self, order: DateOrder | None) -> None:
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
            raise InputError(tr("{cell} is not a date.", cell=cell))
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
        """The seconds since 1970 of the rows read since the last call."""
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
        if (order, turn - 1) in self._short_years and (cell := self._short_years.get((order, turn))):
            raise InputError(tr("{cell} could be in either century. Write the years in full.", cell=cell))
        if len({cell.text for cell in self._year_pairs}) > 1 and not self._has_other_dates:
            raise InputError(
                tr("{cell} looks like a school or financial year. Write one year alone.", cell=self._year_pairs[0])
            )
        self._blocks = {each: [] for each in self._blocks}
        return np.concatenate([np.empty(0), *blocks])
