"""`solve`, `path`, `descend` and `posterior`, for a matrix of the caller's own."""

import math
import numbers
import warnings
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from regviz.errors import InputError, Unavailable
from regviz.language import tr
from regviz.model.arguments import check_penalty, loss_named, non_negative, penalty_from, problem_from
from regviz.model.arrays import Array, finite_array
from regviz.model.fitting.least_squares import SQUARED, Problem
from regviz.model.fitting.loss import LossProblem
from regviz.model.fitting.path import Fit, Path, rounding_message
from regviz.model.jobs import ignore_progress
from regviz.model.penalties import PENALTIES, make_penalty
from regviz.model.penalties.l2 import L2
from regviz.model.scene.settings import MAX_STEPS
from regviz.model.studies.descent.runs import LinearRun, Rule, Stepping
from regviz.model.studies.posterior.gaussian import Posterior, gaussian_posterior

_MAX_CELLS = 10**8  # steps × weights, which take 800 MB


def _announced(fit: Fit, stacklevel: int = 3) -> Fit:
    if fit.failure:
        raise Unavailable(fit.failure)
    if not fit.reliable:
        warnings.warn(rounding_message(), RuntimeWarning, stacklevel=stacklevel)
    return fit


def _reviewed(fit: Fit, problem: LossProblem) -> Fit:
    fit.reliable = fit.reliable and problem.bears_out(fit.w, fit.e_in, fit.lam)
    return _announced(fit, stacklevel=4)


def path(
    Z: ArrayLike, y: ArrayLike, *, penalty: str = "l2", gamma: ArrayLike | None = None, loss: str = "squared"
) -> Path:
    """Factorise once, and return a Path whose `.at(lam=…)` or `.at(C=…)` gives any solution.

    For L1 and the squared error it also has `.knots`.
    """
    check_penalty(penalty, [name for name, kind in PENALTIES.items() if kind.is_looked_up])
    problem = problem_from(Z, y, gamma, loss_named(loss))
    solutions = problem.path(make_penalty(penalty, {}))
    solutions.review = partial(_reviewed, problem=problem)
    return solutions


def solve(
    Z: ArrayLike,
    y: ArrayLike,
    *,
    penalty: str = "l2",
    lam: float | None = None,
    C: float | None = None,
    gamma: ArrayLike | None = None,
    l1_ratio: float = 0.5,
    p: float | None = None,
    loss: str = "squared",
) -> Fit:
    """Minimise ‖Zw − y‖² + λ·Ω(w), or ‖Zw − y‖² subject to Ω(w) ≤ C.

    Z is taken as it is: nothing is scaled and no intercept is added. `gamma` has one factor for each
    weight, and 0 leaves that weight free. For "l0", C is the number of non-zero weights allowed.
    For "lp", `p` runs from 0.5 to 100, or is infinite, and is 1.5 unless given.
    With loss="logistic", y is ±1 and Σ ln(1 + exp(−y·wᵀz)) takes the place of ‖Zw − y‖².
    """
    chosen, problem = penalty_from(penalty, l1_ratio, p), problem_from(Z, y, gamma, loss_named(loss))
    fit = _announced(problem.path(chosen).checked_at(lam=lam, C=C))
    if not fit.has_lambda:
        fit.lam = math.nan
    return fit


def descend(
    Z: ArrayLike,
    y: ArrayLike,
    *,
    rate: float,
    steps: int,
    lam: float = 0,
    penalty: str = "l2",
    gamma: ArrayLike | None = None,
    start: ArrayLike | None = None,
    l1_ratio: float = 0.5,
    p: float | None = None,
    loss: str = "squared",
) -> Array:
    """Run gradient descent on E_in + (λ/N)·Ω(w) from `start` or from 0, and return (steps + 1) × size weights.

    L2 takes w ← (1 − 2ηλγ/N)·w − η∇E_in. Any other penalty takes a gradient step and then its proximal step.
    A rate that diverges warns, and is refused if the weights would overflow.
    """
    chosen, problem = penalty_from(penalty, l1_ratio, p), problem_from(Z, y, gamma, loss_named(loss))
    first = np.zeros(problem.size) if start is None else finite_array(start, "start")
    if first.shape != (problem.size,):
        raise InputError(tr("The start needs one entry for each of the {size} weights.", size=problem.size))
    most = min(MAX_STEPS, _MAX_CELLS // problem.size)
    if not (isinstance(steps, numbers.Real) and 0 <= steps <= most and steps == int(steps)):
        raise InputError(tr("The steps must be a whole number from 0 to {limit:,}.", limit=most))
    rule = Rule(problem, chosen, non_negative(lam, "λ"), non_negative(rate, "rate"))
    run = LinearRun(rule, first) if rule.is_linear else Stepping(rule, tuple(first), int(steps)).run(ignore_progress)
    with np.errstate(all="ignore"):
        rows = run.up_to(int(steps))
    if run.diverges or not np.isfinite(rows).all():
        advice = tr("Descent diverges at this rate. Any below {limit:.4g} converges.", limit=rule.rate_limit)
        if run.last < steps or not np.isfinite(rows).all():
            raise InputError(advice)
        warnings.warn(advice, RuntimeWarning, stacklevel=2)
    return rows


def posterior(Z: ArrayLike, y: ArrayLike, *, lam: float, noise: float, gamma: ArrayLike | None = None) -> Posterior:
    """Return the weights' `.mean` and `.covariance`, where σ² is `noise` and the prior is w_q ~ N(0, σ²/(λγ_q))."""
    problem = problem_from(Z, y, gamma, SQUARED)
    assert isinstance(problem, Problem)
    mode = _announced(L2.path(problem).checked_at(lam=non_negative(lam, "λ")))
    return gaussian_posterior(problem, mode.w, mode.lam, non_negative(noise, "noise"))
