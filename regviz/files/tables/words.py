"""A column of words to the numbers of its levels."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from regviz.errors import InputError
from regviz.files.tables.cells import MISSING, UNCALCULATED, is_error, is_value, level_key
from regviz.files.tables.columns import MAX_LEVELS, Column, are_few
from regviz.files.tables.date_forms import MONTHS
from regviz.files.tables.source import NeedsChoice, Row, listed
from regviz.files.tables.summaries import refuse_summary_level
from regviz.files.tables.values import Cell
from regviz.files.tables.xlsx import uncalculated
from regviz.language import tr
from regviz.model.arrays import Array


class WordReader:
    """Levels are numbered as they turn up. It goes on to read the test file, which may bring no new one."""

    def __init__(self) -> None:
        self._first_cells: list[Cell] = []  # one for each level
        self._level_by_key: dict[str, int] = {}
        self._level_by_text: dict[str, float] = dict.fromkeys(MISSING, math.nan)
        self._uses: Counter[str] = Counter()
        self._blocks: list[Array] = []
        self._is_closed = False

    def read(self, rows: Sequence[Row], column: Column) -> None:
        texts = [" ".join(cells[column.position].split()) for _, cells in rows]
        for (line, _), text in zip(rows, texts, strict=True):
            if text not in self._level_by_text:
                self._level_by_text[text] = self._level_of(Cell(line, column, text))
        if not self._is_closed:
            self._uses.update(texts)
        self._blocks.append(np.array([self._level_by_text[text] for text in texts], dtype=float))

    def _level_of(self, cell: Cell) -> int:
        if cell.text == UNCALCULATED:
            raise uncalculated(cell.line, cell.column.position)
        if is_value(cell.text) or is_error(cell.text):
            raise InputError(tr("{cell} does not belong in a column of words.", cell=cell))
        key = level_key(cell.text)
        if key not in self._level_by_key:
            if self._is_closed:
                raise InputError(tr("{cell} does not occur in the main table.", cell=cell))
            if len(self._first_cells) == MAX_LEVELS:
                raise self._no_category()
            self._level_by_key[key] = len(self._first_cells)
            self._first_cells.append(cell)
        return self._level_by_key[key]

    def finish(self) -> Array:
        """The levels of the rows read since the last call."""
        blocks, self._blocks, self._is_closed = self._blocks, [], True
        return np.concatenate([np.empty(0), *blocks])

    @property
    def words(self) -> list[str]:
        """Each level in its commonest spelling."""
        spellings = {self._level_by_text[text]: text for text, _ in reversed(self._uses.most_common())}
        return [spellings[level] for level in range(len(self._first_cells))]

    @property
    def _counts(self) -> list[int]:
        return [
            sum(uses for text, uses in self._uses.items() if self._level_by_text[text] == level)
            for level in range(len(self._first_cells))
        ]

    @property
    def are_months_of_a_year(self) -> bool:
        """Months that recur are a category instead."""
        return all(word.lower() in MONTHS for word in self.words) and not are_few(self.words, sum(self._counts))

    def check_summaries(self) -> None:
        refuse_summary_level([(cell.line, cell.text) for cell in self._first_cells], self._counts)

    def check_category(self) -> None:
        if not are_few(self.words, sum(self._counts)):
            raise self._no_category()

    def no_output(self) -> InputError:
        return NeedsChoice(
            tr(
                "{cell} is not a number. An output needs numbers or exactly two words, and this one has: {words}",
                cell=self._first_cells[0],
                words=listed(self.words, 6),
            )
        )

    def _no_category(self) -> InputError:
        return NeedsChoice(
            tr(
                "{cell} is not a number, and its column is no category, which has at most {limit} words that recur. "
                "Leave the column out.",
                cell=self._first_cells[0],
                limit=MAX_LEVELS,
            )
        )
