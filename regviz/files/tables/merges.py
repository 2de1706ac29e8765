"""Merged cells among the data, which would pass for missing values."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from regviz.errors import InputError
from regviz.files.tables.addresses import address
from regviz.files.tables.cells import MISSING, is_number
from regviz.files.tables.columns import Column
from regviz.files.tables.source import Merge, Row
from regviz.language import tr


def refusing_merges(rows: Iterable[Row], merges: Sequence[Merge], columns: Sequence[Column]) -> Iterator[Row]:
    """A merged value may belong to each of its rows, or be one tall row, so it is not filled in."""
    chosen = {column.position for column in columns}
    starting_on = defaultdict(list)
    for merge in merges:
        starting_on[merge.lines.start].append(merge)
    for line, cells in rows:
        for lines, positions in starting_on.get(line, ()):
            value = cells[positions.start].strip() if positions.start < len(cells) else ""
            runs_down = len(lines) > 1 and positions.start in chosen and value not in MISSING
            runs_across = is_number(value) and not chosen.isdisjoint(positions[1:])  # words would be a note
            if runs_down or runs_across:
                raise InputError(
                    tr(
                        "Cells {first}:{last} are merged. Unmerge them and give each its own value.",
                        first=address(line, positions.start),
                        last=address(lines.stop - 1, positions.stop - 1),
                    )
                )
        yield line, cells
