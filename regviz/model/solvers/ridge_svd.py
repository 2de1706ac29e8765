"""Minimise ‖Av − b‖² + λ‖v‖² at any λ, from one singular value decomposition A = U·diag(s)·Vᵀ.

In V's coordinates the solution is Uᵀb/(s + λ/s). It is written so, and never with s², which could overflow.
"""

import math

import numpy as np

from regviz.model.arrays import Array
from regviz.model.solvers.linalg import Svd

_ON_THE_SPHERE = 1e-15  # a length within this share of the radius has reached it
_MOST_STEPS = 500  # a few are usual, but singular values can spread over hundreds of decades
_HIGH_LEVERAGE = 1e-3  # a smaller 1 − h_ii has lost digits to the subtraction, and is found by projection instead
_INTERPOLATED = 1e-26  # a smaller 1 − h_ii is the square of a rounding error
_NO_LEVERAGE = 1e-20  # so is a smaller h_ii


def multiplier_for(values: Array, projections: Array, radius: float) -> float:
    """Return the λ at which ‖v‖ = radius, or 0 if least squares lies within it. `projections` is Uᵀb.

    This is Newton's method on the secular equation 1/‖v(λ)‖ = 1/radius, as for a trust region. The left side is
    concave, so the steps rise to the root and never pass it. Plain floats overflow without a warning.
    """
    lam, modes = 0.0, list(zip(values.tolist(), projections.tolist(), strict=True))
    for _ in range(_MOST_STEPS):
        coordinates = [projection / (s + lam / s) for s, projection in modes]
        length = math.hypot(*coordinates)
        if length <= radius * (1 + _ON_THE_SPHERE):
            break
        if radius == 0:
            return math.inf
        pairs = zip(coordinates, modes, strict=True)
        slope = sum((value / length) ** 2 / s / (s + lam / s) for value, (s, _) in pairs)
        step = (length / radius - 1) / slope if slope else math.inf
        if not lam + step > lam:
            break
        lam += step
    return lam


def leave_one_out(svd: Svd, b: Array, free_span: Array, lambdas: Array) -> Array:
    """Return each row's residual when it is left out, as rows × λ: r_i/(1 − h_ii), or its limit at λ = 0.

    `free_span` holds orthonormal columns for the unpenalized weights, which have been projected out of A and b.
    Both r_i and 1 − h_ii are built from what the fit misses, so neither is a difference of nearly equal numbers.
    """
    left, s = svd.left, svd.values
    span = np.hstack([free_span, left])
    spare, residuals = 1 - np.einsum("ij,ij->i", span, span), b - left @ (left.T @ b)  # of least squares
    high = np.flatnonzero(spare < _HIGH_LEVERAGE)
    indicators = np.zeros((len(b), len(high)))
    indicators[high, np.arange(len(high))] = 1
    for _ in range(2):  # the second pass removes the first one's rounding
        indicators -= span @ (span.T @ indicators)
    spare[high], residuals[high] = np.einsum("ij,ij->j", indicators, indicators), b @ indicators

    is_interpolated = spare < _INTERPOLATED  # least squares passes through these rows whatever their y
    with np.errstate(over="ignore", divide="ignore", invalid="ignore"):
        lost = 1 / (1 + s[:, None] * (s[:, None] / lambdas))  # the share of each direction that ridge takes away
        fitted, leverages = left * (left.T @ b), left * left  # rows × directions
        left_out = (residuals[:, None] + fitted @ lost) / (spare[:, None] + leverages @ lost)
        if is_interpolated.any() and len(s):
            relative = np.where(lambdas == 0, (s[-1] / s[:, None]) ** 2, lost)
            left_out[is_interpolated] = (fitted[is_interpolated] @ relative) / (leverages[is_interpolated] @ relative)
    left_out[is_interpolated & (leverages.sum(axis=1) < _NO_LEVERAGE)] = np.nan  # free weights alone fit these rows
    return left_out
