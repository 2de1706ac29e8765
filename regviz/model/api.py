"""`solve` and `path`: the solvers for a matrix of the caller's own."""

import math
import warnings
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from regviz.errors import InputError, Unavailable
from regviz.language import tr
from regviz.model.arrays import finite_array
from regviz.model.losses import LOSSES
from regviz.model.losses.base import Loss, LossProblem
from regviz.model.losses.squared.linalg import triangle
from regviz.model.losses.squared.problem import Problem
from regviz.model.penalties import PENALTIES, make_penalty
from regviz.model.penalties.lp import DEFAULT_P
from regviz.model.penalties.path import Fit, Path, rounding_message
from regviz.model.scene.settings import RegularizerSettings


def _problem(Z: ArrayLike, y: ArrayLike, gamma: ArrayLike | None, loss: Loss) -> LossProblem:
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
    if not loss.is_quadratic:
        return loss.problem(matrix.copy(), outputs.copy(), factors)
    reduced = triangle(np.column_stack([matrix, outputs]))
    problem = Problem(reduced[:, :-1], reduced[:, -1], factors, n=len(outputs))
    if problem.has_lost_rank and len(np.unique(matrix[matrix.any(axis=1)], axis=0)) == problem.rank:
        return Problem(problem.Z, problem.y, factors, problem.n, problem.rank)  # repeated rows explain it
    return problem


def _announced(fit: Fit, stacklevel: int = 3) -> Fit:
    if fit.failure:
        raise Unavailable(fit.failure)
    if not fit.reliable:
        warnings.warn(rounding_message(), RuntimeWarning, stacklevel=stacklevel)
    return fit


def _reviewed(fit: Fit, problem: LossProblem) -> Fit:
    fit.reliable = fit.reliable and problem.bears_out(fit.w, fit.e_in, fit.lam)
    return _announced(fit, stacklevel=4)


def _loss(name: str) -> Loss:
    if name not in LOSSES:
        raise InputError(tr("The loss must be one of {choices}, not {given!r}.", choices=", ".join(LOSSES), given=name))
    return LOSSES[name]


def _check_penalty(penalty: str, allowed: list[str]) -> None:
    if penalty not in allowed:
        choices = ", ".join(allowed)
        raise InputError(tr("The penalty must be one of {choices}, not {given!r}.", choices=choices, given=penalty))


def path(
    Z: ArrayLike, y: ArrayLike, *, penalty: str = "l2", gamma: ArrayLike | None = None, loss: str = "squared"
) -> Path:
    """Factorise once; `.at(lam=…)` or `.at(C=…)` then gives any solution. A squared L1 path also has `.knots`."""
    _check_penalty(penalty, [name for name, kind in PENALTIES.items() if kind.is_looked_up])
    problem = _problem(Z, y, gamma, _loss(loss))
    solutions = problem.path(make_penalty(penalty, {}))
    solutions.review = partial(_reviewed, problem=problem)
    return solutions


def solve(
    Z: ArrayLike,
    y: ArrayLike,
    *,
    penalty: str = "l2",
    lam: float | None = None,
    C: float | None = None,
    gamma: ArrayLike | None = None,
    l1_ratio: float = 0.5,
    p: float | None = None,
    loss: str = "squared",
) -> Fit:
    """Minimise ‖Zw − y‖² + λ·Ω(w), or ‖Zw − y‖² subject to Ω(w) ≤ C.

    Z is taken as it is: nothing is scaled and no intercept is added. `gamma` has one factor for each
    weight, and 0 leaves that weight free. For "l0", C is the number of non-zero weights allowed.
    For "lp", `p` runs from 0.5 to 100, or is infinite, and is 1.5 unless given.
    With loss="logistic", y is ±1 and Σ ln(1 + exp(−y·wᵀz)) takes the place of ‖Zw − y‖².
    """
    _check_penalty(penalty, list(PENALTIES))
    if not 0 <= l1_ratio <= 1:
        raise InputError(tr("The L1 ratio must be from 0 to 1."))
    if p is not None and "p" not in PENALTIES[penalty].parameter_names():
        raise InputError(tr('p needs penalty="lp".'))
    settings = {"l1_ratio": l1_ratio, "p": DEFAULT_P if p is None else p}
    RegularizerSettings.checked({"p": settings["p"]})
    problem = _problem(Z, y, gamma, _loss(loss))
    solutions = problem.path(make_penalty(penalty, {name: float(value) for name, value in settings.items()}))
    fit = _announced(solutions.checked_at(lam=lam, C=C))
    if not fit.has_lambda:
        fit.lam = math.nan
    return fit
