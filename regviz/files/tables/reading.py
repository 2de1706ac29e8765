"""The chosen columns of a grid's rows to an array, for loading and for the preview alike."""

from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np

from regviz.files.tables.columns import Column
from regviz.files.tables.layout import Layout, data_rows
from regviz.files.tables.merges import refusing_merges
from regviz.files.tables.source import Grid, Row, too_many_rows
from regviz.files.tables.summaries import SummaryCheck
from regviz.files.tables.values import NumberReader, read_flags
from regviz.model.arrays import Array
from regviz.model.scene.data import MAX_ROWS

BATCH_CELLS = 4000


def read_values(
    rows: Iterable[Row],
    grid: Grid,
    layout: Layout,
    columns: Sequence[Column],
    flag: Column | None,
    decimal: str | None,
    *,
    wary: bool = True,
) -> Array:
    """One column for each of `columns`, then the flag's. A missing value is NaN."""
    width = len(layout.names)
    used = [*columns, flag] if flag else columns
    body = data_rows(rows, layout, every_column_used=len(used) == width)
    if grid.merges:
        body = refusing_merges(body, grid.merges, used)
    reader = NumberReader(decimal, layout, grid.separator)
    summaries = SummaryCheck(layout, used)
    blocks = [np.empty((0, len(used)))]
    count = 0
    while batch := list(islice(body, max(20, BATCH_CELLS // width))):
        count += len(batch)
        if count > MAX_ROWS:
            raise too_many_rows()
        if wary:
            summaries.see(batch)
        values = [reader.read(batch, column) for column in columns]
        blocks.append(np.column_stack([*values, read_flags(batch, flag)] if flag else values))
    reader.finish()
    table = np.concatenate(blocks)
    if wary:
        reader.check_points()
        summaries.finish(table[:, : len(columns)])
    return table
