"""The operations, entry by entry, that lessons and typed targets share."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

Operation = Callable[..., Any]

ARITHMETIC: dict[str, Operation] = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power}
COMPARISONS: dict[str, Operation] = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
ELEMENTARY: dict[str, Operation] = {"abs": np.abs, "sqrt": np.sqrt, "log": np.log}
