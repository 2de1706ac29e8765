"""Gauss quadrature."""

from functools import lru_cache

import numpy as np
from numpy.polynomial import legendre

from regviz.model.arrays import Array, Span


@lru_cache(maxsize=8)
def quadrature(domain: Span, count: int) -> tuple[Array, Array]:
    """Return Gauss nodes, and weights that sum to 1. They average polynomials below degree 2·count exactly."""
    nodes, weights = legendre.leggauss(count)
    low, high = domain
    return (low + high) / 2 + nodes * (high - low) / 2, weights / 2


def piecewise_quadrature(edges: Array, count: int) -> tuple[Array, Array]:
    """Return Gauss nodes and weights, with `count` of them between each edge and the next."""
    places, shares = quadrature((0.0, 1.0), count)
    widths = np.diff(edges)[:, None]
    return (edges[:-1, None] + widths * places).ravel(), (widths * shares).ravel() / widths.sum()
