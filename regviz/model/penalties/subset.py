"""Minimise ‖Zw − y‖² with at most C non-zero penalized weights, by trying every subset."""

import math
from dataclasses import dataclass

import numpy as np

from regviz.errors import InputError, Unavailable
from regviz.language import later, tr
from regviz.model.arrays import Array, Span
from regviz.model.fitting.least_squares import ILL_CONDITIONED, Problem
from regviz.model.fitting.path import Fit, LeastSquaresPath, Path
from regviz.model.fitting.penalty import Penalty
from regviz.model.jobs import Report, ignore_progress
from regviz.model.solvers.best_subset import SUBSETS_A_BATCH, best_subset
from regviz.model.solvers.linalg import DEPENDENT, RankRevealed, binary_unit

MAX_SUBSETS = 200_000
_TRUSTED_PIVOT = 1e4 * ILL_CONDITIONED  # a subset with no smaller pivot has about eight digits


@dataclass(frozen=True)
class Count(Penalty):
    """The number of weights that are not zero. Factors only say which weights count."""

    title, symbol, formula, ink = later("L0 (best subset)"), "L0", "#(w_q ≠ 0)", "l0"
    dimension_meaning = later("the number of independent non-zero weights")
    effort, counts_weights = 1.0, True

    @property
    def is_convex(self) -> bool:
        return False

    @property
    def y_power(self) -> float:
        return 2.0

    def check_budget(self, budget: float) -> None:
        if budget != math.inf and not budget.is_integer():
            raise InputError(tr("For l0, C is a number of weights, so it must be a whole number."))

    def cost(self, size: Array) -> Array:
        return (size != 0).astype(float)

    def slope(self, size: Array) -> Array:
        return np.zeros_like(size)

    def value(self, w: Array, gamma: Array) -> Array:
        return super().value(w, np.sign(gamma))

    def proximal(self, v: Array, strength: Array | float) -> Array:
        return np.where(v * v > 2 * strength, v, 0.0)

    def path(self, problem: Problem, down_to: float = 0.0, up_to: float = math.inf) -> Path:
        return SubsetSearch(problem)


L0 = Count("l0")


class SubsetSearch(LeastSquaresPath):
    """A budget has no multiplier here, so its `lam` is NaN. A given λ is what is charged for each non-zero weight."""

    penalty = L0
    floor = 0.0

    def __init__(self, problem: Problem, report: Report = ignore_progress) -> None:
        self.problem, self._report = problem, report
        self._rank = problem.penalized_rank

    def count(self, allowed: float) -> int:
        """Return how many subsets a search with this budget tries."""
        return math.comb(len(self.problem.penalized), int(min(allowed, self._rank)))

    def count_all(self) -> int:
        return sum(self.count(size) for size in range(self._rank + 1))

    def _is_optimal(self, fit: Fit) -> bool:
        """A search has no conditions to check."""
        return True

    def _at_budget(self, budget: float) -> Fit:
        L0.check_budget(budget)
        _refuse_beyond_limit(self.count(budget))
        fit = self._best(int(min(budget, self._rank)))
        fit.C = budget
        return fit

    def _at_lambda(self, lam: float) -> Fit:
        _refuse_beyond_limit(self.count_all())
        fits = [self._best(size) for size in range(self._rank + 1)]
        fit = min(fits, key=lambda fit: fit.e_in * self.problem.n + (lam * fit.omega if fit.omega else 0.0))
        fit.lam = lam
        return fit

    def _best(self, size: int) -> Fit:
        """Return the best fit with this many penalized weights."""
        problem = self.problem
        target = problem.target / binary_unit(problem.y_norm)
        chosen, unique = best_subset(problem.columns, target, problem.norms, size, self._report)
        columns = RankRevealed(problem.columns[:, chosen], problem.norms[chosen], size)
        svd = columns.svd()
        penalized = np.zeros(len(problem.penalized))
        with np.errstate(over="ignore", invalid="ignore"):
            penalized[chosen] = svd.right @ (svd.left.T @ problem.target / svd.values)
            penalized[np.abs(penalized) * problem.norms <= DEPENDENT * problem.y_norm] = 0.0
            w = problem.weights(penalized)
            e_in = problem.e_in(w)
        used = float(np.count_nonzero(penalized))
        # In a hopeless problem the best subset may be one that was skipped as dependent.
        conditioned = columns.smallest_pivot > _TRUSTED_PIVOT and size < self._rank
        reliable = math.isfinite(e_in) and problem.floor(0.0 if conditioned else 1.0) == 0
        return Fit(w, math.nan, used, e_in, used + problem.free_rank, used, unique or used < size, reliable)

    def _lambda_span(self) -> Span:
        return 0.0, 0.0


@dataclass(frozen=True)
class BestSubset:
    """The search as a job."""

    problem: Problem
    lam: float | None
    budget: float | None

    @property
    def count(self) -> int:
        search = SubsetSearch(self.problem)
        return search.count_all() if self.budget is None else search.count(self.budget)

    @property
    def is_slow(self) -> bool:
        return 2 * SUBSETS_A_BATCH < self.count <= MAX_SUBSETS  # a refusal is quick

    def run(self, report: Report) -> Fit:
        return SubsetSearch(self.problem, report).at(lam=self.lam, C=self.budget)


def _refuse_beyond_limit(count: int) -> None:
    if count > MAX_SUBSETS:
        raise Unavailable(
            tr(
                "The best subset would take a search of {count:,} subsets, and the limit is {limit:,}.",
                count=count,
                limit=MAX_SUBSETS,
            )
        )
