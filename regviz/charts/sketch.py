"""A plot's marks and labels placed on the page, ready to paint, and the part of the page that they cover."""

from typing import NamedTuple

import numpy as np

from regviz.charts.chart import Plot, Rect
from regviz.charts.clipping import NEAR, clipped
from regviz.charts.labels import Placed, Sides, place
from regviz.charts.marks import Area, Arrows, Density, Dots, Line, Mark, joined
from regviz.model.arrays import Array

_SPILL = 12.0  # how far a marker, an arrow's head or a label's radical can reach beyond its points
OnPage = list[tuple[Mark, Array]]


class Sketch(NamedTuple):
    """All of a plot that is not in the backdrop."""

    plot: Plot
    marks: OnPage
    ground: int  # how many of the marks, from the first, are still ones that are on the move
    labels: list[Placed]
    sides: Sides | None
    covers: Rect | None


def on_page(plot: Plot, marks: list[Mark], is_figure: bool) -> tuple[OnPage, list[float]]:
    """Each mark with its points on the page, and the least x and y and the greatest x and y of them all.

    They are transformed together, because each call to numpy costs more than a small mark's arithmetic.
    """
    marks = [mark for mark in marks if len(mark.points)]
    shapes = [mark.points for mark in marks if type(mark) is not Density]
    rect, placed, end = plot.rect, [], 0
    ends = [rect.left, rect.top, rect.right, rect.bottom] if len(shapes) < len(marks) else []
    if not shapes:
        return [(mark, mark.points) for mark in marks], ends
    page = plot.to_page(np.concatenate(shapes))
    axes = page.T.copy()
    extremes = np.fmin.reduce(axes, axis=1).tolist() + np.fmax.reduce(axes, axis=1).tolist()
    is_far = not max(map(abs, extremes)) < NEAR
    # Qt's own clip shifts dashes, differently in each format. On screen they are only slow far out of view.
    cuts_dashes = is_figure or is_far or extremes[3] - extremes[1] > 3 * rect.height
    for mark in marks:
        points, kind = mark.points, type(mark)
        if kind is not Density:
            start, end = end, end + len(points)
            points = page[start:end]
        if cuts_dashes and isinstance(mark, Line) and mark.style.dash != "solid":
            points = clipped(points, rect, near=0.0)
        elif is_far and kind in (Line, Area):
            points = clipped(points, rect, is_polygon=kind is Area)
        placed.append((mark, points))
    return placed, ends or extremes


@np.errstate(all="ignore")  # a mark far out of view may overflow, and is then clipped
def sketch(plot: Plot, is_figure: bool = False, sides: Sides | None = None) -> Sketch:
    """With the `sides` of the frame before, labels stay on them for as long as they can."""
    unsettled = [] if plot.settled is None else [mark for mark in plot.still[plot.settled :] if len(mark.points)]
    marks, ends = on_page(plot, unsettled + plot.marks, is_figure)

    def lines_to_avoid() -> list[Array]:
        if plot.crowding != "none":
            return _all_ink(plot)
        return bold + [plot.to_page(points) for points in plot.obstacles]

    labels: list[Placed] = []
    if plot.labels:
        bold = [points for mark, points in marks[len(unsettled) :] if _is_bold(mark)]
        labels, sides = place(plot, lines_to_avoid, [line for line in bold if len(line) == 1], sides)
    plot.placed = [(label, box) for label, box, _ in labels]
    return Sketch(plot, marks, len(unsettled), labels, sides, _covered(plot.rect, ends, labels))


def _is_bold(mark: Mark) -> bool:
    """Whether labels should keep off it."""
    if type(mark) is Line:
        return mark.style.width >= 1.8
    return len(mark.points) == (1 if type(mark) is Dots else 2 if type(mark) is Arrows else 0)


def _all_ink(plot: Plot) -> list[Array]:
    """Every line, arrow and point that a label would spoil. Each point is a line of its own."""
    lines = []
    for mark in (*plot.still, *plot.marks):
        if isinstance(mark, Dots) and len(mark.points) <= 60:
            lines += list(plot.to_page(mark.points)[:, None])
        elif isinstance(mark, Line | Arrows) and mark.style.width >= 1 and mark.style.opacity > 0.7:
            points = plot.to_page(mark.points)
            lines.append(
                clipped(points if isinstance(mark, Line) else joined(points.reshape(-1, 2, 2)), plot.rect, near=0.0)
            )
    return lines + [clipped(plot.to_page(points), plot.rect, near=0.0) for points in plot.obstacles]


def _covered(area: Rect, ends: list[float], labels: list[Placed]) -> Rect | None:
    xs, ys = [x for x in ends[::2] if x == x], [y for y in ends[1::2] if y == y]
    for _, (left, top, width, height), leader in labels:
        xs += left, left + width
        ys += top, top + height
        if leader is not None:
            xs.append(leader[0])
            ys.append(leader[1])
    if not (xs and ys):
        return None
    left, top = max(min(xs) - _SPILL, area.left), max(min(ys) - _SPILL, area.top)
    right, bottom = min(max(xs) + _SPILL, area.right), min(max(ys) + _SPILL, area.bottom)
    return Rect(left, top, right - left, bottom - top) if left < right and top < bottom else None
