"""This panel compares Legendre polynomials with another basis: their functions, Gram matrices and fits."""

import numpy as np

from regviz.charts import needs
from regviz.charts.axes import Axis
from regviz.charts.chart import TITLE_OVERHANG, Chart, Column, Plot, Rect
from regviz.charts.marks import Bars, Line, Role, family, xy
from regviz.charts.names import e_out_name
from regviz.charts.panel import Panel
from regviz.charts.plots.data_space import data_plot
from regviz.charts.plots.pointers import point_at_curve
from regviz.charts.style import theme
from regviz.charts.style.markup import number
from regviz.charts.style.theme import Pen, Wash
from regviz.errors import Unavailable
from regviz.language import later, tr
from regviz.model.analysis import Analysis
from regviz.model.bases import BASES
from regviz.model.bases.family import Family, gram

_X = np.sin(np.linspace(-np.pi / 2, np.pi / 2, 121))
_SHADES = 24
_POLYNOMIALS = "monomial", "legendre"


def draw(analysis: Analysis, chart: Chart) -> None:
    scene = analysis.scene
    strength = {"lam": min(analysis.attempt.lam, 1e300)} if not analysis.penalty.counts_weights else {}
    cells, columns = chart.cells([1, 0.85, 1.15], 2), [("basis x", _X.tolist())]
    is_polynomial = scene.basis in _POLYNOMIALS
    for row, basis in enumerate(_POLYNOMIALS if is_polynomial else ("legendre", scene.basis)):
        functions = BASES[basis](terms=scene.orders).spread_over((-1.0, 1.0), scene.degree)
        columns += _draw_functions(chart, cells[3 * row], basis, functions)
        columns += _draw_gram(chart, cells[3 * row + 1], basis, functions)
        variant = analysis.variant(basis=basis, **strength)
        plot, x = data_plot(variant, chart, cells[3 * row + 2], tr("lost to rounding"))
        try:
            values = variant.curves(variant.fit.w, x)
        except Unavailable:
            continue
        line = Line(xy(x, values), theme.fit_pen(analysis.penalty.ink), "fit", Role.RESULT)
        plot.marks.append(line)
        point_at_curve(plot, line, tr("fit"))
        held, value = ("$λ$", variant.fit.lam) if strength else ("$C$", variant.fit.C)
        facts = [f"{held} = {number(value)}", f"$E_{{in}}$ = {number(variant.fit.e_in)}"]
        if variant.e_out is not None:
            facts.append(f"{e_out_name(analysis)} = {number(variant.e_out)}")
        _entitle(plot, ["   ".join(facts[first:]) for first in range(len(facts))])
        columns += [(f"{basis} fit x", x.tolist()), (f"{basis} fit", values.tolist())]
    chart.hint(_caption(scene.orders) if is_polynomial else tr("The same penalty favours other curves in each basis."))
    chart.numbers = lambda: list(columns)


def _entitle(plot: Plot, titles: list[str]) -> None:
    """Give the plot the first of these ever shorter titles that fits over it."""
    room = plot.rect.width + TITLE_OVERHANG
    plot.title = next((title for title in titles if plot.typesetter.width(title, theme.SMALL) <= room), titles[-1])


def _caption(orders: tuple[int, ...]) -> str:
    if orders[-1] < 2:
        return tr("Up to order 1 the two bases are the same.")
    if any(q >= 2 and q - 2 not in orders for q in orders):  # L_q is made of the powers q, q − 2, q − 4…
        return tr("With only these terms the two bases draw different curves. Keep all terms to compare them.")
    return tr("High powers are tiny on most of [−1, 1] and look alike, so they need large, costly weights.")


def _draw_functions(chart: Chart, cell: Rect, basis: str, functions: Family) -> list[Column]:
    symbol, orders = functions.symbol, functions.orders
    title = f"{tr(functions.title)}: ${symbol % 'q'}$"
    plot = chart.plot(Axis("$x$", (-1, 1), pad=0.02), Axis("", (-1, 1)), cell, title)
    _entitle(plot, [title, f"${symbol % 'q'}$"])
    values = functions.features(_X).T
    stressed = -1 if chart.lit is None else chart.lit
    plot.still.append(Line(family(_X, values), Pen("muted", 1.0, opacity=0.45), "functions", Role.CONTEXT))
    ink = "text" if chart.lit is None else "hand"
    plot.still.append(Line(xy(_X, values[stressed]), Pen(ink, 2.2), "last-function", Role.RESULT))
    named = len(_X) // 2 if functions.is_nested else int(values[stressed].argmax())
    plot.label(f"${symbol % orders[stressed]}$", (_X[named], values[stressed, named]), ink, (0, -1), id="last-function")
    return [(f"{basis} {q}", curve.tolist()) for q, curve in zip(orders, values, strict=True)]


def _draw_gram(chart: Chart, cell: Rect, basis: str, functions: Family) -> list[Column]:
    (matrix, condition), orders = gram(functions), functions.orders
    side = min(cell.width - 50, cell.height - 56)
    cell = Rect(cell.left + (cell.width - side - 50) / 2, cell.top, side + 50, side + 56)
    names, last = tuple(map(str, orders)), len(orders) - 1
    axis = Axis(tr("Gram matrix $E[𝐳𝐳^T]$"), (-0.5, last + 0.5), pad=0.0, names=names, steady=False)
    title = tr("condition number {value}", value=number(condition, 2))
    plot = chart.plot(axis, axis._replace(label="", names=names[::-1]), cell, title, "table")
    _entitle(plot, [title, tr("cond. {value}", value=number(condition, 2))])
    shades = np.ceil(np.sqrt(np.abs(matrix)) * _SHADES - 1e-9)
    for shade in np.unique(shades[shades > 0]):
        rows, across = np.nonzero(shades == shade)
        middles = xy(across.astype(float), last - rows.astype(float))
        squares = np.hstack([middles - 0.47, middles + 0.47]).reshape(-1, 2)
        role = Role.RESULT if shade >= _SHADES / 2 else Role.CONTEXT  # outlines of the faint cells would crowd it
        plot.still.append(Bars(squares, Wash("text", shade / _SHADES), "gram", role))
    return [(f"{basis} Gram {q}", column.tolist()) for q, column in zip(orders, matrix.T, strict=True)]


PANEL = Panel(later("Two bases"), draw, ("show_target",), is_wide=True, height=2.0, needs=(needs.single_input,))
