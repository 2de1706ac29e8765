"""A widget that shows one panel's chart, with pyqtgraph's ViewBox to pan and zoom it.

pyqtgraph draws nothing, because its plot items are slower, and their cosmetic pens give wrong strokes in files.
"""

from collections import defaultdict

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from regviz.charts.camera import Motion, Viewport, Viewports, is_drawable
from regviz.charts.chart import Chart, Layout, Plot, Pointing
from regviz.charts.ghost import GhostLayer
from regviz.charts.marks import shared_start
from regviz.charts.painter import Texts, backdrop_layout, paint_backdrop, paint_sketch, paint_status
from regviz.charts.panels import build_chart
from regviz.charts.sketch import Sketch, sketch
from regviz.charts.style.theme import THEMES
from regviz.charts.typesetting import typesetter_for
from regviz.model.analysis import Analysis
from regviz.view.painting.renderer import Renderer, colour
from regviz.view.painting.screen import ScreenRenderer
from regviz.view.painting.text import FONTS
from regviz.view.qt import timer


class Surface(pg.GraphicsView):  # type: ignore[misc]
    """The chart is painted straight onto the view. The scene holds only the ViewBox, which draws nothing."""

    looked = Signal()  # the user moved a view, which another panel may share

    def __init__(self, name: str, analysis: Analysis, parent: QWidget) -> None:
        super().__init__(parent, background=None)
        self.setObjectName(name)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.viewport().setAutoFillBackground(False)
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)
        self.analysis, self.theme, self.zoom = analysis, THEMES["light"], 1.0
        self.viewports: Viewports = defaultdict(Viewport)
        self.pointing = Pointing()
        self.motion: Motion = "jump"
        self.chart = Chart(1, 1, "", typesetter_for(analysis.scene, FONTS), self.viewports)
        self._ghost = GhostLayer(name)
        self.has_overlay = False
        self._texts: dict[str, Texts] = {}
        self._sketches: list[Sketch] = []
        self._backdrop = QPixmap()
        self._backdrop_ratio = 0.0  # the pixel ratio that it was painted at, or 0 if it is out of date
        self._backdrop_layout: object = None

        self.navigator = pg.ViewBox(enableMenu=False, defaultPadding=0.0)
        self.navigator.disableAutoRange()
        self.addItem(self.navigator)
        self.navigator.sigRangeChangedManually.connect(self._navigated)
        self._steered = Viewport()
        self._settling = timer(self, interval=150, timeout=self._come_to_rest, once=True)

    def rebuild(self) -> None:
        size = self.width() / self.zoom, self.height() / self.zoom
        previous = self.chart
        # A key or an explanation that gains a line under the hand must not push the plots about.
        is_held = self.motion == "hold" and previous.plots and (previous.width, previous.height) == size
        layout = Layout(previous.body_top if is_held else None, has_ghost=self.analysis.scene.ghost is not None)
        typesetter = typesetter_for(self.analysis.scene, FONTS)
        self.chart = build_chart(
            self.objectName(), self.analysis, typesetter, size, self.viewports, self.pointing, self.motion, layout
        )
        self._ghost.add_to(self.chart, self.analysis)
        self._settle_backdrop(previous)
        before = self._sketches
        if is_held and len(before) == len(self.chart.plots):
            self._sketches = [sketch(plot, sides=old.sides) for plot, old in zip(self.chart.plots, before, strict=True)]
        else:
            self._sketches = [sketch(plot) for plot in self.chart.plots]
        self.viewport().update()
        if not self._settling.isActive():
            self._describe()
        self._settling.start()

    def _settle_backdrop(self, previous: Chart) -> None:
        """Decide which still marks go in the backdrop, and whether it must be painted again."""
        chart = self.chart
        layout = backdrop_layout(chart), self.theme, self.zoom, chart.typesetter
        is_stale = layout != self._backdrop_layout
        if not is_stale:  # still marks that are on the move, such as points while noise is dragged, stay out of it
            for plot, before in zip(chart.plots, previous.plots, strict=True):
                plot.settled = shared_start(plot.still, before.still)
                is_stale |= plot.settled != len(before.still[: before.settled])
        if is_stale:
            self._backdrop_layout, self._backdrop_ratio = layout, 0.0

    def _come_to_rest(self) -> None:
        self._describe()
        if any(each.sides and each.sides.age for each in self._sketches):  # the labels may have better places by now
            self._sketches = [sketch(plot) for plot in self.chart.plots]
            self.viewport().update()

    def _describe(self) -> None:
        """Describe the chart. A screen reader hears the first and the last frame of a drag, not all of them."""
        self.setAccessibleName(self.chart.typesetter.plain(self.chart.title))
        self.setAccessibleDescription(self.chart.description)

    def steer(self, plot: Plot) -> None:
        """Lay the ViewBox over this plot, ready for a pan or a zoom."""
        self._steered = self.viewports[self.chart.plots.index(plot)]
        self.navigator.setAspectLocked(False)
        self.navigator.setGeometry(QRectF(*(length * self.zoom for length in plot.rect)))
        self.navigator.setRange(xRange=plot.box[:2], yRange=plot.box[2:], padding=0)
        self.navigator.setAspectLocked(plot.kind in ("plane", "bare"))
        self.navigator.updateMatrix()

    def _navigated(self, *_: object) -> None:
        (left, right), (bottom, top) = self.navigator.viewRange()
        self.look_at(self._steered, (float(left), float(right), float(bottom), float(top)))

    def look_at(self, viewport: Viewport, box: tuple[float, float, float, float]) -> None:
        if is_drawable(box):
            viewport.box, viewport.by_hand = box, True
            self.rebuild()
            self.looked.emit()

    def reset_view(self) -> None:
        for viewport in self.viewports.values():
            viewport.go_home()
        self.looked.emit()

    @property
    def texts(self) -> Texts:
        """This lists where each piece of text was last painted."""
        labels = [(box, label.text) for each in self._sketches for label, box, _ in each.labels]
        return [text for layer in self._texts.values() for text in layer] + labels

    def paintEvent(self, event: QPaintEvent) -> None:
        if (ratio := self.devicePixelRatioF()) != self._backdrop_ratio:
            self._paint_backdrop(ratio)
        with QPainter(self.viewport()) as painter:
            painter.drawPixmap(0, 0, self._backdrop)
            painter.scale(self.zoom, self.zoom)
            renderer = ScreenRenderer(painter, self.theme)
            self._texts["status"] = paint_status(renderer, self.chart)
            for each in self._sketches:
                paint_sketch(renderer, each)
            self.paint_overlay(renderer)

    def _paint_backdrop(self, ratio: float) -> None:
        if self._backdrop.size() != self.size() * ratio:
            self._backdrop = QPixmap(self.size() * ratio)
        self._backdrop.setDevicePixelRatio(ratio)
        self._backdrop_ratio = ratio
        self._backdrop.fill(colour(self.theme, "paper"))
        with QPainter(self._backdrop) as painter:
            painter.scale(self.zoom, self.zoom)
            self._texts["backdrop"] = paint_backdrop(ScreenRenderer(painter, self.theme), self.chart)

    def paint_overlay(self, renderer: Renderer) -> None:
        """Paint the marks that belong to the screen and never to an export."""
