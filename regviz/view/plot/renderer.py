"""Drawing marks with QPainter in page coordinates. No pen is cosmetic, so screen, PNG, SVG and PDF agree."""

import math
from functools import lru_cache
from itertools import pairwise
from typing import Literal

import numpy as np
from pyqtgraph.functions import create_qpolygonf, ndarray_to_qimage
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QPen, QPixmap, QPolygonF
from shiboken6 import VoidPtr

from regviz.model.arrays import Array
from regviz.view.plot.chart import Rect
from regviz.view.plot.text import typeset
from regviz.view.style.theme import DASH_PATTERNS, EM, HAIRLINE, Marker, Pen, Theme, Wash

Medium = Literal["screen", "image", "svg", "pdf"]
Points = list[list[float]]
_HEADROOM = 3  # around a label's box, for radicals and scripts
_SMOOTH = QPainter.RenderHint.Antialiasing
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


@lru_cache(maxsize=512)
def _pen(theme: Theme, style: Pen, hairline: float) -> QPen:
    width, opacity = style.width, style.opacity
    if width == HAIRLINE:  # a thinner line needs more ink to weigh the same
        width, opacity = hairline, opacity / math.sqrt(hairline)
    pen = QPen(colour(theme, style.ink, opacity), width)
    pen.setCapStyle(Qt.PenCapStyle.RoundCap if style.dash in ("dotted", "dash-dot") else Qt.PenCapStyle.FlatCap)
    pen.setJoinStyle(Qt.PenJoinStyle.BevelJoin)
    if style.dash != "solid":
        pen.setDashPattern([length * max(1.0, 1.2 / width) for length in DASH_PATTERNS[style.dash]])
    return pen


@lru_cache(maxsize=512)
def _fill(theme: Theme, wash: Wash) -> QBrush:
    return QBrush(colour(theme, wash.ink, wash.opacity))


@lru_cache(maxsize=64)
def _outline(shape: str, radius: float) -> QPolygonF:
    return _polygon(_OUTLINES[shape] * radius)


def _polygon(points: Array) -> QPolygonF:
    polygon = create_qpolygonf(len(points))
    if len(points):
        memoryview(VoidPtr(polygon.data(), points.nbytes, True))[:] = points.tobytes()  # type: ignore[arg-type, call-arg]
    return polygon


def _pieces(points: Array) -> list[QPolygonF]:
    """The unbroken stretches of a line."""
    breaks = np.isnan(points[:, 0] + points[:, 1]).nonzero()[0].tolist()
    stretches = pairwise([-1, *breaks, len(points)])
    return [_polygon(points[before + 1 : after]) for before, after in stretches if after - before > 2]


class Renderer:
    def __init__(self, painter: QPainter, theme: Theme, medium: Medium, has_paper: bool = True) -> None:
        self.painter, self.theme, self.medium, self.has_paper = painter, theme, medium, has_paper
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        self._zoom = painter.deviceTransform().m11()
        self._hairline = 1 / self._zoom if medium == "screen" else 0.8

    def _use(self, pen: Pen | None, fill: Wash | None = None) -> None:
        self.painter.setPen(_NO_PEN if pen is None else _pen(self.theme, pen, self._hairline))
        self.painter.setBrush(_NO_BRUSH if fill is None else _fill(self.theme, fill))

    def line(self, points: Array, pen: Pen) -> None:
        self._use(pen)
        for piece in _pieces(points):
            self.painter.drawPolyline(piece)

    def segments(self, ends: list[tuple[float, float, float, float]], pen: Pen) -> None:
        self._use(pen)
        self.painter.drawLines([QLineF(*end) for end in ends])

    def area(self, points: Array, wash: Wash) -> None:
        self._use(None, wash)
        # A faint or outlined wash has no visible edge to smooth, and fills several times faster without.
        self.painter.setRenderHint(_SMOOTH, self.medium != "screen" or (wash.opacity > 0.15 and not wash.is_outlined))
        for piece in _pieces(points):
            self.painter.drawPolygon(piece, Qt.FillRule.WindingFill)
        self.painter.setRenderHint(_SMOOTH)

    def bars(self, corners: Array, wash: Wash) -> None:
        self._use(None, wash)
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
            self.painter.drawPoints(_polygon(np.array(points, float)))
            return
        if marker.hollow or marker.shape == "cross":
            self._use(Pen(marker.ink, 1.5, opacity=marker.opacity), Wash("paper", 1.0))
        else:
            self._use(Pen("paper", 0.8) if radius > 3 else None, Wash(marker.ink, marker.opacity))
        if marker.shape == "circle":
            for x, y in points:
                self.painter.drawEllipse(QPointF(x, y), radius, radius)
            return
        outline = _outline(marker.shape, radius)
        for x, y in points:
            self.painter.drawPolygon(outline.translated(x, y))

    def arrows(self, ends: Points, pen: Pen) -> None:
        """Each is one filled outline, so a translucent arrow has no darker overlap."""
        self._use(None, Wash(pen.ink, pen.opacity))
        for (x, y), (tip_x, tip_y) in zip(ends[::2], ends[1::2], strict=True):
            tip, shaft = complex(tip_x, tip_y), complex(tip_x - x, tip_y - y)
            length = abs(shaft)
            if not 1.5 < length < 1e5:
                continue
            head = min(3.2 * pen.width + 3, length * 0.7)
            half = min(pen.width / 2, head / 5)
            side = [complex(-head, 0.42 * head), complex(-0.82 * head, half), complex(-length, half)]
            corners = [tip + corner * shaft / length for corner in (0, *side, *(c.conjugate() for c in side[::-1]))]
            self.painter.drawPolygon([QPointF(corner.real, corner.imag) for corner in corners])

    def density(self, opacities: Array, rect: Rect, wash: Wash) -> None:
        pixels = np.empty((*opacities.shape, 4), np.uint8)
        pixels[..., :3] = list(bytes.fromhex(self.theme[wash.ink][1:]))
        pixels[..., 3] = 255 * wash.opacity * opacities
        self.painter.drawImage(QRectF(*rect), ndarray_to_qimage(pixels, QImage.Format.Format_RGBA8888).copy())

    def text(
        self,
        markup: str,
        x: float,
        y: float,
        ink: str,
        size: int = EM,
        align: float = 0.0,
        bold: bool = False,
    ) -> Rect:
        """`y` is the top of the line. `align` runs from 0 (x is its left end) to 1 (its right end)."""
        line = typeset(markup, size, bold) if bold else typeset(markup, size)
        self.painter.setPen(_pen(self.theme, Pen(ink), 1.0))
        line.draw(self.painter, x - align * line.width, y, as_outlines=self.medium == "svg")
        return Rect(x - align * line.width, y, line.width, line.height)

    def label(self, markup: str, box: Rect, ink: str, size: int, is_plated: bool) -> None:
        """Text that moves about. On screen it is kept as pixels, and lands on whole ones."""
        if self.medium == "screen":
            zoom = self._zoom
            corner = QPointF(round(box.left * zoom) / zoom, round((box.top - _HEADROOM) * zoom) / zoom)
            self.painter.drawPixmap(corner, _label_pixels(self.theme, markup, ink, size, is_plated, zoom))
            return
        if is_plated and self.has_paper:
            self._use(None, Wash("paper", 0.62))
            self.painter.drawRoundedRect(QRectF(*box), 5, 5)
        self.text(markup, box.left + 1, box.top - 1, ink, size)

    def upright_text(self, markup: str, x: float, middle: float, ink: str, size: int) -> Rect:
        self.painter.save()
        self.painter.translate(x, middle)
        self.painter.rotate(-90)
        drawn = self.text(markup, 0, 0, ink, size, align=0.5)
        self.painter.restore()
        return Rect(x, middle - drawn.width / 2, drawn.height, drawn.width)

    def clip(self, rect: Rect | None) -> None:
        if rect is None:
            self.painter.restore()
            return
        self.painter.save()
        if self.medium == "screen":
            self.painter.setClipRect(QRectF(*rect), Qt.ClipOperation.IntersectClip)
        else:
            outline = QPainterPath()
            outline.addRect(*rect)
            self.painter.setClipPath(outline)


@lru_cache(maxsize=256)
def _label_pixels(theme: Theme, markup: str, ink: str, size: int, is_plated: bool, zoom: float) -> QPixmap:
    line = typeset(markup, size)
    pixels = QPixmap(math.ceil((line.width + 3) * zoom), math.ceil((line.height + 2 * _HEADROOM) * zoom))
    pixels.setDevicePixelRatio(zoom)
    pixels.fill(Qt.GlobalColor.transparent)
    with QPainter(pixels) as painter:
        Renderer(painter, theme, "image").label(
            markup, Rect(0, _HEADROOM, line.width + 2, line.height - 1), ink, size, is_plated
        )
    return pixels
