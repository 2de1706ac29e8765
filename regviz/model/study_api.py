"""`descend` and `posterior`: two other roads to the weights, for a matrix of the caller's own."""

import numbers
import warnings

import numpy as np
from numpy.typing import ArrayLike

from regviz.errors import InputError
from regviz.language import tr
from regviz.model.api import _announced, _check_penalty, _problem
from regviz.model.arrays import Array, finite_array
from regviz.model.jobs import ignore_progress
from regviz.model.penalties import PENALTIES, make_penalty
from regviz.model.penalties.l2 import L2
from regviz.model.penalties.lp import DEFAULT_P
from regviz.model.scene.settings import MAX_STEPS
from regviz.model.studies.descent.runs import LinearRun, Rule, Stepping
from regviz.model.studies.posterior.gaussian import Posterior, gaussian_posterior

_MAX_CELLS = 10**8


def _number(value: float, name: str) -> float:
    number = finite_array(value, name)
    if number.ndim or number < 0:
        raise InputError(tr("{name} must be a number of at least 0, not {value}.", name=name, value=value))
    return float(number)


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
) -> Array:
    """Gradient descent on E_in + (λ/N)·Ω(w): `steps + 1` rows of weights, from `start` or from 0.

    L2 takes w ← (1 − 2ηλγ/N)·w − η∇E_in. Any other penalty takes a gradient step and then its proximal step.
    A rate that diverges warns, and is refused if the weights would overflow.
    """
    _check_penalty(penalty, list(PENALTIES))
    problem = _problem(Z, y, gamma)
    first = np.zeros(problem.size) if start is None else finite_array(start, "start")
    if first.shape != (problem.size,):
        raise InputError(tr("The start needs one entry for each of the {size} weights.", size=problem.size))
    most = min(MAX_STEPS, _MAX_CELLS // problem.size)
    if not (isinstance(steps, numbers.Real) and 0 <= steps <= most and steps == int(steps)):
        raise InputError(tr("The steps must be a whole number from 0 to {limit:,}.", limit=most))
    chosen = make_penalty(penalty, {"l1_ratio": l1_ratio, "p": p or DEFAULT_P})
    rule = Rule(problem, chosen, _number(lam, "λ"), _number(rate, "rate"))
    run = LinearRun(rule, first) if rule.decays else Stepping(rule, tuple(first), int(steps)).run(ignore_progress)
    if run.diverges:
        advice = tr("Descent diverges at this rate. Any below {limit:.4g} converges.", limit=rule.rate_limit)
        if run.last < steps:
            raise InputError(advice)
        warnings.warn(advice, RuntimeWarning, stacklevel=2)
    return run.at(np.arange(int(steps) + 1))


def posterior(Z: ArrayLike, y: ArrayLike, *, lam: float, noise: float, gamma: ArrayLike | None = None) -> Posterior:
    """The weights' `.mean` and `.covariance`, where σ² is `noise` and the prior is w_q ~ N(0, σ²/(λγ_q))."""
    problem = _problem(Z, y, gamma)
    mode = _announced(L2.path(problem).checked_at(lam=lam), problem)
    return gaussian_posterior(problem, mode.w, mode.lam, _number(noise, "noise"))
