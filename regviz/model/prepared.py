"""A problem with everything that does not depend on λ or C. Moving either reuses it whole,
so nothing is factorised again.
"""

from collections.abc import Hashable
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from regviz.model.arrays import Array, Span
from regviz.model.losses.squared.linalg import mean_square
from regviz.model.losses.squared.problem import Problem
from regviz.model.samples.averages import average_over, best_in_class
from regviz.model.samples.reduction import Reduced, with_noise


class PreparedProblem:
    def __init__(self, reduced: Reduced, noise: float, gamma: tuple[float, ...]) -> None:
        self.reduced, self.noise = reduced, noise
        self.sample, self.basis = reduced.sample, reduced.basis
        self.target, self.domain = reduced.origin.target, reduced.origin.domain
        Z, y = with_noise(reduced.train, noise)
        self.problem = Problem(Z, y, np.array(gamma), len(self.sample.train), reduced.rank)
        self.memos: dict[Hashable, dict[Hashable, Any]] = {}  # see `analysis.per_problem`

    @cached_property
    def y(self) -> Array:
        return self.sample.y(self.noise)

    @cached_property
    def unreduced(self) -> Problem:
        """The same problem with a row for each training point, for leaving one out."""
        rows = self.sample.train
        return Problem(
            self.basis.features(self.sample.x[rows]), self.y[rows], self.problem.gamma, rank=self.reduced.rank
        )

    @cached_property
    def y_span(self) -> Span:
        return float(self.y.min()), float(self.y.max())

    def e_in(self, w: Array) -> Array:
        return mean_square(w @ self.problem.Z.T - self.problem.y, self.problem.n)

    def e_out(self, w: Array) -> Array | None:
        """For each row of weights: exact with a known target, else the held-out error, else None."""
        if self.target is not None:
            best, gap = best_in_class(self.basis, self.domain, self.target)
            whitener = average_over(self.basis, self.domain).whitener
            return mean_square((w - best) @ whitener.T, 1) + gap + self.noise
        if len(self.sample.test):
            Z, y = with_noise(self.reduced.test, self.noise)
            return mean_square(w @ Z.T - y, len(self.sample.test))
        return None


prepare = lru_cache(maxsize=6)(PreparedProblem)
