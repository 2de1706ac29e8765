"""The squared error, and its problem with the unpenalized weights eliminated, ready for any solver."""

import copy
import math
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from regviz.errors import Unavailable
from regviz.language import later, tr
from regviz.model.arrays import Array, Span
from regviz.model.fitting.loss import Loss, LossProblem
from regviz.model.solvers.linalg import ROUNDING, RankRevealed, Svd, column_norms, mean_square, triangle_with
from regviz.model.solvers.numerical_rank import DISTINCT, has_lost_rank

if TYPE_CHECKING:
    from regviz.model.fitting.path import Path
    from regviz.model.fitting.penalty import Penalty

ILL_CONDITIONED = 1e-12  # a smaller pivot leaves fewer than about four correct digits at λ = 0
_WELL_CONDITIONED = 1e-2  # with no smaller pivot, ZᵀZ leaves about twelve digits
_LARGEST = 1e154  # its square is still a float
_MODERATE = 1e30  # products of a few sizes between this and its inverse stay in a float's range
_UNEQUAL_COLUMNS = 1e-4  # the ratio of two norms from which a solution of least Ω is checked against Z
_PROMISE_KEPT = 1e-4  # of ‖y‖: how far that check lets the residual's length be off


def check_size(largest: float) -> None:
    if largest > _LARGEST:
        raise Unavailable(tr("The numbers are too large to square. Rescale x or y."))


class Squared(Loss):
    title, error_name = later("Squared"), later("squared error")
    max_curvature, max_leave_one_out, library_family, is_quadratic = 2.0, 5000, "gaussian", True

    def mean_error(self, scores: Array, y: Array, count: int) -> Array:
        return mean_square(scores - y, count)

    def prediction(self, scores: Array) -> Array:
        return scores

    def score_for(self, predictions: Array) -> Array:
        return predictions

    def problem(self, Z: Array, y: Array, gamma: Array, n: int | None = None, rank: int | None = None) -> LossProblem:
        return Problem(Z, y, gamma, n, rank)

    def problem_of_rows(self, Z: Array, y: Array, gamma: Array) -> "Problem":
        """QR reduces the rows first, so that nothing later depends on their number."""
        reduced = triangle_with(Z, y)
        problem = Problem(reduced[:, :-1], reduced[:, -1], gamma, n=len(y))
        if problem.has_lost_rank and len(np.unique(Z[Z.any(axis=1)], axis=0)) == problem.rank:
            return Problem(problem.Z, problem.y, gamma, problem.n, problem.rank)  # repeated rows explain it
        return problem

    def guess_e_out(self, e_in: Array, d_eff: Array, n: int) -> Array:
        """Return generalised cross-validation's estimate, where enough points are to spare."""
        return np.where(d_eff < min(0.7 * n, n - 4), e_in / (1 - 1.4 * d_eff / n) ** 2, np.inf)


SQUARED = Squared()


class Problem(LossProblem):
    """E_in = ‖Zw − y‖²/n, and one penalty factor γ a weight.

    Z and y may be a QR reduction of n rows. `rank` is Z's rank in exact arithmetic, where that is known.

    The free weights, with γ = 0, are projected out. A solver then minimises ‖columns·v − target‖² plus a penalty over
    the penalized weights v alone, and `weights` gives back all of w, which is base + lift·v.
    """

    loss = SQUARED

    def __init__(self, Z: Array, y: Array, gamma: Array, n: int | None = None, rank: int | None = None):
        self.Z, self.gamma = Z, gamma
        self.n = len(y) if n is None else n
        self.size = Z.shape[1]
        self.penalized = (gamma > 0).nonzero()[0]
        self.factors = gamma[self.penalized]
        self._exact_rank = rank
        self._max_rank = min(self.n, self.size) if rank is None else rank
        self.all_norms = norms = column_norms(Z)
        self.norms = norms[self.penalized]
        check_size(norms.max())

        free = (gamma == 0).nonzero()[0]
        self._free_part = RankRevealed(Z[:, free], norms[free], self._max_rank)
        self.free, self.free_rank = self._free_part.svd(), self._free_part.rank
        self.columns, self.lift = Z[:, self.penalized], np.eye(self.size)
        if len(free):
            self.lift = self.lift[:, self.penalized]
            self.lift[free] = -self._refitted(self.columns)
            self.columns = self._project(self.columns)
        self._penalized_part = RankRevealed(self.columns, self.norms, self._max_rank - self.free_rank)
        self.penalized_rank = self._penalized_part.rank
        self.rank = self.free_rank + self.penalized_rank
        self.has_unique_free_weights = self.free_rank == len(free)
        self._svd = cache(partial(self._penalized_part.svd, 1 / np.sqrt(self.factors)))  # shared with `with_outputs`
        self._take_outputs(y)

    def _take_outputs(self, y: Array) -> None:
        """Set `base`, the fit of the free weights alone, and `target`, which is what that leaves of y."""
        self.y, self.y_norm = y, float(column_norms(y))
        check_size(self.y_norm)
        self.target, self.base = y, np.zeros(self.size)
        if len(self.penalized) < self.size:
            self.base[self.gamma == 0], self.target = self._refitted(y), self._project(y)
            if column_norms(self.target) <= ROUNDING * self.y_norm:
                self.target = np.zeros_like(y)

    def with_outputs(self, y: Array) -> "Problem":
        """Return the same features with other outputs. The two share their factorisations."""
        other = copy.copy(self)
        other._take_outputs(y)
        return other

    def path(self, penalty: "Penalty", down_to: float = 0.0, up_to: float = math.inf) -> "Path":
        return penalty.path(self, down_to, up_to)

    def least_squares_near(self, w: Array) -> "Problem":
        return self

    @property
    def first_gradient(self) -> Array:
        return np.abs(self.target @ self.columns)

    def ample_size(self, penalty: "Penalty") -> float:
        """Return a little more than the size that would make a typical feature as large as y."""
        features = column_norms(self.columns) / penalty.size(self.factors)
        return 1.6 * float(column_norms(self.target) / column_norms(features)) * math.sqrt(len(features))

    def _refitted(self, values: Array) -> Array:
        """Return the free weights that best fit these values. An explicit inverse would not be backward stable."""
        return (self.free.right / self.free.values) @ (self.free.left.T @ values)

    def _project(self, values: Array) -> Array:
        """Return what the free columns cannot explain of these values."""
        for _ in range(2):  # the second pass removes the first one's rounding
            values = values - self.free.left @ (self.free.left.T @ values)
        return values

    @property
    def svd(self) -> Svd:
        """The SVD of the penalized columns, each divided by √γ."""
        return self._svd()

    @property
    def span(self) -> Array:
        """Orthonormal columns that span the penalized ones, as rows × rank. The rank must be positive."""
        return self._penalized_part.span()

    @property
    def is_well_conditioned(self) -> bool:
        """Whether some weights are penalized, every column is far from the others' span, and no size is extreme."""
        pivot = min(self._free_part.smallest_pivot, self._penalized_part.smallest_pivot)
        sizes = [self.y_norm, *self.all_norms.tolist(), *self.factors.tolist()]
        is_regular = self.rank == self.size and self.penalized_rank > 0 and pivot > _WELL_CONDITIONED
        return is_regular and min(sizes) > 1 / _MODERATE and max(sizes) < _MODERATE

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
        """Whether rounding has merged free columns, which no λ can make up for."""
        if not self.has_lost_rank or self.has_unique_free_weights:
            return False
        return has_lost_rank(self.Z[:, self.gamma == 0], self._max_rank, self.free_rank)

    def floor(self, when_ill_conditioned: float) -> float:
        """Return the least λ at which rounding leaves a solution worth showing."""
        if self._free_part.smallest_pivot < ILL_CONDITIONED or self._has_lost_free_rank:
            return math.inf
        if self.has_lost_rank or self._penalized_part.smallest_pivot < ILL_CONDITIONED:
            return when_ill_conditioned if len(self.penalized) else math.inf
        return 0.0

    @property
    def ridge_floor(self) -> float:
        """The least λ at which rounding leaves a ridge solution worth showing."""
        blur = ILL_CONDITIONED * float((self.norms / np.sqrt(self.factors)).max(initial=0.0))
        return self.floor(blur * blur)

    @property
    def ridge_span(self) -> Span:
        """The λ at which ridge shrinks the weakest direction by 1%, and the λ at which 1% of the strongest is left."""
        values = self.svd.values.tolist()
        return (values[-1] * values[-1] / 100, values[0] * values[0] * 100) if values else (0.0, 0.0)

    @property
    def lasso_floor(self) -> float:
        """The least λ at which rounding leaves a solution worth showing, under a penalty that is linear in |w|."""
        return self.floor(ILL_CONDITIONED / 10 * float((self.norms / self.factors).max(initial=0.0)) * self.y_norm)

    @property
    def is_resolved(self) -> bool:
        """Whether rounding leaves a solution worth showing at every λ, down to 0."""
        return self.floor(math.inf) == 0

    @cached_property
    def _is_delicate(self) -> bool:
        """Whether there are many solutions, and the one of least Ω is found through columns of very different sizes."""
        norms = self.all_norms[self.all_norms > 0]
        return 0 < self.rank < self.size and bool(norms.min() < _UNEQUAL_COLUMNS * norms.max())

    def bears_out(self, w: Array, e_in: float, lam: float) -> bool:
        if not self._is_delicate:
            return True
        promised = math.sqrt(e_in) * math.sqrt(self.n)
        if lam == 0:
            promised = math.hypot(*self.target - self.svd.left @ (self.svd.left.T @ self.target))
        with np.errstate(over="ignore", invalid="ignore"):
            return abs(math.hypot(*self.Z @ w - self.y) - promised) <= _PROMISE_KEPT * self.y_norm

    def weights(self, penalized: Array) -> Array:
        """Return all the weights, as … × size, given the penalized ones along the last axis."""
        return self.base + penalized @ self.lift.T

    def e_in(self, w: Array) -> float:
        length = math.hypot(*(self.Z @ w - self.y).tolist())
        return length * (length / self.n)

    def descent(self, w: Array) -> Array:
        """Return −∇E_in, for weights along the last axis."""
        return (self.y - w @ self.Z.T) @ self.Z * (2 / self.n)
