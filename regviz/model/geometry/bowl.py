"""E_in, the penalty and their sum as surfaces over weight space, and their projection onto the page."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from regviz.model.arrays import HUGE, Array, Box
from regviz.model.fitting.path import Path
from regviz.model.geometry.landscape import Landscape, Relief, corners
from regviz.model.geometry.space import WeightSpace

_ANGLES = np.linspace(0, 2 * np.pi, 65)
_RAYS = np.round(np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]), 15)
_STEPS = np.linspace(0, 1, 25) ** 2.5
_FIRST_STEPS = np.arange(len(_RAYS)) * len(_STEPS)  # of each ray, in a flattened array of rays × steps
_RINGS = np.linspace(0, 1, 9)
_GRID = np.stack(np.meshgrid(*[np.linspace(0, 1, 21)] * 2), axis=-1).reshape(-1, 2)
_NEEDLE = 0.01  # of the floor
_ON_THE_EDGE = 1e-9  # a point no farther beyond the floor is on it, but for rounding
_LEAST_RISE = 1e-12  # keeps heights strictly rising along a ray, so that they can be inverted
HEIGHT = 1.5  # of the box, whose floor runs from −1 to 1 across


@dataclass(frozen=True, eq=False)
class Bowl:
    """Three surfaces in the box's coordinates. Each is rings × rays × 3, and ring 0 is its lowest point."""

    e_in: Array
    penalty: Array
    e_aug: Array
    floor: Array  # its corners
    middle: Array  # the point of weight space at the floor's centre
    half: float  # and from there across to its edge

    def on_floor(self, points: Array) -> Array:
        """Return points of weight space in the box's coordinates. Those beyond the floor move to its edge."""
        return np.clip((points - self.middle) / self.half, self.floor[0], self.floor[2])


def floor_box(space: WeightSpace, home: Box) -> Box:
    """Return the frame of the flat pictures, moved toward w_LIN so that both bowls have room."""
    (left, right, bottom, top), landscape = home, space.landscape
    reach = (right - left) / 2
    if landscape.is_half:
        return left, right, 0.0, 1.5 * top
    middle = np.array([left + reach, bottom + reach])
    if landscape.is_whole and landscape.minimum is not None:
        middle = (middle + landscape.minimum.clip((left, bottom), (right, top))) / 2
    x, y = middle.tolist()
    return x - 1.4 * reach, x + 1.4 * reach, y - 1.4 * reach, y + 1.4 * reach


@np.errstate(divide="ignore", over="ignore", invalid="ignore")
def bowl_over(space: WeightSpace, relief: Relief) -> Bowl:
    """Return the surfaces over the relief's box. Heights start at the least E_in, on a scale that ignores λ."""
    problem, landscape = space.problem, space.landscape
    ground = _ground(space.path, landscape, relief)
    middle, half, top, strength = ground.middle, ground.half, ground.top, space.fit.lam / problem.n
    if math.isinf(strength):  # the limit is a needle, drawn just wide enough to see
        strength = top * (top / (float(space.region.size(np.full(2, _NEEDLE * half))) or 1.0))

    def penalty(points: Array) -> Array:
        return strength * (space.region.size(points * half + middle) / top / top)

    cheapest = np.where(landscape.gamma > 0, 0.0, space.optimum)
    total = ground.surface(lambda points: ground.e_in(points) + penalty(points), space.optimum)
    return Bowl(ground.mesh, ground.surface(penalty, cheapest), total, ground.floor, middle, half)


class _Ground:
    """The floor, the scale and the surface of E_in, none of which depends on λ."""

    def __init__(self, path: Path, landscape: Landscape, relief: Relief) -> None:
        ends, self._relief = corners(relief.box), relief
        self.middle, self.half = (ends[0] + ends[2]) / 2, float(ends[2, 0] - ends[0, 0]) / 2
        self.floor = (ends - self.middle) / self.half
        fall = path.problem.e_in(path.problem.base) - path.at(lam=0).e_in
        self.top = 1.05 * math.sqrt(fall) if fall > 0 else float(relief.heights(ends).max()) or 1.0
        self.mesh = self.surface(self.e_in, landscape.minimum)

    def e_in(self, points: Array) -> Array:
        return (self._relief.heights(points * self.half + self.middle) / self.top) ** 2

    def surface(self, height: Callable[[Array], Array], lowest: Array | None) -> Array:
        floor, start = self.floor, None if lowest is None else (lowest - self.middle) / self.half
        if start is None or not (np.abs(start) <= floor[2] + _ON_THE_EDGE).all():
            grid = floor[0] + _GRID * (floor[2] - floor[0])
            start = grid[np.fmin(height(grid), np.inf).argmin()]
        return _level_rings(height, np.minimum(np.maximum(start, floor[0]), floor[2]), floor[2])


_ground = lru_cache(maxsize=2)(_Ground)


def _level_rings(height: Callable[[Array], Array], start: Array, corner: Array) -> Array:
    """Return level curves from the lowest point up to the rim, as rings × rays × 3. They keep within the floor."""
    edges = np.where(_RAYS == 0, np.inf, (np.sign(_RAYS) * corner - start) / _RAYS).min(axis=1).clip(min=0)
    radii = edges[:, None] * _STEPS
    heights = np.fmin(np.fmax(height(_along(start, radii.T)).T, 0.0), HUGE)
    rises = np.sqrt(np.maximum(heights - heights[:, :1], 0.0))  # nearly linear along a ray, so it interpolates well
    rises = np.maximum.accumulate(rises, axis=1) + _LEAST_RISE * _STEPS
    rim = math.sqrt(max(1 - heights[0, 0], 0.1))
    levels = _RINGS[:, None] * rim
    below = np.maximum((rises[:, :-1] <= levels[..., None]).sum(axis=2) - 1, 0) + _FIRST_STEPS
    (low, high), (near, far) = (values.take([below, below + 1]) for values in (rises, radii))
    points = _along(start, near + (far - near) * np.fmin(np.fmax((levels - low) / (high - low), 0.0), 1.0))
    return np.dstack([points, HEIGHT * np.fmin(np.fmax(height(points), 0.0), 1.1)])


def _along(start: Array, radii: Array) -> Array:
    """Return the points at rows of radii, one for each ray. Each coordinate lies together, which is quicker."""
    return (start[:, None, None] + radii * _RAYS.T[:, None]).transpose(1, 2, 0)


@np.errstate(over="ignore", invalid="ignore")
def bowl_numbers(space: WeightSpace, box: Box) -> dict[str, Array]:
    """Return the three heights in their true units, on a grid over the floor."""
    ends, problem = corners(box), space.problem
    points = ends[0] + _GRID * (ends[2] - ends[0])
    w = np.array([space.landscape.weights_at(point) for point in points])
    e_in = np.array([problem.e_in(row) for row in w])
    omega = space.region.penalty.value(w, problem.gamma)
    penalty = np.where(omega > 0, space.fit.lam / problem.n * omega, 0.0)
    return {"across": points[:, 0], "up": points[:, 1], "e_in": e_in, "penalty": penalty, "e_aug": e_in + penalty}


def project(points: Array, turn: float, tilt: float) -> Array:
    """Return the page coordinates (… × 2) of points in the box or on its floor. Angles are in degrees."""
    turn, tilt = math.radians(turn), math.radians(tilt)
    across = math.cos(turn), -math.sin(turn), 0.0
    up = math.sin(turn) * math.sin(tilt), math.cos(turn) * math.sin(tilt), math.cos(tilt)
    return points @ np.array([across, up])[:, : points.shape[-1]].T


def silhouette(points: Array) -> Array:
    """Return the outline of a projected convex surface, which is its farthest point in each direction."""
    return points[np.argmax(_RAYS @ points.T, axis=1)]
