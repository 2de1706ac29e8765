"""The job of cross-validation: fit all but one fold at each strength, and score on that fold."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import compress

import numpy as np

from regviz.errors import InputError, Unavailable
from regviz.language import tr
from regviz.model.arrays import Array, Indices
from regviz.model.fitting.least_squares import Problem
from regviz.model.fitting.loss import LossProblem
from regviz.model.fitting.penalty import Penalty
from regviz.model.jobs import Report, ignore_progress
from regviz.model.penalties.subset import BestSubset
from regviz.model.prepared import PreparedProblem
from regviz.model.samples.reduction import reduce_rows, with_noise
from regviz.model.samples.streams import stream
from regviz.model.solvers.linalg import column_norms, mean_square, triangle

_THINNING = 3  # a first estimate is worked out at one λ in so many, and interpolated between them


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


@dataclass(frozen=True)
class CrossValidation:
    prepared: PreparedProblem
    penalty: Penalty
    folds: int
    strengths: tuple[float, ...]  # values of λ, or for the best subset of C

    @property
    def has_closed_form(self) -> bool:
        return self.penalty.is_quadratic and self.prepared.loss.is_quadratic and self.folds == 0

    def _summary(self, errors: Array, sizes: Array) -> Validation:
        """`errors` has a row for each fold, and `sizes` the rows in it."""
        errors, problem = np.nan_to_num(errors, nan=1e300).clip(max=1e305), self.prepared.problem
        mean, count = sizes / sizes.sum() @ errors, len(errors)
        standard_error = column_norms(errors - mean) / math.sqrt(max(count * (count - 1), 1))
        rounding = (1e-13 * problem.y_norm) ** 2 / problem.n
        is_subset = self.penalty.counts_weights
        is_cut_short = is_subset and self.strengths[0] < self.prepared.least_squares.penalized_rank
        setting, strengths = "C" if is_subset else "lam", np.array(self.strengths)
        return Validation(setting, strengths, mean, standard_error, self.folds, rounding, is_cut_short)

    def run(self, report: Report) -> Validation:
        prepared, lambdas = self.prepared, np.array(self.strengths)
        report(0.0)
        rows, whole = prepared.sample.train, prepared.problem
        if len(rows) < 2:
            raise Unavailable(tr("Cross-validation needs at least 2 points."))
        report(0.0)
        count = min(self.folds or len(rows), len(rows))
        errors = np.full((count, len(lambdas)), np.nan)
        if self.folds == 0 and (residuals := self._left_out(lambdas, report)) is not None:
            errors = mean_square(residuals[..., None], 1)
            if not np.isnan(errors).any():
                return self._summary(errors, np.ones(count))

        order = stream(prepared.reduced.origin.seed, "folds").permutation(len(rows))
        folds, errors = np.array_split(rows[order], count), errors[order] if self.folds == 0 else errors
        guesses = None if report is ignore_progress else self._guesses(lambdas, order)
        if guesses is not None:
            report(0.0, self._summary(guesses, np.ones(count)))
        blocks, sizes = self._blocks(folds, report), np.array([float(len(fold)) for fold in folds])
        is_done = ~np.isnan(errors).any(axis=1)
        waiting = np.flatnonzero(~is_done).tolist()
        reduce = triangle if whole.loss.is_quadratic else np.asarray
        outside = reduce(np.vstack([blocks[0][:0], *compress(blocks, is_done)]))
        for done, rest in enumerate(_all_but_each([blocks[fold] for fold in waiting], outside, reduce)):
            fold, rough = waiting[done], None
            gaps = np.isnan(errors[fold])
            errors[fold, gaps] = self._errors(rest, blocks[fold], len(folds[fold]), lambdas[gaps], report)
            is_done[fold] = True
            if done % (len(waiting) // 40 + 1) == 0 and done:
                known = np.where(is_done[:, None], errors, np.nan if guesses is None else guesses)
                is_known = is_done | (guesses is not None)
                rough = self._summary(known[is_known], sizes[is_known])
            report((done + 1) / (len(waiting) + 1), rough)
        return self._summary(errors, sizes)

    def _left_out(self, lambdas: Array, report: Report) -> Array | None:
        """Each row's residual at each λ without refitting, or NaN where that fails. None if refitting is quicker."""
        prepared, problem, share = self.prepared, self.prepared.problem, self.penalty.l1_share
        if self.has_closed_form:
            return self.penalty.leave_one_out(prepared.unreduced, lambdas)
        is_few = problem.n < 2 * problem.size or problem.n * problem.size * self.penalty.effort < 4 * len(lambdas)
        if share is None or not prepared.loss.is_quadratic or is_few:
            return None
        return self.penalty.leave_one_out(prepared.unreduced, lambdas, lambda fraction, *_: report(fraction / 2))

    def _guesses(self, lambdas: Array, order: Indices) -> Array | None:
        """Estimates of leave-one-out's errors, which stand in for the rows that are not yet refitted."""
        prepared = self.prepared
        if self.folds or self.penalty.counts_weights or self.penalty.l1_share is not None:
            return None
        nodes = np.arange(0, len(lambdas) + _THINNING - 1, _THINNING)
        path = prepared.problem.path(self.penalty)
        if (residuals := path.rough_left_out(lambda: prepared.unreduced, lambdas.take(nodes, mode="clip"))) is None:
            return None
        shares = np.maximum(1 - np.abs(np.arange(len(lambdas)) - nodes[:, None]) / _THINNING, 0.0)
        return mean_square((residuals[order] @ shares)[..., None], 1)

    def _errors(self, rest: Array, fold: Array, size: int, strengths: Array, report: Report) -> Array:
        """On a fold of so many rows, of the fits to the rest. Both are [Z y]."""
        whole = self.prepared.problem
        problem = whole.loss.problem(rest[:, :-1], rest[:, -1], whole.gamma, whole.n - size)
        weights = self._solve(problem, strengths, lambda *_: report(0.0))
        return whole.loss.mean_error(weights @ fold[:, :-1].T, fold[:, -1], size)

    def _blocks(self, folds: list[Indices], report: Report) -> list[Array]:
        """[Z y] for each fold, reduced by QR if it is tall and the loss allows."""
        prepared = self.prepared
        if len(folds[0]) == 1 or not prepared.loss.is_quadratic:
            ends = np.cumsum([len(fold) for fold in folds[:-1]])
            return np.split(np.column_stack(prepared.rows(np.concatenate(folds))), ends)
        factors = (
            reduce_rows(prepared.sample, prepared.basis, np.sort(rows), lambda *_: report(0.0)) for rows in folds
        )
        return [np.column_stack(with_noise(factor, prepared.noise)) for factor in factors]

    def _solve(self, problem: LossProblem, strengths: Array, report: Report) -> Array:
        """One row of weights for each strength."""
        if self.penalty.counts_weights:
            assert isinstance(problem, Problem)
            return np.array([BestSubset(problem, None, size).run(report).w for size in strengths.tolist()])
        if isinstance(problem, Problem):
            return self.penalty.weights(problem, strengths)
        path, rows = problem.path(self.penalty, down_to=float(strengths.min())), []
        for lam in strengths[::-1, None]:  # each is a solve of its own, so the job can stand aside between them
            report(0.0)
            rows.append(path.weights(lam)[0])
        return np.array(rows[::-1])


def _all_but_each(blocks: list[Array], outside: Array, reduce: Callable[[Array], Array]) -> Iterator[Array]:
    """For each block, all the others, reduced. Halving makes QR O(k log k), with no downdating."""
    if len(blocks) == 1:
        yield outside
        return
    first, second = blocks[: len(blocks) // 2], blocks[len(blocks) // 2 :]
    yield from _all_but_each(first, reduce(np.vstack([outside, *second])), reduce)
    yield from _all_but_each(second, reduce(np.vstack([outside, *first])), reduce)
