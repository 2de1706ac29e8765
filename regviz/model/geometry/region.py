"""The set {u : Ω(u) ≤ budget} in a plane of two weights."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from regviz.model.arrays import Array, Box
from regviz.model.fitting.penalty import Penalty

_ANGLES = np.linspace(0, 2 * np.pi, 129)
_RING = np.round(np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]), 15)  # exact on the axes, for the corners


def unit(vector: Array) -> Array:
    length = math.hypot(*vector.tolist())
    return vector / length if length else vector


def _directions(penalty: Penalty, is_half: bool) -> Array:
    return penalty.rim(_RING[:65] if is_half else _RING)


@lru_cache(maxsize=8)
def _unit_rim(penalty: Penalty, is_half: bool) -> Array:
    return Region(np.ones(2), penalty, 1.0, is_half).onto_boundary(_directions(penalty, is_half))


@dataclass(frozen=True, eq=False)
class Region:
    """The constraint region. One free weight makes it a band."""

    gamma: Array
    penalty: Penalty
    budget: float
    is_half: bool = False  # only the part on or above the first axis

    @cached_property
    def is_bounded(self) -> bool:
        return all(self.gamma.tolist())

    def size(self, points: Array) -> Array:
        """Return Ω at points (… × 2)."""
        with np.errstate(over="ignore", invalid="ignore"):
            return self.penalty.value(points, self.gamma)

    def above_the_axis(self, points: Array) -> Array:
        return points.clip((-np.inf, 0.0)) if self.is_half else points

    def onto_boundary(self, points: Array) -> Array:
        """Return the points (… × 2), with their penalized coordinates stretched until they use the whole budget."""
        penalized = self.gamma > 0
        if not penalized.any():
            return points
        points = self.above_the_axis(points)
        largest = np.abs(points * penalized).max(axis=-1, keepdims=True)
        rays = np.where(largest > 0, points * penalized / np.where(largest > 0, largest, 1.0), penalized)
        if self.budget == 0:
            return np.where(penalized, 0.0, points)
        with np.errstate(over="ignore", invalid="ignore"):
            return np.where(penalized, rays * self.penalty.stretch(rays, self.gamma, self.budget)[..., None], points)

    @cached_property
    def reach(self) -> Array:
        """How far the region goes along each axis: infinitely far for a free weight."""
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            reach = self.penalty.size(self.budget / self.gamma)
        return reach if self.is_bounded else np.where(self.gamma > 0, reach, np.inf)

    @cached_property
    def _rim(self) -> Array:
        if self.penalty.keeps_its_shape:
            return _unit_rim(self.penalty, self.is_half) * self.reach
        return self.onto_boundary(_directions(self.penalty, self.is_half) * self.reach)

    def outline(self, box: Box) -> Array:
        """Return a closed polygon, or the open rim of a half. An unbounded region closes well outside the box."""
        if self.is_bounded:
            return self._rim
        sides = []
        for reach, low, high in zip(self.reach, box[::2], box[1::2], strict=True):
            sides.append((-reach, reach) if reach < np.inf else (2 * low - high, 2 * high - low))
        (left, right), (bottom, top) = sides
        return np.array([(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)])

    @cached_property
    def vertices(self) -> Array:
        """The corners, anticlockwise from the positive first axis. A smooth region or a band has none."""
        corners = self.penalty.corners
        if not (self.is_bounded and self.budget > 0):
            return corners[:0]
        return (corners[corners[:, 1] >= 0] if self.is_half else corners) * self.reach

    def normals(self, point: Array) -> Array:
        """Return the outward unit normal at a boundary point as 1 × 2, or at a corner its cone's edges as 2 × 2."""
        if not (point * self.gamma).any():
            return np.zeros((0, 2))
        with np.errstate(all="ignore"):
            return np.array([unit(normal) for normal in self.penalty.normals(point, self.gamma)])

    def split(self, point: Array, descent: Array) -> tuple[Array, Array]:
        """Return `descent` as a part along the normal and a part along the boundary."""
        normals = self.normals(point)
        if len(normals) == 0 or (len(normals) == 2 and np.linalg.solve(normals.T, descent).min() >= 0):
            return descent, np.zeros(2)
        normal = normals[np.argmax(normals @ descent)]
        along = normal * (normal @ descent)
        return along, descent - along
