"""Cross-validation, and the 0/1 error of a classifier."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array, Indices
from regviz.model.linalg import column_norms, triangle
from regviz.model.problem import Problem
from regviz.model.sample import reduce_rows, with_noise
from regviz.model.solvers import PENALTIES
from regviz.model.solvers.lasso import LassoPath
from regviz.model.solvers.subset import MAX_SUBSETS, BestSubset
from regviz.model.stage import Stage, mean_square
from regviz.model.targets import stream
from regviz.model.work import Progress, Report, ignore_progress

MAX_LEAVE_ONE_OUT = 5000
DEFAULT_FOLDS = 10


@dataclass(frozen=True, eq=False)
class Validation:
    lambdas: Array
    mean: Array
    standard_error: Array
    folds: int  # 0 for leave-one-out

    @property
    def best(self) -> int:
        """Ties, up to rounding, go to the larger λ."""
        return int(np.flatnonzero(self.mean <= self.mean.min() * (1 + 1e-9))[-1])

    @property
    def one_standard_error(self) -> int:
        """The largest λ whose error is within one standard error of the least."""
        limit = self.mean[self.best] + self.standard_error[self.best]
        return int(np.flatnonzero(self.mean <= limit)[-1])


def _summary(lambdas: Array, errors: Array, sizes: Array, folds: int) -> Validation:
    """`errors` has a row for each fold, and `sizes` the rows in it."""
    errors = np.nan_to_num(errors, nan=1e300).clip(max=1e305)
    mean = sizes / sizes.sum() @ errors
    count = len(errors)
    return Validation(lambdas, mean, column_norms(errors - mean) / math.sqrt(max(count * (count - 1), 1)), folds)


def ridge_leave_one_out(problem: Problem, lambdas: Array) -> Array:
    """The residual of each row (down) left out at each λ (across): r_i/(1 − h_ii), or its limit at λ = 0.

    Both parts are built from what the fit misses, so neither is a difference of nearly equal numbers.
    """
    left, s, y = problem.svd.left, problem.svd.values, problem.target
    span = np.hstack([problem.free.left, left])
    outside, residual = 1 - np.einsum("ij,ij->i", span, span), y - left @ (left.T @ y)
    heavy = np.flatnonzero(outside < 1e-3)
    spikes = np.zeros((len(y), len(heavy)))
    spikes[heavy, np.arange(len(heavy))] = 1
    for _ in range(2):
        spikes -= span @ (span.T @ spikes)
    outside[heavy], residual[heavy] = np.einsum("ij,ij->j", spikes, spikes), y @ spikes
    pinned = outside < 1e-26  # least squares passes through these rows whatever their y
    with np.errstate(over="ignore", divide="ignore", invalid="ignore"):
        lost = 1 / (1 + s[:, None] * (s[:, None] / lambdas))
        votes, leverages = left * (left.T @ y), left * left
        errors = (residual[:, None] + votes @ lost) / (outside[:, None] + leverages @ lost)
        if pinned.any() and len(s):
            relative = np.where(lambdas == 0, (s[-1] / s[:, None]) ** 2, lost)
            errors[pinned] = (votes[pinned] @ relative) / (leverages[pinned] @ relative)
    errors[pinned & (leverages.sum(axis=1) < 1e-20)] = np.nan  # free weights alone fit these rows
    return errors


@dataclass(frozen=True)
class CrossValidation:
    stage: Stage
    penalty: str
    mix: float
    folds: int
    lambdas: tuple[float, ...]
    budget: float | None = None  # the best subset is validated at its C, not at a λ

    @property
    def has_closed_form(self) -> bool:
        return self.penalty == "l2" and self.folds == 0

    def run(self, report: Report) -> Validation:
        stage, lambdas = self.stage, np.array(self.lambdas)
        rows, whole = stage.sample.train, stage.problem
        if len(rows) < 2:
            raise Unavailable(tr("Cross-validation needs at least 2 points."))
        if self.has_closed_form:
            residuals = ridge_leave_one_out(stage.unreduced, lambdas)
            if not np.isnan(residuals).any():
                return _summary(lambdas, mean_square(residuals[..., None], 1), np.ones(len(rows)), 0)

        shuffled = stream(stage.reduced.origin.seed, "folds").permutation(rows)
        folds = np.array_split(shuffled, min(self.folds or len(rows), len(rows)))
        blocks = self._blocks(folds, report)
        sizes = np.array([float(len(fold)) for fold in folds])
        errors = np.empty((len(folds), len(lambdas)))
        for done, rest in enumerate(_all_but_each(blocks, blocks[0][:0])):
            size = len(folds[done])
            problem = Problem(rest[:, :-1], rest[:, -1], whole.gamma, len(rows) - size)
            errors[done] = mean_square(self._solve(problem) @ blocks[done][:, :-1].T - blocks[done][:, -1], size)
            rough = None
            if done % (len(folds) // 40 + 1) == 0 and done:
                rough = _summary(lambdas, errors[: done + 1], sizes[: done + 1], self.folds)
            report((done + 1) / (len(folds) + 1), rough)
        return _summary(lambdas, errors, sizes, self.folds)

    def _blocks(self, folds: list[Indices], report: Report) -> list[Array]:
        """[Z y] for each fold, reduced by QR if it is tall."""
        stage = self.stage
        if len(folds[0]) == 1:
            rows = np.concatenate(folds)
            return list(np.column_stack([stage.basis.features(stage.sample.x[rows]), stage.y[rows]])[:, None])
        factors = (reduce_rows(stage.sample, stage.basis, np.sort(rows), lambda *_: report(0.0)) for rows in folds)
        return [np.column_stack(with_noise(factor, stage.noise)) for factor in factors]

    def _solve(self, problem: Problem) -> Array:
        lambdas = np.array(self.lambdas)
        if self.budget is not None:
            return BestSubset(problem, None, self.budget).run(ignore_progress).w[None]
        if self.penalty == "l1":
            return LassoPath(problem, down_to=min(self.lambdas)).weights(lambdas)
        return PENALTIES[self.penalty].path(problem, self.mix).weights(lambdas)


def _all_but_each(blocks: list[Array], outside: Array) -> Iterator[Array]:
    """For each block, the R factor of all the others. Halving makes this O(k log k), with no downdating."""
    if len(blocks) == 1:
        yield outside
        return
    first, second = blocks[: len(blocks) // 2], blocks[len(blocks) // 2 :]
    yield from _all_but_each(first, triangle(np.vstack([outside, *second])))
    yield from _all_but_each(second, triangle(np.vstack([outside, *first])))


def _result(analysis: Analysis, job: CrossValidation) -> Progress[Validation]:
    if job.has_closed_form:
        return Progress(analysis.stage.keep(job, lambda: job.run(ignore_progress)))
    return analysis.worker.progress(job)


def validate(analysis: Analysis) -> Progress[Validation]:
    """The validation error over all of the λ slider. The grid scales with the problem, so units do not matter."""
    scene, stage, path = analysis.scene, analysis.stage, analysis.path
    if math.isinf(path.floor):
        analysis.fit  # noqa: B018  (raises the explanation)

    def job() -> CrossValidation:
        low, high = path.lambda_span
        low = max(low / 10, path.floor)
        lambdas = np.geomspace(low, max(high, low) * 10, 161).tolist()
        folds = scene.folds or (DEFAULT_FOLDS if stage.problem.n > MAX_LEAVE_ONE_OUT else 0)
        return CrossValidation(stage, scene.penalty, path.mix, folds, tuple(lambdas))

    return _result(analysis, stage.keep((path, "validation", scene.folds), job))


def leave_one_out_error(analysis: Analysis) -> float | None:
    """At the scene's own strength. None past the row limit, or where it would take too many subset searches."""
    scene, stage, fit = analysis.scene, analysis.stage, analysis.fit
    rows = stage.problem.n
    if not 2 <= rows <= MAX_LEAVE_ONE_OUT:
        return None
    budget = None
    if scene.penalty == "l0":
        budget = fit.C
        if rows * BestSubset(stage.problem, None, budget).count > 5 * MAX_SUBSETS:
            return None
    lam = fit.lam if budget is None else 0.0
    job = CrossValidation(stage, scene.penalty, scene.l1_ratio, 0, (lam,), budget)
    return float(_result(analysis, job).result.mean[0])


def quick_leave_one_out_error(analysis: Analysis) -> float | None:
    """Only where the closed form can keep up with a drag."""
    if analysis.scene.penalty != "l2" or not 2 <= analysis.stage.problem.n <= 1000:
        return None
    residuals = ridge_leave_one_out(analysis.stage.unreduced, np.array([analysis.fit.lam]))[:, 0]
    return float(mean_square(residuals, len(residuals)))


@dataclass(frozen=True)
class Misclassification:
    """The share of training rows, and of held-out rows, where the prediction's sign is not y."""

    stage: Stage
    w: tuple[float, ...]

    def run(self, report: Report) -> tuple[float, float | None]:
        sample, step = self.stage.sample, 5000
        wrong = np.empty(len(sample.base), bool)
        for start in range(0, len(wrong), step):
            report(start / len(wrong))
            rows = slice(start, start + step)
            wrong[rows] = (self.stage.basis.features(sample.x[rows]) @ self.w >= 0) != (sample.base[rows] > 0)
        return float(wrong[sample.train].mean()), float(wrong[sample.test].mean()) if len(sample.test) else None


def misclassified(analysis: Analysis) -> tuple[float, float | None] | None:
    """None unless y is ±1."""
    if not (analysis.scene.imported and analysis.sample.is_binary):
        return None
    job = Misclassification(analysis.stage, tuple(analysis.fit.w.tolist()))
    if analysis.sample.x.size > 5000:
        return analysis.worker.progress(job, wait=False).result
    return job.run(ignore_progress)
