"""The bundled fonts in Qt, so that text looks the same on every machine."""

from functools import cache, lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF, QPainter, QPainterPath, QStaticText

from regviz.bundled import RESOURCES
from regviz.charts.style.markup import HAN, MATH, SANS
from regviz.charts.typesetting import Face, TextLine

_UNSEEN_SIZE = 20
_COMMANDS = {  # of SVG's path data, for each kind of point in a QPainterPath
    QPainterPath.ElementType.MoveToElement: "M",
    QPainterPath.ElementType.LineToElement: "L",
    QPainterPath.ElementType.CurveToElement: "C",
    QPainterPath.ElementType.CurveToDataElement: " ",
}


@cache
def _load_fonts() -> None:
    for path in sorted((RESOURCES / "fonts").glob("*.?tf")):
        QFontDatabase.addApplicationFont(str(path))


@cache
def font(size: int, is_math: bool = False, bold: bool = False) -> QFont:
    _load_fonts()
    face = QFont([MATH, SANS, HAN] if is_math else [SANS, MATH, HAN])
    face.setPixelSize(size)
    face.setBold(bold)
    face.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # so text scales exactly
    face.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return face


@cache
def _metrics(face: Face) -> QFontMetricsF:
    return QFontMetricsF(font(*face))


class QtFonts:
    """The `Fonts` that a Typesetter measures with."""

    def width(self, text: str, face: Face) -> float:
        return _shaped(text, face).width

    def outline(self, text: str, face: Face) -> str:
        path = QPainterPath()
        path.addText(0, 0, font(*face), text)
        points = [path.elementAt(index) for index in range(path.elementCount())]
        return "".join(f"{_COMMANDS[point.type]}{point.x:.2f} {point.y:.2f}" for point in points)


FONTS = QtFonts()


class _ShapedText:
    """Qt shapes a text once, and can then draw it in every frame."""

    def __init__(self, text: str, face: Face) -> None:
        self.font = font(*face)
        self.width, self.ascent = _metrics(face).horizontalAdvance(text), _metrics(face).ascent()
        self.glyphs = QStaticText(text)
        self.glyphs.setTextFormat(Qt.TextFormat.PlainText)


_shaped = lru_cache(maxsize=2048)(_ShapedText)


def draw_unseen(painter: QPainter, text: str, place: QRectF) -> None:
    """Stretch invisible text over a drawing of it, so that a PDF's reader can search and copy it."""
    shaped = _shaped(text, Face(_UNSEEN_SIZE, True, False))
    if shaped.width > 0:
        painter.save()
        painter.setPen(Qt.GlobalColor.transparent)
        painter.setFont(shaped.font)
        painter.translate(place.topLeft())
        painter.scale(place.width() / shaped.width, place.height() / _UNSEEN_SIZE)
        painter.drawText(QPointF(0, 0.8 * _UNSEEN_SIZE), text)
        painter.restore()


def draw_line(painter: QPainter, line: TextLine, left: float, top: float) -> None:
    """Draw the line in the colour of the painter's pen."""
    for bar in line.bars:
        painter.fillRect(QRectF(*bar).translated(left, top), painter.pen().color())
    for piece in line.pieces:
        shaped, x, baseline = _shaped(piece.text, piece.face), left + piece.left, top + piece.baseline
        painter.setFont(shaped.font)
        painter.drawStaticText(QPointF(x, baseline - shaped.ascent), shaped.glyphs)
