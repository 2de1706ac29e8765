"""Points that a scene holds explicitly: imported from a table, given by a preset, or edited by hand."""

import hashlib
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from regviz.errors import InputError
from regviz.language import tr
from regviz.model.arrays import Array, Mask
from regviz.model.checked import CheckedModel

MAX_ROWS = 1_000_000
MAX_INPUTS = 300
MAX_MAGNITUDE = 1e152  # squared errors must stay below the largest float
NO_YEAR = 1  # stands in for the year of months that are given by name alone

DateOrder = Literal["dmy", "mdy", "ymd"]
MonthOrder = Literal["md", "my"]  # whether the number in Mar-01 is a day or a year
AsideReason = Literal["index", "label", "many-levels", "empty", "mostly-missing", "constant", "not-chosen"]
RowReason = Literal["missing", "other-class", "hidden", "summary", "skipped-line"]


class TableChoices(CheckedModel):
    """How to read a table. What is left unset is worked out from the table itself."""

    sheet: str | None = None
    header_row: int | None = Field(default=None, ge=0)  # a line number from 1; 0 means no header
    encoding: str | None = None
    decimal: Literal[".", ","] | None = None
    date_order: DateOrder | MonthOrder | None = None
    summary: Literal["keep", "drop"] | None = None  # unlabelled last rows that look like totals or means
    hidden: Literal["keep", "drop"] | None = None  # a workbook's hidden rows
    missing: tuple[str, ...] = ()  # more marks of a missing value
    x: tuple[str, ...] = ()
    all_inputs: bool = False  # instead of x
    skip: tuple[str, ...] = ()  # columns that all_inputs leaves out
    y: str | None = None
    flag: str | None = None  # the column that tells training rows from test rows
    category: tuple[str, ...] = ()  # columns whose cells are levels, even digits and NA
    positive: str | None = None  # the output's class that is +1
    negative: str | None = None  # the class that is −1; None for all the others


class LeftOut(NamedTuple):
    """A column that was set aside, or some rows that were left out."""

    reason: AsideReason | RowReason
    column: str | None = None  # for rows, the column in which they have no value
    rows: int | None = None  # None for a column
    remedy: str | None = None  # the option that would bring it back
    is_asked: bool = False  # the user left the column out


class Source(CheckedModel):
    """Enough to recognise imported rows and read them again, with no rows and no file name."""

    fingerprint: str
    choices: TableChoices = TableChoices()
    has_test_file: bool = False
    file_sizes: tuple[int, ...] = Field(default=(), max_length=2)  # in bytes, so that a search tries these files first
    dropped_rows: int = Field(default=0, ge=0)
    is_public: bool = False  # a bundled example, whose rows any figure may carry


@dataclass(frozen=True, eq=False)
class Data:
    """Rows of inputs and outputs. The noise slider adds σ·draws to y."""

    x: Array  # rows × inputs
    y: Array
    x_names: tuple[str, ...] = ("x",)
    y_name: str = "y"
    held_out: Mask | None = None  # True for test rows
    draws: Array | None = None  # None: drawn from the scene's seed
    source: Source | None = None  # None unless imported
    edited: bool = False
    y_levels: tuple[str, str] | None = None  # the words that −1 and +1 stand for
    x_origins: tuple[date | None, ...] = ()  # for each input, the date from which it counts days; () if none does
    # Known only for a table that has just been read. It names columns that were not plotted, so it is never saved.
    left_out: tuple[LeftOut, ...] | None = None

    def __post_init__(self) -> None:
        if self.x.ndim != 2 or self.y.ndim != 1 or self.x.shape[1] != len(self.x_names):
            raise InputError(tr("x must have one named column for each input, and y must be one column."))
        if len(self.x_origins) not in (0, len(self.x_names)):
            raise InputError(tr("x_origins must have one entry for each input."))
        rows, inputs = self.x.shape
        columns = [column for column in (self.y, self.held_out, self.draws) if column is not None]
        if any(column.shape != (rows,) for column in columns):
            raise InputError(tr("The columns have different numbers of rows."))
        if rows == 0 or (self.held_out is not None and self.held_out.all()):
            raise InputError(tr("There are no rows to fit."))
        if rows > MAX_ROWS:
            raise InputError(tr("There are more than {limit:,} rows.", limit=MAX_ROWS))
        if not 1 <= inputs <= MAX_INPUTS:
            raise InputError(tr("Choose from 1 to {limit} input columns.", limit=MAX_INPUTS))
        for values in (self.x, self.y, self.draws):
            if values is not None and not -MAX_MAGNITUDE <= values.min() <= values.max() <= MAX_MAGNITUDE:
                raise InputError(tr("The data hold NaN, infinity or a number beyond ±{limit:g}.", limit=MAX_MAGNITUDE))

    @property
    def x_origin(self) -> date | None:
        """Returns the date at x = 0, if there is one input and it is a date."""
        return self.x_origins[0] if len(self.x_origins) == 1 else None

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.x, self.y, self.held_out, self.draws)

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Data) and self._identity() == other._identity()

    def _identity(self) -> tuple[object, ...]:
        return self.fingerprint, self.x_names, self.y_name, self.source, self.edited, self.y_levels, self.x_origins


def fingerprint(*arrays: Array | Mask | None) -> str:
    """Returns a SHA-256 digest of the values, whatever file they came from."""
    digest = hashlib.sha256()
    for array in arrays:
        digest.update(repr(None if array is None else array.shape).encode())
        if array is not None:
            digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()


def written_origin(origin: date) -> str:
    """Returns it in ISO 8601, which writes a day of no particular year as --03-01."""
    return f"--{origin:%m-%d}" if origin.year == NO_YEAR else origin.isoformat()
