"""This panel shows the cloud of fits over resampled data, and bias, variance and noise against λ."""

import numpy as np

from regviz.charts import needs
from regviz.charts.chart import Chart, Column, Plot
from regviz.charts.marks import Area, KeyEntry, Line, Role, between, family, on_cursor, xy
from regviz.charts.panel import Panel
from regviz.charts.plots.data_space import data_plot
from regviz.charts.plots.expected_error import expected_error_axes, mark_best_lambda
from regviz.charts.plots.strength_axis import add_cursor
from regviz.charts.style import theme
from regviz.charts.style.markup import number
from regviz.charts.style.theme import HAIRLINE, Marker, Pen, Wash
from regviz.errors import Unavailable
from regviz.language import later, tr
from regviz.model.analysis import Analysis
from regviz.model.solvers.linalg import column_norms
from regviz.model.studies.bias_variance import Moment, bias_and_variance
from regviz.model.studies.summaries import output_span


def draw(analysis: Analysis, chart: Chart) -> None:
    scene, lam, progress = analysis.scene, analysis.fit.lam, bias_and_variance(analysis)
    result, chart.fraction = progress.result, progress.fraction
    rows = slice(1, -1)  # the grid's ends are 0 and ∞
    lambdas, bias, variance = result.lambdas[rows], result.bias[rows], result.variance[rows]
    total = result.e_out[rows]
    lines = [
        (tr("bias"), Pen("bias", 2.0, "dashed"), "bias", bias),
        (tr("variance"), Pen(analysis.penalty.ink, 2.0, "dash-dot"), "variance", variance),
        (tr("noise $σ^2$"), Pen("muted", 1.4, "dotted"), "noise-sigma-2", np.full(len(lambdas), scene.noise)),
        (tr("their sum"), theme.E_OUT, "e-out", total),
    ]
    keys = [KeyEntry(name, pen, id) for name, pen, id, _ in lines]
    cloud, right = None, None
    if scene.inputs == 1:  # fits to two inputs are not curves
        ink = analysis.penalty.ink
        chart.key(
            KeyEntry(tr("mean fit"), theme.fit_pen(ink), "fit"), KeyEntry(tr("±1 s.d."), Wash(ink, 0.2), "fit"), *keys
        )
        left, right = chart.tiles(2)
        low, high = output_span(analysis)
        span = low - (high - low) / 4, high + (high - low) / 4
        cloud, x = data_plot(analysis, chart, left, tr("Fits to many data sets"), span, with_points=False)
        fits = family(x, analysis.curves(result.first_fits_at(lam), x))
        cloud.marks.append(Line(fits, Pen(ink, HAIRLINE, opacity=0.3), "fit", Role.CONTEXT))
    else:
        chart.key(*keys)
    plot = chart.plot(*expected_error_axes(analysis, result), right, tr("Where the error comes from"))
    plot.still += [Line(xy(lambdas, values), pen, id, Role.RESULT) for _, pen, id, values in lines]
    mark_best_lambda(plot, result)
    plot.obstacles += [xy(lambdas, values) for *_, values in lines]
    is_in_view = add_cursor(plot, lam)
    columns: list[Column] = [
        ("lambda", lambdas.tolist()),
        ("bias", bias.tolist()),
        ("variance", variance.tolist()),
    ]
    columns.append(("noise", [scene.noise] * len(lambdas)))
    chart.numbers = lambda: columns
    try:
        moment = result.at(lam)
    except Unavailable as reason:
        chart.status = str(reason)
        if cloud is not None:
            cloud.note(tr("infinite variance"), cloud.top_middle, "error", (0, -1), theme.EM, id="infinite-variance")
        return
    if cloud is not None:
        columns += _draw_mean(analysis, cloud, x, moment)
    if is_in_view:
        plot.marks.append(on_cursor(xy(lam, moment.bias), Marker("bias", 3.6)))
        plot.marks.append(on_cursor(xy(lam, moment.variance), Marker(analysis.penalty.ink, 3.6)))
    values = {"lam": lam, "bias": moment.bias, "variance": moment.variance, "noise": scene.noise}
    chart.status = tr(
        "At $λ$ = {lam}: bias {bias}, variance {variance}, noise {noise}",
        **{name: number(value) for name, value in values.items()},
    )


def _draw_mean(analysis: Analysis, plot: Plot, x: np.ndarray, moment: Moment) -> list[Column]:
    ink = analysis.penalty.ink
    mean, spread = analysis.curves(moment.mean, x), column_norms(analysis.curves(moment.covariance_root, x))
    plot.marks.append(Area(between(x, mean - spread, mean + spread), Wash(ink, 0.14), "fit", Role.CONTEXT))
    plot.marks.append(Line(xy(x, mean), theme.fit_pen(ink), "fit", Role.RESULT))
    return [("x", x.tolist()), ("mean fit", mean.tolist()), ("standard deviation", spread.tolist())]


PANEL = Panel(
    later("Bias and variance"), draw, ("show_target",), is_wide=True, needs=(needs.known_target, needs.path_in_lambda)
)
