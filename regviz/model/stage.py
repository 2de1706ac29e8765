"""What does not depend on λ or C. Moving either reuses a Stage whole, so nothing is factorised again."""

import math
from collections.abc import Callable, Hashable
from functools import cached_property, lru_cache
from typing import Any, TypeVar

import numpy as np

from regviz.model.arrays import Array, Span
from regviz.model.bases.base import Basis
from regviz.model.bases.polynomial import quadrature
from regviz.model.linalg import graded_svd, triangle
from regviz.model.problem import Problem
from regviz.model.sample import Reduced, with_noise
from regviz.model.solvers import PENALTIES
from regviz.model.solvers.base import Path
from regviz.model.targets import Target

_NODES = 128  # exact for the square of a degree-100 target
Value = TypeVar("Value")


class Average:
    """Averages over x uniform on a domain, in coordinates where H's functions are orthonormal."""

    def __init__(self, basis: Basis, domain: Span) -> None:
        self.nodes, weights = quadrature(domain, _NODES)
        self.roots = np.sqrt(weights)
        self.design = basis.features(self.nodes) * self.roots[:, None]
        self.whitener: Array = triangle(self.design)

    def split(self, values: Array) -> tuple[Array, Array]:
        """Functions at the nodes (one a column): their best weights in H, and the weighted rest."""
        weighted = values * self.roots[:, None]
        svd = graded_svd(self.design)
        inside = svd.left.T @ weighted
        return (svd.right / svd.values) @ inside, weighted - svd.left @ inside


average_over = lru_cache(maxsize=8)(Average)


@lru_cache(maxsize=8)
def best_in_class(basis: Basis, domain: Span, target: Target) -> tuple[Array, float]:
    """The weights of the hypothesis nearest to the target, and the deterministic noise that it leaves."""
    average = average_over(basis, domain)
    weights, rest = average.split(target(average.nodes)[:, None])
    return weights[:, 0], float(np.sum(rest * rest))


def mean_square(residuals: Array, count: int) -> Array:
    """Σ residuals² / count along the last axis. A sum too large for a float is infinite."""
    with np.errstate(over="ignore", invalid="ignore"):
        return np.einsum("...i,...i", residuals, residuals / count)


class Stage:
    def __init__(self, reduced: Reduced, noise: float, gamma: tuple[float, ...]) -> None:
        self.reduced, self.noise = reduced, noise
        self.sample, self.basis = reduced.sample, reduced.basis
        self.target, self.domain = reduced.origin.target, reduced.origin.domain
        Z, y = with_noise(reduced.train, noise)
        self.problem = Problem(Z, y, np.array(gamma), len(self.sample.train), reduced.rank)
        self._kept: dict[Hashable, Any] = {}

    def keep(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """Compute once for this stage. Only the newest few results stay."""
        value = self._kept.pop(key) if key in self._kept else compute()
        self._kept[key] = value
        if len(self._kept) > 48:
            del self._kept[next(iter(self._kept))]
        return value

    def path(self, penalty: str, mix: float) -> Path:
        key = penalty, mix if penalty == "elastic" else None
        return self.keep(key, lambda: PENALTIES[penalty].path(self.problem, mix))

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


stage_of = lru_cache(maxsize=6)(Stage)


def whole_decades(span: Span) -> Span:
    low, high = (math.log10(end) for end in span)
    return float(f"1e{math.floor(low + 1e-9)}"), float(f"1e{math.ceil(high - 1e-9)}")
