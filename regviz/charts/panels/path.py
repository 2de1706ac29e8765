"""This panel shows every weight against λ, C or d_eff, or for the best subset against its size."""

from typing import NamedTuple

import numpy as np

from regviz.charts.axes import Axis
from regviz.charts.chart import Chart, Column, Plot
from regviz.charts.marks import Drag, Line, Role, family, guide, joined, on_cursor, xy
from regviz.charts.names import weight_id, weight_names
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
from regviz.charts.shortening import fitted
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
_ROOM_FOR_NAMES = 0.3  # of the panel's width, at most, for the names of a table's columns
_FOLLOWED = 100.0  # the axis follows λ this many times below its span; farther, the paths would be squeezed
_AROUND_THE_PLOT = 110.0  # pixels of the panel's width that its axis and margins may take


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


def _with_room_for_names(analysis: Analysis, chart: Chart, paths: _Paths, names: tuple[str, ...]) -> Axis:
    """Return the axis, lengthened beyond the least regularized end of the paths, where their names go."""
    axis, (low, high) = paths.axis, paths.axis.span
    is_followed = axis.log and analysis.lambda_span[0] / _FOLLOWED <= paths.now < low
    if axis.log and low > analysis.lambda_span[0]:  # the curves run on out of view, and their ends need no room
        return axis._replace(subject=(paths.now, high)) if is_followed else axis
    width = chart.width - _AROUND_THE_PLOT
    share = _LABEL_ROOM / max(width, 100)
    if analysis.scene.inputs > 1:
        widest = max(chart.typesetter.width(name, SMALL) for name in names) + 15
        share = max(share, widest / max(width - widest, 100))
    if not axis.log:
        return axis._replace(span=(low, high * (1 + share)))
    if is_followed or low * (low / high) ** share < paths.now < low:
        low = paths.now  # the paths will reach the cursor, and the names stand beyond it
    return axis._replace(span=(low * (low / high) ** share, high))


def _drawn_part(analysis: Analysis, plot: Plot, paths: _Paths, w: Array) -> tuple[Array, Array, Indices]:
    """Return the places along the axis, the weights at each, and the rows that follow a jump.

    They reach the cursor whenever it is in view, by way of the current weights `w` if it is beyond the last solved.
    """
    is_log, is_in_view = paths.axis.log, plot.seen[0] <= paths.now <= plot.seen[1]
    skipped = 0
    if is_log:
        start = min(analysis.lambda_span[0], paths.now) if is_in_view else analysis.lambda_span[0]
        skipped = int(np.argmax(paths.along >= start))
    x, weights, jumps = paths.along[skipped:], paths.weights[skipped:], paths.jumps[paths.jumps > skipped] - skipped
    if is_in_view and (paths.now < x[0] if is_log else paths.now > x.max()):
        return np.r_[paths.now, x], np.vstack([w, weights]), jumps + 1
    return x, weights, jumps


def draw(analysis: Analysis, chart: Chart) -> None:
    scene = analysis.scene
    is_parked = has_no_solution(analysis) and scene.path_axis == "lambda"  # the paths stay, and show why
    w = np.zeros(scene.size) if is_parked else analysis.fit.w
    first = int(analysis.has_free_intercept and scene.size > 1)  # a free intercept could dwarf the rest
    paths = (_by_size if analysis.penalty.counts_weights else _by_strength)(analysis, first)
    names = fitted(weight_names(analysis)[first:], chart.typesetter, chart.width * _ROOM_FOR_NAMES)
    across = _with_room_for_names(analysis, chart, paths, names)
    plot = chart.plot(across, Axis(tr("weight"), paths.span, subject=(w[first:].min(), w[first:].max())))
    x, weights, jumps = _drawn_part(analysis, plot, paths, w)
    weights = weights[:, first:]

    bottom, top = plot.seen[2:]
    ticks = np.stack([xy(paths.knots, bottom), xy(paths.knots, bottom + (top - bottom) / 28)], axis=1)
    plot.still.append(Line(joined(ticks), Pen(analysis.penalty.ink, 1.0), "knots", Role.HINT))
    plot.still.append(guide(xy(x[[0, -1]], 0.0)))
    pens = [series_pen(index, scene.size - first) for index in range(scene.size - first)]
    ids = [f"path-{weight_id(analysis, q)}" for q in range(first, scene.size)]
    broken_x, broken = (np.insert(values, jumps, np.nan, axis=0) for values in (x, weights))
    if chart.layout.is_figure:  # each path is a part of its own
        for curve, pen, id in zip(broken.T, pens, ids, strict=True):
            plot.still.append(Line(family(broken_x, curve[None]), pen, id, Role.RESULT))
    else:  # those of one pen are drawn together, which is quicker
        for pen in dict.fromkeys(pens):
            curves = broken.T[[other == pen for other in pens]]
            plot.still.append(Line(family(broken_x, curves), pen, "paths", Role.RESULT))
    if chart.lit is not None and chart.lit >= first:
        plot.marks.append(Line(xy(x, weights[:, chart.lit - first]), Pen("hand", 3.0), "pointed-at", Role.CONTEXT))
    if add_cursor(plot, paths.now, paths.drag):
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
        *zip(map(chart.typesetter.plain, weight_names(analysis)), paths.weights.T.tolist(), strict=True),
    ]


def _name_the_ends(plot: Plot, ends: Array, names: tuple[str, ...], inks: list[str], ids: list[str]) -> None:
    """Write a column of names, pushed apart where the curves end close together. The largest weights go first."""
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


def _name_the_exits(
    plot: Plot, x: Array, weights: Array, names: tuple[str, ...], inks: list[str], ids: list[str]
) -> None:
    """Name each curve that ends out of view where it first leaves."""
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
