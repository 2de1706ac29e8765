"""These are the things that a plot can hold. Points are rows of (x, y) in data units; a row of NaN breaks a line.

Each has an `id` and a `role`. The ID is its public name, by which a figure hides or moves it, so it is the same in
every language and at every λ. Marks with one ID are one part, and the label and the key entry with that ID go with it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from regviz.charts.style.theme import EM, GUIDE, Dash, Marker, Pen, Style, Wash
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.scene import Scene


class Role(StrEnum):
    """A role says what a mark or some words are for. It decides what a ghost repeats and what a figure leaves out."""

    RESULT = "result"  # what the settings lead to, such as a fit; a ghost repeats it
    SCATTER = "scatter"  # a result that is made of many small dots
    CURRENT = "current"  # a result that rides on the cursor
    CONTEXT = "context"  # what a result is read against or explained by, such as the points; a ghost omits it
    CURSOR = "cursor"  # a ghost repeats it, and a figure has it only in a sweep or beside the ghost's
    HINT = "hint"  # it only guides the eye, so a figure leaves it out
    GHOST = "ghost"  # the pinned setting's copy of a result
    NAME = "name"  # words that name the marks with their ID
    NOTE = "note"  # words that belong to no mark


class Line(NamedTuple):
    points: Array
    style: Pen
    id: str
    role: Role


class Area(NamedTuple):
    points: Array
    style: Wash
    id: str
    role: Role


class Dots(NamedTuple):
    points: Array
    style: Marker
    id: str
    role: Role


class Arrows(NamedTuple):
    points: Array  # tail, tip, tail, tip…
    style: Pen
    id: str
    role: Role


class Bars(NamedTuple):
    points: Array  # two opposite corners of each
    style: Wash
    id: str
    role: Role


class Density(NamedTuple):
    points: Array  # opacities from 0 to 1 that fill the plot, top row first
    style: Wash
    id: str
    role: Role


Mark = Line | Area | Dots | Arrows | Bars | Density


def guide(points: Array, dash: Dash = "solid") -> Line:
    """Return a faint line to read a plot by, such as the one at 0."""
    return Line(points, GUIDE._replace(dash=dash), "guides", Role.CONTEXT)


def on_cursor(points: Array, marker: Marker) -> Dots:
    """Return the dots that show the current values where the cursor crosses the curves."""
    return Dots(points, marker, "current", Role.CURRENT)


def is_same(one: Mark, other: Mark) -> bool:
    is_alike = type(one) is type(other) and one.style == other.style
    return is_alike and (one.points is other.points or one.points.tobytes() == other.points.tobytes())


def shared_start(these: list[Mark], those: list[Mark]) -> int:
    """Return how many marks, from the first, the two lists have in common."""
    for count, (one, other) in enumerate(zip(these, those, strict=False)):
        if one is not other and not is_same(one, other):
            return count
    return min(len(these), len(those))


def xy(x: Array | list[float] | float, y: Array | list[float] | float) -> Array:
    points = np.empty((np.broadcast(x, y).size, 2))
    points[:, 0], points[:, 1] = x, y
    return points


def joined(lines: Array) -> Array:
    """Return an array of lines × points × 2 as one broken line, which is far cheaper to draw than many."""
    return np.concatenate([lines, np.full((len(lines), 1, 2), np.nan)], axis=1).reshape(-1, 2)


def family(x: Array, curves: Array) -> Array:
    """Return one curve for each row of `curves`, as one broken line."""
    return joined(np.stack(np.broadcast_arrays(x, curves), axis=-1))


def between(x: Array, lower: Array, upper: Array) -> Array:
    return np.concatenate([xy(x, lower), xy(x, upper)[::-1]])


class Label(NamedTuple):
    text: str
    at: tuple[float, float]
    id: str
    role: Role
    ink: str = "text"
    toward: tuple[float, float] = (1, 1)  # the side to try first, with y up; (0, 0) centres it, come what may
    size: int = EM
    optional: bool = False  # leave it out rather than let it cover another label
    name: str = ""  # the name that means it alone, which a figure fills in
    offset: tuple[float, float] | None = None  # of its middle from the anchor, on the page, if the user dragged it
    is_kept: bool = False  # the user wants it, however crowded the plot
    leads_to: tuple[float, float] | None = None  # a line always joins it to this point, and goes when it does

    @property
    def is_tied(self) -> bool:
        """Say whether it stands beside a mark, so that a line should lead back there from afar."""
        return self.role is Role.NAME and self.toward != (0, 0)


class KeyEntry(NamedTuple):
    """A line of a chart's key shows a style, and says what the marks with its ID are."""

    text: str
    style: Style
    id: str
    role: Role = Role.NAME


# The live Analysis; the pointer and where it was pressed, in data units; and which of the points was taken.
Drag = Callable[[Analysis, Array, Array, int], Scene]


@dataclass(frozen=True)
class Handle:
    """A handle is something to drag."""

    points: Array | None  # None: anywhere in the plot
    drag: Drag
    tip: str
    is_line: bool = False
    takes_clicks: bool = False  # a plain click anywhere in the plot brings it there
    remove: Callable[[Analysis, int], Scene] | None = None
    flip: Callable[[Analysis, int], Scene] | None = None  # what a double click on a point does
    step: Callable[[Analysis, int], Scene] | None = None  # what an arrow key does, if not a small drag
