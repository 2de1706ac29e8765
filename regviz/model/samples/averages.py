"""Exact averages over the inputs by Gaussian quadrature, which a known target allows."""

from functools import lru_cache

import numpy as np

from regviz.model.arrays import Array
from regviz.model.bases.base import Basis
from regviz.model.bases.quadrature import piecewise_quadrature
from regviz.model.formulas.pieces import smooth_pieces
from regviz.model.samples.domains import Domain, Interval
from regviz.model.samples.targets import Target, is_formula
from regviz.model.solvers.linalg import graded_svd, triangle

_LINEAR_TERMS = 3  # of two inputs: 1, x1 and x2
_NODES_A_PIECE = 32  # exact for the square of a degree-30 hypothesis


class Average:
    """Averages over a domain's inputs. The mean square of the hypothesis with weights w is ‖whitener·w‖²."""

    def __init__(self, basis: Basis, domain: Domain) -> None:
        nodes, weights = domain.quadrature()
        self.whitener: Array = triangle(basis.features(nodes) * np.sqrt(weights)[:, None])


average_over = lru_cache(maxsize=8)(Average)


def split_target(basis: Basis, domain: Domain, target: Target) -> tuple[Array, Array]:
    """Return the projection of each of the target's modes onto H, and what is left of it.

    The first is weights, of shape (weights, modes). The second is the residual at the quadrature's nodes, of shape
    (nodes, modes), and is scaled so that its sum of squares is its mean square over the domain.
    """
    if isinstance(domain, Interval) and is_formula(target.name):
        nodes, weights = piecewise_quadrature(smooth_pieces(target.name, domain.span), _NODES_A_PIECE)
    else:
        nodes, weights = domain.quadrature()
    roots = np.sqrt(weights)[:, None]
    design = basis.features(nodes) * roots
    modes = target.modes(nodes) * roots
    # The twins' target is linear. Products that it has no use for would only add rounding to its weights.
    used = basis.size if isinstance(domain, Interval) else min(basis.size, _LINEAR_TERMS)
    svd = graded_svd(design[:, :used])
    projections = svd.left.T @ modes
    best = np.zeros((basis.size, modes.shape[1]))
    best[:used] = (svd.right / svd.values) @ projections
    return best, modes - svd.left @ projections


@lru_cache(maxsize=8)
def best_in_class(basis: Basis, domain: Domain, target: Target) -> tuple[Array, float]:
    """Return the weights of the hypothesis nearest to the target, and the deterministic noise that it leaves."""
    best, rest = split_target(basis, domain, target)
    return best @ target.own_amplitudes, float(np.sum((rest @ target.own_amplitudes) ** 2))
