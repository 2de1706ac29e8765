"""−∇E_in against the boundary's normal, at the optimum or at the probe."""

import math

import numpy as np

from regviz.language import tr
from regviz.model.arrays import Array
from regviz.model.geometry import Slice
from regviz.model.region import unit
from regviz.view.plot.chart import Plot
from regviz.view.plot.marks import Area, Arrows, Line
from regviz.view.theme import DESCENT, GUIDE, SMALL, Pen, Wash

_DESCENT_NAME = "$−∇E_{in}$"
_FAN = np.linspace(0, 1, 17)[:, None]


def heading(plane: Slice) -> Array:
    """The direction of −∇E_in at the optimum."""
    return unit(plane.downhill) if math.isfinite(math.hypot(*plane.downhill.tolist())) else np.zeros(2)


def _span(plot: Plot) -> float:
    return min(plot.box[1] - plot.box[0], plot.box[3] - plot.box[2])


def _arrow(plot: Plot, start: Array, step: Array, pen: Pen, text: str, toward: Array | None = None) -> None:
    if math.hypot(*step) > _span(plot) / 200:
        plot.marks.append(Arrows(np.array([start, start + step]), pen))
        plot.label(text, start + step, pen.ink, step if toward is None else toward)


def _cone(plot: Plot, penalty: str, point: Array, normals: Array) -> None:
    """At a vertex every direction between the two edges' normals is a normal."""
    rays = normals[0] + _FAN * (normals[1] - normals[0])
    rim = point + rays / np.hypot(*rays.T).clip(min=1e-9)[:, None] * 0.2 * _span(plot)
    plot.marks.insert(0, Area(np.vstack([point, rim]), Wash(penalty, 0.24)))
    plot.marks.append(Arrows(np.array([point, rim[0], point, rim[-1]]), Pen(penalty, 1.3)))
    plot.obstacles.append(np.array([rim[0], point, rim[-1]]))
    far = 0 if abs(normals[0] @ (1, 2)) > abs(normals[1] @ (1, 2)) else -1
    plot.label(tr("cone of normals"), rim[far], penalty, normals[far], SMALL + 1)


def at_optimum(plot: Plot, plane: Slice, penalty: str) -> None:
    """The two are parallel here, so the normal is drawn shorter, on top of the gradient."""
    if not plane.is_active:
        return
    point, descent, span = plane.optimum, plane.downhill, _span(plot)
    normals = plane.region.normals(point)
    if scale := plane.arrow_scale(descent, span):  # it never gets so short that the normal hides it
        _arrow(plot, point, heading(plane) * 0.19 * span + descent * scale * 0.4, DESCENT, _DESCENT_NAME)
    if len(normals) == 2:
        _cone(plot, penalty, point, normals)
    elif len(normals) == 1:
        is_plain = (plane.region.gamma == 1).all()
        name = {"l2": tr("normal $𝐰$"), "l1": tr("normal $sign(𝐰)$")}.get(penalty) if is_plain else None
        x, y = normals[0]
        is_centre_on_left = x * (plane.centre[1] - point[1]) > y * (plane.centre[0] - point[0])
        clear_side = np.array([y, -x]) * (1 if is_centre_on_left else -1)
        _arrow(plot, point, normals[0] * 0.12 * span, Pen(penalty, 3.4), name or tr("normal"), clear_side)


def at_probe(plot: Plot, plane: Slice, penalty: str, probe: Array) -> None:
    descent = plane.descent(probe)
    scale = plane.arrow_scale(descent, _span(plot))
    if not scale:
        return
    descent = descent * scale
    _arrow(plot, probe, descent, DESCENT, _DESCENT_NAME)
    if plane.region.size(probe) > plane.region.budget * (1 - 1e-9):
        normals = plane.region.normals(probe)
        if len(normals) == 2:
            _cone(plot, penalty, probe, normals)
        along, across = plane.region.split(probe, descent)
        plot.marks.append(Line(probe + np.array([along, descent, across]), GUIDE._replace(dash="dashed")))
        _arrow(plot, probe, across, Pen("hand", 2.8), tr("tangential"))
        if math.hypot(*across) > _span(plot) / 40:
            _arrow(plot, probe, along, Pen(penalty, 2.4), tr("normal"))
