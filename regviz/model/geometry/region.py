"""The set {u : Ω(u) ≤ budget} in a plane of two weights."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regviz.model.arrays import Array, Box
from regviz.model.solvers.base import lone_size, omega

_ANGLES = np.linspace(0, 2 * np.pi, 129)
_RING = np.round(np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]), 15)  # exact on the axes, for the corners


def unit(vector: Array) -> Array:
    length = math.hypot(*vector.tolist())
    return vector / length if length else vector


@dataclass(frozen=True, eq=False)
class Region:
    """A disc or ellipse (mix 0), a diamond (mix 1) or a shape between. One free weight makes it a band."""

    gamma: Array
    mix: float
    budget: float
    is_half: bool = False  # only the part on or above the first axis

    @cached_property
    def is_bounded(self) -> bool:
        return bool(self.gamma.all())

    def size(self, points: Array) -> Array:
        with np.errstate(over="ignore", invalid="ignore"):
            return omega(points, self.gamma, self.mix)

    def above_the_axis(self, points: Array) -> Array:
        return points.clip((-np.inf, 0.0)) if self.is_half else points

    def onto_boundary(self, points: Array) -> Array:
        """Stretch the penalized coordinates of each point until it uses the whole budget."""
        penalized = self.gamma > 0
        if not penalized.any():
            return points
        points = self.above_the_axis(points)
        largest = np.abs(points * penalized).max(axis=-1, keepdims=True)
        rays = np.where(largest > 0, points * penalized / np.where(largest > 0, largest, 1.0), penalized)
        linear = self.mix * np.abs(rays) @ self.gamma
        root = np.sqrt((1 - self.mix) * (rays * rays) @ self.gamma) * 2 * math.sqrt(self.budget)
        stretch = 2 * self.budget / (linear + np.hypot(linear, root)) if self.budget else 0 * linear
        return np.where(penalized, rays * stretch[..., None], points)

    @cached_property
    def reach(self) -> Array:
        """How far the region goes along each axis: infinitely far for a free weight."""
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            return np.where(self.gamma > 0, lone_size(self.budget / self.gamma, self.mix), np.inf)

    def outline(self, box: Box) -> Array:
        """A closed polygon, or the open rim of a half. An unbounded region closes well outside the box."""
        if self.is_bounded:
            ring = _RING[:65] if self.is_half else _RING
            points = (ring[::32] if self.mix == 1 else ring) * self.reach
            return points if self.mix in (0, 1) else self.onto_boundary(points)
        sides = []
        for reach, low, high in zip(self.reach, box[::2], box[1::2], strict=True):
            sides.append((-reach, reach) if reach < np.inf else (2 * low - high, 2 * high - low))
        (left, right), (bottom, top) = sides
        return np.array([(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)])

    @cached_property
    def vertices(self) -> Array:
        """The corners, anticlockwise from the positive first axis. A smooth region or a band has none."""
        has_corners = self.mix > 0 and self.is_bounded and self.budget > 0
        return _RING[: 65 if self.is_half else -1 : 32] * self.reach if has_corners else np.zeros((0, 2))

    def normals(self, point: Array) -> Array:
        """The outward unit normal at a boundary point, or the two edges of the cone of normals at a corner."""
        (x, y), (first, second), mix = point.tolist(), self.gamma.tolist(), self.mix
        if not (x and first) and not (y and second):
            return np.zeros((0, 2))
        across = first * (mix * ((x > 0) - (x < 0)) + 2 * (1 - mix) * x)
        up = second * (mix * ((y > 0) - (y < 0)) + 2 * (1 - mix) * y)
        play_x, play_y = first * mix * (x == 0), second * mix * (y == 0)
        sides = (1, -1) if play_x or play_y else (0,)
        return np.array([unit(np.array([across + side * play_x, up + side * play_y])) for side in sides])

    def split(self, point: Array, descent: Array) -> tuple[Array, Array]:
        """`descent` as a part along the normal plus a part along the boundary."""
        normals = self.normals(point)
        if len(normals) == 0 or (len(normals) == 2 and np.linalg.solve(normals.T, descent).min() >= 0):
            return descent, np.zeros(2)
        normal = normals[np.argmax(normals @ descent)]
        along = normal * (normal @ descent)
        return along, descent - along
