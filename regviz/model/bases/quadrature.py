"""Gauss quadrature."""

from functools import lru_cache

from numpy.polynomial import legendre

from regviz.model.arrays import Array, Span


@lru_cache(maxsize=8)
def quadrature(domain: Span, count: int) -> tuple[Array, Array]:
    """Gauss nodes, and weights that sum to 1: exact averages of polynomials below degree 2·count."""
    nodes, weights = legendre.leggauss(count)
    low, high = domain
    return (low + high) / 2 + nodes * (high - low) / 2, weights / 2
