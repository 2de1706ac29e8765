"""What every solver returns: a Path, and its Fit at any strength."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from regviz.errors import InputError, Unavailable
from regviz.language import tr
from regviz.model.arrays import HUGE, TINY, Array, Indices, Span
from regviz.model.fitting.least_squares import Problem
from regviz.model.fitting.loss import LossProblem
from regviz.model.fitting.penalty import Penalty
from regviz.model.jobs import Report

NEAR_BUDGET = 1e-7  # the share by which Ω(w) may miss C
AT_LEAST_SQUARES = 1 - 1e-14  # a budget above this share of Ω(w_LIN) is inactive, but for rounding
_LEAST_BUDGET = 1e-12  # a miss that is too small to see, whatever C
_KKT_TOLERANCE = 1e-8  # of the sizes of the terms that a gradient sums
_BEYOND_CHECKING = 1e200  # at a greater λ, the terms of the KKT conditions overflow or underflow
_EXTREME_SCALE = 1e280  # of a weight; it leaves room to multiply by a tolerance
_WIDEST_SPAN, _NARROWEST_SPAN = 1e-16, 1e-3  # the low end of a span of λ, as a share of the high end
_USUAL_SPAN = 1e-3, 1e3  # for a problem in which λ does nothing
NODE_RATIO = 2 ** (2 / 3)  # of the λ of neighbouring nodes


@dataclass(slots=True, eq=False)
class Fit:
    """One solution. `C` is the budget and `omega` is Ω(w): they differ when the constraint is inactive."""

    w: Array
    lam: float
    C: float
    e_in: float
    d_eff: float
    omega: float
    unique: bool = True
    reliable: bool = True  # False where rounding has defeated the solver
    multiplier: float | None = None  # the constraint's own, if the path jumps over this budget; `lam` is the jump's
    failure: str = ""  # why it is not reliable, where that is not rounding

    def copy(self) -> "Fit":
        return replace(self, w=self.w.copy())

    @property
    def has_lambda(self) -> bool:
        return self.multiplier is None


def _strength(value: float | None, name: str) -> float:
    try:
        if value is not None and value >= 0:
            return float(value)
    except (TypeError, ValueError):
        pass
    raise InputError(tr("{name} must be a number of at least 0, not {value}.", name=name, value=value))


class Path(ABC):
    """The solutions of one problem at every strength."""

    problem: LossProblem
    penalty: Penalty  # the simplest that gives these solutions: the elastic net at r = 1 is L1
    floor: float  # below this λ, rounding defeats the solver
    knots: Array = np.zeros(0)  # the λ at which a piecewise-linear path turns
    review: Callable[[Fit], Fit] | None = None  # is handed each result of `at`

    @property
    def is_looked_up(self) -> bool:
        """Whether any λ is nearly free."""
        return self.penalty.is_looked_up

    def at(self, *, lam: float | None = None, C: float | None = None) -> Fit:
        """Return the solution for a multiplier λ or for a budget C."""
        if (lam is None) == (C is None):
            raise InputError(tr("Give λ or C, but not both."))
        fit = self._at_lambda(_strength(lam, "λ")) if C is None else self._at_budget(_strength(C, "C"))
        return fit if self.review is None else self.review(fit)

    def checked_at(self, *, lam: float | None = None, C: float | None = None) -> Fit:
        """Return `at`, marked unreliable if it misses the KKT conditions."""
        fit = self.at(lam=lam, C=C)
        fit.reliable = fit.reliable and (fit.lam > _BEYOND_CHECKING or self._is_optimal(fit))
        fit.reliable = fit.reliable and self.problem.bears_out(fit.w, fit.e_in, fit.lam)
        return fit

    @np.errstate(all="ignore")
    def _is_optimal(self, fit: Fit) -> bool:
        problem, w, lam = self.problem, fit.w, fit.lam if fit.multiplier is None else fit.multiplier
        if not np.isfinite(w).all():
            return False
        scale = (problem.y_norm / problem.all_norms).clip(1 / _EXTREME_SCALE, _EXTREME_SCALE)
        violations = self.penalty.kkt_violation(problem.descent(w) * problem.n, w, problem.gamma, lam, scale)
        allowed = _KKT_TOLERANCE * problem.all_norms * (problem.y_norm + problem.all_norms @ np.abs(w)) + TINY
        if (violations > allowed).any():
            return False
        if self.knots.size:  # a piecewise-linear path meets its budget by construction
            return True
        is_binding = lam > 0 or fit.omega > fit.C
        return not (is_binding and abs(fit.omega - fit.C) > NEAR_BUDGET * fit.C + _LEAST_BUDGET)

    def weights(self, lambdas: Array) -> Array:
        """Return the weights at each λ, as λ × size."""
        return np.array([self._at_lambda(lam).w for lam in lambdas.tolist()])

    def weights_at(self, lam: float) -> Array:
        return self.weights(np.array([lam]))[0]

    def weights_and_dimensions(self, lambdas: Array) -> tuple[Array, Array]:
        """Return `weights`, and d_eff at each λ."""
        fits = [self._at_lambda(lam) for lam in lambdas.tolist()]
        return np.array([fit.w for fit in fits]), np.array([fit.d_eff for fit in fits])

    def rough_left_out(self, rows: Callable[[], Problem], lambdas: Array) -> Array | None:
        """Return an estimate of the leave-one-out residuals as rows × λ, if one costs about a single refit.

        `rows` gives the problem before it was reduced.
        """
        return None

    def held_out_errors(self, folds: list[Indices], lambdas: Array, report: Report) -> Array:
        """Return the mean error on each fold of the fit without it, as folds × λ, with NaN where that takes a refit.

        The problem must have all its rows, which the folds list, and hold no weight fixed. λ must rise.
        """
        return np.full((len(folds), len(lambdas)), np.nan)

    def nodes(self, budget: float) -> Array:
        """Return weights close enough to interpolate, as nodes × size, from Ω = 0 until past the budget or the end."""
        (low, high), rows = self.lambda_span, []
        lam = high / math.sqrt(NODE_RATIO)
        while lam:
            lam = lam / NODE_RATIO if lam > low else 0.0
            rows.append(self.weights_at(lam))
            if self.penalty.value(rows[-1], self.problem.gamma) > budget:
                break
        return np.array(rows)

    @property
    def lambda_span(self) -> Span:
        """The span from about where λ starts to matter to about where nothing is left of w."""
        return usable_span(self._lambda_span(), self.floor)

    @abstractmethod
    def _lambda_span(self) -> Span: ...

    @abstractmethod
    def _at_lambda(self, lam: float) -> Fit: ...

    def _at_budget(self, budget: float) -> Fit:
        fit = self._at_lambda(self._multiplier(budget))
        fit.C = budget
        return fit

    def _multiplier(self, budget: float) -> float:
        """Return the λ at which Ω(w) is this budget, or 0 if it is inactive. Write this, or else `_at_budget`."""
        raise NotImplementedError


class LeastSquaresPath(Path):
    """The solutions under the squared error, which each penalty finds in its own way."""

    problem: Problem


def overspend(omega: float, budget: float) -> float:
    """Return a number from −1 to 1 with the sign of Ω − C. A root finder can use it even where Ω is infinite."""
    return 1 - 2 * budget / (omega + budget)


def usable_span(span: Span, floor: float) -> Span:
    """Return a span of λ that starts above the floor if it can, and is from 3 to 16 decades wide."""
    low, high = span
    if not TINY < high < HUGE:
        return _USUAL_SPAN
    low = max(low, high * _WIDEST_SPAN, floor if math.isfinite(floor) else 0.0)
    return min(low, high * _NARROWEST_SPAN), high


def rounding_message() -> str:
    return tr(
        "Rounding defeats the solver: these features are too nearly dependent, or the weights too large. "
        "Rescale the data, use Legendre polynomials, lower the degree or raise λ."
    )


def trusted(fit: Fit) -> Fit:
    """Return the fit, or raise Unavailable if rounding has made it worthless."""
    if not (fit.reliable and math.isfinite(fit.e_in)):
        raise Unavailable(fit.failure or rounding_message())
    return fit
