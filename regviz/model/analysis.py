"""Every number that follows from a Scene, computed when it is first asked for."""

import math
from collections.abc import Callable, Hashable
from functools import cached_property, lru_cache, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.arrays import HUGE, TINY, Array, Span, whole_decades
from regviz.model.fitting.loss import Loss
from regviz.model.fitting.path import Fit, Path, trusted
from regviz.model.fitting.penalty import Penalty
from regviz.model.formulas.pieces import smooth_pieces
from regviz.model.jobs import INLINE, Job, Progress, Result, Worker, ignore_progress
from regviz.model.penalties.l2 import L2
from regviz.model.penalties.prior import lambda_at
from regviz.model.penalties.subset import BestSubset
from regviz.model.prepared import PreparedProblem, check_rows, origin_of, prepare
from regviz.model.samples.classes import MOST_NOISE
from regviz.model.samples.reduction import Reduced, Reduction
from regviz.model.samples.sample import Sample, sample_of
from regviz.model.samples.targets import is_formula
from regviz.model.scene import Scene

_MEMOS = 12  # values that are remembered for each function
_DOMAIN_ROUNDING = 1e-12  # an x that is this little outside the domain is on its edge
_NOISE_LIMIT_RANGE = 1e-300, 1e301  # keeps the square of y's spread from being 0 or infinite
_TARGET_POINTS = 1000  # over all of a formula's smooth pieces, but from 7 to 25 on each
_INSIDE_A_PIECE = 1e-6  # of its width, so that each side of a step is drawn at its own height


@lru_cache(maxsize=6)
def _reduce_now(reduction: Reduction) -> Reduced:
    return reduction.run(ignore_progress)


def _refuse_counts(penalty: Penalty) -> None:
    if penalty.counts_weights:
        raise Unavailable(tr("The best subset has no region and no path in λ. Choose another penalty for this view."))


Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")
Memos = dict[Hashable, dict[Hashable, Any]]


@lru_cache(maxsize=6)
def _memos_of(prepared: PreparedProblem) -> Memos:
    """Return the store of what is remembered for this problem.

    The problem does not hold it. Many values refer to the problem, so a drag's reference cycles would pile up until a
    full garbage collection.
    """
    return {}


def per_problem(
    compute: Callable[Concatenate["Analysis", Arguments], Value],
) -> Callable[Concatenate["Analysis", Arguments], Value]:
    """Return the function, remembered for each prepared problem and each set of its other, hashable arguments.

    It may read λ-independent things from the Analysis. Any other setting must be one of its arguments.
    """

    @wraps(compute)
    def remembering(analysis: "Analysis", /, *arguments: Arguments.args, **named: Arguments.kwargs) -> Value:
        key = (*arguments, *named.items())
        return analysis.remembered(compute, key, lambda: compute(analysis, *arguments, **named))

    return remembering


class Analysis:
    """A property raises Unavailable, with the reason, where its value does not exist or is not ready."""

    def __init__(self, scene: Scene, worker: Worker = INLINE) -> None:
        self.scene, self.worker = scene, worker
        self._fits: dict[Penalty, Fit] = {}

    def variant(self, **changes: object) -> "Analysis":
        """Return the analysis of this scene with some settings changed."""
        return Analysis(self.scene.replace(**changes), self.worker)

    @cached_property
    def sample(self) -> Sample:
        return sample_of(origin_of(self.scene))

    @cached_property
    def gamma(self) -> tuple[float, ...]:
        return self.scene.gamma

    @property
    def loss(self) -> Loss:
        return self.scene.error_measure

    @cached_property
    def prepared(self) -> PreparedProblem:
        check_rows(self.loss, len(self.sample.base), len(self.gamma), self.scene.has_classes)
        scene = self.scene
        job = Reduction(origin_of(scene), scene.raw_basis, scene.scale, scene.x_range)
        reduced = self.worker.progress(job).result if job.is_slow else _reduce_now(job)
        return prepare(reduced, self.scene.noise, self.gamma, self.loss)

    @cached_property
    def _memos(self) -> Memos:
        return _memos_of(self.prepared)

    def remembered(self, owner: Hashable, key: Hashable, compute: Callable[[], Value]) -> Value:
        """Return the value that is kept under this key for the prepared problem, and compute it if there is none.

        Every Analysis of the problem shares it. Each owner, usually a function, keeps its most recently used values.
        """
        memo = self._memos.setdefault(owner, {})
        value = memo.pop(key) if key in memo else compute()
        memo[key] = value  # a dict keeps its order, so the least recently used comes first
        if len(memo) > _MEMOS:
            del memo[next(iter(memo))]
        return value

    @cached_property
    def penalty(self) -> Penalty:
        """Return the selected penalty."""
        return self.scene.regularizer

    def path_for(self, penalty: Penalty) -> Path:
        _refuse_counts(penalty)
        return self.remembered(Path, penalty, lambda: self.prepared.problem.path(penalty))

    def has_path_for(self, penalty: Penalty) -> bool:
        """Return whether this penalty's path has been made already, so that asking for it costs nothing."""
        return penalty in self._memos.get(Path, {})

    @property
    def path(self) -> Path:
        return self.path_for(self.penalty)

    @cached_property
    def noise_variance(self) -> float:
        """Return the scene's σ², or for a table its unbiased estimate from least squares, whatever λ is."""
        if not self.scene.imported:
            return self.scene.noise
        problem = self.prepared.problem
        if problem.n <= problem.rank:
            raise Unavailable(tr("Least squares fits every point, so σ² cannot be estimated. Lower the degree."))
        return self.unregularized.e_in * problem.n / (problem.n - problem.rank)

    @property
    def given_lambda(self) -> float | None:
        """Return the λ that the scene holds or that its τ gives, or None if it holds C."""
        if self.scene.prior_width is None:
            return self.scene.lam
        return lambda_at(self.penalty, self.noise_variance, self.scene.prior_width)

    @cached_property
    def attempt(self) -> Fit:
        """Return the solver's answer, even where rounding makes it worthless."""
        scene = self.scene
        if self.penalty.counts_weights:
            job = BestSubset(self.prepared.least_squares, scene.lam, scene.C)
            return self.quick_or_slow(job, job.is_slow).result
        return self.path.checked_at(lam=self.given_lambda, C=scene.C)

    @property
    def fit(self) -> Fit:
        return trusted(self.attempt)

    def quick_or_slow(self, job: Job[Result], is_slow: bool) -> Progress[Result]:
        """Return the job's progress. A slow one goes to the worker, and a quick one runs now, once a problem."""
        return self.worker.progress(job) if is_slow else Progress(self._run_now(job))

    @per_problem
    def _run_now(self, job: Job[Any]) -> Any:
        return job.run(ignore_progress)

    def lambda_ratio(self, penalty: Penalty) -> float:
        """Return another penalty's λ over the selected one's, when the two are compared.

        It is 1, except that L1's λ carries y's unit, so imported data compare them as if y were standardised.
        """
        if not (self.scene.imported and self.scene.scale == "auto") or self.loss.classifies:
            return 1.0
        with np.errstate(over="ignore"):
            ratio = np.power(self.sample.y_spread, penalty.y_power - self.penalty.y_power)
        return float(ratio.clip(TINY, HUGE))

    def lambda_for(self, penalty: Penalty) -> float:
        """Return the λ at which another penalty is compared with the selected one."""
        _refuse_counts(self.penalty)
        return self.attempt.lam * self.lambda_ratio(penalty)

    def fit_for(self, penalty: Penalty) -> Fit:
        """Return another penalty's solution at `lambda_for` it."""
        if penalty == self.penalty:
            return self.fit
        if penalty not in self._fits:
            self._fits[penalty] = self.path_for(penalty).checked_at(lam=self.lambda_for(penalty))
        return trusted(self._fits[penalty])

    @per_problem
    def fit_at(self, penalty: Penalty, lam: float) -> Fit:
        """Return the solution at a λ that does not follow the slider. It may be unreliable."""
        return self.path_for(penalty).checked_at(lam=lam)

    @property
    def unregularized(self) -> Fit:
        return trusted(self.fit_at(L2 if self.penalty.counts_weights else self.penalty, 0.0))

    @cached_property
    def e_out(self) -> float | None:
        value = self.prepared.e_out(self.fit.w)
        return None if value is None else float(value)

    @property
    def e_aug(self) -> float | None:
        fit = self.fit
        if math.isnan(fit.lam) or not fit.has_lambda:
            return None
        return fit.e_in + (fit.lam / self.prepared.problem.n * fit.omega if fit.omega else 0.0)

    @property
    def state(self) -> str:
        """Return where the optimum lies: inactive, not unique, origin, boundary, vertex, edge or face."""
        fit, problem = self.fit, self.prepared.problem
        is_subset = self.penalty.counts_weights
        if fit.lam == 0 or not len(problem.penalized) or (is_subset and fit.d_eff >= problem.rank):
            return "inactive"
        if not fit.unique:
            return "not unique"
        w = fit.w[problem.penalized]
        if not w.any():
            return "origin"
        return "boundary" if is_subset else self.path.penalty.place(w, problem.factors)

    @property
    def lambda_span(self) -> Span:
        return whole_decades(self.path.lambda_span)

    @property
    def noise_limit(self) -> float:
        """Return the σ² at which the noise slider ends."""
        if self.scene.generates_classes:
            return MOST_NOISE
        spread = self.sample.y_spread if self.scene.imported else 1.0
        variance = np.clip(spread * spread, *_NOISE_LIMIT_RANGE)
        return float(f"{variance:.0e}")

    @property
    def x_span(self) -> Span:
        """Return the range of inputs that a curve is drawn over."""
        low, high = self.sample.x_span
        if not self.scene.imported:
            return min(low, self.scene.domain[0]), max(high, self.scene.domain[1])
        reach = max(abs(low) / 10, 1.0) if low == high else 0.0
        return low - reach, high + reach

    def curves(self, w: Array, x: Array) -> Array:
        """Return the predictions in y's units for weights of shape (..., weights), with shape (..., points)."""
        return self.prepared.predictions(self.scores(w, x))

    def scores(self, w: Array, x: Array) -> Array:
        """Return wᵀz at each x for weights of shape (..., weights), with shape (..., points)."""
        with np.errstate(over="ignore", invalid="ignore"):
            return w @ self.prepared.basis.features(x.reshape(-1, self.scene.inputs)).T

    @property
    def coefficients(self) -> list[float]:
        """Return the fit's coefficients in the data's own units, with the constant first."""
        sample = self.sample
        rows = np.r_[sample.shown, sample.x.argmin(axis=0), sample.x.argmax(axis=0)]
        spread = 1.0 if self.loss.classifies else sample.y_spread
        return self.prepared.basis.coefficients(self.fit.w, sample.x[rows], spread)

    @property
    def has_free_intercept(self) -> bool:
        return self.scene.orders[0] == 0 and self.gamma[0] == 0

    def target_inputs(self, x: Array) -> Array:
        """Return the inputs to draw the target over: `x`, or for a formula enough to trace every step and wave."""
        scene = self.scene
        if scene.target is None or not is_formula(scene.target):
            return x
        edges = smooth_pieces(scene.target, scene.domain)
        count = min(max(_TARGET_POINTS // len(edges), 7), 25)
        places = np.linspace(_INSIDE_A_PIECE, 1 - _INSIDE_A_PIECE, count)
        return (edges[:-1, None] + np.diff(edges)[:, None] * places).ravel()

    def target_curve(self, x: Array) -> Array | None:
        """Return the target's values at x, or None if there is no target. A formula is NaN outside its domain."""
        target = self.prepared.target
        if target is None:
            return None
        if not is_formula(target.name):
            return target(x)
        inside = x.clip(*self.scene.domain)  # a formula is known to be finite only there
        return np.where(np.abs(inside - x) < _DOMAIN_ROUNDING, target(inside), np.nan)
