"""Arrows show −∇E_in against the penalty's pull at the optimum, or split along the boundary at the probe."""

import math

import numpy as np

from regviz.charts.chart import Plot
from regviz.charts.marks import Area, Arrows, Line, Role, guide
from regviz.charts.style.theme import DESCENT, EM, SMALL, Pen, Wash
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.geometry.landscape import Landscape
from regviz.model.geometry.region import unit
from regviz.model.geometry.space import WeightSpace
from regviz.model.studies.framing import gradient_at_origin, gradient_norm_at_origin

_DESCENT_NAME = "$−∇E_{in}$"
_FAN = np.linspace(0, 1, 17)[:, None]
_LONGEST = 0.62  # of the view: the arrow at w = 0, where the gradient on the trail is greatest
_ROOMY = 80.0  # pixels: round a region that reaches less far, the cone is not named
_NAMED = 15.0  # pixels: a shorter arrow hardly shows from under its point's marker, and gets no name


def heading(space: WeightSpace) -> Array:
    """Return the direction of −∇E_in at the optimum."""
    return unit(space.downhill) if math.isfinite(math.hypot(*space.downhill.tolist())) else np.zeros(2)


def _room(width: float, height: float, is_half: bool) -> tuple[float, float]:
    """Return the room across and down from w = 0 to the edges of a framed view, which must hold the longest arrows."""
    return 0.47 * width, 0.1 * (height + min(height, width / 2)) if is_half else 0.47 * height


def _steepest(analysis: Analysis, landscape: Landscape, room: tuple[float, float]) -> float:
    """Return the gradient whose arrow is the longest allowed."""
    steepest = max(
        gradient_norm_at_origin(analysis), _LONGEST * float((gradient_at_origin(analysis, landscape) / room).max())
    )
    return steepest if 0 < steepest < math.inf else math.inf


class Quiver:
    """A quiver draws gradients on one scale, which does not depend on λ or on the penalty."""

    def __init__(self, plot: Plot, ink: str, analysis: Analysis, landscape: Landscape, is_figure: bool) -> None:
        self._plot, self._ink, self._is_figure = plot, ink, is_figure
        width, height = plot.box[1] - plot.box[0], plot.box[3] - plot.box[2]
        self._span = span = min(width, height)
        self._steepest = _steepest(analysis, landscape, _room(width / span, height / span, landscape.is_half))

    def _scaled(self, gradient: Array) -> Array:
        return gradient / self._steepest * (_LONGEST * self._span)

    def _arrow(self, start: Array, step: Array, pen: Pen, text: str, id: str, size: int = EM) -> None:
        plot, (x, y), (dx, dy) = self._plot, start.tolist(), step.tolist()
        plot.marks.append(Arrows(np.array(((x, y), (x + dx, y + dy))), pen, id, Role.CONTEXT))
        if math.hypot(dx, dy) > _NAMED * plot.pixel:
            for share in (1, 0.7, 0.4, 0.15, 0):
                if plot.shows(tip := (x + share * dx, y + share * dy)):
                    break
            plot.label(text, tip, pen.ink, (dx, dy), size, id=id)

    def _cone(self, space: WeightSpace, point: Array) -> None:
        """Draw the cone of normals at a vertex, where every direction between the two edges' normals is a normal."""
        penalty = space.region.penalty
        if not (penalty.is_convex and len(penalty.corners) and len(normals := space.region.normals(point)) == 2):
            return
        plot, rays = self._plot, normals[0] + _FAN * (normals[1] - normals[0])
        rim = point + rays / np.hypot(*rays.T).clip(min=1e-9)[:, None] * 0.17 * self._span
        plot.marks.insert(0, Area(np.vstack([point, rim]), Wash(self._ink, 0.2), "cone", Role.CONTEXT))
        plot.marks.append(Line(np.array([rim[0], point, rim[-1]]), Pen(self._ink, 1.0), "cone", Role.CONTEXT))
        plot.obstacles.append(np.array([rim[0], point, rim[-1]]))
        if not self._is_figure and float(space.region.reach.min()) < _ROOMY * plot.pixel:
            return  # the solution's own labels need the room, and only a figure's labels can be moved
        far = 0 if normals[0] @ (1, 2) > normals[1] @ (1, 2) else -1
        plot.label(tr("cone of normals"), rim[far], self._ink, normals[far], SMALL, optional=True, id="cone")

    def at_optimum(self, space: WeightSpace) -> None:
        """Draw −∇E_in and the penalty's pull, which balance exactly at the optimum."""
        if not space.is_active:
            return
        point, descent = space.optimum, self._scaled(space.downhill)
        self._arrow(point, descent, DESCENT, _DESCENT_NAME, "descent")
        self._arrow(point, -descent, Pen(self._ink, DESCENT.width), tr("penalty's pull"), "pull", SMALL + 1)
        self._cone(space, point)

    def at_probe(self, space: WeightSpace, probe: Array) -> None:
        descent = self._scaled(space.descent_at(probe))
        if not 0 < math.hypot(*descent) < math.inf:
            return
        self._arrow(probe, descent, DESCENT, _DESCENT_NAME, "descent")
        if space.region.size(probe) > space.region.budget * (1 - 1e-9):
            along, across = space.region.split(probe, descent)
            self._plot.marks.append(guide(probe + np.array([along, descent, across]), "dashed"))
            self._arrow(probe, across, Pen("hand", 2.8), tr("tangential"), "tangential")
            if math.hypot(*across) > _NAMED * self._plot.pixel:
                self._arrow(probe, along, Pen(self._ink, 2.4), tr("normal"), "normal")
            self._cone(space, probe)
