"""This panel shows what each point adds to E_in: against its margin for a classifier, and otherwise its residual."""

import numpy as np

from regviz.charts.axes import Axis
from regviz.charts.chart import Chart, Plot
from regviz.charts.marks import Dots, Line, Role, guide, xy
from regviz.charts.panel import Panel
from regviz.charts.plots import class_space
from regviz.charts.style.markup import number
from regviz.charts.style.theme import POINT, SMALL, Pen
from regviz.language import later, tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array

_MARGINS = np.linspace(-4, 8, 121)
_GREATEST_LOSS = 3.5  # on a classifier's axis
_LOSS = Pen("e_in", 2.2)


def _on_the_curve(analysis: Analysis, across: Array) -> Array:
    """Return the points of the loss at these margins or residuals. Either is the score of a point with y = 1 or 0."""
    y = np.array([1.0 if analysis.loss.classifies else 0.0])
    return xy(across, analysis.loss.mean_error(across[:, None], y, 1))


def _draw_by_margin(analysis: Analysis, chart: Chart) -> tuple[Plot, Array]:
    across = Axis(tr("margin $y·𝐰^T𝐳$"), (_MARGINS[0], _MARGINS[-1]), pad=0.0)
    plot = chart.plot(across, Axis(tr("error of one point"), (0.0, _GREATEST_LOSS), pad=0.03))
    step = xy([_MARGINS[0], 0, 0, _MARGINS[-1]], [1, 1, 0, 0])
    plot.still.append(Line(step, Pen("truth", 1.5, "dashed"), "zero-one", Role.CONTEXT))
    plot.label(tr("0/1 error"), (_MARGINS[0] / 2, 1), "truth", (-1, -1), id="zero-one")
    for text, side, id in ((tr("← wrong side"), -1, "wrong-side"), (tr("own side →"), 1, "own-side")):
        plot.note(text, (0, plot.seen[3]), "muted", (side, -1), SMALL + 1, id=id)
    if chart.layout.disclosure != "groups":  # otherwise no single row may be shown
        sample, rows = analysis.sample, class_space.drawn_rows(analysis)
        margins = sample.labels[rows] * analysis.scores(analysis.fit.w, sample.x[rows])
        plot.marks += class_space.class_dots(analysis, _on_the_curve(analysis, margins))
    return plot, _on_the_curve(analysis, _MARGINS)


def _draw_by_residual(analysis: Analysis, chart: Chart) -> tuple[Plot, Array]:
    low, high = analysis.prepared.y_span
    reach = (high - low) / 2 or 1.0
    curve = _on_the_curve(analysis, np.linspace(-reach, reach, len(_MARGINS)))
    across = Axis(tr("residual $y − 𝐰^T𝐳$"), (-reach, reach), pad=0.0)
    plot = chart.plot(across, Axis(tr("error of one point"), (0.0, curve[0, 1]), pad=0.03))
    if chart.layout.disclosure != "groups":
        sample = analysis.sample
        Z, y = analysis.prepared.rows(sample.shown[~sample.held_out[sample.shown]])
        plot.marks.append(Dots(_on_the_curve(analysis, y - Z @ analysis.fit.w), POINT, "points", Role.SCATTER))
    return plot, curve


def draw(analysis: Analysis, chart: Chart) -> None:
    loss, chart.names_penalty = analysis.loss, False
    plot, curve = (_draw_by_margin if loss.classifies else _draw_by_residual)(analysis, chart)
    plot.still += [guide(xy(0, list(plot.seen[2:]))), Line(curve, _LOSS, "loss", Role.RESULT)]
    plot.obstacles.append(curve)
    plot.label(tr(loss.error_name), curve[np.argmax(curve[:, 1] < 0.7 * plot.y.span[1])], _LOSS.ink, id="loss")
    chart.status = tr("The points' mean height is $E_{{in}}$ = {value}.", value=number(analysis.fit.e_in))
    heading = "margin" if loss.classifies else "residual"
    chart.numbers = lambda: [(heading, curve[:, 0].tolist()), ("loss", curve[:, 1].tolist())]


PANEL = Panel(later("The loss"), draw, aspect=1.3)
