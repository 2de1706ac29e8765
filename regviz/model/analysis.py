"""Every number that follows from a Scene, computed when it is first asked for."""

import math
from functools import cached_property, lru_cache

import numpy as np

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.api import rounding_message
from regviz.model.arrays import Array, Span
from regviz.model.sample import Origin, Reduced, Reduction, Sample, sample_of
from regviz.model.scene import Scene
from regviz.model.solvers.base import Fit, Path
from regviz.model.solvers.subset import BestSubset
from regviz.model.stage import Stage, stage_of, whole_decades
from regviz.model.work import INLINE, Job, Progress, Result, Worker, ignore_progress


@lru_cache(maxsize=6)
def _reduce_now(reduction: Reduction) -> Reduced:
    return reduction.run(ignore_progress)


def trusted(fit: Fit) -> Fit:
    if not (fit.reliable and math.isfinite(fit.e_in)):
        raise Unavailable(rounding_message())
    return fit


class Analysis:
    """A property raises Unavailable, with the reason, where its value does not exist or is not ready."""

    def __init__(self, scene: Scene, worker: Worker = INLINE) -> None:
        self.scene, self.worker = scene, worker
        self._fits: dict[str, Fit] = {}

    def variant(self, **changes: object) -> "Analysis":
        return Analysis(self.scene.replace(**changes), self.worker)

    @cached_property
    def sample(self) -> Sample:
        return sample_of(Origin.of(self.scene))

    @cached_property
    def gamma(self) -> tuple[float, ...]:
        return self.scene.gamma

    @cached_property
    def stage(self) -> Stage:
        job = Reduction.of(self.scene)
        reduced = self.worker.progress(job).result if job.is_slow else _reduce_now(job)
        return stage_of(reduced, self.scene.noise, self.gamma)

    def path_for(self, penalty: str) -> Path:
        if penalty == "l0":
            raise Unavailable(tr("This view needs L2, L1 or the elastic net: the best subset has no region or path."))
        return self.stage.path(penalty, self.scene.l1_ratio)

    @property
    def path(self) -> Path:
        return self.path_for(self.scene.penalty)

    @cached_property
    def attempt(self) -> Fit:
        """The solver's answer, even where rounding makes it worthless."""
        scene = self.scene
        if scene.penalty == "l0":
            return self.best_subset(scene.lam, scene.C)
        return self.path.checked_at(lam=scene.lam, C=scene.C)

    @property
    def fit(self) -> Fit:
        return trusted(self.attempt)

    def quick_or_slow(self, job: Job[Result], is_slow: bool) -> Progress[Result]:
        """A slow job goes to the worker. A quick one runs now, once for this stage."""
        if is_slow:
            return self.worker.progress(job)
        return Progress(self.stage.keep(job, lambda: job.run(ignore_progress)))

    def best_subset(self, lam: float | None, budget: float | None) -> Fit:
        job = BestSubset(self.stage.problem, lam, budget)
        return self.quick_or_slow(job, job.is_slow).result

    def lambda_ratio(self, penalty: str) -> float:
        """Another penalty's λ over the selected one's, when the two are compared.

        It is 1, except that L1's λ carries y's unit, so imported data compare them as if y were standardised.
        """
        scene = self.scene
        if scene.imported and scene.scale == "auto" and (penalty == "l1") != (scene.penalty == "l1"):
            return self.sample.y_spread if penalty == "l1" else 1 / self.sample.y_spread
        return 1.0

    def lambda_for(self, penalty: str) -> float:
        """The λ at which another penalty is compared with the selected one."""
        self.path_for(self.scene.penalty)  # refuses the best subset
        return self.attempt.lam * self.lambda_ratio(penalty)

    def fit_for(self, penalty: str) -> Fit:
        """Another penalty's solution at the same λ."""
        if penalty == self.scene.penalty:
            return self.fit
        if penalty not in self._fits:
            self._fits[penalty] = self.path_for(penalty).checked_at(lam=self.lambda_for(penalty))
        return trusted(self._fits[penalty])

    @property
    def other_penalty(self) -> str:
        return "l1" if self.scene.penalty == "l2" else "l2"

    @cached_property
    def unregularized(self) -> Fit:
        path = self.path_for("l2" if self.scene.penalty == "l0" else self.scene.penalty)
        return trusted(self.stage.keep((path, "unregularized"), lambda: path.checked_at(lam=0)))

    @cached_property
    def e_out(self) -> float | None:
        value = self.stage.e_out(self.fit.w)
        return None if value is None else float(value)

    @property
    def e_aug(self) -> float | None:
        fit = self.fit
        if math.isnan(fit.lam):
            return None
        return fit.e_in + (fit.lam / self.stage.problem.n * fit.omega if fit.omega else 0.0)

    @property
    def state(self) -> str:
        """Where the optimum lies: inactive, not unique, origin, boundary, vertex, edge or face."""
        fit, problem = self.fit, self.stage.problem
        is_subset = self.scene.penalty == "l0"
        if fit.lam == 0 or not len(problem.penalized) or (is_subset and fit.d_eff >= problem.rank):
            return "inactive"
        if not fit.unique:
            return "not unique"
        count = int(np.count_nonzero(fit.w[problem.penalized]))
        if count == 0:
            return "origin"
        if is_subset or self.path.mix == 0 or (self.path.mix < 1 and count > 1):
            return "boundary"
        return {1: "vertex", 2: "edge"}.get(count, "face")

    @property
    def lambda_span(self) -> Span:
        return whole_decades(self.path.lambda_span)

    @property
    def noise_limit(self) -> float:
        """Where the noise slider ends."""
        spread = self.sample.y_spread if self.scene.imported else 1.0
        return float(f"{min(max(spread * spread, 1e-300), 1e301):.0e}")

    @property
    def x_span(self) -> Span:
        """The inputs that a curve is drawn over."""
        low, high = self.sample.x_span
        if not self.scene.imported:
            return min(low, self.scene.domain[0]), max(high, self.scene.domain[1])
        reach = max(abs(low) / 10, 1.0) if low == high else 0.0
        return low - reach, high + reach

    def curves(self, w: Array, x: Array) -> Array:
        """The values at x of the hypotheses with these weights."""
        with np.errstate(over="ignore", invalid="ignore"):
            return w @ self.stage.keep(x.tobytes(), lambda: self.stage.basis.features(x)).T

    @property
    def coefficients(self) -> list[float]:
        """The fit in the data's own units, constant first."""
        sample = self.sample
        rows = np.r_[sample.shown, sample.x.argmin(axis=0), sample.x.argmax(axis=0)]
        return self.stage.basis.coefficients(self.fit.w, sample.x[rows], sample.y_spread)

    @property
    def has_free_intercept(self) -> bool:
        return self.scene.orders[0] == 0 and self.gamma[0] == 0

    def target_curve(self, x: Array) -> Array | None:
        target = self.stage.target
        return None if target is None else self.stage.keep((target, x.tobytes()), lambda: target(x))
