"""A caller's own matrix and options, checked and turned into the model's objects."""

import math
import numbers

import numpy as np
from numpy.typing import ArrayLike

from regviz.errors import InputError
from regviz.language import tr
from regviz.model.arrays import finite_array
from regviz.model.fitting.loss import Loss, LossProblem
from regviz.model.fitting.penalty import Penalty
from regviz.model.losses import LOSSES
from regviz.model.penalties import PENALTIES, make_penalty
from regviz.model.penalties.lp import DEFAULT_P
from regviz.model.scene.settings import RegularizerSettings


def problem_from(Z: ArrayLike, y: ArrayLike, gamma: ArrayLike | None, loss: Loss) -> LossProblem:
    """Return the problem for a caller's Z (rows × size), y and γ, or raise InputError."""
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
    return loss.problem_of_rows(matrix, outputs, factors)


def loss_named(name: str) -> Loss:
    if name not in LOSSES:
        raise InputError(tr("The loss must be one of {choices}, not {given!r}.", choices=", ".join(LOSSES), given=name))
    return LOSSES[name]


def check_penalty(penalty: str, allowed: list[str]) -> None:
    if penalty not in allowed:
        choices = ", ".join(allowed)
        raise InputError(tr("The penalty must be one of {choices}, not {given!r}.", choices=choices, given=penalty))


def non_negative(value: float, name: str) -> float:
    if not (isinstance(value, numbers.Real) and 0 <= value < math.inf):
        raise InputError(tr("{name} must be a number of at least 0, not {value}.", name=name, value=value))
    return float(value)


def penalty_from(name: str, l1_ratio: float, p: float | None) -> Penalty:
    """Return the penalty of this name with these parameters, or raise InputError."""
    check_penalty(name, list(PENALTIES))
    if not 0 <= l1_ratio <= 1:
        raise InputError(tr("The L1 ratio must be from 0 to 1."))
    if p is not None and "p" not in PENALTIES[name].parameter_names():
        raise InputError(tr('p needs penalty="lp".'))
    settings = {"l1_ratio": l1_ratio, "p": DEFAULT_P if p is None else p}
    RegularizerSettings.checked({"p": settings["p"]})
    return make_penalty(name, {setting: float(value) for setting, value in settings.items()})
