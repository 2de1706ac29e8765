"""The job of cross-validation: fit all but one fold at each strength, and score on that fold."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain

import numpy as np

from regviz.errors import InputError, Unavailable
from regviz.language import tr
from regviz.model.arrays import Array, Indices, Mask
from regviz.model.fitting.least_squares import Problem
from regviz.model.fitting.loss import LossProblem
from regviz.model.fitting.penalty import Penalty
from regviz.model.jobs import Report, ignore_progress
from regviz.model.penalties.subset import BestSubset
from regviz.model.prepared import PreparedProblem
from regviz.model.samples.reduction import reduce_rows, with_noise
from regviz.model.samples.streams import stream
from regviz.model.solvers.linalg import column_norms, triangle
from regviz.model.studies.overshoot import can_overshoot, overshoots
from regviz.model.studies.repeats import Omissions

_THINNING = 3  # a first estimate is worked out at one λ in so many, and interpolated between them
_ROUGH_RESULTS = 40  # at most, in one run
_FOLDS_A_BATCH = 40  # that are fitted together; each batch gives a rough result
_CELLS_A_BATCH = 200_000  # folds × rows, so that their margins stay in the processor's cache
_TIE = 1e-9  # errors that differ by less than this share are equal
_Y_DIGITS = 1e-13  # the share of y that rounding may leave in a residual
_EXACT = 1e-9  # an error below this share of y's variance means that the data have no noise
_FAILED, _LARGEST_ERROR = 1e300, 1e305  # these stand in for NaN and infinity, so that a mean of errors exists
_LARGEST_STRENGTH = 1e300  # that a scene takes


@dataclass(frozen=True, eq=False)
class Validation:
    """The errors at strengths that run from the weakest to the strongest: rising λ, or falling C."""

    setting: str  # "lam", or for the best subset "C"
    strengths: Array
    mean: Array
    standard_error: Array
    folds: int  # 0 for leave-one-out
    rounding: float  # errors closer together than this cannot be told apart
    is_cut_short: bool  # there are larger subsets, too many to try
    is_grouped: bool  # rows with equal inputs were left out together
    is_exact: bool  # the rows left out were predicted all but perfectly
    is_wild: Mask  # the fit at this strength strays far from the points, and is never chosen

    @property
    def best(self) -> int:
        """Return the index of the strength with the least error.

        Ties, up to rounding, go to the stronger. But if λ = 0 is among them and the strongest is not, it is 0.
        """
        tied = self._allowed_up_to(self.mean[~self.is_wild].min() * (1 + _TIE) + self.rounding)
        is_needless = self.setting == "lam" and self.strengths[tied[0]] == 0 and tied[-1] < len(self.mean) - 1
        return int(tied[0] if is_needless else tied[-1])

    @property
    def one_standard_error(self) -> int:
        """Return the index of the strongest setting whose error is within one standard error of the least."""
        return int(self._allowed_up_to(self.mean[self.best] + self.standard_error[self.best])[-1])

    @property
    def passes_over_least(self) -> bool:
        """Return whether a wild fit has a lower error than the one that is chosen."""
        return bool(self.mean.min() * (1 + _TIE) + self.rounding < self.mean[self.best])

    def _allowed_up_to(self, error: float) -> Indices:
        return np.flatnonzero((self.mean <= error) & ~self.is_wild)

    def choice(self, cautious: bool = False) -> dict[str, float]:
        """Return the chosen strength as a scene's setting. `cautious` takes the one-standard-error rule."""
        if self.is_cut_short and self.best == 0:
            raise InputError(
                tr(
                    "Validation tried up to {count:g} weights, and more may be better, "
                    "but there are too many subsets to try. Give C.",
                    count=self.strengths[0],
                )
            )
        strength = float(self.strengths[self.one_standard_error if cautious else self.best])
        return {self.setting: min(strength, _LARGEST_STRENGTH)}


@dataclass(frozen=True)
class CrossValidation:
    """The job of k-fold or leave-one-out cross-validation.

    Leave-one-out uses a formula where there is one, and refits only the parts for which that fails.
    """

    prepared: PreparedProblem
    penalty: Penalty
    folds: int  # 0 leaves out one of the `parts` at a time
    parts: Omissions
    strengths: tuple[float, ...]  # values of λ, or for the best subset of C

    @property
    def has_closed_form(self) -> bool:
        return self.penalty.is_quadratic and self.prepared.loss.is_quadratic and self.folds == 0

    @property
    def has_formula(self) -> bool:
        """Return whether leave-one-out goes by a formula. Few rows are more quickly refitted, and others must be."""
        if self.has_closed_form:
            return True
        rows, size = self.parts.count, self.prepared.problem.size
        is_few = rows < 2 * size or rows * size * self.penalty.effort < 4 * len(self.strengths)
        return not (self.folds or is_few) and self.penalty.l1_share is not None and self.prepared.loss.is_quadratic

    def run(self, report: Report) -> Validation:
        report(0.0)
        if self.parts.count < 2:
            raise Unavailable(tr("Cross-validation needs at least 2 points."))
        strengths = np.array(self.strengths)
        summary = partial(self._summary, self._wild_fits(strengths, report))
        count = min(self.folds or self.parts.count, self.parts.count)
        errors = np.full((count, len(strengths)), np.nan)
        if self.has_formula and (residuals := self._left_out(strengths, report)) is not None:
            errors = self.parts.mean_errors(residuals)
            if not np.isnan(errors).any():
                return summary(errors, self.parts.sizes)

        order = stream(self.prepared.reduced.origin.seed, "folds").permutation(self.parts.count)
        folds = self.parts.folds(order, count)
        sizes = np.array([len(fold) for fold in folds])
        if self.folds == 0:
            errors = errors[order]
        estimates = None if report is ignore_progress else self._estimates(strengths, order)
        if estimates is not None:
            report(0.0, summary(estimates, sizes))
        is_done = ~np.isnan(errors).any(axis=1)
        waiting = np.count_nonzero(~is_done)
        finished = chain(self._fit_together(folds, errors, report), self._refit(folds, errors, report))
        for done, fold in enumerate(finished):
            is_done[fold] = True
            rough = None
            if done and done % (waiting // _ROUGH_RESULTS + 1) == 0:
                known = np.where(is_done[:, None], errors, np.nan if estimates is None else estimates)
                is_known = is_done | (estimates is not None)
                rough = summary(known[is_known], sizes[is_known])
            report((done + 1) / (waiting + 1), rough)
        return summary(errors, sizes)

    def _fit_together(self, folds: list[Indices], errors: Array, report: Report) -> Iterator[int]:
        """Do what `_refit` does for a loss that visits every row, many folds at a time. It may leave some NaNs."""
        prepared = self.prepared
        if prepared.loss.is_quadratic:
            return
        path = prepared.problem.path(self.penalty)
        batches = math.ceil(len(folds) / min(_FOLDS_A_BATCH, _CELLS_A_BATCH // prepared.problem.n + 1))
        for batch in np.array_split(np.arange(len(folds)), batches):
            rows = [prepared.sample.train.searchsorted(folds[fold]) for fold in batch]
            errors[batch] = path.held_out_errors(rows, np.array(self.strengths), report)
            yield from batch[~np.isnan(errors[batch]).any(axis=1)].tolist()

    def _refit(self, folds: list[Indices], errors: Array, report: Report) -> Iterator[int]:
        """Fill in the NaNs of `errors`, which is folds × strengths, and yield each fold's index when it is done."""
        is_done = ~np.isnan(errors).any(axis=1)
        if not (waiting := np.flatnonzero(~is_done).tolist()):
            return
        blocks, strengths = self._blocks(folds, report), np.array(self.strengths)
        reduce = triangle if self.prepared.loss.is_quadratic else np.asarray
        outside = reduce(np.vstack([blocks[0][:0], *(blocks[fold] for fold in np.flatnonzero(is_done))]))
        rests = _all_but_each([blocks[fold] for fold in waiting], outside, reduce)
        for fold, rest in zip(waiting, rests, strict=True):
            gaps = np.isnan(errors[fold])
            errors[fold, gaps] = self._errors(rest, blocks[fold], len(folds[fold]), strengths[gaps], report)
            yield fold

    def _wild_fits(self, strengths: Array, report: Report) -> Mask:
        if len(strengths) == 1 or not can_overshoot(self.prepared):
            return np.zeros(len(strengths), bool)
        return overshoots(self.prepared, self._solve(self.prepared.problem, strengths, lambda *_: report(0.0)))

    def _summary(self, is_wild: Mask, errors: Array, sizes: Indices) -> Validation:
        """Return the result, from `errors` of shape (folds, strengths) and each fold's number of rows."""
        problem, count = self.prepared.problem, len(errors)
        errors = np.nan_to_num(errors, nan=_FAILED).clip(max=_LARGEST_ERROR)
        mean = sizes / sizes.sum() @ errors
        is_subset = self.penalty.counts_weights
        is_exact = (
            can_overshoot(self.prepared) and math.sqrt(mean.min()) < math.sqrt(_EXACT) * self.prepared.sample.y_spread
        )
        return Validation(
            setting="C" if is_subset else "lam",
            strengths=np.array(self.strengths),
            mean=mean,
            standard_error=column_norms(errors - mean) / math.sqrt(max(count * (count - 1), 1)),
            folds=self.folds,
            rounding=(_Y_DIGITS * problem.y_norm) ** 2 / problem.n,
            is_cut_short=is_subset and self.strengths[0] < self.prepared.least_squares.penalized_rank,
            is_grouped=self.parts.are_groups,
            is_exact=is_exact,
            is_wild=is_wild & (not is_exact),  # the true curve may go where it likes
        )

    def _left_out(self, lambdas: Array, report: Report) -> Array | None:
        """Return each part's residual at each λ without refitting, with NaN where that fails, or None if all do."""
        return self.penalty.leave_one_out(self.parts.least_squares, lambdas, lambda fraction, *_: report(fraction / 2))

    def _estimates(self, lambdas: Array, order: Indices) -> Array | None:
        """Return estimates of leave-one-out's errors, which stand in for the rows that are not yet refitted."""
        prepared = self.prepared
        if self.folds or self.parts.are_groups or self.penalty.counts_weights or self.penalty.l1_share is not None:
            return None
        nodes = np.arange(0, len(lambdas) + _THINNING - 1, _THINNING)
        path = prepared.problem.path(self.penalty)
        if (residuals := path.rough_left_out(lambda: prepared.unreduced, lambdas.take(nodes, mode="clip"))) is None:
            return None
        shares = np.maximum(1 - np.abs(np.arange(len(lambdas)) - nodes[:, None]) / _THINNING, 0.0)
        return self.parts.mean_errors(residuals[order] @ shares)

    def _errors(self, rest: Array, fold: Array, size: int, strengths: Array, report: Report) -> Array:
        """Return the error at each strength on a fold of `size` rows, of the fit to the rest. Both are [Z y]."""
        whole = self.prepared.problem
        problem = whole.loss.problem(rest[:, :-1], rest[:, -1], whole.gamma, whole.n - size)
        weights = self._solve(problem, strengths, lambda *_: report(0.0))
        return whole.loss.mean_error(weights @ fold[:, :-1].T, fold[:, -1], size)

    def _blocks(self, folds: list[Indices], report: Report) -> list[Array]:
        """Return [Z y] for each fold, reduced by QR if it is tall and the loss allows."""
        prepared = self.prepared
        if max(map(len, folds)) == 1 or not prepared.loss.is_quadratic:
            ends = np.cumsum([len(fold) for fold in folds[:-1]])
            return np.split(np.column_stack(prepared.rows(np.concatenate(folds))), ends)
        factors = (
            reduce_rows(prepared.sample, prepared.basis, np.sort(rows), lambda *_: report(0.0)) for rows in folds
        )
        return [np.column_stack(with_noise(factor, prepared.noise)) for factor in factors]

    def _solve(self, problem: LossProblem, strengths: Array, report: Report) -> Array:
        """Return one row of weights for each strength."""
        if self.penalty.counts_weights:
            assert isinstance(problem, Problem)
            return np.array([BestSubset(problem, None, size).run(report).w for size in strengths.tolist()])
        if isinstance(problem, Problem):
            return self.penalty.weights(problem, strengths)
        path = problem.path(self.penalty, down_to=float(strengths.min()))
        rows = []
        for lam in strengths[::-1, None]:  # each is a solve of its own, so the job can stand aside between them
            report(0.0)
            rows.append(path.weights(lam)[0])
        return np.array(rows[::-1])


def _all_but_each(blocks: list[Array], outside: Array, reduce: Callable[[Array], Array]) -> Iterator[Array]:
    """Yield for each block all the others, reduced. Halving makes QR O(k log k), with no downdating."""
    if len(blocks) == 1:
        yield outside
        return
    first, second = blocks[: len(blocks) // 2], blocks[len(blocks) // 2 :]
    yield from _all_but_each(first, reduce(np.vstack([outside, *second])), reduce)
    yield from _all_but_each(second, reduce(np.vstack([outside, *first])), reduce)
