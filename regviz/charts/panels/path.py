"""This panel shows every weight against λ, C, d_eff or the ratio of norms, or for the best subset against its size."""

import math
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from regviz.charts.axes import Axis
from regviz.charts.chart import Chart, Column, Plot
from regviz.charts.marks import Drag, Label, Line, Role, family, guide, joined, on_cursor, xy
from regviz.charts.names import weight_names
from regviz.charts.panel import Panel
from regviz.charts.plots.highlights import GREY, first_path, path_ids, path_pens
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
from regviz.charts.style.markup import number
from regviz.charts.style.theme import EM, SMALL, Marker, Pen
from regviz.errors import Unavailable
from regviz.language import later, tr
from regviz.model.actions.edits import changed
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array, Indices, Mask, Span
from regviz.model.fitting.penalty import Penalty
from regviz.model.penalties.l2 import L2
from regviz.model.scene import Scene
from regviz.model.studies.norms import norm_ratios
from regviz.model.studies.paths import Sweep, has_no_solution, sweep, tame_weight_span
from regviz.model.studies.subsets import subset_path
from regviz.model.studies.validation import validate

_CHOSEN = Pen("validation", 1.4, "dashed")
_PITCH = 12.5
_ALWAYS_NAMED = 6  # with more paths in colour, a name that finds no clear place is left out
_LABEL_ROOM = 44.0  # logical pixels left free for the names at the curves' ends
_MARGIN = 0.3  # of the plot's width, at most, for the names of a table's columns
_SHORT_NAME = 110.0  # pixels: a name this short stays whole, however narrow the margin
_LEADER = 13.0  # pixels between a curve's end and its name
_EXPLOSION = 10.0  # times the largest tame weight
_NEARLY = 1.02  # a path that ends this close to a tick keeps it
_FOLLOWED = 100.0  # the axis follows λ this many times below its span; farther, the paths would be squeezed
_AROUND_THE_PLOT = 90.0  # pixels of the panel's width that its axis and margins may take


class _Paths(NamedTuple):
    """The rows start at the least regularized solution."""

    axis: Axis
    along: Array
    weights: Array
    span: Span  # of the weights worth framing
    is_tame: Mask  # which rows those are
    now: float
    drag: Drag
    knots: Array
    status: str
    columns: list[Column]
    jumps: Indices  # the rows that follow one


def _worth_framing(analysis: Analysis, curve: Sweep) -> Mask:
    """Return which solutions to frame. A linear model's paths are shown whole, as in the books, unless they explode."""
    sizes, scene = np.abs(curve.weights[:, first_path(analysis) :]).max(axis=1), analysis.scene
    is_linear = scene.inputs > 1 and scene.degree == 1 and not analysis.prepared.problem.is_separable
    return curve.is_tame | (is_linear and sizes.max() <= _EXPLOSION * sizes[curve.is_tame].max(initial=0.0))


def _across(analysis: Analysis, curve: Sweep, is_tame: Mask) -> tuple[Array, float, Axis]:
    """Return each solution's place along the scene's axis, the current fit's place, and that axis."""
    fit, kind = analysis.attempt, analysis.scene.path_axis
    if kind == "lambda":
        ends = analysis.lambda_span if analysis.scene.inputs > 1 and is_tame.all() else ()
        return curve.lambdas, fit.lam, lambda_axis(analysis, *ends)
    if kind == "d_eff":
        return curve.d_eff, fit.d_eff, Axis("$d_{eff}$", (0, curve.d_eff.max()), pad=0.0, steady=False)
    label, along, now = "$C$", curve.budgets, fit.omega
    if kind == "norm":
        ratios = norm_ratios(analysis, np.append(along, now))
        label, along, now = _ratio_label(analysis.penalty), ratios[:-1], float(ratios[-1])
    return along, now, Axis(label, (0, float(along[is_tame].max(initial=0.0))), pad=0.0, subject=(0, now))


def _ratio_label(penalty: Penalty) -> str:
    """Return ‖w_REG‖/‖w_LIN‖ as markup, with the norm's power if it has one, as the elastic net's does not."""
    index = {"l2": "_{2}", "l1": "_{1}", "lp": "_{p}"}.get(penalty.name, "")  # a number for p would move the axis
    return f"$‖𝐰_{{REG}}‖{index}$ / $‖𝐰_{{LIN}}‖{index}$"


def _by_strength(analysis: Analysis, first: int) -> _Paths:
    scene, curve = analysis.scene, sweep(analysis, analysis.penalty)
    is_tame = _worth_framing(analysis, curve)
    along, now, axis = _across(analysis, curve, is_tame)

    def drag(live: Analysis, pointer: Array, *_: object) -> Scene:
        if scene.path_axis == "C":
            return changed(live, C=rounded(pointer[0]))
        nearest = curve.lambdas[np.abs(along - pointer[0]).argmin()]
        return changed(live, lam=rounded(pointer[0] if axis.log else nearest))

    knots = along[curve.is_knot]
    status = tr("The weights shrink as a whole, though one of them may grow.")
    if len(knots):
        status = tr("Knots, ticked on the axis, are where a weight joins or leaves: {count}", count=len(knots))
    numbers = {"lambda": curve.lambdas, "C": curve.budgets, "d_eff": curve.d_eff, "knot": curve.is_knot.astype(float)}
    numbers |= {"norm": along} if scene.path_axis == "norm" else {}
    columns: list[Column] = [(name, values.tolist()) for name, values in numbers.items()]
    framed = curve.weights[is_tame, first:]
    span = float(framed.min(initial=0.0)), float(framed.max(initial=0.0))
    return _Paths(axis, along, curve.weights, span, is_tame, now, drag, knots, status, columns, curve.jumps)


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
        np.ones(len(sizes), bool),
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
        widest = max(chart.typesetter.width(name, SMALL) for name in names) + _LEADER + 2
        share = max(share, widest / max(width - widest, 1))
    share = min(share, _MARGIN / (1 - _MARGIN))
    if not axis.log:
        is_whole = paths.is_tame.all()  # otherwise the paths run on through that room
        return axis._replace(span=(low, high * (1 + share)), ceiling=high * _NEARLY if is_whole else math.inf)
    if is_followed or low * (low / high) ** share < paths.now < low:
        low = paths.now  # the paths will reach the cursor, and the names stand beyond it
    return axis._replace(span=(low * (low / high) ** share, high), floor=math.log10(min(low, analysis.lambda_span[0])))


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
    first = first_path(analysis)
    paths = (_by_size if analysis.penalty.counts_weights else _by_strength)(analysis, first)
    width = chart.width - _AROUND_THE_PLOT
    room = max(width * _MARGIN - 2, min(_SHORT_NAME, width))
    names = fitted(weight_names(analysis)[first:], chart.typesetter, room)
    pens = path_pens(analysis, paths.weights[paths.is_tame, first:])
    coloured = [index for index, pen in enumerate(pens) if pen != GREY]
    across = _with_room_for_names(analysis, chart, paths, tuple(names[index] for index in coloured))
    up = tr("standardised weight") if scene.inputs > 1 and scene.scale == "auto" and scene.imported else tr("weight")
    is_on_axis = not across.log or paths.now >= analysis.lambda_span[0] / _FOLLOWED
    plot = chart.plot(across, Axis(up, paths.span, subject=(w[first:].min(), w[first:].max()) if is_on_axis else None))
    x, weights, jumps = _drawn_part(analysis, plot, paths, w)
    weights = weights[:, first:]

    bottom, top = plot.seen[2:]
    ticks = np.stack([xy(paths.knots, bottom), xy(paths.knots, bottom + (top - bottom) / 28)], axis=1)
    plot.still.append(Line(joined(ticks), Pen(analysis.penalty.ink, 1.0), "knots", Role.HINT))
    plot.still.append(guide(xy(x[[0, -1]], 0.0)))
    ids = [f"path-{id}" for id in path_ids(analysis)]
    broken_x, broken = (np.insert(values, jumps, np.nan, axis=0) for values in (x, weights))
    if chart.layout.is_figure:  # each path is a part of its own
        for index in sorted(range(len(pens)), key=lambda index: pens[index] != GREY):
            plot.still.append(Line(family(broken_x, broken.T[index, None]), pens[index], ids[index], Role.RESULT))
    else:  # those of one pen are drawn together, which is quicker
        for pen in sorted(dict.fromkeys(pens), key=lambda pen: pen != GREY):
            curves = broken.T[[other == pen for other in pens]]
            plot.still.append(Line(family(broken_x, curves), pen, "paths", Role.RESULT))
    if len(coloured) <= _ALWAYS_NAMED:
        plot.obstacles.append(family(broken_x, broken.T[coloured]))
    if chart.company.validates:
        _mark_the_choice(analysis, plot, paths)
    if chart.lit is not None and chart.lit >= first:
        plot.marks.append(Line(xy(x, weights[:, chart.lit - first]), Pen("hand", 3.0), "pointed-at", Role.CONTEXT))
    if add_cursor(plot, paths.now, paths.drag):
        for ink in dict.fromkeys(pens[index].ink for index in coloured):
            values = w[[first + index for index in coloured if pens[index].ink == ink]]
            plot.marks.append(on_cursor(xy(paths.now, values), Marker(ink, 2.8)))
    inks = {index: pens[index].ink for index in coloured}  # of the paths that are named
    if chart.lit is not None and chart.lit >= first:
        inks[chart.lit - first] = "hand"
    _name_the_ends(plot, x, weights, names, inks, ids)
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


def _mark_the_choice(analysis: Analysis, plot: Plot, paths: _Paths) -> None:
    """Draw a line at the strength that validation picks, once that is known."""
    with suppress(Unavailable):
        validation = validate(analysis).result
        chosen = place = float(validation.strengths[validation.best])
        if validation.setting == "lam" and not paths.axis.log:
            place = float(np.interp(chosen, sweep(analysis, analysis.penalty).lambdas, paths.along))
        bottom, top = plot.seen[2:]
        plot.still.append(Line(xy(place, [bottom, top]), _CHOSEN, "chosen", Role.CONTEXT))
        plot.obstacles.append(plot.still[-1].points)
        text = tr(
            "chosen: {symbol} = {value}", symbol="$λ$" if validation.setting == "lam" else "$k$", value=number(chosen)
        )
        plot.label(text, (place, top), _CHOSEN.ink, (1, -1), SMALL, id="chosen")


def _name_the_ends(
    plot: Plot, x: Array, weights: Array, names: tuple[str, ...], inks: dict[int, str], ids: list[str]
) -> None:
    """Write a column of names, pushed apart where the curves end close together. The largest weights go first."""
    rect, ends = plot.rect, xy(x[0], weights[0])
    visible = [row for row in inks if plot.shows(ends[row])]
    rows = sorted(visible, key=lambda row: (inks[row] != "hand", -abs(ends[row, 1])))[
        : int(rect.height / _PITCH * 0.85)
    ]
    rows.sort(key=lambda row: -ends[row, 1])
    page = np.reshape([_place_of_name(plot, x, weights, row, names[row]) for row in rows], (-1, 2))
    steps = _PITCH * np.arange(len(rows))
    slack = np.clip(page[:, 1] - steps, rect.top + _PITCH / 2, rect.bottom - _PITCH * (len(rows) - 0.5))
    heights = steps + (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    for row, across, height in zip(rows, page[:, 0], heights, strict=True):
        middle = plot.from_page(across, height)
        at, end = (float(middle[0]), float(middle[1])), (float(ends[row, 0]), float(ends[row, 1]))
        plot.labels.append(Label(names[row], at, ids[row], Role.NAME, inks[row], (0, 0), SMALL, leads_to=end))


def _place_of_name(plot: Plot, x: Array, weights: Array, index: int, name: str) -> tuple[float, float]:
    """Return where on the page the middle of a path's name would best be.

    That is in the margin. A name too wide for it is pulled into the plot, on the clearer side of its path.
    """
    rect, (end, level) = plot.rect, plot.page_point(x[0], weights[0, index])
    side, margin = (-1, end - rect.left) if plot.x.log else (1, rect.right - end)
    width = plot.typesetter.width(name, SMALL) + 2
    gap = min(_LEADER, margin - width)
    across = end + side * (gap + width / 2)
    if gap >= 0:
        return across, level
    is_under_it = side * (plot.to_page(xy(x, 0.0))[:, 0] - end) >= gap
    passing = plot.to_page(xy(x[0], weights[is_under_it].ravel()))[:, 1]
    choices = (level + _PITCH * np.array([-0.7, 0.7])).clip(rect.top + _PITCH / 2, rect.bottom - _PITCH / 2)
    covered = (np.abs(passing - choices[:, None]) < _PITCH / 2).sum(axis=1)
    return across, float(choices[covered.argmin()])


def _name_the_exits(
    plot: Plot, x: Array, weights: Array, names: tuple[str, ...], inks: dict[int, str], ids: list[str]
) -> None:
    """Name each curve that ends out of view where it first leaves."""
    left, right, bottom, top = plot.seen
    margin, are_many = (top - bottom) / 14, len(inks) > _ALWAYS_NAMED
    is_out = (weights < bottom + margin) | (weights > top - margin) | ((x < left) | (x > right))[:, None]
    for index in [index for index in inks if not plot.shows(np.array([x[0], weights[0, index]]))][:20]:
        inside = np.flatnonzero(~is_out[:, index])
        if len(inside):
            row = inside[np.flatnonzero(np.diff(inside, prepend=-2) > 1)[-1]]  # the start of the last stretch in view
            place = x[row], weights[row, index]
            plot.label(names[index], place, inks[index], (1, 0), SMALL if are_many else EM, are_many, id=ids[index])


PANEL = Panel(later("Weight paths"), draw, ("path_axis", "highlight"), solves_every_lambda=True)
