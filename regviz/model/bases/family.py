"""Bases of one input: a numbered family of functions, of which some orders are kept."""

import re
from abc import abstractmethod
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar, Self

import numpy as np

from regviz.errors import InputError, Unavailable
from regviz.language import later, tr
from regviz.model.arrays import Array, Span
from regviz.model.bases.base import Basis
from regviz.model.bases.quadrature import quadrature

MAX_DEGREE = 30
_ORTHOGONAL = 1e-13  # a smaller inner product is the quadrature's rounding


def parse_terms(text: str) -> tuple[int, ...] | None:
    """Return the orders that people type, as in "2, 9" or "0-3 7", or None for nothing or "all"."""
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
class Family(Basis):
    """Order 0 is the constant 1. Only `title`, `symbol` and `columns` must be written.

    A family whose functions move with the degree or the domain also sets `is_nested = False` and writes `spread_over`.
    """

    terms: tuple[int, ...]  # the orders kept, rising

    title: ClassVar[str]
    symbol: ClassVar[str]  # of order %s, in the markup of labels
    degree_label: ClassVar[str] = later("Degree $Q$")
    is_nested: ClassVar[bool] = True  # False if the functions move when the degree or the domain changes

    @abstractmethod
    def columns(self, x: Array) -> Array:
        """Return every order up to `degree` at these scaled inputs, as len(x) × (degree + 1)."""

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

    def spread_over(self, span: Span, degree: int) -> Self:
        """Return the same terms of a family of this degree on these scaled inputs. A nested one ignores both."""
        return self

    def summary(self) -> str:
        """Return words for the hypothesis set, in the markup of labels, where its degree and orders would not do."""
        return ""

    def feature_name(self, index: int, input_names: tuple[str, ...]) -> str:
        order = self.terms[index]
        return f"{re.sub('[_{}]', '', self.symbol % order)}({input_names[0]})" if order else "1"

    def _of_scaled(self, scaled: Array) -> Array:
        with np.errstate(over="ignore", invalid="ignore"):
            matrix = self.columns(scaled[:, 0])
        if not np.isfinite(matrix).all():
            raise Unavailable(tr("The powers of x overflow at degree {degree}. Rescale x.", degree=self.degree))
        return matrix if self.is_complete else matrix[:, self.terms]


@lru_cache(maxsize=8)
def gram(basis: Family) -> tuple[Array, float]:
    """Return E[z zᵀ] for x uniform on [−1, 1], as size × size, and its condition number."""
    nodes, weights = quadrature((-1.0, 1.0), MAX_DEGREE + 2)
    root = basis.features(nodes) * np.sqrt(weights)[:, None]
    matrix = root.T @ root
    return np.where(np.abs(matrix) < _ORTHOGONAL, 0.0, matrix), float(np.linalg.cond(root)) ** 2
