"""A Figure as the pieces of SVG that a page shows. Its text stays text, in the fonts that the page carries."""

from html import escape

from regviz.charts.figures.figure import Figure
from regviz.charts.svg.writer import SvgWriter
from regviz.charts.typesetting import Piece


class _PageWriter(SvgWriter):
    decimals = 1

    def _glyphs(self, piece: Piece, x: str, y: str) -> str:
        face = piece.face
        style = ' class="math"' if face.is_math else ' font-weight="bold"' if face.is_bold else ""
        return f'<text x="{x}" y="{y}" font-size="{face.size}"{style}>{escape(piece.text)}</text>'

    def _clip_tags(self, left: str, top: str, width: str, height: str) -> tuple[str, str]:
        # An inner <svg> clips without an id, which would have to differ between all the pictures of a page.
        place = f'x="{left}" y="{top}" width="{width}" height="{height}"'
        return f'<svg {place} viewBox="{left} {top} {width} {height}">', "</svg>"


def picture_pieces(figure: Figure) -> list[str]:
    """Return a piece for each mark. Joined, they are the content of an <svg> of the figure's logical size."""
    return _PageWriter(figure).elements()
