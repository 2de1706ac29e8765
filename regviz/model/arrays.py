"""Names for the array types, and the check that callers' values are numbers."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from regviz.errors import InputError
from regviz.language import tr

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]
Span = tuple[float, float]
Box = tuple[float, float, float, float]  # left, right, bottom, top

EPS = float(np.finfo(float).eps)
TINY, HUGE = 1e-300, 1e300  # near the ends of a float's range, with room left for sums and modest factors
MAX_LOG = 700.0  # its exponential is still a float
_ON_A_DECADE = 1e-9  # a logarithm this near to a whole number is one, but for rounding


def finite_array(values: ArrayLike | None, name: str) -> Array:
    """Return the values as floats. Anything that stands for a missing value is refused, since numpy would fit it."""
    try:
        rows = values if isinstance(values, list | tuple) else [values]
        is_masked = any(np.ma.is_masked(row) for row in rows)
        array = np.asarray(0.0 if is_masked else values)
        entries = array.flat if array.dtype.kind == "O" else [array]
        is_missing = is_masked or any(_holds_missing_time(entry) for entry in entries)
        if array.dtype.kind == "c":
            raise TypeError
        array = array if is_missing else array.astype(float, copy=False)
    except (TypeError, ValueError, OverflowError):
        raise InputError(tr("{name} must hold real numbers.", name=name)) from None
    if is_missing:
        raise InputError(tr("{name} holds masked or missing entries. Leave those rows out.", name=name))
    if not np.isfinite(array).all():
        raise InputError(tr("{name} holds NaN or infinity.", name=name))
    return array


def _holds_missing_time(values: object) -> bool:
    array = np.asarray(values)
    return array.dtype.kind in "mM" and bool(np.isnat(array).any())


def whole_decades(span: Span) -> Span:
    """Return the least span between powers of ten that holds this one."""
    low, high = (math.log10(end) for end in span)
    return float(f"1e{math.floor(low + _ON_A_DECADE)}"), float(f"1e{math.ceil(high - _ON_A_DECADE)}")
