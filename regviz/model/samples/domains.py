"""How generated inputs are distributed: evenly on an interval, or as a correlated pair."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.polynomial import hermite_e

from regviz.model.arrays import Array, Span
from regviz.model.bases.quadrature import quadrature

MAX_CORRELATION = 0.999  # at 1 the target's weights would not be unique
MAX_UNITS = 1e6  # times the first input's scale; far more than it takes to show that a penalty depends on units
_NODES = 128  # exact for the square of a degree-100 target
_NODES_AN_AXIS = 24  # exact for the square of a product of degree 23, the highest that two inputs may have


@dataclass(frozen=True)
class Interval:
    """One input, uniform on `span`. An array of inputs has no axis for the columns."""

    span: Span
    names: ClassVar[tuple[str, ...]] = ("x",)

    def draw(self, rng: np.random.Generator, shape: tuple[int, ...]) -> Array:
        return rng.uniform(*self.span, shape)

    def quadrature(self) -> tuple[Array, Array]:
        """Return Gauss–Legendre nodes, and weights that sum to 1."""
        return quadrature(self.span, _NODES)


@dataclass(frozen=True)
class Twins:
    """Two standard normal inputs with this correlation, the second multiplied by `units`. They lie on a last axis."""

    correlation: float
    units: float
    names: ClassVar[tuple[str, ...]] = ("x1", "x2")

    @property
    def mixing(self) -> Array:
        """Return the 2 × 2 matrix that turns rows of independent draws into inputs.

        The draws stay the same, so the points glide as it changes.
        """
        return np.array([[1.0, self.correlation], [0.0, math.sqrt(1 - self.correlation**2)]]) * [1.0, self.units]

    def draw(self, rng: np.random.Generator, shape: tuple[int, ...]) -> Array:
        return rng.standard_normal((*shape, 2)) @ self.mixing

    def quadrature(self) -> tuple[Array, Array]:
        """Return Gauss–Hermite nodes of shape (nodes, 2), and weights that sum to 1."""
        nodes, weights = hermite_e.hermegauss(_NODES_AN_AXIS)
        grid = np.stack(np.meshgrid(nodes, nodes), axis=-1).reshape(-1, 2)
        return grid @ self.mixing, np.outer(weights, weights).ravel() / weights.sum() ** 2


Domain = Interval | Twins
