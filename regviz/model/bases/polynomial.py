"""Polynomials of one input: monomials, and Legendre polynomials with L_q(1) = 1."""

from abc import abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

import numpy as np
from numpy.polynomial import legendre, polynomial

from regviz.language import later
from regviz.model.arrays import Array
from regviz.model.bases.family import Family


@dataclass(frozen=True, kw_only=True)
class Polynomials(Family):
    numpy_call: ClassVar[str]  # what gives `columns`, under np.polynomial

    @abstractmethod
    def _next_order(self, q: int, times_x: Array, previous: Array) -> Array:
        """Return the coefficients of order q + 1, from those of x times order q, and of order q − 1."""

    def rank(self, x: Array) -> int | None:
        """With orders missing it depends on the inputs: L₂ and L₄ cannot tell x from −x."""
        return min(len(np.unique(x)), self.size) if self.is_complete else None

    def python_lines(self, scaled: str) -> list[str]:
        kept = "" if self.is_complete else f"[:, {list(self.terms)}]"
        return [f"Z = np.polynomial.{self.numpy_call}({scaled}, {self.degree}){kept}"]

    def _expand(self, weights: list[Fraction], offsets: list[Fraction], slopes: list[Fraction]) -> list[Fraction]:
        by_order = dict(zip(self.terms, weights, strict=True))
        previous = np.full(self.degree + 1, Fraction(0))
        current, total = previous.copy(), previous.copy()
        current[0] = Fraction(1)
        for q in range(self.degree + 1):
            total = total + by_order.get(q, 0) * current
            times_x = offsets[0] * current + slopes[0] * np.roll(current, 1)
            previous, current = current, self._next_order(q, times_x, previous)
        return list(total)

    def _evaluate_raw(self, coefficients: Array, x: Array) -> Array:
        return np.asarray(polynomial.polyval(x[:, 0], coefficients), float)


class Legendre(Polynomials):
    title, symbol, numpy_call = later("Legendre"), "L_{%s}", "legendre.legvander"

    def columns(self, x: Array) -> Array:
        return np.asarray(legendre.legvander(x, self.degree), float)

    def _next_order(self, q: int, times_x: Array, previous: Array) -> Array:
        """This is Bonnet's recursion, (q + 1)·L_{q+1} = (2q + 1)·x·L_q − q·L_{q−1}."""
        return ((2 * q + 1) * times_x - q * previous) / (q + 1)


class Monomials(Polynomials):
    title, symbol, numpy_call = later("Monomial"), "x^{%s}", "polynomial.polyvander"

    def columns(self, x: Array) -> Array:
        return np.asarray(polynomial.polyvander(x, self.degree), float)

    def feature_name(self, index: int, input_names: tuple[str, ...]) -> str:
        return f"{input_names[0]}^{self.terms[index]}" if self.terms[index] else "1"

    def _next_order(self, q: int, times_x: Array, previous: Array) -> Array:
        return times_x
