"""Placing a plot's marks and labels on the page, ready to paint."""

from typing import NamedTuple

import numpy as np

from regviz.charts.chart import Plot
from regviz.charts.clipping import NEAR, clipped, near_arrows
from regviz.charts.labels import Placed, Sides, place
from regviz.charts.marks import Area, Arrows, Density, Dots, Line, Mark, joined
from regviz.model.arrays import Array

OnPage = list[tuple[Mark, Array]]


class Sketch(NamedTuple):
    """A sketch holds all of a plot that is not in the backdrop."""

    plot: Plot
    marks: OnPage
    labels: list[Placed]
    sides: Sides | None


def on_page(plot: Plot, marks: list[Mark], is_figure: bool) -> OnPage:
    """Return each mark with its points on the page.

    They are transformed together, because each call to numpy costs more than a small mark's arithmetic.
    """
    marks = [mark for mark in marks if len(mark.points)]
    shapes = [mark.points for mark in marks if type(mark) is not Density]
    rect, placed, end = plot.rect, [], 0
    if not shapes:
        return [(mark, mark.points) for mark in marks]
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
        elif is_far and kind is Arrows:
            points = near_arrows(points)
        placed.append((mark, points))
    return placed


@np.errstate(all="ignore")  # a mark far out of view may overflow, and is then clipped
def sketch(plot: Plot, is_figure: bool = False, sides: Sides | None = None) -> Sketch:
    """Place what moves in a plot. Given the `sides` of the frame before, labels stay on them as long as they can."""
    unsettled = [] if plot.settled is None else [mark for mark in plot.still[plot.settled :] if len(mark.points)]
    marks = on_page(plot, unsettled + plot.marks, is_figure)

    def lines_to_avoid() -> list[Array]:
        if plot.crowding != "none":
            return _all_ink(plot)
        return bold + [plot.to_page(points) for points in plot.obstacles]

    labels: list[Placed] = []
    if plot.labels:
        bold = [points for mark, points in marks[len(unsettled) :] if _is_bold(mark)]
        labels, sides = place(plot, lines_to_avoid, [line for line in bold if len(line) == 1], sides)
        labels = [
            each._replace(leader=plot.page_point(*each.label.leads_to)) if each.label.leads_to else each
            for each in labels
        ]
    plot.placed = [(label, box) for label, box, _ in labels]
    return Sketch(plot, marks, labels, sides)


def _is_bold(mark: Mark) -> bool:
    """Say whether labels should keep off the mark."""
    if type(mark) is Line:
        return mark.style.width >= 1.8
    return len(mark.points) == (1 if type(mark) is Dots else 2 if type(mark) is Arrows else 0)


def _all_ink(plot: Plot) -> list[Array]:
    """Return every line, arrow and point that a label would spoil. Each point is a line of its own."""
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
