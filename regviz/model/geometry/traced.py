"""Landscapes along two weights for a margin loss, whose contours are not ellipses and are traced on a grid."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from regviz.model.arrays import TINY, Array, Box
from regviz.model.geometry.isolines import Isolines, grid_over
from regviz.model.geometry.landscape import NO_POINTS, Landscape, LevelSet, Relief, Touch, WarmStarts
from regviz.model.jobs import Report, Worker, ignore_progress
from regviz.model.losses.margin_problem import MarginProblem
from regviz.model.solvers.proximal_newton import LEAST_CURVATURE

_CELLS_A_CHUNK = 16_000  # points × rows; it stays in the processor's cache
_QUICK_CELLS = 1_500_000  # a grid with more is left to the background
_LAST_STEP = 1e-7  # in margins; it leaves an error of about its square
_LAST_GRID_STEP = 0.5  # likewise, and it leaves a height about five digits
_MOST_STEPS = 100
_LEVELS = 13
_LEAST_SIDE, _CLOSE_SIDE = 25, 33


class Traced(Landscape):
    """The plane, where any other weights are free and refitted at each point, or the slice through `held`."""

    def __init__(self, problem: MarginProblem, pair: tuple[int, int], held: Array | None = None) -> None:
        self.problem, self.axes, self.gamma, self.is_whole = problem, pair, problem.gamma[list(pair)], held is None
        self._pair, others = np.array(pair), np.delete(np.arange(problem.size), pair)
        self._others = others if held is None else others[:0]
        self._rest = np.zeros(problem.size)
        self._rest[others] = (problem.base if held is None else held)[others]
        self._refit = problem.span_of(self._others)
        self._columns, self._offset = problem.signed[:, self._pair].T.copy(), problem.margins(self._rest)
        self._lowest = (
            problem.unpenalized
            if held is None
            else problem.lowest(self._pair, problem.Z @ self._rest, held[self._pair])
        )
        self._relief = lru_cache(maxsize=4)(lambda job: job.run(ignore_progress))

    @property
    def minimum(self) -> Array | None:
        if self._lowest.is_separable:
            return None
        return self.locate(self._lowest.w) if self.is_whole else self._lowest.w

    def locate(self, w: Array) -> Array:
        return w[..., self._pair]

    def weights_at(self, point: Array) -> Array:
        w, refit = self._rest.copy(), self._refit
        w[self._pair] = point
        w[self._others] += refit.right @ (self._refitted(point[None])[1][0] / refit.values)
        return w

    def height_of(self, w: Array) -> float:
        return math.sqrt(max(self.problem.e_in(w) - self._lowest.e_in, 0.0))

    def descent_of(self, w: Array) -> Array:
        return self.locate(self.problem.descent(w))

    def relief(self, box: Box, worker: Worker, warm_starts: WarmStarts | None = None) -> Relief:
        """A slice is traced again at every λ, so its grid is coarser."""
        cells, finest = (600_000, 61) if self.is_whole else (130_000, 41)
        job = Tracing(self, box, min(max(math.isqrt(cells // self.problem.n), _LEAST_SIDE), finest))
        return self._relief(job) if job.side**2 * self.problem.n <= _QUICK_CELLS else worker.progress(job).result

    @np.errstate(all="ignore")
    def _refitted(self, points: Array, start: Array | None = None) -> tuple[Array, Array]:
        """Return the margins at each point (points × rows), and the free weights' shift in orthonormal coordinates.

        It is Newton's method for all the points at once. Each has a trust radius, which shrinks when its steps turn
        back, so that they do not bounce across a sharp valley.
        """
        loss, basis = self.problem.loss, self._refit.left
        fixed, count = points @ self._columns + self._offset, basis.shape[1]
        shifts = np.zeros((len(points), count)) if start is None else start.copy()
        if not count:
            return fixed, shifts
        outer_products = (basis[:, :, None] * basis[:, None]).reshape(len(basis), -1)
        rows, largest = np.arange(len(points)), np.abs(basis).max(axis=0)
        radii, last = np.full(len(points), 2.0), np.zeros_like(shifts)
        for _ in range(_MOST_STEPS):
            slopes, curvatures = loss.derivatives(fixed[rows] + np.dot(shifts[rows], basis.T))
            hessians = (curvatures @ outer_products).reshape(-1, count, count)
            hessians += (LEAST_CURVATURE * slopes.max(axis=1) + TINY)[:, None, None] * np.eye(count)
            if count == 1:  # an intercept alone, which is usual
                steps: Array = slopes @ basis / hessians[:, 0]
            else:
                steps = np.linalg.solve(np.nan_to_num(hessians), (slopes @ basis)[..., None])[..., 0].astype(float)
            reach = np.abs(steps) @ largest
            radii[rows] *= np.where(np.vecdot(steps, last[rows]) < 0, 0.4, 1.6)
            last[rows] = steps * np.minimum(radii[rows] / reach, 1.0)[:, None]
            shifts[rows] += last[rows]
            rows = rows[np.minimum(reach, radii[rows]) > (_LAST_STEP if len(points) == 1 else _LAST_GRID_STEP)]
            if not len(rows):
                break
        return fixed + np.dot(shifts, basis.T), shifts

    @np.errstate(all="ignore")
    def heights_on(self, across: Array, up: Array, report: Report = ignore_progress) -> Array:
        """Return the heights on a grid, as up × across. Each strip's warm start is extrapolated from the last rows."""
        strips, start, grid = [], None, (across + 1j * up[:, None]).view(float).reshape(-1, 2)
        step = max(_CELLS_A_CHUNK // (len(across) * self.problem.n), 1)
        count, ahead = len(self._refit.values), np.arange(1, step + 1)[:, None, None]
        solved = np.zeros((0, len(across), count))
        for first in range(0, len(up), step):
            report(first / len(up))
            points = grid[first * len(across) : (first + step) * len(across)]
            margins, shifts = self._refitted(points, None if start is None else start[: len(points)])
            strips.append(self.problem.loss.cost(margins).sum(axis=-1) / self.problem.n)
            solved = np.concatenate([solved[-1:], shifts.reshape(len(points) // len(across), len(across), count)])[-2:]
            start = np.concatenate(solved[-1] + ahead * (solved[-1] - solved[0]))
        excess = np.nan_to_num(np.concatenate(strips) - self._lowest.e_in)
        return np.sqrt(excess.clip(min=0)).reshape(len(up), len(across))

    def descents(self, points: Array) -> Array:
        slopes = self.problem.loss.derivatives(self._refitted(points.reshape(-1, 2))[0])[0]
        return (slopes @ self._columns.T / self.problem.n).reshape(points.shape)


@dataclass(frozen=True)
class Tracing:
    """The job of finding the heights on a grid over a box."""

    landscape: Traced
    box: Box
    side: int

    def run(self, report: Report) -> "TracedRelief":
        across, up = grid_over(self.box, self.side, self.side)
        return TracedRelief(self.landscape, self.box, across, up, self.landscape.heights_on(across, up, report))


class TracedRelief(Relief):
    def __init__(self, landscape: Traced, box: Box, across: Array, up: Array, heights: Array) -> None:
        super().__init__(box)
        self._landscape, self._across, self._up, self._heights = landscape, across, up, heights

    @cached_property
    def _isolines(self) -> Isolines:
        return Isolines(self._across, self._up, self._heights)

    @property
    def levels(self) -> list[float]:
        lowest, highest = float(self._heights.min()), float(self._heights.max())
        return np.linspace(lowest, highest, _LEVELS + 2)[1:-1].tolist() if lowest < highest < math.inf else []

    def heights(self, points: Array) -> Array:
        from scipy.ndimage import map_coordinates

        places = [
            np.interp(points[..., axis].ravel(), nodes, np.arange(len(nodes)))
            for axis, nodes in ((1, self._up), (0, self._across))
        ]
        return map_coordinates(self._heights, places, order=1, mode="nearest").reshape(points.shape[:-1])

    def descents(self, points: Array) -> Array:
        return self._landscape.descents(points)

    def level_sets(self, heights: list[float], through: Touch | None = None) -> list[LevelSet]:
        return [self._traced(height, through) for height in heights]

    def _traced(self, height: float, through: Touch | None) -> LevelSet:
        """Return one contour. One through a given point is traced again on a finer grid, if it spans few cells."""
        if not 0 < height < math.inf:
            return NO_POINTS, NO_POINTS
        isolines, minimum = self._isolines, self._landscape.minimum
        line = isolines.line(height)
        if through is not None and minimum is not None and self._landscape.problem.n * _CLOSE_SIDE**2 <= _QUICK_CELLS:
            known = np.vstack([line, through[0], minimum])
            low, high = np.nanmin(known, axis=0), np.nanmax(known, axis=0)
            cell = np.array([self._across[1] - self._across[0], self._up[1] - self._up[0]])
            if (high - low < 8 * cell).all() and (high > low).any():
                margin = np.minimum(1.5 * cell, 4 * (high - low).max())
                (left, bottom), (right, top) = (low - margin).tolist(), (high + margin).tolist()
                across, up = grid_over((left, right, bottom, top), _CLOSE_SIDE, _CLOSE_SIDE)
                isolines = Isolines(across, up, self._landscape.heights_on(across, up))
                line = isolines.line(height)
        return line, isolines.band(-1.0, height)
