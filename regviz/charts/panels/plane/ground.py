"""The ground of the picture is the shaded contours, the field of descent and the solution's trail."""

from contextlib import suppress

import numpy as np

from regviz.charts.chart import Plot, Rect
from regviz.charts.marks import Arrows, Dots, Line, Mark, Role
from regviz.charts.names import weight_name
from regviz.charts.plots import terms
from regviz.charts.plots.contours import axis_lines, draw_contours
from regviz.charts.style import theme
from regviz.charts.style.theme import Marker, Pen
from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array, Indices
from regviz.model.fitting.penalty import Penalty
from regviz.model.geometry.ellipses import Quadratic
from regviz.model.geometry.landscape import Relief
from regviz.model.geometry.space import WeightSpace
from regviz.model.studies.paths import sweep
from regviz.model.studies.trail_frame import trail_corners

_CARD, _INDENT = (84.0, 28.0), 36.0  # pixels: a term card's size, and the part of it that names the weight
_ROOM_FOR_CARDS = 150.0  # pixels each way


def draw(analysis: Analysis, plot: Plot, space: WeightSpace, relief: Relief, lit: int | None) -> None:
    scene, landscape = analysis.scene, space.landscape
    layer, axes = draw_contours(plot, landscape, relief), axis_lines(plot, landscape)
    if lit in landscape.axes:
        axis = axes[:2] if lit == landscape.axes[0] else axes[3:]
        plot.marks.append(Line(axis, Pen("hand", 4.0, opacity=0.45), "pointed-at", Role.CONTEXT))
    if scene.show_field:
        layer.append(Arrows(relief.field, theme.FIELD, "field", Role.CONTEXT))
    if terms.has_term_cards(analysis) and min(plot.rect[2:]) > _ROOM_FOR_CARDS:
        layer += _term_cards(analysis, plot, landscape.axes)
    if isinstance(landscape, Quadratic) and len(valley := landscape.valley(plot.box)):
        layer.append(Line(valley, theme.UNREGULARIZED, "unregularized", Role.CONTEXT))
        plot.label(
            tr("valley of least $E_{in}$"), valley.mean(axis=0), "e_in", (1, 1), theme.SMALL + 1, id="unregularized"
        )


def _term_cards(analysis: Analysis, plot: Plot, axes: tuple[int, ...]) -> list[Mark]:
    """Return a card at the far end of each axis, which reads "this weight × this curve"."""
    rect, (width, height) = plot.rect, _CARD
    ends = (rect.right - width - 3, rect.bottom - height - 3), (rect.left + 4, rect.top + 2)
    places = {weight: Rect(*end, width, height) for weight, end in zip(axes, ends, strict=False)}
    for weight, place in places.items():
        middle = plot.from_page(place.left + _INDENT / 2 + 2, place.top + height / 2)
        plot.label(f"{weight_name(analysis, weight)} ×", middle, "text", (0, 0), id=terms.ID)
        plot.obstacles.append(np.array([plot.from_page(*place[:2]), plot.from_page(place.right, place.bottom)]))
    return terms.term_cards(analysis, plot, places, _INDENT)


def draw_trail(analysis: Analysis, plot: Plot, penalty: Penalty, space: WeightSpace, is_hurried: bool = False) -> None:
    if analysis.scene.show_trail and space.landscape.is_whole:
        with suppress(Unavailable):
            if (corners := trail_corners(analysis, penalty)) is not None:
                trail = space.landscape.locate(corners)
            else:
                curve = sweep(analysis, penalty, is_hurried)
                trail = space.landscape.locate(curve.weights)
                if len(curve.jumps):
                    trail = _draw_jumps(plot, penalty, trail, curve.jumps - 1)
            plot.marks.append(Line(trail, Pen(penalty.ink, 1.6, "dotted"), "trail", Role.CONTEXT))


def _draw_jumps(plot: Plot, penalty: Penalty, trail: Array, rows: Indices) -> Array:
    """Draw a jump from each of these rows to the next, and return the trail broken there."""
    for start, end in zip(trail[rows], trail[rows + 1], strict=True):
        plot.marks.append(Arrows(np.array([start, end]), Pen(penalty.ink, 1.0, opacity=0.75), "jump", Role.CONTEXT))
        plot.marks.append(Dots(np.array([start, end]), Marker(penalty.ink, 2.4, hollow=True), "jump", Role.CONTEXT))
    middle = (trail[rows[0]] + trail[rows[0] + 1]) / 2
    plot.label(tr("jump"), middle, penalty.ink, (-1, -1), theme.SMALL, optional=True, id="jump")
    return np.insert(trail, rows + 1, np.nan, axis=0)
