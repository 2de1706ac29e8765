"""One penalty's picture of weight space: a landscape, with the region and the optimum on it."""

import math
from contextlib import suppress
from functools import cached_property

import numpy as np

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis, per_problem
from regviz.model.arrays import Array
from regviz.model.fitting.penalty import Penalty
from regviz.model.geometry.ellipses import Plane, Slice
from regviz.model.geometry.fold import Fold
from regviz.model.geometry.fold_losses import MarginFold, SquaredFold
from regviz.model.geometry.landscape import Landscape
from regviz.model.geometry.region import Region
from regviz.model.geometry.traced import Traced
from regviz.model.losses.margin_problem import MarginProblem
from regviz.model.penalties import COMPARED
from regviz.model.penalties.l1 import L1
from regviz.model.samples.averages import best_in_class
from regviz.model.scene import Scene

_STRONG = 0.2  # of the λ at which L1 has removed every weight
_SAME_POINT = 1e-6  # of their distance from 0; it is far below a pixel, and above a solver's error


def _chosen_pair(scene: Scene) -> tuple[int, int] | None:
    pair = scene.plane
    return pair if pair is not None and max(pair) < scene.size and pair[0] != pair[1] else None


def plane_pair(scene: Scene) -> tuple[int, int] | None:
    """Return the two weights whose plane is all of weight space, or None if there are more or a slice omits one."""
    penalized = {q for q, factor in enumerate(scene.gamma) if factor > 0}
    chosen = _chosen_pair(scene)
    if chosen is not None and penalized <= set(chosen):
        return chosen
    if len(penalized) > 2 or (chosen is not None and scene.space == "slice"):
        return None
    first, second = sorted(sorted(range(max(scene.size, 2)), key=lambda q: q not in penalized)[:2])
    return first, second


def slice_pair(analysis: Analysis) -> tuple[int, int]:
    """Return a slice's two weights. By default they are L1's largest, and the largest of L2's that L1 removes."""
    scene, gamma = analysis.scene, analysis.gamma
    if chosen := _chosen_pair(scene):
        return chosen
    ridge, lasso = (np.abs(analysis.fit_for(penalty).w) for penalty in COMPARED)
    first = max(range(scene.size), key=lambda q: (gamma[q] > 0, lasso[q], ridge[q]))
    others = (q for q in range(scene.size) if q != first)
    second = max(others, key=lambda q: (gamma[q] > 0, lasso[q] == 0, ridge[q]))
    return min(first, second), max(first, second)


def fold_weight(analysis: Analysis) -> int:
    """Return the weight across a fold. By default it is one that L1 removes, so that the dot reaches the top corner."""
    across, penalized = analysis.scene.across, analysis.prepared.problem.penalized
    if across is not None and across in penalized:
        return across
    return _removed_weight(analysis) if len(penalized) > 2 else first_admitted(analysis)


def first_admitted(analysis: Analysis) -> int:
    """Return the weight that L1 admits first as λ falls."""
    problem = analysis.prepared.problem
    return int(problem.penalized[np.argmax(problem.first_gradient / problem.factors)])


@per_problem
def _removed_weight(analysis: Analysis) -> int:
    """Return the weight that a strong L1 penalty comes nearest to admitting, or its least if it has admitted all.

    It is 0 there and enters soon after as λ falls, and L2, whose weights follow the gradient, keeps it well off 0.
    """
    problem = analysis.prepared.problem
    with suppress(Unavailable):
        lasso = analysis.path_for(L1)
        w = lasso.at(lam=_STRONG * lasso.lambda_span[1]).w
        gradients = np.abs(problem.descent(w)[problem.penalized]) / problem.factors
        sizes = np.abs(w[problem.penalized])
        return int(problem.penalized[np.lexsort((-gradients, sizes))[0]])
    return first_admitted(analysis)


def shows_fold(scene: Scene) -> bool:
    return bool(scene.regions) and scene.space == "fold" and plane_pair(scene) is None


@per_problem
def _plane(analysis: Analysis, pair: tuple[int, int]) -> Landscape:
    problem = analysis.prepared.problem
    return Traced(problem, pair) if isinstance(problem, MarginProblem) else Plane(analysis.prepared.least_squares, pair)


def _slice(analysis: Analysis, penalty: Penalty) -> Landscape:
    problem, pair, fit = analysis.prepared.problem, slice_pair(analysis), analysis.fit_for(penalty)
    if isinstance(problem, MarginProblem):
        return Traced(problem, pair, fit.w)
    return Slice(analysis.prepared.least_squares, pair, fit)


@per_problem
def _fold(analysis: Analysis, penalty: Penalty, across: int) -> Fold:
    return (SquaredFold if analysis.loss.is_quadratic else MarginFold)(analysis.path_for(penalty), across)


def landscape_for(analysis: Analysis, penalty: Penalty) -> Landscape:
    scene = analysis.scene
    if scene.size < 2:
        raise Unavailable(tr("There is a single weight, so there is no plane to draw."))
    if pair := plane_pair(scene):
        return _plane(analysis, pair)
    if scene.space == "slice":
        return _slice(analysis, penalty)
    return _fold(analysis, penalty, fold_weight(analysis))


def target_weights(analysis: Analysis) -> Array | None:
    """Return the weights of the hypothesis nearest to the target, if the target is known and shown."""
    prepared = analysis.prepared
    if prepared.target is None or not analysis.scene.show_target:
        return None
    return best_in_class(prepared.basis, prepared.domain, prepared.target)[0]


def _is_same(point: Array, other: Array) -> bool:
    return math.dist(point, other) <= _SAME_POINT * math.hypot(*other)


class WeightSpace:
    def __init__(self, analysis: Analysis, penalty: Penalty) -> None:
        self.path, self.fit = analysis.path_for(penalty), analysis.fit_for(penalty)
        self.penalty, self.problem = penalty, analysis.prepared.problem
        self.landscape = landscape = landscape_for(analysis, penalty)
        self.optimum = landscape.locate(self.fit.w)
        self.region = self.full_region = Region(landscape.gamma, self.path.penalty, self.fit.C, landscape.is_half)
        if not landscape.is_whole:  # a slice has only the budget that the other weights leave
            spare = max(self.fit.C - self.fit.omega, 0.0) if self.fit.lam == 0 else 0.0
            self.region = Region(landscape.gamma, self.path.penalty, float(self.full_region.size(self.optimum)) + spare)
        self.is_active = self.fit.lam > 0 and bool(landscape.gamma.any())
        scene = analysis.scene
        is_probed = scene.probe is not None and scene.probe_on == penalty.name
        self.probe = self._resting_place(np.array(scene.probe)) if is_probed else None

    def _resting_place(self, probe: Array) -> Array:
        """Return where the probe is. One that was left on w_REG rides with it when the budget changes."""
        if self.is_active and self.landscape.is_whole and self.penalty.is_convex:
            budget = float(self.region.size(probe))
            with suppress(Unavailable):
                if 0 < budget < math.inf and _is_same(probe, self.landscape.locate(self.path.at(C=budget).w)):
                    return self.optimum
        return self.place_probe(probe)

    @property
    def is_probe_apart(self) -> bool:
        """A probe that has arrived at w_REG has nothing of its own to show."""
        return self.probe is not None and not _is_same(self.probe, self.optimum)

    @cached_property
    def downhill(self) -> Array:
        """−∇E_in at the optimum. It equals the penalty's gradient there."""
        return self.landscape.descent_of(self.fit.w)

    @cached_property
    def zeros(self) -> list[int]:
        """The penalized weights along the axes that are exactly zero."""
        return [q for q in self.landscape.axes if self.fit.w[q] == 0 and self.problem.gamma[q] > 0]

    def descent_at(self, point: Array) -> Array:
        return self.landscape.descent_of(self.landscape.weights_at(point))

    def place_probe(self, point: Array) -> Array:
        """Return where a probe dropped at `point` comes to rest: on the boundary, or inside if that is inactive."""
        point = self.region.above_the_axis(point)
        if not self.is_active and self.region.size(point) < self.region.budget:
            return point
        return self.region.onto_boundary(point)

    def slide(self, start: Array, steps: int) -> Array:
        """Return steps × 2 points from a probe to the optimum, along the boundary, by the way that climbs least."""
        shares, landscape = np.linspace(0, 1, steps)[:, None], self.landscape
        if not self.is_active or not self.region.is_bounded or self.region.budget == 0:
            return start + shares * (self.optimum - start)
        reach = self.region.reach
        begin, end = (math.atan2(*(point / reach)[::-1]) for point in (start, self.optimum))

        def way_round(turn: float) -> Array:
            angles = begin + shares * turn
            return self.region.onto_boundary(np.hstack([np.cos(angles), np.sin(angles)]) * reach)

        def climb(points: Array) -> float:
            heights = [landscape.height_of(landscape.weights_at(point)) for point in points[:: max(steps // 50, 1)]]
            return float(np.diff(heights).clip(min=0).sum())

        if not landscape.is_half:
            turn = (end - begin) % math.tau
            ways = [way_round(each) for each in sorted((turn, turn - math.tau), key=abs)]
            way = min(ways, key=climb)
        else:  # half a boundary has only one way
            way = way_round(abs(end) - abs(begin))
        way[-1] = self.optimum
        return way


def probe_weights(analysis: Analysis, only_apart: bool = False) -> Array | None:
    """Return all the weights of the probe, if there is one. `only_apart` leaves out one that rests on w_REG."""
    if analysis.scene.probe is None:
        return None
    space = WeightSpace(analysis, analysis.scene.penalty_named(analysis.scene.probe_on))
    if space.probe is None or (only_apart and not space.is_probe_apart):
        return None
    return space.landscape.weights_at(space.probe)
