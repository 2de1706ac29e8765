"""Follow the minimiser of ‖Av − b‖² + 2μ·‖v‖₁ from v = 0 down to a given μ. It is linear between knots."""

import math
from dataclasses import dataclass, field

import numpy as np
from scipy.linalg import lapack

from regviz.model.arrays import EPS, Array
from regviz.model.solvers.linalg import DEPENDENT, column_norms, upper_mask

_ROUNDING = 16 * EPS
_SAME_KNOT = 1 - 1e-12


@dataclass
class Walk:
    """The knots, from the largest μ down. The last three lists describe the stretch below each knot."""

    mus: list[float] = field(default_factory=list)
    points: list[Array] = field(default_factory=list)
    residuals: list[float] = field(default_factory=list)  # ‖Av − b‖ = hypot(residual, μ·drift)
    drifts: list[float] = field(default_factory=list)
    unique: list[bool] = field(default_factory=list)
    finished: bool = True


class Stretch:
    """The solution while one set of weights, with fixed signs, is non-zero.

    One QR factorisation of [active columns, the others, b] gives every quantity from projected vectors.
    """

    def __init__(self, system: Array, upper: Array, signs: dict[int, float]) -> None:
        self.size = system.shape[1] - 1
        self.active = list(signs)
        self.inactive = [j for j in range(self.size) if j not in signs]
        self.signs = np.array(list(signs.values()))
        k = len(signs)
        factor = lapack.dgeqrf(system.take([*self.active, *self.inactive, self.size], axis=1))[0] * upper
        self._head, self._fitted, self.tail = factor[:k, :k], factor[:k, -1], factor[k:, k:]
        self.inverse = lapack.dtrtri(self._head)[0] if k else self._head
        self.pull = self.signs.dot(self.inverse)
        # Active weights are ends − μ·rates; the others' correlations are offsets + μ·slopes.
        self.ends, self.rates = self.inverse.dot(self._fitted), self.inverse.dot(self.pull)
        self.offsets = self.tail[:, -1].dot(self.tail[:, :-1])
        self.slopes = self.pull.dot(factor[:k, k:-1])

    def point(self, mu: float) -> Array:
        v = np.zeros(self.size)
        if self.active:
            v.put(self.active, lapack.dtrtrs(self._head, self._fitted - mu * self.pull)[0])
        return v


@np.errstate(over="ignore", invalid="ignore")  # columns of wildly different sizes; the result is checked
def walk(system: Array, norms: Array, b_norm: float, rank: int, stop: float = 0.0, most: float = math.inf) -> Walk:
    """`system` is [A b]. `norms` and `b_norm` are the sizes that its rounding errors are relative to.

    The walk ends at μ = `stop`, or at the first knot where ‖v‖₁ exceeds `most`.
    """
    upper, sizes = upper_mask(system.shape), norms.tolist()
    path = Walk()
    signs: dict[int, float] = {}
    mu = math.inf
    changed: list[int] = []  # the weights that joined or left at the newest knot
    one_left = False
    for _ in range(60 * len(sizes) + 10):
        stretch = Stretch(system, upper, signs)
        lengths = column_norms(stretch.tail).tolist()
        if one_left:  # the smaller active set is the better conditioned, so it gives the knot's weights
            path.points[-1] = stretch.point(mu)
            path.points[-1][changed] = 0.0
        events, vanishing = _leaving(stretch, mu, sizes, b_norm)
        joining, tied = _joining(stretch, mu, sizes, b_norm, lengths)
        if len(signs) < rank:
            events += joining
        following = max(events)[0] if events else 0.0
        # Several events at one knot are taken lowest index first, a rule that cannot cycle.
        _, index, sign = min(
            (event for event in events if event[0] >= following * _SAME_KNOT),
            key=lambda event: event[1],
            default=(0.0, -1, 0.0),
        )
        if following < mu * _SAME_KNOT:
            if path.mus:
                path.residuals.append(lengths[-1])
                path.drifts.append(math.hypot(*stretch.pull.tolist()))
                path.unique.append(not tied or _is_unique(stretch, tied, sizes))
            mu, changed, one_left = max(following, stop), [], False
            path.mus.append(mu)
            path.points.append(stretch.point(mu))
            if mu == 0:
                path.points[-1][vanishing] = 0.0
            if following <= stop or (most < math.inf and np.abs(path.points[-1]).sum() > most):
                return path
        changed.append(index)
        if sign:
            signs[index] = sign
        else:
            del signs[index]
            one_left = True
    path.finished = False
    return path


Event = tuple[float, int, float]  # μ, the weight, and the sign it joins with (0 if it leaves)


def _leaving(stretch: Stretch, mu: float, sizes: list[float], b_norm: float) -> tuple[list[Event], list[int]]:
    """Where active weights cross zero, and those that reach it exactly at μ = 0."""
    events: list[Event] = []
    vanishing = []
    weights = zip(stretch.active, stretch.signs.tolist(), stretch.ends.tolist(), strict=True)
    for position, (index, sign, end) in enumerate(weights):
        if abs(end) * sizes[index] < 1e-9 * b_norm:
            noise = _ROUNDING * b_norm * math.hypot(*stretch.inverse[position])
            if abs(end) <= noise:
                vanishing.append(index)
                if -sign * mu * float(stretch.rates[position]) <= noise:  # zero all along the stretch
                    events.append((mu, index, 0.0))
                continue
        if sign * end < 0:
            rate = float(stretch.rates[position])
            events.append((min(end / rate, mu) if sign * rate < 0 else mu, index, 0.0))
    return events, vanishing


def _joining(
    stretch: Stretch, mu: float, sizes: list[float], b_norm: float, lengths: list[float]
) -> tuple[list[Event], list[int]]:
    """Where other correlations reach ±μ, and the positions of those that stay level with it."""
    events: list[Event] = []
    tied = []
    columns = zip(stretch.inactive, stretch.offsets.tolist(), stretch.slopes.tolist(), strict=True)
    for position, (index, offset, slope) in enumerate(columns):
        size, length = sizes[index], lengths[position]
        if length > DEPENDENT * size and abs(offset) > _ROUNDING * (size * lengths[-1] + length * b_norm):
            sign = math.copysign(1.0, offset)
            room = 1 - sign * slope
            events.append((min(abs(offset) / room, mu) if room > 0 else mu, index, sign))
        elif abs(abs(slope) - 1) < 1e-10:
            tied.append(position)
    return events, tied


def _is_unique(stretch: Stretch, tied: list[int], sizes: list[float]) -> bool:
    """False if some mixture of the tied columns, each with its own sign, can stand in for active ones."""
    scales = np.sign(stretch.slopes[tied]) / [sizes[stretch.inactive[position]] for position in tied]
    leftovers = stretch.tail[:, tied] * scales
    if np.linalg.norm(leftovers, axis=0).min() < 1e-10:
        return False
    if len(tied) == 1:
        return True
    from scipy.optimize import nnls

    distance = nnls(np.vstack([leftovers, np.ones(len(tied))]), np.r_[np.zeros(len(leftovers)), 1.0])[1]
    return bool(distance > 1e-10)
