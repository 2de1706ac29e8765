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
_LENGTHS = np.array([1, 0.9, 0.6, 0.3, 0.1, 0.03, 0.01, 1e-3, 1e-4, 1e-6, 0])[:, None, None]


@np.errstate(all="ignore")
def least_penalized(A: Array, b: Array, prices: Array, p: float, supports: list[list[int]]) -> Array:
    """One row of v for each row of `prices`. A has unit columns, and those of each support are independent."""
    candidates = [np.zeros(prices.shape)]
    for support in supports:
        columns = A[:, support]
        if len(support) == 1:
            found = power_proximal(np.full((1, len(prices), 1), b @ columns), prices[:, support] / 2, p)
        else:
            signs = np.array(list(product((1.0, -1.0), repeat=len(support))))
            each_sign, each_price = signs.repeat(len(prices), axis=0), np.tile(prices[:, support], (len(signs), 1))
            found = _on_faces(columns, b, each_sign, each_price / 2, p).reshape(len(signs), len(prices), -1)
        for v in found:
            candidates.append(np.zeros(prices.shape))
            candidates[-1][:, support] = v
    every = np.nan_to_num(np.array(candidates))
    totals = np.sum((every @ A.T - b) ** 2, axis=-1) + np.sum(
        np.where(every == 0, 0.0, prices * np.abs(every) ** p), axis=-1
    )
    return every[np.argmin(np.nan_to_num(totals, nan=np.inf), axis=0), np.arange(len(prices))]


def _log_determinant(gram: Array, drops: Array) -> Array:
    """Of gram − diag(drops), for each row of `drops`. NaN unless that is positive definite."""
    size = len(gram)
    entries = [[gram[i, j] - drops[..., i] if i == j else gram[i, j] for j in range(size)] for i in range(size)]
    total = np.zeros(drops.shape[:-1])
    for k in range(size):
        total = total + np.log(entries[k][k])
        for i, j in product(range(k + 1, size), repeat=2):
            entries[i][j] = entries[i][j] - entries[i][k] * entries[k][j] / entries[k][k]
    return total


def _on_faces(A: Array, b: Array, signs: Array, prices: Array, p: float) -> Array:
    """For each row of signs and prices, the minimiser of ½‖Av − b‖² + Σ prices·|v|^p where that is convex."""
    gram, identity, bend = A.T @ A, np.eye(A.shape[1]), prices * p * (1 - p)
    least = float(np.linalg.svd(A, compute_uv=False)[-1]) ** 2
    v = signs * np.maximum((4 * bend / least) ** (1 / (2 - p)), np.abs(np.linalg.lstsq(A, b)[0]))
    for barrier in _BARRIERS:
        rows = np.flatnonzero(np.isfinite(v).all(axis=1) & v.all(axis=1))
        for _ in range(14):
            u, price = v[rows], prices[rows]
            powers, residuals = np.abs(u) ** p, b - u @ A.T
            drops = bend[rows] * powers / u / u
            hessian, rises = gram - drops[..., None] * identity, (2 - p) * drops / u
            inverse = np.linalg.pinv(np.nan_to_num(hessian), rcond=1e-15, hermitian=True)
            own = np.diagonal(inverse, axis1=1, axis2=2)
            gradient = price * p * powers / u - residuals @ A - barrier * own * rises
            wall = (
                inverse * inverse * rises[..., None] * rises[:, None]
                + (own * (3 - p) * rises / u)[..., None] * identity
            )
            system = np.nan_to_num(hessian + barrier * wall, posinf=1e300) + 1e-16 * identity
            scales = 1 / np.sqrt(np.abs(np.diagonal(system, axis1=1, axis2=2)))
            balanced = np.linalg.pinv(system * scales[..., None] * scales[:, None], rcond=1e-15, hermitian=True)
            step = -scales * (balanced @ np.nan_to_num(scales * gradient)[..., None])[..., 0]

            tried, push, lengths = u + _LENGTHS * step, step @ A.T, _LENGTHS[..., 0]
            raised = (tried * signs[rows]) ** p  # NaN off the face
            changes = lengths * (lengths * np.vecdot(push, push) / 2 - np.vecdot(residuals, push))
            changes = changes + np.vecdot(raised - powers, price)
            changes = changes - barrier * _log_determinant(gram, bend[rows] * raised / tried / tried)
            changes = np.nan_to_num(changes - changes[-1], nan=np.inf)
            changes[-1] = 0.0
            best = np.where(changes[0] <= changes.min(axis=0) + 1e-15, 0, changes.argmin(axis=0))
            v[rows] = np.where((best < len(lengths) - 1)[:, None], tried[best, np.arange(len(rows))], u)
            rows = rows[changes.min(axis=0) < -max(barrier / 4, 1e-17)]
            if not len(rows):
                break
    return v
