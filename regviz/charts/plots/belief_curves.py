"""The posterior adds curves drawn at random, and the predictive band, to the picture of the fit."""

from regviz.charts.chart import Chart, Column, Plot
from regviz.charts.marks import Area, KeyEntry, Line, Mark, Role, between, family
from regviz.charts.style.theme import HAIRLINE, Pen, Wash
from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array, Span
from regviz.model.studies.posterior import Beliefs
from regviz.model.studies.summaries import curve_frame

_PRIOR = Pen("muted", HAIRLINE, opacity=0.45)


def _posterior_pen(analysis: Analysis) -> Pen:
    return Pen(analysis.penalty.ink, HAIRLINE, opacity=0.6)


def band_wash(analysis: Analysis) -> Wash:
    return Wash(analysis.penalty.ink, 0.13)


def keys(analysis: Analysis) -> list[KeyEntry]:
    scene, entries = analysis.scene, list[KeyEntry]()
    if analysis.penalty.l1_share is None:
        return []
    if scene.show_prior:
        entries.append(KeyEntry(tr("from the prior"), _PRIOR, "prior-curves"))
    if scene.show_posterior:
        entries.append(KeyEntry(tr("from the posterior"), _posterior_pen(analysis), "posterior-curves"))
        if analysis.penalty.l1_share == 0:
            entries.append(KeyEntry(tr("95% of new points"), band_wash(analysis), "band"))
    return entries


def draw(analysis: Analysis, chart: Chart, plot: Plot, x: Array) -> list[Column]:
    """Draw them under the other marks, and return the band's columns. The status says why any are missing."""
    scene, marks, columns = analysis.scene, list[Mark](), list[Column]()
    try:
        beliefs = Beliefs(analysis)
        if scene.show_posterior:
            if (band := beliefs.band(x)) is not None:
                marks.append(Area(between(x, *band), band_wash(analysis), "band", Role.CONTEXT))
                columns = [("band low", band[0].tolist()), ("band high", band[1].tolist())]
            curves = family(x, analysis.curves(beliefs.posterior_draws(), x))
            marks.append(Line(curves, _posterior_pen(analysis), "posterior-curves", Role.CONTEXT))
        if scene.show_prior:
            curves = family(x, analysis.curves(beliefs.prior_draws(), x))
            marks.insert(0, Line(curves, _PRIOR, "prior-curves", Role.CONTEXT))
            if 0 in analysis.gamma:
                chart.status += " · " + tr("the prior's curves hold the free weights fixed")
    except Unavailable as reason:
        chart.status = str(reason)
    plot.marks[:0] = marks
    return columns


def y_span(analysis: Analysis) -> Span:
    """Return a span that has room for the band around the points."""
    low, high = curve_frame(analysis)
    return low - (high - low) / 5, high + (high - low) / 5
