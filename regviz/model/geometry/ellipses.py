"""Landscapes along two weights, in which E_in is a quadratic: the plane and the slice."""

import math
from functools import cached_property, lru_cache

import numpy as np

from regviz.model.arrays import Array, Box
from regviz.model.geometry.landscape import NO_POINTS, Landscape, Relief, corners
from regviz.model.geometry.region import Region, unit
from regviz.model.jobs import Worker
from regviz.model.losses.squared.linalg import RankRevealed, Svd, graded_svd
from regviz.model.losses.squared.problem import Problem
from regviz.model.penalties.path import Fit

_ARC = np.linspace(0, 1, 25)[:-1]
_QUARTERS = [turn * math.pi / 2 for turn in range(5)]


class Quadratic(Landscape):
    """height(u) = ‖diag(steepness)·directionsᵀ·(u − centre)‖, from the SVD of the two columns."""

    def __init__(self, problem: Problem, pair: tuple[int, int], svd: Svd, centre: Array) -> None:
        self.axes, self.gamma, self.centre = pair, problem.gamma[list(pair)], centre
        self.directions, self.steepness = svd.right, svd.values / math.sqrt(problem.n)
        self.is_singular = len(svd.values) < 2
        self._relief = lru_cache(maxsize=4)(lambda box: Ellipses(self, box))

    @property
    def minimum(self) -> Array:
        return self.centre

    def locate(self, w: Array) -> Array:
        return w[..., list(self.axes)]

    def heights(self, points: Array) -> Array:
        return np.hypot.reduce((points - self.centre) @ self.directions * self.steepness, axis=-1, initial=0.0)

    @np.errstate(over="ignore", invalid="ignore")
    def descents(self, points: Array) -> Array:
        return 2 * ((self.centre - points) @ self.directions * self.steepness * self.steepness) @ self.directions.T

    def height_of(self, w: Array) -> float:
        return float(self.heights(self.locate(w)))

    def descent_of(self, w: Array) -> Array:
        return self.descents(self.locate(w))

    def relief(self, box: Box, worker: Worker) -> Relief:
        return self._relief(box)

    def valley(self, box: Box) -> Array:
        """Where two columns are dependent, the ends of the line of least E_in, beyond the box."""
        if len(self.steepness) != 1:
            return NO_POINTS
        (x, y), middle = self.directions[:, 0], corners(box).mean(axis=0)
        along = np.array([-y, x])
        nearest = self.centre + along * ((middle - self.centre) @ along)
        return nearest + np.outer([-1, 1], along) * math.hypot(box[1] - box[0], box[3] - box[2])

    def basins(self, region: Region, box: Box) -> list[Array]:
        """For each vertex, the wedge of contour centres whose optimum is that vertex: vertex + H⁻¹·cone."""
        if self.is_singular:
            return []
        wedges, softness = [], (self.steepness[-1] / self.steepness) ** 2
        for vertex in region.vertices:
            one, other = (unit(self.directions @ (n @ self.directions * softness)) for n in region.normals(vertex))
            far = 2 * float(np.hypot(*(corners(box) - vertex).T).max())
            wedges.append(vertex + far * np.array([(0, 0), one, unit(one + other), other]))
        return wedges


class Plane(Quadratic):
    """All of weight space. Any other weights are free, and are refitted at each point."""

    def __init__(self, problem: Problem, pair: tuple[int, int]) -> None:
        self._problem, self._others = problem, [q for q in range(problem.size) if q not in pair]
        self._refit = refit = graded_svd(problem.Z[:, self._others])
        columns = problem.Z[:, list(pair)]
        for _ in range(2):  # the second pass removes the first one's rounding
            columns = columns - refit.left @ (refit.left.T @ columns)
        svd = RankRevealed(columns, problem.all_norms[list(pair)], problem.n - len(refit.values)).svd()
        unexplained = problem.y - refit.left @ (refit.left.T @ problem.y)
        super().__init__(problem, pair, svd, svd.right @ (svd.left.T @ unexplained / svd.values))

    def weights_at(self, point: Array) -> Array:
        problem, refit = self._problem, self._refit
        w = np.zeros(problem.size)
        w[list(self.axes)] = point
        w[self._others] = refit.right @ (refit.left.T @ (problem.y - problem.Z @ w) / refit.values)
        return w


class Slice(Quadratic):
    """Two weights vary while the others stay at their optimum, so the optimum and its tangency are exact."""

    is_whole = False

    def __init__(self, problem: Problem, pair: tuple[int, int], fit: Fit) -> None:
        self._held, svd = fit.w, graded_svd(problem.Z[:, list(pair)])
        residual = problem.y - problem.Z @ fit.w if fit.lam > 0 else np.zeros(len(problem.y))
        super().__init__(problem, pair, svd, fit.w[list(pair)] + svd.right @ (svd.left.T @ residual / svd.values))

    def weights_at(self, point: Array) -> Array:
        w = self._held.copy()
        w[list(self.axes)] = point
        return w


class Ellipses(Relief):
    """The contours of a Quadratic. Where it is singular they are pairs of lines."""

    def __init__(self, landscape: Quadratic, box: Box) -> None:
        super().__init__(box)
        self._landscape = landscape
        self._steepest = float(landscape.steepness.max(initial=0.0))

    def heights(self, points: Array) -> Array:
        return self._landscape.heights(points)

    def descents(self, points: Array) -> Array:
        return self._landscape.descents(points)

    @property
    def levels(self) -> list[float]:
        left, right, bottom, top = self.box
        highest = max(self.heights(corners(self.box)).tolist())
        step = self._steepest * math.hypot(right - left, top - bottom) / 14
        if not (0 < step < math.inf and highest < 1e14 * step):
            return []
        last = math.floor(highest / step)
        return [step * count for count in range(max(last - 14, 1), last + 1)]

    @cached_property
    def _seen(self) -> Box:
        """A box well around the view, measured from the centre along the steep axis and then the gentle one."""
        box, (cos, sin), (x, y) = self.box, self._landscape.directions[:, 0].tolist(), self._landscape.centre.tolist()
        across, up = (box[0] + box[1]) / 2 - x, (box[2] + box[3]) / 2 - y
        width, height = 0.53 * (box[1] - box[0]), 0.53 * (box[3] - box[2])
        steep, gentle = across * cos + up * sin, up * cos - across * sin
        one, other = width * abs(cos) + height * abs(sin), width * abs(sin) + height * abs(cos)
        return steep - one, steep + one, gentle - other, gentle + other

    def level_set(self, height: float, through: tuple[Array, Array] | None = None) -> tuple[Array, Array]:
        if not (self._steepest and 0 < (across := height / self._steepest) < math.inf):
            return NO_POINTS, NO_POINTS
        landscape, (left, right, bottom, top) = self._landscape, self._seen
        up = height / float(landscape.steepness[-1])
        if landscape.is_singular or not up < math.inf:
            steep = np.array([across, across, across, -across, -across, -across])
            gentle = np.array([bottom, top, top + (top - bottom), top, bottom, bottom - (top - bottom)])
        else:
            angles = _angles(left / across, right / across, bottom / up, top / up)
            steep, gentle = across * np.cos(angles), up * np.sin(angles)
        exact, cut = steep + 1j * gentle, steep.clip(left, right) + 1j * gentle.clip(bottom, top)
        is_outside = np.abs(exact - cut) > 1e-3 * (right - left)
        polygon = (cut * complex(*landscape.directions[:, 0]) + complex(*landscape.centre)).view(float).reshape(-1, 2)
        is_redundant = np.zeros(len(cut), bool)  # all but the first of a run of points outside
        is_redundant[1:] = is_outside[1:] & is_outside[:-1]
        return np.where(is_outside[:, None], np.nan, polygon)[~is_redundant], polygon


def _angles(left: float, right: float, bottom: float, top: float) -> Array:
    """Angles round the unit circle, dense between its crossings of this box, so a huge ellipse is drawn exactly."""
    breaks = list(_QUARTERS)
    for cos in (left, right):
        if abs(cos) < 1:
            breaks += [math.acos(cos), math.tau - math.acos(cos)]
    for sin in (bottom, top):
        if abs(sin) < 1:
            breaks += [math.asin(sin) % math.tau, math.pi - math.asin(sin)]
    ends = np.array(sorted(breaks))
    return np.append(ends[:-1, None] + np.diff(ends)[:, None] * _ARC, math.tau)
