"""A Figure as the pieces of SVG that a page shows. Its text stays text, in the fonts that the page carries."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from html import escape
from itertools import pairwise

from regviz.charts.chart import Chart
from regviz.charts.figures.figure import Figure
from regviz.charts.svg.writer import SvgWriter
from regviz.charts.typesetting import Piece
from regviz.model.arrays import Array
from regviz.model.scene import Scene

Paths = dict[object, str]  # those that are written already, since most lines stay put from frame to frame


class _PageWriter(SvgWriter):
    decimals = 1

    def __init__(self, figure: Figure, paths: Paths) -> None:
        super().__init__(figure)
        self._paths = paths
        self.panel_starts: list[int] = []  # among the elements

    @contextmanager
    def shifted(self, across: float, down: float) -> Iterator[None]:
        self.panel_starts.append(len(self._elements))  # a figure shifts once for each panel
        with super().shifted(across, down):
            yield

    def _path_data(self, points: Array) -> str:
        key = self._origin, points.tobytes()
        if key not in self._paths:
            self._paths[key] = super()._path_data(points)
        return self._paths[key]

    def _glyphs(self, piece: Piece, x: str, y: str) -> str:
        face = piece.face
        style = ' class="math"' if face.is_math else ' font-weight="bold"' if face.is_bold else ""
        return f'<text x="{x}" y="{y}" font-size="{face.size}"{style}>{escape(piece.text)}</text>'

    def _clip_tags(self, left: str, top: str, width: str, height: str) -> tuple[str, str]:
        # An inner <svg> clips without an id, which would have to differ between all the pictures of a page.
        place = f'x="{left}" y="{top}" width="{width}" height="{height}"'
        return f'<svg {place} viewBox="{left} {top} {width} {height}">', "</svg>"


def picture_pieces(figure: Figure, paths: Paths) -> list[str]:
    """Return a piece for each mark. Joined, they are the content of an <svg> of the figure's logical size."""
    return _PageWriter(figure, paths).elements()


def panel_pieces(figure: Figure, paths: Paths) -> list[list[str]]:
    """Return the pieces of each panel apart, without the paper."""
    writer = _PageWriter(figure, paths)
    pieces = writer.elements()
    return [pieces[start:end] for start, end in pairwise([*writer.panel_starts, len(pieces)])]


def description(scene: Scene, charts: Iterable[Chart]) -> str:
    """Return words for a screen reader. A table's full description may name columns that the picture does not."""
    sentences = []
    for chart in charts:
        plain = chart.typesetter.plain
        sentences.append(plain(chart.title))
        if not scene.imported:
            axes = [plain(axis.label) for plot in chart.plots for axis in (plot.x, plot.y) if axis.label]
            sentences += [chart.description, ", ".join(axes)]
    return ". ".join(filter(None, sentences))
