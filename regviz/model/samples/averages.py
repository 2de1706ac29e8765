"""Exact averages over the inputs, which a known target allows."""

from functools import lru_cache

import numpy as np

from regviz.model.arrays import Array, Span
from regviz.model.bases.base import Basis
from regviz.model.bases.quadrature import quadrature
from regviz.model.losses.squared.linalg import graded_svd, triangle
from regviz.model.samples.targets import Target

_NODES = 128  # exact for the square of a degree-100 target


class Average:
    """Averages over x uniform on a domain, in coordinates where H's functions are orthonormal."""

    def __init__(self, basis: Basis, domain: Span) -> None:
        self.nodes, weights = quadrature(domain, _NODES)
        self.roots = np.sqrt(weights)
        self.design = basis.features(self.nodes) * self.roots[:, None]
        self.whitener: Array = triangle(self.design)

    def split(self, values: Array) -> tuple[Array, Array]:
        """Functions at the nodes (one a column): their best weights in H, and the weighted rest."""
        weighted = values * self.roots[:, None]
        svd = graded_svd(self.design)
        inside = svd.left.T @ weighted
        return (svd.right / svd.values) @ inside, weighted - svd.left @ inside


average_over = lru_cache(maxsize=8)(Average)


@lru_cache(maxsize=8)
def best_in_class(basis: Basis, domain: Span, target: Target) -> tuple[Array, float]:
    """The weights of the hypothesis nearest to the target, and the deterministic noise that it leaves."""
    average = average_over(basis, domain)
    weights, rest = average.split(target(average.nodes)[:, None])
    return weights[:, 0], float(np.sum(rest * rest))
