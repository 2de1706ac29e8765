"""This panel shows E_in, the penalty and their sum in three dimensions, drawn with plain lines."""

import math
from collections.abc import Callable

import numpy as np

from regviz.charts import needs
from regviz.charts.axes import Axis
from regviz.charts.chart import Chart, Column, Plot
from regviz.charts.marks import Area, Arrows, Dots, Handle, KeyEntry, Line, Role, guide, joined
from regviz.charts.names import axis_columns, axis_names
from regviz.charts.panel import SPACE_SETTINGS, Panel
from regviz.charts.shortening import fitted
from regviz.charts.style.theme import EM, HAIRLINE, LEAST_SQUARES, Marker, Pen, Wash
from regviz.language import later, tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array, Box
from regviz.model.geometry.bowl import HEIGHT, Bowl, bowl_numbers, bowl_over, floor_box, project, silhouette
from regviz.model.geometry.region import unit
from regviz.model.geometry.space import WeightSpace
from regviz.model.scene import Scene
from regviz.model.studies.framing import home_box, subject_box

_EDGES = np.array([[(0, 1), (3, 2)], [(0, 3), (1, 2)]])  # the floor's corners: two edges run the way of each axis


def _floor(analysis: Analysis, chart: Chart, space: WeightSpace) -> Box:
    """Return the view of weight space that the floor covers. It holds and glides on the next plot's camera."""
    landscape, camera = space.landscape, chart.viewports[len(chart.plots)]
    x, y = (Axis(name, pad=0.0, steady=False) for name in axis_names(analysis, landscape))
    if not chart.is_held(x, y):
        box, (a, b) = floor_box(space, home_box(analysis, landscape)), space.optimum
        if not (box[0] <= a <= box[1] and box[2] <= b <= box[3]):
            box = floor_box(space, subject_box(analysis, landscape, {analysis.penalty}))
        x, y = x._replace(span=box[:2]), y._replace(span=box[2:])
    return camera.follow(x, y, None, chart.motion)


def draw(analysis: Analysis, chart: Chart) -> None:
    scene = analysis.scene
    space = WeightSpace(analysis, analysis.penalty)
    landscape = space.landscape
    surfaces = [
        ("$E_{in}$", Pen("e_in", HAIRLINE, opacity=0.4), 0.07, "e-in", Role.CONTEXT),
        ("$(λ/N)Ω$", Pen("muted", HAIRLINE, opacity=0.35), 0.06, "lambda-n-omega", Role.CONTEXT),
        (tr("their sum $E_{aug}$"), Pen(analysis.penalty.ink, 1.0, opacity=0.85), 0.2, "their-sum-e-aug", Role.RESULT),
    ]
    edge_names = fitted(axis_names(analysis, landscape), chart.typesetter, chart.width / 3, EM)
    if landscape.is_half:  # the full name is too long to stand beside the floor
        chart.explain(edge_names[1])
        edge_names = edge_names[0], "$b$"
    chart.key(*(KeyEntry(name, Pen(pen.ink, 2.0), id) for name, pen, _, id, _ in surfaces))

    def seen(points: Array) -> Array:
        return project(points, scene.bowl_turn, scene.bowl_tilt)

    depth, rise = seen(np.array([[0.0, 0.0, HEIGHT]]))[0, 1], 1.35 * np.sin(np.radians(scene.bowl_tilt))
    across, up = (Axis("", span, pad=0.02, steady=False) for span in ((-1.4, 1.4), (-rise - 0.1, depth + 0.8 * rise)))
    plot = chart.plot(across, up, kind="bare")
    box = _floor(analysis, chart, space)
    bowl = bowl_over(space, landscape.relief(box, analysis.worker, chart.viewports[0].warm_starts))
    floor = seen(bowl.floor[[0, 1, 2, 3, 0]])
    plot.still += [Area(floor, Wash("muted", 0.07), "floor", Role.CONTEXT), guide(floor)]
    axes = seen(bowl.on_floor(np.array([[(box[0], 0), (box[1], 0)], [(0, box[2]), (0, box[3])]])))
    boundary = seen(bowl.on_floor(space.region.outline(box)))
    plot.still.append(guide(joined(axes)))
    plot.marks.append(Area(boundary, Wash(analysis.penalty.ink, 0.13), "region", Role.CONTEXT))

    for mesh, (_, pen, opacity, id, role) in zip((bowl.e_in, bowl.penalty, bowl.e_aug), surfaces, strict=True):
        page = seen(mesh)
        outline = silhouette(page.reshape(-1, 2))
        layer = plot.still if mesh is bowl.e_in and landscape.is_whole else plot.marks
        layer.append(Area(outline, Wash(pen.ink, opacity), id, Role.CONTEXT))
        rings, spokes = page[2::2], page[:, :-1:4].transpose(1, 0, 2)
        layer += [Line(joined(lines), pen, id, Role.CONTEXT) for lines in (rings, spokes)]
        layer.append(Line(outline, Pen(pen.ink, 1.3 if pen.width else 1.0, opacity=pen.opacity + 0.15), id, role))
        plot.obstacles.append(outline)
    optimum = Dots(space.optimum[None], Marker(analysis.penalty.ink, 5.5), "w-reg", Role.RESULT)
    _mark_lowest(plot, bowl, seen, optimum, bowl.e_aug, "$𝐰_{REG}$")
    if landscape.minimum is not None:
        name = "$𝐰_{LIN}$" if landscape.is_whole else tr("slice minimum")
        minimum = Dots(landscape.minimum[None], LEAST_SQUARES, "w-lin", Role.CONTEXT)
        _mark_lowest(plot, bowl, seen, minimum, bowl.e_in, name)
    for index, name in enumerate(edge_names):
        is_lit = index < len(landscape.axes) and landscape.axes[index] == chart.lit
        _name_an_edge(plot, floor[_EDGES[index]], name, "hand" if is_lit else "text")

    def turn(live: Analysis, pointer: Array, press: Array, _: int) -> Scene:
        across, up = (pointer - press) * 60
        tilt = float(np.clip(scene.bowl_tilt - up, 0, 90))
        return live.scene.replace(bowl_turn=(scene.bowl_turn + across + 180) % 360 - 180, bowl_tilt=tilt)

    plot.handles.append(Handle(None, turn, tr("Drag to turn the bowl.")))
    chart.hint(tr("As $λ$ grows, the lowest point of the sum slides toward 0."))
    if not space.region.penalty.is_convex:
        chart.hint(tr("The sum has several dips. As $λ$ grows, the lowest point jumps between them."))
    if not space.fit.has_lambda:
        chart.status = tr("No $λ$ gives this $C$. The lowest point jumps over it at this $λ$.")
    if np.isinf(space.fit.lam):
        chart.status = tr("At $C$ = 0, $λ$ is infinite: the penalty allows only 0.")

    def numbers() -> list[Column]:
        columns = bowl_numbers(space, box)
        names = [*axis_columns(analysis, landscape), *list(columns)[2:]]
        return [(name, values.tolist()) for name, values in zip(names, columns.values(), strict=True)]

    chart.numbers = numbers


def _name_an_edge(plot: Plot, edges: Array, name: str, ink: str) -> None:
    """Write the name outside the nearer of two edges, where no surface rises over the words."""
    near, far = edges[np.argsort(edges[..., 1].sum(axis=1), kind="stable")]
    plot.marks.append(Arrows(near, Pen("muted", 1.0), "floor", Role.CONTEXT))
    plot.note(name, near.mean(axis=0), ink, near[0] - far[0], EM, id="edge")


def _mark_lowest(plot: Plot, bowl: Bowl, seen: Callable[[Array], Array], dot: Dots, mesh: Array, name: str) -> None:
    """Draw a surface's lowest point and its place on the floor or, if that is beyond the floor, an arrow toward it."""
    (point,), marker, id = dot.points, dot.style, dot.id
    lowest, place = mesh[0, 0], (point - bowl.middle) / bowl.half
    drop = seen(np.array([lowest, lowest * (1, 1, 0)]))
    if math.dist(place, lowest[:2]) < 1e-5:
        plot.marks.append(Line(drop, Pen(marker.ink, 1.5, "dotted"), id, Role.RESULT))
        plot.marks.append(Dots(drop[1:], marker._replace(radius=3.5), id, Role.CONTEXT))
        plot.marks.append(dot._replace(points=drop[:1]))
        plot.label(name, drop[1], marker.ink, (0, -1), id=id)
        return
    arrow = seen(np.array([lowest[:2], lowest[:2] + 0.2 * unit(place - lowest[:2])]))
    plot.marks.append(Arrows(arrow, Pen(marker.ink, 2.4), id, Role.CONTEXT))
    plot.label(name, arrow[1], marker.ink, arrow[1] - arrow[0], id=id)


PANEL = Panel(
    later("The bowl"),
    draw,
    (*SPACE_SETTINGS, "bowl_turn", "bowl_tilt"),
    height=1.45,
    aspect=1.0,
    needs=(needs.path_in_lambda, needs.two_weights),
)
