"""`solve` and `path`: the solvers for a matrix of the caller's own."""

import warnings

import numpy as np
from numpy.typing import ArrayLike

from regviz.errors import InputError
from regviz.language import tr
from regviz.model.arrays import finite_array
from regviz.model.linalg import triangle
from regviz.model.problem import Problem
from regviz.model.solvers import PENALTIES
from regviz.model.solvers.base import Fit, Path
from regviz.model.solvers.lasso import LassoPath
from regviz.model.solvers.ridge import RidgePath


def _problem(Z: ArrayLike, y: ArrayLike, gamma: ArrayLike | None) -> Problem:
    matrix, outputs = finite_array(Z, "Z"), finite_array(y, "y")
    if matrix.ndim != 2 or matrix.size == 0 or outputs.shape != matrix.shape[:1]:
        raise InputError(
            tr(
                "Z must be a matrix with one row for each entry of y, but their shapes are {Z} and {y}.",
                Z=matrix.shape,
                y=outputs.shape,
            )
        )
    size = matrix.shape[1]
    factors = np.ones(size) if gamma is None else finite_array(gamma, "gamma").copy()
    if factors.shape != (size,) or factors.min() < 0:
        raise InputError(tr("γ needs one factor of at least 0 for each of the {size} weights.", size=size))
    reduced = triangle(np.column_stack([matrix, outputs]))
    problem = Problem(reduced[:, :-1], reduced[:, -1], factors, n=len(outputs))
    if problem.has_lost_rank and len(np.unique(matrix[matrix.any(axis=1)], axis=0)) == problem.rank:
        return Problem(problem.Z, problem.y, factors, problem.n, problem.rank)  # repeated rows explain it
    return problem


def _announced(fit: Fit, problem: Problem) -> Fit:
    fit.reliable = fit.reliable and problem.bears_out(fit.w, fit.e_in, fit.lam)
    if not fit.reliable:
        warnings.warn(rounding_message(), RuntimeWarning, stacklevel=3)
    return fit


class _WarningPath(Path):
    def at(self, *, lam: float | None = None, C: float | None = None) -> Fit:
        return _announced(super().at(lam=lam, C=C), self.problem)


class _WarningRidgePath(_WarningPath, RidgePath):
    pass


class _WarningLassoPath(_WarningPath, LassoPath):
    pass


def _check_penalty(penalty: str, allowed: list[str]) -> None:
    if penalty not in allowed:
        choices = ", ".join(allowed)
        raise InputError(tr("The penalty must be one of {choices}, not {given!r}.", choices=choices, given=penalty))


def path(Z: ArrayLike, y: ArrayLike, *, penalty: str = "l2", gamma: ArrayLike | None = None) -> Path:
    """Factorise once; `.at(lam=…)` or `.at(C=…)` then gives any solution. An L1 path also has `.knots`."""
    _check_penalty(penalty, ["l2", "l1"])
    problem = _problem(Z, y, gamma)
    return _WarningRidgePath(problem) if penalty == "l2" else _WarningLassoPath(problem)


def solve(
    Z: ArrayLike,
    y: ArrayLike,
    *,
    penalty: str = "l2",
    lam: float | None = None,
    C: float | None = None,
    gamma: ArrayLike | None = None,
    l1_ratio: float = 0.5,
) -> Fit:
    """Minimise ‖Zw − y‖² + λ·Ω(w), or ‖Zw − y‖² subject to Ω(w) ≤ C.

    Z is taken as it is: nothing is scaled and no intercept is added. `gamma` has one factor for each
    weight, and 0 leaves that weight free. For "l0", C is the number of non-zero weights allowed.
    """
    _check_penalty(penalty, list(PENALTIES))
    if not 0 <= l1_ratio <= 1:
        raise InputError(tr("The L1 ratio must be from 0 to 1."))
    problem = _problem(Z, y, gamma)
    return _announced(PENALTIES[penalty].path(problem, l1_ratio).checked_at(lam=lam, C=C), problem)


def rounding_message() -> str:
    return tr(
        "Rounding defeats the solver: these features are too nearly dependent, or the weights too large. "
        "Rescale the data, use Legendre polynomials, lower the degree or raise λ."
    )
