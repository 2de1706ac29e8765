"""This panel shows d_eff against λ beside d_VC, and how far L2 shrinks each singular direction."""

import numpy as np

from regviz.charts.axes import Axis
from regviz.charts.chart import Chart, Plot, Rect
from regviz.charts.marks import Bars, Dots, Line, Role, on_cursor, xy
from regviz.charts.panel import Panel
from regviz.charts.plots.strength_axis import add_cursor, drag_size, lambda_axis, size_axis
from regviz.charts.style.markup import number
from regviz.charts.style.theme import Marker, Pen, Wash, fit_pen
from regviz.language import later, tr
from regviz.model.analysis import Analysis
from regviz.model.penalties.l2 import L2
from regviz.model.studies.paths import sweep
from regviz.model.studies.ridge_algebra import shrinkage
from regviz.model.studies.subsets import subset_path


def _plot_under_the_bound(analysis: Analysis, chart: Chart, x: Axis, cell: Rect | None = None) -> Plot:
    scene = analysis.scene
    plot = chart.plot(x, Axis("$d_{eff}$", (0, scene.size * 1.12), pad=0.02), cell, "")
    plot.still.append(Line(xy(list(plot.seen[:2]), scene.size), Pen("truth", 1.4, "dashed"), "d-vc", Role.RESULT))
    name = "$d_{VC} = Q + 1$" if scene.inputs == 1 and scene.terms is None else "$d_{VC}$"
    name = name if scene.notation == "lin" else tr("number of weights")  # the other books have no VC dimension
    plot.label(f"{name} = {scene.size}", (plot.seen[1], scene.size), "truth", (-1, 1), id="d-vc")
    return plot


def _draw_by_size(analysis: Analysis, chart: Chart) -> None:
    fit, subsets = analysis.fit, subset_path(analysis).result
    definition = tr(analysis.penalty.dimension_meaning)
    chart.status = tr("$d_{{eff}}$ = {value}: {definition}", value=number(fit.d_eff), definition=definition)
    plot, points = _plot_under_the_bound(analysis, chart, size_axis(subsets)), xy(subsets.sizes, subsets.d_eff)
    plot.still.append(Line(points, Pen(analysis.penalty.ink, 1.2), "l0-lines", Role.RESULT))
    plot.still.append(Dots(points, Marker(analysis.penalty.ink, 2.8), "l0-dots", Role.CONTEXT))
    if add_cursor(plot, fit.C, drag_size):
        plot.marks.append(on_cursor(xy(fit.C, fit.d_eff), Marker(analysis.penalty.ink, 4.5)))
    chart.numbers = lambda: [("C", subsets.sizes.tolist()), ("d_eff", subsets.d_eff.tolist())]


def draw(analysis: Analysis, chart: Chart) -> None:
    if analysis.penalty.counts_weights:
        _draw_by_size(analysis, chart)
        return
    fit, curve = analysis.fit, sweep(analysis, analysis.penalty)
    singular_values, kept = shrinkage(analysis)
    definition = tr(analysis.path.penalty.dimension_meaning)
    chart.status = tr("$d_{{eff}}$ = {value}: {definition}", value=number(fit.d_eff), definition=definition)
    left, right = chart.cells([3, 2]) if chart.width > 0.9 * chart.height else chart.cells(1, 2)

    plot = _plot_under_the_bound(analysis, chart, lambda_axis(analysis), left)
    points = xy(curve.lambdas, curve.d_eff)
    if curve.is_knot.any():  # a count changes in steps, exactly at the knots
        between = np.maximum(curve.d_eff[1:], curve.d_eff[:-1])
        points = xy(np.repeat(curve.lambdas, 2)[1:-1], np.repeat(between, 2))
    plot.still.append(Line(points, fit_pen(analysis.penalty.ink), "d-eff", Role.RESULT))
    if add_cursor(plot, fit.lam):
        plot.marks.append(on_cursor(xy(fit.lam, fit.d_eff), Marker(analysis.penalty.ink, 4.5)))

    places = np.arange(len(kept), dtype=float)
    # The most that there can be, because a drag may change how many there are.
    problem = analysis.prepared.problem
    count = max(min(len(problem.penalized), problem.n - problem.size + len(problem.penalized)), len(kept))
    names = tuple(str(index + 1) for index in range(max(count, 1)))
    directions = Axis(tr("direction"), (-0.6, len(names) - 0.4), pad=0.0, names=names, steady=False)
    bars = chart.plot(directions, Axis("", (0, 1), pad=0.02), right, tr("L2 keeps $s^2/(s^2 + λ)$"), "table")
    whole, shares = (np.hstack([xy(places - 0.4, 0.0), xy(places + 0.4, top)]).reshape(-1, 2) for top in (1.0, kept))
    bars.still.append(Bars(whole, Wash(L2.ink, 0.12), "l2-bars", Role.CONTEXT))
    bars.marks.append(Bars(shares, Wash(L2.ink, 1.0), "l2-bars", Role.RESULT))
    chart.numbers = lambda: [
        ("lambda", curve.lambdas.tolist()),
        ("d_eff", curve.d_eff.tolist()),
        ("singular value", singular_values.tolist()),
        ("share kept", kept.tolist()),
    ]


PANEL = Panel(later("Effective dimension"), draw, solves_every_lambda=True)
