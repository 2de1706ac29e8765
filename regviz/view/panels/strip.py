"""Fits at four values of λ, from none to too much."""

from functools import partial

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis, trusted
from regviz.model.curves import strip_lambdas
from regviz.model.edits import changed
from regviz.model.scene import Scene
from regviz.view import theme
from regviz.view.markup import number
from regviz.view.plot.chart import Chart, Column
from regviz.view.plot.data_space import data_plot
from regviz.view.plot.marks import Handle, Line, xy
from regviz.view.plot.names import e_out_name


def _choose(lam: float, analysis: Analysis, *_: object) -> Scene:
    return changed(analysis, lam=lam)


def draw(analysis: Analysis, chart: Chart) -> None:
    scene, stage = analysis.scene, analysis.stage
    lambdas = stage.keep((analysis.path, "strip"), lambda: strip_lambdas(analysis))
    columns: list[Column] = []
    for lam, cell in zip(lambdas, chart.tiles(len(lambdas)), strict=True):
        plot, x = data_plot(analysis, chart, cell, f"$λ$ = {number(lam)}", with_y_label=cell.left < 20)
        corner = sum(plot.seen[:2]) / 2, plot.seen[3]
        try:
            fit = trusted(stage.keep((analysis.path, lam), partial(analysis.path.checked_at, lam=lam)))
        except Unavailable:
            plot.label(tr("lost to rounding"), corner, "muted", (0, -1), theme.SMALL)
            continue
        values = analysis.curves(fit.w, x)
        plot.still.append(Line(xy(x, values), theme.fit_pen(scene.penalty if lam else "e_in")))
        e_out = stage.e_out(fit.w)
        error = (
            f"$E_{{in}}$ = {number(fit.e_in)}" if e_out is None else f"{e_out_name(analysis)} = {number(float(e_out))}"
        )
        plot.label(error, corner, "text", (0, -1), theme.SMALL + 1)
        plot.handles.append(Handle(xy([], []), partial(_choose, lam), "", takes_clicks=True))
        columns += [("x", x.tolist())] * (not columns) + [(f"lambda = {lam:g}", values.tolist())]
    chart.status = tr("From overfitting to underfitting.")
    chart.numbers = lambda: columns
