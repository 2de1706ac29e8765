"""The truthful picture of weight space: the slice through w_REG along two weights, as plain arrays."""

import math
from functools import cached_property

import numpy as np

from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.linalg import Svd, column_norms, graded_svd
from regviz.model.region import Box, Region, unit

_ARC = np.linspace(0, 1, 19)
_QUADRANTS = np.array([(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)])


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

        svd: Svd = analysis.stage.keep(("plane", *self.pair), self._factorise)
        self._axes, self._steepness = svd.right, svd.values / math.sqrt(problem.n)
        self.is_singular = len(svd.values) < 2
        residual = problem.y - problem.Z @ self.fit.w if self.is_active else np.zeros(len(problem.y))
        self.centre = self.optimum + svd.right @ (svd.left.T @ residual / svd.values)

    def _factorise(self) -> Svd:
        columns = self.problem.Z[:, self.pair]
        return graded_svd(columns, column_norms(columns), 2)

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
        steepest = float(self._steepness.max(initial=0.0))
        softened = math.hypot(*descent) + 0.03 * span * steepest * steepest
        return 0.27 * span / softened if 0 < softened < math.inf else 0.0

    def levels(self, box: Box) -> Array:
        """Evenly spaced heights that cross the box. They depend on the view, not on λ."""
        heights, diagonal = self.height(corners(box)), math.hypot(box[1] - box[0], box[3] - box[2])
        step = float(self._steepness.max(initial=0.0)) * diagonal / 17
        if not 0 < step < math.inf or heights.max() > 1e14 * step:
            return np.zeros(0)
        last = math.floor(heights.max() / step)
        return step * np.arange(max(last - 17, 1), last + 1)

    def contours(self, heights: Array, box: Box) -> Array:
        """The arcs of these contours near the box, joined by NaN: ellipses, or lines in a singular slice."""
        if len(self._steepness) == 0 or len(heights) == 0:
            return np.zeros((0, 2))
        first = self._axes[:, 0]
        axes = np.array([first, (-first[1], first[0])])
        seen = (corners(box) - self.centre) @ axes.T
        with np.errstate(over="ignore", divide="ignore", invalid="ignore"):
            if self.is_singular:
                offsets = np.concatenate([heights, -heights]) / self._steepness[0]
                ends = np.array([seen[:, 1].min(), seen[:, 1].max()])
                arcs = np.stack(np.broadcast_arrays(offsets[:, None], ends), axis=-1)
            else:
                arcs = _ellipse_arcs(heights[:, None] / self._steepness, seen)
            gaps = np.full((len(arcs), 1, 2), np.nan)
            return np.concatenate([arcs @ axes + self.centre, gaps], axis=1).reshape(-1, 2)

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


def _ellipse_arcs(semi_axes: Array, seen: Array) -> Array:
    """In each quadrant, sample only the angles inside the view, so a huge ellipse is as exact as a small one."""
    mirrored = seen[None] * _QUADRANTS[:, None]
    low, high = (np.clip(end / semi_axes[:, None], 0, 1) for end in (mirrored.min(1), mirrored.max(1)))
    start = np.maximum(np.arccos(high[..., 0]), np.arcsin(low[..., 1]))
    stop = np.minimum(np.arccos(low[..., 0]), np.arcsin(high[..., 1]))
    level, quadrant = np.nonzero(start < stop)
    angles = start[level, quadrant, None] + (stop - start)[level, quadrant, None] * _ARC
    ring = np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    return ring * (semi_axes[level] * _QUADRANTS[quadrant])[:, None]


def probe_weights(analysis: Analysis) -> Array | None:
    """All the weights of the probe, if there is one."""
    scene = analysis.scene
    if scene.probe is None:
        return None
    plane = Slice(analysis, scene.probe_on)
    return plane.weights_at(plane.place_probe(np.array(scene.probe)))
