"""The things that a plot can hold. Points are rows of (x, y) in data units; a row of NaN breaks a line."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from regviz.charts.style.theme import EM, Marker, Pen, Wash
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.scene import Scene


class Line(NamedTuple):
    points: Array
    style: Pen


class Area(NamedTuple):
    points: Array
    style: Wash


class Dots(NamedTuple):
    points: Array
    style: Marker


class Arrows(NamedTuple):
    points: Array  # tail, tip, tail, tip…
    style: Pen


class Bars(NamedTuple):
    points: Array  # two opposite corners of each
    style: Wash


class Density(NamedTuple):
    points: Array  # opacities from 0 to 1 that fill the plot, top row first
    style: Wash


Mark = Line | Area | Dots | Arrows | Bars | Density


def is_same(one: Mark, other: Mark) -> bool:
    is_alike = type(one) is type(other) and one.style == other.style
    return is_alike and (one.points is other.points or one.points.tobytes() == other.points.tobytes())


def shared_start(these: list[Mark], those: list[Mark]) -> int:
    """How many marks, from the first, the two lists have in common."""
    for count, (one, other) in enumerate(zip(these, those, strict=False)):
        if one is not other and not is_same(one, other):
            return count
    return min(len(these), len(those))


def xy(x: Array | list[float] | float, y: Array | list[float] | float) -> Array:
    points = np.empty((np.broadcast(x, y).size, 2))
    points[:, 0], points[:, 1] = x, y
    return points


def joined(lines: Array) -> Array:
    """lines × points × 2 as one broken line, which is far cheaper to draw than many."""
    return np.concatenate([lines, np.full((len(lines), 1, 2), np.nan)], axis=1).reshape(-1, 2)


def family(x: Array, curves: Array) -> Array:
    """One curve for each row of `curves`, as one broken line."""
    return joined(np.stack(np.broadcast_arrays(x, curves), axis=-1))


def between(x: Array, lower: Array, upper: Array) -> Array:
    return np.concatenate([xy(x, lower), xy(x, upper)[::-1]])


class Label(NamedTuple):
    text: str
    at: tuple[float, float]
    ink: str = "text"
    toward: tuple[float, float] = (1, 1)  # the side to try first, with y up; (0, 0) centres it, come what may
    size: int = EM
    optional: bool = False  # leave it out rather than let it cover another label
    name: str = ""  # the words to name it by in a figure, if not its own
    offset: tuple[float, float] | None = None  # of its middle from the anchor, on the page, if the user dragged it
    is_tied: bool = True  # to a mark, so that a line leads back to it from afar
    is_kept: bool = False  # the user wants it, however crowded the plot


# The live Analysis; the pointer and where it was pressed, in data units; and which of the points was taken.
Drag = Callable[[Analysis, Array, Array, int], Scene]


@dataclass(frozen=True)
class Handle:
    """Something to drag."""

    points: Array | None  # None: anywhere in the plot
    drag: Drag
    tip: str
    is_line: bool = False
    takes_clicks: bool = False  # a plain click anywhere in the plot brings it there
    remove: Callable[[Analysis, int], Scene] | None = None
    flip: Callable[[Analysis, int], Scene] | None = None  # what a double click on a point does
    step: Callable[[Analysis, int], Scene] | None = None  # what an arrow key does, if not a small drag
