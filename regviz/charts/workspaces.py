"""The grid that lays panels out, on screen and in a figure alike."""

import math
from collections.abc import Sequence
from itertools import product

from regviz.charts.chart import Rect
from regviz.charts.panels import PANELS
from regviz.model.penalties import COMPARED, REGIONS

_LARGE_SHARE = 0.54  # of the width


def with_region(panels: tuple[str, ...], penalty: str) -> tuple[str, ...]:
    """Return the panels for this penalty: beside the circle or the diamond, any other region comes and goes with it."""
    compared = {each.name for each in COMPARED}
    if compared.isdisjoint(panels):
        return panels
    kept = tuple(name for name in panels if name in compared or name not in REGIONS)
    return (*kept, penalty) if penalty in REGIONS and penalty not in compared else kept


def with_own_region(panels: tuple[str, ...], penalty: str) -> tuple[str, ...]:
    """Return the panels that `with_region` gives, without taking any away."""
    return tuple(dict.fromkeys([*panels, *with_region(panels, penalty)]))


def panel_rows(panels: tuple[str, ...], width: float, height: float, columns: int | None = None) -> list[list[str]]:
    """Return the panels row by row. Unless `columns` is given, a wide one has a row to itself.

    The pictures of weight space are compared, so they stand side by side, where their axes come out the same.
    """
    if columns is not None:
        return [list(panels[start : start + columns]) for start in range(0, len(panels), columns)]

    def packed(names: Sequence[str], across: int) -> list[list[str]]:
        rows: list[list[str]] = []
        for name in names:
            is_wide = PANELS[name].is_wide and len(panels) <= 6
            if not rows or is_wide or len(rows[-1]) == across or (PANELS[rows[-1][0]].is_wide and len(panels) <= 6):
                rows.append([])
            rows[-1].append(name)
        return rows

    def room(rows: list[list[str]]) -> float:
        """Return the product of the largest well-shaped pictures that fit in the cells."""
        sizes = (min(width / len(row) / PANELS[name].aspect, height / len(rows)) for row in rows for name in row)
        return math.prod(sizes)

    counts = range(1, math.ceil(math.sqrt(len(panels))) + 2)
    layouts = [packed(panels, across) for across in counts]
    planes, others = [name for name in panels if name in REGIONS], [name for name in panels if name not in REGIONS]
    if len(planes) > 1:
        layouts = [
            rows for rows in layouts if any(row[i : i + len(planes)] == planes for row in rows for i in range(len(row)))
        ]
        blocks = [[planes], packed(planes, 2)] if len(planes) % 2 == 0 else [[planes]]
        for block, rest in product(blocks, (packed(others, across) for across in counts)):
            layouts.append(block + rest if panels[0] in planes else rest + block)
    return max(layouts, key=room)


def arrange_on_screen(panels: tuple[str, ...], width: float, height: float, gap: float) -> dict[str, Rect]:
    """Return each panel's place. Of three, the first is the large picture, with the others stacked beside it."""
    are_compared = sum(name in REGIONS for name in panels) > 1
    if len(panels) != 3 or are_compared or width < 1.2 * height or any(PANELS[name].is_wide for name in panels):
        return arrange(panels, width, height, gap=gap)
    left = round(width * _LARGE_SHARE)
    beside = arrange(panels[1:], width - left, height, columns=1, gap=gap)
    return {panels[0]: Rect(0, 0, left - gap, height)} | {
        name: place._replace(left=left) for name, place in beside.items()
    }


def arrange(
    panels: tuple[str, ...], width: float, height: float, columns: int | None = None, gap: float = 0.0
) -> dict[str, Rect]:
    rows = panel_rows(panels, width, height, columns)
    weights = [max(PANELS[name].height for name in row) for row in rows]
    tops = [round((height + gap) * sum(weights[:index]) / sum(weights)) for index in range(len(rows) + 1)]
    places = {}
    for row, top, bottom in zip(rows, tops, tops[1:], strict=False):
        left, unit = 0, (width + gap) / sum(PANELS[name].width for name in row)
        for name in row:  # rounding down keeps alike panels exactly alike, so that their axes match
            size = math.floor(unit * PANELS[name].width)
            places[name] = Rect(left, top, max(size - gap, 1), max(bottom - top - gap, 1))
            left += size
    return places
