"""E_in over a two-dimensional view of weight space."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from functools import cached_property

import numpy as np

from regviz.model.arrays import Array, Box
from regviz.model.jobs import Worker
from regviz.model.solvers.primal_dual_newton import Iterates

NO_POINTS = np.zeros((0, 2))
_FIELD_ROWS = 8
_WARM_STARTS = 8  # enough for the pictures that share a view, and their insets
LevelSet = tuple[Array, Array]  # a contour as a line that NaN breaks, and the polygon of all that lies below it
Touch = tuple[Array, Array]  # a point known to be on a contour, and the descent there


def corners(box: Box) -> Array:
    """Return the box's corners as 4 × 2, anticlockwise from the bottom left."""
    left, right, bottom, top = box
    return np.array([(left, bottom), (right, bottom), (right, top), (left, top)])


class WarmStarts:
    """Where the last solves ended, by picture. A drag changes the problem little, so the next frame starts there.

    Whoever draws frame after frame keeps one, and hands it to `Landscape.relief`.
    """

    def __init__(self) -> None:
        self._iterates: dict[Hashable, Iterates] = {}

    def take(self, picture: Hashable) -> Iterates | None:
        return self._iterates.pop(picture, None)

    def keep(self, picture: Hashable, iterates: Iterates) -> None:
        self._iterates[picture] = iterates
        if len(self._iterates) > _WARM_STARTS:
            del self._iterates[next(iter(self._iterates))]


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
        """Return the points (… × 2) of these weights (… × size)."""

    @abstractmethod
    def weights_at(self, point: Array) -> Array:
        """Return the hypothesis at a point, which is the best of those that belong there."""

    @abstractmethod
    def height_of(self, w: Array) -> float:
        """Return the height of a solution, or of a result of `weights_at`."""

    @abstractmethod
    def descent_of(self, w: Array) -> Array:
        """Return −∇E_in along the two axes, for a solution or a result of `weights_at`."""

    @abstractmethod
    def relief(self, box: Box, worker: Worker, warm_starts: WarmStarts | None = None) -> "Relief":
        """Return the part of the landscape that a view shows."""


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
        """Return the height at points (… × 2) inside the box."""

    @abstractmethod
    def descents(self, points: Array) -> Array:
        """Return −∇E_in (… × 2) at points (… × 2) inside the box."""

    @abstractmethod
    def level_sets(self, heights: list[float], through: Touch | None = None) -> list[LevelSet]:
        """Return the contour at each height. They are found together, since one alone is mostly numpy's overhead."""

    def level_set(self, height: float, through: Touch | None = None) -> LevelSet:
        return self.level_sets([height], through)[0]

    @cached_property
    def contours(self) -> tuple[Array, list[Array]]:
        """The lines of every level, joined by NaN, and their polygons from the highest down."""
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
