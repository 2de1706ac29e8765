"""The region itself: filled where the slice allows it, outlined at the full budget, with its measurements."""

import numpy as np

from regviz.language import tr
from regviz.model.geometry import Slice
from regviz.view.markup import number
from regviz.view.plot.chart import Plot
from regviz.view.plot.marks import Area, Arrows, Dots, Line
from regviz.view.theme import SMALL, Marker, Pen, Style, Wash

_FILL = 0.13
_BASIN = Wash("bias", 0.2)
_VERTEX_NAMES = ("($C$, 0)", "(0, $C$)", "(−$C$, 0)", "(0, −$C$)")


def keys(penalty: str, plane: Slice, with_basins: bool) -> list[tuple[str, Style]]:
    entries: list[tuple[str, Style]] = [("$Ω ≤ C$" if plane.is_whole_space else tr("allowed"), Wash(penalty, 0.25))]
    if not plane.is_whole_space:
        entries.append((tr("whole budget $C$"), Pen(penalty, 1.2, "dashed")))
    if with_basins and plane.region.mix > 0:
        entries.append((tr("lands on a vertex"), _BASIN))
    return entries


def draw(plot: Plot, plane: Slice, penalty: str, with_basins: bool) -> None:
    region, full = plane.region, plane.full_region
    if with_basins:
        plot.marks += [Area(wedge, _BASIN) for wedge in plane.basins(plot.box)]
    outline = region.outline(plot.box)
    plot.marks += [Area(outline, Wash(penalty, _FILL)), Line(outline, Pen(penalty, 2.0))]
    is_smaller = region.budget < full.budget * (1 - 1e-9)
    if is_smaller:
        plot.marks.append(Line(full.outline(plot.box), Pen(penalty, 1.0, "dashed")))
    if full.budget == 0 or not full.gamma.any():
        return
    if len(full.vertices):
        if is_smaller:
            plot.marks.append(Dots(region.vertices, Marker(penalty, 2.4, "diamond")))
        plot.marks.append(Dots(full.vertices, Marker(penalty, 3.0, "diamond", hollow=is_smaller)))
        is_plain = full.mix == 1 and (full.gamma == 1).all()
        for vertex, name in zip(full.vertices, _VERTEX_NAMES, strict=True):
            text = name if is_plain else f"({number(vertex[0])}, {number(vertex[1])})"
            plot.label(text, vertex, penalty, np.sign(vertex), SMALL + 1, optional=is_smaller)
    else:
        _mark_radius(plot, plane, penalty)


def _mark_radius(plot: Plot, plane: Slice, penalty: str) -> None:
    """On the side away from the optimum: any radius of a circle, otherwise the longest bounded axis."""
    full = plane.full_region
    away = np.array([-1.0 if weight > 0 else 1.0 for weight in plane.optimum.tolist()])
    start = np.where(full.gamma, 0.0, plane.optimum + away * ((plot.box[1] - plot.box[0]) / 5))
    axis = int(not full.gamma[0] or 0 < full.gamma[1] < full.gamma[0])
    is_round = full.gamma[0] == full.gamma[1]
    tip = start + away * ((0.8, 0.6) if is_round else np.eye(2)[axis]) * full.reach[axis]
    plot.marks.append(Arrows(np.array([start, tip]), Pen(penalty, 1.2)))
    symbol = "C" if full.gamma[axis] == 1 else "(C/γ)" if full.mix == 0 else "C/γ"
    text = number(float(np.hypot(*(tip - start))))
    if full.mix in (0, 1):
        text = f"${'√' if full.mix == 0 else ''}{symbol}$ = {text}"
    side = (-away[0], away[1]) if is_round else np.eye(2)[1 - axis]
    plot.label(text, (start + tip) / 2, penalty, side)
