"""E_in, E_aug, E_out and the cross-validation error against λ."""

import numpy as np

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Span
from regviz.model.curves import Sweep, sweep
from regviz.model.validation import Validation, validate
from regviz.view import theme
from regviz.view.markup import number
from regviz.view.plot.axes import Axis
from regviz.view.plot.chart import Chart, Column, Plot
from regviz.view.plot.marks import Dots, Line, joined, xy
from regviz.view.plot.names import e_out_name
from regviz.view.plot.strength_axis import add_cursor, lambda_axis
from regviz.view.theme import SMALL, Marker, Pen, Style


def draw(analysis: Analysis, chart: Chart) -> None:
    scene, fit, curve = analysis.scene, analysis.fit, sweep(analysis)
    e_out = curve.e_out if scene.show_target or scene.imported else None
    augmented = Pen(scene.penalty, 1.6, "dash-dot")
    lines = [
        ("$E_{in}$", theme.E_IN, curve.e_in, fit.e_in),
        ("$E_{aug}$", augmented, curve.e_aug, analysis.e_aug),
    ]
    if e_out is not None:
        lines.append((e_out_name(analysis), theme.E_OUT, e_out, analysis.e_out))
    keys: list[tuple[str, Style]] = [(name, pen) for name, pen, _, _ in lines]
    chart.key(*keys, ("$E_{cv}$", theme.VALIDATION))
    validation = None
    try:
        progress = validate(analysis)
        validation, chart.fraction = progress.result, progress.fraction
    except Unavailable as reason:
        chart.status = str(reason)
    plot = chart.plot(lambda_axis(analysis), Axis(tr("squared error"), _error_span(curve), log=True, pad=0.04))

    plot.still += [Line(xy(curve.lambdas, values), pen) for _, pen, values, _ in lines]
    best = None
    if validation is not None:
        _draw_validation(plot, validation)
        best = validation.lambdas[validation.best]
        scheme = tr("{count}-fold", count=validation.folds) if validation.folds else tr("Leave-one-out")
        choices = {
            "best": number(best),
            "cautious": number(validation.lambdas[validation.one_standard_error]),
        }
        chart.status = tr("{scheme} picks $λ$ = {best}, or {cautious} by one standard error", scheme=scheme, **choices)
    if e_out is not None:
        best = curve.lambdas[e_out.argmin()]
        plot.still.append(Dots(xy(best, e_out.min()), Marker("truth", 4.0, "diamond")))
        plot.label(tr("least {error}", error=e_out_name(analysis)), (best, e_out.min()), "truth", (0, -1), SMALL)
    plot.obstacles += [mark.points for mark in plot.still if isinstance(mark, Line) and mark.style.width > 1]
    left, right, bottom, top = plot.seen
    if best is not None and best > 3 * left:
        plot.label(tr("← overfit"), (left, top), "muted", (1, -1), SMALL + 1)
    if best is not None and best < right / 3:
        plot.label(tr("underfit →"), (right, bottom), "muted", (-1, 1), SMALL + 1)
    if add_cursor(plot, fit.lam) == fit.lam:
        plot.marks += [Dots(xy(fit.lam, now), Marker(pen.ink, 3.4)) for _, pen, _, now in lines if now is not None]

    def numbers() -> list[Column]:
        columns = {"lambda": curve.lambdas, "e_in": curve.e_in, "e_aug": curve.e_aug, "e_out": e_out}
        if validation is not None:
            columns |= {"cv lambda": validation.lambdas, "e_cv": validation.mean}
            columns["standard error"] = validation.standard_error
        return [(name, values.tolist()) for name, values in columns.items() if values is not None]

    chart.numbers = numbers


def _error_span(curve: Sweep) -> Span:
    """Around the error of the flattest fit: an interpolant's E_in and an overfit's E_out run off the scale."""
    flat = float(curve.e_in[-1]) or 1.0
    least_out = flat if curve.e_out is None else float(curve.e_out.min())
    low = max(float(curve.e_in[0]), min(least_out / 30, flat / 300), flat * 1e-8)
    return low / 1.5, max(flat, least_out) * 6


def _draw_validation(plot: Plot, validation: Validation) -> None:
    lambdas, mean, spread = validation.lambdas, validation.mean, validation.standard_error
    every = slice(validation.best % 5, None, 5)
    bars = np.stack([xy(lambdas, mean - spread)[every], xy(lambdas, mean + spread)[every]], axis=1)
    plot.still.insert(0, Line(joined(bars), Pen("validation", 1.0, opacity=0.5)))
    plot.still.append(Line(xy(lambdas, mean), theme.VALIDATION))
    choices = [
        (validation.best, tr("least {error}", error="$E_{cv}$"), False, (0, 1)),
        (validation.one_standard_error, tr("+1 s.e."), True, (1, -1)),
    ]
    for index, name, hollow, side in choices[: 1 + (choices[0][0] != choices[1][0])]:
        plot.still.append(Dots(xy(lambdas[index], mean[index]), Marker("validation", 4.0, "square", hollow)))
        plot.label(name, (lambdas[index], mean[index]), "validation", side, SMALL)
