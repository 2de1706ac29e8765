"""What a fold takes from its loss: the problem of the other weights, and the heights along its edges."""

import math
from functools import cached_property

import numpy as np

from regviz.model.arrays import Array
from regviz.model.geometry.fold import HEADROOM, Fold
from regviz.model.geometry.fold_relief import Outline
from regviz.model.losses.logistic.problem import MarginProblem
from regviz.model.losses.squared.linalg import column_norms
from regviz.model.losses.squared.problem import Problem
from regviz.model.penalties.l2 import RidgePath
from regviz.model.penalties.path import Path

_QUICK_CELLS = 1200  # rows × weights; with more, even a rough survey of a margin loss takes longer than a frame


class SquaredFold(Fold):
    _problem: Problem

    @cached_property
    def _inner(self) -> Problem:
        problem = self._problem
        return Problem(problem.Z[:, self._others], problem.y, self._factors, problem.n)

    def _holding(self, a: float) -> Problem:
        return self._inner.with_outputs(self._problem.y - a * self._problem.Z[:, self._across])

    def _inner_path(self, a: float, budget: float) -> Path:
        return self._penalty.path(self._holding(a), up_to=budget)

    def rough_profiles(self, places: list[float], top: float) -> list[Array]:
        stations = self._penalty.rough_stations([self._holding(a) for a in places], self._cost(HEADROOM * top))
        return [np.insert(rows, self._across, a, axis=1) for a, rows in zip(places, stations, strict=True)]

    @cached_property
    def outline(self) -> Outline:
        """F along b = 0 and for b → ∞, where it is a parabola in a."""
        problem, column = self._problem, self._problem.Z[:, self._across]
        inner, own = self._inner, self._inner.with_outputs(column)
        length, root_n = float(column_norms(own.target)), math.sqrt(problem.n)
        lowest = float(inner.target @ (own.target / length) / length) if length else 0.0
        miss = float(column_norms(inner.target - lowest * own.target)) / root_n
        fitted, followed = (RidgePath(each).at(lam=0) for each in (inner, own))

        def saturated(a: float) -> float:
            return float(self._penalty.size(self._penalty.value(fitted.w - a * followed.w, self._factors)))

        is_bounded = inner.rank < problem.rank and self.minimum is not None
        return Outline(
            lowest,
            length / root_n,
            math.sqrt(max(miss * miss - self._least_e_in, 0.0)),
            float(self.minimum[0]) if self.minimum is not None else lowest,
            math.sqrt(followed.e_in) if is_bounded else 0.0,
            saturated,
        )

    def profile(self, a: float, top: float) -> Array:
        if not self._penalty.is_quadratic:
            return super().profile(a, top)
        first, slope = self._linear_profile
        return first + a * slope

    @cached_property
    def _linear_profile(self) -> tuple[Array, Array]:
        """At each inner λ, L2's weights are linear in a. These are they at a = 0, and their slope."""
        inner, column = self._inner, self._problem.Z[:, self._across]
        first, slope = (RidgePath(each).stations(math.inf) for each in (inner, inner.with_outputs(-column)))
        return np.insert(first, self._across, 0.0, axis=1), np.insert(slope, self._across, 1.0, axis=1)


class MarginFold(Fold):
    _problem: MarginProblem

    @property
    def _is_quick(self) -> bool:
        return self._problem.Z.size <= _QUICK_CELLS

    def _inner_path(self, a: float, budget: float) -> Path:
        return self._problem.holding(self._across, a).path(self._penalty)

    @property
    def outline(self) -> Outline:
        """No formula gives the edges, so the survey's own solutions stand for them."""
        valley = math.inf if self.minimum is None else float(self.minimum[0])
        return Outline(0.0, 0.0, 0.0, valley, 0.0, lambda _: math.inf)
