"""E_in, the penalty and their sum as surfaces over weight space, and their projection onto the page."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from regviz.model.arrays import Array, Box
from regviz.model.geometry.landscape import Relief, corners
from regviz.model.geometry.space import WeightSpace

_ANGLES = np.linspace(0, 2 * np.pi, 65)
_RAYS = np.round(np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]), 15)
_STEPS = np.linspace(0, 1, 25) ** 2.5
_RINGS = np.linspace(0, 1, 9)
_GRID = np.stack(np.meshgrid(*[np.linspace(0, 1, 21)] * 2), axis=-1).reshape(-1, 2)
_NEEDLE = 0.01  # of the floor
HEIGHT = 1.5  # of the box, whose floor runs from −1 to 1 across


@dataclass(frozen=True, eq=False)
class Bowl:
    """In the box's coordinates. Each surface is rings × rays × 3, and its ring 0 is its lowest point on the floor."""

    e_in: Array
    penalty: Array
    e_aug: Array
    floor: Array  # its corners
    middle: Array  # the point of weight space at the floor's centre
    half: float  # and from there across to its edge

    def on_floor(self, points: Array) -> Array:
        """Points of weight space in the box's coordinates. Those beyond the floor move to its edge."""
        return np.clip((points - self.middle) / self.half, self.floor[0], self.floor[2])


def floor_box(space: WeightSpace, home: Box) -> Box:
    """The frame of the flat pictures, moved toward w_LIN so that both bowls have room."""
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
    """The floor is the relief's box. Heights start from the least E_in, on a scale that does not depend on λ."""
    problem, landscape, ends = space.problem, space.landscape, corners(relief.box)
    middle, half = (ends[0] + ends[2]) / 2, float(ends[2, 0] - ends[0, 0]) / 2
    floor = (ends - middle) / half
    fall = problem.e_in(problem.base) - space.path.at(lam=0).e_in
    top = 1.05 * math.sqrt(fall) if fall > 0 else float(relief.heights(ends).max()) or 1.0
    price = space.fit.lam / problem.n
    if math.isinf(price):  # the limit is a needle, drawn just wide enough to see
        price = top * (top / (float(space.region.size(np.full(2, _NEEDLE * half))) or 1.0))

    def e_in(points: Array) -> Array:
        return (relief.heights(points * half + middle) / top) ** 2

    def penalty(points: Array) -> Array:
        return price * (space.region.size(points * half + middle) / top / top)

    def surface(height: Callable[[Array], Array], lowest: Array | None) -> Array:
        start = None if lowest is None else (lowest - middle) / half
        if start is None or not np.all(np.abs(start) <= floor[2] + 1e-9):
            grid = floor[0] + _GRID * (floor[2] - floor[0])
            start = grid[np.argmin(np.nan_to_num(height(grid), nan=np.inf))]
        return _level_rings(height, start.clip(floor[0], floor[2]), floor[2])

    cheapest = np.where(landscape.gamma > 0, 0.0, space.optimum)
    total = surface(lambda points: e_in(points) + penalty(points), space.optimum)
    return Bowl(surface(e_in, landscape.minimum), surface(penalty, cheapest), total, floor, middle, half)


def _level_rings(height: Callable[[Array], Array], start: Array, corner: Array) -> Array:
    """Level curves around the lowest point, up to the rim. Where one would leave the floor it follows the edge."""
    edges = np.where(_RAYS == 0, np.inf, (np.sign(_RAYS) * corner - start) / _RAYS).min(axis=1).clip(min=0)
    radii = edges[:, None] * _STEPS
    heights = np.nan_to_num(height(start + radii[..., None] * _RAYS[:, None]), posinf=1e300)
    rises = np.sqrt((heights - heights[:, :1]).clip(min=0))  # nearly linear along a ray, so it interpolates well
    rises = np.maximum.accumulate(rises, axis=1) + 1e-12 * _STEPS
    rim = math.sqrt(max(1 - heights[0, 0], 0.1))
    shares = ((_RINGS[:, None, None] * rim - rises[:, :-1]) / np.diff(rises)).clip(0, 1)  # of each step along a ray
    rings = np.vecdot(np.nan_to_num(shares), np.diff(radii))
    points = start + rings[..., None] * _RAYS
    return np.dstack([points, HEIGHT * np.nan_to_num(height(points)).clip(0, 1.1)])


@np.errstate(over="ignore", invalid="ignore")
def bowl_numbers(space: WeightSpace, box: Box) -> dict[str, Array]:
    """The three heights in their true units, on a grid over the floor."""
    ends, problem = corners(box), space.problem
    points = ends[0] + _GRID * (ends[2] - ends[0])
    w = np.array([space.landscape.weights_at(point) for point in points])
    e_in = np.array([problem.e_in(row) for row in w])
    omega = space.region.penalty.value(w, problem.gamma)
    penalty = np.where(omega > 0, space.fit.lam / problem.n * omega, 0.0)
    return {"across": points[:, 0], "up": points[:, 1], "e_in": e_in, "penalty": penalty, "e_aug": e_in + penalty}


def project(points: Array, turn: float, tilt: float) -> Array:
    """Page coordinates of points in the box or on its floor. Angles are in degrees."""
    turn, tilt = math.radians(turn), math.radians(tilt)
    across = math.cos(turn), -math.sin(turn), 0.0
    up = math.sin(turn) * math.sin(tilt), math.cos(turn) * math.sin(tilt), math.cos(tilt)
    return points @ np.array([across, up])[:, : points.shape[-1]].T


def silhouette(points: Array) -> Array:
    """The outline of a projected convex surface: its farthest point in each direction."""
    return points[np.argmax(_RAYS @ points.T, axis=1)]
