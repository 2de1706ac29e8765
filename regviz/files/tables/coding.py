"""Columns of words and dates as the numbers that are fitted: indicators, −1 and +1, and days."""

from collections.abc import Sequence
from datetime import date
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from regviz.errors import InputError
from regviz.files.tables.date_forms import DAY, MONTHS
from regviz.files.tables.dates import DateReader, date_at
from regviz.files.tables.source import NeedsChoice, shortened
from regviz.files.tables.words import WordReader
from regviz.language import tr
from regviz.model.arrays import Array
from regviz.model.scene.data import MAX_INPUTS, NO_YEAR

Reader = DateReader | WordReader


class Input(NamedTuple):
    name: str
    values: Array
    origin: date | None = None


def inputs_from(name: str, values: Array, reader: Reader | None, main_rows: int | None = None) -> list[Input]:
    """`values` are what the reader gave, with none missing. Those after `main_rows` are a test file's."""
    if reader is None:
        return [Input(name, values)]
    if isinstance(reader, DateReader):
        return [days_from_first(name, values, main_rows)]
    if reader.are_months_of_a_year:
        return [_months(name, values, reader.words)]
    reader.check_category()
    levels = _sorted_levels(values, reader.words)
    if len(levels) == 1:
        text = tr(
            "The column “{name}” is “{word}” in every row. Leave it out.",
            name=shortened(name),
            word=shortened(levels[0][0]),
        )
        raise NeedsChoice(text)
    return [Input(f"{name}[{word}]", values == level) for word, level in levels[1:]]


def output_from(values: Array, reader: Reader | None) -> tuple[Array, tuple[str, str] | None]:
    if not isinstance(reader, WordReader):
        return values.copy(), None
    if len(reader.words) != 2:
        raise reader.no_output()
    first, second = sorted(reader.words)
    return np.where(values == reader.words.index(first), -1.0, 1.0), (first, second)


def side_by_side(inputs: Sequence[Input]) -> tuple[Array, tuple[str, ...], tuple[date | None, ...]]:
    """Data's x, x_names and x_origins."""
    if len(inputs) > MAX_INPUTS:
        raise InputError(
            tr(
                "With their indicator columns there are {count} inputs, and the limit is {limit}.",
                count=len(inputs),
                limit=MAX_INPUTS,
            )
        )
    names, columns, origins = zip(*inputs, strict=True)
    return np.stack(columns, axis=1, dtype=float), names, origins if any(origins) else ()


def days_from_first(name: str, seconds: Array, main_rows: int | None = None) -> Input:
    midnight = seconds[:main_rows].min() // DAY * DAY
    return Input(name, (seconds - midnight) / DAY, date_at(midnight))


def _sorted_levels(values: Array, words: list[str]) -> list[tuple[str, int]]:
    """A level whose rows were all left out gets no column."""
    return sorted((words[level], level) for level in np.unique(values).astype(int).tolist())


def _months(name: str, values: Array, words: list[str]) -> Input:
    """October to March run on over the new year, if they come in that order."""
    months = [MONTHS[word.lower()] for word in words]
    steps = [(later - earlier) % 12 for earlier, later in pairwise(months)]
    first = months[0] if sum(steps) < 12 and max(steps, default=0) <= 6 else min(months)
    starts = [date(NO_YEAR + (month < first), month, 1) for month in months]
    days = np.array([(start - min(starts)).days for start in starts], dtype=float)
    return Input(name, days[values.astype(int)], min(starts))
