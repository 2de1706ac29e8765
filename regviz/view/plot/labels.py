"""Placing labels beside their anchors, off each other and, where possible, off the bold marks."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from regviz.model.arrays import Array
from regviz.view.plot.chart import Plot, Rect
from regviz.view.plot.marks import Label
from regviz.view.plot.text import typeset
from regviz.view.style.theme import EM

_CELL = 6.0
_BREAK = np.full((1, 2), np.nan)
_GAPS = (7.0, 18.0, 32.0)
_TOLERATED = 2  # the cells of ink that a minor label may cover in a cramped figure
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


def _ink_table(rect: Rect, lines: list[Array], most: int) -> Array:
    """A summed-area table of the cells that the lines pass through, as far as `most` cells along them."""
    columns, rows = int(rect.width / _CELL) + 3, int(rect.height / _CELL) + 3
    inked = np.zeros((columns, rows), np.int16)
    if lines:
        path = np.concatenate([_BREAK, *(part for line in lines for part in (line, _BREAK))]).view(complex)[:, 0]
        path = (path - complex(rect.left - _CELL, rect.top - _CELL)) / _CELL
        along = np.fmax(np.abs(path[1:] - path[:-1]), 1.0).cumsum()  # a break counts as one cell
        dense = np.interp(np.arange(min(along[-1], most)), along, path[1:])
        x, y = dense.real, dense.imag
        inside = (x >= 1) & (x < columns) & (y >= 1) & (y < rows)
        inked[x[inside].astype(np.intp), y[inside].astype(np.intp)] = 1
    return inked.cumsum(axis=0, dtype=np.int16).cumsum(axis=1, dtype=np.int16)


class _Room:
    """What is left of a plot as its labels go in."""

    def __init__(self, plot: Plot, lines: list[Array]) -> None:
        self._area = plot.rect
        self._ink = _ink_table(plot.rect, lines, 3000 if plot.crowding == "none" else 100_000).item
        markers = (line[0].tolist() for line in lines if len(line) == 1)
        self._markers = [(x - 4.5, y - 4.5, x + 4.5, y + 4.5) for x, y in markers]
        self._taken: list[tuple[float, float, float, float]] = []
        if plot.crowding == "none":  # they are few, and each is a subject
            self._taken, self._markers = self._markers, []

    def take(self, rect: Rect) -> None:
        self._taken.append((rect.left - 2, rect.top, rect.right + 2, rect.bottom))

    def fixed(self, label: Label, x: float, y: float) -> Placed:
        """A label that is centred on its anchor, or that stays where it was dragged, inside the plot."""
        text, area = typeset(label.text, label.size), self._area
        width, height = text.width + 2, text.height - 1
        if label.offset is None:
            return Placed(label, Rect(x - width / 2, y - height / 2, width, height), None)
        left = max(min(x + label.offset[0] - width / 2, area.right - width), area.left)
        top = max(min(y + label.offset[1] - height / 2, area.bottom - height), area.top)
        gap = math.hypot(max(left - x, x - left - width, 0), max(top - y, y - top - height, 0))
        return Placed(label, Rect(left, top, width, height), (x, y) if label.is_tied and gap > 12 else None)

    def beside(self, label: Label, x: float, y: float, most_ink: float = math.inf) -> Placed | None:
        """The cheapest free place near the anchor, if there is one."""
        text, area, ink, taken = typeset(label.text, label.size), self._area, self._ink, self._taken
        left_edge, top_edge, right_edge, bottom_edge = area.left, area.top, area.right, area.bottom
        width, height = text.width + 2, text.height - 1
        is_optional = label.optional and not label.is_kept
        best, least = None, math.inf
        for dx, dy, gap, cost in _candidates(round(math.atan2(label.toward[1], label.toward[0]) * 4 / math.pi) % 8):
            if cost >= least or (is_optional and gap > _GAPS[1]):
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
            covered = ink(k, m) - ink(i, m) - ink(k, j) + ink(i, j)
            for l, t, r, b in self._markers:  # noqa: E741
                covered += 8 * (left < r and l < right and top < b and t < bottom)
            cost += 1.1 * covered
            if cost < least and covered <= most_ink:
                leader = (x, y) if gap > _GAPS[0] and label.is_tied else None
                best, least = Placed(label, Rect(left, top, width, height), leader), cost
        return None if is_optional and least > 6 else best

    def if_clear(self, label: Label, x: float, y: float) -> Placed | None:
        """A minor label in a cramped figure: whole, or only its words before a colon, or not at all."""
        brief = label._replace(text=re.split("[:：]", label.text)[0])
        return self.beside(label, x, y, _TOLERATED) or self.beside(
            brief, x, y, _TOLERATED if brief == label else math.inf
        )


def place(plot: Plot, lines: list[Array]) -> list[Placed]:
    """`lines` are the marks to avoid, in page coordinates."""
    if not plot.labels:
        return []
    area, room = plot.rect, _Room(plot, lines)
    anchors = plot.to_page(np.array([label.at for label in plot.labels])).tolist()
    placed, free = [], []
    for label, (x, y) in zip(plot.labels, anchors, strict=True):
        if not (area.left - 1 <= x <= area.right + 1 and area.top - 1 <= y <= area.bottom + 1):
            continue
        if label.toward == (0, 0) or label.offset is not None:
            placed.append(room.fixed(label, x, y))
            room.take(placed[-1].rect)
        else:
            free.append((label, x, y))
    for label, x, y in free:
        is_minor = plot.crowding == "drop" and (label.optional or label.size < EM) and not label.is_kept
        best = room.if_clear(label, x, y) if is_minor else room.beside(label, x, y)
        if best is None and label.is_kept:
            best = room.fixed(label._replace(offset=(0.0, -label.size)), x, y)
        if best is not None:
            placed.append(best)
            room.take(best.rect)
    return placed
