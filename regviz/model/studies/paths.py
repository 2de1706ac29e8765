"""The solutions at every λ, and which of them are worth framing."""

import math
from dataclasses import dataclass

import numpy as np

from regviz.model.analysis import Analysis, trusted
from regviz.model.arrays import Array, Mask, Span
from regviz.model.linalg import column_norms
from regviz.model.solvers.base import Path, lone_size, omega

_GAINS = np.array([0.3, 0.5, 0.8])  # shares of all that E_in can fall


@dataclass(frozen=True, eq=False)
class Sweep:
    """Solutions at rising λ. An L1 sweep includes every knot, marked in `is_knot`."""

    lambdas: Array
    weights: Array
    budgets: Array
    e_in: Array
    e_aug: Array
    e_out: Array | None
    d_eff: Array
    is_knot: Mask
    is_tame: Mask  # False where the weights have exploded, and would dwarf every useful solution


def lambda_grid(path: Path, count: int) -> Array:
    """Rising, and even in log λ. It scales with the problem, so units do not matter."""
    low, high = path.lambda_span
    low = max(low / 10, path.floor)
    trusted(path.at(lam=min(low, 1e300)))
    return np.geomspace(low, max(high, low) * 10, count)


def sweep(analysis: Analysis, penalty: str | None = None) -> Sweep:
    stage, path = analysis.stage, analysis.path_for(penalty or analysis.scene.penalty)

    def compute() -> Sweep:
        problem = stage.problem
        lambdas = lambda_grid(path, 161 if path.mix in (0, 1) else 91)  # a mixture solves each
        knots = path.knots[path.knots > lambdas[0]]
        lambdas = np.union1d(lambdas, knots)
        weights, d_eff = path.weights_and_dimensions(lambdas)
        budgets, e_in = omega(weights, problem.gamma, path.mix), stage.e_in(weights)
        e_aug = e_in + lambdas / problem.n * budgets
        is_tame = _tame(path, lone_size(budgets, path.mix), e_in, d_eff)
        is_knot = np.isin(lambdas, knots)
        return Sweep(lambdas, weights, budgets, e_in, e_aug, stage.e_out(weights), d_eff, is_knot, is_tame)

    return stage.keep((path, "sweep"), compute)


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
    if not is_plane:  # nor is much more needed than would make a typical feature as large as y
        features = column_norms(problem.columns) / lone_size(problem.factors, path.mix)
        limit = min(
            limit, 1.6 * float(column_norms(problem.target) / column_norms(features)) * math.sqrt(len(features))
        )
    # Generalised cross-validation, where enough points are to spare.
    estimates = np.where(d_eff < min(0.7 * n, n - 4), e_in / (1 - 1.4 * d_eff / n) ** 2, np.inf)
    if np.isfinite(estimates).any():
        limit = max(limit, 1.4 * sizes[estimates <= estimates.min() * (1 + 4 / math.sqrt(n))].min(initial=sizes[0]))
    return sizes <= (np.inf if sizes[0] <= (4 if is_plane else 1.5) * limit else limit)


def tame_weight_span(analysis: Analysis, penalty: str, first: int) -> Span:
    """The range, with 0, of the tame weights from index `first` on."""
    curve = sweep(analysis, penalty)
    weights = curve.weights[curve.is_tame, first:]
    return float(weights.min(initial=0.0)), float(weights.max(initial=0.0))


def useful_lambdas(analysis: Analysis) -> Span:
    """Where λ matters, but only a little way into where the weights explode."""
    low, high = analysis.lambda_span
    if analysis.path.mix not in (0, 1):  # a mixture's sweep is costly, and its span is short already
        return low, high
    curve = sweep(analysis)
    return min(max(low, float(curve.lambdas[np.argmax(curve.is_tame)]) / 100), high / 1e3), high
