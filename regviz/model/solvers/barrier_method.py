"""The global minimum of ‖Av − b‖² + Σ strength_q·|v_q|^p for p < 1, by a log-barrier method on every orthant face.

A face fixes which weights are zero, and the signs of the others. On it the Hessian is 2H, with H = AᵀA − diag(d(v)) and
d convex. So the set where H is positive definite is convex, the objective is convex there, and every local minimum
lies in it. Each face thus has at most one, which Newton's method finds behind the barrier −log det H.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from regviz.model.arrays import HUGE, Array
from regviz.model.solvers.root_finding import power_proximal

_BARRIERS = 1e-2, 1e-4, 1e-7, 1e-11, 0.0  # the barrier's weight in each stage; b has length 1
_STEPS_A_STAGE = 14
_DUALITY_GAP = 12  # in barriers; the gap is at most one for each weight, so this is ample
_STEP_LENGTHS = np.array([1, 0.9, 0.6, 0.3, 0.1, 0.03, 0.01, 1e-3, 1e-4, 1e-6, 0])[:, None]
_ROUNDING = 1e-15  # of the objective, and of an eigenvalue beside the largest
_LEAST_GAIN = 1e-17  # a step that gains less cannot change the objective
_JITTER = 1e-16  # keeps the diagonal of a Hessian from being 0


class _Faces(NamedTuple):
    """A stack of problems ½‖Av − b‖² + Σ strengths·|v|^p, each on the face with its `signs`."""

    A: Array
    b: Array
    gram: Array
    strengths: Array
    signs: Array


@np.errstate(all="ignore")
def least_penalized(A: Array, b: Array, strengths: Array, p: float, supports: list[list[int]]) -> Array:
    """Return v, as problems × size like `strengths`. There is one `A` and one `b`, or one for each.

    A has unit columns, and `supports` lists its independent sets of them.
    """
    count = len(strengths)
    A, b = np.broadcast_to(A, (count, *A.shape[-2:])), np.broadcast_to(b, (count, b.shape[-1]))
    best, least = np.zeros(strengths.shape), np.vecdot(b, b) / 2
    for support in supports:
        columns, halves = A[..., support], strengths[:, support] / 2
        if len(support) == 1:
            found = power_proximal(_times(columns.mT, b)[None], halves, p)
        else:
            found = _minima_on_faces(columns, b, halves, p, least)
        for v, objectives in zip(found, _objectives(columns, b, halves, p, found), strict=True):
            is_better = objectives < least
            best[is_better], least[is_better] = 0.0, objectives[is_better]
            best[np.ix_(is_better, support)] = v[is_better]
    return best


def _times(matrices: Array, rows: Array) -> Array:
    return np.vecdot(matrices, rows[..., None, :])


def _objectives(A: Array, b: Array, strengths: Array, p: float, v: Array) -> Array:
    """Return ½‖Av − b‖² + Σ strengths·|v|^p for each row of v, or ∞ where v is no number."""
    residuals = _times(A, v) - b
    totals = np.vecdot(residuals, residuals) / 2 + np.sum(np.where(v == 0, 0.0, strengths * np.abs(v) ** p), axis=-1)
    return np.where(np.isnan(totals), np.inf, totals)


def _minima_on_faces(A: Array, b: Array, strengths: Array, p: float, to_beat: Array) -> Array:
    """Return the minimum for every choice of signs, as choices × problems × size.

    A face is given up once it cannot beat `to_beat`, or another face.
    """
    choices, count = np.array(list(product((1.0, -1.0), repeat=A.shape[-1]))), len(strengths)
    left, values, right = np.linalg.svd(A, full_matrices=False)
    least_squares = _times(right.mT, _times(left.mT, b) / values)
    feasible = (4 * strengths * p * (1 - p) / values[:, -1:] ** 2) ** (1 / (2 - p))  # sizes at which H is definite
    sizes = np.maximum(feasible, np.abs(least_squares))
    A, b, strengths, sizes = (np.concatenate([each] * len(choices)) for each in (A, b, strengths, sizes))
    faces = _Faces(A, b, A.mT @ A, strengths, choices.repeat(count, axis=0))
    v = faces.signs * sizes
    is_hopeful = np.ones(len(v), dtype=bool)
    for barrier in _BARRIERS:
        rows = np.flatnonzero(is_hopeful & np.isfinite(v).all(axis=1) & v.all(axis=1))
        for _ in range(_STEPS_A_STAGE):
            if not len(rows):
                break
            open_faces = _Faces(*(each[rows] for each in faces))
            step = _newton_step(open_faces, v[rows], p, barrier)
            v[rows], gains = _line_search(open_faces, v[rows], step, p, barrier)
            rows = rows[gains > max(barrier / 4, _LEAST_GAIN)]
        objectives = _objectives(A, b, strengths, p, v).reshape(len(choices), count)
        is_beaten = (objectives - _DUALITY_GAP * barrier > np.minimum(to_beat, objectives.min(axis=0))).ravel()
        is_beaten[rows] = False  # the bound holds only once the steps have converged
        is_hopeful &= ~is_beaten
    return v.reshape(len(choices), count, -1)


def _newton_step(faces: _Faces, v: Array, p: float, barrier: float) -> Array:
    """Return Newton's step for the objective less barrier·log det H, as problems × size."""
    identity, costs = np.eye(v.shape[1]), faces.strengths * np.abs(v) ** p
    concavities = p * (1 - p) * costs / v / v  # d(v)
    falls = (2 - p) * concavities / v  # −d′(v)
    hessian = faces.gram - concavities[..., None] * identity
    inverse = np.linalg.pinv(np.nan_to_num(hessian), rcond=_ROUNDING, hermitian=True)
    diagonal = np.diagonal(inverse, axis1=1, axis2=2)
    gradient = p * costs / v - _times(faces.A.mT, faces.b - _times(faces.A, v)) - barrier * diagonal * falls
    barrier_hessian = inverse * inverse * falls[..., None] * falls[:, None]
    barrier_hessian += (diagonal * (3 - p) * falls / v)[..., None] * identity
    system = np.nan_to_num(hessian + barrier * barrier_hessian, posinf=HUGE) + _JITTER * identity
    scales = 1 / np.sqrt(np.abs(np.diagonal(system, axis1=1, axis2=2)))
    balanced = np.linalg.pinv(system * scales[..., None] * scales[:, None], rcond=_ROUNDING, hermitian=True)
    return -scales * (balanced @ np.nan_to_num(scales * gradient)[..., None])[..., 0]


def _line_search(faces: _Faces, v: Array, step: Array, p: float, barrier: float) -> tuple[Array, Array]:
    """Return v after the best of `_STEP_LENGTHS`, and how much each problem has gained."""
    tried = v + _STEP_LENGTHS[..., None] * step
    shifts, residuals = _times(faces.A, step), faces.b - _times(faces.A, v)
    powers = (tried * faces.signs) ** p  # NaN off the face
    changes = _STEP_LENGTHS * (_STEP_LENGTHS * np.vecdot(shifts, shifts) / 2 - np.vecdot(residuals, shifts))
    changes += np.vecdot(powers - np.abs(v) ** p, faces.strengths)
    changes -= barrier * _log_determinant(faces.gram, faces.strengths * p * (1 - p) * powers / tried / tried)
    changes = np.nan_to_num(changes - changes[-1], nan=np.inf)
    changes[-1] = 0.0
    best = np.where(changes[0] <= changes.min(axis=0) + _ROUNDING, 0, changes.argmin(axis=0))
    is_moved = best < len(_STEP_LENGTHS) - 1
    return np.where(is_moved[:, None], tried[best, np.arange(len(v))], v), -changes.min(axis=0)


def _log_determinant(gram: Array, concavities: Array) -> Array:
    """Return log det(gram − diag(concavities)) by Gaussian elimination, or NaN unless that is positive definite."""
    size = gram.shape[-1]
    entries = [[gram[:, i, j] - (concavities[..., i] if i == j else 0) for j in range(size)] for i in range(size)]
    total = np.zeros(concavities.shape[:-1])
    for k in range(size):
        total = total + np.log(entries[k][k])
        for i, j in product(range(k + 1, size), repeat=2):
            entries[i][j] = entries[i][j] - entries[i][k] * entries[k][j] / entries[k][k]
    return total
