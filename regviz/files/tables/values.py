"""Cells to numbers and flags, a batch of rows at a time. A missing value becomes NaN."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from regviz.errors import InputError
from regviz.files.tables.cells import GROUP_SPACES, HELD_OUT_WORDS, MISSING, NUMBER_WITH, TRUTH_WORDS
from regviz.files.tables.columns import Column
from regviz.files.tables.layout import Layout
from regviz.files.tables.source import NeedsChoice, Row, shortened
from regviz.language import tr
from regviz.model.arrays import Array
from regviz.model.data import MAX_MAGNITUDE

# float() also takes "inf", "1_000" and other scripts' digits, so it only sees these characters.
_PLAIN_WITH = {".": re.compile(r"[-+−0-9.eE ]*"), ",": re.compile(r"[-+−0-9,eE ]*")}
_TO_PYTHON = {
    ".": str.maketrans("−", "-", "," + GROUP_SPACES),
    ",": str.maketrans("−,", "-.", "." + GROUP_SPACES),
}
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}\b|\d{1,2}:\d\d")
_SAYS_TEST = re.compile(r"test|h[eo]ld[-_ .]?out|测试", re.IGNORECASE)


class Cell(NamedTuple):
    line: int
    column: Column
    text: str

    def __str__(self) -> str:
        number, name = self.column.position + 1, self.column.name
        return tr(
            "Line {line}, column {column}: “{text}”",
            line=self.line,
            column=f"{number} ({shortened(name)})" if name else number,
            text=shortened(self.text),
        )


class NumberReader:
    """Reads every mark as a decimal mark, and at the end checks that the table bore that out.

    One cell such as 0,5 settles what 1,234 means, and it may come a million rows later.
    """

    def __init__(self, decimal: str | None, layout: Layout) -> None:
        self._decimal = decimal
        self._layout = layout
        self._first_sure: dict[str, Cell] = {}  # by decimal mark
        self._first_unsure: dict[str, Cell] = {}

    def read(self, rows: Sequence[Row], column: Column) -> Array:
        position = column.position
        texts = [cells[position] for _, cells in rows]
        values = self._read_plain(texts)
        if values is None:
            values = np.array([self._read_cell(line, column, cells[position].strip()) for line, cells in rows])
        for index in np.flatnonzero(np.abs(values) > MAX_MAGNITUDE)[:1]:
            cell = Cell(rows[index][0], column, texts[index])
            raise InputError(tr("{cell} is beyond ±{limit:g}.", cell=cell, limit=MAX_MAGNITUDE))
        return values

    def finish(self) -> None:
        sure, unsure = self._first_sure, self._first_unsure
        if len(sure) == 2:
            earlier, later = sorted(sure.values(), key=lambda cell: cell.line)
            raise NeedsChoice(
                tr(
                    "{cell} has another decimal mark than “{other}” on line {line}. "
                    "Correct it, or choose with --decimal.",
                    cell=later,
                    other=shortened(earlier.text),
                    line=earlier.line,
                )
            )
        has_points = "." in sure or "." in unsure
        uses_commas = "," in sure or ("," in unsure and not has_points and self._other_columns_use_commas())
        if doubtful := unsure.get("." if uses_commas else ","):
            raise NeedsChoice(
                tr(
                    "{cell} could have a decimal mark or a thousands separator. "
                    "Choose the decimal mark with --decimal.",
                    cell=doubtful,
                )
            )

    def _other_columns_use_commas(self) -> bool:
        shape = self._layout.shape
        texts = (text for _, cells in self._layout.sample for text in shape.number_cells(cells))
        return any(_marks_that_fit(text) == [","] for text in texts)

    def _read_plain(self, texts: list[str]) -> Array | None:
        """The fast way, for a batch that can tell nothing new about the decimal mark."""
        if not MISSING.isdisjoint(texts):
            texts = ["" if text in MISSING else text for text in texts]
        joined = "".join(texts)
        mark = self._decimal or ("," if "," in joined else ".")
        settled = self._decimal or mark in self._first_sure or mark not in joined
        if settled and _PLAIN_WITH[mark].fullmatch(joined):
            if mark == "," or "−" in joined:
                texts = [text.replace(",", ".").replace("−", "-") for text in texts]
            with suppress(ValueError):
                return np.array([float(text) if text else math.nan for text in texts])
        return None

    def _read_cell(self, line: int, column: Column, text: str) -> float:
        if text in MISSING:
            return math.nan
        marks = _marks_that_fit(text)
        if not marks:
            raise self._not_a_number(Cell(line, column, text))
        if self._decimal:
            if self._decimal not in marks:
                cell = Cell(line, column, text)
                raise InputError(
                    tr(
                        "{cell} is not a number with the decimal mark “{mark}”.",
                        cell=cell,
                        mark=self._decimal,
                    )
                )
            return float(text.translate(_TO_PYTHON[self._decimal]))
        mark = marks[0] if len(marks) == 1 else "," if "," in text else "."
        seen = self._first_sure if len(marks) == 1 else self._first_unsure
        if mark not in seen and ("." in text or "," in text):
            seen[mark] = Cell(line, column, text)
        return float(text.translate(_TO_PYTHON[mark]))

    def _not_a_number(self, cell: Cell) -> InputError:
        if _DATE.match(cell.text):
            return InputError(tr("{cell} is a date or a time. Convert it to a number first.", cell=cell))
        if self._may_be_header(cell.line):
            return NeedsChoice(tr("{cell} is not a number. If the header was not found, give --header-row.", cell=cell))
        return InputError(tr("{cell} is not a number.", cell=cell))

    def _may_be_header(self, line: int) -> bool:
        if line == self._layout.first_line and not self._layout.header_line:
            return True
        cells = dict(self._layout.sample).get(line, [])
        return sum(map(bool, cells)) >= 2 and not any(map(_marks_that_fit, cells))


def read_flags(rows: Sequence[Row], column: Column) -> Array:
    """1 for a test row and 0 for a training row."""
    true_means_test = bool(_SAYS_TEST.search(column.name)) and "train" not in column.name.lower()
    held_out = {word: truth == true_means_test for word, truth in TRUTH_WORDS.items()} | HELD_OUT_WORDS
    flags = []
    for line, cells in rows:
        text = cells[column.position].strip()
        flag = math.nan if text in MISSING else held_out.get(text.lower())
        if flag is None:
            cell = Cell(line, column, text)
            raise InputError(tr("{cell} is not T/F, TRUE/FALSE, 1/0, yes/no or train/test.", cell=cell))
        flags.append(flag)
    return np.array(flags, dtype=float)


def _marks_that_fit(text: str) -> list[str]:
    return [mark for mark, pattern in NUMBER_WITH.items() if pattern.fullmatch(text)]
