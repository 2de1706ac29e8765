"""This panel shows w_REG against w_LIN for one orthogonal column, and the one-dimensional objective behind it."""

import numpy as np

from regviz.charts import needs
from regviz.charts.axes import Axis
from regviz.charts.chart import Chart, Column
from regviz.charts.marks import Dots, KeyEntry, Line, Role, on_cursor, xy
from regviz.charts.names import penalty_id, weight_name
from regviz.charts.panel import Panel
from regviz.charts.plots.strength_axis import add_cursor
from regviz.charts.style import theme
from regviz.charts.style.markup import number
from regviz.charts.style.theme import Dash, Marker, Pen
from regviz.language import later, tr
from regviz.model.actions.edits import changed
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.fitting.penalty import Penalty
from regviz.model.penalties import COMPARED
from regviz.model.penalties.subset import L0
from regviz.model.scene import Scene
from regviz.model.studies.lone_column import lone_column

_REACH = 1.7  # of the axes, in units of the column's scale
_FLAT = 0.05  # of the reach: a shorter stretch of zeros cannot be seen, and is not named
_HALF = np.linspace(0, 1, 121) ** 1.5


def draw(analysis: Analysis, chart: Chart) -> None:
    column = lone_column(analysis)
    third = next((each for each in (analysis.penalty, *chart.company.regions) if each not in COMPARED), L0)
    is_alone = chart.company.has_own_penalty
    shown = (analysis.penalty,) if is_alone else (*COMPARED, third)
    chart.penalties = shown
    lambdas = {penalty: analysis.lambda_for(penalty) for penalty in shown}
    dashes: list[Dash] = ["solid", "dash-dot", "dashed" if third == L0 else "solid"]
    pens = {
        penalty: Pen("text" if penalty == L0 else penalty.ink, 2.6 if penalty == analysis.penalty else 1.4, dash)
        for penalty, dash in zip(shown, dashes, strict=False)
    }
    thin = theme.UNREGULARIZED._replace(width=1.0)
    keys = [KeyEntry(penalty.symbol, pen, penalty_id(penalty)) for penalty, pen in pens.items()]
    chart.key(*keys, *[KeyEntry(tr("least squares"), thin, "unregularized")] * is_alone)
    reach = _REACH * (column.scale or 1.0)
    left, right = chart.tiles(2)
    span = Axis("$w_{LIN}$", (-reach, reach), pad=0.0, subject=(column.least_squares,) * 2)
    rule = chart.plot(span, span._replace(label="$w_{REG}$"), left)
    top = float(column.e_in(np.array(column.least_squares + reach / _REACH))) * 1.9
    bowl = chart.plot(span._replace(label="$w$"), Axis("$E_{aug}$", (0, top), pad=0.07), right)

    grid = np.concatenate([_HALF[:0:-1] * min(rule.seen[0], 0), _HALF * max(rule.seen[1], 0)])
    w = np.concatenate([_HALF[:0:-1] * min(bowl.seen[0], 0), _HALF * max(bowl.seen[1], 0)])
    rule.still.append(Line(xy(grid[[0, -1]], grid[[0, -1]]), thin, "unregularized", Role.CONTEXT))
    bowl.still.append(Line(xy(w, column.e_in(w)), thin, "unregularized", Role.CONTEXT))
    bowl.still.append(Dots(xy(column.least_squares, 0.0), theme.LEAST_SQUARES, "w-lin", Role.CONTEXT))
    bowl.label("$w_{LIN}$", (column.least_squares, 0.0), "e_in", (1, 1), theme.SMALL + 1, id="w-lin")
    columns: list[Column] = [("w_LIN", grid.tolist()), ("w", w.tolist())]
    minima = {}
    for penalty, lam in lambdas.items():
        pen, id = pens[penalty], penalty_id(penalty)
        shrunk, heights = column.shrunk(penalty, lam, grid), column.e_aug(penalty, lam, w)
        minima[penalty] = lowest = column.shrunk(penalty, lam, np.array([column.least_squares]))
        rule.marks.append(Line(_broken_at_jumps(xy(grid, shrunk), penalty), pen, id, Role.RESULT))
        is_drawn = (w != 0) | (not penalty.counts_weights)  # a count's objective is a parabola with one point let down
        bowl.marks.append(Line(xy(w[is_drawn], heights[is_drawn]), pen, id, Role.RESULT))
        bowl.marks.append(Dots(xy(lowest, column.e_aug(penalty, lam, lowest)), Marker(pen.ink, 4.2), id, Role.RESULT))
        columns += [(f"{penalty.symbol} w_REG", shrunk.tolist()), (f"{penalty.symbol} e_aug", heights.tolist())]
    rule.marks += [
        on_cursor(xy(column.least_squares, lowest), Marker(pens[each].ink, 4.2)) for each, lowest in minima.items()
    ]
    if not column.shrunk(analysis.penalty, lambdas[analysis.penalty], np.array([-_FLAT * reach]))[0]:
        ink = pens[analysis.penalty].ink
        rule.label(tr("exactly 0"), (0, 0), ink, (-1, 1), theme.SMALL + 1, True, id="zero", role=Role.HINT)
    add_cursor(rule, column.least_squares, _move, tr("Drag to try another $w_{LIN}$."))

    chart.status = tr(
        "If {weight}'s column stood alone: {values}",
        weight=weight_name(analysis, column.index),
        values=" · ".join(f"{penalty.symbol} → {number(float(lowest[0]), 2)}" for penalty, lowest in minima.items()),
    )
    chart.numbers = lambda: columns


def _broken_at_jumps(points: Array, penalty: Penalty) -> Array:
    """Return the points, broken where a penalty that is not convex leaps from 0, because no weight lies between."""
    jumps = np.flatnonzero(np.diff(points[:, 1] == 0)) + 1
    return points if penalty.is_convex else np.insert(points, jumps, np.nan, axis=0)


def _move(live: Analysis, pointer: Array, *_: object) -> Scene:
    return changed(live, lone_weight=float(f"{pointer[0]:.3g}"))


PANEL = Panel(
    later("Shrinkage"), draw, ("lone_weight", "across"), height=1.45, needs=(needs.squared_error, needs.path_in_lambda)
)
