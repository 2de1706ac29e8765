"""L2's algebra, for display: its normal equations, and how it shrinks each singular direction."""

from dataclasses import dataclass

import numpy as np

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.penalties.l2 import L2, RidgePath
from regviz.model.solvers.linalg import graded_svd

_INFINITE_LAMBDA = 1e290  # from here on λ stands for a budget of 0
_ROUNDING = 1e-14  # of two columns' lengths; QR leaves about this much of an inner product that is really 0


def shrinkage(analysis: Analysis) -> tuple[Array, Array]:
    """Return the singular values, and the share of each one's direction that L2 keeps at this λ."""
    ridge, fit = analysis.path_for(L2), analysis.fit_for(L2)
    if not isinstance(ridge, RidgePath):  # another loss, whose Hessian changes with w
        ridge = RidgePath(ridge.problem.least_squares_near(fit.w))
    return ridge.singular_values, ridge.shrinkage(fit.lam)


@dataclass(frozen=True, eq=False)
class NormalEquations:
    """The terms of (ZᵀZ + λΓ)w = Zᵀy. They are for display only, and no fit is computed from them."""

    gram: Array
    ridge: Array
    sum: Array
    w: Array
    moments: Array
    least_eigenvalues: tuple[float, float]  # of ZᵀZ, and of the sum


def normal_equations(analysis: Analysis) -> NormalEquations:
    problem, fit = analysis.prepared.least_squares, analysis.fit_for(L2)
    if not fit.lam < _INFINITE_LAMBDA:
        raise Unavailable(tr("At C = 0 the multiplier λ is infinite."))
    gram, ridge = problem.Z.T @ problem.Z, np.diag(fit.lam * problem.gamma)
    lengths = np.sqrt(np.diagonal(gram))
    gram[np.abs(gram) < _ROUNDING * np.outer(lengths, lengths)] = 0.0

    def least_eigenvalue(root: Array) -> float:
        values = graded_svd(root).values
        return float(values[-1]) * float(values[-1]) if len(values) == problem.size else 0.0

    least = least_eigenvalue(problem.Z), least_eigenvalue(np.vstack([problem.Z, np.sqrt(ridge)]))
    return NormalEquations(gram, ridge, gram + ridge, fit.w, problem.y @ problem.Z, least)
