"""Cross-validation, and the 0/1 error of a classifier."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from regviz.errors import InputError, Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array, Indices
from regviz.model.linalg import column_norms, triangle
from regviz.model.problem import Problem
from regviz.model.sample import reduce_rows, with_noise
from regviz.model.solvers import PENALTIES
from regviz.model.solvers.lasso import LassoPath
from regviz.model.solvers.subset import MAX_SUBSETS, BestSubset, SubsetSearch
from regviz.model.stage import Stage, mean_square
from regviz.model.studies.paths import lambda_grid
from regviz.model.studies.subsets import largest_size
from regviz.model.targets import stream
from regviz.model.work import Progress, Report, ignore_progress

MAX_LEAVE_ONE_OUT = 5000
DEFAULT_FOLDS = 10
_MAX_VALIDATED_SUBSETS = 5 * MAX_SUBSETS  # over all the folds
_SUBSETS_A_SIZE = 100  # what solving for one size's weights costs, in subsets tried


@dataclass(frozen=True, eq=False)
class Validation:
    """The errors at strengths that run from the weakest to the strongest: rising λ, or falling C."""

    setting: str  # "lam", or for the best subset "C"
    strengths: Array
    mean: Array
    standard_error: Array
    folds: int  # 0 for leave-one-out
    rounding: float  # errors closer together than this cannot be told apart
    is_cut_short: bool = False  # there are larger subsets, too many to try

    @property
    def best(self) -> int:
        """Ties, up to rounding, go to the stronger. But a λ that does no better than 0, and little else, is 0."""
        tied = np.flatnonzero(self.mean <= self.mean.min() * (1 + 1e-9) + self.rounding)
        is_needless = self.setting == "lam" and self.strengths[tied[0]] == 0 and tied[-1] < len(self.mean) - 1
        return int(tied[0] if is_needless else tied[-1])

    @property
    def one_standard_error(self) -> int:
        """The strongest whose error is within one standard error of the least."""
        limit = self.mean[self.best] + self.standard_error[self.best]
        return int(np.flatnonzero(self.mean <= limit)[-1])

    def choice(self, cautious: bool = False) -> dict[str, float]:
        """As a scene's setting."""
        if self.is_cut_short and self.best == 0:
            raise InputError(
                tr(
                    "Validation tried up to {count:g} weights, and more may be better, "
                    "but there are too many subsets to try. Give C.",
                    count=self.strengths[0],
                )
            )
        return {self.setting: min(float(self.strengths[self.one_standard_error if cautious else self.best]), 1e300)}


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
    strengths: tuple[float, ...]  # values of λ, or for the best subset of C

    @property
    def has_closed_form(self) -> bool:
        return self.penalty == "l2" and self.folds == 0

    def _summary(self, errors: Array, sizes: Array) -> Validation:
        """`errors` has a row for each fold, and `sizes` the rows in it."""
        errors, problem = np.nan_to_num(errors, nan=1e300).clip(max=1e305), self.stage.problem
        mean, count = sizes / sizes.sum() @ errors, len(errors)
        standard_error = column_norms(errors - mean) / math.sqrt(max(count * (count - 1), 1))
        rounding = (1e-13 * problem.y_norm) ** 2 / problem.n
        is_subset = self.penalty == "l0"
        is_cut_short = is_subset and self.strengths[0] < problem.penalized_rank
        setting, strengths = "C" if is_subset else "lam", np.array(self.strengths)
        return Validation(setting, strengths, mean, standard_error, self.folds, rounding, is_cut_short)

    def run(self, report: Report) -> Validation:
        stage, lambdas = self.stage, np.array(self.strengths)
        rows, whole = stage.sample.train, stage.problem
        if len(rows) < 2:
            raise Unavailable(tr("Cross-validation needs at least 2 points."))
        if self.has_closed_form:
            residuals = ridge_leave_one_out(stage.unreduced, lambdas)
            if not np.isnan(residuals).any():
                return self._summary(mean_square(residuals[..., None], 1), np.ones(len(rows)))

        shuffled = stream(stage.reduced.origin.seed, "folds").permutation(rows)
        folds = np.array_split(shuffled, min(self.folds or len(rows), len(rows)))
        blocks = self._blocks(folds, report)
        sizes = np.array([float(len(fold)) for fold in folds])
        errors = np.empty((len(folds), len(lambdas)))
        for done, rest in enumerate(_all_but_each(blocks, blocks[0][:0])):
            size = len(folds[done])
            problem = Problem(rest[:, :-1], rest[:, -1], whole.gamma, len(rows) - size)
            weights = self._solve(problem, lambda *_: report(0.0))
            errors[done] = mean_square(weights @ blocks[done][:, :-1].T - blocks[done][:, -1], size)
            rough = None
            if done % (len(folds) // 40 + 1) == 0 and done:
                rough = self._summary(errors[: done + 1], sizes[: done + 1])
            report((done + 1) / (len(folds) + 1), rough)
        return self._summary(errors, sizes)

    def _blocks(self, folds: list[Indices], report: Report) -> list[Array]:
        """[Z y] for each fold, reduced by QR if it is tall."""
        stage = self.stage
        if len(folds[0]) == 1:
            rows = np.concatenate(folds)
            return list(np.column_stack([stage.basis.features(stage.sample.x[rows]), stage.y[rows]])[:, None])
        factors = (reduce_rows(stage.sample, stage.basis, np.sort(rows), lambda *_: report(0.0)) for rows in folds)
        return [np.column_stack(with_noise(factor, stage.noise)) for factor in factors]

    def _solve(self, problem: Problem, report: Report) -> Array:
        """One row of weights for each strength."""
        if self.penalty == "l0":
            return np.array([BestSubset(problem, None, size).run(report).w for size in self.strengths])
        lambdas = np.array(self.strengths)
        if self.penalty == "l1":
            return LassoPath(problem, down_to=min(self.strengths)).weights(lambdas)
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
    return analysis.quick_or_slow(job, is_slow=not job.has_closed_form)


def validate(analysis: Analysis) -> Progress[Validation]:
    """The validation error at every strength."""
    scene, stage = analysis.scene, analysis.stage
    folds = scene.folds or (DEFAULT_FOLDS if stage.problem.n > MAX_LEAVE_ONE_OUT else 0)
    if scene.penalty == "l0":
        return _result(analysis, _over_sizes(stage, folds))
    path = analysis.path

    def over_lambdas() -> CrossValidation:
        """Sparser values go on down to 0, since leaving rows out can make a far smaller λ matter."""
        grid = lambda_grid(path, 161)
        lower = np.append(0.0, grid[0] * np.logspace(-10, 0, 31)[:-1])
        lambdas = np.union1d(lower[lower >= path.floor], grid)
        return CrossValidation(stage, scene.penalty, path.mix, folds, tuple(lambdas.tolist()))

    return _result(analysis, stage.keep((path, "validation", folds), over_lambdas))


def _over_sizes(stage: Stage, folds: int) -> CrossValidation:
    """Every subset size, or as many as the limit allows. Leave-one-out gives way to 10 folds before any size does."""
    problem = stage.problem
    each_fold = SubsetSearch(problem).count_all() + _SUBSETS_A_SIZE * problem.penalized_rank
    if not folds and problem.n > DEFAULT_FOLDS and problem.n * each_fold > _MAX_VALIDATED_SUBSETS:
        folds = DEFAULT_FOLDS
    most = largest_size(problem, min(_MAX_VALIDATED_SUBSETS / min(folds or problem.n, problem.n), MAX_SUBSETS))
    return CrossValidation(stage, "l0", 0.0, folds, tuple(map(float, range(most, -1, -1))))


def leave_one_out_error(analysis: Analysis) -> float | None:
    """At the scene's own strength. None past the row limit, or where it would take too many subset searches."""
    scene, stage, fit = analysis.scene, analysis.stage, analysis.fit
    rows, is_subset = stage.problem.n, scene.penalty == "l0"
    if not 2 <= rows <= MAX_LEAVE_ONE_OUT:
        return None
    if is_subset and rows * BestSubset(stage.problem, None, fit.C).count > _MAX_VALIDATED_SUBSETS:
        return None
    job = CrossValidation(stage, scene.penalty, scene.l1_ratio, 0, (fit.C if is_subset else fit.lam,))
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
