"""This panel shows a bar for each weight, with exact zeros marked."""

from contextlib import suppress

import numpy as np

from regviz.charts.axes import Axis
from regviz.charts.chart import Chart, Column
from regviz.charts.marks import Arrows, Bars, Dots, KeyEntry, Role, guide
from regviz.charts.names import nonzero_count, penalty_id, weight_names
from regviz.charts.panel import Panel
from regviz.charts.shortening import fitted
from regviz.charts.style.markup import number
from regviz.charts.style.theme import SMALL, Marker, Pen, Wash
from regviz.errors import Unavailable
from regviz.language import later, tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array, Span
from regviz.model.fitting.penalty import Penalty
from regviz.model.penalties import COMPARED, counterpart
from regviz.model.penalties.l2 import L2
from regviz.model.studies.paths import tame_weight_span

_READS = "probe", "probe_on", "show_unregularized", "show_other", "zeros_up_to"
_ROOM_FOR_NAMES = 0.4  # of the panel's width
_UNREGULARIZED = Marker("e_in", 2.8, "cross")


def draw(analysis: Analysis, chart: Chart) -> None:
    scene = analysis.scene
    fits = {analysis.penalty: analysis.fit.w}
    if scene.show_other or set(COMPARED) <= set(chart.company.regions):
        with suppress(Unavailable):
            other = counterpart(analysis.penalty)
            fits[other] = analysis.fit_for(other).w
    fits = dict(sorted(fits.items(), key=lambda item: not item[0].is_quadratic))
    chart.penalties = tuple(fits)
    least_squares = None
    if scene.show_unregularized:
        with suppress(Unavailable):
            least_squares = analysis.unregularized.w
    if least_squares is None and len(fits) == 1:
        keys = {analysis.penalty: KeyEntry(tr("fit"), _wash(analysis.penalty, 1), "fit")}
    else:
        keys = {penalty: KeyEntry(penalty.symbol, _wash(penalty, len(fits)), penalty_id(penalty)) for penalty in fits}
    cross_keys = [] if least_squares is None else [KeyEntry("$λ = 0$", _UNREGULARIZED, "unregularized")]
    chart.key(*keys.values(), *cross_keys, KeyEntry("0", Marker("muted", 2.8, hollow=True), "zeros"))

    # A free intercept follows y's origin and could dwarf the rest, so it is quoted instead of drawn.
    first = int(analysis.has_free_intercept and scene.size > 1)
    dropped = range(scene.degree + 1, scene.zeros_up_to + 1) if scene.inputs == 1 else range(0)
    zeros = [0.0] * len(dropped)
    count, sideways = scene.size - first + len(dropped), scene.inputs > 1  # column names need the room of the y axis
    order = slice(None, None, -1 if sideways else 1)
    shown = {penalty: w[first:].tolist()[order] + zeros for penalty, w in fits.items()}
    names = fitted(weight_names(analysis)[first:], chart.typesetter, chart.width * _ROOM_FOR_NAMES)[order]
    names += tuple(f"$w_{{{q}}}$" for q in dropped)
    extent = min(0.0, *map(min, shown.values())), max(0.0, *map(max, shown.values()))
    values = Axis(tr("weight"), extent, pad=0.1, subject=extent)
    places = Axis("", (-0.5, count - 0.5), pad=0.01, names=names, steady=False)
    if not chart.is_held(*((values, places) if sideways else (places, values))):
        values = values._replace(span=_home(analysis, list(fits), first) or extent)
    plot = chart.plot(*((values, places) if sideways else (places, values)), kind="table")
    low, high = plot.seen[:2] if sideways else plot.seen[2:]

    def at(*pairs: tuple[float, float]) -> Array:
        """Return points from (place, value) pairs."""
        return np.array(pairs, float).reshape(-1, 2)[:, order]

    plot.still.append(guide(at((-1, 0), (count, 0))))
    crosses = None
    if least_squares is not None:
        wild = list(enumerate(least_squares[first:].tolist()[order]))
        crosses = Dots(at(*wild), _UNREGULARIZED, "unregularized", Role.CONTEXT)
        beyond = [(place, high, -1) if w > high else (place, low, 1) for place, w in wild if not low <= w <= high]
        pointers = ((place, edge + way * step) for place, edge, way in beyond for step in ((high - low) / 16, 0))
        plot.still.append(Arrows(at(*pointers), Pen("e_in", 1.2), "unregularized", Role.CONTEXT))
    half = min(0.38, count / 14) / len(fits)
    for index, (penalty, weights) in enumerate(shown.items()):
        shift = (2 * index + 1 - len(fits)) * half * order.step
        bars = [(place + shift, w) for place, w in enumerate(weights)]
        corners = (corner for x, w in bars if w for corner in ((x - 0.92 * half, 0), (x + 0.92 * half, w)))
        plot.marks.append(Bars(at(*corners), _wash(penalty, len(fits)), keys[penalty].id, Role.RESULT))
        plot.marks.append(
            Dots(at(*(bar for bar in bars if not bar[1])), Marker(penalty.ink, 2.8, hollow=True), "zeros", Role.CONTEXT)
        )
        cut = [(x, high, -1) if w > high else (x, low, 1) for x, w in bars if not low <= w <= high]
        tips = ((x, edge + way * step * (high - low)) for x, edge, way in cut for step in (0.12, 0.01))
        plot.marks.append(Arrows(at(*tips), Pen("paper", 1.2), "paper-arrows", Role.CONTEXT))
    if crosses is not None:  # over the bars, which would hide them
        plot.marks.append(crosses)
    weights_in_order = range(first, scene.size)[order]
    if chart.lit is not None and chart.lit >= first:
        place, value = weights_in_order.index(chart.lit), float(analysis.fit.w[chart.lit])
        column = at((place - 0.5, low), (place + 0.5, high))
        plot.marks.insert(0, Bars(column, Wash("hand", 0.16), "pointed-at", Role.CONTEXT))
        plot.label(number(value), at((place, value))[0], "hand", at((0, value or 1))[0], SMALL, id="pointed-at")

    def weight_at(point: Array) -> int | None:
        place = round(point[int(sideways)])
        return weights_in_order[place] if 0 <= place < len(weights_in_order) else None

    plot.weight_at = weight_at
    parts = []
    for penalty, w in fits.items():
        nonzero, size = nonzero_count(analysis, w)
        size += len(dropped)
        if scene.lam == 0 and len(fits) == 1:  # no penalty acts
            parts.append(tr("{count} of {size} non-zero", count=nonzero, size=size))
        else:
            parts.append(tr("{penalty}: {count} of {size} non-zero", penalty=penalty.symbol, count=nonzero, size=size))
    if first:
        parts.append(tr("free $w_0$ = {value}", value=number(analysis.fit.w[0], 4)))
    chart.status = " · ".join(parts)

    def numbers() -> list[Column]:
        labels = list(map(chart.typesetter.plain, weight_names(analysis)))
        extra = [] if least_squares is None else [("λ = 0", least_squares.tolist())]
        return [("weight", labels), *((penalty.symbol, w.tolist()) for penalty, w in fits.items()), *extra]

    chart.numbers = numbers


def _home(analysis: Analysis, penalties: list[Penalty], first: int) -> Span | None:
    """Return the range of the tame weights at every λ, unless rounding defeats the whole path."""
    spans: list[float] = []
    for penalty in penalties:
        with suppress(Unavailable):
            spans += tame_weight_span(analysis, L2 if penalty.counts_weights else penalty, first)
    return (min(spans), max(spans)) if spans else None


def _wash(penalty: Penalty, count: int) -> Wash:
    """Return the fill of a penalty's bars. Of two sets L2's are the paler, so that greyscale tells them apart."""
    return Wash(penalty.ink, 0.6 if count > 1 and penalty.is_quadratic else 1.0)


PANEL = Panel(later("Weights"), draw, _READS, width=0.68)
