"""Exact averages over the inputs, which a known target allows."""

from functools import lru_cache

import numpy as np

from regviz.model.arrays import Array
from regviz.model.bases.base import Basis
from regviz.model.bases.quadrature import piecewise_quadrature
from regviz.model.formulas.pieces import smooth_pieces
from regviz.model.samples.domains import Domain, Interval
from regviz.model.samples.targets import Target, is_formula
from regviz.model.solvers.linalg import graded_svd, triangle

_NODES_A_PIECE = 32  # exact for the square of a degree-30 hypothesis


class Average:
    """Averages over a domain's inputs, in coordinates where H's functions are orthonormal."""

    def __init__(self, basis: Basis, domain: Domain) -> None:
        nodes, weights = domain.quadrature()
        self.whitener: Array = triangle(basis.features(nodes) * np.sqrt(weights)[:, None])


average_over = lru_cache(maxsize=8)(Average)


def split_target(basis: Basis, domain: Domain, target: Target) -> tuple[Array, Array]:
    """For each of the target's modes (one a column): its best weights in H, and the weighted rest at some nodes."""
    if isinstance(domain, Interval) and is_formula(target.name):
        nodes, weights = piecewise_quadrature(smooth_pieces(target.name, domain.span), _NODES_A_PIECE)
    else:
        nodes, weights = domain.quadrature()
    roots = np.sqrt(weights)[:, None]
    design, weighted = basis.features(nodes) * roots, target.modes(nodes) * roots
    # The twins' target is linear. Products that it has no use for would only add rounding to its weights.
    used = basis.size if isinstance(domain, Interval) else min(basis.size, 3)
    svd, best = graded_svd(design[:, :used]), np.zeros((basis.size, weighted.shape[1]))
    inside = svd.left.T @ weighted
    best[:used] = (svd.right / svd.values) @ inside
    return best, weighted - svd.left @ inside


@lru_cache(maxsize=8)
def best_in_class(basis: Basis, domain: Domain, target: Target) -> tuple[Array, float]:
    """The weights of the hypothesis nearest to the target, and the deterministic noise that it leaves."""
    best, rest = split_target(basis, domain, target)
    return best @ target.own_amplitudes, float(np.sum((rest @ target.own_amplitudes) ** 2))
