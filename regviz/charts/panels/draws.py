"""This panel shows curves drawn at random from the prior, from the likelihood and from the posterior."""

from contextlib import suppress

from regviz.charts import needs
from regviz.charts.chart import Chart, Column, Plot
from regviz.charts.marks import Area, KeyEntry, Line, Role, between, family, xy
from regviz.charts.panel import Panel
from regviz.charts.plots.belief_curves import band_wash, y_span
from regviz.charts.plots.data_space import data_plot
from regviz.charts.plots.point_handles import add_point_handles
from regviz.charts.style import theme
from regviz.charts.style.theme import HAIRLINE, Pen
from regviz.errors import Unavailable
from regviz.language import later, tr
from regviz.model.actions.edits import is_editable
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array, Span
from regviz.model.geometry.landscape import corners
from regviz.model.studies.posterior import DRAWS, Beliefs

_LEAST_SQUARES = theme.UNREGULARIZED._replace(width=2.2)


def draw(analysis: Analysis, chart: Chart) -> None:
    beliefs = Beliefs(analysis)
    chart.status = tr("Each thin curve is one of {count} random draws of $𝐰$", count=DRAWS)
    if 0 in analysis.gamma:
        chart.status += " · " + tr("the prior's curves hold the free weights fixed")
    chart.key(*_keys(analysis))
    titles = tr("The prior alone"), tr("The points alone"), tr("Both together")
    plots, span = [], _frame(analysis)
    for place, (cell, title) in enumerate(zip(chart.tiles(3), titles, strict=True)):
        chart.viewports[place] = chart.viewports[0]
        plot, x = data_plot(analysis, chart, cell, title, span, with_points=place > 0)
        plots.append(plot)
    prior, likelihood, posterior = plots
    posterior.marks, posterior.still = posterior.still, []  # so that its moving curves can go under the points
    if is_editable(analysis):
        for plot in likelihood, posterior:
            add_point_handles(analysis, plot)

    _draw_prior(analysis, chart, prior, x, beliefs)
    columns = [
        *_draw_likelihood(analysis, likelihood, x, beliefs),
        *_draw_posterior(analysis, chart, posterior, x, beliefs),
    ]
    if chart.pointed is not None:
        for plot in plots:
            plot.marks.append(Line(xy(x, analysis.curves(chart.pointed, x)), theme.PROBE, "probe", Role.RESULT))
    chart.numbers = lambda: [("curve x", x.tolist()), *columns]


def _keys(analysis: Analysis) -> list[KeyEntry]:
    entries = [
        KeyEntry("$𝐰_{LIN}$", _LEAST_SQUARES, "unregularized"),
        KeyEntry("$𝐰_{REG}$", theme.fit_pen(analysis.penalty.ink), "fit"),
    ]
    if analysis.penalty.l1_share == 0:
        entries.append(KeyEntry(tr("95% of new points"), band_wash(analysis), "band"))
    if analysis.prepared.target is not None and analysis.scene.show_target:
        entries.append(KeyEntry(tr("target $f$"), theme.TARGET, "target"))
    return entries


def _frame(analysis: Analysis) -> Span:
    """Return a span that holds generated points from end to end of the noise slider."""
    low, high = y_span(analysis)
    if analysis.scene.imported:
        return low, high
    noisy = analysis.sample.y(analysis.noise_limit)
    return min(low, float(noisy.min())), max(high, float(noisy.max()))


def _thin_curves(analysis: Analysis, x: Array, draws: Array, ink: str, id: str) -> Line:
    return Line(family(x, analysis.curves(draws, x)), Pen(ink, HAIRLINE, opacity=0.5), id, Role.CONTEXT)


def _note(plot: Plot, text: str) -> None:
    plot.note(text, plot.top_middle, "text", (0, -1), id="note")


def _draw_prior(analysis: Analysis, chart: Chart, plot: Plot, x: Array, beliefs: Beliefs) -> None:
    plot.still.clear()  # the prior knows nothing of the target
    try:
        plot.marks.append(_thin_curves(analysis, x, beliefs.prior_draws(), analysis.penalty.ink, "prior-curves"))
    except Unavailable as reason:
        chart.status = str(reason)
        if beliefs.is_flat:
            plot.marks.append(Area(corners(plot.box), band_wash(analysis), "prior-curves", Role.CONTEXT))
        _note(plot, tr("every curve is equally likely") if beliefs.is_flat else tr("no draws"))


def _draw_likelihood(analysis: Analysis, plot: Plot, x: Array, beliefs: Beliefs) -> list[Column]:
    columns: list[Column] = []
    with suppress(Unavailable):
        curve = analysis.curves(analysis.unregularized.w, x)
        plot.still.insert(0, Line(xy(x, curve), _LEAST_SQUARES, "unregularized", Role.CONTEXT))
        columns.append(("least squares", curve.tolist()))
    try:
        plot.still.insert(0, _thin_curves(analysis, x, beliefs.likelihood_draws(), "e_in", "likelihood-curves"))
    except Unavailable:
        _note(plot, tr("they do not fix every weight"))
    return columns


def _draw_posterior(analysis: Analysis, chart: Chart, plot: Plot, x: Array, beliefs: Beliefs) -> list[Column]:
    ink, fit = analysis.penalty.ink, analysis.curves(beliefs.mode, x)
    plot.marks.insert(0, Line(xy(x, fit), theme.fit_pen(ink), "fit", Role.RESULT))
    columns: list[Column] = [("fit", fit.tolist())]
    try:
        plot.marks.insert(0, _thin_curves(analysis, x, beliefs.posterior_draws(), ink, "posterior-curves"))
        if (band := beliefs.band(x)) is not None:
            plot.marks.insert(0, Area(between(x, *band), band_wash(analysis), "band", Role.CONTEXT))
            columns += [("band low", band[0].tolist()), ("band high", band[1].tolist())]
    except Unavailable as reason:
        chart.status = str(reason)
    return columns


PANEL = Panel(
    later("The same beliefs, as curves"),
    draw,
    ("show_target",),
    is_wide=True,
    needs=(needs.squared_error, needs.path_in_lambda, needs.convex_penalty, needs.gaussian_noise, needs.single_input),
)
