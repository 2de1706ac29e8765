"""One part of a painted figure is lit up, over a veil that fades the rest of its panel."""

from PySide6.QtCore import QRectF

from regviz.charts.chart import Rect
from regviz.charts.figures.editing import EditedPanel
from regviz.charts.figures.figure import Figure
from regviz.charts.figures.parts import Part
from regviz.charts.marks import Mark
from regviz.charts.painter import fill, paint_sketch
from regviz.charts.sketch import Sketch, on_page
from regviz.charts.style.theme import Marker, Pen, Wash
from regviz.view.painting.renderer import Renderer

_INK = "hand"
_VEIL = Wash("paper", 0.6)
_FRAME = Pen(_INK, 2.0), Wash(_INK, 0.12)


def _lit(mark: Mark) -> Mark:
    style = mark.style._replace(ink=_INK, opacity=0.5 if isinstance(mark.style, Wash) else 1.0)
    if isinstance(style, Pen) and style.width >= 1:
        style = style._replace(width=style.width + 1)
    elif isinstance(style, Marker):
        style = style._replace(radius=style.radius + 1)
    return mark._replace(style=style)  # type: ignore[arg-type]


def _places(panel: EditedPanel, part: Part) -> list[Rect]:
    """Return where a plot or some words were last painted in their panel."""
    if part.kind == "plot":
        return [plot.rect for each, plot, _ in panel.marks if each.plot == part.plot][:1]
    labels = [rect for plot in panel.chart.plots for label, rect in plot.placed if label.name == part.address]
    return labels + [rect for key, rect in panel.chart.places.items() if panel.texts.get(key) == part and rect.width]


def light(renderer: Renderer, figure: Figure, part: Part) -> None:
    """Paint over the figure, in its logical pixels. A part that is not drawn lights nothing."""
    if (panel := figure.panels.get(part.panel)) is None:
        return
    place = figure.charts[part.panel][0]
    marks = [(plot, _lit(mark)) for each, plot, mark in panel.marks if each.address == part.address]
    with renderer.shifted(place.left, place.top):
        if marks:
            fill(renderer, place._replace(left=0, top=0), _VEIL)
        for plot, mark in marks:
            paint_sketch(renderer, Sketch(plot, on_page(plot, [mark], is_figure=True), [], None))
        renderer.use(*_FRAME)
        for rect in _places(panel, part):
            renderer.painter.drawRect(QRectF(*rect))
