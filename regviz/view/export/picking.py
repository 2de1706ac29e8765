"""These functions find the part of a painted figure that lies under the pointer."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPolygonF

from regviz.charts.chart import Plot, Rect
from regviz.charts.clipping import clipped, distance_to
from regviz.charts.figures.editing import EditedPanel
from regviz.charts.figures.figure import HEADING, Figure
from regviz.charts.figures.parts import Part
from regviz.charts.marks import Arrows, Bars, Density, Dots, Line, Mark

_NEAR = 4.0  # logical pixels


class Pick(NamedTuple):
    part: Part
    rect: Rect | None = None  # of words, on the figure
    anchor: tuple[float, float] = (0.0, 0.0)  # of a label, likewise


@np.errstate(all="ignore")
def pick(figure: Figure, x: float, y: float) -> Pick | None:
    """Return what is at this place: words first, then the nearest line or dot, then the uppermost wash."""
    if figure.heading_place.holds(x, y) and figure.heading:
        return Pick(HEADING, figure.heading_place)
    for name, panel in figure.panels.items():
        place = figure.charts[name][0]
        if place.holds(x, y):
            return _words_at(panel, place, x, y) or _mark_at(panel, x - place.left, y - place.top)
    return None


def _words_at(panel: EditedPanel, place: Rect, x: float, y: float) -> Pick | None:
    def on_figure(rect: Rect) -> Rect:
        return rect._replace(left=rect.left + place.left, top=rect.top + place.top)

    found = [Pick(panel.texts[key], on_figure(rect)) for key, rect in panel.chart.places.items() if key in panel.texts]
    for plot in panel.chart.plots:
        for label, rect in plot.placed:
            across, down = plot.to_page(np.array(label.at)).tolist()
            found.append(Pick(panel.labels[label.name], on_figure(rect), (across + place.left, down + place.top)))
    return next((each for each in reversed(found) if each.rect and each.rect.width and each.rect.holds(x, y)), None)


def _mark_at(panel: EditedPanel, x: float, y: float) -> Pick | None:
    ranked = [
        (_distance(mark, plot, x, y), -order, part)
        for order, (part, plot, mark) in enumerate(panel.marks)
        if plot.rect.holds(x, y)
    ]
    return Pick(min(ranked)[2]) if ranked and min(ranked)[0] <= _NEAR else None


def _distance(mark: Mark, plot: Plot, x: float, y: float) -> float:
    """Return the distance from the mark's edge, so that a bold one wins over a hairline. A wash only just counts."""
    if isinstance(mark, Density):
        return _NEAR
    points = plot.to_page(mark.points)
    if isinstance(mark, Dots):
        return distance_to(points, points, x, y) - mark.style.radius
    if isinstance(mark, Line | Arrows):
        step = 2 if isinstance(mark, Arrows) else 1
        return distance_to(points[:-1:step], points[1::step], x, y) - mark.style.width
    if isinstance(mark, Bars):
        corners = points.reshape(-1, 2, 2)
        is_inside = bool(((corners.min(axis=1) <= (x, y)) & ((x, y) <= corners.max(axis=1))).all(axis=1).any())
    else:
        outline = clipped(points, plot.rect, is_polygon=True)
        polygon = QPolygonF([QPointF(*point) for point in outline[np.isfinite(outline).all(axis=1)].tolist()])
        is_inside = polygon.containsPoint(QPointF(x, y), Qt.FillRule.WindingFill)
    return _NEAR if is_inside else np.inf
