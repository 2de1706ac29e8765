"""The global minimum of ‖Av − b‖² + Σ strength_q·|v_q|^p for p < 1, by a log-barrier method on every orthant face.

A face fixes which weights are zero, and the signs of the others. On it the Hessian is 2H, with H = AᵀA − diag(d(v)) and
d convex. So the set where H is positive definite is convex, the objective is convex there, and every local minimum
lies in it. Each face thus has at most one, which Newton's method finds behind the barrier −log det H.
"""

from collections.abc import Iterable
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from regviz.model.arrays import Array, Indices, Mask
from regviz.model.solvers.root_finding import power_proximal

_BARRIERS = 1e-2, 1e-4, 1e-7, 1e-11, 0.0  # the barrier's weight in each stage; b has length 1
_STEPS_A_STAGE = 14
_DUALITY_GAP = 12  # in barriers; the gap is at most one for each weight, so this is ample
_STEP_LENGTHS = np.array([1, 0.9, 0.6, 0.3, 0.1, 0.03, 0.01, 1e-3, 1e-4, 1e-6, 0])[:, None]
_ROUNDING = 1e-15  # of the objective, and of a pivot beside its diagonal entry
_LEAST_GAIN = 1e-17  # a step that gains less cannot change the objective
_BOUND_ROUNDING = 1e-6  # of a lower bound, which loses digits where the columns are nearly dependent


class _Faces(NamedTuple):
    """A stack of problems ½‖Av − b‖² + Σ strengths·|v|^p, each on the face with its `signs`.

    A weight that is zero on its face has a stand-in, so that all faces are alike: it stays at 1, with no column and no
    strength, and has 1 on the diagonal of `gram`.
    """

    problem: Indices  # which of the caller's it belongs to
    A: Array
    b: Array
    gram: Array
    strengths: Array
    signs: Array
    is_used: Mask
    start: Array
    lower_bound: Array  # on the objective, if the global minimum is on this face

    def only(self, rows: Indices | Mask) -> "_Faces":
        arrays: Iterable[Any] = self
        return _Faces(*(each[rows] for each in arrays))


@np.errstate(all="ignore")
def least_penalized(A: Array, b: Array, strengths: Array, p: float, supports: list[list[int]]) -> Array:
    """Return v, as problems × size like `strengths`. There is one `A` and one `b`, or one for each.

    A has unit columns, and `supports` lists its independent sets of them.
    """
    (count, size), halves = strengths.shape, strengths / 2
    b = np.broadcast_to(b, (count, b.shape[-1]))
    singles = np.eye(size)[:, None] * power_proximal(_times(A.mT, b), halves, p)
    candidates = [np.zeros((1, count, size)), singles]
    if larger := [support for support in supports if len(support) > 1]:
        stacks, fits = zip(*(_faces_of(support, A, b, halves, p) for support in larger), strict=True)
        to_beat = _objectives(A, b, halves, p, np.concatenate([*candidates, fits])).min(axis=0)
        faces = _Faces(*map(np.concatenate, zip(*stacks, strict=True)))
        is_hopeful = ~(faces.lower_bound > to_beat[faces.problem] + _BOUND_ROUNDING)
        minima = np.zeros(faces.signs.shape)
        minima[is_hopeful] = _minima_on_faces(faces.only(is_hopeful), p, to_beat)
        candidates.append(minima.reshape(-1, count, size))
    found = np.concatenate(candidates)
    return found[_objectives(A, b, halves, p, found).argmin(axis=0), np.arange(count)]


def _times(matrices: Array, rows: Array) -> Array:
    return np.vecdot(matrices, rows[..., None, :])


def _objectives(A: Array, b: Array, strengths: Array, p: float, v: Array) -> Array:
    """Return ½‖Av − b‖² + Σ strengths·|v|^p for each row of v, or ∞ where v is no number."""
    residuals = _times(A, v) - b
    totals = np.vecdot(residuals, residuals) / 2 + np.sum(np.where(v == 0, 0.0, strengths * np.abs(v) ** p), axis=-1)
    return np.where(np.isnan(totals), np.inf, totals)


def _faces_of(support: list[int], A: Array, b: Array, strengths: Array, p: float) -> tuple[_Faces, Array]:
    """Return each problem's face for every choice of signs on this support, and least squares on it."""
    count, size = strengths.shape
    is_used = np.isin(np.arange(size), support)
    left, values, right = np.linalg.svd(A[..., support], full_matrices=False)
    projections, used = _times(left.mT, b), strengths[:, support]
    fit = _times(right.mT, projections / values)
    feasible = (4 * used * p * (1 - p) / values[..., -1:] ** 2) ** (1 / (2 - p))  # sizes at which H is definite
    choices = np.array(list(product((1.0, -1.0), repeat=len(support))))[:, None]

    # No weight of a global minimum is smaller than this, or else 0 would be better for it.
    least_sizes = (2 * used * (1 - p)) ** (1 / (2 - p))
    residuals, variances = b - _times(left, projections), np.sum((right / values[..., None]) ** 2, axis=-2)
    rises = ((least_sizes - choices * fit).clip(min=0) ** 2 / variances).max(axis=-1)  # of the error, to reach them
    lower_bounds = (np.vecdot(residuals, residuals) + rises) / 2 + np.vecdot(used, least_sizes**p)

    problem = np.tile(np.arange(count), len(choices))
    starts, whole_fit = np.ones((len(problem), size)), np.zeros((count, size))
    starts[:, support] = (choices * np.maximum(feasible, np.abs(fit))).reshape(len(problem), -1)
    whole_fit[:, support] = fit
    columns = np.broadcast_to(A * is_used, (count, *A.shape[-2:]))
    faces = _Faces(
        problem=problem,
        A=columns[problem],
        b=b[problem],
        gram=(columns.mT @ columns + np.diag(~is_used))[problem],
        strengths=np.where(is_used, strengths, 0.0)[problem],
        signs=np.sign(starts),
        is_used=np.tile(is_used, (len(problem), 1)),
        start=starts,
        lower_bound=lower_bounds.ravel(),
    )
    return faces, whole_fit


def _minima_on_faces(faces: _Faces, p: float, to_beat: Array) -> Array:
    """Return the minimum on each face. One is given up once it cannot beat its problem's `to_beat`, or another face."""
    v, to_beat = faces.start.copy(), to_beat.copy()
    is_hopeful = np.ones(len(v), dtype=bool)
    for barrier in _BARRIERS:
        rows = np.flatnonzero(is_hopeful & np.isfinite(v).all(axis=1) & v.all(axis=1))
        for _ in range(_STEPS_A_STAGE):
            if not len(rows):
                break
            open_faces = faces.only(rows)
            step = _newton_step(open_faces, v[rows], p, barrier)
            v[rows], gains = _line_search(open_faces, v[rows], step, p, barrier)
            rows = rows[gains > max(barrier / 4, _LEAST_GAIN)]
        objectives = _objectives(faces.A, faces.b, faces.strengths, p, v)
        np.minimum.at(to_beat, faces.problem, objectives)
        is_beaten = objectives - _DUALITY_GAP * barrier > to_beat[faces.problem]
        is_beaten[rows] = False  # the bound holds only once the steps have converged
        is_hopeful &= ~is_beaten
    return np.where(faces.is_used, v, 0.0)


def _newton_step(faces: _Faces, v: Array, p: float, barrier: float) -> Array:
    """Return Newton's step for the objective less barrier·log det H, as problems × size."""
    identity, costs = np.eye(v.shape[1]), faces.strengths * np.abs(v) ** p
    concavities = p * (1 - p) * costs / v / v  # d(v)
    falls = (2 - p) * concavities / v  # −d′(v)
    hessian = faces.gram - concavities[..., None] * identity
    inverse = _inverses(hessian)
    diagonal = np.diagonal(inverse, axis1=1, axis2=2)
    gradient = p * costs / v - _times(faces.A.mT, faces.b - _times(faces.A, v)) - barrier * diagonal * falls
    barrier_hessian = inverse * inverse * falls[..., None] * falls[:, None]
    barrier_hessian += (diagonal * (3 - p) * falls / v)[..., None] * identity
    return -_times(_inverses(hessian + barrier * barrier_hessian), gradient)


def _inverses(matrices: Array) -> Array:
    """Return the inverses of a stack of small positive definite matrices, by Gauss–Jordan elimination.

    A direction whose pivot is lost in rounding is left out, as in a pseudo-inverse.
    """
    swept = matrices.copy()
    for k in range(swept.shape[-1]):
        column, pivots = swept[:, k].copy(), swept[:, k, k]
        reciprocals = np.where(pivots > _ROUNDING * matrices[:, k, k], 1 / pivots, 0.0)
        shares = column * reciprocals[:, None]
        swept -= column[..., None] * shares[:, None]
        swept[:, k] = swept[..., k] = shares
        swept[:, k, k] = -reciprocals
    return -swept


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
