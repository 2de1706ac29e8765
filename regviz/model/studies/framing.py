"""What a picture of weight space must show. One frame serves every penalty, and it does not depend on λ."""

import math
from contextlib import suppress

import numpy as np

from regviz.errors import Unavailable, unless_impossible
from regviz.model.analysis import Analysis, per_problem
from regviz.model.arrays import Array, Box
from regviz.model.fitting.penalty import Penalty
from regviz.model.geometry.fold import folded_descent
from regviz.model.geometry.landscape import Landscape
from regviz.model.geometry.space import landscape_for, target_weights
from regviz.model.penalties import COMPARED
from regviz.model.penalties.l1 import L1
from regviz.model.studies.paths import sweep

_WORTH_A_STEP_BACK = 1.6  # a picture grows by up to this factor to take in a fold's w_LIN, or the diamond
_NEAR_ENOUGH = 3  # any picture grows by up to this factor to take in the target's weights
_INTO_THE_MARGIN = 0.97  # the largest diamond's corners may use some of the room around a box
_CLIMB = 1.5  # times the budget at which a fold's dot leaves the top corner
_SWING = 3  # noise moves generated classes' points, and L1's weights then grow and shrink by about this factor
_BELOW_A_FOLD = 0.2  # of its height: room for the names of the vertices, and for the penalty's gradient


def _reach(landscape: Landscape, anchor: Array, w: Array) -> float:
    """Return how far from the anchor the farthest row of `w` is drawn, or in a slice how far it really is."""
    offsets = landscape.locate(w) - landscape.locate(anchor) if landscape.is_whole else (w - anchor)
    return float(np.nan_to_num(np.hypot.reduce(offsets, axis=-1), posinf=0.0).max(initial=0.0))


def _box(landscape: Landscape, anchor: Array, reach: float) -> Box:
    x, y = landscape.locate(anchor).tolist()
    return x - reach, x + reach, y - reach * (_BELOW_A_FOLD if landscape.is_half else 1), y + reach


def _shared(analysis: Analysis, landscape: Landscape) -> Landscape:
    """Return the landscape that frames every penalty. Each folds in its own way, so the first stands for all."""
    return landscape_for(analysis, COMPARED[0]) if landscape.is_half else landscape


def home_box(analysis: Analysis, landscape: Landscape) -> Box:
    """Return a box around the most regularized solution that reaches w_LIN, or as far as the weights are tame."""
    anchor = analysis.prepared.problem.base
    reach = _tame_reach(analysis, landscape.axes, landscape.is_half, landscape.is_whole)
    target = target_weights(analysis)
    if target is not None:
        distance = _reach(_shared(analysis, landscape), anchor, target)
        if distance < _NEAR_ENOUGH * reach:
            reach = max(reach, distance)
    return _box(landscape, anchor, reach or math.hypot(*landscape.locate(anchor)) / 2 or 1.0)


def diamond_box(analysis: Analysis, landscape: Landscape) -> Box:
    """Return `home_box`, widened to hold every corner of the diamond for as long as its solution is tame.

    A fold also shows the last of the dot's climb to the top corner, which is what it is there to teach.
    """
    home, anchor = home_box(analysis, landscape), analysis.prepared.problem.base
    if not (landscape.is_whole and landscape.gamma.all()):
        return home
    with unless_impossible():
        curve = sweep(analysis, L1)
        budget = float(curve.budgets[curve.is_tame].max(initial=0.0))
        if landscape.is_half:
            is_on_top = ~np.logical_or.accumulate(curve.weights[::-1, landscape.axes[0]] != 0)[::-1]
            climb = _CLIMB * float(curve.budgets[is_on_top].max(initial=0.0))
            if budget < climb < _WORTH_A_STEP_BACK * home[1]:  # farther out, the regions would be tiny for nothing
                budget = climb
        reach = min(budget / float(landscape.gamma.min()) * _INTO_THE_MARGIN, _WORTH_A_STEP_BACK * home[1])
        if reach > home[1]:
            return _box(landscape, anchor, reach)
    return home


@per_problem
def _tame_reach(analysis: Analysis, *_kind_of_picture: object) -> float:
    """Return the farthest that a tame solution of either compared penalty is drawn, or a fold's nearby w_LIN.

    The other arguments are only the key under which the result is remembered.
    """
    reach, minima = 0.0, []
    for penalty in COMPARED:
        with unless_impossible():
            curve = sweep(analysis, penalty)
            landscape = landscape_for(analysis, penalty)
            reach = max(reach, _reach(landscape, analysis.prepared.problem.base, curve.weights[curve.is_tame]))
            if landscape.is_half and landscape.minimum is not None:
                minima.append(float(np.abs(landscape.minimum).max()))
    return max([reach, *(distance for distance in minima if distance < _WORTH_A_STEP_BACK * reach)])


def subject_box(analysis: Analysis, landscape: Landscape, penalties: set[Penalty]) -> Box:
    """Return the box of the same shape that holds these penalties' solutions, with room for any that swing."""
    anchor, reach = analysis.prepared.problem.base, 0.0
    for penalty in penalties:
        with suppress(Unavailable):
            view = landscape_for(analysis, penalty) if landscape.is_half else landscape
            swings = analysis.scene.generates_classes and landscape.is_half and penalty == analysis.penalty == L1
            w = analysis.fit_for(penalty).w
            reach = max(reach, _reach(view, anchor, w) * (_SWING if swings else 1))
            if landscape.is_half and penalty == L1:  # the top corner is what a fold teaches
                reach = max(reach, _INTO_THE_MARGIN * float(np.abs(view.locate(w)).sum()))
    return _box(landscape, anchor, reach)


@per_problem
def gradient_at_origin(analysis: Analysis, landscape: Landscape) -> Array:
    """Return |∇E_in| along the two axes where every penalized weight is 0. Of two folds, the greater counts."""
    problem = analysis.prepared.problem
    if not landscape.is_half:
        return np.abs(landscape.descent_of(problem.base))
    gradients = [folded_descent(problem, penalty, landscape.axes[0], problem.base) for penalty in COMPARED]
    return np.abs(gradients).max(axis=0)


def gradient_norm_at_origin(analysis: Analysis) -> float:
    """Return ‖∇E_in‖ where every penalized weight is 0. It sets the one scale of the arrows at the solution."""
    problem = analysis.prepared.problem
    return math.hypot(*problem.descent(problem.base))
