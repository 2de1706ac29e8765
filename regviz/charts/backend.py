"""What a Chart is painted through. Qt's renderer and the SVG writer are the two backends."""

from contextlib import AbstractContextManager
from typing import Protocol

from regviz.charts.chart import Rect
from regviz.charts.style.theme import Marker, Pen, Wash
from regviz.charts.typesetting import TextLine
from regviz.model.arrays import Array


class Backend(Protocol):
    """Points are rows of (x, y) in logical pixels, with y down. A row of NaN breaks a line or an area."""

    def line(self, points: Array, pen: Pen) -> None:
        """Draw a line through the points."""

    def segments(self, ends: Array, pen: Pen) -> None:
        """Draw separate segments, given as n × 4 ends. One that is not finite is left out."""

    def area(self, points: Array, wash: Wash) -> None:
        """Fill the polygon of the points, by the non-zero winding rule."""

    def bars(self, corners: Array, wash: Wash) -> None:
        """Fill a rectangle between each pair of opposite corners."""

    def dots(self, points: Array, marker: Marker) -> None:
        """Draw the marker at each point."""

    def arrows(self, points: Array, pen: Pen) -> None:
        """Draw an arrow with a filled head for each pair of points, which are its tail and its tip."""

    def density(self, opacities: Array, rect: Rect, wash: Wash) -> None:
        """Fill the rectangle with a grid of cells, whose opacities are given top row first."""

    def text(self, line: TextLine, left: float, top: float, ink: str) -> None:
        """Draw a line of text from its top left corner."""

    def upright_text(self, line: TextLine, left: float, bottom: float, ink: str) -> None:
        """Draw a line of text that reads upwards, from the bottom left corner of the place that it takes."""

    def label(self, line: TextLine, box: Rect, ink: str, is_plated: bool) -> None:
        """Draw a line of text in its box. A plated one fades what lies under it, unless there is no paper."""

    def clipped_to(self, rect: Rect) -> AbstractContextManager[None]:
        """Confine what is drawn meanwhile to the rectangle."""

    def shifted(self, across: float, down: float) -> AbstractContextManager[None]:
        """Move what is drawn meanwhile by this much."""
