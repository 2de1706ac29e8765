"""A scene's gradient descent: its start, its learning rate and its iterates."""

import math
from contextlib import suppress
from functools import cached_property, lru_cache

import numpy as np

from regviz.errors import Unavailable
from regviz.model.analysis import Analysis, per_problem
from regviz.model.arrays import TINY, Array, Indices, Span
from regviz.model.fitting.least_squares import Problem
from regviz.model.fitting.loss import LossProblem
from regviz.model.fitting.path import Path
from regviz.model.geometry.landscape import Landscape
from regviz.model.geometry.space import landscape_for, plane_pair
from regviz.model.penalties.l2 import L2
from regviz.model.prepared import prepare
from regviz.model.scene.settings import MAX_STEPS
from regviz.model.solvers.linalg import Svd, graded_svd
from regviz.model.studies.descent.runs import LARGEST_LAMBDA, LinearRun, Rule, Run, Stepping, gap_closed
from regviz.model.studies.paths import FINE_GRID, lambda_grid

MAX_STEPPED = 10_000  # where each step must be taken
_AT_ONCE = 300  # steps that are taken within a frame
_USUAL_RATE, _BOLDEST_RATE = 0.15, 0.45  # shares of the limit: slow enough to watch, and not yet overshooting
_WHOLE_RUN = np.unique(np.r_[np.arange(60), np.geomspace(60, MAX_STEPS, 200).round()].astype(np.intp))
_SOLVED_TRAIL = 31  # values of λ on the ridge trail, where each takes a solve of its own
_TIME_CONSTANTS = 4  # after so many, a direction has closed 98% of its gap
_VISIBLE_GAP = 1e-3  # of the first gap; a smaller one is under a pixel
_OUT_OF_SIGHT = 100  # first steps; a diverging run has left the picture by then
_SAME_MINIMUM = 1e-4  # relative; a run that ends this close to the fit has found it
_CLEAR_RISE = 1e-6  # a smaller relative rise of E_out after its least value may be rounding
_FINER_STEPS = 500  # at most, tried around the best of the drawn steps
_DEEPEST_E_IN, _DEEPEST_E_OUT = 1e-4, 1e-6  # of the first error: where a logarithmic axis ends at the latest


class Subproblem:
    """The weights that descend, and the problem that they descend."""

    def __init__(self, problem: LossProblem) -> None:
        self.problem, self.moving = problem, np.arange(problem.size)

    def weights(self, moving: Array) -> Array:
        """Return all the weights, given those that move. Both lie along the last axis."""
        return moving

    @cached_property
    def rate_limit(self) -> float:
        """Return the learning rate below which descent converges without a penalty."""
        return Rule(self.problem, L2, 0.0, 0.0).rate_limit

    @cached_property
    def ridge(self) -> Path:
        """Return the ridge path with γ = 1 for every weight that moves, which stopping early resembles."""
        problem = self.problem
        return problem.loss.problem(problem.Z, problem.y, np.ones(problem.size), problem.n).path(L2)

    @cached_property
    def ridge_trail(self) -> Array:
        """Return the solutions along `ridge` at rising λ, of shape (λ, weights)."""
        return self.ridge.weights(lambda_grid(self.ridge, FINE_GRID if self.ridge.is_looked_up else _SOLVED_TRAIL))

    @cached_property
    def directions(self) -> Svd:
        return graded_svd(self.problem.Z)


class ProfiledSubproblem(Subproblem):
    """Under the squared error, a free weight that is not shown is refitted at each step, as in the contours."""

    def __init__(self, whole: Problem, shown: tuple[int, ...]) -> None:
        is_moving = (whole.gamma > 0) | np.isin(np.arange(whole.size), shown) | (not whole.gamma.any())
        self._split = split = Problem(whole.Z, whole.y, is_moving.astype(float), whole.n)
        self.problem = Problem(split.columns, split.target, whole.gamma[is_moving], whole.n)
        self.moving = np.flatnonzero(is_moving)
        self.ridge = L2.path(split)
        self.directions = split.svd

    def weights(self, moving: Array) -> Array:
        return self._split.weights(moving)


@per_problem
def _subproblem(analysis: Analysis, shown: tuple[int, ...]) -> Subproblem:
    prepared = analysis.prepared
    return (
        ProfiledSubproblem(prepared.least_squares, shown)
        if prepared.loss.is_quadratic
        else Subproblem(prepared.problem)
    )


class Descent:
    """The run of gradient descent that a scene describes. With `early_stop` there is no penalty, whatever λ is."""

    def __init__(self, analysis: Analysis) -> None:
        scene = analysis.scene
        self._analysis, self.stops_early = analysis, scene.early_stop
        # A slice moves with λ and has no room for other hypotheses, so many weights are always folded.
        self.folded = analysis.variant(space="fold") if scene.space == "slice" else analysis
        self.penalty = L2 if self.stops_early else analysis.penalty
        self.lam = 0.0 if self.stops_early else analysis.lambda_for(self.penalty)
        self.subproblem = _subproblem(analysis, (plane_pair(self.folded.scene) or ()) if scene.size > 1 else ())
        penalized = Rule(self.subproblem.problem, self.penalty, self.lam, 0.0)
        self.rate_limit = penalized.rate_limit if penalized.decays and self.lam else self.subproblem.rate_limit
        self.rule = Rule(self.subproblem.problem, self.penalty, self.lam, scene.rate or self._default_rate())

    def _default_rate(self) -> float:
        """Return a round learning rate that stays the same as λ moves, until λ would make it overshoot."""
        # The curvature of any other loss is mostly far below its bound.
        share = _USUAL_RATE if self._analysis.loss.is_quadratic else _BOLDEST_RATE
        usual = float(f"{share * self.subproblem.rate_limit:.1g}")
        boldest = float(f"{_BOLDEST_RATE * self.rate_limit:.2g}")
        return min(usual, boldest)

    @cached_property
    def landscape(self) -> Landscape:
        return landscape_for(self.folded, self.penalty)

    @cached_property
    def _start(self) -> Array:
        point, problem = self._analysis.scene.start, self._analysis.prepared.problem
        if point is None or problem.size < 2:
            return np.zeros(len(self.subproblem.moving))
        return self.landscape.weights_at(np.array(point))[self.subproblem.moving]

    @cached_property
    def run(self) -> Run:
        return LinearRun(self.rule, self._start) if self.rule.is_linear else self._stepped()

    @property
    def is_outdated(self) -> bool:
        """Return whether the worker has since taken more steps, or lost them. Asking keeps it at work."""
        try:
            return "run" in vars(self) and not self.rule.is_linear and self._stepped() is not self.run
        except Unavailable:
            return True

    def _stepped(self) -> Run:
        """Return the first steps at once, so that a drag never waits, and the whole run once the worker has it."""
        analysis, start = self._analysis, tuple(self._start.tolist())
        at_once = _AT_ONCE if self.penalty.l1_share is not None else _AT_ONCE // 10
        needed = min(max(at_once, analysis.scene.step), MAX_STEPPED)
        whole = Stepping(self.rule, start, MAX_STEPPED)
        if needed > 10 * at_once:
            return analysis.worker.progress(whole).result
        first = analysis.quick_or_slow(Stepping(self.rule, start, needed), is_slow=False).result
        if first.last == needed:
            with suppress(Unavailable):
                return analysis.worker.progress(whole, wait=False).result
        return first

    @property
    def step(self) -> int:
        """Return the scene's step, or the run's last if it has ended before that."""
        return min(self._analysis.scene.step, self.run.last)

    def weights(self, steps: Indices) -> Array:
        """Return the iterates at these steps, of shape (steps, weights)."""
        return self.subproblem.weights(self.run.at(steps))

    @cached_property
    def w(self) -> Array:
        return self.weights(np.array([self.step]))[0]

    @cached_property
    def next_step(self) -> Array:
        return self.parts_of(self.step)

    def parts_of(self, step: int) -> Array:
        """Return three rows of weights: at this step, after the next one's first part, and after all of it."""
        now = self.run.at(np.array([step]))[0]
        return self.subproblem.weights(np.array([now, *self.rule.step(now)]))

    @property
    def decay_factor(self) -> float | None:
        """Return 1 − 2ηλ/N, or None unless every step multiplies all the weights that move by that."""
        if not (self.lam and self.penalty.is_quadratic and (self.rule.problem.gamma == 1).all()):
            return None
        return 1 - 2 * self.rule.penalty_step

    @property
    def first_move(self) -> float:
        """Return how long −η∇E_in is drawn at the start, or at 0 if it is longer there. Neither λ nor t moves it."""
        tails = np.array([self._start, np.zeros(len(self._start))])
        tips = tails + self.rule.rate * self.rule.problem.descent(tails)
        drawn_tails, drawn_tips = (self.landscape.locate(self.subproblem.weights(ends)) for ends in (tails, tips))
        return float(np.hypot.reduce(drawn_tips - drawn_tails, axis=1).max())

    @cached_property
    def steps(self) -> Indices:
        """Return enough steps to draw the whole run: every early one, and then fewer and fewer."""
        return np.union1d(np.minimum(_WHOLE_RUN, self.run.last), [self.step])

    @property
    def row(self) -> int:
        """Return the current step's place among `steps`."""
        return int(np.searchsorted(self.steps, self.step))

    @cached_property
    def iterates(self) -> Array:
        """Return the weights at `steps`, of shape (steps, weights)."""
        return self.weights(self.steps)

    @cached_property
    def horizon(self) -> int:
        """Return a power of ten of steps by which even the flattest direction has converged without a penalty."""
        problem = self.rule.problem
        flattest = float(self.subproblem.directions.values.min(initial=np.inf))
        share = 2 * min(self.rule.rate, self.subproblem.rate_limit) / problem.n * flattest * flattest
        if not problem.loss.is_quadratic:  # its curvature falls as the fit grows sure
            share /= 100
        needed = max(_TIME_CONSTANTS / max(share, TINY), 100)
        most = MAX_STEPS if self.penalty.is_quadratic and problem.loss.is_quadratic else MAX_STEPPED
        return int(10 ** math.ceil(math.log10(min(needed, most))))

    @property
    def arrival(self) -> int:
        """Return the step from which nothing more can be seen to happen."""
        with np.errstate(all="ignore"):
            gaps = np.abs(self.iterates - self.iterates[0 if self.run.diverges else -1]).max(axis=1)
        if self.run.diverges:
            is_moving = gaps < _OUT_OF_SIGHT * gaps[min(1, len(gaps) - 1)]
        else:
            is_moving = gaps > _VISIBLE_GAP * gaps[0]
        return int(min(max(self.steps[is_moving].max(initial=0) + 1, 10), self.horizon))

    @property
    def matching_lambda(self) -> float:
        """Return N/(2ηt), where ridge keeps about as much of each direction as t unpenalized steps from 0."""
        return self.rule.problem.n / (2 * self.rule.rate * self.step) if self.step else math.inf

    @cached_property
    def matching_ridge(self) -> Array | None:
        """Return the ridge weights at `matching_lambda`, or None unless the run stops early and starts at 0."""
        if not self.stops_early or self._start.any():
            return None
        return self.subproblem.ridge.at(lam=self.matching_lambda).w

    @property
    def is_trapped(self) -> bool:
        """Return whether the run ends in a local minimum, which only a penalty that is not convex has."""
        if self.penalty.is_convex or self.run.last < MAX_STEPS:
            return False
        return not np.allclose(self.iterates[-1], self._analysis.fit.w, rtol=_SAME_MINIMUM)

    @property
    def kept(self) -> tuple[Array, Array]:
        """Return the filter factors of these steps and of the matching ridge, one for each singular direction."""
        squares = self.subproblem.directions.values**2
        reached = gap_closed(2 * self.rule.rate / self.rule.problem.n * squares, self.step)
        return reached, squares / (squares + self.matching_lambda)

    @property
    def zeros(self) -> list[int]:
        """Return the indices of the penalized weights that are exactly 0 now."""
        return [q for q in self._analysis.prepared.problem.penalized.tolist() if self.w[q] == 0]

    @cached_property
    def e_in(self) -> Array:
        """Return E_in at each of `steps`. E_aug and E_out are given at the same steps."""
        return self._analysis.prepared.e_in(self.iterates)

    @cached_property
    def e_aug(self) -> Array:
        problem = self._analysis.prepared.problem
        omega = self.penalty.value(self.iterates, problem.gamma)
        return self.e_in + min(self.lam, LARGEST_LAMBDA) / problem.n * omega

    @property
    def error_span(self) -> Span:
        """Return the range from a little under the best E_out to the first error, whatever λ, η and the noise are."""
        prepared, trail = self._analysis.prepared, self.subproblem.ridge_trail
        e_in, e_out = prepared.e_in(trail), prepared.e_out(trail)
        top = max(float(e_in[-1]), float(self.e_in[0])) or 1.0
        noisiest = self._noisiest_error(np.array([self.iterates[0], trail[-1]]))
        if e_out is None:
            return max(float(e_in[0]), top * _DEEPEST_E_IN), max(top, noisiest)
        least, most = float(e_out.min()), max(top, float(e_out[-1]))
        low = max(min(float(e_in[0]), least), least / 20, top * _DEEPEST_E_OUT)
        high = max(most, min(float(e_out.max()), 2.5 * most), noisiest)
        return low, high

    def _noisiest_error(self, w: Array) -> float:
        """Return the greatest error of these rows of weights at the end of the noise slider, or 0 if y takes none."""
        analysis = self._analysis
        if analysis.scene.generates_classes or analysis.loss.classifies:
            return 0.0
        noisy = prepare(analysis.prepared.reduced, analysis.noise_limit, analysis.gamma, analysis.loss)
        return max(float(errors.max()) for errors in (noisy.e_in(w), noisy.e_out(w)) if errors is not None)

    @cached_property
    def e_out(self) -> Array | None:
        return self._analysis.prepared.e_out(self.iterates)

    @cached_property
    def best_stop(self) -> tuple[int, float] | None:
        """Return the step with the least E_out and that error, or None if it is unknown or falls to the end."""
        if self.e_out is None:
            return None
        errors = np.nan_to_num(self.e_out, nan=np.inf)
        row = int(errors.argmin())
        if errors[-1] <= errors[row] + _CLEAR_RISE * max(errors[row], _DEEPEST_E_OUT * errors[0]):
            return None
        first, last = self.steps[max(row - 1, 0)], self.steps[row + 1]
        around = np.arange(first, last + 1, (last - first) // _FINER_STEPS + 1)
        nearby = self._analysis.prepared.e_out(self.weights(around))
        assert nearby is not None
        return int(around[nearby.argmin()]), float(nearby.min())


_cached_descent = lru_cache(maxsize=2)(Descent)  # the scene's and its ghost's


def descent_for(analysis: Analysis) -> Descent:
    """Return the scene's Descent, which every caller shares until the worker has taken more steps."""
    if _cached_descent(analysis).is_outdated:
        _cached_descent.cache_clear()
    return _cached_descent(analysis)
