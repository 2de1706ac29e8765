"""The set {u : Ω(u) ≤ budget} in a plane of two weights."""

import math
from dataclasses import dataclass

import numpy as np

from regviz.model.arrays import Array
from regviz.model.solvers.base import omega

Box = tuple[float, float, float, float]  # left, right, bottom, top

_ANGLES = np.linspace(0, 2 * np.pi, 145)
_RING = np.round(np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]), 15)  # exact on the axes, for the corners


def unit(vector: Array) -> Array:
    length = math.hypot(*vector)
    return vector / length if length else vector


@dataclass(frozen=True, eq=False)
class Region:
    """A disc or ellipse (mix 0), a diamond (mix 1) or a shape between. One free weight makes it a band."""

    gamma: Array
    mix: float
    budget: float

    @property
    def is_bounded(self) -> bool:
        return bool(self.gamma.all())

    def size(self, points: Array) -> Array:
        with np.errstate(over="ignore", invalid="ignore"):
            return omega(points, self.gamma, self.mix)

    def onto_boundary(self, points: Array) -> Array:
        """Stretch the penalized coordinates of each point until it uses the whole budget."""
        penalized = self.gamma > 0
        if not penalized.any():
            return points
        largest = np.abs(points * penalized).max(axis=-1, keepdims=True)
        rays = np.where(largest > 0, points * penalized / np.where(largest > 0, largest, 1.0), penalized)
        linear = self.mix * np.abs(rays) @ self.gamma
        root = np.sqrt((1 - self.mix) * (rays * rays) @ self.gamma) * 2 * math.sqrt(self.budget)
        stretch = 2 * self.budget / (linear + np.hypot(linear, root)) if self.budget else 0 * linear
        return np.where(penalized, rays * stretch[..., None], points)

    @property
    def reach(self) -> Array:
        """How far the region goes along each axis: infinitely far for a free weight."""
        return np.where(self.gamma > 0, np.diagonal(self.onto_boundary(np.eye(2))), np.inf)

    def outline(self, box: Box) -> Array:
        """A closed polygon. Where the region is unbounded, it closes well outside the box."""
        if self.is_bounded:
            rays = _RING[::36] if self.mix == 1 else _RING / np.sqrt(self.gamma)
            return self.onto_boundary(rays)
        sides = []
        for reach, low, high in zip(self.reach, box[::2], box[1::2], strict=True):
            sides.append((-reach, reach) if reach < np.inf else (2 * low - high, 2 * high - low))
        (left, right), (bottom, top) = sides
        return np.array([(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)])

    @property
    def vertices(self) -> Array:
        """The corners, anticlockwise from the positive first axis. A smooth region or a band has none."""
        has_corners = self.mix > 0 and self.is_bounded and self.budget > 0
        return self.onto_boundary(_RING[:-1:36]) if has_corners else np.zeros((0, 2))

    def normals(self, point: Array) -> Array:
        """The outward unit normal at a boundary point, or the two edges of the cone of normals at a corner."""
        if not (point * self.gamma).any():
            return np.zeros((0, 2))
        gradient = self.gamma * (self.mix * np.sign(point) + 2 * (1 - self.mix) * point)
        play = self.gamma * self.mix * (point == 0)
        return np.array([unit(gradient + play), unit(gradient - play)] if play.any() else [unit(gradient)])

    def split(self, point: Array, descent: Array) -> tuple[Array, Array]:
        """`descent` as a part along the normal plus a part along the boundary."""
        normals = self.normals(point)
        if len(normals) == 0 or (len(normals) == 2 and np.linalg.solve(normals.T, descent).min() >= 0):
            return descent, np.zeros(2)
        normal = normals[np.argmax(normals @ descent)]
        along = normal * (normal @ descent)
        return along, descent - along
