"""A convex penalty is the prior exp(−λΩ/2σ²), so with the noise σ² its width τ and λ determine each other.

τ is for γ = 1. Under L2 it is the standard deviation σ/√λ, and under any other penalty it is the size of weight at
which the density has fallen by a factor e: under L1, 2σ²/λ.
"""

import math

import numpy as np

from regviz.model.arrays import HUGE
from regviz.model.fitting.penalty import Penalty

_DIGITS = 13  # of a λ, so that one which is turned into τ and back is the same number


def _cost_times_lambda(penalty: Penalty, noise: float) -> float:
    """Return λ·cost(τ), which is the same for every τ."""
    return noise if penalty.is_quadratic else 2 * noise


def prior_width_at(penalty: Penalty, noise: float, lam: float) -> float:
    """Return the prior's width at this λ and σ²."""
    if lam == 0:
        return math.inf
    return float(penalty.size(np.array(_cost_times_lambda(penalty, noise) / lam)))


def lambda_at(penalty: Penalty, noise: float, prior_width: float) -> float:
    """Return the λ at which the prior has this width. With no noise it is 0, because the points are then certain."""
    if prior_width == 0:
        return HUGE
    if prior_width == math.inf or noise == 0:
        return 0.0
    with np.errstate(divide="ignore", over="ignore"):
        lam = _cost_times_lambda(penalty, noise) / penalty.cost(np.array(prior_width))
    return float(f"{min(float(lam), HUGE):.{_DIGITS}g}")
