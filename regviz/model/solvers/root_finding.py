"""Equations in one unknown, solved entry by entry: by formula, by bisection or by Newton's method."""

from collections.abc import Callable

import numpy as np

from regviz.model.arrays import MAX_LOG, Array

_BISECTIONS = 62  # they narrow ±MAX_LOG to a rounding error
_MOST_STEPS = 60
_CONVERGED = 1e-9  # a relative step of Newton's method that leaves an error of about its square


def soft_threshold(v: Array, strength: Array | float) -> Array:
    """Return the w that minimises ½(w − v)² + strength·|w|."""
    return np.sign(v) * (np.abs(v) - strength).clip(min=0)


def inverted(rising: Callable[[Array], Array], values: Array) -> Array:
    """Return the x ≥ 0 at which an increasing function takes each value, or 0 if it starts above. It bisects log x."""
    low, high = np.full(np.shape(values), -MAX_LOG), np.full(np.shape(values), MAX_LOG)
    with np.errstate(all="ignore"):
        for _ in range(_BISECTIONS):
            middle = (low + high) / 2
            is_short = rising(np.exp(middle)) < values
            low, high = np.where(is_short, middle, low), np.where(is_short, high, middle)
    return np.where(low > -MAX_LOG, np.exp(high), 0.0)


@np.errstate(all="ignore")
def power_proximal(v: Array, strength: Array | float, p: float) -> Array:
    """Return the w that minimises ½(w − v)² + strength·|w|^p.

    Its size s solves s + strength·p·s^(p−1) = |v|. The logarithm of the left side is convex in log s, so Newton's
    method falls to the largest root. Below p = 1 that root beats w = 0 only from a threshold on.
    """
    if p == 1:
        return soft_threshold(v, strength)
    goal, offset = np.broadcast_arrays(np.log(np.abs(v)), np.log(np.asarray(strength) * p))
    if p > 1:
        is_kept = np.isfinite(goal) & (offset < np.inf)
        log = np.minimum(goal, (goal - offset) / (p - 1))
    else:
        least_size = (2 * np.asarray(strength) * (1 - p)) ** (1 / (2 - p))
        is_kept = np.abs(v) > least_size * (2 - p) / (2 * (1 - p))
        log = goal
    for _ in range(_MOST_STEPS):
        total = np.logaddexp(log, offset + (p - 1) * log)
        share = np.exp(log - total)
        step = np.where(is_kept, (total - goal) / (share + (p - 1) * (1 - share)), 0.0)
        log = log - step
        if not (np.abs(step) > _CONVERGED * (1 + np.abs(log))).any():
            break
    return np.where(is_kept, np.sign(v) * np.exp(log), 0.0)
