"""The curves and numbers of the panels that compare fits."""

import math
from dataclasses import dataclass

import numpy as np

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.linalg import graded_svd
from regviz.model.solvers.base import Fit, omega
from regviz.model.solvers.ridge import RidgePath
from regviz.model.solvers.subset import BestSubset
from regviz.model.studies.paths import sweep


def shrinkage(analysis: Analysis) -> tuple[Array, Array]:
    """The singular values, and the share of each direction that L2 keeps at this λ."""
    ridge = analysis.path_for("l2")
    assert isinstance(ridge, RidgePath)
    return ridge.singular_values, ridge.shrinkage(analysis.fit_for("l2").lam)


def strip_lambdas(analysis: Analysis) -> list[float]:
    """0, then three round values from a little regularization to too much."""
    curve = sweep(analysis)
    if analysis.path.mix:  # L1's d_eff falls long before it underfits, so go by the error
        most = curve.lambdas[np.argmax(curve.e_in >= 0.7 * curve.e_in[0] + 0.3 * curve.e_in[-1])]
        return [0.0, *(float(f"{most / divisor:.1g}") for divisor in (300, 10, 1))]
    share = (curve.d_eff - curve.d_eff[-1]) / max(curve.d_eff[0] - curve.d_eff[-1], 1e-9)

    def decade_at(level: float) -> int:
        return round(math.log10(curve.lambdas[np.argmax(share <= level)]))

    most = decade_at(0.2)
    step = max(round((most - decade_at(0.72)) / 2), 1)
    return [0.0, *(float(f"1e{most - back * step}") for back in (2, 1, 0))]


def band(analysis: Analysis, x: Array, budget: float) -> Array:
    """How far above or below the free weights' own curve a hypothesis with Ω(w) ≤ budget can be at each x."""
    problem, mix = analysis.stage.problem, analysis.path.mix
    if budget == 0 or not len(problem.penalized):
        return np.zeros(len(x))
    z, gamma = np.abs(analysis.curves(np.eye(problem.size)[problem.penalized], x)).T, problem.factors
    with np.errstate(over="ignore", invalid="ignore"):
        if mix == 0:
            return math.sqrt(budget) * np.hypot.reduce(z / np.sqrt(gamma), axis=1)
        steepest = (z / gamma).max(axis=1)
        if mix == 1:
            return budget * steepest
        # The maximiser is a soft threshold of z. Bisect on the logarithm of its multiplier.
        top = np.log(np.maximum(steepest, 1e-300) / mix)
        low, high = top - 80, top
        for _ in range(32):
            middle = (low + high) / 2
            w = (z / gamma / np.exp(middle)[:, None] - mix).clip(min=0) / (2 * (1 - mix))
            over = omega(w, gamma, mix) > budget
            low, high = np.where(over, middle, low), np.where(over, high, middle)
        return np.sum(w * z, axis=1)


@dataclass(frozen=True)
class Rival:
    """One way to constrain the fit. `fit` is None where `refusal` says why."""

    fit: Fit | None
    e_out: float | None = None
    searched: int = 0
    refusal: str = ""


def hard_and_soft(analysis: Analysis) -> tuple[Rival, Rival, Rival]:
    """The first k weights only, the best k weights, and the scene's own constraint."""
    scene = analysis.scene
    if scene.inputs > 1:
        raise Unavailable(tr("This view needs a single input column."))
    size = min(scene.subset_size, scene.size)
    plain = analysis.variant(penalty="l2", lam=0, intercept="penalized", factors="uniform")

    def rival(kind: str) -> Rival:
        try:
            if kind == "low":
                low = plain.variant(terms=scene.orders[:size])
                return Rival(low.fit, low.e_out)
            if kind == "soft":
                return Rival(analysis.fit, analysis.e_out)
            best = plain.variant(penalty="l0", C=size)
            return Rival(best.fit, best.e_out, BestSubset(best.stage.problem, None, size).count)
        except Unavailable as reason:
            return Rival(None, refusal=str(reason))

    return rival("low"), rival("best"), rival("soft")


@dataclass(frozen=True, eq=False)
class NormalEquations:
    """For display only: the solvers never form ZᵀZ."""

    gram: Array
    ridge: Array
    sum: Array
    w: Array
    moments: Array
    least_eigenvalues: tuple[float, float]  # of ZᵀZ, and of the sum


def normal_equations(analysis: Analysis) -> NormalEquations:
    problem, fit = analysis.stage.problem, analysis.fit_for("l2")
    if not fit.lam < 1e290:
        raise Unavailable(tr("At C = 0 the multiplier λ is infinite."))
    gram, ridge = problem.Z.T @ problem.Z, np.diag(fit.lam * problem.gamma)
    gram[np.abs(gram) < 1e-14 * np.outer(*[np.sqrt(np.diagonal(gram))] * 2)] = 0.0  # the reduction's rounding

    def least_eigenvalue(root: Array) -> float:
        values = graded_svd(root).values
        return float(values[-1]) * float(values[-1]) if len(values) == problem.size else 0.0

    least = least_eigenvalue(problem.Z), least_eigenvalue(np.vstack([problem.Z, np.sqrt(ridge)]))
    return NormalEquations(gram, ridge, gram + ridge, fit.w, problem.y @ problem.Z, least)
