"""Every weight against λ, C or d_eff, or for the best subset against its size."""

from typing import NamedTuple

import numpy as np

from regviz.charts.axes import Axis
from regviz.charts.chart import Chart, Column, Plot
from regviz.charts.marks import Drag, Line, Role, family, guide, joined, on_cursor, xy
from regviz.charts.names import weight_id, weight_name
from regviz.charts.panel import Panel
from regviz.charts.plots.strength_axis import (
    add_cursor,
    drag_size,
    lambda_axis,
    no_solution_note,
    rounded,
    size_axis,
    sizes_note,
)
from regviz.charts.style.theme import GUIDE, SERIES, SMALL, Marker, Pen, series_pen
from regviz.language import later, tr
from regviz.model.actions.edits import changed
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array, Indices, Span
from regviz.model.penalties.l2 import L2
from regviz.model.scene import Scene
from regviz.model.studies.paths import has_no_solution, sweep, tame_weight_span
from regviz.model.studies.subsets import subset_path

_PITCH = 12.5
_LABEL_ROOM = 44.0  # logical pixels left free for the names at the curves' ends


class _Paths(NamedTuple):
    """The rows start at the least regularized solution."""

    axis: Axis
    along: Array
    weights: Array
    span: Span  # of the weights worth framing
    now: float
    drag: Drag
    knots: Array
    status: str
    columns: list[Column]
    jumps: Indices  # the rows that follow one


def _by_strength(analysis: Analysis, first: int) -> _Paths:
    scene, fit, curve = analysis.scene, analysis.attempt, sweep(analysis, analysis.penalty)
    tame_budget = float(curve.budgets[curve.is_tame].max(initial=0.0))
    along, now, axis = {
        "lambda": (curve.lambdas, fit.lam, lambda_axis(analysis)),
        "C": (curve.budgets, fit.omega, Axis("$C$", (0, tame_budget), pad=0.0, subject=(0, fit.omega))),
        "d_eff": (curve.d_eff, fit.d_eff, Axis("$d_{eff}$", (0, curve.d_eff.max()), pad=0.0, steady=False)),
    }[scene.path_axis]

    def drag(live: Analysis, pointer: Array, *_: object) -> Scene:
        if scene.path_axis == "C":
            return changed(live, C=rounded(pointer[0]))
        nearest = curve.lambdas[np.abs(along - pointer[0]).argmin()]
        return changed(live, lam=rounded(pointer[0] if axis.log else nearest))

    knots = along[curve.is_knot]
    status = tr("The weights shrink as a whole, though one of them may grow.")
    if len(knots):
        status = tr("{count} knots, ticked on the axis, where a weight joins or leaves", count=len(knots))
    numbers = {"lambda": curve.lambdas, "C": curve.budgets, "d_eff": curve.d_eff, "knot": curve.is_knot.astype(float)}
    columns: list[Column] = [(name, values.tolist()) for name, values in numbers.items()]
    span = tame_weight_span(analysis, analysis.penalty, first)
    return _Paths(axis, along, curve.weights, span, now, drag, knots, status, columns, curve.jumps)


def _by_size(analysis: Analysis, first: int) -> _Paths:
    subsets = subset_path(analysis).result
    sizes, span = subsets.sizes[::-1], tame_weight_span(analysis, L2, first)
    status = sizes_note(analysis, subsets) or tr("Each size has its own best subset, so a weight may come and go.")
    now, columns = analysis.fit.C, [("C", sizes.tolist())]
    return _Paths(
        size_axis(subsets),
        sizes,
        subsets.weights[::-1],
        span,
        now,
        drag_size,
        sizes[:0],
        status,
        [*columns],
        np.zeros(0, int),
    )


def draw(analysis: Analysis, chart: Chart) -> None:
    scene = analysis.scene
    is_parked = has_no_solution(analysis) and scene.path_axis == "lambda"  # the paths stay, and show why
    w = np.zeros(scene.size) if is_parked else analysis.fit.w
    first = int(analysis.has_free_intercept and scene.size > 1)  # a free intercept could dwarf the rest
    paths = (_by_size if analysis.penalty.counts_weights else _by_strength)(analysis, first)
    axis, (low, high) = paths.axis, paths.axis.span
    is_cut = axis.log and low > analysis.lambda_span[0]  # then the curves run on, and their ends need no room
    rows = (paths.along >= analysis.lambda_span[0]) if axis.log else np.ones(len(paths.along), bool)
    x, weights = paths.along[rows], paths.weights[rows][:, first:]
    share = _LABEL_ROOM * (1 if scene.inputs == 1 else 2.2) / max(chart.width - 110, 100)
    names = [weight_name(analysis, q, 11) for q in range(first, scene.size)]
    if scene.inputs > 1:  # a category's names are long
        widest = chart.typesetter.width(max(names, key=len), SMALL) + 15
        share = max(share, widest / max(chart.width - 110 - widest, 100))
    share = 0.0 if is_cut else share
    axis = axis._replace(span=(low * (low / high) ** share, high) if axis.log else (low, high * (1 + share)))
    plot = chart.plot(axis, Axis(tr("weight"), paths.span, subject=(w[first:].min(), w[first:].max())))

    bottom, top = plot.seen[2:]
    ticks = np.stack([xy(paths.knots, bottom), xy(paths.knots, bottom + (top - bottom) / 28)], axis=1)
    plot.still.append(Line(joined(ticks), Pen(analysis.penalty.ink, 1.0), "knots", Role.HINT))
    plot.still.append(guide(xy(x[[0, -1]], 0.0)))
    pens = [series_pen(index, scene.size - first) for index in range(scene.size - first)]
    ids = [f"path-{weight_id(analysis, q)}" for q in range(first, scene.size)]
    jumps = paths.jumps - int(np.argmax(rows))
    broken_x, broken = (np.insert(values, jumps[jumps > 0], np.nan, axis=0) for values in (x, weights))
    if chart.layout.is_figure:  # each path is a part of its own
        for curve, pen, id in zip(broken.T, pens, ids, strict=True):
            plot.still.append(Line(family(broken_x, curve[None]), pen, id, Role.RESULT))
    else:  # those of one pen are drawn together, which is quicker
        for pen in dict.fromkeys(pens):
            curves = broken.T[[other == pen for other in pens]]
            plot.still.append(Line(family(broken_x, curves), pen, "paths", Role.RESULT))
    if chart.lit is not None and chart.lit >= first:
        plot.marks.append(Line(xy(x, weights[:, chart.lit - first]), Pen("hand", 3.0), "pointed-at", Role.CONTEXT))
    if add_cursor(plot, paths.now, paths.drag) == paths.now:
        for index, pen in enumerate(pens[: len(SERIES)]):
            plot.marks.append(on_cursor(xy(paths.now, w[first + index :: len(SERIES)]), Marker(pen.ink, 2.8)))
    inks = ["hand" if index + first == chart.lit else pen.ink for index, pen in enumerate(pens)]
    _name_the_ends(plot, xy(x[0], weights[0]), names, inks, ids)
    _name_the_exits(plot, x, weights, names, inks, ids)

    def weight_at(point: Array) -> int | None:
        row = np.abs(plot.to_page(xy(x, 0.0))[:, 0] - plot.to_page(point)[0]).argmin()
        distances = np.abs(weights[row] - point[1]) / (top - bottom) * plot.rect.height
        return int(distances.argmin()) + first if distances.min() < 8 else None

    plot.weight_at = weight_at
    chart.hint(paths.status)
    if is_parked:
        chart.status = no_solution_note()
    chart.numbers = lambda: [
        *paths.columns,
        *(
            (chart.typesetter.plain(weight_name(analysis, q, 1000)), column.tolist())
            for q, column in enumerate(paths.weights.T)
        ),
    ]


def _name_the_ends(plot: Plot, ends: Array, names: list[str], inks: list[str], ids: list[str]) -> None:
    """A column of names, pushed apart where the curves end close together. If room is short, the largest get it."""
    rect, side = plot.rect, -1 if plot.x.log else 1
    visible = [row for row, end in enumerate(ends) if plot.shows(end)]
    rows = sorted(visible, key=lambda row: (inks[row] != "hand", -abs(ends[row, 1])))[
        : int(rect.height / _PITCH * 0.85)
    ]
    rows.sort(key=lambda row: -ends[row, 1])
    page = plot.to_page(ends[rows])
    steps = _PITCH * np.arange(len(rows))
    slack = np.clip(page[:, 1] - steps, rect.top + _PITCH / 2, rect.bottom - _PITCH * (len(rows) - 0.5))
    heights = steps + (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    for row, (x, _), y in zip(rows, page, heights, strict=True):
        plot.still.append(Line(np.array([ends[row], plot.from_page(x + side * 11, y)]), GUIDE, ids[row], Role.CONTEXT))
        middle = plot.from_page(x + side * (13 + plot.typesetter.width(names[row], SMALL) / 2), y)
        plot.label(names[row], middle, inks[row], (0, 0), SMALL, id=ids[row])


def _name_the_exits(plot: Plot, x: Array, weights: Array, names: list[str], inks: list[str], ids: list[str]) -> None:
    """A curve that ends out of view is named where it first leaves."""
    left, right, bottom, top = plot.seen
    margin = (top - bottom) / 14
    is_out = (weights < bottom + margin) | (weights > top - margin) | ((x < left) | (x > right))[:, None]
    for index in [index for index in range(len(names)) if not plot.shows(np.array([x[0], weights[0, index]]))][:20]:
        inside = np.flatnonzero(~is_out[:, index])
        if len(inside):
            row = inside[np.flatnonzero(np.diff(inside, prepend=-2) > 1)[-1]]  # the start of the last stretch in view
            place = x[row], weights[row, index]
            plot.label(names[index], place, inks[index], (1, 0), SMALL, optional=True, id=ids[index])


PANEL = Panel(later("Weight paths"), draw, ("path_axis",), solves_every_lambda=True)
