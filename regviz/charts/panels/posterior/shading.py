"""A density over two weights is drawn as nested regions, under a lens if it is too tight to see."""

import math

import numpy as np

from regviz.charts.chart import Plot
from regviz.charts.marks import Area, Dots, Line, Mark, Role
from regviz.charts.style.markup import number
from regviz.charts.style.theme import HAIRLINE, SMALL, Pen, Wash
from regviz.language import tr
from regviz.model.arrays import Array
from regviz.model.studies.posterior.planes import DEVIATIONS

_BOLD = 2.0  # deviations
_TIGHT = 15.0  # pixels: a density whose widest region reaches less far from its peak is mostly under its marker
_INVISIBLE = 1e-4  # pixels: one that reaches less far is drawn as a point
_LENS = 0.27  # its radius, as a share of the plot's shorter side
_INSET = 4.0  # pixels between the lens and the plot's edge
_ANGLES = np.linspace(0, 2 * np.pi, 73)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_RIM = Pen("muted", 1.0)


def shaded(regions: list[Array], ink: str, id: str) -> list[Mark]:
    """Return layers that add up, so that the shade deepens with the density, and a line at each whole deviation."""
    marks: list[Mark] = [
        Area(region, Wash(ink, 0.03 + 0.022 * rank), id, Role.CONTEXT) for rank, region in enumerate(regions)
    ]
    for count, region in zip(DEVIATIONS.tolist(), regions, strict=False):
        if count == _BOLD:
            marks.append(Line(region, Pen(ink, 1.0), id, Role.RESULT))
        elif count.is_integer():
            marks.append(Line(region, Pen(ink, HAIRLINE, opacity=0.4), id, Role.CONTEXT))
    return marks


def outlined(regions: list[Array], ink: str, id: str) -> list[Mark]:
    """Return just the bold line of `shaded`, faintly, for comparison with another density."""
    bold = (region for count, region in zip(DEVIATIONS.tolist(), regions, strict=False) if count == _BOLD)
    return [Line(region, Pen(ink, HAIRLINE, "dashed", 0.7), id, Role.CONTEXT) for region in bold]


def add_lens(plot: Plot, peak: Array, regions: list[Array], ink: str, dots: list[Dots]) -> None:
    """If the regions are too tight to see, draw them and the dots again in a corner, magnified about the peak."""
    reach = float(np.hypot(*(regions[0] - peak).T).max(initial=0.0)) / plot.pixel
    if not _INVISIBLE < reach < _TIGHT:
        return
    radius = _LENS * min(plot.rect.width, plot.rect.height)
    times = _round_down(0.9 * radius / reach)
    if times < 2:
        return
    centre = _corner_away_from(plot, peak, radius)
    rim = centre + radius * plot.pixel * _CIRCLE
    way = (peak - centre) / math.dist(peak, centre)
    leader = np.array([centre + radius * plot.pixel * way, peak - 7 * plot.pixel * way])
    plot.marks += [
        Area(rim, Wash("paper", 1.0), "lens", Role.CONTEXT),
        *(
            mark._replace(role=Role.CONTEXT)
            for mark in shaded([centre + times * (each - peak) for each in regions], ink, "lens")
        ),
        *(dot._replace(points=centre + times * (dot.points - peak), id="lens", role=Role.CONTEXT) for dot in dots),
        Line(rim, _RIM, "lens", Role.CONTEXT),
        Line(leader, _RIM, "lens", Role.CONTEXT),
    ]
    side = -math.copysign(1.0, centre[0] - sum(plot.box[:2]) / 2)
    beside = centre + np.array([side * radius * plot.pixel, 0.0])
    plot.label(tr("magnified × {times}", times=number(times)), beside, "muted", (side, 0), SMALL, id="lens")


def _round_down(value: float) -> float:
    """Return the greatest of the round numbers 1, 1.5, 2, 3, … 7, 10, 15, … that is at most the value."""
    power = 10.0 ** math.floor(math.log10(value))
    return max(step * power for step in (1, 1.5, 2, 3, 4, 5, 7) if step == 1 or step * power <= value)


def _corner_away_from(plot: Plot, peak: Array, radius: float) -> Array:
    """Return the lens's centre: in the bottom right corner, or in the top left if it would cover the peak there."""
    rect, inset = plot.rect, radius + _INSET
    usual = plot.from_page(rect.right - inset, rect.bottom - inset)
    is_clear = math.dist(usual, peak) > (radius + _TIGHT) * plot.pixel
    return usual if is_clear else plot.from_page(rect.left + inset, rect.top + inset)
