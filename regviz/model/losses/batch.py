"""Newton's method at many strengths at once. With few weights, a step costs far less than the calls that make it."""

import numpy as np

from regviz.model.arrays import Array, Mask
from regviz.model.losses.margin import MarginLoss

_STEPS = 30
_SETTLED = 1e-6  # the relative size of the last step
_SOUND = 1e7  # the greatest variance inflation of a Hessian that is trusted


@np.errstate(all="ignore")
def minimise_each(
    loss: MarginLoss, A: Array, offset: Array | float, start: Array, ridges: Array, prices: Array
) -> tuple[Array, Array, Array, Mask]:
    """`newton`'s objective for each row of `ridges` and `prices`: the weights, dw/d log λ, d_eff, and which settled.

    Each step keeps the signs, and a weight that would cross 0 stops there. Nothing makes a step go down, so a row may
    not settle. One that does has met the optimality conditions, and the others are left to `Newton`.
    """
    size, identity = A.shape[1], np.eye(A.shape[1])
    products = (A[:, :, None] * A[:, None]).reshape(len(A), -1)
    weights, d_eff = np.tile(start, (len(ridges), 1)), np.full(len(ridges), np.nan)
    rows, tangents = np.arange(len(ridges)), np.zeros(weights.shape)
    for _ in range(_STEPS):
        w, ridge, price = weights[rows], ridges[rows], prices[rows]
        margins = w @ A.T + offset
        pulls, bends = loss.derivatives(margins)
        descent = pulls @ A - ridge * w
        is_active = (w != 0) | (np.abs(descent) > price * (1 + 1e-11)) | (price == 0)
        charges = price * np.sign(np.where(w == 0, descent, w))
        hessians = (bends @ products).reshape(-1, size, size) + ridge[:, None] * identity
        hessians = np.where(is_active[:, None] & is_active[..., None], hessians, identity)
        try:
            inverses = np.linalg.inv(hessians)
        except np.linalg.LinAlgError:
            break
        steps = np.vecdot(inverses, ((descent - charges) * is_active)[:, None])
        is_crossing = (w + steps) * charges < 0
        weights[rows] = np.where(is_crossing, 0.0, w + steps)
        tangents[rows] = -np.vecdot(inverses, ((ridge * w + charges) * is_active)[:, None])
        variances, diagonals = inverses.diagonal(0, 1, 2), hessians.diagonal(0, 1, 2)
        is_sound = ((variances > 0) & (variances * diagonals < _SOUND)).all(axis=1)
        is_still = np.vecdot(steps * steps, diagonals) <= _SETTLED**2 * np.vecdot(w * w, diagonals)
        is_still &= (np.abs(steps @ A.T) < _SETTLED * (1 + np.abs(margins))).all(axis=1)
        is_settled = is_sound & is_still & ~is_crossing.any(axis=1)
        d_eff[rows[is_settled]] = np.vecdot(1 - ridge * variances, is_active)[is_settled].clip(min=0)
        rows = rows[is_sound & ~is_settled]
        if not len(rows):
            break
    return weights, tangents, d_eff, np.isfinite(d_eff)
