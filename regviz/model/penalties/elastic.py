"""Minimise ‖Zw − y‖² + λ·Σγ_q·(r·|w_q| + (1 − r)·w_q²), for 0 < r < 1.

At each λ this is a lasso with one extra row a weight, so unlike L2 and L1 it is no look-up. `pivoting` and `dual`
solve many values of λ together where they can.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from regviz.language import later
from regviz.model.arrays import Array, Span
from regviz.model.fitting.least_squares import Problem
from regviz.model.fitting.path import Fit, LeastSquaresPath, Path
from regviz.model.fitting.penalty import Penalty
from regviz.model.jobs import Report, ignore_progress
from regviz.model.penalties.direct import direct_fit, direct_weights
from regviz.model.penalties.dual import dual_weights
from regviz.model.penalties.homotopy import Stretch, walk
from regviz.model.penalties.l1 import L1
from regviz.model.penalties.l2 import L2, RidgePath, least_costly_least_squares
from regviz.model.penalties.pivoting import FEW_WEIGHTS, Pivoting
from regviz.model.solvers.linalg import binary_unit, column_norms, upper_mask

_FEW = 3  # values of λ that are as quickly solved one by one
_STATIONS = 24  # solved together, before looking whether the budget is passed


@dataclass(frozen=True)
class ElasticNet(Penalty):
    l1_ratio: float

    title, symbol, formula = later("Elastic net"), "L1+L2", "Σ@(r|w_q| + (1−r)w_q^2)"

    @property
    def l1_share(self) -> float:
        return self.l1_ratio

    @property
    def simplest(self) -> Penalty:
        return {0.0: L2, 1.0: L1}.get(self.l1_ratio, self)

    def cost(self, size: Array) -> Array:
        return size * (self.l1_ratio + (1 - self.l1_ratio) * size)

    def slope(self, size: Array) -> Array:
        return self.l1_ratio + 2 * (1 - self.l1_ratio) * size

    def size(self, cost: Array) -> Array:
        """The root of r·b + (1 − r)·b² = cost, in the form that does not cancel."""
        root = np.sqrt(cost)
        share = self.l1_ratio / np.maximum(root, 1e-300)
        return 2 * root / (share + np.hypot(share, 2 * math.sqrt(1 - self.l1_ratio)))

    def proximal(self, v: Array, price: Array | float) -> Array:
        return L1.proximal(v, price * self.l1_ratio) / (1 + 2 * price * (1 - self.l1_ratio))

    def stretch(self, rays: Array, gamma: Array, budget: float) -> Array:
        linear, r = self.l1_ratio * L1.value(rays, gamma), self.l1_ratio
        return (
            2 * budget / (linear + np.hypot(linear, np.sqrt((1 - r) * L2.value(rays, gamma)) * 2 * math.sqrt(budget)))
        )

    def support(self, z: Array, gamma: Array, budget: float) -> Array:
        """The maximiser is a soft threshold of z. Bisect on the logarithm of its multiplier."""
        r = self.l1_ratio
        high = np.log(np.maximum((z / gamma).max(axis=1), 1e-300) / r)
        low = high - 80
        for _ in range(32):
            middle = (low + high) / 2
            w = (z / gamma / np.exp(middle)[:, None] - r).clip(min=0) / (2 * (1 - r))
            is_over = self.value(w, gamma) > budget
            low, high = np.where(is_over, middle, low), np.where(is_over, high, middle)
        return np.sum(w * z, axis=1)

    def leave_one_out(self, problem: Problem, lambdas: Array, report: Report = ignore_progress) -> Array:
        return Pivoting(problem, self.l1_share).left_out(lambdas, report)

    def path(self, problem: Problem, down_to: float = 0.0, up_to: float = math.inf) -> Path:
        if self.l1_ratio in (0, 1):
            return (L1 if self.l1_ratio else L2).path(problem, down_to, up_to)
        return ElasticNetPath(problem, self)


class ElasticNetPath(LeastSquaresPath):
    def __init__(self, problem: Problem, penalty: ElasticNet) -> None:
        self.problem, self.penalty = problem, penalty
        self._ratio = ratio = penalty.l1_ratio
        self.floor = problem.ridge_floor / (1 - ratio)
        correlations = np.abs(problem.target @ problem.columns) / problem.factors
        self._top = 2 * float(correlations.max(initial=0.0)) / ratio  # the λ from which w = 0
        self._signs: dict[int, float] = {}  # of the last solution: a good guess for the next

    @cached_property
    def _ridge(self) -> RidgePath:
        return RidgePath(self.problem)

    @cached_property
    def _pivoting(self) -> Pivoting:
        return Pivoting(self.problem, self._ratio)

    @np.errstate(over="ignore", invalid="ignore")
    def _solve(self, columns: Array, target: Array, lam: float) -> Array:
        factors = self.problem.factors
        if math.sqrt(lam * (1 - self._ratio)) > 1e3 * float(column_norms(column_norms(columns) / np.sqrt(factors))):
            return self._by_thresholding(columns, target, lam)
        unit = binary_unit(float(column_norms(target)))
        (rows, size), ridge = columns.shape, math.sqrt(lam * (1 - self._ratio))
        system = np.zeros((rows + size, size + 1))
        system[:rows, :-1], system[:rows, -1] = columns / factors, target / unit
        np.fill_diagonal(system[rows:], ridge / np.sqrt(factors))
        mu = lam * self._ratio / 2 / unit
        v = self._from_guess(system, mu)
        if v is None and columns is self.problem.columns and len(factors) > FEW_WEIGHTS:
            self._remember(self._pivoting.nearest_weights(lam))
            v = self._from_guess(system, mu, tries=len(factors) // 2)
        if v is None:
            norms = column_norms(system)
            v = walk(system, norms[:-1], float(norms[-1]), len(factors), mu).points[-1]
            self._remember(v)
            polished = self._from_guess(system, mu)  # so the digits do not depend on what was solved before
            v = v if polished is None else polished
        return v * unit / factors

    def _remember(self, w: Array) -> None:
        self._signs = {index: math.copysign(1.0, value) for index, value in enumerate(w.tolist()) if abs(value) > 0}

    def _by_thresholding(self, columns: Array, target: Array, lam: float) -> Array:
        """Where the extra rows would drown the data in rounding, each pass of this gains six digits."""
        w = np.zeros(columns.shape[1])
        for _ in range(4):
            pulls = 2 * ((target - columns @ w) @ columns) / lam / self.problem.factors
            w = np.sign(pulls) * (np.abs(pulls) - self._ratio).clip(min=0) / (2 * (1 - self._ratio))
        return w

    def _from_guess(self, system: Array, mu: float, tries: int = 6) -> Array | None:
        """Mend the last sign pattern a few times, and accept it only if it is clearly optimal."""
        signs, upper = dict(self._signs), upper_mask(system.shape)
        for _ in range(tries):
            stretch = Stretch(system, upper, dict(sorted(signs.items())))
            v = stretch.point(mu)
            correlations = stretch.offsets + mu * stretch.slopes
            margins = v[stretch.active] * stretch.signs
            if margins.min(initial=math.inf) <= 1e-13 * margins.max(initial=0.0):
                del signs[stretch.active[int(margins.argmin())]]
            elif np.abs(correlations).max(initial=0.0) > mu * (1 + 1e-13):
                position = int(np.abs(correlations).argmax())
                signs[stretch.inactive[position]] = float(np.sign(correlations[position]))
            else:
                self._signs = signs
                return v
        return None

    @cached_property
    def _least_squares(self) -> Array:
        def solve(rows: Array, target: Array, shortest: Array) -> Array:
            length = float(column_norms(shortest))
            return self._solve(rows, target, 1e-11 * length / (self._ratio + length) / self.problem.factors.max())

        return least_costly_least_squares(self._ridge, solve)

    def _penalized(self, lam: float) -> Array:
        if lam >= self._top * (1 - 1e-13):
            return np.zeros(len(self.problem.factors))
        if (found := direct_weights(self.problem, self._ratio, lam)) is not None:
            return found[0]
        return self._solve(self.problem.columns, self.problem.target, lam) if lam else self._least_squares

    def _size(self, penalized: Array) -> float:
        with np.errstate(over="ignore"):
            return float(self.penalty.value(penalized, self.problem.factors))

    def _rows(self, lambdas: Array) -> Array:
        """Of penalized weights."""
        if len(lambdas) <= _FEW:
            return np.array([self._penalized(lam) for lam in lambdas.tolist()])
        problem, falling = self.problem, np.argsort(-lambdas)
        rows = np.full((len(lambdas), len(problem.factors)), np.nan)
        is_wide = len(problem.factors) > max(problem.penalized_rank, FEW_WEIGHTS)
        if is_wide and problem.penalized_rank and problem.floor(1.0) == 0:
            rows = dual_weights(problem, self._ratio, lambdas)
            rows[lambdas >= self._top * (1 - 1e-13)] = 0.0
        if (is_open := ~np.isfinite(rows).all(axis=1)).sum() > _FEW:
            rows[is_open] = self._pivoting.weights(lambdas[is_open])
        for place in np.flatnonzero(~np.isfinite(rows[falling]).all(axis=1)).tolist():
            self._remember(rows[falling[max(place - 1, 0)]])
            rows[falling[place]] = self._penalized(float(lambdas[falling[place]]))
        return rows

    def weights(self, lambdas: Array) -> Array:
        return self.problem.weights(self._rows(lambdas))

    def weights_and_dimensions(self, lambdas: Array) -> tuple[Array, Array]:
        rows = self._rows(lambdas)
        return self.problem.weights(rows), self._dimensions(rows, lambdas)

    @np.errstate(over="ignore")
    def _dimensions(self, rows: Array, lambdas: Array) -> Array:
        problem, d_eff = self.problem, np.full(len(rows), float(self.problem.free_rank))
        columns, is_active = problem.columns / np.sqrt(problem.factors), rows != 0
        starts = [0, *(np.flatnonzero(np.diff(is_active, axis=0).any(axis=1)) + 1).tolist(), len(rows)]
        for start, end in pairwise(starts):  # neighbours with the same zeros share an SVD
            s = np.linalg.svd(columns[:, is_active[start]], compute_uv=False)[: problem.penalized_rank]
            s = s[s > 0]
            d_eff[start:end] += np.sum(s / (s + lambdas[start:end, None] * (1 - self._ratio) / s), axis=1)
        return d_eff

    def stations(self, budget: float) -> Array:
        (low, high), pieces = self.lambda_span, []
        lambdas = np.append(high / 2 ** np.arange(1 / 3, math.log2(high / low) + 2 / 3, 2 / 3), 0.0)
        for start in range(0, len(lambdas), _STATIONS):
            pieces.append(self.weights(lambdas[start : start + _STATIONS]))
            is_past = self.penalty.value(pieces[-1], self.problem.gamma) > budget
            if is_past.any():
                pieces[-1] = pieces[-1][: np.argmax(is_past) + 1]
                break
        return np.vstack(pieces)

    def _at_lambda(self, lam: float) -> Fit:
        if (fit := direct_fit(self.problem, self.penalty, lam)) is not None:
            return fit
        problem, penalized = self.problem, self._penalized(lam)
        d_eff = float(self._dimensions(penalized[None], np.array([lam]))[0])
        w, size = problem.weights(penalized), self._size(penalized)
        limit = self._ridge.at(lam=lam)
        reliable = lam >= self.floor and size < math.inf and limit.reliable
        return Fit(w, lam, size, problem.e_in(w), d_eff, size, limit.unique, reliable)

    def _at_budget(self, budget: float) -> Fit:
        fit = self._at_lambda(self._multiplier(budget))
        fit.C = budget
        return fit

    def _multiplier(self, budget: float) -> float:
        from scipy.optimize import brentq

        def excess(log_share: float) -> float:
            size = self._size(self._penalized(self._top * math.exp(log_share)))
            return 1 - 2 * budget / (size + budget)

        if budget >= self._size(self._penalized(0.0)) * (1 - 1e-14):
            return 0.0
        if budget == 0:
            return self._top
        high = 0.0
        while excess(high - 4) < 0:
            high -= 4
            if high < -600:
                return 0.0
        return self._top * math.exp(brentq(excess, high - 4, high, xtol=1e-14))

    def _lambda_span(self) -> Span:
        lows = self._ridge.lambda_span[0] / (1 - self._ratio), self._top * 1e-4
        return min(lows), self._top * 2
