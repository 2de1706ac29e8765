"""The contours of a fold, from its solutions at a few values of a.

F falls as b rises, so a contour is the graph of one b for each a. Each such point is solved for, and comes with its
tangent. Contours traced on a grid would lose the narrow valley in which the tangent contour lies at small λ.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from regviz.model.arrays import Array, Box
from regviz.model.geometry.landscape import NO_POINTS, Relief

_LEVELS = np.append(0.5 ** np.arange(4, 0, -1), np.arange(1, 10)) / 9.5  # closer together low down, where the valley is
_BETWEEN = np.linspace(0, 1, 7)[:-1, None]
_GRID = np.linspace(0, 1, 41) ** 2


@dataclass(frozen=True, eq=False)
class Profiles:
    """Solutions at rising values of a (rows) and, for each, at rising values of b (columns)."""

    a: Array
    b: Array
    excess: Array  # F less its least value
    descents: Array  # rows × columns × 2


@dataclass(frozen=True)
class Outline:
    """The height is hypot(floor, slope·(a − lowest)) along b = 0, and far_slope·|a − valley| once b has no effect.

    The slopes and the floor are 0 for a loss that has no such formulas.
    """

    lowest: float
    slope: float
    floor: float
    valley: float
    far_slope: float
    saturated: Callable[[float], float]  # the b at which that happens, given a


class Flat(Relief):
    """Nothing to draw yet."""

    @property
    def levels(self) -> list[float]:
        return []

    def heights(self, points: Array) -> Array:
        return np.zeros(points.shape[:-1])

    def descents(self, points: Array) -> Array:
        return np.zeros(points.shape)

    def level_set(self, height: float, through: tuple[Array, Array] | None = None) -> tuple[Array, Array]:
        return NO_POINTS, NO_POINTS


class FoldRelief(Relief):
    def __init__(self, profiles: Profiles, outline: Outline, box: Box) -> None:
        super().__init__(box, floor=0.0)
        self._profiles, self._outline = profiles, outline

    @property
    def levels(self) -> list[float]:
        """Set by the heights along b = 0, which are the same for every penalty."""
        outline = self._outline
        highest = max(math.hypot(outline.floor, outline.slope * (a - outline.lowest)) for a in self.box[:2])
        highest = highest or math.sqrt(self._profiles.excess[:, 0].max())
        return (highest * _LEVELS).tolist() if 0 < highest < math.inf else []

    @cached_property
    def _grid(self) -> Array:
        """The height and the two parts of the descent, as values of a × values of b × 3."""
        profiles, places = self._profiles, self.box[3] * _GRID
        values = np.dstack([np.sqrt(profiles.excess), profiles.descents])
        rows = zip(profiles.b, values, strict=True)
        return np.array([[np.interp(places, b, column) for column in row.T] for b, row in rows]).transpose(0, 2, 1)

    def _interpolated(self, points: Array) -> Array:
        a, grid = self._profiles.a, self._grid
        row = np.interp(points[..., 0], a, np.arange(len(a)))
        column = np.interp(points[..., 1], self.box[3] * _GRID, np.arange(len(_GRID)))
        i, j = (np.nan_to_num(at).astype(int).clip(0, n - 2) for at, n in ((row, len(a)), (column, len(_GRID))))
        s, t = (row - i)[..., None], (column - j)[..., None]
        return (1 - s) * ((1 - t) * grid[i, j] + t * grid[i, j + 1]) + s * (
            (1 - t) * grid[i + 1, j] + t * grid[i + 1, j + 1]
        )

    def heights(self, points: Array) -> Array:
        return self._interpolated(points)[..., 0]

    def descents(self, points: Array) -> Array:
        return self._interpolated(points)[..., 1:]

    def level_set(self, height: float, through: tuple[Array, Array] | None = None) -> tuple[Array, Array]:
        return self.level_sets([height], through)[0]

    @np.errstate(all="ignore")
    def level_sets(self, heights: list[float], through: tuple[Array, Array] | None = None) -> list[tuple[Array, Array]]:
        """They are worked out end to end in one array, since each alone is mostly the cost of calling numpy."""
        crossings = self._crossings(np.square(heights))
        pieces = [self._nodes(height, nodes, through) for height, nodes in zip(heights, crossings, strict=True)]
        nodes, sky = np.concatenate([np.zeros((0, 4)), *pieces]), 3 * self.box[3]
        if len(nodes) < 2:
            return [(NO_POINTS, NO_POINTS)] * len(heights)
        nodes[:, 1] = np.nan_to_num(nodes[:, 1], nan=sky).clip(0, 10 * sky)
        curves, starts = _smooth(nodes[:, :2], nodes[:, 2:]), accumulate(map(len, pieces), initial=0)
        return [
            _closed(curves[start * len(_BETWEEN) : (end - 1) * len(_BETWEEN) + 1], 1.5 * self.box[3])
            if end - start > 1
            else (NO_POINTS, NO_POINTS)
            for start, end in pairwise(starts)
        ]

    def _nodes(self, height: float, nodes: Array, through: tuple[Array, Array] | None) -> Array:
        """A contour's crossings with its ends and its feet, from left to right."""
        outline, a = self._outline, self._profiles.a
        first, last, saturated = self._ends(height, nodes[:, 1])
        nodes = nodes[(first < nodes[:, 0]) & (nodes[:, 0] < last) & np.isfinite(nodes).all(axis=1)]
        extra = [(end, saturated(end), way, 0.0) for end, way in ((first, 1.0), (last, -1.0)) if a[0] < end < a[-1]]
        if height > outline.floor and outline.slope:
            half = math.sqrt((height - outline.floor) * (height + outline.floor)) / outline.slope
            feet = [foot for foot in (outline.lowest - half, outline.lowest + half) if a[0] < foot < a[-1]]
            for foot in feet:
                up = float(np.interp(foot, a, self._profiles.descents[:, 0, 1]))
                extra.append((foot, 0.0, 2 * outline.slope * (outline.slope * (outline.lowest - foot)), up))
        elif not outline.slope:
            extra += self._feet(height)
        if through is not None and through[0][1] > 0 and a[0] < through[0][0] < a[-1]:
            is_apart = np.abs(nodes[:, 0] - through[0][0]) > (a[-1] - a[0]) / len(a) / 8
            nodes, extra = nodes[is_apart], [*extra, (*through[0], *through[1])]
        nodes = np.concatenate([nodes, np.reshape(extra, (-1, 4))])
        return nodes[nodes[:, 0].argsort()]

    def _ends(self, height: float, crossings: Array) -> tuple[float, float, Callable[[float], float]]:
        """The least and the greatest a on a contour, where it turns straight up, and the b at which it does so.

        Without a formula they lie between a solved a that comes down to this height and one that never does.
        """
        outline, profiles = self._outline, self._profiles
        if outline.slope or outline.far_slope:
            reach = height / outline.far_slope if outline.far_slope else math.inf
            return outline.valley - reach, outline.valley + reach, outline.saturated
        a, lowest, ends = profiles.a, np.sqrt(profiles.excess[:, -1]), [-math.inf, math.inf]
        reached = np.flatnonzero(lowest <= height)
        for side, (inner, way) in enumerate(zip((*reached[:1], *reached[-1:]), (-1, 1), strict=False)):
            outer = inner + way
            if 0 <= outer < len(a) and np.isnan(crossings[outer]):
                ends[side] = float(np.interp(height, lowest[[inner, outer]], a[[inner, outer]]))
        return ends[0], ends[1], lambda end: float(np.interp(end, a, profiles.b[:, -1]))

    def _feet(self, height: float) -> list[tuple[float, float, float, float]]:
        """Where a contour meets b = 0, with the descent there, between the solved values of a."""
        profiles = self._profiles
        above, rows = profiles.excess[:, 0] - height * height, np.column_stack([profiles.a, profiles.descents[:, 0]])
        feet = (
            rows[i] + above[i] / (above[i] - above[i + 1]) * (rows[i + 1] - rows[i])
            for i in np.flatnonzero(above[:-1] * above[1:] < 0)
        )
        return [(a, 0.0, across, up) for a, across, up in feet]

    def _crossings(self, levels: Array) -> Array:
        """For each level and each a: a, the b at which F falls to that level (or NaN), and the descent there.

        Between stations the slope g = −∂F/∂b is linear in b, exactly so for L1. Then g² is linear in F.
        """
        profiles = self._profiles
        excess = levels[:, None]
        rows, above = np.arange(len(profiles.a)), (profiles.excess > excess[..., None]).sum(axis=2)
        stations = (above - 1).clip(min=0), above.clip(max=profiles.b.shape[1] - 1)
        (b0, b1), (e0, e1), (d0, d1) = (
            [values[rows, station] for station in stations]
            for values in (profiles.b, profiles.excess, profiles.descents)
        )
        fallen, ratio = (e0 - excess) / (e0 - e1), d1[..., 1] / d0[..., 1]
        share = fallen * (1 + ratio) / (1 + np.sqrt(1 + fallen * (ratio * ratio - 1)))
        share = np.where(stations[0] == stations[1], 0.0, np.nan_to_num(share).clip(0, 1))
        b = b0 + share * (b1 - b0)
        # Past the last station, which is above the view, the tangent is good enough.
        beyond = np.where(b1 > self.box[3], b1 + (e1 - excess) / d1[..., 1], np.nan)
        b = np.where(above == profiles.b.shape[1], beyond, np.where(above == 0, 0.0, b))
        return np.dstack([np.broadcast_to(profiles.a, b.shape), b, d0 + share[..., None] * (d1 - d0)])


def _closed(curve: Array, sky: float) -> tuple[Array, Array]:
    """The line and the polygon of a contour whose ends go straight up, to at least this height."""
    sky = max(sky, curve[:, 1].max())
    polygon = np.concatenate([[(curve[0, 0], sky)], curve, [(curve[-1, 0], sky)]])
    line, on_axis = polygon.copy(), polygon[:, 1] == 0
    line[1:-1][on_axis[:-2] & on_axis[1:-1] & on_axis[2:]] = np.nan  # that is the edge of the fold, not a contour
    return line, polygon


def _smooth(points: Array, normals: Array) -> Array:
    """A convex curve through points with these normals: parabolas whose control points are where the tangents meet."""
    normals = normals / np.hypot(*normals.T)[:, None]
    start, end, chords = points[:-1], points[1:], np.diff(points, axis=0)
    tangents = np.column_stack([normals[:-1, 1], -normals[:-1, 0]])
    controls = start + tangents * (np.vecdot(chords, normals[1:]) / np.vecdot(tangents, normals[1:]))[:, None]
    slack = 1e-9 * chords[:, 0]
    is_curved = (start[:, 0] - slack <= controls[:, 0]) & (controls[:, 0] <= end[:, 0] + slack)
    is_curved &= (start[:, 1] > 0) | (end[:, 1] > 0)
    controls = np.where(is_curved[:, None], controls, start + chords / 2)
    t = _BETWEEN[:, None]
    curve = ((1 - t) * (1 - t) * start + 2 * t * (1 - t) * controls + t * t * end).transpose(1, 0, 2).reshape(-1, 2)
    return np.vstack([curve, points[-1]]).clip((-np.inf, 0))
