"""This panel shows a bar for each weight, with exact zeros marked."""

from contextlib import suppress

import numpy as np

from regviz.charts.axes import Axis
from regviz.charts.chart import Chart, Column, Plot, Rect
from regviz.charts.marks import Arrows, Bars, Dots, KeyEntry, Mark, Role, guide
from regviz.charts.names import nonzero_count, penalty_id, weight_names
from regviz.charts.panel import Panel
from regviz.charts.plots.terms import has_term_cards, term_cards
from regviz.charts.shortening import fitted
from regviz.charts.style.markup import number
from regviz.charts.style.theme import SMALL, Marker, Pen, Wash
from regviz.errors import Unavailable
from regviz.language import later, tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array, Span
from regviz.model.fitting.penalty import Penalty
from regviz.model.geometry.space import fold_weight, shows_fold, target_weights
from regviz.model.penalties import COMPARED, counterpart
from regviz.model.penalties.l2 import L2
from regviz.model.studies.paths import tame_weight_span

_READS = "probe", "probe_on", "show_unregularized", "show_other", "zeros_up_to", "show_terms"
_ROOM_FOR_NAMES = 0.4  # of the panel's width
_CARD_WIDTHS, _CARD_HEIGHT = (16.0, 64.0), 24.0  # pixels; there are no cards if they must be narrower
_AXIS_ROOM = 80.0  # pixels, about, of a panel's width or height that the bars do not get
_ROOM_FOR_REASONS = 105.0  # pixels for each weight
_UNUSED = 1e-9  # of the target's largest weight: a smaller one is rounding error
_MOST_BESIDE_HINT = 16  # weights; more leave the hint no corner of its own
_CLEAR = 14.0, 5.0  # pixels, across and down, between the hint and the middle of a bar's tip
_ACROSS = Wash("muted", 0.12)
_UNREGULARIZED = Marker("e_in", 2.8, "cross")


def draw(analysis: Analysis, chart: Chart) -> None:
    scene = analysis.scene
    fits = {analysis.penalty: analysis.fit.w}
    # Under L1 the gaps are the point, and L2's bars would fill them.
    if scene.show_other or (set(COMPARED) <= set(chart.company.regions) and not analysis.penalty.is_sparse):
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
    if has_term_cards(analysis) and (chart.width - _AXIS_ROOM) / count > _ROOM_FOR_REASONS:
        names = _with_reasons(analysis, names, first)
    names += tuple(f"$w_{{{q}}}$" for q in dropped)
    extent = min(0.0, *map(min, shown.values())), max(0.0, *map(max, shown.values()))
    values = Axis(tr("weight"), extent, pad=0.1, subject=extent)
    places = Axis("", (-0.5, count - 0.5), pad=0.01, names=names, steady=False)
    if not chart.is_held(*((values, places) if sideways else (places, values))):
        least, most = _home(analysis, list(fits), first) or extent
        values = values._replace(span=(least - _share_for_cards(analysis, chart, count) * (most - least), most))
    plot = chart.plot(*((values, places) if sideways else (places, values)), kind="table")
    low, high = plot.seen[:2] if sideways else plot.seen[2:]
    if _share_for_cards(analysis, chart, count):
        plot.still += _term_cards(analysis, plot, first)
        low += (high - low) * min((_CARD_HEIGHT + 5) / plot.rect.height, 0.5)

    def at(*pairs: tuple[float, float]) -> Array:
        """Return points from (place, value) pairs."""
        return np.array(pairs, float).reshape(-1, 2)[:, order]

    plot.still.append(guide(at((-1, 0), (count, 0))))
    crosses = None
    if least_squares is not None:
        wild = list(enumerate(least_squares[first:].tolist()[order]))
        crosses = Dots(
            at(*((place, w if w >= low else np.nan) for place, w in wild)),
            _UNREGULARIZED,
            "unregularized",
            Role.CONTEXT,
        )
        beyond = [(place, high, -1) if w > high else (place, low, 1) for place, w in wild if not low <= w <= high]
        pointers = ((place, edge + way * step) for place, edge, way in beyond for step in ((high - low) / 16, 0))
        plot.still.append(Arrows(at(*pointers), Pen("e_in", 1.2), "unregularized", Role.CONTEXT))
    half = min(0.38, count / 14) / len(fits)
    for index, (penalty, weights) in enumerate(shown.items()):
        shift = (2 * index + 1 - len(fits)) * half * order.step
        bars = [(place + shift, w) for place, w in enumerate(weights)]
        corners = (corner for x, w in bars if w for corner in ((x - 0.92 * half, 0), (x + 0.92 * half, max(w, low))))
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
    if shows_fold(scene):
        place = weights_in_order.index(fold_weight(analysis))
        plot.still.insert(0, Bars(at((place - 0.5, low), (place + 0.5, high)), _ACROSS, "across", Role.HINT))
        if scene.size <= _MOST_BESIDE_HINT:
            ends = [at(*enumerate(weights)) for weights in shown.values()]
            _invite_a_click(plot, np.vstack(ends if crosses is None else [*ends, crosses.points]))
    if sideways:
        _name_the_longest(plot, names, shown[analysis.penalty])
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


def _invite_a_click(plot: Plot, tips: Array) -> None:
    """Write the hint in a corner that no bar reaches, if there is one. The bars end at `tips`, of shape (n, 2)."""
    text, (left, right, bottom, top) = tr("click a bar to plot its weight"), plot.seen
    line, ends = plot.typesetter.line(text, SMALL), plot.to_page(tips.clip((left, bottom), (right, top)))
    corners = [((right, top), (-1, -1)), ((left, top), (1, -1))]
    if plot.x.names is None:  # upright bars have their cards at the bottom
        corners.append(((left, bottom), (1, 1)))
    for corner, toward in corners:
        if not (np.abs(ends - plot.page_point(*corner)) < np.add((line.width, line.height), _CLEAR)).all(axis=1).any():
            plot.label(text, corner, "muted", toward, SMALL, optional=True, id="across", role=Role.HINT)
            return


def _name_the_longest(plot: Plot, names: tuple[str, ...], weights: list[float]) -> None:
    """Name the longest bar near its tip, if the axis has room for only some names and has skipped that one."""
    place = int(np.abs(weights).argmax())
    if weights[place] and place not in plot.frame.y_ticks.positions:
        near_tip = 0.85 * np.clip(weights[place], *plot.seen[:2]), place
        plot.label(names[place], near_tip, "text", (0, -1), SMALL, optional=True, id="longest", role=Role.HINT)


def _with_reasons(analysis: Analysis, names: tuple[str, ...], first: int) -> tuple[str, ...]:
    """Return the names, each with a word on whether the target has any use for that weight."""
    target = target_weights(analysis)
    if target is None:
        return names
    is_used = np.abs(target[first:]) > _UNUSED * np.abs(target).max()
    return tuple(
        tr("{weight}: in the target", weight=name) if used else tr("{weight}: only fits noise", weight=name)
        for name, used in zip(names, is_used.tolist(), strict=True)
    )


def _share_for_cards(analysis: Analysis, chart: Chart, count: int) -> float:
    """Return the room below the bars for the term cards, as a share of the bars' own, or 0 if there are no cards."""
    room = chart.height - chart.body_top - _AXIS_ROOM
    has_room = (chart.width - _AXIS_ROOM) / count > _CARD_WIDTHS[0] and room > _CARD_HEIGHT
    return _CARD_HEIGHT / room if has_room and has_term_cards(analysis) else 0.0


def _term_cards(analysis: Analysis, plot: Plot, first: int) -> list[Mark]:
    width, top = min(1 / plot.pixel - 3, _CARD_WIDTHS[1]), plot.rect.bottom - _CARD_HEIGHT - 2
    places = {
        weight: Rect(plot.page_point(weight - first, 0)[0] - width / 2, top, width, _CARD_HEIGHT)
        for weight in range(first, analysis.scene.size)
    }
    return term_cards(analysis, plot, places)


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


PANEL = Panel(later("Weights"), draw, _READS, width=0.76)
