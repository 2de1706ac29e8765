"""The window's quick ways of drawing give the picture that an export gets."""

import numpy as np
import pytest
from PySide6.QtGui import QImage, QPainter
from scipy.ndimage import uniform_filter

from regviz.charts.axes import Axis
from regviz.charts.chart import Plot, Rect
from regviz.charts.marks import Line, Role, xy
from regviz.charts.painter import paint_sketch
from regviz.charts.sketch import sketch
from regviz.charts.style.theme import THEMES, Marker, Pen
from regviz.view.painting.renderer import Renderer
from regviz.view.painting.screen import ScreenRenderer
from tests.typesetter import TYPESETTER

ALONG = np.linspace(0, 2 * np.pi, 60)
WAVE = np.column_stack([10 + 28 * ALONG, 100 + 60 * np.sin(2 * ALONG)])
BROKEN = np.insert(np.delete(WAVE, slice(25, 35), axis=0), 25, np.nan, axis=0)
DRAWINGS = {
    **{
        dash: lambda r, dash=dash: r.line(WAVE, Pen("text", 2.2, dash))
        for dash in ("solid", "dashed", "dotted", "dash-dot")
    },
    "broken": lambda r: r.line(BROKEN, Pen("text", 2.2)),
    "dots": lambda r: r.dots(WAVE[::3], Marker("text", 3.6, "diamond")),
    "arrows": lambda r: r.arrows(WAVE[::5], Pen("text", 2.4)),
}


def ink(draw, make, ratio):
    image = QImage(200 * ratio, 200 * ratio, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ratio)
    image.fill("white")
    with QPainter(image) as painter:
        draw(make(painter, THEMES["light"]))
    return 1 - np.array(image.constBits()).reshape(200 * ratio, -1, 4)[..., 1] / 255


@pytest.mark.parametrize("ratio", [1, 2])
@pytest.mark.parametrize("name", DRAWINGS)
def test_the_same_ink_in_the_same_places(qapp, name, ratio):
    quick = ink(DRAWINGS[name], ScreenRenderer, ratio)
    exact = ink(DRAWINGS[name], Renderer, ratio)
    assert quick.sum() == pytest.approx(exact.sum(), rel=0.1)
    assert np.abs(uniform_filter(quick - exact, 7 * ratio)).max() < 0.12
    assert len(np.unique(quick)) > 10, "it is antialiased"


@pytest.mark.parametrize("swing", [1, 25])
def test_a_wild_dashed_curve_is_drawn_to_its_end(qapp, swing):
    plot = Plot(Rect(0, 0, 200, 200), (0, 1, -1, 1), Axis("x"), Axis("y"), "", "graph", TYPESETTER)
    x = np.linspace(0, 1, 2000)
    plot.marks.append(Line(xy(x, swing * np.sin(100 * x)), Pen("text", 1.5, "dashed"), "fit", Role.RESULT))
    drawn = ink(lambda renderer: paint_sketch(renderer, sketch(plot)), ScreenRenderer, 1)
    assert drawn[:, -50:].sum() == pytest.approx(drawn[:, :50].sum(), rel=0.2)
    assert drawn[:, -50:].sum() > 500
