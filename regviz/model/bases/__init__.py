"""The bases: each turns inputs into features, z = Φ(x)."""

import numpy as np
from numpy.typing import ArrayLike

from regviz.errors import InputError
from regviz.language import tr
from regviz.model.arrays import Array, finite_array
from regviz.model.bases.family import MAX_DEGREE, Family
from regviz.model.bases.gaussian import GaussianBumps
from regviz.model.bases.polynomial import Legendre, Monomials

BASES: dict[str, type[Family]] = {
    "legendre": Legendre,
    "monomial": Monomials,
    "gaussian": GaussianBumps,
}


def features(x: ArrayLike, degree: int, basis: str = "legendre", *, domain: ArrayLike | None = None) -> Array:
    """Return the N × (degree + 1) matrix of a basis's functions, such as x^q. x is not scaled.

    Gaussian bumps are spread over `domain`, which is [−1, 1] unless it is given.
    """
    if basis not in BASES:
        raise InputError(
            tr("The basis must be one of {choices}, not {given!r}.", choices=", ".join(BASES), given=basis)
        )
    if not isinstance(degree, int | np.integer) or not 0 <= degree <= MAX_DEGREE:
        raise InputError(tr("The degree must be a whole number from 0 to {limit}.", limit=MAX_DEGREE))
    points = np.atleast_1d(finite_array(x, "x"))
    if points.size != len(points):
        raise InputError(tr("x must be one column of numbers."))
    family = BASES[basis](terms=tuple(range(int(degree) + 1)))
    if domain is not None:
        ends = finite_array(domain, "domain")
        if family.is_nested:
            raise InputError(tr("Only a basis that is spread over a domain, such as gaussian, takes one."))
        if ends.shape != (2,) or not ends[0] < ends[1]:
            raise InputError(tr("The domain must run from a lower value to a higher one."))
        family = family.spread_over((float(ends[0]), float(ends[1])), family.degree)
    return family.features(points)
