"""What every loss answers, and every problem that one poses."""

import math
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.arrays import Array, Indices

if TYPE_CHECKING:
    from regviz.model.fitting.least_squares import Problem
    from regviz.model.fitting.path import Path
    from regviz.model.fitting.penalty import Penalty


class Loss(ABC):
    """The error of a score s = wᵀz against an output y. E_in is its mean over the training rows."""

    title: ClassVar[str]  # in the menu
    error_name: ClassVar[str]  # on an axis, and in a sentence
    max_curvature: ClassVar[float]  # the greatest second derivative of the error in s
    max_leave_one_out: ClassVar[int]  # rows; validation takes ten folds of more
    library_family: ClassVar[str | None] = None  # what other libraries call it, if they fit it

    is_quadratic: ClassVar[bool] = False  # QR reduces any number of rows to a few, and contours are ellipses
    classifies: ClassVar[bool] = False  # y is ±1, and a score stands for a probability

    @abstractmethod
    def mean_error(self, scores: Array, y: Array, count: int) -> Array:
        """Return the errors summed along the last axis, over `count`."""

    @abstractmethod
    def prediction(self, scores: Array) -> Array:
        """Return the expected y at each score."""

    @abstractmethod
    def score_for(self, predictions: Array) -> Array:
        """Return the score that gives each prediction."""

    @abstractmethod
    def problem(self, Z: Array, y: Array, gamma: Array, n: int | None = None, rank: int | None = None) -> "LossProblem":
        """Return this loss on these rows. `n` counts them before reduction, and `rank` is the exact one if known."""

    def problem_of_rows(self, Z: Array, y: Array, gamma: Array) -> "LossProblem":
        """Return this loss on unreduced rows, which the caller may change afterwards."""
        return self.problem(Z.copy(), y.copy(), gamma)

    @abstractmethod
    def guess_e_out(self, e_in: Array, d_eff: Array, n: int) -> Array:
        """Return a cautious estimate that needs no refitting, for framing a picture, or ∞ where there is none."""

    def takes(self, penalty: "Penalty") -> bool:
        """Return whether its solver handles this penalty."""
        return True

    def check_penalty(self, penalty: "Penalty") -> None:
        if not self.takes(penalty):
            raise Unavailable(tr("The {loss} takes L2, L1 or the elastic net.", loss=tr(self.error_name)))

    def require_quadratic(self) -> None:
        if not self.is_quadratic:
            message = tr(
                "This view rests on the algebra of least squares, which the {loss} does not have.",
                loss=tr(self.error_name),
            )
            raise Unavailable(message)


class LossProblem(ABC):
    """A loss on particular rows, with one penalty factor γ a weight. Weights lie along the last axis of an array."""

    loss: Loss
    Z: Array
    y: Array
    gamma: Array
    n: int
    size: int
    penalized: Indices  # the weights with γ > 0
    factors: Array  # and their γ
    all_norms: Array  # of Z's columns
    y_norm: float
    rank: int
    base: Array  # the fit of the free weights alone

    @abstractmethod
    def path(self, penalty: "Penalty", down_to: float = 0.0, up_to: float = math.inf) -> "Path":
        """Return the solutions. They need not reach below the λ `down_to`, or beyond the budget `up_to`."""

    @abstractmethod
    def descent(self, w: Array) -> Array:
        """Return −∇E_in, shaped like w."""

    @abstractmethod
    def least_squares_near(self, w: Array) -> "Problem":
        """Return the least-squares problem that has this one's gradient and Hessian at w."""

    def e_in_of_rows(self, w: Array) -> Array:
        return self.loss.mean_error(w @ self.Z.T, self.y, self.n)

    def e_in(self, w: Array) -> float:
        return float(self.e_in_of_rows(w))

    @property
    def is_separable(self) -> bool:
        """Whether E_in falls for ever along some direction, so that w_LIN does not exist."""
        return False

    @property
    def first_gradient(self) -> Array:
        """|∇E_in| along each penalized weight while all are 0, up to a factor. L1 admits the greatest over γ first."""
        return np.abs(self.descent(self.base)[self.penalized])

    def ample_size(self, penalty: "Penalty") -> float:
        """Return a size of w beyond which a picture of many weights has nothing useful to show."""
        return math.inf

    def bears_out(self, w: Array, e_in: float, lam: float) -> bool:
        """Return whether these weights really have this error, and at λ = 0 the least one."""
        return True
