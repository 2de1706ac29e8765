"""Several input columns, and their products up to a degree."""

import math
import textwrap
from collections import Counter, defaultdict
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.arrays import Array
from regviz.model.bases.base import Basis

MAX_PRODUCTS = 300
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
Product = tuple[int, ...]  # the inputs multiplied together, in rising order; () is the constant


def product_count(inputs: int, degree: int) -> int:
    return math.comb(inputs + degree, degree)


@dataclass(frozen=True, kw_only=True)
class Products(Basis):
    """1, a, b, a², a·b, b², … of the scaled inputs."""

    degree: int

    @cached_property
    def products(self) -> list[Product]:
        inputs = range(len(self.centres))
        return [product for count in range(self.degree + 1) for product in combinations_with_replacement(inputs, count)]

    @cached_property
    def orders(self) -> tuple[int, ...]:
        """Plain columns all have one degree, so they are numbered instead."""
        return tuple(range(len(self.products)) if self.degree == 1 else map(len, self.products))

    def feature_name(self, index: int, input_names: tuple[str, ...]) -> str:
        powers = Counter(self.products[index]).items()
        return (
            "·".join(
                input_names[i] if power == 1 else input_names[i] + str(power).translate(_RAISED) for i, power in powers
            )
            or "1"
        )

    def has_infinite_variance(self, n: int) -> bool:
        """This holds for two inputs, which can bunch in two ways.

        They fall within ε of a line with probability ε^(N−2), and the variance is then ε^(−2·degree). Or they all but
        lie on a curve where a hypothesis is 0, with probability ε^(N − size + 1).
        """
        return self.degree > 0 and 2 <= n <= max(2 * self.degree + 2, self.size + 1)

    def conversions(self, centres: Array, scales: Array) -> Array:
        """Return, for each row of other centres and scales, the matrix that turns their weights into this basis's.

        The result is rows × size × size, and weights multiply it from the left.
        """
        slopes, offsets = self.scales / scales, (self.centres - centres) / scales
        places = {product: place for place, product in enumerate(self.products)}
        lower = [product for product in self.products if len(product) < self.degree]
        raised = [[places[tuple(sorted((*product, i)))] for product in lower] for i in range(len(self.centres))]
        matrices = np.zeros((len(centres), self.size, self.size))
        matrices[:, 0, 0] = 1
        for place, product in enumerate(self.products[1:], 1):
            last, parent = product[-1], matrices[:, places[product[:-1]]]
            matrices[:, place] = offsets[:, [last]] * parent
            matrices[:, place, raised[last]] += slopes[:, [last]] * parent[:, : len(lower)]
        return matrices

    def python_lines(self, scaled: str) -> list[str]:
        if self.degree == 1:
            return [f"Z = np.column_stack([np.ones(len(x)), {scaled}])"]
        products = textwrap.fill(f"products = {[list(product) for product in self.products]}", 88)
        return [f"scaled = {scaled}", products, "Z = np.column_stack([scaled[:, p].prod(axis=1) for p in products])"]

    def _of_scaled(self, scaled: Array) -> Array:
        if self.degree == 1:
            return np.column_stack([np.ones(len(scaled)), scaled])
        matrix = self._multiplied(scaled)
        if not np.isfinite(matrix).all():
            raise Unavailable(tr("The powers of x overflow at degree {degree}. Rescale x.", degree=self.degree))
        return matrix

    @np.errstate(over="ignore", invalid="ignore")
    def _multiplied(self, inputs: Array) -> Array:
        matrix, factors = np.empty((len(self.products), len(inputs))), np.ascontiguousarray(inputs.T)
        columns, matrix[0] = dict(zip(self.products, matrix, strict=True)), 1.0
        for product in self.products[1:]:
            np.multiply(columns[product[:-1]], factors[product[-1]], out=columns[product])
        return matrix.T

    def _expand(self, weights: list[Fraction], offsets: list[Fraction], slopes: list[Fraction]) -> list[Fraction]:
        expansions: dict[Product, dict[Product, Fraction]] = {(): {(): Fraction(1)}}
        for product in self.products[1:]:
            last, terms = product[-1], defaultdict[Product, Fraction](Fraction)
            for raw, share in expansions[product[:-1]].items():
                terms[raw] += share * offsets[last]
                terms[(*raw, last)] += share * slopes[last]
            expansions[product] = terms
        total = dict.fromkeys(self.products, Fraction(0))
        for weight, expansion in zip(weights, expansions.values(), strict=True):
            for raw, share in expansion.items():
                total[raw] += weight * share
        return list(total.values())

    def _evaluate_raw(self, coefficients: Array, x: Array) -> Array:
        return self._multiplied(x) @ coefficients
