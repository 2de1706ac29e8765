"""Cells to numbers and flags, a batch of rows at a time. A missing value becomes NaN."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from regviz.errors import InputError
from regviz.files.tables.cells import (
    HELD_OUT_WORDS,
    MISSING,
    TRUTH_WORDS,
    UNCALCULATED,
    digits_and_sign,
    is_value,
    marks_for,
    marks_that_fit,
    stands_for_number,
    value_of,
)
from regviz.files.tables.columns import Column
from regviz.files.tables.date_forms import is_date
from regviz.files.tables.layout import Layout
from regviz.files.tables.source import HeaderDoubt, NeedsChoice, Row, WrongKind, shortened
from regviz.files.tables.thousands import DottedColumn
from regviz.files.tables.xlsx import uncalculated
from regviz.language import tr
from regviz.model.arrays import Array
from regviz.model.samples.data import MAX_MAGNITUDE

# float() also takes "inf", "1_000" and other scripts' digits, so it only sees these characters.
_PLAIN_WITH = {".": re.compile(r"[-+−0-9.eE ]*"), ",": re.compile(r"[-+−0-9,eE ]*")}
_TIME = re.compile(r"\d{1,2}:\d\d")
_SAME_SIGN = {"￥": "¥", "元": "¥", "￡": "£", "US$": "$"}
_SHARES = ("%", "‰")
_SAYS_TEST = re.compile(r"test|h[eo]ld[-_ .]?out|测试", re.IGNORECASE)


class Cell(NamedTuple):
    line: int
    column: Column
    text: str

    def __str__(self) -> str:
        line, number, name = self.line, self.column.position + 1, self.column.name
        if self.column.line:
            line, number = self.column.line, self.line
        return tr(
            "Line {line}, column {column}: “{text}”",
            line=line,
            column=f"{number} ({shortened(name)})" if name else number,
            text=shortened(self.text),
        )


class NumberReader:
    """Reads every mark as a decimal mark, and at the end checks that the table bore that out.

    One cell such as 0,5 settles what 1,234 means, and it may come a million rows later.
    """

    def __init__(self, decimal: str | None, layout: Layout, separator: str | None) -> None:
        self._decimal = decimal
        self._layout = layout
        self._separator = separator
        self._first_sure: dict[str, Cell] = {}  # by decimal mark
        self._first_unsure: dict[str, Cell] = {}
        self._dotted: defaultdict[Column, DottedColumn] = defaultdict(DottedColumn)
        self._first_signed: defaultdict[int, dict[str, Cell]] = defaultdict(dict)  # by position and sign; "" for none

    def read(self, rows: Sequence[Row], column: Column) -> Array:
        position = column.position
        texts = [cells[position] for _, cells in rows]
        values = self._read_plain(texts)
        if values is None:
            values = np.array([self._read_cell(line, column, cells[position].strip()) for line, cells in rows])
        elif "" not in self._first_signed[position]:
            for index in np.flatnonzero(np.abs(values) > 0)[:1]:
                self._note_sign("", Cell(rows[index][0], column, texts[index]))
        for index in np.flatnonzero(np.abs(values) > MAX_MAGNITUDE)[:1]:
            cell = Cell(rows[index][0], column, texts[index])
            raise InputError(tr("{cell} is beyond ±{limit:g}.", cell=cell, limit=MAX_MAGNITUDE))
        if not self._decimal and "." not in self._first_sure:
            self._dotted[column].add(rows, texts, values)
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
        uses_commas = "," in sure or ("," in unsure and not has_points and self._sample_shows(","))
        if doubtful := unsure.get("." if uses_commas else ","):
            raise _decimal_or_thousands(doubtful)

    def check_points(self) -> None:
        """A point is a decimal point, unless no cell proves that and something speaks for thousands."""
        if "." in self._first_sure or "." not in self._first_unsure or self._sample_shows("."):
            return
        # Semicolons are what spreadsheets write where the decimal mark is a comma, as it mostly is with euros.
        if self._separator == ";" or "€" in self._first_unsure["."].text or self._sample_shows(","):
            raise _decimal_or_thousands(self._first_unsure["."])
        for column, dotted in self._dotted.items():
            if dotted.first and dotted.suggests_thousands(in_workbook=self._separator is None):
                line, text = dotted.first
                raise _decimal_or_thousands(Cell(line, column, text))

    def _sample_shows(self, mark: str) -> bool:
        """Columns that are not chosen are evidence too."""
        shape = self._layout.shape
        texts = (text for _, cells in self._layout.sample for text in shape.number_cells(cells))
        return any(marks_that_fit(text) == [mark] for text in texts)

    def _read_plain(self, texts: list[str]) -> Array | None:
        """This is the fast way, for a batch that can tell nothing new about the decimal mark."""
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
        digits, sign = digits_and_sign(text)
        marks = marks_for(digits, sign)
        if not marks:
            raise self._not_a_number(Cell(line, column, text))
        if sign not in self._first_signed[column.position] and (sign or digits.strip("0.,")):
            self._note_sign(sign, Cell(line, column, text))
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
            return value_of(digits, self._decimal)
        mark = marks[0] if len(marks) == 1 else "," if "," in digits else "."
        seen = self._first_sure if len(marks) == 1 else self._first_unsure
        if mark not in seen and ("." in digits or "," in digits):
            seen[mark] = Cell(line, column, text)
        return value_of(digits, mark)

    def _note_sign(self, sign: str, cell: Cell) -> None:
        """Accounts give the currency in their first row only, but 0.05 beside 5% could be either."""
        seen = self._first_signed[cell.column.position]
        for other, earlier in seen.items():
            are_comparable = (sign and other) or sign in _SHARES or other in _SHARES
            if are_comparable and _SAME_SIGN.get(sign, sign) != _SAME_SIGN.get(other, other):
                raise InputError(
                    tr(
                        "{cell} is not in the same unit as “{other}” before it.",
                        cell=cell,
                        other=shortened(earlier.text),
                    )
                )
        seen[sign] = cell

    def _not_a_number(self, cell: Cell) -> InputError:
        if cell.text == UNCALCULATED:
            return uncalculated(cell.line, cell.column.position)
        if is_date(cell.text):
            return InputError(tr("{cell} is a date, which can only be in an input column of dates.", cell=cell))
        if _TIME.match(cell.text):
            return InputError(tr("{cell} is a time with no date. Convert it to a number first.", cell=cell))
        if self._may_be_header(cell.line):
            return HeaderDoubt(tr("{cell} is not a number. If the header was not found, give --header-row.", cell=cell))
        return WrongKind(tr("{cell} is not a number.", cell=cell))

    def _may_be_header(self, line: int) -> bool:
        if line == self._layout.first_line and not self._layout.header_line:
            return True
        cells = dict(self._layout.sample).get(line, [])
        return sum(map(bool, cells)) >= 2 and not any(is_value(cell) or stands_for_number(cell) for cell in cells)


def read_flags(rows: Sequence[Row], column: Column) -> Array:
    """Returns 1 for a test row and 0 for a training row."""
    true_means_test = bool(_SAYS_TEST.search(column.name)) and "train" not in column.name.lower()
    held_out = {word: truth == true_means_test for word, truth in TRUTH_WORDS.items()} | HELD_OUT_WORDS
    flags = []
    for line, cells in rows:
        text = cells[column.position].strip()
        flag = math.nan if text in MISSING else held_out.get(text.lower())
        if text == UNCALCULATED:
            raise uncalculated(line, column.position)
        if flag is None:
            cell = Cell(line, column, text)
            raise InputError(tr("{cell} is not T/F, TRUE/FALSE, 1/0, yes/no or train/test.", cell=cell))
        flags.append(flag)
    return np.array(flags, dtype=float)


def _decimal_or_thousands(cell: Cell) -> NeedsChoice:
    return NeedsChoice(
        tr(
            "{cell} could have a decimal mark or a thousands separator. Choose the decimal mark with --decimal.",
            cell=cell,
        )
    )
