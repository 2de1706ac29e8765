"""The global minimum of ‖Av − b‖² + Σ prices·|v|^p for p < 1, by trying every face.

A face fixes which weights are zero, and the signs of the others. On it the Hessian is 2H, with H = AᵀA − diag(d(v)) and
d convex. So the set where H is positive definite is convex, the objective is convex there, and every local minimum
lies in it. Each face thus has at most one, which Newton's method finds behind the barrier −log det H.
"""

from itertools import product

import numpy as np

from regviz.model.arrays import Array
from regviz.model.penalties.lp.proximal import power_proximal

_BARRIERS = 1e-2, 1e-4, 1e-7, 1e-11, 0.0
_GAP = 12  # in barriers: a face's least is at most one for each weight below the barrier's point, and this is ample
_LENGTHS = np.array([1, 0.9, 0.6, 0.3, 0.1, 0.03, 0.01, 1e-3, 1e-4, 1e-6, 0])[:, None, None]


@np.errstate(all="ignore")
def least_penalized(A: Array, b: Array, prices: Array, p: float, supports: list[list[int]]) -> Array:
    """One row of v for each row of `prices`. A has unit columns, and those of each support are independent.

    There is one `A` and one `b`, or one for each.
    """
    A, b = np.broadcast_to(A, (len(prices), *A.shape[-2:])), np.broadcast_to(b, (len(prices), b.shape[-1]))
    best, least = np.zeros(prices.shape), np.vecdot(b, b) / 2
    for support in supports:
        columns, halves = A[..., support], prices[:, support] / 2
        if len(support) == 1:
            found = power_proximal(_times(columns.mT, b)[None], halves, p)
        else:
            found = _on_faces(columns, b, halves, p, least)
        for v, totals in zip(found, _totals(columns, b, halves, p, found), strict=True):
            is_better = totals < least
            best[is_better], least[is_better] = 0.0, totals[is_better]
            best[np.ix_(is_better, support)] = v[is_better]
    return best


def _times(matrices: Array, rows: Array) -> Array:
    return np.vecdot(matrices, rows[..., None, :])


def _totals(A: Array, b: Array, prices: Array, p: float, v: Array) -> Array:
    """½‖Av − b‖² + Σ prices·|v|^p, or ∞ where v is no number."""
    misses = _times(A, v) - b
    totals = np.vecdot(misses, misses) / 2 + np.sum(np.where(v == 0, 0.0, prices * np.abs(v) ** p), axis=-1)
    return np.where(np.isnan(totals), np.inf, totals)


def _log_determinant(gram: Array, drops: Array) -> Array:
    """Of gram − diag(drops), for each row of `drops`. NaN unless that is positive definite."""
    size = gram.shape[-1]
    entries = [[gram[:, i, j] - (drops[..., i] if i == j else 0) for j in range(size)] for i in range(size)]
    total = np.zeros(drops.shape[:-1])
    for k in range(size):
        total = total + np.log(entries[k][k])
        for i, j in product(range(k + 1, size), repeat=2):
            entries[i][j] = entries[i][j] - entries[i][k] * entries[k][j] / entries[k][k]
    return total


def _on_faces(A: Array, b: Array, prices: Array, p: float, to_beat: Array) -> Array:
    """For each choice of signs and each row of prices, the v of least `_totals` where that is convex.

    A face is given up once it cannot beat `to_beat`, or another face.
    """
    faces, count = np.array(list(product((1.0, -1.0), repeat=A.shape[-1]))), len(prices)
    left, values, right = np.linalg.svd(A, full_matrices=False)
    fitted, bend = _times(right.mT, _times(left.mT, b) / values), prices * p * (1 - p)
    sizes = np.maximum((4 * bend / values[:, -1:] ** 2) ** (1 / (2 - p)), np.abs(fitted))
    A, b, prices, bend, sizes = (np.concatenate([each] * len(faces)) for each in (A, b, prices, bend, sizes))
    signs, grams, identity = faces.repeat(count, axis=0), A.mT @ A, np.eye(A.shape[-1])
    v = signs * sizes
    is_hopeful = np.ones(len(v), dtype=bool)
    for barrier in _BARRIERS:
        rows = np.flatnonzero(is_hopeful & np.isfinite(v).all(axis=1) & v.all(axis=1))
        for _ in range(14):
            if not len(rows):
                break
            u, price, columns, gram = v[rows], prices[rows], A[rows], grams[rows]
            powers, residuals = np.abs(u) ** p, b[rows] - _times(columns, u)
            drops = bend[rows] * powers / u / u
            hessian, rises = gram - drops[..., None] * identity, (2 - p) * drops / u
            inverse = np.linalg.pinv(np.nan_to_num(hessian), rcond=1e-15, hermitian=True)
            own = np.diagonal(inverse, axis1=1, axis2=2)
            gradient = price * p * powers / u - _times(columns.mT, residuals) - barrier * own * rises
            wall = (
                inverse * inverse * rises[..., None] * rises[:, None]
                + (own * (3 - p) * rises / u)[..., None] * identity
            )
            system = np.nan_to_num(hessian + barrier * wall, posinf=1e300) + 1e-16 * identity
            scales = 1 / np.sqrt(np.abs(np.diagonal(system, axis1=1, axis2=2)))
            balanced = np.linalg.pinv(system * scales[..., None] * scales[:, None], rcond=1e-15, hermitian=True)
            step = -scales * (balanced @ np.nan_to_num(scales * gradient)[..., None])[..., 0]

            tried, push, lengths = u + _LENGTHS * step, _times(columns, step), _LENGTHS[..., 0]
            raised = (tried * signs[rows]) ** p  # NaN off the face
            changes = lengths * (lengths * np.vecdot(push, push) / 2 - np.vecdot(residuals, push))
            changes = changes + np.vecdot(raised - powers, price)
            changes = changes - barrier * _log_determinant(gram, bend[rows] * raised / tried / tried)
            changes = np.nan_to_num(changes - changes[-1], nan=np.inf)
            changes[-1] = 0.0
            best = np.where(changes[0] <= changes.min(axis=0) + 1e-15, 0, changes.argmin(axis=0))
            v[rows] = np.where((best < len(lengths) - 1)[:, None], tried[best, np.arange(len(rows))], u)
            rows = rows[changes.min(axis=0) < -max(barrier / 4, 1e-17)]
        totals = _totals(A, b, prices, p, v).reshape(len(faces), count)
        is_beaten = (totals - _GAP * barrier > np.minimum(to_beat, totals.min(axis=0))).ravel()
        is_beaten[rows] = False  # the bound holds only once the steps have settled
        is_hopeful &= ~is_beaten
    return v.reshape(len(faces), count, -1)
