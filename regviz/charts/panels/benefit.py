"""This panel says whether regularization helped: it has a bar for the error on new data, with and without a penalty."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from regviz.charts.axes import Axis
from regviz.charts.chart import Chart, Plot
from regviz.charts.marks import Bars, Line, Role
from regviz.charts.names import e_out_id, e_out_name, penalty_id
from regviz.charts.panel import Panel
from regviz.charts.style.markup import number
from regviz.charts.style.theme import SMALL, UNREGULARIZED, Wash
from regviz.errors import Unavailable
from regviz.language import later, tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.scene import Scene
from regviz.model.studies.paths import has_no_solution, nearly_unregularized

_HALF_WIDTH = 0.36
_HEADROOM = 22.0  # pixels above the tallest bar, for its number
_NO_CHANGE = 0.005  # a smaller share would be written as 0%
_EXACT = 1e-24  # of the error of w = 0
_AXIS_ROOM, _BAR_ROOM = 80.0, 46.0  # logical pixels
_MANY_TIMES = 10.0  # beyond this factor a percentage is hard to read
_NOISE = Wash("paper", 0.55)


class _Bar(NamedTuple):
    name: str
    id: str
    ink: str
    error: float | None  # None where there is no fit


def _has_new_data(scene: Scene) -> None:
    if scene.imported and scene.data is not None and scene.data.held_out is None and not scene.test_share:
        raise Unavailable(tr("Hold some rows out, to measure the error on new data."))


def _error(analysis: Analysis, w: Array) -> float | None:
    """Return the error on new data. An exact fit's is 0, and not what rounding leaves."""
    prepared = analysis.prepared
    error = prepared.e_out(w)
    if error is None or not np.isfinite(error):
        return None
    return 0.0 if error < _EXACT * (prepared.e_out(0 * w) or 0.0) else float(error)


def _baseline(analysis: Analysis) -> _Bar:
    """Return the bar of the fit without a penalty. On separable points a very small λ stands in for 0."""
    name, error = "$λ ≈ 0$" if analysis.loss.classifies else "$λ = 0$", None  # noise may part the classes in a drag
    with suppress(Unavailable):
        if analysis.prepared.problem.is_separable:
            error = _error(analysis, nearly_unregularized(analysis).fit.w)
        else:
            error = _error(analysis, analysis.unregularized.w)
    return _Bar(name, "unregularized", UNREGULARIZED.ink, error)


def _verdict(before: float | None, after: float | None, penalty: str) -> str:
    if before is None or after is None:
        return tr("There is no fit to compare.")
    if abs(after - before) <= _NO_CHANGE * before:
        return tr("No change under {penalty}", penalty=penalty)
    if after < before:
        return tr("Yes: {share:.0%} less under {penalty}", share=min(1 - after / before, 0.99), penalty=penalty)
    if after < _MANY_TIMES * before:
        return tr("No: {share:.0%} more under {penalty}", share=after / before - 1, penalty=penalty)
    return tr("No: far more under {penalty}", penalty=penalty)


def draw(analysis: Analysis, chart: Chart) -> None:
    current = nearly_unregularized(analysis) if has_no_solution(analysis) else analysis
    selected = _error(analysis, current.fit.w)
    chart.penalties = tuple(dict.fromkeys([*chart.company.regions, analysis.penalty]))
    if chart.width < _AXIS_ROOM + _BAR_ROOM * (len(chart.penalties) + 1):  # each bar needs its name and its number
        chart.penalties = (analysis.penalty,)
    bars = [baseline := _baseline(analysis)]
    for penalty in chart.penalties:
        error = None
        with suppress(Unavailable):
            error = _error(analysis, current.fit_for(penalty).w)
        bars.append(_Bar(penalty.symbol, penalty_id(penalty), penalty.ink, error))
    chart.status = _verdict(baseline.error, selected, analysis.penalty.symbol)

    # The errors grow with the noise, so the bars are drawn relative to the worse end of λ's slider.
    flat = _error(analysis, analysis.prepared.problem.base)
    tallest = max(error or 0.0 for error in (flat, *(bar.error for bar in bars))) or 1.0
    places = Axis("", (-0.5, len(bars) - 0.5), pad=0.01, names=tuple(bar.name for bar in bars), steady=False)
    title = tr("{error} on new data", error=e_out_name(analysis))
    plot = chart.plot(places, Axis(title, (0, 1), pad=0.0, names=("0",), places=(0.0,), steady=False), kind="table")
    scale = max(1 - _HEADROOM / plot.rect.height, 0.5) / tallest
    for place, bar in enumerate(bars):
        height = (bar.error or 0.0) * scale
        corners = np.array([(place - _HALF_WIDTH, 0), (place + _HALF_WIDTH, height)])
        plot.marks.append(Bars(corners, Wash(bar.ink, 1.0), bar.id, Role.RESULT))
        text = tr("no fit") if bar.error is None else number(bar.error)
        above = place, height + _HEADROOM / 2 / plot.rect.height
        plot.label(text, above, bar.ink, (0, 0), SMALL + 1, id=bar.id)
    if not (analysis.scene.imported or analysis.scene.generates_classes):
        _pale_the_noise(plot, analysis.scene.noise * scale, len(bars))
    chart.numbers = lambda: [
        ("fit", [chart.typesetter.plain(bar.name) for bar in bars]),
        (e_out_id(analysis).replace("-", "_"), [np.nan if bar.error is None else bar.error for bar in bars]),
    ]


def _pale_the_noise(plot: Plot, height: float, count: int) -> None:
    """Make the part of each bar paler that is the noise's own variance, which no fit can remove."""
    plot.marks.append(Bars(np.array([(-0.5, 0), (count - 0.5, height)]), _NOISE, "noise", Role.CONTEXT))
    level = np.array([(-0.5, height), (count - 0.5, height)])
    plot.marks.append(Line(level, UNREGULARIZED._replace(ink="muted", width=1.0), "noise", Role.CONTEXT))
    if height * plot.rect.height > _HEADROOM:
        plot.label(tr("noise alone: $σ^2$"), ((count - 1) / 2, height), "text", (0, -1), SMALL, True, id="noise")


PANEL = Panel(later("Did it help?"), draw, needs=(_has_new_data,), width=0.5, aspect=0.8)
