"""Minimise ‖Zw − y‖² + λ·max γ_q·|w_q|. The path is piecewise linear, like L1's.

Between knots the weights at the bound move as one, with size C, and the others are free.
"""

import math

import numpy as np

from regviz.model.arrays import EPS, Array
from regviz.model.fitting.least_squares import ILL_CONDITIONED, Problem
from regviz.model.fitting.path import Fit
from regviz.model.fitting.penalty import Penalty
from regviz.model.penalties.homotopy import Event, Stretch
from regviz.model.penalties.piecewise import PiecewisePath
from regviz.model.solvers.linalg import DEPENDENT, binary_unit, column_norms, upper_mask

_ROUNDING = 16 * EPS


class SquarePath(PiecewisePath):
    def __init__(self, problem: Problem, penalty: Penalty, up_to: float = math.inf) -> None:
        self.penalty = penalty
        norms = problem.norms / problem.factors
        largest = float(norms.max(initial=0.0))
        unit, y_unit = binary_unit(largest), binary_unit(problem.y_norm)
        A, b = problem.columns / problem.factors / unit, problem.target / y_unit
        mus, points, is_finished = _walk(A, b, norms / unit, problem.penalized_rank, up_to / y_unit * unit)
        with np.errstate(over="ignore", invalid="ignore"):
            self._scaled = np.array(points) * (y_unit / unit)
            budgets = np.abs(self._scaled).max(axis=1, initial=0.0)
            self._set_knots(problem, np.array(mus) * (2 * unit * y_unit), self._scaled / problem.factors, budgets)
        self.floor = problem.floor(ILL_CONDITIONED / 10 * largest * problem.y_norm)
        if not is_finished:
            self.floor = max(self.floor, float(self.knots[-1]) * (1 + 1e-9))

    def _dimensions(self, weights: Array) -> Array:
        problem = self.problem
        sizes = np.abs(weights[..., problem.penalized]) * problem.factors
        bound = sizes.max(axis=-1, initial=0.0, keepdims=True)
        moving = np.sum(sizes < bound * (1 - 1e-9), axis=-1) + (bound[..., 0] > 0)
        return problem.free_rank + np.minimum(moving, problem.penalized_rank).astype(float)

    def weights_and_dimensions(self, lambdas: Array) -> tuple[Array, Array]:
        weights = self.weights(lambdas)
        return weights, self._dimensions(weights)

    def _fit(self, knot: int, share: float, lam: float) -> Fit:
        problem, (w, size) = self.problem, self._between(knot, share)
        is_unique = problem.free_rank == problem.size - len(problem.penalized)
        reliable = lam >= self.floor and size < math.inf
        return Fit(w, lam, size, problem.e_in(w), float(self._dimensions(w)), size, is_unique, reliable)


@np.errstate(all="ignore")
def _walk(A: Array, b: Array, norms: Array, rank: int, most: float) -> tuple[list[float], list[Array], bool]:
    """The knots of ‖Av − b‖² + 2μ·max|v|, from the μ at which v leaves 0 down to μ = 0, or until max|v| > `most`."""
    size, correlations = A.shape[1], b @ A
    mu = float(np.abs(correlations).sum())
    mus, points = [mu], [np.zeros(size)]
    if not mu > _ROUNDING * float(norms.sum()):
        return [0.0], points, True
    signs = np.where(correlations < 0, -1.0, 1.0) * (column_norms(A) > DEPENDENT * norms)  # 0 once a weight is free
    free: list[int] = []
    for _ in range(60 * size + 10):
        system = np.column_stack([A, A @ signs, b])
        stretch = Stretch(system, upper_mask(system.shape), {**dict.fromkeys(free, 0.0), size: 1.0})
        events = _reaching(stretch, free, mu) + (_released(stretch, signs, norms, mu) if len(free) + 1 < rank else [])
        following, index, sign = max(events, default=(0.0, -1, 0.0))
        if following < mu * (1 - 1e-13):
            mu, merged = following, stretch.point(following)
            mus.append(mu)
            points.append(np.where(signs != 0, signs * merged[size], merged[:size]))
            if mu == 0 or merged[size] > most:
                return mus, points, True
        signs[index] = sign
        free = [each for each in free if each != index] if sign else [*free, index]
    return mus, points, False


def _reaching(stretch: Stretch, free: list[int], mu: float) -> list[Event]:
    """Where a free weight meets the bound. Its room, C − side·v, is end − μ·rate."""
    events = []
    for side in (1.0, -1.0):
        ends, rates = stretch.ends[-1] - side * stretch.ends[:-1], stretch.rates[-1] - side * stretch.rates[:-1]
        for index, end, rate in zip(free, ends.tolist(), rates.tolist(), strict=True):
            if end < -1e-12 * abs(stretch.ends[-1]):
                events.append((min(end / rate, mu) if rate < 0 else mu, index, side))
    return events


def _released(stretch: Stretch, signs: Array, norms: Array, mu: float) -> list[Event]:
    """Where a weight at the bound stops being pulled outward. Its pull is offset + μ·slope."""
    events, lengths = [], column_norms(stretch.tail).tolist()
    pulls = zip(stretch.inactive, stretch.offsets.tolist(), stretch.slopes.tolist(), lengths[:-1], strict=True)
    for index, offset, slope, length in pulls:
        sign, noise = signs[index], _ROUNDING * (norms[index] * lengths[-1] + length)
        if length > DEPENDENT * norms[index] and sign * offset < -noise:
            events.append((min(-offset / slope, mu) if sign * slope > 0 else mu, index, 0.0))
    return events
