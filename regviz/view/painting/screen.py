"""The renderer for the window. It draws the same, and as smoothly, in the ways that Qt rasterises fastest."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPixmap

from regviz.charts.chart import Rect
from regviz.charts.shapes import arrow_parts, stretches, stroke_of
from regviz.charts.style.theme import Marker, Pen, Theme, Wash
from regviz.charts.typesetting import TextLine
from regviz.model.arrays import Array
from regviz.view.painting.renderer import SMOOTH, Renderer, polygon

_HEADROOM = 3  # around a label's box, for radicals and scripts
_SHORTEST = 2.5  # pixels: shorter segments, drawn one by one, would pile up into a ragged edge
_LONGEST_CHORD = 7.0  # pixels
_LONGEST_DASHED = 1e5  # pixels
_PHASES = 4  # a marker is kept as pixels at this many places within a pixel, each way
Complex = NDArray[np.complex128]  # points as x + iy
_ZERO = np.zeros(1)
_LINES = PrimitiveArray(QLineF, 4)  # Qt reads segments straight from this memory
_LINES.resize(2048)
_SEGMENTS, _FIRST_SEGMENT = _LINES.ndarray().view(complex), _LINES.drawargs()[0]


class ScreenRenderer(Renderer):
    def __init__(self, painter: QPainter, theme: Theme) -> None:
        super().__init__(painter, theme)
        self.zoom = painter.deviceTransform().m11()
        self.hairline = 1 / self.zoom

    def line(self, points: Array, pen: Pen) -> None:
        """Qt fills a wide polyline as one outline, several times more slowly than it draws the segments."""
        if pen.width * self.zoom <= 1 or len(points) < 2:
            super().line(points, pen)
            return
        path = np.ascontiguousarray(points).view(complex)[:, 0]
        tails, tips = path[:-1], path[1:]
        steps = tips - tails
        lengths = np.abs(steps)
        along = lengths.cumsum()
        if is_broken := math.isnan(along[-1]):
            along = np.fmax(lengths, 0.0).cumsum()
        if pen.dash != "solid":
            self._dashes(path, along, pen, is_broken)
        elif pen.opacity < 1 or along[-1] < _SHORTEST * len(lengths):
            super().line(points, pen)
        else:  # neighbours overlap by about a pixel, which hides their seam
            steps *= 0.5 * self.hairline / np.maximum(lengths, _SHORTEST)
            ends = np.empty((len(steps), 2), complex)
            np.subtract(tails, steps, ends[:, 0])
            np.add(tips, steps, ends[:, 1])
            self._draw_segments(ends[lengths > 0] if is_broken else ends, pen)

    def _dashes(self, path: Complex, along: Array, pen: Pen, is_broken: bool) -> None:
        """Draw the dashes of a line. Each is short, so its chord stands for it."""
        places, solid = _dash_places(pen)
        places = places[: places.searchsorted(along[-1]) + 1 & ~1]
        ends = np.interp(places, np.concatenate([_ZERO, along]), path).reshape(-1, 2)
        if is_broken and len(ends):  # a dash must not leap over a break
            ends = ends[np.abs(ends[:, 1] - ends[:, 0]) < places[1] - places[0] + 0.01]
        self._draw_segments(ends, solid)

    def _draw_segments(self, ends: Complex, pen: Pen) -> None:
        """Draw segments that are given as n × 2 tails and tips."""
        self.use(pen)
        for start in range(0, len(ends), len(_SEGMENTS)):
            some = ends[start : start + len(_SEGMENTS)]
            _SEGMENTS[: len(some)] = some
            self.painter.drawLines(_FIRST_SEGMENT, len(some))

    def segments(self, ends: Array, pen: Pen) -> None:
        pairs = np.ascontiguousarray(ends).view(complex)
        self._draw_segments(pairs[np.isfinite(pairs[:, 0] + pairs[:, 1])], pen)

    def arrows(self, points: Array, pen: Pen) -> None:
        """An opaque shaft is a segment, and only the small head is filled."""
        if pen.opacity < 1:
            super().arrows(points, pen)
            return
        for tail, tip, head in arrow_parts(points, pen):
            neck, notch, widest = tip - 0.75 * head, tip - 0.8 * head, 0.4 * abs(head)
            one, other = tip + head * (-1 + 0.42j), tip + head * (-1 - 0.42j)
            self.use(pen if pen.width <= widest else pen._replace(width=widest))
            self.painter.drawLine(QLineF(tail.real, tail.imag, neck.real, neck.imag))
            self.use(None, Wash(pen.ink, 1.0))
            self.painter.drawPolygon([QPointF(corner.real, corner.imag) for corner in (tip, one, notch, other)])

    def area(self, points: Array, wash: Wash) -> None:
        """A faint or outlined wash has no visible edge to smooth, and fills several times faster without."""
        if wash.opacity > 0.15 and not wash.is_outlined:
            super().area(points, wash)
            return
        self.painter.setRenderHint(SMOOTH, False)
        if wash.is_outlined:  # an outline does not cross itself, so any fill rule serves
            self.use(None, wash)
            for stretch in stretches(points):
                self.painter.drawPolygon(polygon(stretch))
        else:
            super().area(points, wash)
        self.painter.setRenderHint(SMOOTH)

    def dots(self, points: Array, marker: Marker) -> None:
        scale = self.zoom * _PHASES
        for x, y in points.tolist():
            (column, across), (row, down) = divmod(round(x * scale), _PHASES), divmod(round(y * scale), _PHASES)
            pixels, reach = _marker_pixels(self.theme, marker, self.zoom, across, down)
            self.painter.drawPixmap(QPointF((column - reach) / self.zoom, (row - reach) / self.zoom), pixels)

    def label(self, line: TextLine, box: Rect, ink: str, is_plated: bool) -> None:
        """A label is kept as pixels, and lands on whole ones."""
        zoom = self.zoom
        corner = QPointF(round(box.left * zoom) / zoom, round((box.top - _HEADROOM) * zoom) / zoom)
        self.painter.drawPixmap(corner, _label_pixels(self.theme, line, ink, is_plated, zoom))

    def _clip(self, rect: Rect) -> None:
        self.painter.setClipRect(QRectF(*rect), Qt.ClipOperation.IntersectClip)


@lru_cache(maxsize=24)
def _dash_places(pen: Pen) -> tuple[Array, Pen]:
    """Return how far along a line each dash starts and ends, and the solid pen that draws one."""
    lengths = np.array(stroke_of(pen).dashes) * pen.width
    ends = lengths.cumsum() - lengths
    if pen.dash != "dashed":  # as much ink as its round caps
        ends += np.resize([-1, 1], len(ends)) * pen.width * math.pi / 8
    if ends[1] - ends[0] > _LONGEST_CHORD:  # in two halves that overlap, so as not to cut across a peak
        ends = np.insert(ends, 1, ends[:2].mean() + np.array([0.4, -0.4]))
    return (np.arange(0, _LONGEST_DASHED, lengths.sum())[:, None] + ends).ravel(), pen._replace(dash="solid")


def _blank(width: int, height: int, zoom: float) -> QPixmap:
    pixels = QPixmap(width, height)
    pixels.setDevicePixelRatio(zoom)
    pixels.fill(Qt.GlobalColor.transparent)
    return pixels


@lru_cache(maxsize=1024)
def _marker_pixels(theme: Theme, marker: Marker, zoom: float, across: int, down: int) -> tuple[QPixmap, int]:
    """Return a marker's pixels, and how many of them lie left of its middle and above it."""
    reach = math.ceil((1.5 * marker.radius + 1.5) * zoom)
    pixels = _blank(2 * reach + 1, 2 * reach + 1, zoom)
    with QPainter(pixels) as painter:
        middle = [(reach + phase / _PHASES) / zoom for phase in (across, down)]
        Renderer(painter, theme).dots(np.array([middle]), marker)
    return pixels, reach


@lru_cache(maxsize=256)
def _label_pixels(theme: Theme, line: TextLine, ink: str, is_plated: bool, zoom: float) -> QPixmap:
    pixels = _blank(math.ceil((line.width + 3) * zoom), math.ceil((line.height + 2 * _HEADROOM) * zoom), zoom)
    with QPainter(pixels) as painter:
        box = Rect(0, _HEADROOM, line.width + 2, line.height - 1)
        Renderer(painter, theme).label(line, box, ink, is_plated)
    return pixels
