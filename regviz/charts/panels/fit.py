"""This panel shows the points, the target and the fitted curves or, with several inputs, predicted against observed."""

from contextlib import suppress

import numpy as np

from regviz.charts.chart import Chart, Column
from regviz.charts.company import Overlay
from regviz.charts.date_ticks import written_day
from regviz.charts.marks import Area, KeyEntry, Line, Role, between, xy
from regviz.charts.names import hypothesis_form, penalty_id, weight_name
from regviz.charts.panel import Panel
from regviz.charts.plots import belief_curves, class_space, classifier, predictions
from regviz.charts.plots.data_space import data_plot, input_headings, variable_names
from regviz.charts.plots.hypothesis import Hypothesis
from regviz.charts.plots.point_handles import add_point_handles
from regviz.charts.plots.pointers import point_at_curve
from regviz.charts.style import theme
from regviz.charts.style.markup import number
from regviz.charts.style.theme import Pen, Wash
from regviz.errors import Unavailable
from regviz.language import later, tr
from regviz.model.actions import edits
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array, Span
from regviz.model.bases import BASES
from regviz.model.geometry.space import probe_weights
from regviz.model.penalties import counterpart
from regviz.model.samples.averages import best_in_class
from regviz.model.studies.descent import descent_for
from regviz.model.studies.paths import has_no_solution, nearly_unregularized, sweep
from regviz.model.studies.row_groups import grouped_rows
from regviz.model.studies.summaries import curve_frame, frame_with_unregularized

_GAP = Wash("bias", 0.3)


def draw(analysis: Analysis, chart: Chart) -> None:
    chart.names_penalty = not chart.company.stops_early
    if classifier.applies(analysis):
        _draw_classifier(analysis, chart)
        return
    if analysis.scene.inputs > 1:
        _draw_predictions(analysis, chart)
        return
    scene, prepared, sample = analysis.scene, analysis.prepared, analysis.sample
    curves, trouble = _hypotheses(analysis, chart)
    shows_target = prepared.target is not None and scene.show_target
    is_alone = len(curves) == 1 and not (trouble or chart.company.stops_early)  # then the key need not name its penalty
    keys = [curves[0].key_entry._replace(text=tr("fit"))] if is_alone else [curve.key_entry for curve in curves]
    if shows_target:
        keys.append(KeyEntry(tr("target $f$"), theme.TARGET, "target"))
    if shows_target and scene.show_gap:
        keys.append(KeyEntry(tr("deterministic noise"), _GAP, "deterministic-noise"))
    if len(sample.test):
        keys.append(KeyEntry(tr("held out"), theme.HELD_OUT, "held-out"))
    has_beliefs = Overlay.BELIEFS in chart.company.overlays
    chart.key(*keys, *(belief_curves.keys(analysis) if has_beliefs else []))
    y_span = belief_curves.y_span(analysis) if has_beliefs else None
    frame = frame_with_unregularized if scene.show_unregularized else curve_frame
    subject = None if trouble else lambda: _level_of(analysis)
    plot, x = data_plot(analysis, chart, y_span=y_span, subject=subject, frame=frame)
    chart.status = trouble or _status(analysis, any(curve.pen is theme.UNREGULARIZED for curve in curves))

    if scene.show_gap and shows_target and prepared.target is not None:
        best, gap = best_in_class(prepared.basis, prepared.domain, prepared.target)
        fine = analysis.target_inputs(x)
        nearest = analysis.curves(best, fine)
        shaded = between(fine, prepared.target(fine), nearest)
        plot.still[:0] = [
            Area(shaded, _GAP, "deterministic-noise", Role.CONTEXT),
            Line(xy(fine, nearest), Pen("bias", 1.0), "deterministic-noise", Role.RESULT),
        ]
        chart.status = trouble or tr("The best hypothesis in $ℋ$ misses $f$ by {gap}.", gap=number(round(gap, 20)))
    features = prepared.basis.features(x)
    for curve in curves:
        line = curve.line(xy(x, prepared.predictions(curve.w @ features.T)))
        if curve.pen is theme.UNREGULARIZED:  # over the target, under the points
            plot.still.insert(1 + 2 * scene.show_gap if shows_target else 0, line)
        else:
            plot.marks.append(line)
            pointer_id = f"{penalty_id(analysis.penalty)}-fit" if is_alone else curve.id
            point_at_curve(plot, line._replace(id=pointer_id), curve.name)
    in_hand = _in_hand(analysis, chart)
    for held in in_hand:
        plot.marks.append(held.line(xy(x, analysis.curves(held.w, x))))
        held.name_in(plot)
    band = belief_curves.draw(analysis, chart, plot, x) if has_beliefs else []
    if chart.lit is not None and not trouble:
        term = xy(x, analysis.curves(analysis.fit.w * (np.arange(scene.size) == chart.lit), x))
        plot.marks.append(Line(term, theme.PROBE._replace(dash="dashed"), "term", Role.CONTEXT))
        plot.label(
            tr("term of {weight}", weight=weight_name(analysis, chart.lit)), term[len(x) * 3 // 5], "hand", id="term"
        )
    if edits.is_editable(analysis):
        add_point_handles(analysis, plot)

    def numbers() -> list[Column]:
        data, target = sample.data, analysis.target_curve(x) if shows_target else None
        x_name = input_headings(data)[0]
        columns: list[Column] = [(x_name, sample.x[:, 0].tolist()), (data.y_name, prepared.y.tolist())]
        if len(sample.test):
            columns.append(("held out", sample.held_out.astype(float).tolist()))
        columns += [("curve x", x.tolist()), *([] if target is None else [("target", target.tolist())])]
        columns += [(chart.typesetter.plain(curve.name), analysis.curves(curve.w, x).tolist()) for curve in curves]
        return columns + band + [("probe", analysis.curves(held.w, x).tolist()) for held in in_hand]

    chart.numbers = numbers


def _hypotheses(analysis: Analysis, chart: Chart) -> tuple[list[Hypothesis], str]:
    """Return the fits to draw, with the main one last, and the reason if the main one is missing."""
    scene, curves = analysis.scene, []
    if scene.show_unregularized:
        with suppress(Unavailable):
            curves.append(_unregularized("$λ = 0$", analysis.unregularized.w))
    if chart.company.stops_early:
        descent = descent_for(analysis)
        if descent.matching_ridge is None:
            main = Hypothesis(tr("descent"), theme.PROBE, descent.w, "probe", Role.RESULT)
        else:
            main = Hypothesis(tr("matching ridge"), theme.fit_pen("l2"), descent.matching_ridge, "fit", Role.RESULT)
        return [*curves, main], ""
    if scene.show_other:
        with suppress(Unavailable):
            other = counterpart(analysis.penalty)
            pen = theme.fit_pen(other.ink, is_selected=False)
            curves.append(Hypothesis(other.symbol, pen, analysis.fit_for(other).w, "other-fit", Role.CONTEXT))
    try:
        name = tr("{penalty} fit", penalty=analysis.penalty.symbol)
        curves.append(Hypothesis(name, theme.fit_pen(analysis.penalty.ink), analysis.fit.w, "fit", Role.RESULT))
    except Unavailable as reason:
        return curves, str(reason)
    return curves, ""


def _unregularized(name: str, w: Array) -> Hypothesis:
    return Hypothesis(name, theme.UNREGULARIZED, w, "unregularized", Role.CONTEXT)


def _level_of(analysis: Analysis) -> Span:
    """Return the fit's typical height. The view follows that, and not the ends of a wild curve."""
    level = float(np.median(analysis.curves(analysis.fit.w, analysis.sample.x[analysis.sample.shown])))
    return level, level


def _in_hand(analysis: Analysis, chart: Chart) -> list[Hypothesis]:
    """Return the hypotheses that are pointed at, reached or probed in weight space."""
    held = [] if chart.pointed is None else [("pointed-at", tr("pointed at"), chart.pointed)]
    if Overlay.ITERATE in chart.company.overlays:
        with suppress(Unavailable):
            descent = descent_for(analysis)
            held.append(("step", tr("step {step:,}", step=descent.step), descent.w))
    with suppress(Unavailable):
        if (probe := probe_weights(analysis, only_apart=True)) is not None:
            held.append(("probe", tr("probe"), probe))
    e_in = analysis.prepared.problem.e_in
    return [
        Hypothesis(f"{name}: $E_{{in}}$ = {number(e_in(w))}", theme.PROBE, w, "probe", Role.RESULT, note_id)
        for note_id, name, w in held
    ]


def _rows(analysis: Analysis) -> str:
    sample = analysis.sample
    parts = [f"$N$ = {len(sample.train):,}"]
    if len(sample.test):
        parts.append(tr("{count:,} held out", count=len(sample.test)))
    if sample.data.source is not None and sample.data.source.dropped_rows:
        parts.append(tr("{count:,} left out", count=sample.data.source.dropped_rows))
    return " · ".join(parts)


def _status(analysis: Analysis, has_unregularized: bool) -> str:
    scene, basis = analysis.scene, analysis.prepared.basis
    parts = [_rows(analysis), hypothesis_form(scene)]
    if origin := analysis.sample.data.x_origin:
        parts.append(tr("days from {date}", date=written_day(origin)))
    elif scene.imported and scene.scale == "auto":
        centre, scale = basis.centres[0], basis.scales[0]
        shift = f"{'+' if centre < 0 else '−'} {number(abs(centre), 6)}"
        parts.append(f"({variable_names(analysis)[0]} {shift}) / {number(scale, 6)}")
        parts[-1] += " ∈ [−1, 1]" if scene.x_range is None else ""
    else:
        parts.append(tr("{name} basis", name=tr(BASES[scene.basis].title)))
    if scene.show_unregularized and not has_unregularized:
        parts.append(tr("rounding defeats the $λ = 0$ fit"))
    return " · ".join(parts)


def _draw_classifier(analysis: Analysis, chart: Chart) -> None:
    scene, is_separable = analysis.scene, analysis.prepared.problem.is_separable
    if chart.company.solves_every_lambda:  # the sweep is needed anyway, and gives each fit below a warm start
        with suppress(Unavailable):
            sweep(analysis, analysis.penalty)
    curves, trouble = _hypotheses(analysis, chart)
    main = None if trouble else curves[-1].w
    is_running_off = has_no_solution(analysis)
    if is_separable and (scene.show_unregularized or is_running_off):  # a very small λ stands in for 0
        with suppress(Unavailable):
            near = nearly_unregularized(analysis).fit
            curves.insert(0, _unregularized(f"$λ$ = {number(near.lam)}", near.w))
    parts = [_rows(analysis), tr(analysis.loss.error_name)]
    parts.append(hypothesis_form(scene) if scene.inputs == 1 else tr("degree {degree}", degree=scene.degree))
    if is_separable and scene.show_unregularized:
        parts.append(tr("separable: $𝐰_{LIN}$ runs off to infinity"))
    elif scene.inputs == 2:
        parts.append(class_space.shading_note(analysis))
    if chart.layout.disclosure == "groups":
        parts.insert(1, predictions.groups_note(grouped_rows(analysis)))
    elif len(class_space.drawn_rows(analysis)) < len(analysis.sample.base):
        parts.append(class_space.thinning_note(analysis, chart))
    chart.status = (
        tr("No fit at $λ$ = 0: the points are separable, so $𝐰_{LIN}$ runs off to infinity.")
        if is_running_off
        else trouble or " · ".join(parts)
    )
    classifier.draw(analysis, chart, curves, _in_hand(analysis, chart), main)


def _draw_predictions(analysis: Analysis, chart: Chart) -> None:
    scene = analysis.scene
    w = _hypotheses(analysis, chart)[0][-1].w if chart.company.stops_early else analysis.fit.w
    dots_note = predictions.draw(analysis, chart, w, _in_hand(analysis, chart))
    inputs = tr("{count} standardised inputs", count=scene.inputs) if scene.scale == "auto" else tr("raw inputs")
    products = "" if scene.degree == 1 else tr("products up to degree {degree}", degree=scene.degree)
    chart.status = " · ".join(filter(None, [_rows(analysis), inputs, products, dots_note]))


PANEL = Panel(
    later("Fit"),
    draw,
    ("probe", "probe_on", "show_target", "show_unregularized", "show_other", "show_gap"),
    hosts=(Overlay.ITERATE, Overlay.BELIEFS),
)
