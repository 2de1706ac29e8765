"""Labels are placed beside their anchors, off each other and, where possible, off the bold marks."""

import math
import operator
import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from regviz.charts.chart import Plot, Rect
from regviz.charts.marks import Label
from regviz.charts.style.theme import EM
from regviz.charts.typesetting import TextLine
from regviz.model.arrays import Array

_CELL = 6.0
_BREAK = np.full((1, 2), np.nan)
_GAPS = (7.0, 18.0, 32.0)
_TOLERATED = 2  # the cells of ink that a minor label may cover in a cramped figure
_STRUCK = 30.0  # the cost of a leader through a label, which is worse than a curve behind one
_DRIFT, _FRAMES = 24.0, 10  # in a drag, labels choose their sides again after this many pixels, or frames
_TURNS = (0, 1, -1, 2, -2, 3, -3, 4)  # eighths of a turn away from the side asked for


class Placed(NamedTuple):
    label: Label
    rect: Rect
    leader: tuple[float, float] | None  # the anchor, if the label stands too far off to be plainly its own


Edges = tuple[float, float, float, float]  # left, top, right, bottom
Side = tuple[int, int, float]  # a direction on the page, and a gap


class Sides(NamedTuple):
    """This records where each label was put. In a drag they stay there a while, which is calmer and quicker."""

    kinds: list[tuple[str, int]]  # the ink and the size of each label that was free to move
    anchors: list[complex]
    chosen: list[Side | None]  # None: it was left out
    age: int = 0

    def suit(self, kinds: list[tuple[str, int]], anchors: list[complex]) -> bool:
        is_alike = self.age < _FRAMES and kinds == self.kinds
        return is_alike and max(map(abs, map(operator.sub, anchors, self.anchors)), default=0.0) <= _DRIFT


@lru_cache(maxsize=8)
def _candidates(eighth: int) -> list[tuple[Side, float]]:
    """Return the sides to try with their costs, cheapest first."""
    options = []
    for ring, gap in enumerate(_GAPS):
        for turn in _TURNS:
            angle = (eighth + turn) * math.pi / 4
            options.append(((round(math.cos(angle)), -round(math.sin(angle)), gap), 0.3 * abs(turn) + 1.6 * ring))
    return sorted(options, key=lambda option: option[1])


def _ink_table(rect: Rect, lines: list[Array], most: int) -> Array:
    """Return a summed-area table of the cells that the lines pass through, as far as `most` cells along them."""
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


def _boxes_around(markers: list[Array]) -> list[Edges]:
    return [(x - 4.5, y - 4.5, x + 4.5, y + 4.5) for ((x, y),) in map(np.ndarray.tolist, markers)]


def _leader(x: float, y: float, edges: Edges) -> list[tuple[float, float]]:
    """Return points along the line from an anchor to the nearest edge of its label, without its ends."""
    left, top, right, bottom = edges
    across, down = min(max(x, left), right) - x, min(max(y, top), bottom) - y
    return [(x + across * step / 8, y + down * step / 8) for step in range(1, 8)]


class _Room:
    """This is what is left of a plot as its labels go in."""

    def __init__(self, plot: Plot, markers: list[Array]) -> None:
        self._area, self._typesetter = plot.rect, plot.typesetter
        self._taken = _boxes_around(markers)
        self._placed: list[Placed] = []

    def take(self, placed: Placed) -> Placed:
        left, top, width, height = placed.rect
        self._taken.append((left - 2, top, left + width + 2, top + height))
        self._placed.append(placed)
        return placed

    def is_struck(self, edges: Edges, anchor: tuple[float, float] | None) -> bool:
        """Say whether a leader would cross a label here, or the one from its `anchor` would cross another label."""
        left, top, right, bottom = edges
        own = _leader(*anchor, edges) if anchor else []
        for _, rect, leader in self._placed:
            other = _leader(*leader, (rect.left, rect.top, rect.right, rect.bottom)) if leader else []
            if any(rect.holds(x, y) for x, y in own) or any(left < x < right and top < y < bottom for x, y in other):
                return True
        return False

    def fixed(self, label: Label, x: float, y: float) -> Placed:
        """Place a label that is centred on its anchor, or that stays where it was dragged, inside the plot."""
        text, area = self._typesetter.line(label.text, label.size), self._area
        width, height = text.width + 2, text.height - 1
        if label.offset is None:
            return Placed(label, Rect(x - width / 2, y - height / 2, width, height), None)
        left = max(min(x + label.offset[0] - width / 2, area.right - width), area.left)
        top = max(min(y + label.offset[1] - height / 2, area.bottom - height), area.top)
        gap = math.hypot(max(left - x, x - left - width, 0), max(top - y, y - top - height, 0))
        return Placed(label, Rect(left, top, width, height), (x, y) if label.is_tied and gap > 12 else None)

    def free_at(self, text: TextLine, x: float, y: float, side: Side) -> Edges | None:
        """Return the place on this side of the anchor, if it is inside the plot and nothing has taken it."""
        (dx, dy, gap), (left_edge, top_edge, across, down) = side, self._area
        width, height, reach = text.width + 2, text.height - 1, gap * 0.7 if dx and dy else gap
        left, top = x + dx * reach + (dx - 1) * width / 2, y + dy * reach + (dy - 1) * height / 2
        if not dx:
            left = max(min(left, left_edge + across - width), left_edge)
        right, bottom = left + width, top + height
        if left < left_edge or right > left_edge + across or top < top_edge or bottom > top_edge + down:
            return None
        for l, t, r, b in self._taken:  # noqa: E741
            if left < r and l < right and top < b and t < bottom:
                return None
        return left, top, right, bottom

    def beside(self, label: Label, x: float, y: float, side: Side) -> Placed | None:
        """Take the place on this side of the anchor, if it is free."""
        if (edges := self.free_at(self._typesetter.line(label.text, label.size), x, y, side)) is None:
            return None
        left, top, right, bottom = edges
        leader = (x, y) if side[2] > _GAPS[0] and label.is_tied else None
        return self.take(Placed(label, Rect(left, top, right - left, bottom - top), leader))


class _Search:
    """A search finds the side on which a label covers least."""

    def __init__(self, plot: Plot, room: _Room, lines: list[Array]) -> None:
        is_careful = self._is_careful = plot.crowding != "none"
        self._corner, self._room, self._typesetter = plot.rect[:2], room, plot.typesetter
        self._ink = _ink_table(plot.rect, lines, 100_000 if is_careful else 3000).item
        self._markers = _boxes_around([line for line in lines if len(line) == 1]) if is_careful else []

    def best_side(self, label: Label, x: float, y: float, most_ink: float = math.inf) -> Side | None:
        text, ink, (left_edge, top_edge) = self._typesetter.line(label.text, label.size), self._ink, self._corner
        is_optional = label.optional and not label.is_kept
        best, least = None, math.inf
        for side, cost in _candidates(round(math.atan2(label.toward[1], label.toward[0]) * 4 / math.pi) % 8):
            if cost >= least or (is_optional and side[2] > _GAPS[1]):
                break
            if (edges := self._room.free_at(text, x, y, side)) is None:
                continue
            left, top, right, bottom = edges
            i, j = int((left - left_edge) / _CELL), int((top - top_edge) / _CELL)
            k, m = int((right - left_edge) / _CELL) + 1, int((bottom - top_edge) / _CELL) + 1
            covered = ink(k, m) - ink(i, m) - ink(k, j) + ink(i, j)
            for l, t, r, b in self._markers:  # noqa: E741
                covered += 8 * (left < r and l < right and top < b and t < bottom)
            anchor = (x, y) if side[2] > _GAPS[0] and label.is_tied else None
            cost += 1.1 * covered + (_STRUCK if self._is_careful and self._room.is_struck(edges, anchor) else 0)
            if cost < least and covered <= most_ink:
                best, least = side, cost
        return None if is_optional and least > 6 else best

    def if_clear(self, label: Label, x: float, y: float) -> tuple[Label, Side | None]:
        """Return a cramped figure's minor label and its side: whole, cut at its colon, or with no side at all."""
        if side := self.best_side(label, x, y, _TOLERATED):
            return label, side
        brief = label._replace(text=re.split("[:：]", label.text)[0])
        return brief, self.best_side(brief, x, y, _TOLERATED if brief == label else math.inf)


def place(
    plot: Plot, lines: Callable[[], list[Array]], markers: list[Array], before: Sides | None = None
) -> tuple[list[Placed], Sides]:
    """Return the labels' places, and their sides for the next frame.

    `lines` gives the marks to avoid, and `markers` are points that must stay clear, all on the page.
    """
    left, top, width, height = plot.rect
    fixed: list[tuple[Label, float, float]] = []
    free: list[tuple[Label, float, float]] = []
    for label in plot.labels:
        x, y = plot.page_point(*label.at)
        if left - 1 <= x <= left + width + 1 and top - 1 <= y <= top + height + 1:
            (fixed if label.toward == (0, 0) or label.offset is not None else free).append((label, x, y))
    kinds, anchors = [(label.ink, label.size) for label, _, _ in free], [complex(x, y) for _, x, y in free]

    def start() -> tuple[_Room, list[Placed]]:
        room = _Room(plot, markers if plot.crowding == "none" else [])  # they are few, and each is a subject
        return room, [room.take(room.fixed(*each)) for each in fixed]

    room, placed = start()
    if before is not None and before.suit(kinds, anchors):
        kept = [room.beside(label, x, y, side) for (label, x, y), side in zip(free, before.chosen, strict=True) if side]
        if all(kept):
            return [*placed, *filter(None, kept)], Sides(kinds, before.anchors, before.chosen, before.age + 1)
        room, placed = start()
    chosen: list[Side | None] = []
    search = _Search(plot, room, lines() if free else [])
    for label, x, y in free:
        is_minor = plot.crowding == "drop" and (label.optional or label.size < EM) and not label.is_kept
        label, side = search.if_clear(label, x, y) if is_minor else (label, search.best_side(label, x, y))
        chosen.append(side)
        if side and (best := room.beside(label, x, y, side)):
            placed.append(best)
        elif label.is_kept:
            placed.append(room.take(room.fixed(label._replace(offset=(0.0, -label.size)), x, y)))
    return placed, Sides(kinds, anchors, chosen)
