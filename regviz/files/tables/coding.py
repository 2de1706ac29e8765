"""Columns of words and dates as the numbers that are fitted: indicators, −1 and +1, and days."""

from collections.abc import Sequence
from datetime import date
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from regviz.files.tables.date_forms import DAY, MONTHS
from regviz.files.tables.dates import DateReader, date_at
from regviz.files.tables.source import NeedsChoice, listed, shortened
from regviz.files.tables.words import ClassReader, WordReader, in_order
from regviz.language import tr
from regviz.model.arrays import Array
from regviz.model.samples.data import MAX_INPUTS, NO_YEAR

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
    if reader.column.kind == "months":
        return [_months(name, values, reader.words)]
    words = reader.words
    levels = in_order([words[level] for level in np.unique(values).astype(int).tolist()])  # of the rows that are left
    if len(levels) == 1:
        text = tr(
            "The column “{name}” is “{word}” in every row. Leave it out.",
            name=shortened(name),
            word=shortened(levels[0]),
        )
        raise NeedsChoice(text)
    return [Input(f"{name}[{word}]", values == words.index(word)) for word in levels[1:]]


def output_from(values: Array, reader: Reader | None) -> tuple[Array, tuple[str, str] | None]:
    return reader.classes(values) if isinstance(reader, ClassReader) else (values.copy(), None)


def side_by_side(columns: Sequence[list[Input]]) -> tuple[Array, tuple[str, ...], tuple[date | None, ...]]:
    """Returns Data's x, x_names and x_origins, from the inputs that each column became."""
    inputs = [each for column in columns for each in column]
    if len(inputs) > MAX_INPUTS:
        raise NeedsChoice(_too_many_inputs(columns, len(inputs)))
    names, values, origins = zip(*inputs, strict=True)
    return np.stack(values, axis=1, dtype=float), names, origins if any(origins) else ()


def _too_many_inputs(columns: Sequence[list[Input]], count: int) -> str:
    categories = sorted((column for column in columns if len(column) > 1), key=len, reverse=True)
    if not categories:
        return tr("Choose from 1 to {limit} input columns.", limit=MAX_INPUTS)
    return tr(
        "With their indicator columns there are {count} inputs, and the limit is {limit}. These bring most: {columns}",
        count=count,
        limit=MAX_INPUTS,
        columns=listed((f"{column[0].name.partition('[')[0]} ({len(column)})" for column in categories), 6),
    )


def days_from_first(name: str, seconds: Array, main_rows: int | None = None) -> Input:
    midnight = seconds[:main_rows].min() // DAY * DAY
    return Input(name, (seconds - midnight) / DAY, date_at(midnight))


def _months(name: str, values: Array, words: list[str]) -> Input:
    """October to March run on over the new year, if they come in that order."""
    months = [MONTHS[word.lower()] for word in words]
    steps = [(later - earlier) % 12 for earlier, later in pairwise(months)]
    first = months[0] if sum(steps) < 12 and max(steps, default=0) <= 6 else min(months)
    starts = [date(NO_YEAR + (month < first), month, 1) for month in months]
    days = np.array([(start - min(starts)).days for start in starts], dtype=float)
    return Input(name, days[values.astype(int)], min(starts))
