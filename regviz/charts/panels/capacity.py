"""This panel shows E_in and E_out against the degree and against the number of points, with and without the penalty."""

import numpy as np

from regviz.charts import needs
from regviz.charts.axes import Axis
from regviz.charts.chart import Chart, Column, Plot
from regviz.charts.marks import Dots, KeyEntry, Line, Role, guide, xy
from regviz.charts.panel import Panel
from regviz.charts.plots.pointers import mark_on_graph
from regviz.charts.plots.strength_axis import add_cursor
from regviz.charts.style import theme
from regviz.charts.style.markup import number
from regviz.charts.style.theme import Marker, Pen
from regviz.errors import Pending, Unavailable
from regviz.language import later, tr
from regviz.model.actions import edits
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.bases.family import MAX_DEGREE
from regviz.model.jobs import Progress
from regviz.model.scene import Scene
from regviz.model.scene.settings import MAX_POINTS
from regviz.model.studies.capacity import CapacityStudy, Curve, usual_error

_BELOW, _ABOVE = 100.0, 1e8  # the widest view, as factors of the usual error


def _pens(analysis: Analysis) -> list[tuple[str, str, Pen, str]]:
    ink, symbol = analysis.penalty.ink, analysis.penalty.symbol
    return [
        ("e_in at 0", "$E_{in}$, $λ = 0$", Pen("e_in", 1.4, "dashed"), "unregularized-e-in"),
        ("e_out at 0", "$E_{out}$, $λ = 0$", Pen("e_in", 2.2), "unregularized-e-out"),
        ("e_in", f"$E_{{in}}$, {symbol}", Pen(ink, 1.4, "dashed"), "e-in"),
        ("e_out", f"$E_{{out}}$, {symbol}", Pen(ink, 2.6), "e-out"),
    ]


def _drag_degree(live: Analysis, pointer: Array, *_: object) -> Scene:
    return edits.changed(live, degree=min(max(round(pointer[0]), 0), MAX_DEGREE))


def _drag_count(live: Analysis, pointer: Array, *_: object) -> Scene:
    return edits.changed(live, n=min(max(round(pointer[0]), 2), MAX_POINTS))


def _curve(analysis: Analysis, chart: Chart, study: CapacityStudy) -> Curve | None:
    """Return the study's curve so far, if there is one. Also set the status, which says why there is none."""
    progress: Progress[Curve | None]
    try:
        progress = analysis.worker.progress(study, wait=False)  # its first result is a single point, and no line
    except Pending:
        progress = Progress(None, 0.0)
    except Unavailable as reason:
        chart.status = str(reason)
        return None
    chart.fraction = min(chart.fraction, progress.fraction)
    chart.status = chart.status or tr(
        "Medians over many data sets, with every order up to $Q$ · $λ$ = {lam}", lam=number(analysis.fit.lam)
    )
    return progress.result


def draw(analysis: Analysis, chart: Chart) -> None:
    scene, n = analysis.scene, analysis.prepared.problem.n
    studies = CapacityStudy.against_degree(analysis), CapacityStudy.against_points(analysis)
    lam, pens = analysis.fit.lam, _pens(analysis)
    chart.key(*(KeyEntry(name, pen, id) for _, name, pen, id in pens))
    curves = [_curve(analysis, chart, study) for study in studies]
    usual = usual_error(analysis)
    highest = max((float(curve.medians(0.0, scene.noise).max()) for curve in curves if curve), default=0.0)
    top = min(max(highest, 30 * usual), _ABOVE * usual)
    errors = Axis(tr("squared error"), (usual / _BELOW, top), log=True, pad=0.05)
    sides = [
        ("degree", tr("degree $Q$"), f"$N$ = {n}", scene.degree, n - 1, _drag_degree, tr("Drag to change the degree.")),
        ("n", tr("points $N$"), f"$Q$ = {scene.degree}", n, scene.degree + 1, _drag_count, tr("Drag to change $N$.")),
    ]
    columns: list[Column] = []
    for study, curve, cell, side in zip(studies, curves, chart.tiles(2), sides, strict=True):
        key, name, title, now, peak, drag, tip = side
        along = Axis(name, (study.places[0], study.places[-1]), pad=0.02, steady=False)
        plot = chart.plot(along, errors, cell, title)
        if study.places[0] <= peak <= study.places[-1]:
            plot.still.append(guide(xy(peak, list(plot.seen[2:])), "dashed"))
            plot.label("$Q + 1 = N$", (peak, plot.seen[3]), "muted", (1, -1), theme.SMALL + 1, id="guides")
        add_cursor(plot, now, drag, tip)
        if curve is None:
            continue
        medians = np.vstack([curve.medians(0.0, scene.noise), curve.medians(lam, scene.noise)])
        for row, ((heading, _, pen, id), values) in enumerate(zip(pens, medians, strict=True)):
            (plot.still if row < 2 else plot.marks).append(Line(xy(curve.places, values), pen, id, Role.RESULT))
            columns += [(key, curve.places.tolist())] if row == 0 else []
            columns.append((f"{heading} by {key}", values.tolist()))
        if medians[1].min() < min(plot.seen[2], usual / _BELOW):
            corner = plot.seen[1], plot.seen[2]
            plot.note(tr("below the axis: nearly exact"), corner, "muted", (-1, 1), id="below-the-axis")
        _name_the_peak(plot, curve.places, medians[1], peak)
    chart.numbers = lambda: columns


def _name_the_peak(plot: Plot, places: Array, e_out: Array, peak: int) -> None:
    """Give the peak's height where it is above the view."""
    if peak in places and (height := float(e_out[places == peak][0])) > plot.seen[3]:
        place, _ = mark_on_graph(plot, Dots(xy(peak, height), Marker("e_in"), "value", Role.CONTEXT))
        plot.label(number(height, 2), place, "e_in", (1, -1), id="value")


PANEL = Panel(
    later("Capacity"),
    draw,
    is_wide=True,
    height=1.35,
    needs=(needs.known_target, needs.path_in_lambda, needs.single_input, needs.whole_path_at_once),
)
