"""Every weight against λ, C or d_eff."""

import numpy as np

from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.curves import sweep
from regviz.model.edits import changed
from regviz.model.scene import Scene
from regviz.view.markup import plain
from regviz.view.plot.axes import Axis
from regviz.view.plot.chart import Chart, Plot
from regviz.view.plot.marks import Dots, Line, family, joined, xy
from regviz.view.plot.names import weight_name
from regviz.view.plot.strength_axis import add_cursor, lambda_axis, rounded
from regviz.view.plot.text import typeset
from regviz.view.theme import GUIDE, SMALL, Marker, Pen

_PITCH = 12.5
_LABEL_ROOM = 44.0  # logical pixels left free for the names at the curves' ends


def draw(analysis: Analysis, chart: Chart) -> None:
    scene, fit, curve = analysis.scene, analysis.fit, sweep(analysis)
    first = int(analysis.gamma[0] == 0 and scene.size > 1)  # a free intercept could dwarf the rest
    orders = range(first, scene.size)
    along, now, axis = {
        "lambda": (curve.lambdas, fit.lam, lambda_axis(analysis)),
        "C": (curve.budgets, fit.omega, Axis("$C$", (0, curve.budgets.max()), pad=0.0, steady=False)),
        "d_eff": (curve.d_eff, fit.d_eff, Axis("$d_{eff}$", (0, curve.d_eff.max()), pad=0.0, steady=False)),
    }[scene.path_axis]
    low, high = axis.span
    rows = (along >= low) if axis.log else np.ones(len(along), bool)
    x, weights = along[rows], curve.weights[rows][:, first:]
    share = _LABEL_ROOM * (1 if scene.inputs == 1 else 2.2) / max(chart.width - 110, 100)
    axis = axis._replace(span=(low * (low / high) ** share, high) if axis.log else (low, high * (1 + share)))
    plot = chart.plot(axis, Axis(tr("weight"), (min(weights.min(), 0), max(weights.max(), 0))))

    bottom, top = plot.seen[2:]
    knots = along[curve.is_knot]
    ticks = np.stack([xy(knots, bottom), xy(knots, bottom + (top - bottom) / 28)], axis=1)
    plot.still.append(Line(joined(ticks), Pen(scene.penalty, 1.0)))
    plot.still.append(Line(xy(x[[0, -1]], 0.0), GUIDE))
    plot.still.append(Line(family(x, weights.T), Pen(scene.penalty, 1.5 if len(orders) < 13 else 1.0, opacity=0.8)))
    if chart.lit is not None and chart.lit >= first:
        plot.marks.append(Line(xy(x, weights[:, chart.lit - first]), Pen("hand", 3.0)))

    def drag(live: Analysis, pointer: Array, *_: object) -> Scene:
        if scene.path_axis == "C":
            return changed(live, C=rounded(pointer[0]))
        nearest = curve.lambdas[np.abs(along - pointer[0]).argmin()]
        return changed(live, lam=rounded(pointer[0] if axis.log else nearest))

    cursor = add_cursor(plot, now, drag)
    if cursor == now:
        plot.marks.append(Dots(xy(now, fit.w[first:]), Marker(scene.penalty, 2.8)))
    _name_the_ends(analysis, plot, xy(x[0], weights[0]), first, chart.lit)

    def weight_at(point: Array) -> int | None:
        row = np.abs(plot.to_page(xy(x, 0.0))[:, 0] - plot.to_page(point)[0]).argmin()
        distances = np.abs(weights[row] - point[1]) / (top - bottom) * plot.rect.height
        return int(distances.argmin()) + first if distances.min() < 8 else None

    plot.weight_at = weight_at
    chart.status = (
        tr("{count} knots, ticked on the axis, where a weight joins or leaves", count=len(knots))
        if len(knots)
        else tr("The weights shrink as a whole, though one of them may grow.")
    )
    chart.numbers = lambda: [
        ("lambda", curve.lambdas.tolist()),
        ("C", curve.budgets.tolist()),
        ("d_eff", curve.d_eff.tolist()),
        ("knot", curve.is_knot.astype(float).tolist()),
        *((plain(weight_name(analysis, q, 1000)), w.tolist()) for q, w in enumerate(curve.weights.T)),
    ]


def _name_the_ends(analysis: Analysis, plot: Plot, ends: Array, first: int, lit: int | None) -> None:
    """A column of names, pushed apart where the curves end close together. If room is short, the largest get it."""
    rect, side = plot.rect, -1 if plot.x.log else 1
    visible = [row for row, end in enumerate(ends) if plot.shows(end)]
    rows = sorted(visible, key=lambda row: (row + first != lit, -abs(ends[row, 1])))[: int(rect.height / _PITCH * 0.85)]
    rows.sort(key=lambda row: -ends[row, 1])
    page = plot.to_page(ends[rows])
    steps = _PITCH * np.arange(len(rows))
    slack = np.clip(page[:, 1] - steps, rect.top + _PITCH / 2, rect.bottom - _PITCH * (len(rows) - 0.5))
    heights = steps + (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    for row, (x, _), y in zip(rows, page, heights, strict=True):
        name = weight_name(analysis, row + first, 11)
        plot.still.append(Line(np.array([ends[row], plot.from_page(x + side * 11, y)]), GUIDE))
        middle = plot.from_page(x + side * (13 + typeset(name, SMALL).width / 2), y)
        plot.label(name, middle, "hand" if row + first == lit else "text", (0, 0), SMALL)
