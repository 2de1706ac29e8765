"""Minimise ‖Zw − y‖² + λ·Σγ_q·(r·|w_q| + (1 − r)·w_q²), for 0 < r < 1.

At each λ this is a lasso with one extra row a weight, so unlike L2 and L1 every λ needs its own factorisation.
"""

import math
from functools import cached_property

import numpy as np

from regviz.model.arrays import Array, Span
from regviz.model.linalg import RankRevealed, column_norms
from regviz.model.problem import Problem
from regviz.model.solvers.base import Fit, Path, omega
from regviz.model.solvers.homotopy import Stretch, upper_mask, walk
from regviz.model.solvers.lasso import LassoPath, binary_unit
from regviz.model.solvers.ridge import RidgePath


class ElasticNetPath(Path):
    def __init__(self, problem: Problem, mix: float) -> None:
        self.problem, self.mix = problem, mix
        self._ridge = RidgePath(problem)
        self.floor = self._ridge.floor / (1 - mix)
        correlations = np.abs(problem.target @ problem.columns) / problem.factors
        self._top = 2 * float(correlations.max(initial=0.0)) / mix  # the λ from which w = 0
        self._signs: dict[int, float] = {}  # of the last solution: a good guess for the next

    @np.errstate(over="ignore", invalid="ignore")
    def _solve(self, columns: Array, target: Array, lam: float) -> Array:
        factors = self.problem.factors
        if math.sqrt(lam * (1 - self.mix)) > 1e3 * float(column_norms(column_norms(columns) / np.sqrt(factors))):
            return self._by_thresholding(columns, target, lam)
        unit = binary_unit(float(column_norms(target)))
        extra = np.diag(math.sqrt(lam * (1 - self.mix)) / np.sqrt(factors))
        system = np.block([[columns / factors, target[:, None] / unit], [extra, np.zeros((len(factors), 1))]])
        mu = lam * self.mix / 2 / unit
        v = self._from_guess(system, mu)
        if v is None:
            norms = column_norms(system)
            v = walk(system, norms[:-1], float(norms[-1]), len(factors), mu).points[-1]
            self._signs = {int(index): float(np.sign(v[index])) for index in np.flatnonzero(v)}
            polished = self._from_guess(system, mu)  # so the digits do not depend on what was solved before
            v = v if polished is None else polished
        return v * unit / factors

    def _by_thresholding(self, columns: Array, target: Array, lam: float) -> Array:
        """Where the extra rows would drown the data in rounding, each pass of this gains six digits."""
        w = np.zeros(columns.shape[1])
        for _ in range(4):
            pulls = 2 * ((target - columns @ w) @ columns) / lam / self.problem.factors
            w = np.sign(pulls) * (np.abs(pulls) - self.mix).clip(min=0) / (2 * (1 - self.mix))
        return w

    def _from_guess(self, system: Array, mu: float) -> Array | None:
        """Mend the last sign pattern a few times, and accept it only if it is clearly optimal."""
        signs, upper = dict(self._signs), upper_mask(system.shape)
        for _ in range(6):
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
        """The least-squares solution with least Ω: a vanishing λ on the whitened normal equations."""
        problem = self.problem
        shortest = self._ridge.at(lam=0).w[problem.penalized]
        if problem.rank == problem.size or not shortest.any():
            return shortest
        rows = np.linalg.qr(problem.svd.right * np.sqrt(problem.factors)[:, None])[0].T
        length = float(column_norms(shortest))
        lam = 1e-11 * length / (self.mix + length) / problem.factors.max()
        w = self._solve(rows, rows @ shortest, lam)
        # Even that λ moves the fit where a column is huge, so put the fit back, keeping the zeros.
        used = np.flatnonzero(w)
        svd = RankRevealed(problem.columns[:, used], problem.norms[used], problem.penalized_rank).svd()
        for _ in range(2):
            w[used] += svd.right @ (svd.left.T @ (problem.target - problem.columns @ w) / svd.values)
        return w

    def _penalized(self, lam: float) -> Array:
        if lam >= self._top * (1 - 1e-13):
            return np.zeros(len(self.problem.factors))
        return self._solve(self.problem.columns, self.problem.target, lam) if lam else self._least_squares

    def _size(self, penalized: Array) -> float:
        with np.errstate(over="ignore"):
            return float(omega(penalized, self.problem.factors, self.mix))

    def weights(self, lambdas: Array) -> Array:
        return self.problem.weights(np.array([self._penalized(lam) for lam in lambdas.tolist()]))

    def _at_lambda(self, lam: float) -> Fit:
        problem, penalized = self.problem, self._penalized(lam)
        active = np.flatnonzero(penalized)
        s = np.linalg.svd(problem.columns[:, active] / np.sqrt(problem.factors[active]), compute_uv=False)
        s = s[: problem.penalized_rank][s[: problem.penalized_rank] > 0]
        with np.errstate(over="ignore"):
            d_eff = problem.free_rank + float(np.sum(s / (s + lam * (1 - self.mix) / s)))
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
        lows = self._ridge.lambda_span[0] / (1 - self.mix), self._top * 1e-4
        return min(lows), self._top * 2


def elastic_net_path(problem: Problem, mix: float, up_to: float = math.inf) -> Path:
    """The path may stop once Ω is past `up_to`."""
    if mix == 0:
        return RidgePath(problem)
    return LassoPath(problem, up_to=up_to) if mix == 1 else ElasticNetPath(problem, mix)
