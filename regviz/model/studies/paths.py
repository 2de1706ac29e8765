"""The regularization path on a grid of λ, and which of its solutions are worth framing."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regviz.model.analysis import Analysis
from regviz.model.arrays import HUGE, Array, Indices, Mask, Span
from regviz.model.fitting.path import Path, trusted
from regviz.model.fitting.penalty import Penalty
from regviz.model.jobs import Report, ignore_progress
from regviz.model.prepared import PreparedProblem

FINE_GRID = 161  # values of λ, where any is nearly free
_SOLVED_GRID = 91  # where each λ takes a solve of its own
COARSE_GRID = 61  # where each also visits every row
_SLOW_CELLS = 40_000  # rows × weights; with more, a loss that visits every row is swept in the background
_E_OUT_PARTS = 5  # so that the scores of every fresh point stay in the processor's cache
_COSTLY_SIZE = 10  # with more weights, its sweep takes longer than a frame

_GAINS = np.array([0.3, 0.5, 0.8])  # shares of all that E_in can fall
_GAIN_MARGINS = np.array([1.5, 1.25, 1.0])  # the first gains come cheap, and so understate the size of w_LIN
_CAUTIOUS_MARGIN = 1.4  # the weights stay tame until they are this many times those of a cautious choice of λ
_NEAR_IN_PLANE, _NEAR = 4, 1.5  # w_LIN is tame too if it is within this many times the limit
_INTO_EXPLOSION = 100  # the useful λ go this factor below the least tame one
_OVERFIT = 3  # times the least E_out
_NEARLY_FLAT = 0.985  # of all that E_in can rise; a greater λ shows nothing new
_NARROWEST = 1e3  # the least ratio of the greatest useful λ to the least


@dataclass(frozen=True, eq=False)
class Sweep:
    """The solutions at rising λ, with one entry or row for each λ. An L1 sweep includes every knot."""

    lambdas: Array
    weights: Array  # (λ, weights)
    budgets: Array
    e_in: Array
    e_aug: Array
    d_eff: Array
    is_knot: Mask
    is_tame: Mask  # False where the weights have exploded, and would dwarf every useful solution
    jumps: Indices  # the rows that follow a jump, which only a penalty that is not convex makes
    prepared: PreparedProblem

    @cached_property
    def e_out(self) -> Array | None:
        """Return E_out at each λ, or None if it is unknown."""
        if self.prepared.loss.is_quadratic:
            return self.prepared.e_out(self.weights)
        parts = [self.prepared.e_out(rows) for rows in np.array_split(self.weights, _E_OUT_PARTS)]
        return None if parts[0] is None else np.concatenate([part for part in parts if part is not None])


def lambda_grid(path: Path, count: int) -> Array:
    """Return `count` rising values, even in log λ. They scale with the problem, so units do not matter."""
    low, high = path.lambda_span
    low = max(low / 10, path.floor)
    high = max(high, low) * 10
    if path.problem.loss.is_quadratic:  # another loss is quick to solve there only by way of the whole path
        trusted(path.at(lam=min(low, HUGE)))
    shares = np.arange(count) / max(count - 1, 1)
    return low ** (1 - shares) * high**shares  # geomspace is ten times slower


@dataclass(frozen=True)
class _SweepJob:
    prepared: PreparedProblem
    penalty: Penalty

    def run(self, report: Report) -> Sweep:
        report(0.0)
        path = self.prepared.problem.path(self.penalty)  # its own, since a path remembers what it solves
        return _sweep_along(self.prepared, self.penalty, path, report)


def sweep(analysis: Analysis, penalty: Penalty, is_hurried: bool = False) -> Sweep:
    """Return the penalty's solutions on a grid of λ, computed once for each prepared problem.

    Raises Pending while a slow sweep runs in the background. So does a costly one, for a caller that is hurried.
    """
    return analysis.remembered(sweep, penalty, lambda: _new_sweep(analysis, penalty, is_hurried))


def _new_sweep(analysis: Analysis, penalty: Penalty, is_hurried: bool) -> Sweep:
    path = analysis.path_for(penalty)
    is_slow = path.problem.Z.size > _SLOW_CELLS or (is_hurried and path.problem.size > _COSTLY_SIZE)
    if is_slow and not analysis.loss.is_quadratic:
        return analysis.worker.progress(_SweepJob(analysis.prepared, penalty), wait=False).result
    return _sweep_along(analysis.prepared, penalty, path, ignore_progress)


def _grid_size(path: Path) -> int:
    if path.is_looked_up:
        return FINE_GRID
    return _SOLVED_GRID if path.problem.loss.is_quadratic else COARSE_GRID


def _sweep_along(prepared: PreparedProblem, penalty: Penalty, path: Path, report: Report) -> Sweep:
    problem = prepared.problem
    grid = lambda_grid(path, _grid_size(path))
    knots = path.knots[path.knots > grid[0]]
    lambdas = np.union1d(grid, knots)
    if report is not ignore_progress:  # one solve at a time, so that the job can stand aside between them
        for done, lam in enumerate(lambdas[::-1, None]):
            report(done / len(lambdas))
            path.weights(lam)
    weights, d_eff = path.weights_and_dimensions(lambdas)
    if not prepared.loss.is_quadratic:
        trusted(path.at(lam=lambdas[0]))

    budgets = path.penalty.value(weights, problem.gamma)
    e_in = prepared.e_in(weights)
    changes_sign = np.diff(np.sign(weights[:, problem.penalized]), axis=0).any(axis=1)
    return Sweep(
        lambdas=lambdas,
        weights=weights,
        budgets=budgets,
        e_in=e_in,
        e_aug=e_in + lambdas / problem.n * budgets,
        d_eff=d_eff,
        is_knot=np.isin(lambdas, knots),
        is_tame=_tame(path, path.penalty.size(budgets), e_in, d_eff),
        jumps=np.flatnonzero(changes_sign & (not penalty.is_convex)) + 1,
        prepared=prepared,
    )


@np.errstate(all="ignore")
def _tame(path: Path, sizes: Array, e_in: Array, d_eff: Array) -> Mask:
    """Return for each λ whether the weights are small enough to frame. The arrays have one entry for each λ.

    They are tame up to the size that w_LIN would have if the problem were well conditioned, and somewhat past a
    cautious choice of λ. If the real w_LIN is not much farther it counts too, and in a plane it is worth going far for.
    """
    problem = path.problem
    is_plane = len(problem.penalized) <= 2
    limit = _well_conditioned_size(sizes, e_in)
    if not is_plane:
        limit = min(limit, problem.ample_size(path.penalty))
    estimates = problem.loss.guess_e_out(e_in, d_eff, problem.n)
    if np.isfinite(estimates).any():
        is_nearly_best = estimates <= estimates.min() * (1 + 4 / math.sqrt(problem.n))
        limit = max(limit, _CAUTIOUS_MARGIN * sizes[is_nearly_best].min(initial=sizes[0]))
    is_near = sizes[0] <= (_NEAR_IN_PLANE if is_plane else _NEAR) * limit and not problem.is_separable
    return sizes <= (np.inf if is_near else limit)


def _well_conditioned_size(sizes: Array, e_in: Array) -> float:
    """Return the size s_LIN that w_LIN would have if weights of size s gained 1 − (1 − s/s_LIN)² of E_in's fall.

    That holds where the contours of E_in are round.
    """
    gained = (e_in[-1] - e_in) / (e_in[-1] - e_in[0])
    needed = np.array([sizes[gained >= gain].min(initial=sizes[0]) for gain in _GAINS.tolist()])
    return float(np.min(needed / (1 - np.sqrt(1 - _GAINS)) * _GAIN_MARGINS))


def tame_weight_span(analysis: Analysis, penalty: Penalty, first: int) -> Span:
    """Return the range, with 0, of the tame weights from index `first` on."""
    curve = sweep(analysis, penalty)
    weights = curve.weights[curve.is_tame, first:]
    return float(weights.min(initial=0.0)), float(weights.max(initial=0.0))


def useful_lambdas(analysis: Analysis) -> Span:
    """Return the range in which λ matters. It goes only a little way into where the weights explode."""
    low, high = analysis.lambda_span
    if not (
        analysis.path.is_looked_up or analysis.loss.is_quadratic
    ):  # its sweep is costly, and its span is short already
        return low, high
    curve = sweep(analysis, analysis.penalty)
    start = float(curve.lambdas[np.argmax(curve.is_tame)]) / _INTO_EXPLOSION
    if curve.e_out is not None:  # large weights need not overfit, and the overfitting must be seen
        best = int(np.argmin(np.nan_to_num(curve.e_out, nan=np.inf)))
        weakest, least = curve.e_out[0], curve.e_out[best]
        overfit = np.flatnonzero(curve.e_out[: best + 1] > min(_OVERFIT * least, (weakest + least) / 2))
        if len(overfit):
            start = min(start, float(curve.lambdas[overfit[-1]]))
    if (has_risen := curve.e_in - curve.e_in[0] >= _NEARLY_FLAT * (curve.e_in[-1] - curve.e_in[0])).any():
        high = min(high, max(float(curve.lambdas[has_risen.argmax()]), low))
    return min(max(low, start), high / _NARROWEST), high


def has_no_solution(analysis: Analysis) -> bool:
    """Return whether λ = 0 on separable points, where the weights grow without limit."""
    return analysis.scene.lam == 0 and analysis.prepared.problem.is_separable


def nearly_unregularized(analysis: Analysis) -> Analysis:
    """Return the analysis at the path's least λ, which stands in for 0 where that has no solution."""
    return analysis.variant(lam=analysis.lambda_span[0])
