"""This panel shows the nested sets H(C) in data space: the band of curves that each budget allows."""

import numpy as np

from regviz.charts import needs
from regviz.charts.chart import Chart, Column
from regviz.charts.marks import Area, KeyEntry, Line, Role, between, xy
from regviz.charts.panel import Panel
from regviz.charts.plots.data_space import data_plot
from regviz.charts.plots.pointers import point_at_curve
from regviz.charts.style import theme
from regviz.charts.style.markup import number
from regviz.charts.style.theme import Pen, Wash
from regviz.language import later, tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Span
from regviz.model.studies.band import band
from regviz.model.studies.summaries import output_span

_NESTED = (("$ℋ(4C)$", 4.0, "h-4c"), ("$ℋ(C)$", 1.0, "h-c"), ("$ℋ(C/4)$", 0.25, "h-c-4"))


def draw(analysis: Analysis, chart: Chart) -> None:
    ink, fit = analysis.penalty.ink, analysis.fit
    is_free = np.array(analysis.gamma) == 0
    chart.key(
        *(KeyEntry(name, Wash(ink, 0.09 * depth), id) for depth, (name, _, id) in enumerate(_NESTED, 1)),
        KeyEntry(tr("fit"), theme.fit_pen(ink), "fit"),
    )
    low, high = output_span(analysis)
    if not analysis.has_free_intercept:
        low, high = min(low, -high), max(high, -low)

    def subject() -> Span:
        """Return the span of the outlined band, over most of the inputs."""
        inputs = np.linspace(*analysis.x_span, 33)
        level, most = analysis.curves(fit.w * is_free, inputs), np.quantile(band(analysis, inputs, fit.C), 0.8)
        return float(level.min() - most), float(level.max() + most)

    plot, x = data_plot(analysis, chart, y_span=(1.5 * low - 0.5 * high, 1.5 * high - 0.5 * low), subject=subject)
    middle = analysis.curves(fit.w * is_free, x)
    columns: list[Column] = [("x", x.tolist())]
    for _, multiple, id in _NESTED:
        reach = band(analysis, x, fit.C * multiple)
        plot.marks.append(Area(between(x, middle - reach, middle + reach), Wash(ink, 0.09), id, Role.CONTEXT))
        if multiple == 1:
            for edge in (xy(x, middle - reach), xy(x, middle + reach)):
                line = Line(edge, Pen(ink, 1.0), id, Role.RESULT)
                plot.marks.append(line)
                text = tr("edge of $ℋ(C)$: {y}", y=number(float(np.median(edge[:, 1]))))
                point_at_curve(plot, line._replace(id="edge-of-h-c"), text)
            columns += [("lowest", (middle - reach).tolist()), ("highest", (middle + reach).tolist())]
    plot.marks.append(Line(xy(x, analysis.curves(fit.w, x)), theme.fit_pen(ink), "fit", Role.RESULT))
    chart.status = tr("Every curve with $Ω(𝐰) ≤$ {budget} stays inside the outlined band.", budget=number(fit.C))
    if is_free.any():
        chart.status = tr("Curves with $Ω(𝐰) ≤$ {budget}, the free weights held at the fit's.", budget=number(fit.C))
    chart.numbers = lambda: columns


PANEL = Panel(
    later("What a budget allows"),
    draw,
    ("show_target",),
    needs=(needs.squared_error, needs.path_in_lambda, needs.single_input),
)
