"""What every basis answers."""

import sys
from abc import ABC, abstractmethod
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.arrays import HUGE, Array

_COEFFICIENT_TOLERANCE = 1e-5  # of the outputs' spread; no picture shows a smaller miss
_FIT_ROUNDING = 1e-12  # of the fitted values, which matters where y's offset dwarfs its spread


@dataclass(frozen=True, kw_only=True)
class Basis(ABC):
    """The feature transform z = Φ(x). Each input is first taken as (x − centre)/scale."""

    centres: tuple[float, ...] = (0.0,)
    scales: tuple[float, ...] = (1.0,)

    @property
    @abstractmethod
    def orders(self) -> tuple[int, ...]:
        """For each weight, the q that named factors such as 2^q use. The constant feature alone has 0."""

    @abstractmethod
    def feature_name(self, index: int, input_names: tuple[str, ...]) -> str:
        """Return a feature's name in plain text, such as "L2(x)" or "heat·stir"."""

    @abstractmethod
    def _of_scaled(self, scaled: Array) -> Array:
        """Return the features (rows × size) of scaled inputs (rows × inputs)."""

    def _expand(self, weights: list[Fraction], offsets: list[Fraction], slopes: list[Fraction]) -> list[Fraction]:
        """Return the coefficients in raw inputs, where each scaled input is offset + slope·x."""
        raise Unavailable(tr("This basis is not polynomial, so the fit has weights but no coefficients."))

    def _evaluate_raw(self, coefficients: Array, x: Array) -> Array:
        """Return what a user gets from `coefficients` at raw inputs (rows × inputs), in floats."""
        raise NotImplementedError

    @property
    def size(self) -> int:
        """The number of weights."""
        return len(self.orders)

    @property
    def has_intercept(self) -> bool:
        """Whether the first feature is the constant 1."""
        return self.orders[0] == 0

    def rank(self, x: Array) -> int | None:
        """Return the rank of these rows' features in exact arithmetic, where that is known."""
        return None

    def has_infinite_variance(self, n: int) -> bool:
        """Return whether least squares on n noisy points is known to have infinite variance.

        It has if the inputs bunch often enough. They all fall within ε of each other with probability ε^(N−1), and for
        any smooth features of one input the variance is then ε^(−2(size − 1)).
        """
        return 1 <= n - 1 <= 2 * (self.size - 1)

    def python_lines(self, scaled: str) -> list[str]:
        """Return code that sets Z from this expression for the scaled inputs. With none, a script lists Z itself."""
        return []

    def features(self, x: Array) -> Array:
        """Return Z, as rows × size. `x` is rows × inputs, or a vector for a single input."""
        with np.errstate(over="ignore"):
            scaled = ((x.reshape(len(x), len(self.centres)) - self.centres) / self.scales).clip(-HUGE, HUGE)
        return self._of_scaled(scaled)

    def coefficients(self, w: Array, x: Array, y_spread: float) -> list[float]:
        """Return the same function in the data's own units, constant first, if floats reproduce it at the rows `x`.

        Fractions keep the expansion exact: it cancels heavily when x is far from zero.
        """
        slopes = [1 / Fraction(scale) for scale in self.scales]
        offsets = [-Fraction(centre) * slope for centre, slope in zip(self.centres, slopes, strict=True)]
        exact = self._expand([Fraction(weight) for weight in w], offsets, slopes)
        rounded = np.array([float(value) if abs(value) < sys.float_info.max else np.inf for value in exact])
        fitted = self.features(x) @ w
        with np.errstate(over="ignore", invalid="ignore"):
            miss = np.abs(self._evaluate_raw(rounded, x) - fitted).max()
        if not miss <= _COEFFICIENT_TOLERANCE * y_spread + _FIT_ROUNDING * np.abs(fitted).max():
            raise Unavailable(
                tr(
                    "In the data's own units the coefficients cancel too heavily to reproduce the fit. "
                    "Use the weights, with (x − centre)/scale as the input."
                )
            )
        return rounded.tolist()
