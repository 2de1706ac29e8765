"""Minimise ‖Av − b‖² + 2μ·max|v| at every μ, by the homotopy method.

Between knots the weights at the bound ±C move as one, and the others are free. So a segment is a lasso segment in
which only one merged column, A·signs, is penalized. At a knot a free weight reaches the bound, or one is released.
"""

import numpy as np

from regviz.model.arrays import Array
from regviz.model.solvers.lasso_homotopy import NO_EVENT, Event, Segment, most_events
from regviz.model.solvers.linalg import DEPENDENT, ROUNDING, SAME_VALUE, column_norms
from regviz.model.solvers.updated_qr import UpdatedQR

_PAST_THE_BOUND = 1e-12  # of C: a free weight that ends less far beyond the bound is on it, but for rounding


@np.errstate(all="ignore")
def max_norm_knots(A: Array, b: Array, norms: Array, rank: int, budget: float) -> tuple[Array, Array, bool]:
    """Return μ at each knot, v there as knots × size, and whether the path got to its end.

    It runs from the μ at which v leaves 0 down to μ = 0, or until max|v| exceeds the budget. b is about 1 long, and
    the rounding errors of A's columns are relative to `norms`.
    """
    size, correlations = A.shape[1], b @ A
    mu = float(np.abs(correlations).sum())
    if not mu > ROUNDING * float(norms.sum()):
        return np.zeros(1), np.zeros((1, size)), True
    mus, points = [mu], [np.zeros(size)]
    signs = np.where(correlations < 0, -1.0, 1.0) * (column_norms(A) > DEPENDENT * norms)  # 0 once a weight is free
    qr = UpdatedQR(np.column_stack([A, np.zeros(len(A)), b]), [])  # the spare column is for the weights at the bound
    free = qr.active
    for _ in range(most_events(size)):
        segment = Segment(qr.with_sum(size, signs), {**dict.fromkeys(free, 0.0), size: 1.0})
        events = _reaching(segment, free, mu)
        if len(free) + 1 < rank:
            events += _released(segment, signs, norms, mu)
        event = max(events, default=NO_EVENT)
        if event.mu < mu * (1 - SAME_VALUE):
            mu = event.mu
            merged = segment.point(mu)
            mus.append(mu)
            points.append(np.where(signs != 0, signs * merged[size], merged[:size]))
            if mu == 0 or merged[size] > budget:
                return np.array(mus), np.array(points), True
        signs[event.weight] = event.sign
        if event.sign:
            qr.remove(event.weight)
        else:
            qr.append(event.weight)
    return np.array(mus), np.array(points), False


def _reaching(segment: Segment, free: list[int], mu: float) -> list[Event]:
    """Return the events at which free weights meet the bound. The slack C − side·v of each is end − μ·rate."""
    events = []
    for side in (1.0, -1.0):
        ends = segment.ends[-1] - side * segment.ends[:-1]
        rates = segment.rates[-1] - side * segment.rates[:-1]
        for index, end, rate in zip(free, ends.tolist(), rates.tolist(), strict=True):
            if end < -_PAST_THE_BOUND * abs(segment.ends[-1]):
                events.append(Event(min(end / rate, mu) if rate < 0 else mu, index, side))
    return events


def _released(segment: Segment, signs: Array, norms: Array, mu: float) -> list[Event]:
    """Return the events at which the correlation of a weight at the bound, offset + μ·slope, turns inward."""
    events, lengths = [], column_norms(segment.unexplained).tolist()
    columns = zip(segment.inactive, segment.offsets.tolist(), segment.slopes.tolist(), lengths[:-1], strict=True)
    for index, offset, slope, length in columns:
        sign, noise = signs[index], ROUNDING * (norms[index] * lengths[-1] + length)
        if length > DEPENDENT * norms[index] and sign * offset < -noise:
            events.append(Event(min(-offset / slope, mu) if sign * slope > 0 else mu, index, 0.0))
    return events
