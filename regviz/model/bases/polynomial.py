"""Polynomials of one input: monomials, or Legendre polynomials."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.polynomial import legendre, polynomial
from numpy.typing import ArrayLike

from regviz.errors import InputError, Unavailable
from regviz.language import tr
from regviz.model.arrays import Array, Span, finite_array
from regviz.model.bases import BASES
from regviz.model.bases.base import Basis

MAX_DEGREE = 30
_VANDERMONDE: dict[str, Callable[..., Any]] = {
    "legendre": legendre.legvander,
    "monomial": polynomial.polyvander,
}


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


def parse_terms(text: str) -> tuple[int, ...] | None:
    """Orders as people type them: "2, 9", "0-3 7", or nothing or "all" for every order up to the degree."""
    typed = re.sub(r"\s*[-–]\s*", "-", text.strip().lower())
    if typed in ("", "all", tr("all")):
        return None
    terms: list[int] = []
    for word in re.findall(r"[^\s,;，、\[\]()]+", typed):
        ends = re.fullmatch(r"(\d{1,2})(?:-(\d{1,2}))?", word)
        if ends is None or not int(ends[1]) <= int(ends[2] or ends[1]) <= MAX_DEGREE:
            raise InputError(
                tr("Terms must be orders from 0 to {limit}, such as 2, 9, not {text!r}.", limit=MAX_DEGREE, text=text)
            )
        terms += range(int(ends[1]), int(ends[2] or ends[1]) + 1)
    return tuple(terms)


@dataclass(frozen=True, kw_only=True)
class Polynomials(Basis):
    """The polynomials of these orders, which rise."""

    family: str
    terms: tuple[int, ...]

    @property
    def orders(self) -> tuple[int, ...]:
        return self.terms

    @property
    def degree(self) -> int:
        return self.terms[-1]

    @property
    def is_complete(self) -> bool:
        """Whether it has every order up to its degree."""
        return self.size == self.degree + 1

    def feature_name(self, index: int, input_names: tuple[str, ...]) -> str:
        order, name = self.terms[index], input_names[0]
        if order == 0:
            return "1"
        return f"L{order}({name})" if self.family == "legendre" else f"{name}^{order}"

    def rank(self, x: Array) -> int | None:
        """With orders missing it depends on the inputs: L₂ and L₄ cannot tell x from −x."""
        return min(len(np.unique(x)), self.size) if self.is_complete else None

    def _of_scaled(self, scaled: Array) -> Array:
        matrix = features(scaled, self.degree, self.family)
        return matrix if self.is_complete else matrix[:, self.terms]

    def _expand(self, weights: list[Fraction], offsets: list[Fraction], slopes: list[Fraction]) -> list[Fraction]:
        by_order = dict(zip(self.terms, weights, strict=True))
        previous = np.full(self.degree + 1, Fraction(0))
        current, total = previous.copy(), previous.copy()
        current[0] = Fraction(1)
        for q in range(self.degree + 1):
            total = total + by_order.get(q, 0) * current
            following = offsets[0] * current + slopes[0] * np.roll(current, 1)
            if self.family == "legendre":  # Bonnet: (q + 1)·L_{q+1} = (2q + 1)·x·L_q − q·L_{q−1}
                following = ((2 * q + 1) * following - q * previous) / (q + 1)
            previous, current = current, following
        return list(total)

    def _evaluate_raw(self, coefficients: Array, x: Array) -> Array:
        return np.asarray(polynomial.polyval(x[:, 0], coefficients), float)


@lru_cache(maxsize=8)
def quadrature(domain: Span, count: int) -> tuple[Array, Array]:
    """Gauss nodes, and weights that sum to 1: exact averages of polynomials below degree 2·count."""
    nodes, weights = legendre.leggauss(count)
    low, high = domain
    return (low + high) / 2 + nodes * (high - low) / 2, weights / 2


@lru_cache(maxsize=8)
def gram(basis: str, terms: tuple[int, ...]) -> tuple[Array, float]:
    """E[z zᵀ] for x uniform on [−1, 1], and its condition number."""
    nodes, weights = quadrature((-1.0, 1.0), MAX_DEGREE + 2)
    root = Polynomials(family=basis, terms=terms).features(nodes) * np.sqrt(weights)[:, None]
    matrix = root.T @ root
    return np.where(np.abs(matrix) < 1e-13, 0.0, matrix), float(np.linalg.cond(root)) ** 2
