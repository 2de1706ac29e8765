"""The region is filled where the slice allows it, outlined at the full budget, and measured."""

import math
from itertools import compress

import numpy as np

from regviz.charts.chart import Plot
from regviz.charts.marks import Area, Arrows, Dots, KeyEntry, Line, Role
from regviz.charts.style.markup import number
from regviz.charts.style.theme import SMALL, Marker, Pen, Wash, region_wash
from regviz.language import tr
from regviz.model.fitting.penalty import Penalty
from regviz.model.geometry.ellipses import Quadratic
from regviz.model.geometry.region import Region
from regviz.model.geometry.space import WeightSpace

_MEASURED = 22.0  # pixels: a smaller region has no room for its measurements
_CLEAR = 30.0  # pixels: a vertex that is nearer to the solution or to 0 is not named
_ROOMY = 130.0  # pixels: a longer radius has room for its label beside it
_FADES_FROM, _FAINTEST = 0.6, 0.15  # the share of the view that a region covers, and its tint when it covers all
_SAMPLES = np.stack(np.meshgrid(*[np.linspace(0, 1, 21)] * 2), axis=-1).reshape(-1, 2)
_BASIN = Wash("bias", 0.2)
_VERTEX_NAMES = ("($C$, 0)", "(0, $C$)", "(−$C$, 0)", "(0, −$C$)")


def keys(penalty: Penalty, space: WeightSpace) -> list[KeyEntry]:
    if space.landscape.is_whole:
        return [KeyEntry(tr("within budget"), Wash(penalty.ink, 0.2), "region")]
    return [
        KeyEntry(tr("allowed"), Wash(penalty.ink, 0.2), "region"),
        KeyEntry(tr("whole budget $C$"), Pen(penalty.ink, 1.2, "dashed"), "region"),
    ]


def _share_covered(plot: Plot, region: Region) -> float:
    left, right, bottom, top = plot.box
    across, up = region.reach.tolist()
    bottom = max(bottom, 0.0) if region.is_half else bottom
    width, height = min(right, across) - max(left, -across), min(top, up) - max(bottom, -up)
    if min(width, height) <= 0 or width / (right - left) * height < _FADES_FROM * (top - bottom):
        return 0.0  # even the box around it is too small to fade
    low = np.array([left, bottom])
    return float(np.mean(region.size(low + _SAMPLES * ((right, top) - low)) <= region.budget))


def draw(plot: Plot, space: WeightSpace, penalty: Penalty, with_basins: bool) -> None:
    region, full = space.region, space.full_region
    if with_basins and isinstance(space.landscape, Quadratic) and len(region.vertices):
        plot.marks += [
            Area(wedge, _BASIN, "basins", Role.CONTEXT) for wedge in space.landscape.basins(region, plot.box)
        ]
        plot.note(tr("shaded: lands on a vertex"), (plot.seen[0], plot.seen[2]), "bias", (1, 1), id="basins")
    outline, wash, covered = region.outline(plot.box), region_wash(penalty.ink), _share_covered(plot, region)
    if covered > _FADES_FROM:  # with little outside it to contrast with, the tint would only hide the contours
        wash = wash._replace(opacity=round(float(np.interp(covered, (_FADES_FROM, 1), (wash.opacity, _FAINTEST))), 2))
    plot.marks += [
        Area(outline, wash, "region", Role.CONTEXT),
        Line(outline, Pen(penalty.ink, 2.0), "region", Role.RESULT),
    ]
    if covered == 1:
        middle = plot.from_page(plot.rect.left + plot.rect.width / 2, plot.rect.top + plot.rect.height / 2)
        text = tr("all of this view is within the budget")
        plot.note(text, middle, penalty.ink, (0, -1), id="all-of-this-view-is-within-the-budget")
        return
    is_smaller = region.budget < full.budget * (1 - 1e-9)
    if is_smaller:
        plot.marks.append(Line(full.outline(plot.box), Pen(penalty.ink, 1.0, "dashed"), "region", Role.RESULT))
    gamma, reach = full.gamma.tolist(), full.reach.tolist()
    if max(compress(reach, gamma), default=0.0) < _MEASURED * plot.pixel:
        return
    if len(full.vertices):
        if is_smaller:
            plot.marks.append(Dots(region.vertices, Marker(penalty.ink, 2.4, "diamond"), "region", Role.CONTEXT))
        marker = Marker(penalty.ink, 3.0, "diamond", hollow=is_smaller)
        plot.marks.append(Dots(full.vertices, marker, "vertex", Role.CONTEXT))
        is_plain = full.penalty.reach_formula == "{}" and full.penalty.is_sparse and gamma == [1, 1]
        optimum = space.optimum.tolist()
        for (x, y), name in zip(full.vertices.tolist(), _VERTEX_NAMES, strict=False):
            if (
                min(math.dist((x, y), optimum), math.hypot(x, y)) > _CLEAR * plot.pixel
            ):  # w_REG's own labels need the room
                text, outward = name if is_plain else f"({number(x)}, {number(y)})", (_sign(x), _sign(y))
                plot.label(text, (x, y), penalty.ink, outward, SMALL + 1, optional=True, id="vertex")
    else:
        _mark_radius(plot, space, penalty)


def _mark_radius(plot: Plot, space: WeightSpace, penalty: Penalty) -> None:
    """Draw a radius of a circle, or else the longest bounded axis, clear of the solution and the penalty's pull."""
    full, lowest = space.full_region, space.landscape.minimum
    x, y = (space.optimum if lowest is None or full.is_half else lowest).tolist()
    gamma, away = full.gamma.tolist(), (-1.0 if x > 0 else 1.0, 1.0 if y >= 0 else -1.0)
    aside = (plot.box[1] - plot.box[0]) / 5  # along a band
    x, y = (0.0 if gamma[i] else own + away[i] * aside for i, own in enumerate(space.optimum.tolist()))
    axis = int(not gamma[0] or 0 < gamma[1] < gamma[0])
    is_round, length = gamma[0] == gamma[1] and full.penalty.is_quadratic, full.reach.item(axis)
    across, up = (0.6, 0.8) if is_round else (1 - axis, axis)
    dx, dy = away[0] * across * length, away[1] * up * length
    plot.marks.append(Arrows(np.array(((x, y), (x + dx, y + dy))), Pen(penalty.ink, 1.2), "radius", Role.CONTEXT))
    text = number(length)
    if formula := full.penalty.reach_formula:
        text = f"${formula.format('C' if gamma[axis] == 1 else '(C/γ)')}$ = {text}"
    side = (away[0], -away[1]) if is_round else (axis, 1 - axis)
    if length < _ROOMY * plot.pixel:  # inside, it would lie across the boundary or among the solution's labels
        plot.label(text, (x + dx, y + dy), penalty.ink, (dx, dy), optional=True, id="radius")
    else:
        plot.label(text, (x + dx / 2, y + dy / 2), penalty.ink, side, optional=True, id="radius")


def _sign(value: float) -> int:
    return (value > 0) - (value < 0)
