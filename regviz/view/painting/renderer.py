"""The backend that draws with QPainter. No pen is cosmetic, so the screen, a PNG and a PDF agree."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

import numpy as np
from pyqtgraph.functions import create_qpolygonf, ndarray_to_qimage
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF
from shiboken6 import VoidPtr

from regviz.charts import shapes
from regviz.charts.chart import Rect
from regviz.charts.style.theme import Marker, Pen, Theme, Wash
from regviz.charts.typesetting import TextLine
from regviz.model.arrays import Array
from regviz.view.painting.text import draw_line

SMOOTH = QPainter.RenderHint.Antialiasing
_NO_PEN, _NO_BRUSH = QPen(Qt.PenStyle.NoPen), QBrush()


@lru_cache(maxsize=512)
def colour(theme: Theme, ink: str, opacity: float = 1.0) -> QColor:
    result = QColor(theme[ink])
    result.setAlphaF(min(opacity, 1.0))
    return result


@lru_cache(maxsize=512)
def _pen(theme: Theme, style: Pen, hairline: float) -> QPen:
    stroke = shapes.stroke_of(style, hairline)
    pen = QPen(colour(theme, style.ink, stroke.opacity), stroke.width)
    pen.setCapStyle(Qt.PenCapStyle.RoundCap if stroke.has_round_caps else Qt.PenCapStyle.FlatCap)
    pen.setJoinStyle(Qt.PenJoinStyle.BevelJoin)
    if stroke.dashes:
        pen.setDashPattern(stroke.dashes)
    return pen


@lru_cache(maxsize=512)
def _fill(theme: Theme, wash: Wash) -> QBrush:
    return QBrush(colour(theme, wash.ink, wash.opacity))


def polygon(points: Array) -> QPolygonF:
    polygon = create_qpolygonf(len(points))
    if len(points):
        memoryview(VoidPtr(polygon.data(), points.nbytes, True))[:] = points.tobytes()  # type: ignore[arg-type, call-arg]
    return polygon


class Renderer:
    """It implements Backend, whose docstrings say what each method draws."""

    def __init__(self, painter: QPainter, theme: Theme, has_paper: bool = True) -> None:
        self.painter, self.theme, self.has_paper = painter, theme, has_paper
        painter.setRenderHints(SMOOTH | QPainter.RenderHint.TextAntialiasing)
        self.hairline = shapes.EXPORTED_HAIRLINE

    def use(self, pen: Pen | None, fill: Wash | None = None) -> None:
        self.painter.setPen(_NO_PEN if pen is None else _pen(self.theme, pen, self.hairline))
        self.painter.setBrush(_NO_BRUSH if fill is None else _fill(self.theme, fill))

    def line(self, points: Array, pen: Pen) -> None:
        self.use(pen)
        for stretch in shapes.stretches(points):
            self.painter.drawPolyline(polygon(stretch))

    def segments(self, ends: Array, pen: Pen) -> None:
        self.use(pen)
        self.painter.drawLines([QLineF(*end) for end in ends[np.isfinite(ends).all(axis=1)].tolist()])

    def area(self, points: Array, wash: Wash) -> None:
        self.use(None, wash)
        for stretch in shapes.stretches(points):
            outline = QPainterPath()  # given a fill rule, PySide's drawPolygon copies the points one by one
            outline.setFillRule(Qt.FillRule.WindingFill)
            outline.addPolygon(polygon(stretch))
            outline.closeSubpath()
            self.painter.drawPath(outline)

    def bars(self, corners: Array, wash: Wash) -> None:
        self.use(None, wash)
        self.painter.drawRects(
            [QRectF(min(x, w), min(y, z), abs(w - x), abs(z - y)) for x, y, w, z in corners.reshape(-1, 4).tolist()]
        )

    def dots(self, points: Array, marker: Marker) -> None:
        radius = marker.radius
        if shapes.is_a_crowd(marker, len(points)):  # with no rims, one call draws them all
            pen = QPen(colour(self.theme, marker.ink, marker.opacity), 2 * radius, c=Qt.PenCapStyle.RoundCap)
            self.painter.setPen(pen)
            self.painter.drawPoints(polygon(points))
            return
        self.use(*shapes.marker_paints(marker, len(points)))
        if marker.shape == "circle":
            for x, y in points.tolist():
                self.painter.drawEllipse(QPointF(x, y), radius, radius)
            return
        outline = polygon(shapes.marker_outline(marker.shape, radius))
        for x, y in points.tolist():
            self.painter.drawPolygon(outline.translated(x, y))

    def arrows(self, points: Array, pen: Pen) -> None:
        self.use(None, Wash(pen.ink, pen.opacity))
        for outline in shapes.arrow_outlines(points, pen):
            self.painter.drawPolygon(polygon(outline))

    def density(self, opacities: Array, rect: Rect, wash: Wash) -> None:
        pixels = shapes.density_pixels(opacities, self.theme, wash)
        self.painter.drawImage(QRectF(*rect), ndarray_to_qimage(pixels, QImage.Format.Format_RGBA8888).copy())

    def text(self, line: TextLine, left: float, top: float, ink: str) -> None:
        self.painter.setPen(colour(self.theme, ink))
        draw_line(self.painter, line, left, top)

    def upright_text(self, line: TextLine, left: float, bottom: float, ink: str) -> None:
        with self.shifted(left, bottom):
            self.painter.rotate(-90)
            self.text(line, 0, 0, ink)

    def label(self, line: TextLine, box: Rect, ink: str, is_plated: bool) -> None:
        if is_plated and self.has_paper:
            self.use(None, shapes.LABEL_PLATE)
            self.painter.drawRoundedRect(QRectF(*box), shapes.LABEL_PLATE_RADIUS, shapes.LABEL_PLATE_RADIUS)
        across, down = shapes.LABEL_INSET
        self.text(line, box.left + across, box.top + down, ink)

    @contextmanager
    def clipped_to(self, rect: Rect) -> Iterator[None]:
        with self._saved():
            self._clip(rect)
            yield

    @contextmanager
    def shifted(self, across: float, down: float) -> Iterator[None]:
        with self._saved():
            self.painter.translate(across, down)
            yield

    def _clip(self, rect: Rect) -> None:
        outline = QPainterPath()
        outline.addRect(*rect)
        self.painter.setClipPath(outline)

    @contextmanager
    def _saved(self) -> Iterator[None]:
        self.painter.save()
        try:
            yield
        finally:
            self.painter.restore()
