"""This panel shows E_in, E_out and E_cv against λ, or for the best subset against its size.

E_aug is drawn on request, and points of two classes also get their 0/1 error.
"""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from regviz.charts.axes import Axis, from_log
from regviz.charts.chart import Chart, Column, Plot, Rect
from regviz.charts.marks import Dots, Drag, KeyEntry, Line, Role, on_cursor, xy
from regviz.charts.names import e_out_id, e_out_name
from regviz.charts.panel import Panel
from regviz.charts.plots.pointers import point_at_strays
from regviz.charts.plots.strength_axis import (
    add_cursor,
    drag_lambda,
    drag_size,
    lambda_axis,
    no_solution_note,
    size_axis,
    sizes_note,
)
from regviz.charts.plots.validation_marks import draw_validation, mark_choice, validation_so_far
from regviz.charts.style import theme
from regviz.charts.style.theme import SMALL, Marker, Pen
from regviz.errors import Pending, Unavailable
from regviz.language import later, tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array, Indices, Span
from regviz.model.studies.diagnosis import diagnose
from regviz.model.studies.folds import Validation
from regviz.model.studies.misclassification import misclassified, mistakes
from regviz.model.studies.paths import has_no_solution, sweep
from regviz.model.studies.subsets import subset_path
from regviz.model.studies.summaries import flat_errors_over_noise

_CHOSEN = Pen("validation", 1.4, "dashed")
_LEAST_ROOM = 620, 400  # on screen, a panel that is both narrower and lower has no room for the 0/1 error
_ABOVE_THE_FLATTEST = 3.0  # an overfit's error runs off the scale at this many times the flattest fit's
_SEPARATED = 10.0  # classes are all but separable if the flattest fit's error is this many times the least
_BELOW_THE_LEAST = 10.0  # and E_in may run off it this many times below the least error outside


class _Error(NamedTuple):
    heading: str  # in a CSV file
    id: str
    name: str
    pen: Pen
    values: Array  # from the weakest regularization to the strongest
    now: float | None
    role: Role = Role.RESULT


_Mistakes = tuple[str, str, Pen, Array]  # a 0/1 error's heading in a CSV file, its ID, its pen and its values


class _Curves(NamedTuple):
    """The fits from the weakest regularization to the strongest, and where the current one stands among them."""

    axis: Axis
    drag: Drag
    strengths: Array
    now: float
    weights: Array
    e_in: Array
    e_out: Array | None
    e_aug: Array | None
    jumps: Indices  # the rows before which the curves break


def _by_size(analysis: Analysis, chart: Chart) -> _Curves:
    subsets = subset_path(analysis).result
    chart.status = sizes_note(analysis, subsets) or chart.status
    e_out = None if subsets.e_out is None else subsets.e_out[::-1]
    sizes, weights, e_in = subsets.sizes[::-1], subsets.weights[::-1], subsets.e_in[::-1]
    return _Curves(size_axis(subsets), drag_size, sizes, analysis.fit.C, weights, e_in, e_out, None, np.zeros(0, int))


def _by_lambda(analysis: Analysis, validation: Validation | None) -> _Curves:
    curve = sweep(analysis, analysis.penalty)
    picks = (
        np.zeros(0) if validation is None else validation.strengths[[validation.best, validation.one_standard_error]]
    )
    axis, now = lambda_axis(analysis, *picks), analysis.attempt.lam
    return _Curves(
        axis, drag_lambda, curve.lambdas, now, curve.weights, curve.e_in, curve.e_out, curve.e_aug, curve.jumps
    )


def _errors(analysis: Analysis, curves: _Curves) -> list[_Error]:
    """Return every error that is known. An E_aug that was not asked for is a hint, which a figure can keep."""
    is_solved = not has_no_solution(analysis)
    fit = analysis.fit if is_solved else analysis.attempt  # the curves stay, and the cursor parks at their edge
    errors = [_Error("e_in", "e-in", "$E_{in}$", theme.E_IN, curves.e_in, fit.e_in)]
    if curves.e_aug is not None:
        pen, is_shown = Pen(analysis.penalty.ink, 1.6, "dash-dot"), analysis.scene.show_e_aug
        now, role = analysis.e_aug if is_solved and is_shown else None, Role.RESULT if is_shown else Role.HINT
        errors.append(_Error("e_aug", "e-aug", "$E_{aug}$", pen, curves.e_aug, now, role))
    if curves.e_out is not None:
        now = analysis.e_out if is_solved else None
        errors.append(_Error("e_out", "e-out", e_out_name(analysis), theme.E_OUT, curves.e_out, now))
    return errors


def draw(analysis: Analysis, chart: Chart) -> None:
    scene, is_subset = analysis.scene, analysis.penalty.counts_weights
    validation, estimate = validation_so_far(analysis, chart)
    curves = _by_size(analysis, chart) if is_subset else _by_lambda(analysis, validation)
    if not (scene.show_target or scene.imported):
        curves = curves._replace(e_out=None)
    if has_no_solution(analysis):
        chart.status = no_solution_note()
    errors = _errors(analysis, curves)
    drawn = [error for error in errors if error.role is Role.RESULT or chart.layout.is_figure]
    chart.key(
        *(KeyEntry(error.name, error.pen, error.id) for error in drawn), KeyEntry("$E_{cv}$", theme.VALIDATION, "e-cv")
    )
    outside = [values for values in (curves.e_out, validation and validation.mean) if isinstance(values, np.ndarray)]
    cells = _cells(analysis, chart)
    span = _error_span(analysis, curves, outside or ([] if estimate is None else [estimate[:, 1]]), validation)
    if scene.imported and not chart.layout.is_figure:
        _let_go_of_a_close_view(chart, scene.noise > 0, float(curves.e_in[-1]))
    heights = Axis(tr(analysis.loss.error_name), span, log=True, pad=0.07)
    if not chart.layout.is_figure and (e_in := errors[0].now) is not None and e_in > span[1]:
        heights = heights._replace(subject=(e_in, e_in))  # an underfit has climbed out of a close view of the dip
    plot = chart.plot(curves.axis, heights, cells[0])

    for error in drawn:
        points = xy(curves.strengths, error.values)
        plot.still.append(Line(np.insert(points, curves.jumps, np.nan, axis=0), error.pen, error.id, error.role))
        if is_subset:
            plot.still.append(Dots(points, Marker(error.pen.ink, 2.2), error.id, Role.CONTEXT))
    if validation is not None:
        if chart.layout.is_figure:  # the line takes the place of the error bar, which the plain style leaves out
            line = xy(validation.strengths[validation.best], list(plot.seen[2:]))
            plot.still.append(Line(line, _CHOSEN, "chosen", Role.CONTEXT if scene.plain else Role.HINT))
        draw_validation(plot, validation)
    elif estimate is not None:
        plot.still.append(Line(estimate, theme.VALIDATION._replace(opacity=0.6), "e-cv", Role.RESULT))
    if (e_out := curves.e_out) is not None:
        name = tr("least {error}", error=e_out_name(analysis))
        marker, id = Marker("truth", 4.0, "diamond"), f"least-{e_out_id(analysis)}"
        mark_choice(plot, curves.strengths[e_out.argmin()], e_out.min(), marker, name, (0, 1), id)
    plot.obstacles += [mark.points for mark in plot.still if isinstance(mark, Line) and mark.role is Role.RESULT]
    if outside:
        _name_the_sides(plot, *diagnose(analysis, outside[0]))
    if add_cursor(plot, curves.now, curves.drag):
        _mark_the_current_errors(plot, curves.now, errors)
    counted = _draw_mistakes(analysis, chart, cells[1], curves) if len(cells) > 1 else None

    def numbers() -> list[Column]:
        strength = "C" if is_subset else "lambda"
        columns = {strength: curves.strengths, **{error.heading: error.values for error in errors}}
        if scene.has_classes:
            columns |= {key: values for key, *_, values in counted or _mistakes(analysis, curves)}
        if validation is not None:
            columns |= {f"cv {strength}": validation.strengths, "e_cv": validation.mean}
            columns["standard error"] = validation.standard_error
        return [(name, values.tolist()) for name, values in columns.items()]

    chart.numbers = numbers


def _cells(analysis: Analysis, chart: Chart) -> list[Rect]:
    """Return the place of the errors, and of the 0/1 error if that is drawn."""
    whole = chart.cells(1)
    is_small = chart.width < _LEAST_ROOM[0] and chart.height < _LEAST_ROOM[1] and not chart.layout.is_figure
    if is_small or not analysis.scene.has_classes:
        return whole
    return chart.cells([3, 2]) if whole[0].width > 1.5 * whole[0].height else chart.cells(1, [5, 3])


def _let_go_of_a_close_view(chart: Chart, has_added_noise: bool, flattest_error: float) -> None:
    """Have a table's errors framed afresh, even in a drag, once added noise lifts them out of the view of their dip."""
    viewport = chart.viewports[0]
    if chart.motion != "hold":
        viewport.is_close_up = not has_added_noise
    is_outgrown = viewport.box is not None and from_log(viewport.box[3]) < flattest_error
    if has_added_noise and is_outgrown and viewport.is_close_up and not viewport.by_hand:
        viewport.box, viewport.is_close_up = None, False


def _mark_the_current_errors(plot: Plot, strength: float, errors: list[_Error]) -> None:
    """Put a dot where the cursor crosses each curve, and an arrow at the edge if that is out of view."""
    for error in errors:
        if error.now is not None:
            point = xy(strength, error.now)
            plot.marks.append(on_cursor(point, Marker(error.pen.ink, 3.4)))
            if not plot.shows(point[0]):
                arrow = point_at_strays(plot.seen, plot.rect, point, error.pen.ink)
                plot.marks.append(arrow._replace(id="cursor", role=Role.CURSOR))


def _mistakes(analysis: Analysis, curves: _Curves) -> list[_Mistakes]:
    counted = mistakes(analysis, curves.weights)
    shown = [("e_in_01", "e-in", theme.E_IN, counted.train)]
    if counted.outside is not None and curves.e_out is not None:
        shown.append(("e_out_01", "e-out", theme.E_OUT, counted.outside))
    return shown


def _draw_mistakes(analysis: Analysis, chart: Chart, cell: Rect, curves: _Curves) -> list[_Mistakes]:
    """Draw the 0/1 errors in the pens of E_in and E_out, and return them."""
    try:
        shown = _mistakes(analysis, curves)
    except Pending as note:  # the other errors need not wait for a large table's count
        plot = chart.plot(curves.axis, Axis(tr("0/1 error"), (0.0, 0.5), pad=0.07), cell)
        plot.note(str(note), (plot.seen[0], plot.seen[3]), "muted", (1, -1), id="note")
        return []
    most = max(float(values.max()) for *_, values in shown)
    plot = chart.plot(curves.axis, Axis(tr("0/1 error"), (0.0, max(most, 0.1)), pad=0.07), cell)
    plot.still += [Line(xy(curves.strengths, values), pen, id, Role.RESULT) for _, id, pen, values in shown]
    if add_cursor(plot, curves.now, curves.drag):
        with suppress(Unavailable):
            for (_, _, pen, _), share in zip(shown, misclassified(analysis) or (), strict=False):
                plot.marks.append(on_cursor(xy(curves.now, share or 0.0), Marker(pen.ink, 3.4)))
    return shown


def _error_span(analysis: Analysis, curves: _Curves, outside: list[Array], validation: Validation | None) -> Span:
    """Return a range round the least error outside. An interpolant's E_in and an overfit's E_out run off the scale.

    The axis holds still while the noise is dragged, so it also has room for the curves at both ends of that slider.
    """
    flat = float(curves.e_in[-1]) or 1.0
    least = min((float(values.min()) for values in outside), default=flat / 30)
    e_in_at_best = float(curves.e_in[0 if curves.e_out is None else curves.e_out.argmin()])
    low = max(min(float(curves.e_in[0]), least), min(e_in_at_best, least) / 1.5, least / _BELOW_THE_LEAST, flat * 1e-8)
    usual = max([flat, *(float(values[-1]) for values in outside)])
    high = min(max([flat, *(float(values.max()) for values in outside)]), usual * _ABOVE_THE_FLATTEST)
    if (ends := flat_errors_over_noise(analysis)) is not None:
        return min(low, max(ends[0] / 4, ends[1] / 300)), max(high, ends[1])
    if analysis.scene.has_classes and flat > _SEPARATED * least:  # the subject is then the whole rise, not a dip
        return low, high
    if analysis.scene.imported and validation is not None and not validation.is_exact:
        bottom, top = _round_the_dip(validation, max(float(values.min()) for values in outside))
        return min(low, bottom), min(high, top)
    return low, high


def _round_the_dip(validation: Validation, must_show: float) -> Span:
    """Return a range that holds the error bar and the lower wall of E_cv's dip, and some room above `must_show`."""
    mean, best = validation.mean, validation.best
    least, spread = float(mean[best]), float(validation.standard_error[best])
    wall = min(float(mean[: best + 1].max()), float(mean[best:].max()))
    top = max(least + 2 * (wall - least), must_show + 5 * spread, 1.02 * must_show)
    return max(least - spread, least / _BELOW_THE_LEAST), top


def _name_the_sides(plot: Plot, overfits: bool, underfits: bool) -> None:
    left, right, bottom, top = plot.seen
    if plot.x.log:
        sides = [(tr("← overfit"), (left, top), (1, -1)), (tr("underfit →"), (right, bottom), (-1, 1))]
    else:
        sides = [(tr("overfit →"), (right, top), (-1, -1)), (tr("← underfit"), (left, bottom), (1, 1))]
    for id, is_so, (text, corner, toward) in zip(("overfit", "underfit"), (overfits, underfits), sides, strict=True):
        if is_so:
            plot.note(text, _clear_of_the_curves(plot, text, corner, toward), "muted", toward, id=id)


def _clear_of_the_curves(plot: Plot, text: str, corner: tuple[float, float], toward: tuple[int, int]) -> Array:
    """Return the place nearest to this corner, along its side of the plot, where the fewest curves cross the text."""
    line, (x, y) = plot.typesetter.line(text, SMALL + 1), plot.to_page(np.array(corner))
    across, height = x + toward[0] * np.linspace(0, line.width + 10, 40), line.height + 10
    curves = [points[np.argsort(points[:, 0])].T for points in map(plot.to_page, plot.obstacles)]
    depths = np.array([toward[1] * (y - np.interp(across, a, b, np.nan, np.nan)) for a, b in curves]).ravel()
    starts = np.arange(0, max(plot.rect.height - height, 1), 4)[:, None]
    crossings = ((starts <= depths) & (depths <= starts + height)).sum(axis=1)
    return plot.from_page(x, y - toward[1] * starts[crossings.argmin(), 0])


PANEL = Panel(later("Errors"), draw, ("show_target", "show_e_aug", "folds"), solves_every_lambda=True)
