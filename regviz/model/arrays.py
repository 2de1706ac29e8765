"""Names for the array types."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]
Span = tuple[float, float]

EPS = float(np.finfo(float).eps)
