"""Any number of weights at once: one weight across, and the size of all the others up.

The size b is what one weight would need in order to cost as much as they do: √Σγw² for L2, and Σγ|w| for L1.
The height comes from F(a, b), the least E_in with that weight at a and the others' size at most b. F is convex and
does not depend on λ, and H(C) is exactly half a disc or half a diamond.
"""

import math
from abc import abstractmethod
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from regviz.errors import Unavailable
from regviz.model.arrays import Array, Box
from regviz.model.geometry.fold_relief import Flat, FoldRelief, Outline, Profiles
from regviz.model.geometry.landscape import Landscape, Relief
from regviz.model.jobs import Report, Worker, ignore_progress
from regviz.model.penalties.path import Path

HEADROOM = 1.2  # times the view's height: how far b is followed
_FINE = 49  # values of a
_ROUGH = 5  # values of a in a first survey; they are among the fine one's
_QUICK_SIZE = 31  # with more weights than this, even rough L1 paths take longer than a frame


class Fold(Landscape):
    is_half = True

    def __init__(self, path: Path, across: int) -> None:
        self._path, self._problem, self._penalty, self._across = path, path.problem, path.penalty, across
        self.axes, self.gamma = (across,), np.array([path.problem.gamma[across], 1.0])
        self._others = np.delete(np.arange(path.problem.size), across)
        self._factors = path.problem.gamma[self._others]
        self._rough = lru_cache(maxsize=4)(lambda job: job.run(ignore_progress))
        self._solved = lru_cache(maxsize=4)(self._solve)

    @cached_property
    def minimum(self) -> Array | None:
        fit = self._path.checked_at(lam=0)
        return self.locate(fit.w) if fit.reliable else None

    @np.errstate(over="ignore", invalid="ignore")
    def locate(self, w: Array) -> Array:
        size = self._penalty.size(self._penalty.value(w[..., self._others], self._factors))
        return np.stack([w[..., self._across], size], axis=-1)

    def weights_at(self, point: Array) -> Array:
        return self._solved(float(point[0]), max(float(point[1]), 0.0))

    def _solve(self, a: float, b: float) -> Array:
        budget = self._cost(b)
        return np.insert(self._inner_path(a, budget).at(C=budget).w, self._across, a)

    def height_of(self, w: Array) -> float:
        return math.sqrt(max(self._problem.e_in(w) - self._least_e_in, 0.0))

    @np.errstate(over="ignore", invalid="ignore")
    def descent_of(self, w: Array) -> Array:
        """Takes rows of weights too."""
        problem, penalized = self._problem, self._others[self._factors > 0]
        descent = problem.descent(w)
        up = self._penalty.descent_in_size(descent[..., penalized], w[..., penalized], problem.gamma[penalized])
        return np.stack([descent[..., self._across], up], axis=-1)

    def relief(self, box: Box, worker: Worker) -> Relief:
        """L2 shares one SVD among all values of a. The others need a path for each, and sharpen in the background."""
        if not box[3] > 0:
            return Flat(box)
        if self._penalty.is_quadratic and self._problem.loss.is_quadratic:
            return self._rough(Survey(self, box, _FINE))
        with suppress(Unavailable):
            return worker.progress(Survey(self, box, _FINE), wait=False).result
        return self._rough(Survey(self, box, _ROUGH)) if self._is_quick else Flat(box)

    @property
    def _is_quick(self) -> bool:
        return self._problem.size <= _QUICK_SIZE

    def _cost(self, b: float) -> float:
        with np.errstate(over="ignore"):
            return min(float(self._penalty.cost(np.array(b))), 1e306)

    @cached_property
    def _least_e_in(self) -> float:
        return float(np.nan_to_num(self._path.at(lam=0).e_in))

    @abstractmethod
    def _inner_path(self, a: float, budget: float) -> Path:
        """Of the other weights, as far as this budget."""

    @property
    @abstractmethod
    def outline(self) -> Outline: ...

    def profile(self, a: float, top: float) -> Array:
        """The others' weights as b rises at this a, until it is well past `top`: stations × size."""
        budget = self._cost(HEADROOM * top)
        return np.insert(self._inner_path(a, budget).stations(budget), self._across, a, axis=1)

    def rough_profiles(self, places: list[float], top: float) -> list[Array]:
        return [self.profile(a, top) for a in places]

    @np.errstate(over="ignore", invalid="ignore")
    def tabulate(self, profiles: list[Array]) -> Profiles:
        problem, count = self._problem, max(map(len, profiles))
        w = np.concatenate([profile[np.arange(count).clip(max=len(profile) - 1)] for profile in profiles])
        excess = (problem.e_in_of_rows(w) - self._least_e_in).clip(min=0)
        points, descents = (values.reshape(len(profiles), count, 2) for values in (self.locate(w), self.descent_of(w)))
        return Profiles(points[:, 0, 0], points[..., 1], excess.reshape(-1, count), descents)


@dataclass(frozen=True)
class Survey:
    """The job of solving a fold at `count` values of a across a box."""

    fold: Fold
    box: Box
    count: int

    @np.errstate(all="ignore")
    def run(self, report: Report) -> Relief:
        fold, (left, right, _, top) = self.fold, self.box
        report(0.0)
        margin = (right - left) / 50
        places = np.linspace(left - margin, right + margin, self.count).tolist()
        valley = [fold.outline.valley] if left < fold.outline.valley < right else []
        first = [*places[:: (self.count - 1) // (_ROUGH - 1)], *valley]
        profiles: dict[float, Array] = {}

        def so_far() -> Relief:
            return FoldRelief(fold.tabulate([profiles[a] for a in sorted(profiles)]), fold.outline, self.box)

        if self.count == _ROUGH:
            profiles.update(zip(first, fold.rough_profiles(first, top), strict=True))
            return so_far()
        for a in dict.fromkeys([*first, *places]):
            profiles[a] = fold.profile(a, top)
            is_rough_done = len(profiles) == len(first) and report is not ignore_progress
            report(len(profiles) / (self.count + 2), so_far() if is_rough_done else None)
        return so_far()
