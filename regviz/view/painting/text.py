"""Setting marked-up text in the bundled fonts, so that it looks the same on every machine."""

import re
from functools import cache, lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF, QPainter, QPainterPath, QStaticText

from regviz.bundled import RESOURCES
from regviz.charts.style.markup import HAN, MATH, SANS, runs
from regviz.charts.style.notation import cached_per_notation
from regviz.charts.style.theme import EM

_WORD = re.compile(r"(?:\$[^$]*\$|[^ $\u2e80-\u9fff])+ *|.[，。：；）、]* *")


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
def _metrics(size: int, is_math: bool, bold: bool) -> QFontMetricsF:
    return QFontMetricsF(font(size, is_math, bold))


class _Piece:
    def __init__(self, text: str, size: int, is_math: bool, bold: bool) -> None:
        self.text, self.font = text, font(size, is_math, bold)
        metrics = _metrics(size, is_math, bold)
        self.width, self.ascent = metrics.horizontalAdvance(text), metrics.ascent()
        self.laid_out = QStaticText(text)
        self.laid_out.setTextFormat(Qt.TextFormat.PlainText)
        self.bar = None
        if is_math and text.startswith("√"):  # the font has the radical's hook, but not its bar
            hook = metrics.horizontalAdvance("√")
            self.bar = QRectF(hook, -0.922 * size, self.width - hook + 1, 0.06 * size)


_piece = lru_cache(maxsize=2048)(_Piece)


class Typeset:
    """One line. Its box is `width` by `height`, with the baseline at 0.77 of the height."""

    def __init__(self, markup: str, size: int = EM, bold: bool = False) -> None:
        self.height = size * 1.3
        self._pieces: list[tuple[float, float, _Piece]] = []
        x = start = 0.0
        level = 0
        for run in runs(markup):
            scale = (0.82 if run.level else 1.16) if run.is_math else 1.0
            piece = _piece(run.text, round(size * scale), run.is_math, bold and not run.is_math)
            start = start if run.level * level < 0 else x  # a superscript sits over its subscript
            self._pieces.append((start, size * (1, 0.58, 1.24)[run.level], piece))
            x, level = max(x, start + piece.width + (0.6 if run.level else 0.0)), run.level
        self.width = x

    def draw(self, painter: QPainter, left: float, top: float, as_outlines: bool = False) -> None:
        for x, baseline, piece in self._pieces:
            if piece.bar is not None:
                painter.fillRect(piece.bar.translated(left + x, top + baseline), painter.pen().color())
            if as_outlines:
                path = QPainterPath()
                path.addText(left + x, top + baseline, piece.font, piece.text)
                painter.fillPath(path, painter.pen().color())
            else:
                painter.setFont(piece.font)
                painter.drawStaticText(QPointF(left + x, top + baseline - piece.ascent), piece.laid_out)


typeset = cached_per_notation(1024)(Typeset)


def wrap(markup: str, width: float, size: int = EM) -> list[str]:
    """Break between words or Chinese characters, but never inside mathematics."""
    if typeset(markup, size).width <= width:
        return [markup]
    lines, used = [""], 0.0
    for word in _WORD.findall(markup):
        if lines[-1] and used + typeset(word.rstrip(), size).width > width:
            lines.append("")
            used = 0.0
        lines[-1] += word
        used += typeset(word, size).width
    return [line.rstrip() for line in lines]


def shorten(markup: str, width: float, size: int = EM) -> str:
    """One line: all of the text, or as much as fits before an ellipsis."""
    return markup if typeset(markup, size).width <= width else wrap(markup, width - size, size)[0] + "…"
