"""The one-weight problem for a power, which has no closed form."""

import numpy as np

from regviz.model.arrays import Array


@np.errstate(all="ignore")
def power_proximal(v: Array, price: Array | float, p: float) -> Array:
    """The w that minimises ½(w − v)² + price·|w|^p, entry by entry.

    Its size s solves s + price·p·s^(p−1) = |v|. The logarithm of the left side is convex in log s, so Newton's method
    falls to the largest root. Below p = 1 that root beats w = 0 only from a threshold on.
    """
    if p == 1:
        return np.sign(v) * (np.abs(v) - price).clip(min=0)
    goal, offset = np.broadcast_arrays(np.log(np.abs(v)), np.log(np.asarray(price) * p))
    if p > 1:
        is_kept, log = np.isfinite(goal) & (offset < np.inf), np.minimum(goal, (goal - offset) / (p - 1))
    else:
        least = (2 * np.asarray(price) * (1 - p)) ** (1 / (2 - p))
        is_kept, log = np.abs(v) > least * (2 - p) / (2 * (1 - p)), goal
    for _ in range(60):
        total = np.logaddexp(log, offset + (p - 1) * log)
        share = np.exp(log - total)
        step = np.where(is_kept, (total - goal) / (share + (p - 1) * (1 - share)), 0.0)
        log = log - step
        if not (np.abs(step) > 1e-9 * (1 + np.abs(log))).any():
            break
    return np.where(is_kept, np.sign(v) * np.exp(log), 0.0)
