"""This panel shows E_in, E_aug, E_out and E_cv against λ, or for the best subset against its size.

Points of two classes also get their 0/1 error.
"""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from regviz.charts.axes import Axis
from regviz.charts.chart import Chart, Column, Plot, Rect
from regviz.charts.marks import Dots, Drag, KeyEntry, Line, Role, joined, on_cursor, xy
from regviz.charts.names import e_out_id, e_out_name
from regviz.charts.panel import Panel
from regviz.charts.plots.pointers import mark_on_graph
from regviz.charts.plots.strength_axis import (
    add_cursor,
    drag_lambda,
    drag_size,
    lambda_axis,
    no_solution_note,
    size_axis,
    sizes_note,
)
from regviz.charts.style import theme
from regviz.charts.style.markup import number
from regviz.charts.style.theme import SMALL, Marker, Pen
from regviz.errors import Pending, Unavailable
from regviz.language import later, tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array, Span
from regviz.model.studies.diagnosis import diagnose
from regviz.model.studies.folds import Validation
from regviz.model.studies.misclassification import misclassified, mistakes
from regviz.model.studies.paths import has_no_solution, sweep
from regviz.model.studies.subsets import subset_path
from regviz.model.studies.summaries import flat_errors_over_noise
from regviz.model.studies.validation import scheme_name, validate


class _Error(NamedTuple):
    heading: str  # in a CSV file
    id: str
    name: str
    pen: Pen
    values: Array  # from the weakest regularization to the strongest
    now: float | None


def draw(analysis: Analysis, chart: Chart) -> None:
    scene, is_subset, is_solved = analysis.scene, analysis.penalty.counts_weights, not has_no_solution(analysis)
    fit = analysis.fit if is_solved else analysis.attempt  # the curves stay, and the cursor parks at their edge
    validation = _validation(analysis, chart)
    if is_subset:
        subsets = subset_path(analysis).result
        along, axis, now, e_in = subsets.sizes[::-1], size_axis(subsets), fit.C, subsets.e_in[::-1]
        errors = [_Error("e_in", "e-in", "$E_{in}$", theme.E_IN, e_in, fit.e_in)]
        e_out, jumps = None if subsets.e_out is None else subsets.e_out[::-1], np.zeros(0, int)
        chart.status, weights = sizes_note(analysis, subsets) or chart.status, subsets.weights[::-1]
    else:
        curve = sweep(analysis, analysis.penalty)
        along, now, e_in, e_out, jumps = curve.lambdas, fit.lam, curve.e_in, curve.e_out, curve.jumps
        picks = (
            along[:0] if validation is None else validation.strengths[[validation.best, validation.one_standard_error]]
        )
        axis, weights, e_aug = lambda_axis(analysis, *picks), curve.weights, analysis.e_aug if is_solved else None
        chart.status = chart.status if is_solved else no_solution_note()
        errors = [
            _Error("e_in", "e-in", "$E_{in}$", theme.E_IN, e_in, fit.e_in),
            _Error("e_aug", "e-aug", "$E_{aug}$", Pen(analysis.penalty.ink, 1.6, "dash-dot"), curve.e_aug, e_aug),
        ]
    e_out = e_out if scene.show_target or scene.imported else None
    if e_out is not None:
        errors.append(
            _Error("e_out", "e-out", e_out_name(analysis), theme.E_OUT, e_out, analysis.e_out if is_solved else None)
        )
    chart.key(
        *(KeyEntry(error.name, error.pen, error.id) for error in errors), KeyEntry("$E_{cv}$", theme.VALIDATION, "e-cv")
    )
    outside = [values for values in (e_out, validation and validation.mean) if isinstance(values, np.ndarray)]
    cells = chart.cells(1)
    if scene.has_classes:
        cells = chart.cells([3, 2]) if cells[0].width > 1.5 * cells[0].height else chart.cells(1, [5, 3])
    up = Axis(tr(analysis.loss.error_name), _error_span(analysis, e_in, outside), log=True, pad=0.07)
    plot = chart.plot(axis, up, cells[0])

    for error in errors:
        points = np.insert(xy(along, error.values), jumps, np.nan, axis=0)
        plot.still.append(Line(points, error.pen, error.id, Role.RESULT))
    if is_subset:
        plot.still += [
            Dots(xy(along, error.values), Marker(error.pen.ink, 2.2), error.id, Role.CONTEXT) for error in errors
        ]
    if validation is not None:
        _draw_validation(plot, validation)
    if e_out is not None:
        name = tr("least {error}", error=e_out_name(analysis))
        marker, id = Marker("truth", 4.0, "diamond"), f"least-{e_out_id(analysis)}"
        _mark_choice(plot, along[e_out.argmin()], e_out.min(), marker, name, (0, -1), id)
    plot.obstacles += [mark.points for mark in plot.still if isinstance(mark, Line) and mark.style.width > 1]
    if outside:
        _name_the_sides(plot, *diagnose(analysis, outside[0]))
    drag = drag_size if is_subset else drag_lambda
    if add_cursor(plot, now, drag):
        plot.marks += [on_cursor(xy(now, e.now), Marker(e.pen.ink, 3.4)) for e in errors if e.now is not None]
    counted = _draw_mistakes(analysis, chart, axis, cells[1], along, weights, now, drag) if scene.has_classes else {}

    def numbers() -> list[Column]:
        strength = "C" if is_subset else "lambda"
        columns = {strength: along, **{error.heading: error.values for error in errors}, **counted}
        if validation is not None:
            columns |= {f"cv {strength}": validation.strengths, "e_cv": validation.mean}
            columns["standard error"] = validation.standard_error
        return [(name, values.tolist()) for name, values in columns.items()]

    chart.numbers = numbers


def _draw_mistakes(
    analysis: Analysis, chart: Chart, axis: Axis, cell: Rect, along: Array, weights: Array, now: float, drag: Drag
) -> dict[str, Array]:
    """Draw the 0/1 error of each row of weights in the pens of E_in and E_out, and return its columns."""
    scene = analysis.scene
    try:
        curves = mistakes(analysis, weights)
    except Pending as note:  # the other errors need not wait for a large table's count
        plot = chart.plot(axis, Axis(tr("0/1 error"), (0.0, 0.5), pad=0.07), cell)
        plot.note(str(note), (plot.seen[0], plot.seen[3]), "muted", (1, -1), id="note")
        return {}
    shown = [("e_in_01", "e-in", theme.E_IN, curves.train)]
    if curves.outside is not None and (scene.show_target or scene.imported):
        shown.append(("e_out_01", "e-out", theme.E_OUT, curves.outside))
    most = max(float(values.max()) for *_, values in shown)
    plot = chart.plot(axis, Axis(tr("0/1 error"), (0.0, max(most, 0.1)), pad=0.07), cell)
    plot.still += [Line(xy(along, values), pen, id, Role.RESULT) for _, id, pen, values in shown]
    if add_cursor(plot, now, drag):
        with suppress(Unavailable):
            shares = zip(shown, misclassified(analysis) or (), strict=False)
            plot.marks += [on_cursor(xy(now, share or 0.0), Marker(pen.ink, 3.4)) for (_, _, pen, _), share in shares]
    return {key: values for key, *_, values in shown}


def _validation(analysis: Analysis, chart: Chart) -> Validation | None:
    """Return the cross-validation, if there is one. Also set the status to its choices, or to why there are none."""
    try:
        progress = validate(analysis)
    except Unavailable as reason:
        chart.status = str(reason)
        return None
    validation, chart.fraction = progress.result, progress.fraction
    chart.status = tr(
        "{scheme} picks {symbol} = {best}, or {cautious} by one standard error",
        scheme=scheme_name(validation.folds, validation.is_grouped),
        symbol="$λ$" if validation.setting == "lam" else "$k$",
        best=number(validation.strengths[validation.best]),
        cautious=number(validation.strengths[validation.one_standard_error]),
    )
    if validation.passes_over_least:
        chart.status += tr(". Fits with a lower error run wild between the points")
    return validation


def _error_span(analysis: Analysis, e_in: Array, outside: list[Array]) -> Span:
    """Return the curves' own range, except that an interpolant's E_in and an overfit's E_out run off the scale.

    The axis holds still while the noise is dragged, so it also has room for the curves at both ends of that slider.
    """
    flat = float(e_in[-1]) or 1.0
    least = min((float(values.min()) for values in outside), default=flat)
    low = max(min(float(e_in[0]), least), min(least / 30, flat / 300), flat * 1e-8)
    usual = max([flat, *(float(values[-1]) for values in outside)])
    high = min(max([flat, *(float(values.max()) for values in outside)]), usual * 5)
    if (ends := flat_errors_over_noise(analysis)) is None:
        return low, high
    return min(low, max(ends[0] / 4, ends[1] / 300)), max(high, ends[1])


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


def _mark_choice(
    plot: Plot, strength: float, error: float, marker: Marker, name: str, side: tuple[int, int], id: str
) -> None:
    """Mark a choice of strength. One that is out of view, as λ = 0 always is, gets a pointer that gives its value."""
    place, is_in_view = mark_on_graph(plot, Dots(xy(strength, error), marker, id, Role.RESULT))
    text = name if is_in_view else f"{name}: {'$λ$' if plot.x.log else '$k$'} = {number(strength)}"
    plot.label(text, place, marker.ink, side, SMALL, id=id)


def _draw_validation(plot: Plot, validation: Validation) -> None:
    strengths, mean, spread = validation.strengths, validation.mean, validation.standard_error
    every = slice(validation.best % 5, None, 5) if plot.x.log else slice(None)
    bars = np.stack([xy(strengths, mean - spread)[every], xy(strengths, mean + spread)[every]], axis=1)
    plot.still.insert(0, Line(joined(bars), Pen("validation", 1.0, opacity=0.5), "e-cv", Role.CONTEXT))
    plot.still.append(Line(xy(strengths, mean), theme.VALIDATION, "e-cv", Role.RESULT))
    best, cautious, marker = validation.best, validation.one_standard_error, Marker("validation", 4.0, "square")
    _mark_choice(plot, strengths[best], mean[best], marker, tr("least {error}", error="$E_{cv}$"), (0, 1), "least-e-cv")
    if cautious != best:
        hollow = marker._replace(hollow=True)
        _mark_choice(plot, strengths[cautious], mean[cautious], hollow, tr("+1 s.e."), (1, -1), "one-se")


PANEL = Panel(later("Errors"), draw, ("show_target", "folds"), solves_every_lambda=True)
