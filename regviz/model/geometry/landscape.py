"""E_in over a two-dimensional view of weight space."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from regviz.model.arrays import Array, Box
from regviz.model.jobs import Worker

NO_POINTS = np.zeros((0, 2))
_FIELD_ROWS = 8
LevelSet = tuple[Array, Array]  # a contour as a line that NaN breaks, and the polygon of all that lies below it
Touch = tuple[Array, Array]  # a point known to be on a contour, and the descent there


def corners(box: Box) -> Array:
    left, right, bottom, top = box
    return np.array([(left, bottom), (right, bottom), (right, top), (left, top)])


class Landscape(ABC):
    """Each point is a hypothesis. Its height is √(E_in − the least E_in), which grows evenly with distance."""

    axes: tuple[int, ...]  # the weights along the axes; a fold's second axis is not a weight
    gamma: Array  # the penalty's factor along each axis
    is_whole: bool = True  # every hypothesis has a place in it, so it does not depend on λ
    is_half: bool = False  # only the upper half plane exists

    @property
    @abstractmethod
    def minimum(self) -> Array | None:
        """The lowest point, unless rounding hides it."""

    @abstractmethod
    def locate(self, w: Array) -> Array:
        """The points (… × 2) of these weights (… × size)."""

    @abstractmethod
    def weights_at(self, point: Array) -> Array:
        """The hypothesis at a point: the best of those that belong there."""

    @abstractmethod
    def height_of(self, w: Array) -> float:
        """For a result of `weights_at`, or a solution."""

    @abstractmethod
    def descent_of(self, w: Array) -> Array:
        """−∇E_in along the two axes, for a result of `weights_at`, or a solution."""

    @abstractmethod
    def relief(self, box: Box, worker: Worker) -> "Relief":
        """The part of the landscape that a view shows."""


class Relief(ABC):
    """A landscape's contours and slopes inside one box."""

    def __init__(self, box: Box, floor: float = -np.inf) -> None:
        self.box = box
        self._floor = floor  # the landscape ends below this

    @property
    @abstractmethod
    def levels(self) -> list[float]:
        """The heights of the quiet contours. They depend on the view, not on λ."""

    @abstractmethod
    def heights(self, points: Array) -> Array:
        """At points (… × 2) inside the box."""

    @abstractmethod
    def descents(self, points: Array) -> Array:
        """−∇E_in at points (… × 2) inside the box."""

    @abstractmethod
    def level_sets(self, heights: list[float], through: Touch | None = None) -> list[LevelSet]:
        """All together, since each alone is mostly the cost of calling numpy."""

    def level_set(self, height: float, through: Touch | None = None) -> LevelSet:
        return self.level_sets([height], through)[0]

    @cached_property
    def contours(self) -> tuple[Array, list[Array]]:
        """`level_set` at every level: the lines joined by NaN, and the polygons from the highest down."""
        gap, sets = np.full((1, 2), np.nan), self.level_sets(self.levels[::-1])
        lines = np.concatenate([NO_POINTS, *(part for line, _ in sets for part in (line, gap))])
        return lines, [polygon for _, polygon in sets]

    @cached_property
    def field(self) -> Array:
        """Arrows of descent on a grid, as tail, tip, tail, tip… They share one scale."""
        left, right, bottom, top = self.box
        step = min(right - left, top - bottom) / _FIELD_ROWS
        across, up = (
            np.arange(np.ceil(low / step - 0.2) + 0.5, np.floor(high / step + 0.2)) * step
            for low, high in ((left, right), (max(bottom, self._floor), top))
        )
        points = (across + 1j * up[:, None]).view(float).reshape(-1, 2)
        descents = self.descents(points)
        longest = float(np.hypot(*descents.T).max(initial=0.0))
        if not 0 < longest < np.inf:
            return NO_POINTS
        reach = descents / longest * (step * 0.48)
        return np.concatenate([points - reach, points + reach], axis=1).reshape(-1, 2)
