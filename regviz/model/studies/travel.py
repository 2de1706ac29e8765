"""The λ and C sliders are spread over where the picture changes, so that equal steps move the fit about equally."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from regviz.errors import unless_impossible
from regviz.model.analysis import Analysis, per_problem
from regviz.model.arrays import Array, Mask
from regviz.model.fitting.penalty import Penalty
from regviz.model.geometry.isolines import grid_over
from regviz.model.penalties import counterpart
from regviz.model.studies.boundary import input_box
from regviz.model.studies.paths import sweep
from regviz.model.studies.summaries import curve_frame

_ONSET = 30.0  # over this factor in λ the weights begin to explode; it gets at least half of their travel
_WILD = 0.3  # the most travel for exploded weights
_CONTORTED = 0.45  # the same for a classifier, whose boundary stays in view however wild the weights are
_EMPTIED = 0.12  # the most travel for after another fit that is shown has reached 0
_JUMP = 0.02  # the most that a jump counts on λ's slider, where nothing lies between its ends
_EVEN = 0.04  # travel that is spread evenly over log λ, so that a plateau can be crossed
_ENDS = 0.001, 0.994  # of the whole movement: λ has no visible effect outside
_SLACK = 0.04  # of C's travel lies beyond Ω(w_LIN), where the region grows by `_SWALLOWED`
_SWALLOWED = 1.08  # any more would take the diamond's corners out of view
_LARGEST_BUDGET = 1e305  # a larger one could overflow when it grows
_PLAIN_RANGE = 1e-3, 1e3  # of λ and of C, where the fit never moves
_OUT_OF_FRAME = 0.2  # of the frame's height; a curve that is farther out is not seen to move
_CURVE_POINTS, _GRID_SIDE = 65, 24  # where the movement of a curve, and of a boundary, is measured


@dataclass(frozen=True, eq=False)
class Travel:
    """A table of places along λ's slider, from 0 to 1, with the λ and the C at each."""

    places: Array
    budget_places: Array  # they differ where the solution jumps, since C passes through what λ jumps over
    lambdas: Array
    budgets: Array
    most: float  # Ω(w_LIN)
    reaches_zero: bool = True  # False where λ = 0 has no solution, so that a drag never loses the fit

    def lambda_at(self, place: float) -> float:
        if place <= 0 and self.reaches_zero:
            return 0.0
        return float(np.exp(np.interp(place, self.places, np.log(self.lambdas))))

    def place_of_lambda(self, lam: float) -> float:
        return float(np.interp(np.log(lam), np.log(self.lambdas), self.places)) if lam > 0 else 0.0

    @cached_property
    def _budget_table(self) -> tuple[Array, Array]:
        places = (1 - self.budget_places[::-1]) * (1 - _SLACK)
        return np.append(places, 1.0), np.append(self.budgets[::-1], self.most * _SWALLOWED)

    def budget_at(self, place: float) -> float:
        return float(np.interp(place, *self._budget_table)) if place > 0 else 0.0

    def place_of_budget(self, budget: float) -> float:
        return float(np.interp(budget, *self._budget_table[::-1])) if budget > 0 else 0.0


def travel(analysis: Analysis) -> Travel:
    """Return the sliders' table for the selected penalty. The other of L2 and L1 counts too while it is shown."""
    scene, other = analysis.scene, counterpart(analysis.penalty)
    ratios = ((other, analysis.lambda_ratio(other)),) if scene.show_other or other.name in scene.regions else ()
    return _measure(analysis, analysis.penalty, ratios)


@per_problem
@np.errstate(all="ignore")
def _measure(analysis: Analysis, selected: Penalty, others: tuple[tuple[Penalty, float], ...]) -> Travel:
    """Return the sliders' table. Each of `others` comes with the ratio of its λ to the selected one's."""
    curve = sweep(analysis, selected)
    count = max(min(int(np.count_nonzero(curve.budgets)) + 1, len(curve.lambdas)), 2)  # L1 ends where w reaches 0
    lambdas, budgets = curve.lambdas[:count], curve.budgets[:count]
    steps = _movement(analysis, curve.weights[:count])
    for penalty, ratio in others:
        with unless_impossible():
            weights = _other_weights(analysis, penalty, lambdas * ratio)
            is_emptied = np.count_nonzero(weights[:-1, analysis.prepared.problem.penalized], axis=1) == 0
            steps = _capped(steps + _movement(analysis, weights), is_emptied, _EMPTIED)
    is_wild = ~curve.is_tame[: count - 1]
    if analysis.loss.classifies:
        steps = _capped(steps, is_wild, _CONTORTED)
    else:
        is_wildest = lambdas[:-1] < curve.lambdas[np.argmax(curve.is_tame)] / _ONSET
        steps[is_wild] = _capped(steps[is_wild], is_wildest[is_wild], 0.5)
        steps = _capped(steps, is_wild, _WILD)
    table = _table(lambdas, budgets, steps, can_jump=not selected.is_convex)
    return replace(table, reaches_zero=not analysis.prepared.problem.is_separable)


def _table(lambdas: Array, budgets: Array, steps: Array, can_jump: bool) -> Travel:
    """Return the table that gives each interval of λ a length in proportion to its entry in `steps`."""
    if not steps.sum() > 0 or not 0 < budgets[0] < _LARGEST_BUDGET:
        ends, plain = np.array([0.0, 1.0]), np.array(_PLAIN_RANGE)
        return Travel(ends, ends, plain, plain[::-1], _PLAIN_RANGE[1])
    moved = np.append(0.0, steps.cumsum()) / steps.sum()
    rows = slice(int(np.argmax(moved > _ENDS[0])) - 1, int(np.argmax(moved >= _ENDS[1])) + 1)
    even = _EVEN * _from_0_to_1(np.log(lambdas[rows]))

    def places(lengths: Array) -> Array:
        return (1 - _EVEN) * _from_0_to_1(np.append(0.0, lengths.cumsum())[rows]) + even

    short_jumps = steps.clip(max=_JUMP * steps.sum()) if can_jump else steps
    return Travel(places(short_jumps), places(steps), lambdas[rows], budgets[rows], float(budgets[0]))


def _other_weights(analysis: Analysis, penalty: Penalty, lambdas: Array) -> Array:
    """Return another penalty's solutions, of shape (λ, weights)."""
    if analysis.loss.is_quadratic:
        return analysis.path_for(penalty).weights(lambdas)
    curve = sweep(analysis, penalty)  # solving again would cost as much as this did, so interpolate
    return np.column_stack([np.interp(np.log(lambdas), np.log(curve.lambdas), w) for w in curve.weights.T])


def _movement(analysis: Analysis, weights: Array) -> Array:
    """Return how far the visible fit moves from each row of weights to the next, as shares that sum to 1."""
    sample = analysis.sample
    low, high = curve_frame(analysis)
    x = np.linspace(*analysis.x_span, _CURVE_POINTS) if analysis.scene.inputs == 1 else sample.x[sample.shown]
    if analysis.scene.inputs == 2 and analysis.scene.has_classes:  # a boundary contorts where there are no points
        across, up = grid_over(input_box(analysis), _GRID_SIDE, _GRID_SIDE)
        x = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)
    height = high - low or 1.0
    values = ((analysis.curves(weights, x) - low) / height).clip(-_OUT_OF_FRAME, 1 + _OUT_OF_FRAME)
    squares = np.nan_to_num(np.diff(values, axis=0)) ** 2
    steps = np.sum(squares * squares, axis=1) ** 0.25  # the eye goes to where the curve moves most
    return steps / (steps.sum() or 1.0)


def _capped(steps: Array, chosen: Mask, share: float) -> Array:
    """Return the steps, with the chosen ones scaled down if they make up more than this share."""
    inside, outside = steps[chosen].sum(), steps[~chosen].sum()
    if not (inside > 0 and outside > 0):
        return steps
    return np.where(chosen, steps * min(share / (1 - share) * outside / inside, 1.0), steps)


def _from_0_to_1(rising: Array) -> Array:
    return (rising - rising[0]) / (rising[-1] - rising[0])
