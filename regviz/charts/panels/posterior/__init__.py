"""This panel shows prior × likelihood ∝ posterior, as three shaded planes on the same axes."""

from contextlib import suppress

import numpy as np

from regviz.charts import needs
from regviz.charts.axes import Axis
from regviz.charts.chart import Chart, Column, Plot
from regviz.charts.company import Overlay
from regviz.charts.marks import Area, Arrows, Dots, KeyEntry, Role
from regviz.charts.names import axis_columns, axis_names
from regviz.charts.panel import Panel
from regviz.charts.panels.posterior.shading import add_lens, outlined, shaded
from regviz.charts.plots.contours import draw_axes
from regviz.charts.plots.pointers import mark_point
from regviz.charts.shortening import fit_titles
from regviz.charts.style import theme
from regviz.charts.style.markup import number
from regviz.charts.style.theme import TITLE, Marker, Pen, Wash
from regviz.errors import Unavailable
from regviz.language import later, tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array, Box
from regviz.model.geometry.landscape import corners
from regviz.model.geometry.space import target_weights
from regviz.model.studies.posterior import Beliefs, prior_width
from regviz.model.studies.posterior.planes import DEVIATIONS, Planes
from regviz.model.studies.trail_frame import trail_box

_MEAN = Marker("text", 5.6, "diamond", hollow=True)
_ROOM = 0.55  # around the solutions, for the spread
_NOISE_ROOM = 0.35  # the most that the frame grows to follow w_LIN as the noise changes
_NAMED = 26.0  # pixels: a shorter arrow for τ is left out


def draw(analysis: Analysis, chart: Chart) -> None:
    beliefs = Beliefs(analysis)
    planes, ink = Planes(analysis, beliefs), beliefs.penalty.ink
    chart.explain(_explanation(analysis, planes))
    chart.status = _status(analysis, beliefs)
    peak = KeyEntry("$𝐰_{LIN}$" if planes.landscape.is_whole else tr("likelihood's peak"), theme.LEAST_SQUARES, "w-lin")
    is_gaussian = beliefs.penalty.l1_share == 0
    mode = KeyEntry(tr("mode = mean = $𝐰_{REG}$") if is_gaussian else tr("mode = $𝐰_{REG}$"), Marker(ink, 4.2), "mode")
    mean = KeyEntry(tr("mean"), _MEAN, "mean")
    has_target = planes.landscape.is_whole and target_weights(analysis) is not None
    target = KeyEntry(tr("target"), theme.TARGET_WEIGHTS, "target")
    chart.key(peak, mode, *[mean] * (not is_gaussian), *[target] * has_target)
    titles = _prior_name(beliefs), tr("× likelihood"), tr("∝ posterior")
    prior, likelihood, posterior = _plots(analysis, chart, planes, titles)

    shapes = {"prior": planes.prior(prior.box), "likelihood": planes.likelihood(prior.box)}
    _draw_prior(prior, shapes["prior"], beliefs, planes)
    is_exact = analysis.noise_variance == 0  # then no lens could show a width
    layer = likelihood.still if planes.landscape.is_whole else likelihood.marks
    layer[:0] = shaded(shapes["likelihood"], "e_in", "likelihood")
    if not planes.landscape.is_singular:
        _draw_summits(likelihood, [(peak, planes.landscape.minimum)], [] if is_exact else shapes["likelihood"], "e_in")
    try:
        shapes["posterior"] = planes.posterior(prior.box)
    except Unavailable as reason:
        chart.status = str(reason)
        _note(posterior, tr("no posterior"))
    else:
        factors = [*outlined(shapes["prior"], ink, "prior"), *outlined(shapes["likelihood"], "e_in", "likelihood")]
        posterior.marks[:0] = [*factors, *shaded(shapes["posterior"], ink, "posterior")]
        _draw_references(analysis, posterior, planes)
        if analysis.scene.prior_width is not None:  # λ is then the result
            left, _, _, top = posterior.seen
            posterior.note(f"$λ$ = {number(analysis.fit.lam)}", (left, top), ink, (1, -1), TITLE + 1, id="lambda")
        average = planes.mean
        summits = [*([] if average is None else [(mean, average)]), (mode, planes.mode)]
        _draw_summits(posterior, summits, [] if is_exact else shapes["posterior"], ink)
        shapes |= {"mode": [planes.mode[None]], "mean": [summits[0][1][None]]}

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


def _explanation(analysis: Analysis, planes: Planes) -> str:
    """Return how to read the picture. It has no numbers that slide, because it is part of the backdrop."""
    parts = [tr("Deeper colour is more probable.")]
    if analysis.scene.prior_width is not None:
        formulas: dict[float | None, str] = {0.0: "$λ = σ^2/τ^2$", 1.0: "$λ = 2σ^2/τ$"}
        rule = formulas.get(analysis.penalty.l1_share, "$λ$")
        parts.append(tr("With $τ$ held, {rule} grows with the noise.", rule=rule))
    if not planes.landscape.is_whole:
        parts.append(tr("A slice of {size} weights: the others are held at their optimum.", size=analysis.scene.size))
    return " ".join(parts)


def _status(analysis: Analysis, beliefs: Beliefs) -> str:
    """Return the strength that is held and the noise, and then the strength that follows from them."""
    if beliefs.is_noiseless:
        return tr("With no noise, a fixed $λ$ leaves the prior no width, and all three shrink to points. Raise $σ^2$.")
    if analysis.noise_variance == 0:
        return tr("With no noise the points are certain, and the prior decides only what they leave open.")
    noise = f"$σ^2$ = {number(beliefs.noise)}"
    if analysis.scene.imported:
        noise = tr("$σ^2$ ≈ {noise}, estimated by least squares", noise=number(beliefs.noise))
    width = tr("prior width {width}", width=f"$τ$ = {number(prior_width(analysis))}")
    parts = [f"$λ$ = {number(beliefs.lam)}", noise, width]
    return " · ".join(parts if analysis.scene.prior_width is None else parts[::-1])


def _frame(planes: Planes) -> Box:
    """Return a box that holds the solutions from end to end of the noise slider, with 0 well inside it."""
    analysis, landscape = planes.sliced, planes.landscape
    low, high = np.reshape(trail_box(analysis, landscape, 0.0), (2, 2)).T
    if landscape.is_whole and not analysis.scene.imported:
        with suppress(Unavailable):
            ends = [analysis.variant(noise=noise).unregularized.w for noise in (0.0, analysis.noise_limit)]
            size = _NOISE_ROOM * float((high - low).max())
            peaks = landscape.locate(np.array(ends)).clip(low - size, high + size)
            low, high = np.minimum(low, peaks.min(axis=0)), np.maximum(high, peaks.max(axis=0))
    spare = _ROOM * (float((high - low).max()) or 1.0)
    (left, bottom), (right, top) = (low - spare).tolist(), (high + spare).tolist()
    return left, right, bottom, top


def _plots(analysis: Analysis, chart: Chart, planes: Planes, titles: tuple[str, ...]) -> list[Plot]:
    """Return the three plots. They share one camera, so a pan or a zoom moves them all."""
    names, (x, y) = axis_names(analysis, planes.landscape), planes.mode.tolist()
    across, up = Axis(names[0], subject=(x, x), pad=0.0), Axis(names[1], subject=(y, y), pad=0.0)
    if not chart.is_held(across, up):
        home = _frame(planes)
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


def _draw_prior(plot: Plot, regions: list[Array], beliefs: Beliefs, planes: Planes) -> None:
    ink, gamma = beliefs.penalty.ink, planes.landscape.gamma
    plot.marks[:0] = shaded(regions, ink, "prior")
    if planes.is_flat:
        plot.marks.insert(0, Area(corners(plot.box), Wash(ink, 0.25), "prior", Role.CONTEXT))
        _note(plot, tr("flat: every $𝐰$ is equally likely"))
    elif not gamma.all():
        _note(plot, tr("flat along the free weight"))
    else:
        _draw_summits(plot, [(KeyEntry("0", Marker(ink, 2.4), "prior"), np.zeros(2))], regions, ink)
        ends = np.array([(0.0, 0.0), (beliefs.width_at(beliefs.lam), 0.0)])
        if gamma[0] == 1 and ends[1, 0] > _NAMED * plot.pixel and plot.shows(ends[1]):
            plot.marks.append(Arrows(ends, Pen("text", 1.4), "prior-width", Role.CONTEXT))
            plot.label("$τ$", ends.mean(axis=0), "text", (0, 1), id="prior-width")


def _draw_summits(plot: Plot, summits: list[tuple[KeyEntry, Array]], regions: list[Array], ink: str) -> None:
    """Draw a density's marked points, of which the last is its peak, with a lens if they would hide its regions.

    The key names them, because a label would cover the shading. A pointer at the edge is labelled.
    """
    dots = []
    for entry, point in summits:
        name, marker, id = entry.text, entry.style, entry.id
        assert isinstance(marker, Marker)
        role = Role.RESULT if id == "mode" else Role.CONTEXT
        if plot.shows(point):
            dots.append(Dots(point[None], marker, id, role))
        elif id == "mode":
            mark_point(plot, point, marker, "$𝐰_{REG}$", (1, 1), id="w-reg", role=role)
        else:
            mark_point(plot, point, marker, name, (1, 1), id=id, role=role)
    plot.marks += dots
    if regions and plot.shows(centre := summits[-1][1]):
        add_lens(plot, centre, regions, ink, dots)


def _note(plot: Plot, text: str) -> None:
    plot.note(text, plot.top_middle, "text", (0, -1), id="note")


def _draw_references(analysis: Analysis, plot: Plot, planes: Planes) -> None:
    """Draw the target's weights, and the likelihood's peak that the prior pulls the mode away from."""
    landscape = planes.landscape
    if not landscape.is_whole:
        return
    if not landscape.is_singular:
        plot.marks.append(Dots(landscape.minimum[None], theme.LEAST_SQUARES, "w-lin", Role.CONTEXT))
    if (star := target_weights(analysis)) is not None:
        plot.marks.append(Dots(landscape.locate(star)[None], theme.TARGET_WEIGHTS, "target", Role.CONTEXT))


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
