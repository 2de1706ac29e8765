"""Landscapes along two weights, in which E_in is a quadratic: the plane and the slice."""

import math
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import compress, pairwise

import numpy as np

from regviz.model.arrays import Array, Box
from regviz.model.fitting.least_squares import Problem
from regviz.model.fitting.path import Fit
from regviz.model.geometry.landscape import NO_POINTS, Landscape, LevelSet, Relief, Touch, WarmStarts, corners
from regviz.model.geometry.region import Region, unit
from regviz.model.jobs import Worker
from regviz.model.solvers.linalg import RankRevealed, Svd, graded_svd

_ARC = 24  # points on each arc that is seen
_LEVELS = 14  # across the view's diagonal, at the steepest
_FARTHEST_LEVEL = 1e14  # from the centre; beyond it, floats cannot tell one level from the next
_BREAK = complex(math.nan, math.nan)
_QUARTERS = [turn * math.pi / 2 for turn in range(5)]


class Quadratic(Landscape):
    """height(u) = ‖diag(steepness)·directionsᵀ·(u − centre)‖, from the SVD of the two columns."""

    def __init__(self, problem: Problem, pair: tuple[int, int], svd: Svd, centre: Array) -> None:
        self.axes, self._columns, self.centre = pair, np.array(pair), centre
        self.gamma = problem.gamma[self._columns]
        self.directions, self.steepness = svd.right, svd.values / math.sqrt(problem.n)
        self.is_singular = len(svd.values) < 2
        self._relief = lru_cache(maxsize=4)(lambda box: Ellipses(self, box))

    @property
    def minimum(self) -> Array:
        return self.centre

    def locate(self, w: Array) -> Array:
        return w.take(self._columns, axis=-1)

    def heights(self, points: Array) -> Array:
        return np.hypot.reduce((points - self.centre) @ self.directions * self.steepness, axis=-1, initial=0.0)

    @np.errstate(over="ignore", invalid="ignore")
    def descents(self, points: Array) -> Array:
        return 2 * ((self.centre - points) @ self.directions * self.steepness * self.steepness) @ self.directions.T

    def height_of(self, w: Array) -> float:
        return float(self.heights(self.locate(w)))

    def descent_of(self, w: Array) -> Array:
        return self.descents(self.locate(w))

    def relief(self, box: Box, worker: Worker, warm_starts: WarmStarts | None = None) -> Relief:
        return self._relief(box)

    def valley(self, box: Box) -> Array:
        """Return the ends of the line of least E_in, beyond the box, if the two columns are dependent."""
        if len(self.steepness) != 1:
            return NO_POINTS
        (x, y), middle = self.directions[:, 0], corners(box).mean(axis=0)
        along = np.array([-y, x])
        nearest = self.centre + along * ((middle - self.centre) @ along)
        return nearest + np.outer([-1, 1], along) * math.hypot(box[1] - box[0], box[3] - box[2])

    def basins(self, region: Region, box: Box) -> list[Array]:
        """Return, for each vertex, the wedge of contour centres whose optimum is that vertex: vertex + H⁻¹·cone."""
        if self.is_singular:
            return []
        wedges, inverse_curvatures = [], (self.steepness[-1] / self.steepness) ** 2
        for vertex in region.vertices:
            one, other = (
                unit(self.directions @ (n @ self.directions * inverse_curvatures)) for n in region.normals(vertex)
            )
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
        step = self._steepest * math.hypot(right - left, top - bottom) / _LEVELS
        if not (0 < step < math.inf and highest < _FARTHEST_LEVEL * step):
            return []
        last = math.floor(highest / step)
        return [step * count for count in range(max(last - _LEVELS, 1), last + 1)]

    @cached_property
    def _seen(self) -> Box:
        """A box well around the view, measured from the centre along the steep axis and then the gentle one."""
        box, (cos, sin), (x, y) = self.box, self._landscape.directions[:, 0].tolist(), self._landscape.centre.tolist()
        across, up = (box[0] + box[1]) / 2 - x, (box[2] + box[3]) / 2 - y
        width, height = 0.53 * (box[1] - box[0]), 0.53 * (box[3] - box[2])
        steep, gentle = across * cos + up * sin, up * cos - across * sin
        one, other = width * abs(cos) + height * abs(sin), width * abs(sin) + height * abs(cos)
        return steep - one, steep + one, gentle - other, gentle + other

    def level_sets(self, heights: list[float], through: Touch | None = None) -> list[LevelSet]:
        if not self._steepest:
            return [(NO_POINTS, NO_POINTS)] * len(heights)
        gentlest = 0.0 if self._landscape.is_singular else float(self._landscape.steepness[-1])
        radii = [(height / self._steepest, height / gentlest if gentlest else math.inf) for height in heights]
        is_round = [across > 0 and 0 < up < math.inf for across, up in radii]
        ellipses = iter(self._ellipses(list(compress(radii, is_round))))
        return [
            next(ellipses) if each else self._band(across) for (across, _), each in zip(radii, is_round, strict=True)
        ]

    def _ellipses(self, radii: list[tuple[float, float]]) -> list[LevelSet]:
        """Return the ellipses with these radii, which are worked out end to end in one array.

        An arc out of view keeps only its start, for the polygon, and breaks the line.
        """
        if not radii:
            return []
        arcs, breaks, ends, place = [], [], [0], 0
        for across, up in radii:
            was_seen = False
            for start, turn, is_seen in _arcs(across, up, self._seen):
                count = _ARC if is_seen else 1 + was_seen
                arcs.append((count, place, start, turn / _ARC * is_seen, across, up))
                place, was_seen = place + count, is_seen
                if not is_seen:
                    breaks.append(place - 1)
            ends.append(place)
        table = np.array(arcs).T
        firsts, starts, steps, steep, gentle = table[1:].repeat(table[0].astype(int), axis=1)
        angles = starts + steps * (np.arange(place) - firsts)
        lines, polygons = self._placed(steep * np.cos(angles), gentle * np.sin(angles), breaks)
        return [(lines[first:last], polygons[first:last]) for first, last in pairwise(ends)]

    def _band(self, across: float) -> LevelSet:
        """Return the two lines at this distance from the valley, and the band between them."""
        if not 0 < across < math.inf:
            return NO_POINTS, NO_POINTS
        (left, right, bottom, top), sides = self._seen, np.repeat([across, -across], 3)
        breaks = [place for place, side in enumerate(sides.tolist()) if place % 3 == 2 or not left <= side <= right]
        return self._placed(sides, np.array([bottom, top, top, top, bottom, bottom]), breaks)

    def _placed(self, steep: Array, gentle: Array, breaks: list[int]) -> LevelSet:
        """Return a contour from its offsets along the two axes of the ellipses, cut to the box around the view."""
        (left, right, bottom, top), landscape = self._seen, self._landscape
        cut = np.minimum(np.maximum(steep, left), right) + 1j * np.minimum(np.maximum(gentle, bottom), top)
        polygon = cut * complex(*landscape.directions[:, 0].tolist()) + complex(*landscape.centre.tolist())
        line = polygon.copy()
        line[breaks] = _BREAK
        return line.view(float).reshape(-1, 2), polygon.view(float).reshape(-1, 2)


def _arcs(across: float, up: float, box: Box) -> Iterator[tuple[float, float, bool]]:
    """Yield an ellipse's arcs, cut at its axes and at a box's sides, so that a huge one is drawn exactly.

    Each has its first angle, its turn, and whether it is in the box. The last has no turn, and closes the ellipse.
    """
    left, right, bottom, top = box[0] / across, box[1] / across, box[2] / up, box[3] / up
    breaks = list(_QUARTERS)
    for cos in (left, right):
        if abs(cos) < 1:
            breaks += [math.acos(cos), math.tau - math.acos(cos)]
    for sin in (bottom, top):
        if abs(sin) < 1:
            breaks += [math.asin(sin) % math.tau, math.pi - math.asin(sin)]
    for start, end in pairwise(sorted(breaks)):
        middle = (start + end) / 2
        yield start, end - start, left <= math.cos(middle) <= right and bottom <= math.sin(middle) <= top
    yield math.tau, 0.0, False
