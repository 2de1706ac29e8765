"""Any number of weights at once: one weight across, and the size of all the others up.

The size b is what one weight would need in order to cost as much as they do: √Σγw² for L2, and Σγ|w| for L1.
The height comes from F(a, b), the least E_in with that weight at a and the others' size at most b. F is convex and
does not depend on λ, and H(C) is exactly half a disc or half a diamond.

A profile is the regularization path of the other weights at one a, and a survey is the profiles across a view.
"""

import math
from abc import abstractmethod
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from regviz.errors import Unavailable
from regviz.model.arrays import Array, Box
from regviz.model.fitting.loss import LossProblem
from regviz.model.fitting.path import Fit, Path
from regviz.model.fitting.penalty import Penalty
from regviz.model.geometry.fold_relief import Flat, FoldRelief, Outline, Profiles
from regviz.model.geometry.landscape import Landscape, Relief, WarmStarts
from regviz.model.jobs import Report, Worker, ignore_progress
from regviz.model.solvers.primal_dual_newton import Error, Iterates, PrimalDualNewton

HEADROOM = 1.2  # times the view's height: how far b is followed
FINE = 49  # values of a
_ROUGH = 5  # values of a in a first survey; they are among the fine one's
_NEAR_ZERO = 1e-4  # a share of b that is under a pixel, and stands for 0, where Newton's method has no room
_NODES = np.append(_NEAR_ZERO, 0.93 * np.linspace(0, 1, 9)[1:] ** 1.5)  # a first survey's shares of b
_MOSTLY = 0.9  # a survey in which a smaller share converged is no warm start
_GREATEST_BUDGET = 1e306  # sums of a few still fit in a float
_STEEPEST = 2.0**12  # what doubling a weight may do to its cost, if Newton's method is to cope
_QUICK_SIZE = 31  # with more weights than this, even a first survey takes longer than a frame


def _suits_newton(penalty: Penalty) -> bool:
    """Return whether it is convex, has no kink but at a weight of 0, and is not so steep as to be nearly a square."""
    is_rounded = penalty.is_convex and (penalty.is_sparse or not penalty.has_flat_sides)
    return is_rounded and bool(penalty.cost(np.array(2.0)) <= _STEEPEST * penalty.cost(np.array(1.0)))


def _paired(across: Array, up: Array) -> Array:
    points = np.empty((*across.shape, 2))
    points[..., 0], points[..., 1] = across, up
    return points


@np.errstate(over="ignore", invalid="ignore")
def folded_descent(problem: LossProblem, penalty: Penalty, across: int, w: Array) -> Array:
    """Return −∇E_in along a and b, as … × 2, for weights along the last axis."""
    descent, others = problem.descent(w), problem.penalized[problem.penalized != across]
    up = penalty.descent_in_size(descent[..., others], w[..., others], problem.gamma[others])
    return _paired(descent[..., across], up)


class Fold(Landscape):
    is_half = True

    def __init__(self, path: Path, across: int) -> None:
        self._path, self._problem, self._penalty, self._across = path, path.problem, path.penalty, across
        self.axes, self.gamma = (across,), np.array([path.problem.gamma[across], 1.0])
        self._others = np.flatnonzero(np.arange(path.problem.size) != across)
        self._factors = path.problem.gamma[self._others]
        self._at_once = lru_cache(maxsize=4)(self._survey_now)
        self._solved = lru_cache(maxsize=4)(self._solve)

    @cached_property
    def minimum(self) -> Array | None:
        return self.locate(self._unpenalized.w) if self._unpenalized.reliable else None

    @cached_property
    def _unpenalized(self) -> Fit:
        return self._path.checked_at(lam=0)

    @np.errstate(over="ignore", invalid="ignore")
    def locate(self, w: Array) -> Array:
        size = self._penalty.size(self._penalty.value(w[..., self._others], self._factors))
        return _paired(w[..., self._across], size)

    def weights_at(self, point: Array) -> Array:
        return self._solved(float(point[0]), max(float(point[1]), 0.0))

    def _solve(self, a: float, b: float) -> Array:
        budget = self._cost(b)
        return self._whole(self._inner_path(a, budget).at(C=budget).w, a)

    def _whole(self, others: Array, a: Array | float) -> Array:
        """Return all the weights, given the others along the last axis and the one across."""
        w = np.empty((*others.shape[:-1], self._problem.size))
        w[..., self._others], w[..., self._across] = others, a
        return w

    def height_of(self, w: Array) -> float:
        return math.sqrt(max(self._problem.e_in(w) - self._least_e_in, 0.0))

    def descent_of(self, w: Array) -> Array:
        """This one takes rows of weights too."""
        return folded_descent(self._problem, self._penalty, self._across, w)

    def relief(self, box: Box, worker: Worker, warm_starts: WarmStarts | None = None) -> Relief:
        """It takes a path for each value of a, so it is rough at first and sharpens in the background."""
        if not box[3] > 0:
            return Flat(box)
        with suppress(Unavailable):
            return worker.progress(Survey(self, box), wait=False).result
        return self._at_once(box, warm_starts) if self._is_quick else Flat(box)

    @property
    def _is_quick(self) -> bool:
        return self._problem.size <= _QUICK_SIZE

    def _cost(self, b: float) -> float:
        with np.errstate(over="ignore"):
            return min(float(self._penalty.cost(np.array(b))), _GREATEST_BUDGET)

    @cached_property
    def _least_e_in(self) -> float:
        return 0.0 if math.isnan(least := self._unpenalized.e_in) else least

    @abstractmethod
    def _inner_path(self, a: float, budget: float) -> Path:
        """Return the path of the other weights at this a, as far as this budget."""

    @property
    @abstractmethod
    def outline(self) -> Outline: ...

    @property
    @abstractmethod
    def _error(self) -> Error: ...

    def places(self, box: Box, count: int) -> Array:
        """Return rising values of a across the box, and last the valley's if that is in it."""
        left, right, valley = box[0], box[1], self.outline.valley
        even = left + (right - left) * (np.arange(count) / (count - 1) * 1.04 - 0.02)
        return np.append(even, valley) if left < valley < right and valley not in even else even

    def profile(self, a: float, top: float) -> Array:
        """Return the weights as b rises at this a, until it is well past `top`, as nodes × size."""
        budget = self._cost(HEADROOM * top)
        return self._whole(self._inner_path(a, budget).nodes(budget), a)

    @np.errstate(all="ignore")
    def _survey_now(self, box: Box, warm_starts: WarmStarts | None) -> Relief:
        """Return a rough relief within a frame: by the shortcut, and by short paths where that fails."""
        places = self.places(box, _ROUGH)
        profiles = (
            self._solved_together(places, box, warm_starts or WarmStarts()) if _suits_newton(self._penalty) else {}
        )
        if left := [a for a in places.tolist() if a not in profiles]:
            profiles.update(zip(left, self._rough_profiles(left, box[3]), strict=True))
        return self.relief_from(profiles, box)

    def _rough_profiles(self, places: list[float], top: float) -> list[Array]:
        return [self.profile(a, top) for a in places]

    def _solved_together(self, places: Array, box: Box, warm_starts: WarmStarts) -> dict[float, Array]:
        """Return the profiles on which the primal-dual Newton method converges, by their values of a."""
        ends, top = self._saturated_weights(places), HEADROOM * box[3]
        tops = np.full(len(places), top) if ends is None else np.fmin(self.locate(ends)[:, 1], top)
        a, b = places.repeat(len(_NODES)), np.outer(np.maximum(tops, _NEAR_ZERO * top), _NODES).ravel()
        solver = PrimalDualNewton(self._error, self._penalty, self._factors)
        picture = self._penalty, self._problem.loss, self._across, self._factors.tobytes(), box
        last = warm_starts.take(picture)
        if last is not None and len(last.w) >= len(a):
            start = Iterates(*(each[: len(a)] for each in last))
        else:
            start = solver.cold_start(self._problem.base[self._others], a, b)
        found, is_converged = solver.solve(start, a, b)
        if np.isfinite(found.w).all() and is_converged.mean() > _MOSTLY:
            warm_starts.keep(picture, found)

        w = self._whole(found.w, a).reshape(len(places), len(_NODES), -1)
        w[:, 0, self._others[self._factors > 0]] = 0.0
        if ends is not None:
            w = np.concatenate([w, np.where((tops < top)[:, None], ends, w[:, -1])[:, None]], axis=1)
        is_done = is_converged.reshape(len(w), -1).all(axis=1)
        return dict(zip(places[is_done].tolist(), w[is_done], strict=True))

    def _saturated_weights(self, places: Array) -> Array | None:
        """Return the best weights of any size at each a, as places × size, if a formula gives them."""
        return None

    def relief_from(self, profiles: dict[float, Array], box: Box) -> Relief:
        nodes = np.arange(max(map(len, profiles.values())))
        w = np.array([profiles[a].take(nodes, axis=0, mode="clip") for a in sorted(profiles)])
        return FoldRelief(self._tabulate(w), self.outline, box)

    @np.errstate(over="ignore", invalid="ignore")
    def _tabulate(self, w: Array) -> Profiles:
        """Return b, F and −∇F for weights that are values of a × nodes × size."""
        shape, rows = w.shape[:2], w.reshape(-1, w.shape[2])
        excess = np.maximum(self._problem.e_in_of_rows(rows) - self._least_e_in, 0.0).reshape(shape)
        b = np.maximum.accumulate(self.locate(w)[..., 1], axis=1)
        return Profiles(w[:, 0, self._across], b, excess, self.descent_of(rows).reshape(*shape, 2))


@dataclass(frozen=True)
class Survey:
    """The job of solving a fold's paths across a box."""

    fold: Fold
    box: Box

    @np.errstate(all="ignore")
    def run(self, report: Report) -> Relief:
        report(0.0)
        fold, box, profiles = self.fold, self.box, {}
        first, places = fold.places(box, _ROUGH).tolist(), fold.places(box, FINE).tolist()
        for a in dict.fromkeys([*first, *places]):
            profiles[a] = fold.profile(a, box[3])
            is_rough_done = len(profiles) == len(first) and report is not ignore_progress
            report(len(profiles) / (FINE + 2), fold.relief_from(profiles, box) if is_rough_done else None)
        return fold.relief_from(profiles, box)
