"""The chosen columns of a grid's rows to an array, for loading and for the preview alike."""

from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np

from regviz.files.tables.coding import Reader
from regviz.files.tables.columns import Column
from regviz.files.tables.dates import DateReader
from regviz.files.tables.layout import Layout, data_rows
from regviz.files.tables.merges import refusing_merges
from regviz.files.tables.source import Grid, NeedsChoice, Row, too_many_rows
from regviz.files.tables.summaries import SummaryCheck, summary_question
from regviz.files.tables.values import NumberReader, read_flags
from regviz.files.tables.words import WordReader
from regviz.language import tr
from regviz.model.arrays import Array
from regviz.model.scene.data import MAX_ROWS, TableChoices

BATCH_CELLS = 4000


def readers_for(inputs: Sequence[Column], output: Column | None, choices: TableChoices) -> list[Reader | None]:
    """One for each input, then the output's. None stands for numbers, which one reader takes for the whole table."""
    readers: list[Reader | None] = [
        DateReader(choices.date_order) if column.kind == "dates" else WordReader() if column.kind == "words" else None
        for column in inputs
    ]
    return readers if output is None else [*readers, WordReader() if output.kind == "words" else None]


def read_values(
    rows: Iterable[Row],
    grid: Grid,
    layout: Layout,
    columns: Sequence[Column],
    readers: Sequence[Reader | None],
    flag: Column | None,
    choices: TableChoices,
    *,
    wary: bool = True,
    is_all: bool = False,
) -> Array:
    """One column for each of `columns`, as its reader gives it, then the flag's. A missing value is NaN.

    `is_all` says that these rows are all there are, with no test file.
    """
    width = len(layout.names)
    used = [*columns, flag] if flag else columns
    body = data_rows(rows, layout, every_column_used=len(used) == width)
    if grid.merges:
        body = refusing_merges(body, grid.merges, used)
    numbers = NumberReader(choices.decimal, layout, grid.separator)
    summaries = SummaryCheck(layout, used)
    blocks = [np.empty((0, len(used)))]
    count = 0
    while batch := list(islice(body, max(20, BATCH_CELLS // width))):
        count += len(batch)
        if count > MAX_ROWS:
            raise too_many_rows()
        summaries.see(batch, wary=wary)
        blocks.append(block := np.empty((len(batch), len(used))))
        for index, (column, reader) in enumerate(zip(columns, readers, strict=True)):
            if reader is None:
                block[:, index] = numbers.read(batch, column)
            else:
                reader.read(batch, column)
        if flag:
            block[:, -1] = read_flags(batch, flag)
    numbers.finish()
    table = np.concatenate(blocks)
    blocks.clear()
    for index, reader in enumerate(readers):
        if reader is not None:
            table[:, index] = reader.finish()
        if wary and isinstance(reader, WordReader):
            reader.check_summaries()
    amounts = table[:, np.flatnonzero([reader is None for reader in readers]) if any(readers) else slice(len(readers))]
    if wary:
        numbers.check_points()
        summaries.finish(amounts)
    is_kept = choices.summary == "keep" or (choices.summary is None and not wary)
    if is_kept:
        return table
    if not (summary := summaries.first_unlabelled(amounts)):
        if choices.summary == "drop" and is_all:
            raise NeedsChoice(tr("No last row has the totals or the means of the others. Leave out --summary."))
        return table
    if choices.summary is None:
        raise summary_question(summary[0])
    return table[: -summary[1]]
