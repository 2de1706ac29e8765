"""A Figure is written as PNG, SVG or PDF, each of which carries its scene and its options."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter

from regviz.charts.figures.figure import Figure
from regviz.charts.style.theme import THEMES
from regviz.charts.svg.document import svg_document
from regviz.files.disk import check_suffix, write_bytes
from regviz.files.figures import options_stamp, stamp
from regviz.view.export.pdf_text import with_plain_letters
from regviz.view.painting.renderer import Renderer

if TYPE_CHECKING:
    from PIL import Image

_XMP = """<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:relation><rdf:Bag>
{}
</rdf:Bag></dc:relation></rdf:Description></rdf:RDF></x:xmpmeta>"""


def _paint(figure: Figure, device: QPaintDevice, scale: float) -> None:
    options = figure.options
    with QPainter(device) as painter:
        painter.scale(scale, scale)
        figure.paint_on_paper(Renderer(painter, THEMES[options.theme], has_paper=not options.transparent))


def image(figure: Figure, zoom: float = 1.0) -> QImage:
    options = figure.options
    size = QSize(max(round(options.width * zoom), 1), max(round(options.height * zoom), 1))
    pixels = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
    pixels.fill(Qt.GlobalColor.transparent)
    _paint(figure, pixels, figure.scale * zoom)
    dots_per_metre = round(options.dpi * zoom / 0.0254)
    pixels.setDotsPerMeterX(dots_per_metre)
    pixels.setDotsPerMeterY(dots_per_metre)
    return pixels


def pillow_image(figure: Figure) -> "Image.Image":
    from PIL import Image

    pixels = image(figure).convertToFormat(QImage.Format.Format_RGBA8888)
    picture = Image.frombytes("RGBA", (pixels.width(), pixels.height()), bytes(pixels.constBits()))
    return picture if figure.options.transparent else picture.convert("RGB")


def _metadata(figure: Figure, marks: Sequence[str]) -> list[str]:
    look = figure.options.model_dump(exclude={"embed_data"})  # giving rows away is decided for each file
    return [*stamp(figure.scene, figure.options.embed_data), options_stamp(look), *marks]


def png(figure: Figure, marks: Sequence[str] = ()) -> bytes:
    from PIL.PngImagePlugin import PngInfo

    notes, content = PngInfo(), io.BytesIO()
    for piece in _metadata(figure, marks):
        notes.add_text("regviz", piece)
    pillow_image(figure).save(content, "PNG", pnginfo=notes, dpi=(figure.options.dpi,) * 2)
    return content.getvalue()


def svg(figure: Figure, marks: Sequence[str] = ()) -> bytes:
    return svg_document(figure, _metadata(figure, marks))


@contextmanager
def pdf_writer(width: float, height: float, content: io.BytesIO) -> Iterator[QPdfWriter]:
    """Yield a writer of pages of this size in inches, and put its file in `content` at the end."""
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setCreator("regviz")
    writer.setPageSize(QPageSize(QSizeF(width, height), QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    yield writer
    content.write(with_plain_letters(bytes(buffer.data().data())))


def pdf(figure: Figure, marks: Sequence[str] = ()) -> bytes:
    options, content = figure.options, io.BytesIO()
    with pdf_writer(options.width / options.dpi, options.height / options.dpi, content) as writer:
        items = "\n".join(f"<rdf:li>{piece}</rdf:li>" for piece in _metadata(figure, marks))
        writer.setDocumentXmpMetadata(_XMP.format(items).encode())
        _paint(figure, writer, min(writer.width() / figure.width, writer.height() / figure.height))
    return content.getvalue()


FORMATS: dict[str, Callable[[Figure, Sequence[str]], bytes]] = {".png": png, ".svg": svg, ".pdf": pdf}


def write_figure(figure: Figure, path: Path) -> None:
    write_bytes(path, FORMATS[check_suffix(path, list(FORMATS))](figure, ()))
