"""The solutions at every λ, and which of them are worth framing."""

from dataclasses import dataclass

import numpy as np

from regviz.model.analysis import Analysis, trusted
from regviz.model.arrays import Array, Mask, Span
from regviz.model.solvers.base import Path, lone_size, omega

_MODEST_GAIN = 0.8  # the share of all that E_in can fall which modest weights already gain
_TAME = 1.8  # times the size of those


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
        is_tame = _tame(lone_size(budgets, path.mix), e_in, d_eff / problem.n, len(problem.penalized) <= 2)
        is_knot = np.isin(lambdas, knots)
        return Sweep(lambdas, weights, budgets, e_in, e_aug, stage.e_out(weights), d_eff, is_knot, is_tame)

    return stage.keep((path, "sweep"), compute)


@np.errstate(all="ignore")
def _tame(sizes: Array, e_in: Array, used: Array, is_plane: bool) -> Mask:
    """Up to about twice the size of modest weights, and past the λ that a cautious estimate of E_out prefers.

    `used` is d_eff/N. If w_LIN is not much farther it counts too, and in a plane it is worth going a long way for.
    """
    modest = sizes[e_in - e_in[0] <= (1 - _MODEST_GAIN) * (e_in[-1] - e_in[0])].min(initial=sizes[0])
    estimates = np.where(used < 0.7, e_in / (1 - 1.4 * used) ** 2, np.inf)  # generalised cross-validation
    preferred = sizes[np.argmin(estimates)] if np.isfinite(estimates).any() else 0.0
    limit = max(_TAME * modest, 1.3 * preferred)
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
