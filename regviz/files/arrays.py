"""A Python caller's arrays as Data. The names of pandas' columns are kept, without importing pandas."""

from collections.abc import Iterable
from typing import Any

from numpy.typing import ArrayLike

from regviz.errors import InputError
from regviz.language import tr
from regviz.model.arrays import finite_array
from regviz.model.scene.data import Data, Source, fingerprint


def data_from_arrays(
    x: ArrayLike, y: ArrayLike, x_names: str | Iterable[object] | None = None, y_name: object = None
) -> Data:
    """x is a vector, or rows × inputs. y is a vector, or one column."""
    inputs, outputs = finite_array(x, "x").copy(), finite_array(y, "y").copy()
    _check_same_order(x, y)
    if inputs.ndim == 1:
        inputs = inputs[:, None]
    if outputs.shape[1:] == (1,):
        outputs = outputs[:, 0]
    count = inputs.shape[1] if inputs.ndim == 2 else 1
    if x_names is None:
        x_names = _own_names(x) or (["x"] if count == 1 else [f"x{i + 1}" for i in range(count)])
    elif isinstance(x_names, str):
        x_names = [x_names]
    if y_name is None:
        y_name = next(iter(_own_names(y)), "y")
    source = Source(fingerprint=fingerprint(inputs, outputs, None, None))
    return Data(inputs, outputs, tuple(map(str, x_names)), str(y_name), source=source)


def _own_names(values: Any) -> list[object]:
    """Of a data frame's columns, or of a series. The numbers that pandas gives to unnamed columns are no names."""
    if hasattr(type(values), "columns"):
        names = list(values.columns)
        return [] if names == list(range(len(names))) else names
    name = getattr(values, "name", None)
    return [] if name is None or name == "" else [name]


def _check_same_order(x: Any, y: Any) -> None:
    """Rows are paired by position, which is wrong if only one of two pandas objects was sorted or shuffled."""
    first, second = (getattr(values, "index", None) for values in (x, y))
    if first is None or second is None or not (hasattr(first, "equals") and hasattr(second, "equals")):
        return
    if len(first) == len(second) and not first.equals(second) and set(first) == set(second):
        raise InputError(tr("x and y have the same index in different orders. Put their rows in one order."))
