"""The bases: each turns inputs into features, z = Φ(x)."""

import numpy as np
from numpy.typing import ArrayLike

from regviz.errors import InputError
from regviz.language import tr
from regviz.model.arrays import Array, finite_array
from regviz.model.bases.family import MAX_DEGREE, Family
from regviz.model.bases.polynomial import Legendre, Monomials

BASES: dict[str, type[Family]] = {
    "legendre": Legendre,
    "monomial": Monomials,
}


def features(x: ArrayLike, degree: int, basis: str = "legendre") -> Array:
    """The N × (degree + 1) matrix of a basis's functions, such as x^q. x is not scaled."""
    if basis not in BASES:
        raise InputError(
            tr("The basis must be one of {choices}, not {given!r}.", choices=", ".join(BASES), given=basis)
        )
    if not isinstance(degree, int | np.integer) or not 0 <= degree <= MAX_DEGREE:
        raise InputError(tr("The degree must be a whole number from 0 to {limit}.", limit=MAX_DEGREE))
    points = np.atleast_1d(finite_array(x, "x"))
    if points.size != len(points):
        raise InputError(tr("x must be one column of numbers."))
    return BASES[basis](terms=tuple(range(int(degree) + 1))).features(points)
