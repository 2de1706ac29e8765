"""Placing labels beside their anchors, off each other and, where possible, off the bold marks."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from regviz.model.arrays import Array
from regviz.view.plot.chart import Plot, Rect
from regviz.view.plot.marks import Label
from regviz.view.plot.text import typeset

_CELL = 6.0
_BREAK = np.full((1, 2), np.nan)
_GAPS = (7.0, 18.0, 32.0)
_TURNS = (0, 1, -1, 2, -2, 3, -3, 4)  # eighths of a turn away from the side asked for


class Placed(NamedTuple):
    label: Label
    rect: Rect
    leader: tuple[float, float] | None  # the anchor, if the label stands too far off to be plainly its own


@lru_cache(maxsize=8)
def _candidates(eighth: int) -> list[tuple[float, float, float, float]]:
    """Direction, gap and cost, cheapest first."""
    options = []
    for ring, gap in enumerate(_GAPS):
        for turn in _TURNS:
            angle = (eighth + turn) * math.pi / 4
            options.append((round(math.cos(angle)), -round(math.sin(angle)), gap, 0.3 * abs(turn) + 1.6 * ring))
    return sorted(options, key=lambda option: option[3])


def _ink_table(rect: Rect, lines: list[Array]) -> Array:
    """A summed-area table of the cells that the lines pass through."""
    columns, rows = int(rect.width / _CELL) + 3, int(rect.height / _CELL) + 3
    inked = np.zeros((columns, rows), np.int16)
    if lines:
        path = np.concatenate([_BREAK, *(part for line in lines for part in (line, _BREAK))]).view(complex)[:, 0]
        path = (path - complex(rect.left - _CELL, rect.top - _CELL)) / _CELL
        along = np.fmax(np.abs(path[1:] - path[:-1]), 1.0).cumsum()  # a break counts as one cell
        dense = np.interp(np.arange(min(along[-1], 3000)), along, path[1:])
        x, y = dense.real, dense.imag
        inside = (x >= 1) & (x < columns) & (y >= 1) & (y < rows)
        inked[x[inside].astype(np.intp), y[inside].astype(np.intp)] = 1
    return inked.cumsum(axis=0, dtype=np.int16).cumsum(axis=1, dtype=np.int16)


def place(plot: Plot, lines: list[Array]) -> list[Placed]:
    """`lines` are the marks to avoid, in page coordinates."""
    if not plot.labels:
        return []
    area = plot.rect
    ink = _ink_table(area, lines).item
    left_edge, top_edge, right_edge, bottom_edge = area.left, area.top, area.right, area.bottom
    placed: list[Placed] = []
    markers = (line[0].tolist() for line in lines if len(line) == 1)
    taken = [(x - 4.5, y - 4.5, x + 4.5, y + 4.5) for x, y in markers]
    anchors = plot.to_page(np.array([label.at for label in plot.labels])).tolist()
    for label, (x, y) in zip(plot.labels, anchors, strict=True):
        if not (left_edge - 1 <= x <= right_edge + 1 and top_edge - 1 <= y <= bottom_edge + 1):
            continue
        text = typeset(label.text, label.size)
        width, height = text.width + 2, text.height - 1
        if label.toward == (0, 0):
            placed.append(Placed(label, Rect(x - width / 2, y - height / 2, width, height), None))
            continue
        best, least = None, math.inf
        for dx, dy, gap, cost in _candidates(round(math.atan2(label.toward[1], label.toward[0]) * 4 / math.pi) % 8):
            if cost >= least or (label.optional and gap > _GAPS[1]):
                break
            reach = gap * (0.7 if dx and dy else 1.0)
            left, top = x + dx * reach + (dx - 1) * width / 2, y + dy * reach + (dy - 1) * height / 2
            if not dx:
                left = max(min(left, right_edge - width), left_edge)
            right, bottom = left + width, top + height
            if left < left_edge or right > right_edge or top < top_edge or bottom > bottom_edge:
                continue
            if any(left < r and l < right and top < b and t < bottom for l, t, r, b in taken):  # noqa: E741
                continue
            i, j = int((left - left_edge) / _CELL), int((top - top_edge) / _CELL)
            k, m = int((right - left_edge) / _CELL) + 1, int((bottom - top_edge) / _CELL) + 1
            cost += 1.1 * (ink(k, m) - ink(i, m) - ink(k, j) + ink(i, j))
            if cost < least:
                best, least = (
                    Placed(label, Rect(left, top, width, height), (x, y) if gap > _GAPS[0] else None),
                    cost,
                )
        if best is not None and not (label.optional and least > 6):
            placed.append(best)
            taken.append((best.rect.left - 2, best.rect.top, best.rect.right + 2, best.rect.bottom))
    return placed
