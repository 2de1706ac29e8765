"""The strip under the panels that shows the read-outs."""

import re
from collections.abc import Collection

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QToolTip, QWidget

from regviz.charts.chart import LINE, PAD, Rect
from regviz.charts.painter import Texts
from regviz.charts.readouts import read_outs
from regviz.charts.style.glossary import explain
from regviz.charts.style.notation import LIN
from regviz.charts.style.theme import EM, SMALL, THEMES, Theme
from regviz.charts.typesetting import TextLine, Typesetter, typesetter_for
from regviz.files.lessons import Readout
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.view.painting.renderer import colour
from regviz.view.painting.screen import ScreenRenderer
from regviz.view.painting.text import FONTS
from regviz.view.qt import configured

_ROW, _SMALLEST = 22, 9
_FORMULA_AND_SUMS = re.compile(r"((?:[^$\d]+|\$[^$]*\$)*)")  # splits at the first digit outside mathematics


class Readouts(QWidget):
    def __init__(self) -> None:
        super().__init__()
        configured(self, objectName="readouts")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.headline = self.note = ""
        self.readings: list[tuple[str, str]] = []
        self.texts: Texts = []
        self._labels: list[tuple[TextLine, Rect, str]] = []
        self._numbers: list[tuple[TextLine, float, float]] = []
        self._typesetter = Typesetter(LIN, FONTS)
        self._top = _ROW  # of the readings
        self.set_look(THEMES["light"], 1.0)

    def set_look(self, theme: Theme, zoom: float) -> None:
        self._theme, self._zoom = theme, zoom
        self.setFixedHeight(round((self._top + _ROW + 8) * zoom))
        self.setAccessibleName(tr("Read-outs"))
        self.update()

    def sync(self, analysis: Analysis, only: Collection[Readout] | None = None, has_headline: bool = True) -> None:
        self._typesetter = typesetter_for(analysis.scene, FONTS)
        self.headline, self.readings = read_outs(analysis, only)
        if not has_headline and self.readings:  # with no readings, the headline may say why
            self.headline = ""
        if (top := _ROW * has_headline) != self._top:
            self._top = top
            self.set_look(self._theme, self._zoom)
        dropped = source.dropped_rows if (source := analysis.sample.data.source) else 0
        self.note = tr("Rows left out for a missing value: {count:,}", count=dropped) if dropped else ""
        self.setAccessibleDescription(
            ", ".join(f"{self._typesetter.plain(name)} {value}" for name, value in self.readings)
        )
        self._lay_out()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def _lay_out(self) -> None:
        """Words that stay the same through a drag go on screen as labels, which are kept as pixels."""
        width = self.width() / self._zoom - 2 * PAD
        typeset = self._typesetter.line
        headline = self._typesetter.shorten(self.headline, width - typeset(self.note, SMALL).width - 8, EM)
        formula, sums = _FORMULA_AND_SUMS.split(headline, maxsplit=1)[1:]
        end = PAD + typeset(formula, EM).width
        self._labels, self._numbers = (
            [(typeset(formula, EM), Rect(PAD - 1, 6, 0, 0), "text")],
            [(typeset(sums, EM), end, 5)],
        )
        end += typeset(sums, EM).width
        self.texts = [(Rect(PAD, 5, end - PAD, LINE), self.headline)]
        for size in (EM, SMALL, _SMALLEST):
            widths = [
                typeset(name, size).width + typeset(value, size, True).width + 16 for name, value in self.readings
            ]
            if sum(widths) <= width:
                break
        x = even = PAD
        # Each has its own place, which its digits do not shift, unless it must make way for a neighbour.
        shares = [typeset(name, EM).width + 8 + (len(value) // 9 + 0.72) * 72 for name, value in self.readings]
        stretch, rest = min(width / (sum(shares) or 1), 1.35), sum(widths)
        for (name, value), own, share in zip(self.readings, widths, shares, strict=True):
            x = max(x, min(even, PAD + width - rest))
            self._labels.append((typeset(name, size), Rect(x - 1, 6 + self._top, 0, 0), "muted"))
            self._numbers.append((typeset(value, size, True), x + typeset(name, size).width + 6, 5 + self._top))
            self.texts.append((Rect(x - 1, 6 + self._top, own, LINE), name))
            x, even, rest = x + own, even + share * stretch, rest - own
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), colour(self._theme, "paper"))
            painter.scale(self._zoom, self._zoom)
            renderer = ScreenRenderer(painter, self._theme)
            if self.note:
                note = self._typesetter.line(self.note, SMALL)
                renderer.text(note, self.width() / self._zoom - PAD - note.width, 8, "muted")
            for line, place, ink in self._labels:
                renderer.label(line, place, ink, is_plated=False)
            for line, x, y in self._numbers:
                renderer.text(line, x, y, "text")

    def event(self, event: QEvent) -> bool:
        if not (isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip):
            return super().event(event)
        x, y = event.x() / self._zoom, event.y() / self._zoom
        text = next((text for rect, text in self.texts if rect.holds(x, y)), "")
        QToolTip.showText(
            event.globalPos(), explain(text, self._typesetter.notation, "" if self.readings else text), self
        )
        return True
