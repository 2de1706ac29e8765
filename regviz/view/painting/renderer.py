"""Drawing marks with QPainter in page coordinates. No pen is cosmetic, so screen, PNG, SVG and PDF agree."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Literal

import numpy as np
from pyqtgraph.functions import create_qpolygonf, ndarray_to_qimage
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF
from shiboken6 import VoidPtr

from regviz.charts.chart import Rect
from regviz.charts.style.theme import DASH_PATTERNS, HAIRLINE, Dash, Marker, Pen, Theme, Wash
from regviz.charts.typesetting import TextLine
from regviz.model.arrays import Array
from regviz.view.painting.text import draw_line

Medium = Literal["image", "svg", "pdf"]
Points = list[list[float]]
SMOOTH = QPainter.RenderHint.Antialiasing
_SMOOTH_ALL, _WINDING = SMOOTH | QPainter.RenderHint.TextAntialiasing, Qt.FillRule.WindingFill
_NO_PEN, _NO_BRUSH = QPen(Qt.PenStyle.NoPen), QBrush()
_OUTLINES = {
    "square": np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * 0.9,
    "diamond": np.array([(0, -1), (1, 0), (0, 1), (-1, 0)]) * 1.25,
    "triangle": np.array([(0, -1.25), (1.15, 0.8), (-1.15, 0.8)]),
    "star": np.array([(math.sin(k * math.pi / 5), -math.cos(k * math.pi / 5)) for k in range(10)])
    * np.tile([[1.5], [0.62]], (5, 1)),
    "cross": np.array([(0, 0), (1, 1), (-1, -1), (0, 0), (1, -1), (-1, 1)], float),
}


@lru_cache(maxsize=512)
def colour(theme: Theme, ink: str, opacity: float = 1.0) -> QColor:
    result = QColor(theme[ink])
    result.setAlphaF(min(opacity, 1.0))
    return result


def dash_lengths(dash: Dash, width: float) -> list[float]:
    """Dash, gap, dash, gap…, in units of the width."""
    return [length * max(1.0, 1.2 / width) for length in DASH_PATTERNS[dash]]


@lru_cache(maxsize=512)
def _pen(theme: Theme, style: Pen, hairline: float) -> QPen:
    width, opacity = style.width, style.opacity
    if width == HAIRLINE:  # a thinner line needs more ink to weigh the same
        width, opacity = hairline, opacity / math.sqrt(hairline)
    pen = QPen(colour(theme, style.ink, opacity), width)
    pen.setCapStyle(Qt.PenCapStyle.RoundCap if style.dash in ("dotted", "dash-dot") else Qt.PenCapStyle.FlatCap)
    pen.setJoinStyle(Qt.PenJoinStyle.BevelJoin)
    if style.dash != "solid":
        pen.setDashPattern(dash_lengths(style.dash, width))
    return pen


@lru_cache(maxsize=512)
def _fill(theme: Theme, wash: Wash) -> QBrush:
    return QBrush(colour(theme, wash.ink, wash.opacity))


@lru_cache(maxsize=64)
def _outline(shape: str, radius: float) -> QPolygonF:
    return polygon(_OUTLINES[shape] * radius)


def polygon(points: Array) -> QPolygonF:
    polygon = create_qpolygonf(len(points))
    if len(points):
        memoryview(VoidPtr(polygon.data(), points.nbytes, True))[:] = points.tobytes()  # type: ignore[arg-type, call-arg]
    return polygon


def pieces(points: Array) -> list[QPolygonF]:
    """The unbroken stretches of a line."""
    if len(points) > 1 and not math.isnan(np.vdot(points, points)):
        return [polygon(points)]
    breaks = np.isnan(points[:, 0] + points[:, 1]).nonzero()[0].tolist()
    stretches = pairwise([-1, *breaks, len(points)])
    return [polygon(points[before + 1 : after]) for before, after in stretches if after - before > 2]


def arrow_parts(ends: Points, pen: Pen) -> Iterator[tuple[complex, complex, complex]]:
    """The tail, the tip and the head's own length and direction, as x + iy, of each arrow that can be seen."""
    for tail, tip in zip(ends[::2], ends[1::2], strict=True):
        shaft = complex(*tip) - complex(*tail)
        if 1.5 < abs(shaft) < 1e5:
            yield complex(*tail), complex(*tip), shaft * min((3.2 * pen.width + 3) / abs(shaft), 0.7)


class Renderer:
    def __init__(self, painter: QPainter, theme: Theme, medium: Medium, has_paper: bool = True) -> None:
        self.painter, self.theme, self.medium, self.has_paper = painter, theme, medium, has_paper
        painter.setRenderHints(_SMOOTH_ALL)
        self.hairline = 0.8

    def use(self, pen: Pen | None, fill: Wash | None = None) -> None:
        self.painter.setPen(_NO_PEN if pen is None else _pen(self.theme, pen, self.hairline))
        self.painter.setBrush(_NO_BRUSH if fill is None else _fill(self.theme, fill))

    def line(self, points: Array, pen: Pen) -> None:
        self.use(pen)
        for piece in pieces(points):
            self.painter.drawPolyline(piece)

    def segments(self, ends: list[tuple[float, float, float, float]], pen: Pen) -> None:
        self.use(pen)
        self.painter.drawLines([QLineF(*end) for end in ends])

    def strokes(self, ends: Array, pen: Pen) -> None:
        """Many segments, as rows of four."""
        self.segments(ends[np.isfinite(ends).all(axis=1)].tolist(), pen)

    def thin_arrows(self, points: Array, pen: Pen) -> None:
        """A field of them, with open heads."""
        tails, tips = np.ascontiguousarray(points).view(complex).reshape(-1, 2).T
        shafts = tips - tails
        lengths = np.abs(shafts)
        back = shafts * np.where(lengths > 1.5, np.minimum(4.5 / lengths, 0.6), np.nan)
        starts = np.concatenate([tails + 0 * back, tips - back * (1 + 0.45j), tips - back * (1 - 0.45j)])
        self.strokes(np.column_stack([starts, np.tile(tips, 3)]).view(float), pen)

    def area(self, points: Array, wash: Wash) -> None:
        self.use(None, wash)
        for piece in pieces(points):
            outline = QPainterPath()  # given a fill rule, PySide's drawPolygon copies the points one by one
            outline.setFillRule(_WINDING)
            outline.addPolygon(piece)
            outline.closeSubpath()
            self.painter.drawPath(outline)

    def bars(self, corners: Array, wash: Wash) -> None:
        self.use(None, wash)
        self.painter.drawRects(
            [QRectF(min(x, w), min(y, z), abs(w - x), abs(z - y)) for x, y, w, z in corners.reshape(-1, 4).tolist()]
        )

    def plate(self, rect: Rect, wash: Wash) -> None:
        self.painter.fillRect(QRectF(*rect), colour(self.theme, wash.ink, wash.opacity))

    def dots(self, points: Points, marker: Marker) -> None:
        radius = marker.radius
        if marker.shape == "circle" and not marker.hollow and len(points) > 40:
            pen = QPen(colour(self.theme, marker.ink, marker.opacity), 2 * radius, c=Qt.PenCapStyle.RoundCap)
            self.painter.setPen(pen)
            self.painter.drawPoints(polygon(np.array(points, float)))
            return
        if marker.hollow or marker.shape == "cross":
            self.use(Pen(marker.ink, 1.5, opacity=marker.opacity), Wash("paper", 1.0))
        else:
            self.use(Pen("paper", 0.8) if radius > 3 else None, Wash(marker.ink, marker.opacity))
        if marker.shape == "circle":
            for x, y in points:
                self.painter.drawEllipse(QPointF(x, y), radius, radius)
            return
        outline = _outline(marker.shape, radius)
        for x, y in points:
            self.painter.drawPolygon(outline.translated(x, y))

    def arrows(self, ends: Points, pen: Pen) -> None:
        """Each is one filled outline, so a translucent arrow has no darker overlap."""
        self.use(None, Wash(pen.ink, pen.opacity))
        for tail, tip, head in arrow_parts(ends, pen):
            half = min(pen.width / 2 / abs(head), 0.2)  # this and the corners are in units of the head
            side = [complex(-1, 0.42), complex(-0.82, half), complex(-abs(tip - tail) / abs(head), half)]
            corners = [tip + head * corner for corner in (0, *side, *(each.conjugate() for each in side[::-1]))]
            self.painter.drawPolygon([QPointF(corner.real, corner.imag) for corner in corners])

    def density(self, opacities: Array, rect: Rect, wash: Wash) -> None:
        pixels = np.empty((*opacities.shape, 4), np.uint8)
        pixels[..., :3] = list(bytes.fromhex(self.theme[wash.ink][1:]))
        pixels[..., 3] = 255 * wash.opacity * opacities
        self.painter.drawImage(QRectF(*rect), ndarray_to_qimage(pixels, QImage.Format.Format_RGBA8888).copy())

    def text(self, line: TextLine, x: float, y: float, ink: str, align: float = 0.0) -> Rect:
        """Draw a line with its top at `y`. `align` runs from 0, where `x` is its left end, to 1, its right end."""
        self.painter.setPen(colour(self.theme, ink))
        draw_line(self.painter, line, x - align * line.width, y, as_outlines=self.medium == "svg")
        return Rect(x - align * line.width, y, line.width, line.height)

    def label(self, line: TextLine, box: Rect, ink: str, is_plated: bool) -> None:
        if is_plated and self.has_paper:
            self.use(None, Wash("paper", 0.62))
            self.painter.drawRoundedRect(QRectF(*box), 5, 5)
        self.text(line, box.left + 1, box.top - 1, ink)

    def upright_text(self, line: TextLine, x: float, middle: float, ink: str) -> Rect:
        self.painter.save()
        self.painter.translate(x, middle)
        self.painter.rotate(-90)
        drawn = self.text(line, 0, 0, ink, align=0.5)
        self.painter.restore()
        return Rect(x, middle - drawn.width / 2, drawn.height, drawn.width)

    def clip(self, rect: Rect | None) -> None:
        if rect is None:
            self.painter.restore()
            return
        self.painter.save()
        outline = QPainterPath()
        outline.addRect(*rect)
        self.painter.setClipPath(outline)
