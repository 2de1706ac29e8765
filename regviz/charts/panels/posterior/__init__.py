"""This panel shows prior × likelihood ∝ posterior, as three shaded planes on the same axes."""

import numpy as np

from regviz.charts import needs
from regviz.charts.axes import Axis
from regviz.charts.chart import Chart, Column, Plot
from regviz.charts.company import Overlay
from regviz.charts.marks import Area, Dots, KeyEntry, Line, Mark, Role
from regviz.charts.names import axis_columns, axis_names
from regviz.charts.panel import Panel
from regviz.charts.plots.contours import draw_axes
from regviz.charts.plots.pointers import mark_point
from regviz.charts.shortening import fit_titles
from regviz.charts.style import theme
from regviz.charts.style.markup import number
from regviz.charts.style.theme import HAIRLINE, Marker, Pen, Wash
from regviz.errors import Unavailable
from regviz.language import later, tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.geometry.landscape import corners
from regviz.model.geometry.space import target_weights
from regviz.model.studies.posterior import Beliefs
from regviz.model.studies.posterior.planes import DEVIATIONS, Planes
from regviz.model.studies.trail_frame import trail_box

_MEAN = Marker("text", 3.8, "diamond", hollow=True)
_ROOM = 0.6  # around the solutions, for the spread


def draw(analysis: Analysis, chart: Chart) -> None:
    beliefs = Beliefs(analysis)
    planes, ink = Planes(analysis, beliefs), beliefs.penalty.ink
    if not planes.landscape.is_whole:
        chart.explain(tr("A slice of {size} weights: the others are held at their optimum.", size=analysis.scene.size))
    chart.status = _status(analysis, beliefs)
    peak = "$𝐰_{LIN}$" if planes.landscape.is_whole else tr("likelihood's peak")
    peak_key, mode = KeyEntry(peak, theme.LEAST_SQUARES, "w-lin"), Marker(ink, 4.5)
    if beliefs.penalty.l1_share == 0:
        chart.key(peak_key, KeyEntry(tr("mode = mean = $𝐰_{REG}$"), mode, "mode"))
    else:
        chart.key(peak_key, KeyEntry(tr("mode = $𝐰_{REG}$"), mode, "mode"), KeyEntry(tr("mean"), _MEAN, "mean"))
    titles = _prior_name(beliefs), tr("× likelihood"), tr("∝ posterior")
    prior, likelihood, posterior = _plots(analysis, chart, planes, titles)

    shapes = {"prior": planes.prior(prior.box), "likelihood": planes.likelihood(prior.box)}
    _shade(prior, "prior", shapes["prior"], ink)
    if planes.is_flat:
        prior.marks.insert(0, Area(corners(prior.box), Wash(ink, 0.1), "prior", Role.CONTEXT))
        _note(prior, tr("flat: every $𝐰$ is equally likely"))
    elif not planes.landscape.gamma.all():
        _note(prior, tr("flat along the free weight"))
    else:
        prior.marks.append(Dots(np.zeros((1, 2)), Marker(ink, 2.4), "prior", Role.CONTEXT))
    _shade(
        likelihood, "likelihood", shapes["likelihood"], "e_in", likelihood.still if planes.landscape.is_whole else None
    )
    if not planes.landscape.is_singular:
        _mark(likelihood, planes.landscape.minimum, theme.LEAST_SQUARES, peak, "w-lin", Role.CONTEXT)
    try:
        shapes["posterior"] = planes.posterior(prior.box)
    except Unavailable as reason:
        chart.status = str(reason)
        _note(posterior, tr("no posterior"))
    else:
        _shade(posterior, "posterior", shapes["posterior"], ink)
        shapes |= _draw_summaries(analysis, posterior, planes, ink)

    def numbers() -> list[Column]:
        rows = [
            (kind, count, *point)
            for kind, polygons in shapes.items()
            for count, polygon in zip(DEVIATIONS.tolist() if len(polygons) > 1 else [0.0], polygons, strict=False)
            for point in polygon.tolist()
        ]
        headings = "shape", "deviations", *axis_columns(analysis, planes.landscape)
        return list(zip(headings, map(list, zip(*rows, strict=True)), strict=False))

    chart.numbers = numbers


def _prior_name(beliefs: Beliefs) -> str:
    names = {0.0: tr("Gaussian prior"), 1.0: tr("Laplace prior"), None: tr("prior")}
    return names.get(beliefs.penalty.l1_share, names[None])


def _status(analysis: Analysis, beliefs: Beliefs) -> str:
    if beliefs.is_noiseless:
        return tr("With no noise, a fixed $λ$ leaves the prior no width, and all three shrink to points. Raise $σ^2$.")
    noise = f"$σ^2$ = {number(analysis.noise_variance)}"
    if analysis.scene.imported:
        noise = tr("$σ^2$ ≈ {noise}, estimated by least squares", noise=number(beliefs.noise))
    formula = {0.0: "τ = σ/√λ", 1.0: "τ = 2σ^2/λ", None: "τ"}
    width = f"${formula.get(beliefs.penalty.l1_share, 'τ')}$ = {number(beliefs.width_at(beliefs.lam))}"
    return f"$λ$ = {number(analysis.fit.lam)} · {noise} · " + tr("prior width {width}", width=width)


def _plots(analysis: Analysis, chart: Chart, planes: Planes, titles: tuple[str, ...]) -> list[Plot]:
    """Return the three plots. They share one camera, so a pan or a zoom moves them all."""
    names, (x, y) = axis_names(analysis, planes.landscape), planes.mode.tolist()
    across, up = Axis(names[0], subject=(x, x), pad=0.0), Axis(names[1], subject=(y, y), pad=0.0)
    if not chart.is_held(across, up):
        home = trail_box(planes.sliced, planes.landscape, _ROOM)
        across, up = across._replace(span=home[:2]), up._replace(span=home[2:])
    plots = []
    for place, (cell, title) in enumerate(zip(chart.tiles(3), titles, strict=True)):
        chart.viewports[place] = chart.viewports[0]
        plots.append(plot := chart.plot(across, up, cell, title, "plane"))
        fit_titles(plot)
        draw_axes(plot, planes.landscape)
        plot.hypothesis_at = planes.landscape.weights_at
        if chart.pointed is not None:
            point = planes.landscape.locate(chart.pointed)
            plot.marks.append(Dots(point[None], Marker("hand", 4.0, hollow=True), "pointed-at", Role.CONTEXT))
    return plots


def _shade(plot: Plot, id: str, polygons: list[Array], ink: str, layer: list[Mark] | None = None) -> None:
    """Draw layers that add up, so that the shade deepens with the density. The line at two deviations is bolder."""
    marks: list[Mark] = [
        Area(polygon, Wash(ink, 0.03 + 0.022 * rank), id, Role.CONTEXT) for rank, polygon in enumerate(polygons)
    ]
    for count, polygon in zip(DEVIATIONS.tolist(), polygons, strict=False):
        if count == 2:
            marks.append(Line(polygon, Pen(ink, 1.0), id, Role.RESULT))
        else:
            marks.append(Line(polygon, Pen(ink, HAIRLINE, opacity=0.4), id, Role.CONTEXT))
    (plot.marks if layer is None else layer)[:0] = marks


def _mark(plot: Plot, point: Array, marker: Marker, name: str, id: str, role: Role) -> None:
    """Draw a point that the key names, because a label would cover the shading. A pointer at the edge is labelled."""
    if plot.shows(point):
        plot.marks.append(Dots(point[None], marker, id, role))
    else:
        mark_point(plot, point, marker, name, (1, 1), id=id, role=role)


def _note(plot: Plot, text: str) -> None:
    plot.note(text, plot.top_middle, "text", (0, -1), id="note")


def _draw_summaries(analysis: Analysis, plot: Plot, planes: Planes, ink: str) -> dict[str, list[Array]]:
    mode, mean = planes.mode, planes.mean
    if planes.landscape.is_whole and (star := target_weights(analysis)) is not None:
        plot.marks.append(Dots(planes.landscape.locate(star)[None], theme.TARGET_WEIGHTS, "target", Role.CONTEXT))
    _mark(plot, mode, Marker(ink, 4.5), "$𝐰_{REG}$", "mode" if plot.shows(mode) else "w-reg", Role.RESULT)
    if mean is not None:
        _mark(plot, mean, _MEAN, tr("mean"), "mean", Role.CONTEXT)
    return {"mode": [mode[None]], "mean": [(mode if mean is None else mean)[None]]}


PANEL = Panel(
    later("Prior, likelihood and posterior"),
    draw,
    ("show_prior", "show_posterior", "show_target", "space", "plane"),
    spaces=("slice",),
    is_wide=True,
    height=1.15,
    needs=(needs.squared_error, needs.path_in_lambda, needs.convex_penalty, needs.gaussian_noise, needs.two_weights),
    overlays=(Overlay.BELIEFS,),
)
