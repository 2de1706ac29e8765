"""What a fold takes from its loss: the problem of the other weights, and the heights along its edges."""

import math
from functools import cached_property, lru_cache

import numpy as np

from regviz.model.arrays import Array, Box
from regviz.model.fitting.least_squares import Problem
from regviz.model.fitting.path import Path
from regviz.model.geometry.fold import FINE, HEADROOM, Fold
from regviz.model.geometry.fold_relief import FoldRelief, Outline
from regviz.model.geometry.landscape import Relief, WarmStarts
from regviz.model.jobs import Worker
from regviz.model.losses.margin_problem import MarginProblem
from regviz.model.penalties.l2 import RidgePath
from regviz.model.solvers.linalg import column_norms
from regviz.model.solvers.primal_dual_newton import Error

_QUICK_CELLS = 200_000  # rows × weights²; with more, even a first survey of a margin loss takes longer than a frame
_LEAST_CURVATURE = 1e-6  # of a point's slope; far on the wrong side it has next to none, and the step would be endless


class _Others:
    """How the other weights stand in for the one across. The outputs play no part in it."""

    def __init__(self, Z: Array, gamma: Array, n: int, across: int) -> None:
        self.column = Z[:, across]
        self.problem = Problem(np.delete(Z, across, axis=1), self.column, np.delete(gamma, across), n)
        self._ridge = RidgePath(self.problem)
        self.best = self._ridge.at(lam=0)

    @cached_property
    def nodes(self) -> Array:
        return self._ridge.nodes(math.inf)


class _SquaredError:
    def __init__(self, others: _Others, y: Array) -> None:
        self._columns, self._column, self._y, self._n = others.problem.Z, others.column, y, others.problem.n
        self._hessian = self._columns.T @ self._columns * (2 / self._n)

    def _residuals(self, w: Array, a: Array) -> Array:
        return self._y - w @ self._columns.T - a[:, None] * self._column

    def values(self, w: Array, a: Array) -> Array:
        residuals = self._residuals(w, a)
        return np.vecdot(residuals, residuals) / self._n

    def derivatives(self, w: Array, a: Array) -> tuple[Array, Array]:
        return self._residuals(w, a) @ self._columns * (2 / self._n), self._hessian[None].repeat(len(w), axis=0)


@lru_cache(maxsize=4)
def _others_of(features: bytes, gamma: tuple[float, ...], n: int, across: int) -> _Others:
    """Return them for Z, given as its bytes. Their SVD thus outlasts a drag of the noise."""
    return _Others(np.frombuffer(features).reshape(-1, len(gamma)), np.array(gamma), n, across)


class SquaredFold(Fold):
    _problem: Problem

    @cached_property
    def _stand_ins(self) -> _Others:
        problem = self._problem
        return _others_of(problem.Z.tobytes(), tuple(problem.gamma.tolist()), problem.n, self._across)

    @cached_property
    def _ridge(self) -> RidgePath:
        """The ridge path of the other weights at a = 0."""
        return RidgePath(self._holding(0.0))

    @cached_property
    def _fitted(self) -> Array:
        return self._ridge.at(lam=0).w

    @property
    def _error(self) -> Error:
        return _SquaredError(self._stand_ins, self._problem.y)

    def _holding(self, a: float) -> Problem:
        return self._stand_ins.problem.with_outputs(self._problem.y - a * self._stand_ins.column)

    def _inner_path(self, a: float, budget: float) -> Path:
        return self._penalty.path(self._holding(a), up_to=budget)

    def _rough_profiles(self, places: list[float], top: float) -> list[Array]:
        nodes = self._penalty.rough_nodes([self._holding(a) for a in places], self._cost(HEADROOM * top))
        return [self._whole(rows, a) for a, rows in zip(places, nodes, strict=True)]

    def _saturated_weights(self, places: Array) -> Array:
        return self._whole(self._fitted - places[:, None] * self._stand_ins.best.w, places)

    @cached_property
    def outline(self) -> Outline:
        """F along b = 0 and for b → ∞, where it is a parabola in a."""
        problem, inner, own = self._problem, self._ridge.problem, self._stand_ins.problem
        length, root_n = float(column_norms(own.target)), math.sqrt(problem.n)
        lowest = float(inner.target @ (own.target / length) / length) if length else 0.0
        floor = float(column_norms(inner.target - lowest * own.target)) / root_n
        is_bounded = inner.rank < problem.rank and self.minimum is not None
        return Outline(
            lowest,
            length / root_n,
            math.sqrt(max(floor * floor - self._least_e_in, 0.0)),
            float(self.minimum[0]) if self.minimum is not None else lowest,
            math.sqrt(self._stand_ins.best.e_in) if is_bounded else 0.0,
            lambda places: self.locate(self._saturated_weights(places))[:, 1],
        )

    def relief(self, box: Box, worker: Worker, warm_starts: WarmStarts | None = None) -> Relief:
        if self._penalty.is_quadratic and box[3] > 0:
            return self._at_once(box, None)
        return super().relief(box, worker, warm_starts)

    @np.errstate(all="ignore")
    def _survey_now(self, box: Box, warm_starts: WarmStarts | None) -> Relief:
        """At each inner λ, L2's weights are linear in a, so its first survey is the fine one."""
        if not self._penalty.is_quadratic:
            return super()._survey_now(box, warm_starts)
        a = np.sort(self.places(box, FINE))[:, None]
        first, slope = self._whole(self._ridge.nodes(math.inf), 0.0), self._whole(-self._stand_ins.nodes, 1.0)
        return FoldRelief(self._tabulate(first + a[..., None] * slope), self.outline, box)


class _MarginError:
    def __init__(self, problem: MarginProblem, across: int) -> None:
        self._loss, self._n = problem.loss, problem.n
        self._columns, self._column = np.delete(problem.signed, across, axis=1), problem.signed[:, across]
        self._products = np.einsum("ni,nj->nij", self._columns, self._columns / self._n).reshape(self._n, -1)

    def _margins(self, w: Array, a: Array) -> Array:
        return w @ self._columns.T + a[:, None] * self._column

    def values(self, w: Array, a: Array) -> Array:
        return self._loss.cost(self._margins(w, a)).sum(axis=-1) / self._n

    def derivatives(self, w: Array, a: Array) -> tuple[Array, Array]:
        slopes, curvatures = self._loss.derivatives(self._margins(w, a))
        hessians = (curvatures + _LEAST_CURVATURE * slopes) @ self._products
        return slopes @ self._columns / self._n, hessians.reshape(*w.shape, -1)


class MarginFold(Fold):
    _problem: MarginProblem

    @property
    def _is_quick(self) -> bool:
        return self._problem.Z.size * max(self._problem.size, 20) <= _QUICK_CELLS

    @property
    def _error(self) -> Error:
        return _MarginError(self._problem, self._across)

    def _inner_path(self, a: float, budget: float) -> Path:
        return self._problem.holding(self._across, a).path(self._penalty)

    @property
    def outline(self) -> Outline:
        """No formula gives the edges, so the survey's own solutions stand for them."""
        valley = math.inf if self.minimum is None else float(self.minimum[0])
        return Outline(0.0, 0.0, 0.0, valley, 0.0, lambda places: np.full(len(places), math.inf))
