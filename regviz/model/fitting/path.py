"""What every solver returns: a Path, and its Fit at any strength."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from regviz.errors import InputError, Unavailable
from regviz.language import tr
from regviz.model.arrays import Array, Span
from regviz.model.fitting.least_squares import Problem
from regviz.model.fitting.loss import LossProblem
from regviz.model.fitting.penalty import Penalty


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
        """The solution for a multiplier λ or for a budget C."""
        if (lam is None) == (C is None):
            raise InputError(tr("Give λ or C, but not both."))
        fit = self._at_lambda(_strength(lam, "λ")) if C is None else self._at_budget(_strength(C, "C"))
        return fit if self.review is None else self.review(fit)

    def checked_at(self, *, lam: float | None = None, C: float | None = None) -> Fit:
        """`at`, marked unreliable if it misses the optimality conditions."""
        fit = self.at(lam=lam, C=C)
        fit.reliable = fit.reliable and (fit.lam > 1e200 or self._is_optimal(fit))
        fit.reliable = fit.reliable and self.problem.bears_out(fit.w, fit.e_in, fit.lam)
        return fit

    @np.errstate(all="ignore")
    def _is_optimal(self, fit: Fit) -> bool:
        problem, w, lam = self.problem, fit.w, fit.lam if fit.multiplier is None else fit.multiplier
        scale = (problem.y_norm / problem.all_norms).clip(1e-280, 1e280)
        excess = self.penalty.excess_pull(problem.descent(w) * problem.n, w, problem.gamma, lam, scale)
        allowed = 1e-8 * problem.all_norms * (problem.y_norm + problem.all_norms @ np.abs(w)) + 1e-300
        is_off_budget = abs(fit.omega - fit.C) > 1e-7 * fit.C + 1e-12 and (lam > 0 or fit.omega > fit.C)
        # A piecewise-linear path meets its budget by construction, up to the rounding of its knots.
        return (
            not (excess > allowed).any() and bool(np.isfinite(w).all()) and not (is_off_budget and not self.knots.size)
        )

    def weights(self, lambdas: Array) -> Array:
        """One row of weights for each λ."""
        return np.array([self._at_lambda(lam).w for lam in lambdas.tolist()])

    def weights_at(self, lam: float) -> Array:
        return self.weights(np.array([lam]))[0]

    def weights_and_dimensions(self, lambdas: Array) -> tuple[Array, Array]:
        """`weights`, and d_eff at each λ."""
        fits = [self._at_lambda(lam) for lam in lambdas.tolist()]
        return np.array([fit.w for fit in fits]), np.array([fit.d_eff for fit in fits])

    def rough_left_out(self, rows: Callable[[], Problem], lambdas: Array) -> Array | None:
        """An estimate of each row's left-out residual (down) at each λ (across), if one costs about a single refit.

        `rows` gives the problem before it was reduced.
        """
        return None

    def stations(self, budget: float) -> Array:
        """Rows of weights from Ω = 0 until Ω passes the budget or the path ends, close enough to interpolate."""
        (low, high), rows = self.lambda_span, []
        lam = high / 2 ** (1 / 3)
        while lam:
            lam = lam / 2 ** (2 / 3) if lam > low else 0.0
            rows.append(self.weights_at(lam))
            if self.penalty.value(rows[-1], self.problem.gamma) > budget:
                break
        return np.array(rows)

    @property
    def lambda_span(self) -> Span:
        """From about where λ starts to matter to about where nothing is left of w."""
        return usable_span(self._lambda_span(), self.floor)

    @abstractmethod
    def _lambda_span(self) -> Span: ...

    @abstractmethod
    def _at_lambda(self, lam: float) -> Fit: ...

    @abstractmethod
    def _at_budget(self, budget: float) -> Fit: ...


class LeastSquaresPath(Path):
    """A penalty's own solver."""

    problem: Problem


def usable_span(span: Span, floor: float) -> Span:
    """Returns a span of λ that starts above the floor if it can, and is from 3 to 16 decades wide."""
    low, high = span
    if not 1e-300 < high < 1e300:
        return 1e-3, 1e3
    low = max(low, high * 1e-16, floor if math.isfinite(floor) else 0.0)
    return min(low, high * 1e-3), high


def rounding_message() -> str:
    return tr(
        "Rounding defeats the solver: these features are too nearly dependent, or the weights too large. "
        "Rescale the data, use Legendre polynomials, lower the degree or raise λ."
    )


def trusted(fit: Fit) -> Fit:
    """The fit, unless rounding has made it worthless."""
    if not (fit.reliable and math.isfinite(fit.e_in)):
        raise Unavailable(fit.failure or rounding_message())
    return fit
