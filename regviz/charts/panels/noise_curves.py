"""This panel shows expected E_out against λ, for more stochastic noise and for more deterministic noise.

Or it follows the noise slider, with the scene's own curve among those at other levels, and the best λ against σ².
"""

import numpy as np

from regviz.charts import needs
from regviz.charts.axes import Axis
from regviz.charts.chart import Chart, Column, Plot
from regviz.charts.marks import Dots, Line, Role, xy
from regviz.charts.panel import Panel
from regviz.charts.plots import noise_levels
from regviz.charts.plots.pointers import mark_on_graph
from regviz.charts.plots.strength_axis import add_cursor
from regviz.charts.style.markup import number
from regviz.charts.style.theme import SMALL, Dash, Marker, Pen
from regviz.errors import Unavailable
from regviz.language import later, tr
from regviz.model.analysis import Analysis
from regviz.model.penalties.l2 import L2
from regviz.model.scene import Scene
from regviz.model.studies.noise import NoiseCurve, noise_figures

_DASHES: tuple[Dash, ...] = ("dotted", "dashed", "solid")


def _own_curves_apply(scene: Scene) -> None:
    """Refuse a scene whose own curves cannot be drawn. The lecture's need nothing, because they follow no setting."""
    if scene.noise_curves == "lecture":
        return
    needs.known_target(scene)
    needs.path_in_lambda(scene)
    if scene.noise_curves == "slider":
        if not scene.regularizer.is_quadratic:
            raise Unavailable(tr("Only L2's average is known at every noise level at once. Choose L2 for this view."))
    elif scene.inputs > 1:
        raise Unavailable(tr("These curves vary the degree of a target of one input. The lecture's still apply."))


def draw(analysis: Analysis, chart: Chart) -> None:
    if analysis.scene.noise_curves == "slider":
        noise_levels.draw(analysis, chart)
        return
    scene, job = analysis.scene, noise_figures(analysis)
    progress = analysis.worker.progress(job)
    curves, chart.fraction = progress.result, progress.fraction
    is_lecture = scene.noise_curves == "lecture"
    x = Axis("$λ$", (job.lambdas[not is_lecture], job.lambdas[-1]), log=not is_lecture, pad=0.01, steady=False)
    top = 1.0 if is_lecture else 1.7 * max(float(curve.e_out.min()) for curve in curves)
    y = Axis(tr("expected $E_{out}$"), (0, top), pad=0.03)
    names = [f"$σ^2$ = {number(curve.case.noise)}" for curve in curves[:3]]
    names += [f"$Q_f$ = {curve.case.target.degree}" for curve in curves[3:]]
    titles = tr("Stochastic noise"), tr("Deterministic noise")
    for start, title, ink, cell in zip((0, 3), titles, ("truth", "bias"), chart.tiles(2), strict=True):
        plot = chart.plot(x, y, cell, title)
        for curve, name, dash in zip(curves[start:], names[start:], _DASHES, strict=False):
            _draw_curve(plot, curve, name, Pen(ink, 2.2, dash), f"{dash}-curve")
        if not is_lecture:
            add_cursor(plot, analysis.fit.lam)
    recipe = job.recipe
    degree, penalty = (recipe.basis.orders[-1], L2) if is_lecture else (scene.degree, analysis.penalty)
    chart.penalties = (penalty,)
    settings = f"$N$ = {recipe.n}, $Q$ = {degree}, {penalty.symbol}"
    whose = tr("The lecture's settings") if is_lecture else tr("Your settings")
    chart.status = f"{whose}: {settings} · " + tr("mean of {count:,} data sets", count=job.trials)

    def numbers() -> list[Column]:
        padded = (np.r_[[np.nan] * (len(job.lambdas) - len(curve.e_out)), curve.e_out] for curve in curves)
        return [
            ("lambda", list(job.lambdas)),
            *((chart.typesetter.plain(n), e.tolist()) for n, e in zip(names, padded, strict=True)),
        ]

    chart.numbers = numbers


def _draw_curve(plot: Plot, curve: NoiseCurve, name: str, pen: Pen, id: str) -> None:
    points = xy(curve.lambdas, curve.e_out)
    plot.still.append(Line(points, pen, id, Role.RESULT))
    best, _ = mark_on_graph(plot, Dots(points[[curve.best]], Marker(pen.ink, 4.5), id, Role.RESULT))
    plot.obstacles.append(points)
    text = tr("{name}: best $λ$ = {lam}", name=name, lam=number(curve.lambdas[curve.best]))
    anchor = best if curve.best or plot.x.log else points[len(points) // 2]  # a corner has no room for the words
    plot.label(text, anchor, pen.ink, (1, -1) if curve.best else (1, 1) if plot.x.log else (0, -1), SMALL + 1, id=id)


PANEL = Panel(later("Noise and the best λ"), draw, ("noise_curves",), is_wide=True, needs=(_own_curves_apply,))
