"""The chosen columns of a grid's rows to an array, for loading and for the preview alike."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

import numpy as np

from regviz.errors import InputError
from regviz.files.tables.coding import Reader
from regviz.files.tables.columns import Column
from regviz.files.tables.dates import DateReader
from regviz.files.tables.layout import Layout
from regviz.files.tables.left_out import Skipped
from regviz.files.tables.merges import refusing_merges
from regviz.files.tables.roles import Roles
from regviz.files.tables.rows import data_rows
from regviz.files.tables.source import Grid, HeaderDoubt, NeedsChoice, Row, too_many_rows
from regviz.files.tables.summaries import SummaryCheck, summary_question
from regviz.files.tables.troubles import Troubles
from regviz.files.tables.values import NumberReader, read_flags
from regviz.files.tables.words import ClassReader, WordReader
from regviz.language import tr
from regviz.model.arrays import Array
from regviz.model.samples.data import MAX_ROWS, TableChoices

BATCH_CELLS = 4000


def input_reader(column: Column, choices: TableChoices, *, wary: bool = True) -> Reader | None:
    """None stands for numbers, which one reader takes for the whole table."""
    if column.kind == "numbers":
        return None
    return DateReader(choices.date_order, wary=wary) if column.kind == "dates" else WordReader(column)


def output_reader(column: Column, choices: TableChoices) -> Reader | None:
    return None if column.kind in ("numbers", "dates") else ClassReader(column, choices)


def readers_for(roles: Roles, choices: TableChoices, *, wary: bool = True) -> list[Reader | None]:
    """Returns one for each input, and then the output's."""
    assert roles.y is not None
    return [*(input_reader(column, choices, wary=wary) for column in roles.x), output_reader(roles.y, choices)]


class TableReader:
    """Reads the inputs, the output and the flag of one file. Its faults are raised together, at the end."""

    def __init__(
        self,
        grid: Grid,
        layout: Layout,
        roles: Roles,
        readers: Sequence[Reader | None],
        choices: TableChoices,
        *,
        wary: bool = True,
    ) -> None:
        assert roles.y is not None
        self.skipped = Skipped()
        self._grid, self._layout, self._choices, self._wary = grid, layout, choices, wary
        self._readers = dict(zip((*roles.x, roles.y), readers, strict=True))
        self._flag = roles.flag
        self._used = [*self._readers, roles.flag] if roles.flag else list(self._readers)
        self._numbers = NumberReader(choices.decimal or grid.decimal, layout, grid.separator)
        self._summaries = SummaryCheck(layout, self._used)
        self._troubles = Troubles(roles, choices)

    def read(self, rows: Iterable[Row], *, is_all: bool = False) -> Array:
        """Returns a column for each input and the output, as its reader gives it, and then 1 for a held-out row.

        A missing value is NaN. `is_all` says that these rows are all there are, with no test file.
        """
        blocks = [np.empty((0, len(self._readers) + 1))]
        try:
            blocks += map(self._block_of, self._batches(rows))
        except HeaderDoubt:
            raise
        except InputError:
            self._troubles.raise_any()  # these come earlier in the file
            raise
        table = np.concatenate(blocks)
        blocks.clear()
        for index, (column, reader) in enumerate(self._readers.items()):
            if reader is not None and column not in self._troubles:
                if self._wary and isinstance(reader, WordReader):
                    reader.check_summaries()
                with self._noting_faults_of(column):
                    table[:, index] = reader.finish()
        self._troubles.raise_any()
        self._numbers.finish()
        if self._wary:
            self._numbers.check_points()
        return self._without_summary(table, is_all)

    def _batches(self, rows: Iterable[Row]) -> Iterator[list[Row]]:
        width, count = len(self._layout.names), 0
        body = data_rows(rows, self._grid, self._layout, self._choices, self.skipped, len(self._used) == width)
        if self._grid.merges:
            body = refusing_merges(body, self._grid.merges, self._used)
        while batch := list(islice(body, max(20, BATCH_CELLS // width))):
            count += len(batch)
            if count > MAX_ROWS:
                raise too_many_rows()
            self._summaries.see(batch, wary=self._wary)
            yield batch

    def _block_of(self, batch: list[Row]) -> Array:
        block = np.zeros((len(batch), len(self._readers) + 1))
        for index, column in enumerate(self._used):
            if column not in self._troubles:
                with self._noting_faults_of(column):
                    if column == self._flag:
                        block[:, index] = read_flags(batch, column)
                    elif (reader := self._readers[column]) is None:
                        block[:, index] = self._numbers.read(batch, column)
                    else:
                        reader.read(batch, column)
            if column in self._troubles:
                self._troubles.see(batch, column)
        return block

    @contextmanager
    def _noting_faults_of(self, column: Column) -> Iterator[None]:
        try:
            yield
        except HeaderDoubt:  # every column would be at fault
            raise
        except InputError as fault:
            self._troubles.add(column, fault)

    def _without_summary(self, table: Array, is_all: bool) -> Array:
        are_numbers = [reader is None for reader in self._readers.values()]
        amounts = table[:, slice(len(are_numbers)) if all(are_numbers) else np.flatnonzero(are_numbers)]
        choice = self._choices.summary
        if self._wary:
            self._summaries.finish(amounts)
        if choice == "keep" or (choice is None and not self._wary):
            return table
        if not (summary := self._summaries.first_unlabelled(amounts)):
            if choice == "drop" and is_all:
                raise NeedsChoice(tr("No last row has the totals or the means of the others. Leave out --summary."))
            return table
        line, count = summary
        if choice is None:
            raise summary_question(line)
        self.skipped["summary"] += count
        return table[:-count]
