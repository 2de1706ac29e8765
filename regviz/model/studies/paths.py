"""The solutions at every λ, and which of them are worth framing."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regviz.model.analysis import Analysis, per_problem
from regviz.model.arrays import Array, Indices, Mask, Span
from regviz.model.fitting.path import Path, trusted
from regviz.model.fitting.penalty import Penalty
from regviz.model.jobs import Report, ignore_progress
from regviz.model.prepared import PreparedProblem

FINE_GRID = 161  # values of λ, where any is nearly free
_GAINS = np.array([0.3, 0.5, 0.8])  # shares of all that E_in can fall
_SLOW_CELLS = 40_000  # rows × weights; with more, a loss that visits every row is swept in the background
_E_OUT_PARTS = 5  # so that the scores of every fresh point stay in the processor's cache
_COSTLY_SIZE = 10  # with more weights, its sweep takes longer than a frame


@dataclass(frozen=True, eq=False)
class Sweep:
    """Solutions at rising λ. An L1 sweep includes every knot, marked in `is_knot`."""

    lambdas: Array
    weights: Array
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
        if self.prepared.loss.is_quadratic:
            return self.prepared.e_out(self.weights)
        parts = [self.prepared.e_out(rows) for rows in np.array_split(self.weights, _E_OUT_PARTS)]
        return None if parts[0] is None else np.concatenate([part for part in parts if part is not None])


def lambda_grid(path: Path, count: int) -> Array:
    """Rising, and even in log λ. It scales with the problem, so units do not matter."""
    low, high = path.lambda_span
    low = max(low / 10, path.floor)
    if path.problem.loss.is_quadratic:  # another loss is quick to solve there only by way of the whole path
        trusted(path.at(lam=min(low, 1e300)))
    shares = np.arange(count) / max(count - 1, 1)
    return low ** (1 - shares) * (max(high, low) * 10) ** shares  # geomspace is ten times slower


class _Sweeping:
    """The job of one sweep. It keeps its result, whichever thread finds it."""

    def __init__(self, prepared: PreparedProblem, penalty: Penalty) -> None:
        self.prepared, self.penalty = prepared, penalty
        self.result: Sweep | None = None

    def run(self, report: Report) -> Sweep:
        report(0.0)
        path = self.prepared.problem.path(self.penalty)  # its own, since a path remembers what it solves
        self.result = _swept(self.prepared, self.penalty, path, report)
        return self.result


@per_problem
def _sweeping(analysis: Analysis, penalty: Penalty) -> _Sweeping:
    return _Sweeping(analysis.prepared, penalty)


def sweep(analysis: Analysis, penalty: Penalty, is_hurried: bool = False) -> Sweep:
    """Raises Pending while a slow one runs in the background. So does a costly one, for a caller that is hurried."""
    job = _sweeping(analysis, penalty)
    if job.result is None:
        path = analysis.path_for(penalty)
        is_slow = path.problem.Z.size > _SLOW_CELLS or (is_hurried and path.problem.size > _COSTLY_SIZE)
        if is_slow and not analysis.loss.is_quadratic:
            return analysis.worker.progress(job, wait=False).result
        job.result = _swept(analysis.prepared, penalty, path, ignore_progress)
    return job.result


def _swept(prepared: PreparedProblem, penalty: Penalty, path: Path, report: Report) -> Sweep:
    problem = prepared.problem
    lambdas = lambda_grid(path, FINE_GRID if path.is_looked_up else 91 if prepared.loss.is_quadratic else 61)
    knots = path.knots[path.knots > lambdas[0]]
    lambdas = np.union1d(lambdas, knots)
    if report is not ignore_progress:  # one solve at a time, so that the job can stand aside between them
        for done, lam in enumerate(lambdas[::-1, None]):
            report(done / len(lambdas))
            path.weights(lam)
    weights, d_eff = path.weights_and_dimensions(lambdas)
    if not prepared.loss.is_quadratic:
        trusted(path.at(lam=lambdas[0]))
    budgets, e_in = path.penalty.value(weights, problem.gamma), prepared.e_in(weights)
    e_aug = e_in + lambdas / problem.n * budgets
    is_tame = _tame(path, path.penalty.size(budgets), e_in, d_eff)
    is_knot = np.isin(lambdas, knots)
    jumps = (
        np.flatnonzero(np.diff(np.sign(weights[:, problem.penalized]), axis=0).any(axis=1) & (not penalty.is_convex))
        + 1
    )
    return Sweep(lambdas, weights, budgets, e_in, e_aug, d_eff, is_knot, is_tame, jumps, prepared)


@np.errstate(all="ignore")
def _tame(path: Path, sizes: Array, e_in: Array, d_eff: Array) -> Mask:
    """Up to the size that w_LIN would have if the problem were well conditioned, and past a cautious choice of λ.

    Were it, weights of size s would gain 1 − (1 − s/s_LIN)² of E_in's fall. If the real w_LIN is not much farther it
    counts too, and in a plane it is worth going a long way for.
    """
    problem, n = path.problem, path.problem.n
    is_plane = len(problem.penalized) <= 2
    gained = (e_in[-1] - e_in) / (e_in[-1] - e_in[0])
    needed = np.array([sizes[gained >= gain].min(initial=sizes[0]) for gain in _GAINS.tolist()])
    limit = float(np.min(needed / (1 - np.sqrt(1 - _GAINS)) * (1.5, 1.25, 1.0)))  # the first gains come cheap
    if not is_plane:
        limit = min(limit, problem.ample_size(path.penalty))
    estimates = problem.loss.guess_e_out(e_in, d_eff, n)
    if np.isfinite(estimates).any():
        limit = max(limit, 1.4 * sizes[estimates <= estimates.min() * (1 + 4 / math.sqrt(n))].min(initial=sizes[0]))
    is_near = sizes[0] <= (4 if is_plane else 1.5) * limit and not problem.is_separable
    return sizes <= (np.inf if is_near else limit)


def tame_weight_span(analysis: Analysis, penalty: Penalty, first: int) -> Span:
    """The range, with 0, of the tame weights from index `first` on."""
    curve = sweep(analysis, penalty)
    weights = curve.weights[curve.is_tame, first:]
    return float(weights.min(initial=0.0)), float(weights.max(initial=0.0))


def useful_lambdas(analysis: Analysis) -> Span:
    """Where λ matters, but only a little way into where the weights explode."""
    low, high = analysis.lambda_span
    if not analysis.path.is_looked_up:  # its sweep is costly, and its span is short already
        return low, high
    curve = sweep(analysis, analysis.penalty)
    start = float(curve.lambdas[np.argmax(curve.is_tame)]) / 100
    if curve.e_out is not None:  # large weights need not overfit, and the overfitting must be seen
        rise = curve.e_out[: int(np.argmin(np.nan_to_num(curve.e_out, nan=np.inf))) + 1]
        is_overfit = rise > min(3 * rise[-1], (rise[0] + rise[-1]) / 2)
        start = min(
            start, float(curve.lambdas[np.flatnonzero(is_overfit).max(initial=0)]) if is_overfit.any() else start
        )
    return min(max(low, start), high / 1e3), high


def has_no_solution(analysis: Analysis) -> bool:
    """λ = 0 on separable points."""
    return analysis.scene.lam == 0 and analysis.prepared.problem.is_separable


def nearly_unregularized(analysis: Analysis) -> Analysis:
    """At the foot of the path, which stands in for λ = 0 where the weights have no limit."""
    return analysis.variant(lam=analysis.lambda_span[0])
