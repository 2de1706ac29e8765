"""The shaded contours of E_in and the axes through 0, under any picture of weight space."""

import numpy as np

from regviz.model.arrays import Array
from regviz.model.geometry.landscape import Landscape, Relief
from regviz.view.plot.chart import Plot
from regviz.view.plot.marks import Area, Line, Mark
from regviz.view.style import theme


def axis_lines(plot: Plot, landscape: Landscape) -> Array:
    left, right, bottom, top = plot.box
    return np.array([(left, 0), (right, 0), (np.nan, np.nan), (0, 0 if landscape.is_half else bottom), (0, top)])


def draw_axes(plot: Plot, landscape: Landscape) -> None:
    plot.still.append(Line(axis_lines(plot, landscape), theme.GUIDE))


def draw_contours(plot: Plot, landscape: Landscape, relief: Relief) -> list[Mark]:
    """Returns the layer that they are in."""
    layer = plot.still if landscape.is_whole else plot.marks  # a slice's contours move with λ
    lines, shades = relief.contours
    layer += [Area(polygon, theme.shade(rank / len(shades))) for rank, polygon in enumerate(shades, 1)]
    layer += [Line(lines, theme.CONTOUR), Line(axis_lines(plot, landscape), theme.GUIDE)]
    return layer
