"""Displayed formulas, typeset from LaTeX as vectors."""

import math
from functools import lru_cache
from xml.etree.ElementTree import tostring

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent, QPdfWriter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QWidget

from regviz.view.lessons.formula_limits import checked_placings, typesetting
from regviz.view.lessons.plain_formulas import plain_formula
from regviz.view.painting.text import draw_unseen

_DESIGN_SIZE = 24


@lru_cache(maxsize=128)
def formula_svg(latex: str, colour: str = "#000000") -> bytes:
    """Return the formula as SVG, with its symbols as they are written."""
    checked_placings(latex)
    with typesetting(latex):
        import ziamath

        ziamath.config.svg2 = False  # Qt cannot draw SVG 2's symbols
        drawing = ziamath.Latex(latex, size=_DESIGN_SIZE, color=colour).svgxml()
    drawing.set("stroke-width", "0")  # or Qt outlines every glyph in a PDF
    return tostring(drawing)


class Formula:
    def __init__(self, latex: str, colour: str, size: float) -> None:
        self._latex = latex
        self._renderer = QSvgRenderer(formula_svg(latex, colour))
        self._size = self._renderer.viewBoxF().size() * (1.2 * size / _DESIGN_SIZE)

    def height(self, width: float) -> float:
        """Return the height in a column of this width. A wider formula shrinks to fit."""
        return self._size.height() * min(1.0, width / max(self._size.width(), 1))

    def paint(self, painter: QPainter, left: float, top: float, width: float) -> None:
        used = min(self._size.width(), width)
        place = QRectF(left + (width - used) / 2, top, used, self.height(width))
        self._renderer.render(painter, place)
        if isinstance(painter.device(), QPdfWriter):
            draw_unseen(painter, plain_formula(self._latex), place)


class FormulaView(QWidget):
    def __init__(self, latex: str, colour: str, size: float) -> None:
        super().__init__()
        self._formula = Formula(latex, colour, size)
        self.setAccessibleName(plain_formula(latex))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(100, round(self._formula.height(math.inf)) + 4)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._formula.paint(painter, 0, (self.height() - self._formula.height(self.width())) / 2, self.width())
