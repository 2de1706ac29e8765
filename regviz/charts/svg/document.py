"""A Figure as an SVG file. Its text is drawn as outlines, so that it needs no fonts."""

from collections.abc import Sequence
from html import escape

from regviz.charts.figures.figure import Figure
from regviz.charts.svg.writer import SvgWriter
from regviz.charts.typesetting import Piece

_MM_PER_INCH = 25.4


class _FileWriter(SvgWriter):
    decimals = 2

    def _glyphs(self, piece: Piece, x: str, y: str) -> str:
        outline = self._figure.typesetter.fonts.outline(piece.text, piece.face)
        return outline and f'<path transform="translate({x} {y})" d="{outline}"/>'

    def _clip_tags(self, left: str, top: str, width: str, height: str) -> tuple[str, str]:
        # A name of its own place cannot be mistaken for another's, even when figures are pasted into one document.
        name = f"clip-{left}-{top}-{width}-{height}-{len(self._elements)}"
        clip = f'<clipPath id="{name}"><rect x="{left}" y="{top}" width="{width}" height="{height}"/></clipPath>'
        return f'{clip}<g clip-path="url(#{name})">', "</g>"


def svg_document(figure: Figure, metadata: Sequence[str] = ()) -> bytes:
    """Return the file, with each piece of `metadata` in an element of its own."""
    options = figure.options
    width, height = (pixels / options.dpi * _MM_PER_INCH for pixels in (options.width, options.height))
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" version="1.1"'
        f' width="{width:g}mm" height="{height:g}mm" viewBox="0 0 {figure.width:g} {figure.height:g}">',
        "<title>regviz</title>",
        f"<desc>{escape(figure.description)}</desc>",
        *_FileWriter(figure).elements(),
        *(f"<metadata>{escape(piece)}</metadata>" for piece in metadata),
        "</svg>\n",
    ]
    return "\n".join(lines).encode()
