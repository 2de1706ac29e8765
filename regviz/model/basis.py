"""The feature transform z = Φ(x)."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.polynomial import legendre, polynomial
from numpy.typing import ArrayLike

from regviz.errors import InputError, Unavailable
from regviz.language import later, tr
from regviz.model.arrays import Array, Span

MAX_DEGREE = 30
BASES = {"legendre": later("Legendre"), "monomial": later("Monomial")}
_VANDERMONDE: dict[str, Callable[..., Any]] = {
    "legendre": legendre.legvander,
    "monomial": polynomial.polyvander,
}


def finite_array(values: ArrayLike | None, name: str) -> Array:
    try:
        array = np.asarray(values)
        if array.dtype.kind == "c":
            raise TypeError
        array = array.astype(float, copy=False)
    except (TypeError, ValueError):
        raise InputError(tr("{name} must hold real numbers.", name=name)) from None
    if not np.isfinite(array).all():
        raise InputError(tr("{name} holds NaN or infinity.", name=name))
    return array


def features(x: ArrayLike, degree: int, basis: str = "legendre") -> Array:
    """The N × (degree + 1) matrix of x^q, or of the Legendre polynomials with L_q(1) = 1. x is not scaled."""
    if basis not in BASES:
        raise InputError(tr("The basis must be legendre or monomial, not {basis!r}.", basis=basis))
    if not isinstance(degree, int | np.integer) or not 0 <= degree <= MAX_DEGREE:
        raise InputError(tr("The degree must be a whole number from 0 to {limit}.", limit=MAX_DEGREE))
    points = np.atleast_1d(finite_array(x, "x"))
    if points.size != len(points):
        raise InputError(tr("x must be one column of numbers."))
    with np.errstate(over="ignore", invalid="ignore"):
        matrix = _VANDERMONDE[basis](points.ravel(), int(degree))
    if not np.isfinite(matrix).all():
        raise Unavailable(tr("The powers of x overflow at degree {degree}. Rescale x.", degree=degree))
    return matrix


@dataclass(frozen=True)
class Transform:
    """Inputs to features: shift and scale each, then take polynomials of one input, or 1 and several."""

    basis: str
    degree: int
    centres: tuple[float, ...] = (0.0,)
    scales: tuple[float, ...] = (1.0,)

    @property
    def is_polynomial(self) -> bool:
        return len(self.centres) == 1

    @property
    def size(self) -> int:
        return self.degree + 1 if self.is_polynomial else len(self.centres) + 1

    def __call__(self, x: Array) -> Array:
        with np.errstate(over="ignore"):
            scaled = ((x.reshape(len(x), len(self.centres)) - self.centres) / self.scales).clip(-1e300, 1e300)
        if self.is_polynomial:
            return features(scaled, self.degree, self.basis)
        return np.column_stack([np.ones(len(x)), scaled])

    def coefficients(self, w: Array) -> list[float | None]:
        """The same function in the data's own units, constant first; None where a float cannot hold one.

        Fractions keep the expansion exact: it cancels heavily when x is far from zero.
        """
        weights = [Fraction(weight) for weight in w]
        slopes = [1 / Fraction(scale) for scale in self.scales]
        offsets = [-Fraction(centre) * slope for centre, slope in zip(self.centres, slopes, strict=True)]
        if self.is_polynomial:
            exact = self._expand(weights, offsets[0], slopes[0])
        else:
            constant = weights[0] + sum(a * b for a, b in zip(weights[1:], offsets, strict=True))
            exact = [constant, *(a * b for a, b in zip(weights[1:], slopes, strict=True))]
        return [float(value) if abs(value) < 10**308 else None for value in exact]

    def _expand(self, weights: list[Fraction], offset: Fraction, slope: Fraction) -> list[Fraction]:
        previous = np.full(len(weights), Fraction(0))
        current, total = previous.copy(), previous.copy()
        current[0] = Fraction(1)
        for q, weight in enumerate(weights):
            total = total + weight * current
            following = offset * current + slope * np.roll(current, 1)
            if self.basis == "legendre":
                following = ((2 * q + 1) * following - q * previous) / (q + 1)
            previous, current = current, following
        return list(total)


@lru_cache(maxsize=8)
def quadrature(domain: Span, count: int) -> tuple[Array, Array]:
    """Gauss nodes, and weights that sum to 1: exact averages of polynomials below degree 2·count."""
    nodes, weights = legendre.leggauss(count)
    low, high = domain
    return (low + high) / 2 + nodes * (high - low) / 2, weights / 2


@lru_cache(maxsize=8)
def gram(basis: str, degree: int) -> tuple[Array, float]:
    """E[z zᵀ] for x uniform on [−1, 1], and its condition number."""
    nodes, weights = quadrature((-1.0, 1.0), MAX_DEGREE + 2)
    root = features(nodes, degree, basis) * np.sqrt(weights)[:, None]
    matrix = root.T @ root
    return np.where(np.abs(matrix) < 1e-13, 0.0, matrix), float(np.linalg.cond(root)) ** 2
