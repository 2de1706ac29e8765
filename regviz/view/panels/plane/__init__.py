"""Weight space: the constraint region, the contours of E_in and the arrows, for one penalty."""

import math
from functools import partial

import numpy as np

from regviz.language import tr
from regviz.model import edits
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.curves import sweep
from regviz.model.geometry import Slice
from regviz.model.region import unit
from regviz.model.scene import Scene
from regviz.view import theme
from regviz.view.panels.plane import arrows, regions, wording
from regviz.view.plot.axes import Axis
from regviz.view.plot.chart import Chart, Column, Plot
from regviz.view.plot.marks import Arrows, Dots, Handle, Line
from regviz.view.plot.names import weight_name
from regviz.view.plot.pointers import mark_point
from regviz.view.theme import HAIRLINE, Marker, Pen


def draw(penalty: str, analysis: Analysis, chart: Chart) -> None:
    scene, plane = analysis.scene, Slice(analysis, penalty)
    chart.key((tr("$E_{in}$ contours"), theme.TANGENT_CONTOUR), *regions.keys(penalty, plane, scene.show_basins))
    chart.expect_status(wording.longest_status(analysis))
    chart.status = wording.status(analysis, penalty, plane)
    names = [weight_name(analysis, q) for q in plane.pair]
    spans = _subject(plane)
    plot = chart.plot(Axis(names[0], spans[0], pad=0.13), Axis(names[1], spans[1], pad=0.13), kind="plane")
    box = plot.box

    axes = np.array([(box[0], 0), (box[1], 0), (np.nan, np.nan), (0, box[2]), (0, box[3])])
    plot.still.append(Line(axes, theme.GUIDE._replace(opacity=0.45)))
    if chart.lit in plane.pair:
        plot.marks.append(Line(axes[:2] if chart.lit == plane.pair[0] else axes[3:], Pen("hand", 4.0, opacity=0.45)))
    plot.weight_at = partial(_axis_at, plot, plane.pair)
    quiet = plot.still if plane.is_whole_space else plot.marks  # in a slice the contours move with λ
    quiet.append(Line(plane.contours(plane.levels(box), box), theme.CONTOUR))
    if scene.show_field:
        tails, steps = plane.field(box)
        quiet.append(
            Arrows(np.hstack([tails - steps / 2, tails + steps / 2]).reshape(-1, 2), Pen("e_in", 1.0, opacity=0.5))
        )
    if scene.show_trail and plane.is_whole_space:
        trail = sweep(analysis, penalty).weights[:, plane.pair]
        plot.still.append(Line(trail, Pen(penalty, 1.5, "dotted")))

    regions.draw(plot, plane, penalty, scene.show_basins)
    tangent = plane.contours([float(plane.height(plane.optimum))], box) if plane.is_active else np.zeros((0, 2))
    plot.marks.append(Line(tangent, theme.TANGENT_CONTOUR))
    probe = None
    if scene.probe is not None and scene.probe_on == penalty:
        probe = plane.place_probe(np.array(scene.probe))
        through = plane.contours([float(plane.height(probe))], box)
        plot.marks.append(Line(through, Pen("hand", HAIRLINE, opacity=0.8)))
    secondary, plot.labels = plot.labels, []
    _draw_points(plot, plane, penalty, probe)
    plot.labels += secondary
    _add_handles(analysis, plot, plane, penalty, probe)

    def numbers() -> list[Column]:
        shapes = {
            "w_REG": plane.optimum[None],
            "centre": plane.centre[None],
            "descent": plane.downhill[None],
            "normal": plane.region.normals(plane.optimum),
            "vertex": plane.region.vertices,
            "boundary": plane.region.outline(box),
            "tangent contour": tangent,
        }
        points = np.vstack(list(shapes.values()))
        kinds = [name for name, shape in shapes.items() for _ in shape]
        return [
            ("shape", kinds),
            *((f"w{q}", column.tolist()) for q, column in zip(plane.pair, points.T, strict=True)),
        ]

    chart.numbers = numbers


def _subject(plane: Slice) -> list[tuple[float, float]]:
    """The whole region and, unless it is so far off that the region would be a speck, the contours' centre."""
    reach, optimum, centre = plane.full_region.reach.tolist(), plane.optimum.tolist(), plane.centre.tolist()
    size = max((length for length in reach if length < math.inf), default=0.0)
    anchor = [0.0 if length < math.inf else weight for length, weight in zip(reach, optimum, strict=True)]
    distance = math.dist(centre, anchor)
    if not plane.is_active:  # a budget far beyond the solution is no longer the subject
        size = min(size, 3 * math.dist(optimum, anchor) or size)
    shows_centre = not size or distance < (9 if plane.is_whole_space else 4) * size
    spans = []
    for axis, heading in enumerate(arrows.heading(plane).tolist()):
        half = min(reach[axis], size) or distance / 4 or 1.0
        arrow_tip = optimum[axis] + heading * (size or half) * 0.7
        ends = [anchor[axis] - half, anchor[axis] + half, optimum[axis], arrow_tip, *[centre[axis]] * shows_centre]
        spans.append((min(ends), max(ends)))
    return spans


def _axis_at(plot: Plot, pair: list[int], point: Array) -> int | None:
    near = np.abs(point) < 4 * plot.pixel
    return pair[0] if near[1] else pair[1] if near[0] else None


def _draw_points(plot: Plot, plane: Slice, penalty: str, probe: Array | None) -> None:
    outward = arrows.heading(plane)
    if probe is None:
        arrows.at_optimum(plot, plane, penalty)
    else:
        arrows.at_probe(plot, plane, penalty, probe)
    on_arrows, plot.labels = plot.labels, []
    name = "$𝐰_{REG} = 𝐰_{LIN}$" if plane.fit.lam == 0 else "$𝐰_{REG}$"
    mark_point(plot, plane.optimum, Marker(penalty, 5.5), name, -outward + (0.0, 0.6))
    if probe is not None:
        mark_point(plot, probe, Marker("hand", 5.5), "$𝐰$", -probe)
    if plane.is_active:
        centre = "$𝐰_{LIN}$" if plane.centre_is_w_lin else tr("valley") if plane.is_singular else tr("slice minimum")
        offset = plane.centre - plane.optimum
        beside = unit(offset - outward * (offset @ outward))  # the side of the arrows that it lies on
        marker = Marker("e_in", 4.0, "cross")
        if math.dist(plane.centre, plane.optimum) > 10 * plot.pixel:
            mark_point(plot, plane.centre, marker, centre, beside + 0.4 * outward)
        else:  # so near w_REG that a name would seem to be the solution's
            plot.marks.insert(-1, Dots(plane.centre[None], marker))
    plot.labels += on_arrows


def _add_handles(analysis: Analysis, plot: Plot, plane: Slice, penalty: str, probe: Array | None) -> None:
    def move_probe(live: Analysis, pointer: Array, *_: object) -> Scene:
        return edits.probe_moved(live, penalty, pointer, snap=6 * plot.pixel)

    def move_centre(live: Analysis, pointer: Array, press: Array, _: int) -> Scene:
        return edits.centre_moved(live, penalty, plane.centre + pointer - press)

    def resize(live: Analysis, pointer: Array, press: Array, _: int) -> Scene:
        pressed = float(plane.region.size(press))
        ratio = float(plane.region.size(pointer)) / pressed if pressed else 1.0
        return edits.changed(live, penalty=penalty, C=float(f"{min(plane.fit.C * ratio, 1e306):.4g}"))

    held = plane.optimum if probe is None else probe
    if probe is not None or plane.is_active:
        tip = tr("Drag a probe $𝐰$ along the boundary. Right-click to put it away.")
        plot.handles.append(
            Handle(
                held[None],
                move_probe,
                tip,
                remove=lambda live, _: edits.changed(live, probe=None),
                step=lambda live, way: edits.probe_stepped(live, penalty, way),
            )
        )
    if edits.is_editable(analysis):
        plot.handles.append(Handle(plane.centre[None], move_centre, tr("Drag the centre, and the data follow.")))
    if plane.fit.C > 0:
        for region in (plane.region, plane.full_region):
            plot.handles.append(Handle(region.outline(plot.box), resize, tr("Drag to set $C$."), is_line=True))
