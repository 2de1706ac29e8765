"""A count of each column's different cells, from which its kind and its role are decided."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import islice
from operator import itemgetter

from regviz.files.tables.cells import MISSING, is_value
from regviz.files.tables.source import HEAD_ROWS, Row

_BATCH_ROWS = 200


def surveyed(rows: Iterable[Row], width: int, reads_on: Callable[[int, Counter[str]], bool]) -> list[Counter[str]]:
    """Returns the counts for each column.

    All are counted over the first rows. `reads_on`, which is given a column's position and those counts, says whether
    to count it to the end, as the start of a sorted table shows little. Counting stops where there are far too many
    different cells for a category.
    """
    remaining = (cells for _, cells in rows)
    counts = [Counter[str]() for _ in range(width)]
    positions = list(range(width))
    counted = 0
    while positions and (batch := list(islice(remaining, _BATCH_ROWS))):
        for position in positions:
            counts[position].update(map(itemgetter(position), batch))
        counted += len(batch)
        if counted == HEAD_ROWS:
            positions = [position for position in positions if reads_on(position, _tidied(counts[position]))]
        positions = [position for position in positions if len(counts[position]) <= HEAD_ROWS]
    return list(map(_tidied, counts))


def are_plainly_values(counts: Counter[str]) -> bool:
    """Tells whether a column is mostly filled, with numbers or dates that vary, so that more rows would add nothing."""
    present = [cell for cell in counts if cell not in MISSING]
    is_filled = 2 * sum(counts[cell] for cell in present) >= counts.total()
    return is_filled and len(present) > 1 and all(map(is_value, present))


def _tidied(counts: Counter[str]) -> Counter[str]:
    tidy = Counter[str]()
    for cell, uses in counts.items():
        tidy[" ".join(cell.split())] += uses
    return tidy
