"""What each penalty does to one weight, were its column orthogonal to all the others."""

import math
from dataclasses import dataclass

import numpy as np

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.fitting.penalty import Penalty
from regviz.model.geometry.space import first_admitted, fold_weight
from regviz.model.solvers.linalg import column_norms


@dataclass(frozen=True)
class LoneColumn:
    """An orthogonal column of length s, for which N·E_in = s²·(w − w_LIN)² plus a constant."""

    index: int
    length: float
    factor: float
    n: int
    own: float  # the column's own w_LIN
    scale: float  # the size of that or, if it is larger, of the most useful column's own
    least_squares: float  # the w_LIN in view, which the user may move
    clips: dict[Penalty, float]  # at p = ∞ all the weights share one bound, which the whole fit sets

    @np.errstate(all="ignore")
    def shrunk(self, penalty: Penalty, lam: float, least_squares: Array) -> Array:
        """Return w_REG for each of these values of w_LIN, by the penalty's proximal operator."""
        if penalty in self.clips:
            return least_squares.clip(-self.clips[penalty], self.clips[penalty])
        factor = 1.0 if penalty.counts_weights else self.factor
        return np.nan_to_num(penalty.proximal(least_squares, np.array(lam * factor / 2) / self.length / self.length))

    def e_in(self, w: Array) -> Array:
        """Return how far E_in is above its least value, at each value of the weight."""
        return ((w - self.least_squares) * self.length) ** 2 / self.n

    @np.errstate(all="ignore")
    def e_aug(self, penalty: Penalty, lam: float, w: Array) -> Array:
        if penalty in self.clips:
            return np.where(np.abs(w) <= self.clips[penalty], self.e_in(w), np.nan)
        cost = penalty.value(w[:, None], np.array([self.factor]))
        return self.e_in(w) + np.where(cost > 0, lam / self.n * cost, 0.0)


def lone_column(analysis: Analysis) -> LoneColumn:
    """Return the column of the weight that the fold keeps as an axis."""
    problem = analysis.prepared.least_squares
    if not problem.penalized_rank:
        raise Unavailable(tr("No weight is penalized, so nothing shrinks."))

    def alone(weight: int) -> tuple[int, float, float]:
        """Return a weight's place among the penalized ones, its column's length, and that column's own w_LIN."""
        place = problem.penalized.tolist().index(weight)
        column = problem.columns[:, place]
        length = float(column_norms(column)) or 1.0
        return place, length, float(problem.target @ (column / length) / length)

    place, length, own = alone(fold_weight(analysis))
    scale = max(abs(own), abs(alone(first_admitted(analysis))[2]))
    chosen = analysis.scene.lone_weight
    index, factor = int(problem.penalized[place]), float(problem.factors[place])
    clips = {}
    if analysis.scene.p == math.inf and "p" in analysis.scene.parameters_in_use:
        square = analysis.scene.penalty_named("lp")
        fit = analysis.fit_for(square)
        clips[square] = fit.C / factor if fit.lam else math.inf
    return LoneColumn(index, length, factor, problem.n, own, scale, own if chosen is None else chosen, clips)
