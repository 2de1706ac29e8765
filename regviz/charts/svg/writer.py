"""The backend that writes marks as SVG, holding nothing that the picture does not show.

What lies outside a plot is cut away, positions are rounded, and the shapes of one mark lose their order.
"""

import base64
import io
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import pairwise

import numpy as np

from regviz.charts import shapes
from regviz.charts.chart import Rect
from regviz.charts.clipping import clipped
from regviz.charts.figures.figure import Figure
from regviz.charts.marks import joined
from regviz.charts.style.theme import THEMES, Marker, Pen, Wash
from regviz.charts.typesetting import Piece, TextLine
from regviz.model.arrays import Array

_STYLE_DECIMALS = 3


def data_address(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def _rounded(value: float, decimals: int = _STYLE_DECIMALS) -> str:
    return f"{round(value, decimals) + 0.0:.10g}"  # adding 0 turns −0 into 0


class SvgWriter(ABC):
    """It implements Backend. A file and a page each say how text is written and how a plot is clipped."""

    decimals: int  # of a position, in logical pixels

    def __init__(self, figure: Figure) -> None:
        self._figure, self._theme = figure, THEMES[figure.options.theme]
        self._has_paper = not figure.options.transparent
        self._origin = 0.0, 0.0  # of the caller's coordinates, on the figure
        self._view = Rect(0, 0, figure.width, figure.height)  # what can be seen, in the caller's coordinates
        self._elements: list[str] = []

    def elements(self) -> list[str]:
        """Paint the figure, and return one piece of SVG for each mark, with the clips' own tags between them."""
        self._elements = []
        self._figure.paint_on_paper(self)
        return self._elements

    @abstractmethod
    def _glyphs(self, piece: Piece, x: str, y: str) -> str:
        """Return an element that draws a piece of text, whose baseline starts at (x, y), in the inherited fill."""

    @abstractmethod
    def _clip_tags(self, left: str, top: str, width: str, height: str) -> tuple[str, str]:
        """Return what goes before and after the marks that a rectangle clips."""

    def line(self, points: Array, pen: Pen) -> None:
        stroke = shapes.stroke_of(pen)
        lines = shapes.stretches(clipped(points, self._view, near=0.0))
        paths = [self._path_data(line) for line in lines if self._shows(line, stroke.width / 2)]
        if stroke.opacity == 1:  # translucent lines must stay apart, to darken where they cross
            paths = ["".join(sorted(paths))] if paths else []
        self._add(f'fill="none" {self._stroke(pen)}', (f'<path d="{path}"/>' for path in paths))

    def segments(self, ends: Array, pen: Pen) -> None:
        self.line(joined(ends[np.isfinite(ends).all(axis=1)].reshape(-1, 2, 2)), pen)

    def area(self, points: Array, wash: Wash) -> None:
        self._add(self._fill(wash), self._polygons(shapes.stretches(points)))

    def bars(self, corners: Array, wash: Wash) -> None:
        outlines = corners.reshape(-1, 4)[:, [0, 1, 2, 1, 2, 3, 0, 3]].reshape(-1, 4, 2)
        self._add(self._fill(wash), self._polygons(outlines))

    def dots(self, points: Array, marker: Marker) -> None:
        rim, fill = shapes.marker_paints(marker, len(points))
        reach = 0.0 if rim is None else rim.width / 2
        style = self._fill(fill) if rim is None else f"{self._fill(fill)} {self._stroke(rim)}"
        if marker.shape != "circle":
            outlines = points[:, None] + shapes.marker_outline(marker.shape, marker.radius)
            self._add(style, self._polygons(outlines, reach))
            return
        centres = [self._at(x, y) for x, y in points.tolist() if self._meets(x, y, x, y, marker.radius + reach)]
        self._add(style, (f'<circle cx="{x}" cy="{y}" r="{_rounded(marker.radius)}"/>' for x, y in centres))

    def arrows(self, points: Array, pen: Pen) -> None:
        self._add(self._fill(Wash(pen.ink, pen.opacity)), self._polygons(shapes.arrow_outlines(points, pen)))

    def density(self, opacities: Array, rect: Rect, wash: Wash) -> None:
        from PIL import Image

        content = io.BytesIO()
        Image.fromarray(shapes.density_pixels(opacities, self._theme, wash)).save(content, "PNG")
        self._elements.append(
            f'<image {self._box(rect)} preserveAspectRatio="none" image-rendering="optimizeSpeed"'
            f' xlink:href="{data_address("image/png", content.getvalue())}"/>'
        )

    def text(self, line: TextLine, left: float, top: float, ink: str) -> None:
        if self._meets(left, top, left + line.width, top + line.height):
            self._add_text(line, left, top, ink)

    def upright_text(self, line: TextLine, left: float, bottom: float, ink: str) -> None:
        x, y = self._at(left, bottom)
        self._add_text(line, left, bottom, ink, f' transform="rotate(-90 {x} {y})"')

    def label(self, line: TextLine, box: Rect, ink: str, is_plated: bool) -> None:
        if is_plated and self._has_paper and self._meets(box.left, box.top, box.right, box.bottom):
            self._add(self._fill(shapes.LABEL_PLATE), [f'<rect {self._box(box)} rx="{shapes.LABEL_PLATE_RADIUS}"/>'])
        across, down = shapes.LABEL_INSET
        self.text(line, box.left + across, box.top + down, ink)

    @contextmanager
    def clipped_to(self, rect: Rect) -> Iterator[None]:
        opening, closing = self._clip_tags(*self._place(rect))
        outer, self._view = self._view, rect
        self._elements.append(opening)
        yield
        self._elements.append(closing)
        self._view = outer

    @contextmanager
    def shifted(self, across: float, down: float) -> Iterator[None]:
        origin, view = self._origin, self._view
        self._origin = origin[0] + across, origin[1] + down
        self._view = view._replace(left=view.left - across, top=view.top - down)
        yield
        self._origin, self._view = origin, view

    def _add(self, style: str, elements: Iterable[str]) -> None:
        """Add one mark. Its shapes are sorted, since their own order may be that of a table's rows."""
        if content := "".join(sorted(elements)):
            self._elements.append(f"<g {style}>{content}</g>")

    def _add_text(self, line: TextLine, left: float, top: float, ink: str, transform: str = "") -> None:
        glyphs = [self._glyphs(piece, *self._at(left + piece.left, top + piece.baseline)) for piece in line.pieces]
        bars = [f"<rect {self._box(Rect(left + x, top + y, width, height))}/>" for x, y, width, height in line.bars]
        if glyphs:
            self._elements.append(f'<g fill="{self._theme[ink]}"{transform}>{"".join(bars + glyphs)}</g>')

    def _fill(self, wash: Wash) -> str:
        opacity = f' fill-opacity="{_rounded(wash.opacity)}"' if wash.opacity < 1 else ""
        return f'fill="{self._theme[wash.ink]}"{opacity}'

    def _stroke(self, pen: Pen) -> str:
        stroke = shapes.stroke_of(pen)
        style = f'stroke="{self._theme[pen.ink]}" stroke-width="{_rounded(stroke.width)}" stroke-linejoin="bevel"'
        if stroke.opacity < 1:
            style += f' stroke-opacity="{_rounded(stroke.opacity)}"'
        if stroke.has_round_caps:
            style += ' stroke-linecap="round"'
        if stroke.dashes:
            style += f' stroke-dasharray="{",".join(_rounded(length * stroke.width) for length in stroke.dashes)}"'
        return style

    def _polygons(self, outlines: Iterable[Array], reach: float = 0.0) -> Iterator[str]:
        for outline in outlines:
            if self._shows(outline, reach):
                yield f'<path d="{self._path_data(clipped(outline, self._view, is_polygon=True, near=0.0))}z"/>'

    def _path_data(self, points: Array) -> str:
        """Return a start and the moves from it. A point on the way straight between its neighbours is left out."""
        unit = 10**self.decimals
        corners = np.rint((points + self._origin) * unit).astype(np.int64).tolist()
        moves: list[tuple[int, int]] = []
        for (x, y), (next_x, next_y) in pairwise(corners):
            across, down = next_x - x, next_y - y
            if moves and _goes_straight_on(moves[-1], (across, down)):
                moves[-1] = moves[-1][0] + across, moves[-1][1] + down
            else:
                moves.append((across, down))
        numbers = " ".join(f"{length / unit:.10g}" for move in moves for length in move)
        return f"M{corners[0][0] / unit:.10g} {corners[0][1] / unit:.10g}l{numbers}"

    def _shows(self, points: Array, reach: float) -> bool:
        """Say whether any of a shape may be seen, if its stroke spreads `reach` beyond its points."""
        (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
        return self._meets(left, top, right, bottom, reach)

    def _meets(self, left: float, top: float, right: float, bottom: float, reach: float = 0.0) -> bool:
        view = self._view
        meets_across = left - reach <= view.right and right + reach >= view.left
        return meets_across and top - reach <= view.bottom and bottom + reach >= view.top

    def _at(self, x: float, y: float) -> tuple[str, str]:
        return _rounded(x + self._origin[0], self.decimals), _rounded(y + self._origin[1], self.decimals)

    def _place(self, rect: Rect) -> tuple[str, str, str, str]:
        return *self._at(rect.left, rect.top), _rounded(rect.width, self.decimals), _rounded(rect.height, self.decimals)

    def _box(self, rect: Rect) -> str:
        return 'x="{}" y="{}" width="{}" height="{}"'.format(*self._place(rect))


def _goes_straight_on(before: tuple[int, int], after: tuple[int, int]) -> bool:
    """Say whether two moves can be made as one. A move of no length can join any other."""
    is_parallel = before[0] * after[1] == before[1] * after[0]
    return is_parallel and before[0] * after[0] + before[1] * after[1] >= 0
