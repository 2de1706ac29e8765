"""A Python caller's arrays as Data. The names of pandas' columns are kept, without importing pandas."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from regviz.errors import InputError
from regviz.files.tables.coding import Input, days_from_first, inputs_from, output_from, side_by_side
from regviz.files.tables.lone_column import in_python, read_column
from regviz.files.tables.source import listed, shortened
from regviz.files.tables.troubles import as_one
from regviz.files.tables.words import ClassReader
from regviz.language import tr
from regviz.model.arrays import Array, Mask, finite_array
from regviz.model.samples.data import MAX_INPUTS, Data, Source, TableChoices, fingerprint

Rows = Mask | slice

ARRAY_KEYWORDS = ("x_names", "y_name", "category", "positive", "negative")


def data_from_arrays(
    x: ArrayLike,
    y: ArrayLike,
    x_names: str | Iterable[object] | None = None,
    y_name: object = None,
    *,
    category: object = (),
    positive: object = None,
    negative: object = None,
) -> Data:
    """x is a vector, or rows × inputs. y is a vector, or one column. Words and dates are taken as in a table.

    `category` names one or more columns whose entries are levels. `positive` and `negative` name classes of y.
    """
    _check_same_order(x, y)
    columns, outputs = _columns_of(x, "x"), _columns_of(y, "y")
    if x_names is None:
        x_names = _own_names(x) or (["x"] if len(columns) == 1 else [f"x{i + 1}" for i in range(len(columns))])
    names = _names(x_names)
    y_name = str(next(iter(_own_names(y)), "y") if y_name is None else y_name)
    if len(names) != len(columns) or len(outputs) != 1:
        raise InputError(tr("x must have one named column for each input, and y must be one column."))
    if not 1 <= len(columns) <= MAX_INPUTS:
        raise InputError(tr("Choose from 1 to {limit} input columns.", limit=MAX_INPUTS))
    if not len(columns[0]):
        raise InputError(tr("There are no rows to fit."))
    if any(len(column) != len(outputs[0]) for column in columns):
        raise InputError(tr("The columns have different numbers of rows."))
    choices = _choices(category, positive, negative, [*names, y_name])
    output, levels, kept = _output(y_name, outputs[0], choices)
    coded, faults = [], []
    for name, column in zip(names, columns, strict=True):
        try:
            coded.append(_inputs(name, column, kept, choices))
        except InputError as fault:
            faults.append(fault)
    if faults:
        raise as_one(faults)
    inputs, names_of_inputs, origins = side_by_side(coded)
    source = Source(fingerprint=fingerprint(inputs, output, None, None))
    return Data(inputs, output, names_of_inputs, y_name, source=source, y_levels=levels, x_origins=origins)


def _names(given: object) -> list[str]:
    """Return the names of columns, of which a caller may give one or several."""
    if isinstance(given, np.ndarray):
        given = given.tolist()
    return [str(given)] if isinstance(given, str) or not isinstance(given, Iterable) else list(map(str, given))


def _choices(category: object, positive: object, negative: object, names: list[str]) -> TableChoices:
    declared = tuple(_names(category))
    for name in declared:
        if name not in names:
            text = tr(
                "No single column is called “{name}”. Choose with {option} from: {columns}",
                name=shortened(name),
                option="category=",
                columns=listed(names),
            )
            raise InputError(text)
    if positive is None and negative is not None:
        raise in_python(InputError(tr("--negative needs --positive.")))
    return TableChoices(category=declared, positive=_class_name(positive), negative=_class_name(negative))


def _class_name(level: object) -> str | None:
    """Booleans among the entries have become 0 and 1."""
    return None if level is None else str(int(level) if isinstance(level, bool | np.bool_) else level)


def _as_text(column: NDArray[Any]) -> list[str]:
    return [str(entry).removesuffix(".0") for entry in column] if column.dtype.kind != "U" else list(column.tolist())


def _output(name: str, column: NDArray[Any], choices: TableChoices) -> tuple[Array, tuple[str, str] | None, Rows]:
    """Returns y, the names of its classes, and which rows are in those classes."""
    if column.dtype.kind != "U" and choices.positive is None and name not in choices.category:
        return finite_array(column, "y").copy(), None, slice(None)
    values, reader = read_column(name, _as_text(column), choices, is_output=True)
    try:
        kept: Rows = ~reader.in_other_classes(values) if isinstance(reader, ClassReader) else slice(None)
        return *output_from(values[kept], reader), kept
    except InputError as question:
        raise in_python(question) from None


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


def _inputs(name: str, column: NDArray[Any], kept: Rows, choices: TableChoices) -> list[Input]:
    if column.dtype.kind == "U" or name in choices.category:
        values, reader = read_column(name, _as_text(column), choices, is_output=False)
        return inputs_from(name, values[kept], reader)
    if column.dtype.kind == "M":
        seconds = (column[kept].astype("datetime64[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "s")
        return [days_from_first(name, seconds)]
    return [Input(name, column[kept])]


def _own_names(values: Any) -> list[object]:
    """Returns a data frame's or a series' names. The numbers that pandas gives to unnamed columns are none."""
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
