"""A marked point that is out of view gets a pointer at the plot's edge."""

import numpy as np

from regviz.charts.chart import Plot, Point, Rect
from regviz.charts.marks import Arrows, Dots, Line, Role
from regviz.charts.style.theme import Marker, Pen
from regviz.model.arrays import Array, Box

_APART = 16.0  # pixels between two pointers
_LENGTH, _INSET = 17.0, 3.0  # pixels: a pointer's length, and its distance from the edge
ON_THE_EDGE = 0.5  # pixels: rounding may put a point at an axis's very end this far outside


def _beside_the_others(plot: Plot, tip: Array, middle: Array, half: Array) -> Array:
    """Return a tip for a pointer, stepped along the edge if an earlier one has its place."""
    along = int(np.argmin(np.abs(tip - middle) / half))
    step = np.eye(2)[along] * (_APART if tip[along] < middle[along] else -_APART)
    while any(np.hypot(*(tip - other)) < _APART - 1 for other in plot.pointers):
        tip = tip + step
    plot.pointers.append(tip)
    return tip


def mark_point(
    plot: Plot, point: Array, marker: Marker, text: str, toward: Point, away: str = "", *, id: str, role: Role
) -> None:
    """Draw a point with its label or, if it is out of view, a pointer to it that says `away` or else `text`."""
    if plot.shows(point):
        plot.marks.append(Dots(point[None], marker, id, role))
        plot.label(text, point, marker.ink, toward, id=id)
        return
    rect = plot.rect
    middle, half = np.array([rect.left + rect.width / 2, rect.top + rect.height / 2]), np.array(rect[2:]) / 2
    way = np.clip(np.nan_to_num(plot.to_page(point) - middle), -1e150, 1e150)
    if not way.any():
        return
    tip = _beside_the_others(plot, middle + way / np.max(np.abs(way) / np.maximum(half - _INSET, 1)), middle, half)
    tail = tip - way / np.hypot(*way) * _LENGTH
    ends = np.array([plot.from_page(*tail), plot.from_page(*tip)])
    plot.marks.append(Arrows(ends, Pen(marker.ink, 2.4), id, role))
    plot.label(away or text, ends[0], marker.ink, (-way[0], way[1]), id=id)


def mark_on_graph(plot: Plot, dot: Dots) -> tuple[Array, bool]:
    """Draw a single dot where it belongs or, if that is out of view, an arrow at the edge that points to it.

    Unlike `mark_point`'s pointer, the arrow keeps whichever coordinate is in view, such as the error at λ = 0.
    Return the place for a label, and whether the dot itself is drawn.
    """
    rect, place = plot.rect, plot.to_page(dot.points)[0]
    least, most = np.array([rect.left, rect.top]), np.array([rect.right, rect.bottom])
    way = (place > most + ON_THE_EDGE).astype(float) - (place < least - ON_THE_EDGE)
    if not way.any():
        plot.still.append(dot)
        return dot.points[0], True
    tip = place.clip(least + _INSET, most - _INSET)
    ends = np.array([plot.from_page(*tip - way / np.hypot(*way) * _LENGTH), plot.from_page(*tip)])
    plot.still.append(Arrows(ends, Pen(dot.style.ink, 2.4), dot.id, dot.role))
    return ends[0], False


def point_at_curve(plot: Plot, line: Line, text: str) -> None:
    """If no part of the curve is in view, draw a pointer at the edge that says where it went."""
    curve = line.points
    if plot.shows(curve[len(curve) // 2]):
        return
    left, right, bottom, top = plot.seen
    heights = curve[(left <= curve[:, 0]) & (curve[:, 0] <= right), 1]
    if len(heights) and (heights.min() > top or heights.max() < bottom):
        middle = np.array([(left + right) / 2, np.median(heights)])
        mark_point(plot, middle, Marker(line.style.ink), text, (1, 0), id=line.id, role=line.role)


def point_at_strays(seen: Box, rect: Rect, points: Array, ink: str) -> Arrows:
    """Return small arrows at a plot's edge, for the points that are above or below the view."""
    bottom, top = seen[2:]
    length = 11 * (top - bottom) / rect.height
    edges = [(x, top, -length) if y > top else (x, bottom, length) for x, y in points.tolist() if y > top or y < bottom]
    ends = [(x, edge + inward, x, edge) for x, edge, inward in edges]
    return Arrows(np.array(ends, float).reshape(-1, 2), Pen(ink, 1.2), "points", Role.CONTEXT)
