"""These plots show the errors and the weights against the step, and how much of each direction has been reached."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from regviz.charts.axes import Axis
from regviz.charts.chart import Chart, Column, Plot, Rect
from regviz.charts.marks import Arrows, Bars, Dots, KeyEntry, Line, Mark, Role, guide, on_cursor, xy
from regviz.charts.names import e_out_name, weight_id, weight_names
from regviz.charts.plots.strength_axis import add_cursor, rounded
from regviz.charts.shortening import fitted
from regviz.charts.style import theme
from regviz.charts.style.markup import number, power_of_ten
from regviz.charts.style.theme import SMALL, Marker, Pen, Wash
from regviz.language import tr
from regviz.model.actions import edits
from regviz.model.actions.animation import stepped
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.scene import Scene
from regviz.model.scene.settings import MAX_STEPS
from regviz.model.studies.descent import Descent
from regviz.model.studies.paths import tame_weight_span

_STEP_ZERO = 0.55  # its place on the logarithmic axis
_STEP_TICKS = {"0": math.log10(_STEP_ZERO), "1": 0, "10": 1, "100": 2} | {power_of_ten(n): n for n in range(3, 7)}
_POINTER = 17.0  # pixels
_EARLIER = 75.0  # pixels from the right edge
_MOST_NAMED = 4  # more weights than this get no labels, and those of one colour are one part


class ErrorCurve(NamedTuple):
    id: str
    name: str
    pen: Pen
    values: Array  # one for each of the descent's `steps`


def _aug_pen(descent: Descent) -> Pen:
    return Pen(descent.penalty.ink, 1.6, "dash-dot")


def keys(analysis: Analysis, descent: Descent) -> list[KeyEntry]:
    return [KeyEntry(name, pen, id) for id, name, pen, _ in _errors(analysis, descent)]


def _errors(analysis: Analysis, descent: Descent) -> list[ErrorCurve]:
    errors = [ErrorCurve("e-in", "$E_{in}$", theme.E_IN, descent.e_in)]
    if not descent.stops_early:
        errors.append(ErrorCurve("e-aug", "$E_{aug}$", _aug_pen(descent), descent.e_aug))
    if descent.e_out is not None and (analysis.scene.show_target or analysis.scene.imported):
        errors.append(ErrorCurve("e-out", e_out_name(analysis), theme.E_OUT, descent.e_out))
    return errors


def _drag_step(live: Analysis, pointer: Array, *_: object) -> Scene:
    return edits.changed(live, step=round(rounded(min(pointer[0], MAX_STEPS))) if pointer[0] > 0.7 else 0)


def _step_axis(descent: Descent) -> Axis:
    now = max(descent.step, _STEP_ZERO)
    axis = Axis(tr("step $t$"), (_STEP_ZERO, descent.horizon), log=True, pad=0.02, steady=False, subject=(now, now))
    return axis._replace(names=tuple(_STEP_TICKS), places=tuple(_STEP_TICKS.values()))


def _against_the_step(chart: Chart, cell: Rect | None, descent: Descent, y: Axis) -> tuple[Plot, Array]:
    """Return a plot with a cursor, and where on it each of `descent.steps` lies."""
    plot = chart.plot(_step_axis(descent), y, cell)
    add_cursor(plot, max(descent.step, _STEP_ZERO), _drag_step, tr("Drag to change the step."))
    plot.handles[-1] = replace(plot.handles[-1], step=stepped)
    return plot, descent.steps.clip(min=_STEP_ZERO)


def current_errors(analysis: Analysis, descent: Descent) -> list[str]:
    errors = _errors(analysis, descent)
    return [f"{name} = {number(values[descent.row])}" for id, name, _, values in errors if id != "e-aug"]


def draw_errors(analysis: Analysis, chart: Chart, cell: Rect | None, descent: Descent) -> list[Column]:
    """Draw the errors in a small cell or, with no cell, in the whole panel, where each is named beside its curve."""
    errors, is_alone = _errors(analysis, descent), cell is None
    if is_alone and descent.lam == 0:  # E_aug is then E_in
        errors = [error for error in errors if error.id != "e-aug"]
    is_log = is_alone or analysis.scene.imported  # a table's error may fall by many decades
    y = Axis(tr("error"), log=is_log, pad=0.06, floor=-math.inf if is_log else 0.0)
    if not chart.is_held(_step_axis(descent), y):
        low, high = descent.error_span
        y = y._replace(span=(low if is_log else 0.0, high), subject=(low, high * 5) if descent.run.diverges else None)
    plot, along = _against_the_step(chart, cell, descent, y)
    for id, _, pen, values in errors:
        points = xy(along, values)
        plot.still.append(Line(points, pen, id, Role.RESULT))
        plot.marks.append(_current_error(plot, points[descent.row], pen.ink))
        plot.obstacles.append(points)
    if is_alone and not descent.run.diverges:
        _name_curves(plot, along, errors)
    if descent.run.diverges:
        _note_divergence(plot)
    elif errors[-1].id == "e-out" and not (is_alone and descent.lam) and descent.best_stop is not None:
        step, error = descent.best_stop
        best = max(step, _STEP_ZERO), error
        plot.still.append(Dots(xy(*best), Marker("truth", 4.0, "diamond"), "best-stop", Role.RESULT))
        plot.label(tr("best stop: {step:,}", step=step), best, "truth", (0, 1), SMALL, id="best-stop")
    return [(id.replace("-", "_"), values.tolist()) for id, _, _, values in errors]


def _name_curves(plot: Plot, along: Array, errors: list[ErrorCurve]) -> None:
    """Name the highest curve above its end and the lowest below. One between them is named a little earlier."""
    _, right, bottom, top = plot.seen
    last = max(int(np.searchsorted(along, right)) - 1, 0)
    ranked = sorted(errors, key=lambda error: -error.values[last])
    for rank, (id, name, pen, values) in enumerate(ranked):
        is_between = 0 < rank < len(ranked) - 1
        x = plot.from_page(plot.rect.right - (_EARLIER if is_between else _POINTER), 0)[0]
        y = min(max(float(np.interp(x, along, values)), bottom), top)
        plot.label(name, (x, y), pen.ink, (0, 1 if rank == 0 or is_between else -1), id=id)


def _note_divergence(plot: Plot) -> None:
    """Say so in the part of the plot that a diverging run leaves empty."""
    rect = plot.rect
    plot.note(tr("it diverges"), plot.from_page(rect.right, rect.top + 0.75 * rect.height), "error", (-1, 0), id="note")


def _current_error(plot: Plot, point: Array, ink: str) -> Mark:
    """Return a dot on the cursor or, if the error is above or below the view, an arrow that points to it."""
    _, _, bottom, top = plot.seen
    if bottom <= point[1] <= top:
        return on_cursor(point[None], Marker(ink, 3.4))
    x, rect = plot.page_point(plot.cursor or point[0], top)[0], plot.rect
    tip, inward = (rect.bottom - 2, -_POINTER) if point[1] < bottom else (rect.top + 2, _POINTER)
    ends = np.array([plot.from_page(x, tip + inward), plot.from_page(x, tip)])
    return Arrows(ends, Pen(ink, 2.4), "current", Role.CURRENT)


def draw_weights(analysis: Analysis, chart: Chart, cell: Rect, descent: Descent) -> None:
    shown = descent.subproblem.moving[:32]
    y = Axis(tr("weights"), pad=0.1)
    if not chart.is_held(_step_axis(descent), y):
        (low, high), start = tame_weight_span(analysis, descent.penalty, int(shown[0])), descent.iterates[0, shown]
        now = start if descent.run.diverges else descent.w[shown]
        y = y._replace(span=(min(low, start.min()), max(high, start.max())), subject=(now.min(), now.max()))
    plot, along = _against_the_step(chart, cell, descent, y)
    plot.still.append(guide(xy(list(plot.seen[:2]), 0.0)))
    end = int(np.searchsorted(along, descent.horizon).clip(max=len(along) - 1))
    # Once they have exploded, their zigzag would only black out the plot.
    is_near = np.abs(descent.iterates[:, shown]).max(axis=1) < 3 * max(map(abs, plot.seen[2:]))
    weights = np.where(is_near[:, None] | (not descent.run.diverges), descent.iterates, np.nan)
    if descent.run.diverges:
        _note_divergence(plot)
    is_named = len(shown) <= _MOST_NAMED
    for place, q in enumerate(shown.tolist()):
        pen, points = theme.series_pen(place, len(shown)), xy(along, weights[:, q])
        id = weight_id(analysis, q) if is_named else f"series-{place % len(theme.SERIES)}-lines"
        plot.still.append(Line(points, pen, id, Role.RESULT))
        if is_named and plot.shows(points[end]):
            name = fitted(weight_names(analysis), chart.typesetter, plot.rect.width * 0.7, SMALL + 1)[q]
            plot.label(name, points[end], pen.ink, (-1, 1), SMALL + 1, optional=True, id=id)


def draw_kept(chart: Chart, cell: Rect, descent: Descent) -> list[Column]:
    reached, kept = descent.kept
    places = np.arange(len(kept), dtype=float)
    names = tuple(str(index + 1) for index in range(max(len(kept), 1)))
    directions = Axis(tr("direction, steepest first"), (-0.6, len(names) - 0.4), pad=0.0, names=names, steady=False)
    plot = chart.plot(directions, Axis(tr("share kept"), (0, 1), pad=0.03), cell, kind="table")
    bars = [
        (-0.4, reached, "hand", "descent"),
        *([] if descent.matching_ridge is None else [(0.0, kept, "l2", "ridge")]),
    ]
    for offset, shares, ink, id in bars:
        corners = np.hstack([xy(places + offset, 0.0), xy(places + offset + 0.4, shares)])
        plot.marks.append(Bars(corners.reshape(-1, 2), Wash(ink, 1.0), id, Role.RESULT))
    values = descent.subproblem.directions.values
    return [("singular value", values.tolist()), ("descent keeps", reached.tolist()), ("ridge keeps", kept.tolist())]
