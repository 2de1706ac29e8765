"""Minimise ‖Av − b‖² + 2μ·‖v‖₁ at every μ, by the homotopy method (LARS with the lasso modification).

The solution is linear in μ between knots, and at each knot a weight joins or leaves the active set. The correlations
Aᵀ(b − Av) are ±μ for active weights, and within ±μ for the others. Each segment comes from a QR factorisation of the
active columns, so AᵀA is never formed.
"""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.linalg import blas

from regviz.model.arrays import Array
from regviz.model.solvers.linalg import DEPENDENT, ROUNDING, column_norms
from regviz.model.solvers.updated_qr import UpdatedQR

_SAME_KNOT = 1 - 1e-12  # events whose μ have a ratio above this differ only by rounding
_SMALL_WEIGHT = 1e-9  # a weight that moves the fit by a smaller share of b is compared with its own rounding error
_TIED = 1e-10  # a smaller gap between two slopes, or between a unit column and a span, is taken for rounding
_EVENTS_A_WEIGHT = 60  # real paths take a few, so a longer one is cycling


@dataclass
class Knots:
    """A path, from the largest μ down. The last three lists describe the segment below each knot."""

    mus: list[float] = field(default_factory=list)
    points: list[Array] = field(default_factory=list)  # v at each knot
    residuals: list[float] = field(default_factory=list)  # ‖Av − b‖ = hypot(residual, μ·residual_rate)
    residual_rates: list[float] = field(default_factory=list)
    unique: list[bool] = field(default_factory=list)
    finished: bool = True

    def reopened(self) -> tuple["Knots", dict[int, float]]:
        """Return the path without its last segment, and the signs of the active weights on that segment."""
        middle = (self.points[-2] + self.points[-1]).tolist()
        rest = Knots(self.mus[:-1], self.points[:-1], self.residuals[:-1], self.residual_rates[:-1], self.unique[:-1])
        return rest, {index: math.copysign(1.0, value) for index, value in enumerate(middle) if value}


class Event(NamedTuple):
    """A change of the active set."""

    mu: float
    weight: int
    sign: float  # that it joins with, or 0 if it leaves


NO_EVENT = Event(0.0, -1, 0.0)


class Segment:
    """The solution as a function of μ, while the active weights and their signs are fixed.

    Active weights are `ends` − μ·`rates`, and the other columns' correlations are `offsets` + μ·`slopes`.
    All come from one QR factorisation of the active columns.
    """

    def __init__(self, rotated: Array, signs: dict[int, float]) -> None:
        """`rotated` is Qᵀ[A b], and `signs` holds ±1 for each active weight, in the order of R's columns."""
        self.size = rotated.shape[1] - 1
        self.active = list(signs)
        self.inactive = [j for j in range(self.size) if j not in signs]
        self.signs = np.array(list(signs.values()))
        k = len(signs)
        self._lower, self._fitted = rotated[:k].take(self.active, axis=1).T, rotated[:k, -1].copy()  # Rᵀ and Qᵀb
        self.unexplained = rotated[k:].take([*self.inactive, -1], axis=1)  # what the active columns leave of the rest
        self.equiangular = self._solved(self.signs, is_transposed=True)  # the residual's rate of change, rotated
        self.ends = self._solved(self._fitted)
        self.rates = self._solved(self.equiangular)
        self.offsets = self.unexplained[:, -1].dot(self.unexplained[:, :-1])
        self.slopes = self.equiangular.dot(rotated[:k]).take(self.inactive)

    def _solved(self, side: Array, is_transposed: bool = False) -> Array:
        """Return R⁻¹·side, or R⁻ᵀ·side."""
        return blas.dtrsv(self._lower, side, lower=True, trans=not is_transposed) if len(side) else side

    def sensitivity(self, position: int) -> float:
        """Return how far an active weight can move when b moves by 1, which is the length of its row of R⁻¹."""
        return math.hypot(*self._solved(np.eye(1, len(self.active), position)[0], is_transposed=True).tolist())

    def point(self, mu: float) -> Array:
        """Return v at this μ, with exact zeros for the inactive weights."""
        v = np.zeros(self.size)
        v.put(self.active, self._solved(self._fitted - mu * self.equiangular))
        return v


def most_events(size: int) -> int:
    """Return the number of events after which a path of so many weights is given up."""
    return _EVENTS_A_WEIGHT * size + 10


@np.errstate(over="ignore", invalid="ignore")  # columns can differ wildly in size; callers check the result
def lasso_knots(
    system: Array,
    norms: Array,
    b_norm: float,
    rank: int,
    least_mu: float = 0.0,
    budget: float = math.inf,
    beginning: Knots | None = None,
) -> Knots:
    """Return the path from v = 0 down to `least_mu`, or to the first knot at which ‖v‖₁ exceeds the budget.

    `system` is [A b], and `rank` is A's. The rounding errors of its columns are relative to `norms` and `b_norm`.
    A known `beginning` of the path is taken up at its last segment.
    """
    path, signs = beginning.reopened() if beginning else (Knots(), {})
    sizes, mu = norms.tolist(), path.mus[-1] if path.mus else math.inf
    changed: list[int] = []  # the weights that joined or left at the newest knot
    qr, has_left = UpdatedQR(system, list(signs)), False
    for _ in range(most_events(len(sizes))):
        segment = Segment(qr.rotated, signs)
        lengths = column_norms(segment.unexplained).tolist()
        if has_left:  # the smaller active set is the better conditioned, so it gives the knot's weights
            path.points[-1] = segment.point(mu)
            path.points[-1][changed] = 0.0
        leaving, vanishing = _leaving(segment, mu, sizes, b_norm)
        joining, tied = _joining(segment, mu, sizes, b_norm, lengths)
        event = _next_event(leaving + joining if len(signs) < rank else leaving)
        if event.mu < mu * _SAME_KNOT:
            if path.mus:
                path.residuals.append(lengths[-1])
                path.residual_rates.append(math.hypot(*segment.equiangular.tolist()))
                path.unique.append(not tied or _is_unique(segment, tied, sizes))
            mu, changed, has_left = max(event.mu, least_mu), [], False
            path.mus.append(mu)
            path.points.append(segment.point(mu))
            if mu == 0:
                path.points[-1][vanishing] = 0.0
            if event.mu <= least_mu or np.abs(path.points[-1]).sum() > budget:
                return path
        changed.append(event.weight)
        if event.sign:
            signs[event.weight] = event.sign
            qr.append(event.weight)
        else:
            del signs[event.weight]
            qr.remove(event.weight)
            has_left = True
    path.finished = False
    return path


def _next_event(events: list[Event]) -> Event:
    """Return the event of greatest μ. Of several at one knot the lowest weight goes first, which cannot cycle."""
    if not events:
        return NO_EVENT
    mu = max(events).mu
    at_the_knot = (event for event in events if event.mu >= mu * _SAME_KNOT)
    first = min(at_the_knot, key=lambda event: event.weight, default=NO_EVENT)
    return Event(mu, first.weight, first.sign)


def _leaving(segment: Segment, mu: float, sizes: list[float], b_norm: float) -> tuple[list[Event], list[int]]:
    """Return the events at which active weights cross zero, and the weights that reach it exactly at μ = 0."""
    events, vanishing = [], []
    weights = zip(segment.active, segment.signs.tolist(), segment.ends.tolist(), segment.rates.tolist(), strict=True)
    for position, (index, sign, end, rate) in enumerate(weights):
        if abs(end) * sizes[index] < _SMALL_WEIGHT * b_norm:
            noise = ROUNDING * b_norm * segment.sensitivity(position)
            if abs(end) <= noise:
                vanishing.append(index)
                if -sign * mu * rate <= noise:  # zero all along the segment
                    events.append(Event(mu, index, 0.0))
                continue
        if sign * end < 0:
            events.append(Event(min(end / rate, mu) if sign * rate < 0 else mu, index, 0.0))
    return events, vanishing


def _joining(
    segment: Segment, mu: float, sizes: list[float], b_norm: float, lengths: list[float]
) -> tuple[list[Event], list[int]]:
    """Return the events at which correlations reach ±μ, and the positions in `inactive` of those that stay at ±μ."""
    events, tied = [], []
    columns = zip(segment.inactive, segment.offsets.tolist(), segment.slopes.tolist(), strict=True)
    for position, (index, offset, slope) in enumerate(columns):
        size, length = sizes[index], lengths[position]
        if length > DEPENDENT * size and abs(offset) > ROUNDING * (size * lengths[-1] + length * b_norm):
            sign = math.copysign(1.0, offset)
            room = 1 - sign * slope
            events.append(Event(min(abs(offset) / room, mu) if room > 0 else mu, index, sign))
        elif abs(abs(slope) - 1) < _TIED:
            tied.append(position)
    return events, tied


def _is_unique(segment: Segment, tied: list[int], sizes: list[float]) -> bool:
    """Return False if some mixture of the tied columns, each with its own sign, lies in the active ones' span."""
    scales = np.sign(segment.slopes[tied]) / [sizes[segment.inactive[position]] for position in tied]
    leftovers = segment.unexplained[:, tied] * scales
    if np.linalg.norm(leftovers, axis=0).min() < _TIED:
        return False
    if len(tied) == 1:
        return True
    from scipy.optimize import nnls

    distance = nnls(np.vstack([leftovers, np.ones(len(tied))]), np.r_[np.zeros(len(leftovers)), 1.0])[1]
    return bool(distance > _TIED)
