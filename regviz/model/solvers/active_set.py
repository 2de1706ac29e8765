"""Minimise ‖Aw − b‖² + λ·Σγ_q·(r·|w_q| + (1 − r)·w_q²) at one λ > 0, by an active-set method with QR.

The elastic net is a lasso with one extra row for each weight. From a warm start's signs, one weight at a time leaves
or joins the active set until the KKT conditions hold. If that takes too long, the homotopy finds the signs.
"""

import math
from collections.abc import Iterable

import numpy as np

from regviz.model.arrays import Array
from regviz.model.solvers.lasso_homotopy import Segment, lasso_knots
from regviz.model.solvers.linalg import SAME_VALUE, binary_unit, column_norms
from regviz.model.solvers.root_finding import soft_threshold
from regviz.model.solvers.updated_qr import UpdatedQR

_LEAST_EXCHANGES = 6  # for the first guess; later guesses may take half as many as there are weights
_OVERWHELMING = 1e3  # extra rows that are this much longer than A would drown it in rounding
_CONTRACTIONS = 4  # each then gains six digits


@np.errstate(over="ignore", invalid="ignore")
def elastic_net(A: Array, b: Array, gamma: Array, l1_share: float, lam: float, starts: Iterable[Array]) -> Array:
    """Return the weights. `starts` yields guesses at them, and is read only as far as needed.

    The last step is always a solve with the right signs, so the digits do not depend on the guesses.
    """
    (rows, size), ridge = A.shape, math.sqrt(lam * (1 - l1_share))
    if ridge > _OVERWHELMING * float(column_norms(column_norms(A) / np.sqrt(gamma))):
        return _by_fixed_point(A, b, gamma, l1_share, lam)
    unit = binary_unit(float(column_norms(b)))
    system = np.zeros((rows + size, size + 1))
    system[:rows, :-1], system[:rows, -1] = A / gamma, b / unit
    np.fill_diagonal(system[rows:], ridge / np.sqrt(gamma))
    mu = lam * l1_share / 2 / unit

    exchanges = _LEAST_EXCHANGES
    for start in starts:
        if (v := _from_signs_of(start, system, mu, exchanges)) is not None:
            return v * unit / gamma
        exchanges = max(_LEAST_EXCHANGES, size // 2)
    norms = column_norms(system)
    end = lasso_knots(system, norms[:-1], float(norms[-1]), size, least_mu=mu).points[-1]
    v = _from_signs_of(end, system, mu, _LEAST_EXCHANGES)
    return (end if v is None else v) * unit / gamma


def _from_signs_of(start: Array, system: Array, mu: float, exchanges: int) -> Array | None:
    """Return the lasso's solution for `system` = [A b], or None unless so many exchanges make it clearly optimal."""
    signs = {index: math.copysign(1.0, value) for index, value in enumerate(start.tolist()) if abs(value) > 0}
    for _ in range(exchanges):
        signs = dict(sorted(signs.items()))
        segment = Segment(UpdatedQR(system, list(signs)).rotated, signs)
        v = segment.point(mu)
        correlations = segment.offsets + mu * segment.slopes
        sizes = v[segment.active] * segment.signs
        if sizes.min(initial=math.inf) <= SAME_VALUE * sizes.max(initial=0.0):
            del signs[segment.active[int(sizes.argmin())]]
        elif np.abs(correlations).max(initial=0.0) > mu * (1 + SAME_VALUE):
            position = int(np.abs(correlations).argmax())
            signs[segment.inactive[position]] = float(np.sign(correlations[position]))
        else:
            return v
    return None


def _by_fixed_point(A: Array, b: Array, gamma: Array, l1_share: float, lam: float) -> Array:
    """Return the weights at a huge λ, where iterating the KKT conditions is a strong contraction."""
    w = np.zeros(A.shape[1])
    for _ in range(_CONTRACTIONS):
        correlations = 2 * ((b - A @ w) @ A) / lam / gamma
        w = soft_threshold(correlations, l1_share) / (2 * (1 - l1_share))
    return w
