"""E_in, the penalty and their sum in three dimensions, drawn with plain lines."""

import numpy as np

from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.bowl import HEIGHT, bowl_numbers, bowl_over, project, silhouette
from regviz.model.geometry import Slice
from regviz.model.scene import Scene
from regviz.view.plot.axes import Axis
from regviz.view.plot.chart import Chart
from regviz.view.plot.marks import Area, Dots, Handle, Line, joined
from regviz.view.plot.names import weight_name
from regviz.view.theme import GUIDE, HAIRLINE, Marker, Pen, Wash

_FLOOR = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)], float)


def draw(analysis: Analysis, chart: Chart) -> None:
    scene = analysis.scene
    plane = Slice(analysis, scene.penalty)
    bowl = bowl_over(plane)
    surfaces = [
        ("$E_{in}$", bowl.e_in, Pen("e_in", HAIRLINE, opacity=0.4), 0.07),
        ("$(λ/N)Ω$", bowl.penalty, Pen("muted", HAIRLINE, opacity=0.35), 0.06),
        (tr("their sum $E_{aug}$"), bowl.e_aug, Pen(scene.penalty, 1.0, opacity=0.85), 0.2),
    ]
    chart.key(*((name, Pen(pen.ink, 2.0)) for name, _, pen, _ in surfaces))

    def seen(points: Array) -> Array:
        return project(points, scene.bowl_turn, scene.bowl_tilt)

    depth, rise = seen(np.array([[0.0, 0.0, HEIGHT]]))[0, 1], 1.35 * np.sin(np.radians(scene.bowl_tilt))
    across, up = (Axis("", span, pad=0.02, steady=False) for span in ((-1.4, 1.4), (-rise - 0.1, depth + 0.8 * rise)))
    plot = chart.plot(across, up, kind="bare")
    plot.still += [Area(seen(_FLOOR), Wash("muted", 0.07)), Line(seen(_FLOOR), GUIDE)]
    x, y = bowl.origin
    axes = seen(np.array([[(-1, y), (1, y)], [(x, -1), (x, 1)]]))
    plot.marks += [Line(joined(axes), GUIDE), Area(seen(bowl.boundary), Wash(scene.penalty, 0.13))]

    for _, mesh, pen, opacity in surfaces:
        page = seen(mesh)
        outline = silhouette(page.reshape(-1, 2))
        plot.marks.append(Area(outline, Wash(pen.ink, opacity)))
        plot.marks += [Line(joined(page[2::2]), pen), Line(joined(page[:, :-1:4].transpose(1, 0, 2)), pen)]
        plot.marks.append(Line(outline, Pen(pen.ink, 1.3 if pen.width else 1.0, opacity=pen.opacity + 0.15)))
    lowest = bowl.e_aug[0, 0]
    drop = seen(np.array([lowest, lowest * (1, 1, 0)]))
    plot.marks += [Line(drop, Pen(scene.penalty, 1.5, "dotted")), Dots(drop[1:], Marker(scene.penalty, 3.5))]
    plot.marks.append(Dots(drop[:1], Marker(scene.penalty, 5.5)))
    plot.label("$𝐰_{REG}$", drop[1], scene.penalty, (0, -1))
    centre = seen(bowl.e_in[0, :1])
    plot.marks.append(Dots(centre, Marker("e_in", 4.0, "cross")))
    plot.label("$𝐰_{LIN}$" if plane.centre_is_w_lin else tr("slice minimum"), centre[0], "e_in", (1, -1))
    for q, (start, end) in zip(plane.pair, axes, strict=True):
        plot.label(weight_name(analysis, q), end, "hand" if q == chart.lit else "text", end - start)

    def turn(live: Analysis, pointer: Array, press: Array, _: int) -> Scene:
        across, up = (pointer - press) * 60
        tilt = float(np.clip(scene.bowl_tilt - up, 0, 90))
        return live.scene.replace(bowl_turn=(scene.bowl_turn + across + 180) % 360 - 180, bowl_tilt=tilt)

    plot.handles.append(Handle(None, turn, tr("Drag to turn the bowl.")))
    chart.status = tr("As $λ$ grows, the lowest point of the sum slides toward 0.")

    chart.numbers = lambda: [(name, values.tolist()) for name, values in bowl_numbers(plane, bowl).items()]
