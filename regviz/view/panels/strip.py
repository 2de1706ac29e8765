"""Fits at four values of λ, from none to too much."""

from functools import partial

from regviz.language import later, tr
from regviz.model.analysis import Analysis
from regviz.model.scene import Scene
from regviz.model.scene.edits import changed
from regviz.model.studies.strip import strip_fits
from regviz.view.plot.chart import Chart
from regviz.view.plot.data_space import data_plot
from regviz.view.plot.marks import Handle, Line, xy
from regviz.view.plot.names import e_out_name
from regviz.view.plot.panel import Panel
from regviz.view.style import theme
from regviz.view.style.markup import number


def _choose(lam: float, analysis: Analysis, *_: object) -> Scene:
    return changed(analysis, lam=lam)


def draw(analysis: Analysis, chart: Chart) -> None:
    fits = strip_fits(analysis)
    columns: dict[str, list[float]] = {}
    for (lam, fit, e_out), cell in zip(fits, chart.tiles(len(fits)), strict=True):
        plot, x = data_plot(analysis, chart, cell, f"$λ$ = {number(lam)}", with_y_label=cell.left < 20)
        corner = sum(plot.seen[:2]) / 2, plot.seen[3]
        if fit is None:
            plot.label(tr("lost to rounding"), corner, "muted", (0, -1), theme.SMALL)
            continue
        values = analysis.curves(fit.w, x)
        plot.still.append(Line(xy(x, values), theme.fit_pen(analysis.penalty.ink if lam else "e_in")))
        error = f"$E_{{in}}$ = {number(fit.e_in)}" if e_out is None else f"{e_out_name(analysis)} = {number(e_out)}"
        plot.label(error, corner, "text", (0, -1), theme.SMALL + 1)
        plot.handles.append(Handle(xy([], []), partial(_choose, lam), "", takes_clicks=True))
        columns |= {"x": columns.get("x", x.tolist()), f"lambda = {lam:g}": values.tolist()}
    chart.status = tr("From overfitting to underfitting.")
    chart.numbers = lambda: list(columns.items())


PANEL = Panel(later("Four fits"), draw, ("show_target",), is_wide=True)
