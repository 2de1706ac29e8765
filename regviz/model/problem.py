"""A least-squares problem with its unpenalized weights eliminated, ready for any solver."""

import math
from functools import cached_property

import numpy as np

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.arrays import EPS, Array
from regviz.model.dependence import DISTINCT, has_lost_rank
from regviz.model.linalg import RankRevealed, Svd, column_norms

ILL_CONDITIONED = 1e-12  # a smaller pivot leaves fewer than about four correct digits at λ = 0
_LARGEST = 1e154


class Problem:
    """E_in = ‖Zw − y‖²/n, and one penalty factor γ a weight.

    Z and y may be a QR reduction of n rows. `rank` is Z's rank in exact arithmetic, where that is known.
    """

    def __init__(self, Z: Array, y: Array, gamma: Array, n: int | None = None, rank: int | None = None):
        self.Z, self.y, self.gamma = Z, y, gamma
        self.n = len(y) if n is None else n
        self.size = Z.shape[1]
        self.penalized = np.flatnonzero(gamma > 0)
        self.factors = gamma[self.penalized]
        self._exact_rank = rank
        self._max_rank = min(self.n, self.size) if rank is None else rank
        self.all_norms = norms = column_norms(Z)
        self.norms = norms[self.penalized]
        self.y_norm = float(column_norms(y))
        if max(norms.max(), self.y_norm) > _LARGEST:
            raise Unavailable(tr("The numbers are too large to square. Rescale x or y."))

        free = np.flatnonzero(gamma == 0)
        self._free_part = RankRevealed(Z[:, free], norms[free], self._max_rank)
        self.free, self.free_rank = self._free_part.svd(), self._free_part.rank
        # What the free weights cannot explain, and how they answer the penalized ones.
        self.columns, self.target, self.base, self.lift = (
            Z[:, self.penalized],
            y,
            np.zeros(self.size),
            np.eye(self.size),
        )
        if len(free):
            # Factor by factor: multiplying by an explicit inverse is not backward stable.
            left, spread = self.free.left.T, self.free.right / self.free.values
            self.base[free], self.lift = spread @ (left @ y), self.lift[:, self.penalized]
            self.lift[free] = -spread @ (left @ self.columns)
            self.columns, self.target = self._project(self.columns), self._project(y)
            if column_norms(self.target) <= 16 * EPS * self.y_norm:
                self.target = np.zeros_like(y)
        self._penalized_part = RankRevealed(self.columns, self.norms, self._max_rank - self.free_rank)
        self.penalized_rank = self._penalized_part.rank
        self.rank = self.free_rank + self.penalized_rank

    def _project(self, values: Array) -> Array:
        for _ in range(2):  # the second pass removes the first one's rounding
            values = values - self.free.left @ (self.free.left.T @ values)
        return values

    @cached_property
    def svd(self) -> Svd:
        """Of the penalized columns, each divided by √γ."""
        return self._penalized_part.svd(1 / np.sqrt(self.factors))

    @cached_property
    def has_lost_rank(self) -> bool:
        """Whether rounding, and not a true dependence, is why the rank is short."""
        if self.rank >= self._max_rank:
            return False
        if self._exact_rank is not None:
            return True
        is_clear = min(self._free_part.smallest_pivot, self._penalized_part.smallest_pivot) > DISTINCT
        return not is_clear and has_lost_rank(self.Z, self._max_rank, self.rank)

    @cached_property
    def _has_lost_free_rank(self) -> bool:
        """No λ can make up for that."""
        if not self.has_lost_rank or self.free_rank == self.size - len(self.penalized):
            return False
        return has_lost_rank(self.Z[:, self.gamma == 0], self._max_rank, self.free_rank)

    def floor(self, when_ill_conditioned: float) -> float:
        """The least λ at which rounding leaves a solution worth showing."""
        if self._free_part.smallest_pivot < ILL_CONDITIONED or self._has_lost_free_rank:
            return math.inf
        if self.has_lost_rank or self._penalized_part.smallest_pivot < ILL_CONDITIONED:
            return when_ill_conditioned if len(self.penalized) else math.inf
        return 0.0

    @cached_property
    def _is_delicate(self) -> bool:
        """Among many solutions, the one of least Ω is then found through columns of very different sizes."""
        norms = self.all_norms[self.all_norms > 0]
        return 0 < self.rank < self.size and bool(norms.min() < 1e-4 * norms.max())

    def bears_out(self, w: Array, e_in: float, lam: float) -> bool:
        """Whether these weights really have this error, and at λ = 0 the least one."""
        if not self._is_delicate:
            return True
        promised = math.sqrt(e_in) * math.sqrt(self.n)
        if lam == 0:
            promised = math.hypot(*self.target - self.svd.left @ (self.svd.left.T @ self.target))
        with np.errstate(over="ignore", invalid="ignore"):
            return abs(math.hypot(*self.Z @ w - self.y) - promised) <= 1e-4 * self.y_norm

    def weights(self, penalized: Array) -> Array:
        """All the weights, given the penalized ones along the last axis."""
        return self.base + penalized @ self.lift.T

    def e_in(self, w: Array) -> float:
        length = math.hypot(*(self.Z @ w - self.y))
        return length * (length / self.n)

    def descent(self, w: Array) -> Array:
        """−∇E_in."""
        return (self.y - self.Z @ w) @ self.Z * (2 / self.n)
