"""L1's path from one update of AᵀA a knot, where `homotopy` takes a QR factorisation a knot.

Each weight has a given and an outcome: its pull and its value if it is active, and the reverse if it is zero. A tableau
turns the givens into the outcomes. Rounding builds up in it, so the result is checked against A itself.
"""

import math

import numpy as np
from scipy.linalg import blas

from regviz.model.arrays import Array
from regviz.model.penalties.homotopy import Walk
from regviz.model.solvers.linalg import column_norms

_LEAST_PIVOT = 1e-7  # the share of a joining column's squared length that the active ones must leave
_TOLERANCE = 1e-8  # of a pull, relative to μ
_CLEAR = 1e-9  # a smaller weight, or gap between knots, may be rounding; `b` is about 1 long


@np.errstate(all="ignore")
def quick_walk(system: Array, rank: int, stop: float, most: float) -> Walk | None:
    """As `homotopy.walk`, but None at a tie or where digits are lost."""
    A, b, size = system[:, :-1], system[:, -1], system.shape[1] - 1
    tableau = np.asfortranarray(A.T @ system)
    tableau[:, :size] *= -1
    least_pivots, by_given, ends = _LEAST_PIVOT * tableau.diagonal(), tableau[:, :size], tableau[:, size]
    signs, is_zero, count = np.zeros(size), np.ones(size), 0
    mus, points, slopes = [], [], []
    for _ in range(10 * size):
        rates = by_given.dot(signs)  # the outcomes are ends + μ·rates
        events = ends / (np.copysign(is_zero, ends) - rates)
        events[ends * signs > 0 if count < rank else ends * signs >= 0] = 0.0
        index = events.argmax()
        mus.append(mu := max(float(events[index]), stop))
        slopes.append(slope := np.where(signs, rates, 0.0))
        points.append(point := np.where(signs, ends, 0.0) + mu * slope)
        if mu > stop:
            point[index] = 0.0
        if mu == stop or (most < math.inf and np.abs(point).sum() > most):
            return _checked(A, b, np.array(mus), np.array(points), np.array(slopes))
        pivot = tableau[index, index]
        if signs[index]:
            signs[index], is_zero[index], count = 0.0, 1.0, count - 1
        elif pivot < least_pivots[index]:  # both are negative
            signs[index], is_zero[index], count = 1.0 if ends[index] > 0 else -1.0, 0.0, count + 1
        else:
            break
        column, row = tableau[:, index] / pivot, tableau[index].copy()
        blas.dger(-1.0, column, row, 1, 1, tableau, 0, 0, 1)  # in place
        tableau[:, index], tableau[index] = column, row / -pivot
        tableau[index, index] = 1 / pivot
    return None


def _checked(A: Array, b: Array, mus: Array, points: Array, slopes: Array) -> Walk | None:
    """The pulls are linear between knots, so the optimality conditions at the knots settle them everywhere.

    `slopes` is dv/dμ above each knot.
    """
    if len(mus) < 2:
        return None
    misses, bounds = b - points @ A.T, mus[:, None]
    pulls, slack = misses @ A, _TOLERANCE * np.maximum(bounds, mus[-2])
    signs = np.sign(points[1:] + points[:-1])
    is_held = [np.abs(pulls[end] - bounds[end] * signs) <= slack[end] for end in (slice(1, None), slice(-1))]
    is_loose = np.abs(pulls[1:] + pulls[:-1]) < bounds[1:] + bounds[:-1] - 4 * slack[:-1]
    is_optimal = (np.abs(pulls) <= bounds + slack).all() and (points[1:] * points[:-1] >= 0).all()
    is_optimal = is_optimal and np.where(signs, is_held[0] & is_held[1], is_loose).all()
    is_clear = (np.abs(points) * column_norms(A) > _CLEAR) | (points == 0)
    if not (is_optimal and is_clear.all() and (mus[1:] < mus[:-1] * (1 - _CLEAR)).all()):
        return None
    drifts = slopes[1:] @ A.T
    residuals = column_norms((misses[1:] + bounds[1:] * drifts).T)
    return Walk(mus.tolist(), list(points), residuals.tolist(), column_norms(drifts.T).tolist(), [True] * len(drifts))
