"""The truthful picture of weight space: the slice through w_REG along two weights, as plain arrays."""

import math
from functools import cached_property

import numpy as np

from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.linalg import graded_svd
from regviz.model.region import Box, Region, unit

_ARC = np.append(np.linspace(0, 1, 57), np.nan)
_RIGHT = math.pi / 2


def corners(box: Box) -> Array:
    left, right, bottom, top = box
    return np.array([(left, bottom), (right, bottom), (right, top), (left, top)])


class Slice:
    """Two weights vary while the others stay at their optimum, so the optimum and its tangency are exact."""

    def __init__(self, analysis: Analysis, penalty: str) -> None:
        self.path, self.fit = analysis.path_for(penalty), analysis.fit_for(penalty)
        self.pair = list(analysis.plane)
        self.problem = problem = analysis.stage.problem
        self.is_whole_space = problem.size == 2
        self.optimum = self.fit.w[self.pair]
        gamma, mix = problem.gamma[self.pair], self.path.mix
        self.full_region = Region(gamma, mix, self.fit.C)
        spare = self.fit.C - self.fit.omega if self.fit.lam == 0 else 0.0
        self.region = Region(gamma, mix, float(self.full_region.size(self.optimum)) + max(spare, 0.0))
        self.is_active = self.fit.lam > 0 and bool(gamma.any())

        svd = analysis.stage.keep(("plane", *self.pair), lambda: graded_svd(problem.Z[:, self.pair]))
        self._axes, self._steepness = svd.right, svd.values / math.sqrt(problem.n)
        self._steepest = float(self._steepness[0]) if len(svd.values) else 0.0
        self.is_singular = len(svd.values) < 2
        residual = problem.y - problem.Z @ self.fit.w if self.is_active else np.zeros(len(problem.y))
        self.centre = self.optimum + svd.right @ (svd.left.T @ residual / svd.values)

    @property
    def centre_is_w_lin(self) -> bool:
        return self.fit.lam == 0 or (self.is_whole_space and not self.is_singular)

    def weights_at(self, point: Array) -> Array:
        w = self.fit.w.copy()
        w[self.pair] = point
        return w

    def height(self, points: Array) -> Array:
        """√(E_in − its least value in the slice)."""
        return np.hypot.reduce((points - self.centre) @ self._axes * self._steepness, axis=-1, initial=0.0)

    def descent(self, points: Array) -> Array:
        """−∇E_in."""
        with np.errstate(over="ignore", invalid="ignore"):
            return 2 * ((self.centre - points) @ self._axes * self._steepness * self._steepness) @ self._axes.T

    def arrow_scale(self, descent: Array, span: float) -> float:
        """Arrow length per unit of gradient: it shrinks to nothing at the centre, and never outgrows the view."""
        softened = math.hypot(*descent) + 0.03 * span * self._steepest * self._steepest
        return 0.27 * span / softened if 0 < softened < math.inf else 0.0

    def _seen(self, box: Box) -> Box:
        """A box around the view, measured from the centre along the steep axis and then the gentle one."""
        (cos, sin), (x, y) = self._axes[:, 0].tolist(), self.centre.tolist()
        across, up = (box[0] + box[1]) / 2 - x, (box[2] + box[3]) / 2 - y
        width, height = (box[1] - box[0]) / 2, (box[3] - box[2]) / 2
        steep, gentle = across * cos + up * sin, up * cos - across * sin
        one, other = width * abs(cos) + height * abs(sin), width * abs(sin) + height * abs(cos)
        return steep - one, steep + one, gentle - other, gentle + other

    def levels(self, box: Box) -> list[float]:
        """Evenly spaced heights that cross the box. They depend on the view, not on λ."""
        highest = max(self.height(corners(box)).tolist())
        step = self._steepest * math.hypot(box[1] - box[0], box[3] - box[2]) / 12
        if not (0 < step < math.inf and highest < 1e14 * step):
            return []
        last = math.floor(highest / step)
        return [step * count for count in range(max(last - 12, 1), last + 1)]

    def contours(self, heights: list[float], box: Box) -> Array:
        """These contours near the box, joined by NaN: ellipses, or pairs of lines in a singular slice."""
        if not (self._steepest and heights):
            return np.zeros((0, 2))
        seen, steep, gentle = self._seen(box), self._steepest, float(self._steepness[-1])
        if self.is_singular:
            offsets = np.array([side * height / steep for height in heights for side in (1, -1)])
            arcs = offsets[:, None] + 1j * np.array([*seen[2:], np.nan])
        else:
            spans = [
                (height / steep, height / gentle, *angles)
                for height in heights
                for angles in _angles_in_view(height / steep, height / gentle, seen)
            ]
            across, up, start, stop = np.array(spans).reshape(-1, 4).T[..., None]
            angles = start + (stop - start) * _ARC
            arcs = across * np.cos(angles) + 1j * (up * np.sin(angles))
        return (arcs * complex(*self._axes[:, 0]) + complex(*self.centre)).view(float).reshape(-1, 2)

    @cached_property
    def downhill(self) -> Array:
        """−∇E_in at the optimum."""
        return self.descent(self.optimum)

    def field(self, box: Box, count: int = 9) -> tuple[Array, Array]:
        """Points on a grid, and the direction of steepest descent at each."""
        step = min(box[1] - box[0], box[3] - box[2]) / count
        grid = np.meshgrid(np.arange(box[0] + step / 2, box[1], step), np.arange(box[2] + step / 2, box[3], step))
        points = np.column_stack([axis.ravel() for axis in grid])
        descents = self.descent(points)
        lengths = np.hypot(*descents.T)
        moving = (lengths > 0) & (lengths < np.inf)
        return points[moving], descents[moving] / lengths[moving, None] * step * 0.45

    def basins(self, box: Box) -> list[Array]:
        """For each vertex, the wedge of contour centres whose optimum is that vertex: vertex + H⁻¹·cone."""
        if self.is_singular:
            return []
        wedges = []
        for vertex in self.region.vertices:
            softness = (self._steepness[-1] / self._steepness) ** 2
            one, other = (unit(self._axes @ (n @ self._axes * softness)) for n in self.region.normals(vertex))
            far = 2 * float(np.hypot(*(corners(box) - vertex).T).max())
            wedges.append(vertex + far * np.array([(0, 0), one, unit(one + other), other]))
        return wedges

    def place_probe(self, point: Array) -> Array:
        """Where a probe dropped at `point` comes to rest: on the boundary, or inside if that is inactive."""
        if not self.is_active and self.region.size(point) < self.region.budget:
            return point
        return self.region.onto_boundary(point)

    def slide(self, start: Array, steps: int) -> Array:
        """Points from a probe to the optimum, along the boundary, by the way that climbs least."""
        shares = np.linspace(0, 1, steps)[:, None]
        if not self.is_active or not self.region.is_bounded or self.region.budget == 0:
            return start + shares * (self.optimum - start)
        reach = self.region.reach
        begin, end = (math.atan2(*(point / reach)[::-1]) for point in (start, self.optimum))
        turn = (end - begin) % math.tau
        ways = []
        for sweep in sorted((turn, turn - math.tau), key=abs):
            angles = begin + shares * sweep
            ways.append(self.region.onto_boundary(np.hstack([np.cos(angles), np.sin(angles)]) * reach))
        way = min(ways, key=lambda points: np.diff(self.height(points)).clip(min=0).sum())
        way[-1] = self.optimum
        return way

    @cached_property
    def zeros(self) -> list[int]:
        """The penalized weights of the pair that are exactly zero."""
        return [q for q in self.pair if self.fit.w[q] == 0 and self.problem.gamma[q] > 0]


def _angles_in_view(across: float, up: float, seen: Box) -> list[list[float]]:
    """The ranges of t for which (across·cos t, up·sin t) is in view, so a huge ellipse is as exact as a small one."""
    if not (across > 0 and 0 < up < math.inf):
        return []
    left, right, bottom, top = seen[0] / across, seen[1] / across, seen[2] / up, seen[3] / up
    ranges: list[list[float]] = []
    quadrants = (left, right, bottom, top), (bottom, top, -right, -left), (-right, -left, -top, -bottom)
    for turn, (low_x, high_x, low_y, high_y) in enumerate((*quadrants, (-top, -bottom, left, right))):
        if high_x > 0 and high_y > 0 and low_x < 1 and low_y < 1:
            start = max(math.acos(high_x) if high_x < 1 else 0.0, math.asin(low_y) if low_y > 0 else 0.0)
            stop = min(math.acos(low_x) if low_x > 0 else _RIGHT, math.asin(high_y) if high_y < 1 else _RIGHT)
            if start == 0 and ranges and ranges[-1][1] == turn * _RIGHT:
                ranges[-1][1] += stop
            elif start < stop:
                ranges.append([start + turn * _RIGHT, stop + turn * _RIGHT])
    return ranges


def probe_weights(analysis: Analysis) -> Array | None:
    """All the weights of the probe, if there is one."""
    scene = analysis.scene
    if scene.probe is None:
        return None
    plane = Slice(analysis, scene.probe_on)
    return plane.weights_at(plane.place_probe(np.array(scene.probe)))
