"""The contours of a fold, from its solutions at a few values of a.

F falls as b rises, so a contour is the graph of one b for each a. Each such point is solved for, and comes with its
tangent. Contours traced on a grid would lose the narrow valley in which the tangent contour lies at small λ.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from regviz.model.arrays import Array, Box, Indices, Mask
from regviz.model.geometry.landscape import NO_POINTS, LevelSet, Relief, Touch

_LEVELS = np.append(0.5 ** np.arange(4, 0, -1), np.arange(1, 10)) / 9.5  # closer together low down, where the valley is
_BETWEEN = np.linspace(0, 1, 7)[:-1]
_BEZIER = np.array([(1 - _BETWEEN) ** 2, 2 * _BETWEEN * (1 - _BETWEEN), _BETWEEN**2], complex)
_ROUNDING = 1e-9  # of a chord: a control point may lie so far beyond its end
_SIDES = np.array([-1.0, 1.0])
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
    saturated: Callable[[Array], Array]  # the b at which that happens, at each a


class Flat(Relief):
    """A relief with nothing to draw yet."""

    @property
    def levels(self) -> list[float]:
        return []

    def heights(self, points: Array) -> Array:
        return np.zeros(points.shape[:-1])

    def descents(self, points: Array) -> Array:
        return np.zeros(points.shape)

    def level_sets(self, heights: list[float], through: Touch | None = None) -> list[LevelSet]:
        return [(NO_POINTS, NO_POINTS)] * len(heights)


class FoldRelief(Relief):
    def __init__(self, profiles: Profiles, outline: Outline, box: Box) -> None:
        super().__init__(box, floor=0.0)
        self._profiles, self._outline = profiles, outline

    @property
    def levels(self) -> list[float]:
        """The levels are set by the heights along b = 0, which are the same for every penalty."""
        outline = self._outline
        highest = max(math.hypot(outline.floor, outline.slope * (a - outline.lowest)) for a in self.box[:2])
        highest = highest or math.sqrt(self._profiles.excess[:, 0].max())
        return (highest * _LEVELS).tolist() if 0 < highest < math.inf else []

    def _on_grid(self, values: Array) -> Array:
        """Return the values, which are at each profile's own b, interpolated to the same b for all."""
        places = self.box[3] * _GRID
        return np.array([np.interp(places, b, row) for b, row in zip(self._profiles.b, values, strict=True)])

    @cached_property
    def _heights(self) -> Array:
        return self._on_grid(np.sqrt(self._profiles.excess))

    def _interpolated(self, grid: Array, points: Array) -> Array:
        """Return the bilinear interpolation of an `_on_grid` result at points (… × 2)."""
        a, width = self._profiles.a, len(_GRID)
        row = np.fmax(np.interp(points[..., 0], a, np.arange(len(a))), 0.0)
        column = np.fmax(np.interp(points[..., 1], self.box[3] * _GRID, np.arange(width)), 0.0)
        i, j = np.minimum(row.astype(int), len(a) - 2), np.minimum(column.astype(int), width - 2)
        s, t, cell = row - i, column - j, i * width + j
        left, right = ((1 - t) * grid.take(at) + t * grid.take(at + 1) for at in (cell, cell + width))
        return (1 - s) * left + s * right

    def heights(self, points: Array) -> Array:
        return self._interpolated(self._heights, points)

    def descents(self, points: Array) -> Array:
        parts = self._profiles.descents.transpose(2, 0, 1)
        return np.stack([self._interpolated(self._on_grid(part), points) for part in parts], axis=-1)

    @np.errstate(all="ignore")
    def level_sets(self, heights: list[float], through: Touch | None = None) -> list[LevelSet]:
        """They are worked out end to end in one array."""
        if not heights:
            return []
        nodes, counts = self._nodes(np.array(heights)[:, None], through)
        if len(nodes) < 2:
            return [(NO_POINTS, NO_POINTS)] * len(heights)
        b, sky = nodes[:, 1], 3 * self.box[3]
        nodes[:, 1] = np.minimum(np.maximum(np.where(np.isnan(b), sky, b), 0.0), 10 * sky)
        curves = _smooth(*nodes.view(complex).T)
        lines, on_axis = curves.copy(), curves[:, 1] == 0
        lines[1:-1][on_axis[:-2] & on_axis[1:-1] & on_axis[2:]] = np.nan  # that is the edge of the fold, not a contour
        return [
            _closed(curves, lines, start * len(_BETWEEN), (end - 1) * len(_BETWEEN) + 1, 1.5 * self.box[3])
            if end - start > 1
            else (NO_POINTS, NO_POINTS)
            for start, end in pairwise([0, *counts.cumsum().tolist()])
        ]

    def _nodes(self, heights: Array, through: Touch | None) -> tuple[Array, Indices]:
        """Return rows of a, b and the descent for each contour from left to right, and how many each contour has.

        They are its crossings, its two ends and its two feet. `heights` is a column.
        """
        a = self._profiles.a
        nodes = np.zeros((len(heights), len(a) + 5, 4))
        crossings, ends, feet = nodes[:, :-5], nodes[:, -5:-3], nodes[:, -3:-1]
        crossings[..., 0] = a
        crossings[..., 1], crossings[..., 2:] = self._crossings(heights * heights)
        ends[..., 0], ends[..., 1] = self._ends(heights, crossings[..., 1])
        ends[..., 2] = -_SIDES
        feet[..., 0], feet[..., 2], feet[..., 3] = self._feet(heights)
        is_kept = (a[0] < nodes[..., 0]) & (nodes[..., 0] < a[-1])
        is_kept[:, :-5] = (ends[:, :1, 0] < a) & (a < ends[:, 1:, 0]) & np.isfinite(crossings.sum(axis=2))
        is_kept[:, -1] = False
        if through is not None and through[0][1] > 0 and a[0] < through[0][0] < a[-1]:
            is_kept[:, :-5] &= np.abs(a - through[0][0]) > (a[-1] - a[0]) / len(a) / 8
            nodes[:, -1, :2], nodes[:, -1, 2:], is_kept[:, -1] = *through, True
        contours, kept = is_kept.nonzero()[0], nodes[is_kept]
        return kept[np.lexsort((kept[:, 0], contours))], is_kept.sum(axis=1)

    def _ends(self, heights: Array, crossings: Array) -> tuple[Array, Array]:
        """Return the least and the greatest a of each contour, where it turns straight up, and the b there.

        Both are contours × 2. Without a formula they lie between a solved a that comes down to this height and one that
        never does.
        """
        outline, profiles = self._outline, self._profiles
        if outline.slope or outline.far_slope:
            ends = outline.valley + _SIDES * (heights / outline.far_slope)
            return ends, outline.saturated(ends.ravel()).reshape(ends.shape)
        a, lowest = profiles.a, np.sqrt(profiles.excess[:, -1])
        is_reached = lowest <= heights
        inner, outer, is_crossed = _edges(is_reached)
        is_crossed &= np.isnan(np.take_along_axis(crossings, outer, axis=1))
        share = (heights - lowest[inner]) / (lowest[outer] - lowest[inner])
        ends = np.where(is_crossed, a[inner] + share * (a[outer] - a[inner]), _SIDES * math.inf)
        return ends, np.interp(ends, a, profiles.b[:, -1])

    def _feet(self, heights: Array) -> tuple[Array, Array, Array]:
        """Return the a at which each contour meets b = 0, or NaN, and the descent's two parts, all as contours × 2."""
        outline, profiles = self._outline, self._profiles
        a, excess, (across, up) = profiles.a, profiles.excess[:, 0], profiles.descents[:, 0].T
        if outline.slope:
            half = np.sqrt((heights - outline.floor) * (heights + outline.floor)) / outline.slope
            feet = outline.lowest + _SIDES * np.where(half > 0, half, np.nan)
            return feet, 2 * outline.slope * (outline.slope * (outline.lowest - feet)), np.interp(feet, a, up)
        inner, outer, is_crossed = _edges(excess < heights * heights)
        share = (heights * heights - excess[inner]) / (excess[outer] - excess[inner])
        feet = np.where(is_crossed, a[inner] + share * (a[outer] - a[inner]), np.nan)
        return feet, np.interp(feet, a, across), np.interp(feet, a, up)

    def _crossings(self, excess: Array) -> tuple[Array, Array]:
        """Return the b at which F falls to each level, or NaN, as levels × a, and the descent there.

        Between nodes the slope g = −∂F/∂b is linear in b, exactly so for L1. Then g² is linear in F.
        """
        profiles = self._profiles
        rows, count = profiles.b.shape
        above, firsts = (profiles.excess > excess[..., None]).sum(axis=2), np.arange(0, rows * count, count)
        nodes = firsts + np.array([np.maximum(above - 1, 0), np.minimum(above, count - 1)])
        (b0, b1), (e0, e1) = profiles.b.take(nodes), profiles.excess.take(nodes)
        d0, d1 = profiles.descents.reshape(-1, 2).take(nodes, axis=0)
        fallen, ratio = (e0 - excess) / (e0 - e1), d1[..., 1] / d0[..., 1]
        share = fallen * (1 + ratio) / (1 + np.sqrt(1 + fallen * (ratio * ratio - 1)))
        share = np.fmin(np.fmax(share, 0.0), 1.0)
        b = b0 + share * (b1 - b0)
        # Past the last node, which is above the view, the tangent is good enough.
        beyond = np.where(b1 > self.box[3], b1 + (e1 - excess) / d1[..., 1], np.nan)
        return np.where(above == count, beyond, b * (above > 0)), d0 + share[..., None] * (d1 - d0)


def _edges(is_inside: Mask) -> tuple[Indices, Indices, Mask]:
    """Return each row's first and last place inside, their neighbours outside, and whether those exist."""
    last = is_inside.shape[1] - 1
    inner = np.array([is_inside.argmax(axis=1), last - is_inside[:, ::-1].argmax(axis=1)]).T
    outer = np.minimum(np.maximum(inner + np.array([-1, 1]), 0), last)
    return inner, outer, (outer != inner) & is_inside.any(axis=1, keepdims=True)


def _closed(curves: Array, lines: Array, first: int, last: int, sky: float) -> LevelSet:
    """Return the contour in these rows, with its ends going straight up to at least this height."""
    both = np.empty((2, last - first + 2, 2))
    both[0, 1:-1], both[1, 1:-1] = lines[first:last], curves[first:last]
    (left, low), (right, high) = curves[first].tolist(), curves[last - 1].tolist()
    both[:, 1], both[:, -2] = (left, low), (right, high)
    both[:, 0], both[:, -1] = (left, max(sky, low, high)), (right, max(sky, low, high))
    return both[0], both[1]


def _smooth(points: Array, normals: Array) -> Array:
    """Return a convex curve through points with these normals, as points × 2. Both are given as a + ib.

    It is made of quadratic Bézier curves, whose control points are where the tangents meet.
    """
    normals = normals / np.abs(normals)
    start, end, tangents, facing = points[:-1], points[1:], -1j * normals[:-1], normals[1:].conj()
    chords = end - start
    lead = tangents * ((chords * facing).real / (tangents * facing).real)
    is_curved = np.abs(lead.real - chords.real / 2) <= (0.5 + _ROUNDING) * chords.real
    is_curved &= (start.imag > 0) | (end.imag > 0)
    parabolas = np.array([start, start + np.where(is_curved, lead, chords / 2), end]).T @ _BEZIER
    curve = np.append(parabolas, points[-1]).view(float).reshape(-1, 2)
    curve[:, 1] = np.maximum(curve[:, 1], 0.0)
    return curve
