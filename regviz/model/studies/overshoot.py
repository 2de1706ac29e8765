"""Which curves through a table's points run wild between them, where cross-validation never looks."""

import numpy as np

from regviz.model.arrays import Array, Mask
from regviz.model.prepared import PreparedProblem

_ALLOWED = 0.25  # how far a curve may leave y's range, as a share of that range's width
_STEEPEST = 3.0  # past the training rows it may go this many more widths for each width of their range in x
_PLACES = (1 - np.cos(np.linspace(0, np.pi, 257))) / 2  # they crowd at the ends, as a polynomial's wiggles do


def can_overshoot(prepared: PreparedProblem) -> bool:
    """Return whether the fit is a curve through a table. A classifier's is bounded, and several inputs have none."""
    sample = prepared.sample
    return sample.data.source is not None and sample.x.shape[1] == 1 and not prepared.loss.classifies


@np.errstate(all="ignore")
def overshoots(prepared: PreparedProblem, weights: Array) -> Mask:
    """Return for each row of weights whether its curve strays too far. Those that stray least never count."""
    sample = prepared.sample
    least_x, greatest_x = sample.x_span
    train_x, train_y = sample.x[sample.train, 0], prepared.y[sample.train]
    left, right = train_x.min(), train_x.max()
    low, high = train_y.min(), train_y.max()
    if left == right or low == high:
        return np.zeros(len(weights), bool)
    x = np.union1d(left + (right - left) * _PLACES, least_x + (greatest_x - least_x) * _PLACES)
    extrapolated = np.maximum(x - right, left - x).clip(min=0) / (right - left)
    curves = weights @ prepared.basis.features(x[:, None]).T
    room = _STEEPEST * extrapolated * (high - low)
    outside = np.maximum((curves - room).max(axis=1) - high, low - (curves + room).min(axis=1))
    worst = np.nan_to_num(outside / (high - low), nan=np.inf)
    return worst > max(_ALLOWED, worst.min())
