"""This panel shows weight space: the constraint region, the contours of E_in and the arrows, for one penalty."""

import math
from contextlib import suppress
from functools import partial

import numpy as np

from regviz.charts import needs
from regviz.charts.axes import Axis
from regviz.charts.chart import Chart, Column, Plot
from regviz.charts.marks import Dots, KeyEntry, Line, Role
from regviz.charts.names import axis_columns, axis_names, others_norm
from regviz.charts.panel import SPACE_SETTINGS, Panel
from regviz.charts.panels.plane import arrows, cloud, ground, handles, regions, wording
from regviz.charts.plots.pointers import mark_point
from regviz.charts.plots.strength_axis import no_solution_note
from regviz.charts.shortening import fit_titles
from regviz.charts.style import theme
from regviz.charts.style.markup import number
from regviz.charts.style.theme import HAIRLINE, Marker, Pen
from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.fitting.penalty import Penalty
from regviz.model.geometry.landscape import NO_POINTS, Relief
from regviz.model.geometry.space import WeightSpace, target_weights
from regviz.model.penalties import PENALTIES
from regviz.model.penalties.l1 import L1
from regviz.model.scene import Scene
from regviz.model.studies.framing import diamond_box, home_box, subject_box
from regviz.model.studies.paths import has_no_solution, nearly_unregularized, sweep

_CONTOUR_KEY = KeyEntry("$E_{in}$", theme.TANGENT_CONTOUR, "tangent-contour")


def draw(name: str, analysis: Analysis, chart: Chart) -> None:
    penalty = analysis.scene.penalty_named(name)
    if has_no_solution(analysis):
        _draw_without_a_solution(analysis, chart, penalty)
        return
    scene, space = analysis.scene, WeightSpace(analysis, penalty)
    landscape = space.landscape
    star = target_weights(analysis) if landscape.is_whole else None
    has_cloud = scene.show_cloud and analysis.prepared.target is not None
    wording.describe(analysis, chart, penalty, space, f" · {cloud.summary(200, 1.0)}" if has_cloud else "")
    keys = [_CONTOUR_KEY, *regions.keys(penalty, space)]
    if star is not None:
        keys.append(KeyEntry(tr("target"), theme.TARGET_WEIGHTS, "target"))
    chart.key(*keys, *(cloud.keys(penalty) if has_cloud else []))
    plot = _framed_plot(analysis, chart, penalty, space)

    relief = landscape.relief(plot.box, analysis.worker, chart.viewports[0].warm_starts)
    ground.draw(analysis, plot, space, relief, chart.lit)
    regions.draw(plot, space, penalty, not penalty.is_quadratic and penalty.is_convex and scene.show_basins)
    ground.draw_trail(analysis, plot, penalty, space, chart.motion == "hold")
    if has_cloud:
        chart.status += f" · {cloud.draw(analysis, plot, penalty, space)}"
    tangent = NO_POINTS
    if space.is_active:
        tangent = relief.level_set(landscape.height_of(space.fit.w), (space.optimum, space.downhill))[0]
    plot.marks.append(Line(tangent, theme.TANGENT_CONTOUR, "tangent-contour", Role.CONTEXT))
    minor_labels, plot.labels = plot.labels, []
    _draw_solutions(analysis, plot, space, penalty, relief, chart)
    if star is not None:
        plot.marks.append(Dots(landscape.locate(star)[None], theme.TARGET_WEIGHTS, "target", Role.CONTEXT))
    if chart.pointed is not None:
        _draw_pointed(plot, space, chart.pointed)
    plot.labels += minor_labels
    handles.add(analysis, plot, space, penalty)
    plot.hypothesis_at = landscape.weights_at

    def numbers() -> list[Column]:
        shapes = {
            "w_REG": space.optimum[None],
            "centre": NO_POINTS if landscape.minimum is None else landscape.minimum[None],
            "descent": space.downhill[None],
            "normal": space.region.normals(space.optimum),
            "vertex": space.region.vertices,
            "boundary": space.region.outline(plot.box),
            "tangent contour": tangent,
        }
        points = np.vstack(list(shapes.values()))
        kinds = [name for name, shape in shapes.items() for _ in shape]
        return [("shape", kinds), *zip(axis_columns(analysis, landscape), points.T.tolist(), strict=True)]

    chart.numbers = numbers


def _draw_without_a_solution(analysis: Analysis, chart: Chart, penalty: Penalty) -> None:
    """Draw λ = 0 on separable points. The ground stays as it is for any other λ, and the trail leads out of view."""
    near = nearly_unregularized(analysis)
    space = WeightSpace(near, penalty)
    if not space.landscape.is_whole:
        raise Unavailable(analysis.attempt.failure)
    wording.describe(near, chart, penalty, space, "")
    chart.status = no_solution_note()
    chart.key(_CONTOUR_KEY, *regions.keys(penalty, space))
    plot = _framed_plot(near, chart, penalty, space, follows=False)
    relief = space.landscape.relief(plot.box, analysis.worker, chart.viewports[0].warm_starts)
    ground.draw(near, plot, space, relief, chart.lit)
    ground.draw_trail(near, plot, penalty, space)
    _point_to_infinity(near, plot, penalty, space)
    trail = space.landscape.locate(sweep(near, penalty).weights)
    chart.numbers = lambda: list(zip(axis_columns(near, space.landscape), trail.T.tolist(), strict=True))


def _point_to_infinity(
    analysis: Analysis, plot: Plot, penalty: Penalty, space: WeightSpace, is_hurried: bool = False
) -> None:
    with suppress(Unavailable):
        farthest = space.landscape.locate(sweep(analysis, penalty, is_hurried).weights[0])
        text = tr("$𝐰_{LIN}$ runs off to infinity")
        mark_point(plot, farthest * 1e6, theme.LEAST_SQUARES, text, farthest, id="w-lin", role=Role.CONTEXT)


def _framed_plot(analysis: Analysis, chart: Chart, penalty: Penalty, space: WeightSpace, follows: bool = True) -> Plot:
    """Return a plot with the axes that all the regions on show share. It `follows` solutions that leave them."""
    landscape = space.landscape
    across, up = axis_names(analysis, landscape)
    x, y = Axis(across, pad=0.13), Axis(up, pad=0.07, floor=0.0 if landscape.is_half else -math.inf)
    if not chart.is_held(x, y):
        compared = {penalty, *chart.company.regions} if follows else set()
        home = (diamond_box if L1 in chart.company.regions else home_box)(analysis, landscape)
        subject = subject_box(analysis, landscape, compared)
        x, y = x._replace(span=home[:2], subject=subject[:2]), y._replace(span=home[2:], subject=subject[2:])
    plot = chart.plot(x, y, kind="plane")
    if landscape.is_half:  # only now, because axes that are named differently would not share their view
        plot.y = plot.y._replace(label=others_norm(analysis, penalty) or up)
    fit_titles(plot)
    return plot


def _draw_solutions(
    analysis: Analysis, plot: Plot, space: WeightSpace, penalty: Penalty, relief: Relief, chart: Chart
) -> None:
    quiver = arrows.Quiver(plot, penalty.ink, analysis, space.landscape, chart.layout.is_figure)
    probe = space.probe if space.is_probe_apart else None
    if probe is None:
        quiver.at_optimum(space)
    else:
        height = space.landscape.height_of(space.landscape.weights_at(probe))
        through = relief.level_set(height, (probe, space.descent_at(probe)))[0]
        plot.marks.append(Line(through, Pen("hand", HAIRLINE, opacity=0.8), "hand-lines", Role.CONTEXT))
        quiver.at_probe(space, probe)
    on_arrows, plot.labels = plot.labels, []
    (across, up), minimum = arrows.heading(space).tolist(), space.landscape.minimum
    is_least_squares = space.fit.lam == 0
    if minimum is not None and not is_least_squares and (name := wording.minimum_name(space)):
        away = "" if plot.shows(minimum) else tr("{name} at {place}", name=name, place=wording.place(space, minimum))
        outward = minimum if any(minimum.tolist()) else (1, 1)
        mark_point(plot, minimum, theme.LEAST_SQUARES, name, outward, away, id="w-lin", role=Role.CONTEXT)
    elif space.landscape.is_whole and space.problem.is_separable:
        _point_to_infinity(analysis, plot, penalty, space, chart.motion == "hold")
    on_minimum, plot.labels = plot.labels, []
    name = "$𝐰_{REG} = 𝐰_{LIN}$" if is_least_squares else "$𝐰_{REG}$"
    aside = (-up, across) if across >= 0 else (up, -across)  # off the line of the two arrows
    away = ""
    if not plot.shows(space.optimum):
        away = tr("{name} is off the view, at {place}", name=name, place=wording.place(space, space.optimum))
    side = aside if any(aside) else (1, 1)
    mark_point(plot, space.optimum, Marker(penalty.ink, 5.5), name, side, away, id="w-reg", role=Role.RESULT)
    if space.is_active and space.region.budget > 0 and penalty.is_sparse and len(space.zeros) == 1:
        text = f"{wording.weight_words(analysis, space.zeros[0])} = 0"
        plot.label(text, space.optimum, penalty.ink, (-side[0], -side[1]), optional=True, id="zero", role=Role.HINT)
    if probe is not None:
        mark_point(plot, probe, Marker("hand", 5.5), "$𝐰$", -probe, id="w", role=Role.CONTEXT)
    plot.labels += on_minimum + on_arrows


def _draw_pointed(plot: Plot, space: WeightSpace, w: Array) -> None:
    point = space.landscape.locate(w)
    plot.marks.append(Dots(point[None], Marker("hand", 4.0, hollow=True), "pointed-at", Role.CONTEXT))
    plot.label("$E_{in}$ = " + number(space.problem.e_in(w)), point, "hand", (1, 1), theme.SMALL + 1, id="pointed-at")


def panel_for(name: str) -> Panel:
    """Return the picture of weight space for the penalty of this name."""

    def loss_takes_it(scene: Scene) -> None:
        scene.error_measure.check_penalty(scene.penalty_named(name))

    kind = PENALTIES[name]
    reads = [*SPACE_SETTINGS, "show_field", "show_trail", "show_cloud", "show_terms"]
    if not kind.is_quadratic:
        reads.append("show_basins")
    return Panel(
        kind.region_title or kind.title,
        partial(draw, name),
        tuple(reads),
        height=1.35,
        aspect=1.0,
        needs=(needs.path_in_lambda, loss_takes_it, needs.two_weights),
    )
