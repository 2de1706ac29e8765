"""The shaded contours of E_in and the axes through 0 lie under any picture of weight space."""

from functools import cache, lru_cache

import numpy as np

from regviz.charts.chart import Plot
from regviz.charts.marks import Area, Line, Mark, Role, guide
from regviz.charts.style import theme
from regviz.charts.style.theme import Wash
from regviz.model.arrays import Array, Box
from regviz.model.geometry.landscape import Landscape, Relief


@lru_cache(maxsize=8)
def _axis_lines(box: Box, is_half: bool) -> Array:
    left, right, bottom, top = box
    return np.array([(left, 0), (right, 0), (np.nan, np.nan), (0, 0 if is_half else bottom), (0, top)])


def axis_lines(plot: Plot, landscape: Landscape) -> Array:
    return _axis_lines(plot.box, landscape.is_half)


def draw_axes(plot: Plot, landscape: Landscape) -> None:
    plot.still.append(guide(axis_lines(plot, landscape)))


@lru_cache(maxsize=4)
def _shaded(relief: Relief) -> list[Mark]:
    lines, polygons = relief.contours
    shades = zip(polygons, _shades(len(polygons)), strict=True)
    areas = [Area(polygon, wash, "shading", Role.CONTEXT) for polygon, wash in shades]
    return [*areas, Line(lines, theme.CONTOUR, "contours", Role.CONTEXT)]


@cache
def _shades(count: int) -> list[Wash]:
    return [theme.shade(rank / count) for rank in range(1, count + 1)]


def draw_contours(plot: Plot, landscape: Landscape, relief: Relief) -> list[Mark]:
    """Draw the contours and the axes, and return the layer that they are in."""
    layer = plot.still if landscape.is_whole else plot.marks  # a slice's contours move with λ
    layer += _shaded(relief)
    layer.append(guide(axis_lines(plot, landscape)))
    return layer
