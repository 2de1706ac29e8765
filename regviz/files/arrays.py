"""A Python caller's arrays as Data. The names of pandas' columns are kept, without importing pandas."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from regviz.errors import InputError
from regviz.files.tables.coding import Input, days_from_first, inputs_from, output_from, side_by_side
from regviz.files.tables.lone_column import read_column
from regviz.language import tr
from regviz.model.arrays import finite_array
from regviz.model.scene.data import MAX_INPUTS, Data, Source, fingerprint


def data_from_arrays(
    x: ArrayLike, y: ArrayLike, x_names: str | Iterable[object] | None = None, y_name: object = None
) -> Data:
    """x is a vector, or rows × inputs. y is a vector, or one column. Words and dates are taken as in a table."""
    _check_same_order(x, y)
    columns, outputs = _columns_of(x, "x"), _columns_of(y, "y")
    if x_names is None:
        x_names = _own_names(x) or (["x"] if len(columns) == 1 else [f"x{i + 1}" for i in range(len(columns))])
    names = [x_names] if isinstance(x_names, str) else list(map(str, x_names))
    y_name = str(next(iter(_own_names(y)), "y") if y_name is None else y_name)
    if len(names) != len(columns) or len(outputs) != 1:
        raise InputError(tr("x must have one named column for each input, and y must be one column."))
    if not 1 <= len(columns) <= MAX_INPUTS:
        raise InputError(tr("Choose from 1 to {limit} input columns.", limit=MAX_INPUTS))
    if not len(columns[0]):
        raise InputError(tr("There are no rows to fit."))
    inputs, names_of_inputs, origins = side_by_side(
        [each for pair in zip(names, columns, strict=True) for each in _inputs(*pair)]
    )
    if outputs[0].dtype.kind == "U":
        output, levels = output_from(*read_column(y_name, outputs[0].tolist(), is_output=True))
    else:
        output, levels = finite_array(outputs[0], "y").copy(), None
    source = Source(fingerprint=fingerprint(inputs, output, None, None))
    return Data(inputs, output, names_of_inputs, y_name, source=source, y_levels=levels, x_origins=origins)


def _columns_of(values: Any, name: str) -> list[NDArray[Any]]:
    """Each is of floats, of datetime64 or of text."""
    if hasattr(values, "columns") and hasattr(values, "iloc"):  # each column of a data frame has its own type
        return [column for _, series in values.items() for column in _columns_of(series, name)]
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(tr("{name} must hold real numbers.", name=name)) from None
    has_words = array.dtype.kind in "OUT" and not np.ma.is_masked(values)
    if not has_words:
        numbers = finite_array(values, name)
        array = array if array.dtype.kind == "M" else numbers
    if array.ndim not in (1, 2):
        raise InputError(tr("x must have one named column for each input, and y must be one column."))
    columns = list(array.T) if array.ndim == 2 else [array]
    return [_numbers_or_text(column, name) for column in columns] if has_words else columns


def _numbers_or_text(column: NDArray[Any], name: str) -> NDArray[Any]:
    entries = column.tolist()
    if not any(
        isinstance(entry, str | date | list | tuple | np.ndarray) or hasattr(entry, "start_time") for entry in entries
    ):
        return finite_array(entries, name)
    with suppress(ValueError, TypeError, OverflowError):
        if np.isfinite(numbers := np.array([float(entry) for entry in entries])).all():
            return numbers
    # A period of pandas counts from its start. None, NaT and pandas' NA are missing.
    texts = (str(getattr(entry, "start_time", "" if entry is None else entry)) for entry in entries)
    return np.array(["" if text in ("NaT", "<NA>") else text for text in texts], dtype=str)


def _inputs(name: str, column: NDArray[Any]) -> list[Input]:
    if column.dtype.kind == "M":
        seconds = (column.astype("datetime64[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "s")
        return [days_from_first(name, seconds)]
    if column.dtype.kind == "U":
        return inputs_from(name, *read_column(name, column.tolist(), is_output=False))
    return [Input(name, column)]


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
