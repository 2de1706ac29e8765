"""Each column's role: the output, a number, a category, a date, the flag, or set aside for a reason.

It is decided here alone. The readers, the errors, the account of what is left out and the import dialog all follow it.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

from regviz.errors import InputError
from regviz.files.tables.cells import HELD_OUT_WORDS, is_error, starts_like_number
from regviz.files.tables.columns import Column, chosen_column, column_named, find_column, listing
from regviz.files.tables.kinds import MAX_LEVELS, are_levels, levels_of, share_of
from regviz.files.tables.source import NeedsChoice, shortened, typed
from regviz.language import tr
from regviz.model.samples.data import MAX_INPUTS, AsideReason, TableChoices

Role = Literal["output", "number", "category", "date", "flag", "aside"]

FLAG_NAMES = ("train", "test", "split", "set")
_KEY_NAME = re.compile(r"(?i:(?:.+[ ._])?(?:id|names?)|[psu]id|surname|who|姓名|名字)|.*[a-z](?:I[dD]|Name)")
_FRACTION = re.compile(r"[.,](?!0$)")
_INDEX_NAME = re.compile(r"id|idx|index|row[ ._]?(?:names?|id|number)|unnamed: 0|#|序号|编号", re.IGNORECASE)
_COUNTER_NAME = re.compile(
    r"|i|n|(?:no|nr|num|obs)\.?|number|order|row|observation|sample|case|record|subject|.+[ ._]id|.{4,}id",
    re.IGNORECASE,
)


class _FlagDoubt(NeedsChoice):
    """It is not plain which column, if any, marks the held-out rows."""


@dataclass(frozen=True)
class Roles:
    """The roles of a table's columns. While a question is open, there may be no inputs or no output."""

    columns: tuple[Column, ...]
    unfit: dict[Column, AsideReason]  # why each of these is an input only if it is named
    x: tuple[Column, ...] = ()
    y: Column | None = None
    flag: Column | None = None
    question: InputError | None = None  # what must be settled before the table is read

    @property
    def doubts_flag(self) -> bool:
        return isinstance(self.question, _FlagDoubt)

    def of(self, column: Column) -> Role:
        if column == self.y:
            return "output"
        if column == self.flag:
            return "flag"
        return input_role(column) if column in self.x else "aside"

    def why_aside(self, column: Column) -> AsideReason:
        return self.unfit.get(column, "not-chosen")

    @property
    def possible_inputs(self) -> list[Column]:
        return [column for column in self.columns if column not in self.unfit and column not in (self.y, self.flag)]

    def without_constant(self, column: Column) -> Self:
        """Sets aside an input that turns out not to vary, once the incomplete rows are gone."""
        inputs = tuple(other for other in self.x if other != column)
        return replace(self, x=inputs, unfit=self.unfit | {column: "constant"})

    def as_choices(self, choices: TableChoices) -> TableChoices:
        """Returns choices that name each column that is read, and so leave nothing to be worked out."""
        keys = {
            "x": tuple(column.key for column in self.x),
            "y": self.y and self.y.key,
            "flag": self.flag.key if self.flag else "",
            "category": tuple(column.key for column in (*self.x, self.y) if column and column.is_declared),
        }
        return choices.model_copy(update={**keys, "all_inputs": False, "skip": ()})


def input_role(column: Column) -> Role:
    """Returns the role that the column has if it is an input."""
    if column.has_levels:
        return "category"
    return "number" if column.kind == "numbers" else "date"


def can_be_category(column: Column) -> bool:
    """Tells whether --category would make an input of it."""
    return 2 <= len(levels_of(column.as_category().present)) <= MAX_LEVELS


def as_output(column: Column, choices: TableChoices) -> Column:
    """Numbers are classes too, once one of them is named as such."""
    return replace(column, kind="levels") if choices.positive is not None and not column.has_levels else column


def assign_roles(columns: Sequence[Column], choices: TableChoices) -> Roles:
    """Returns the roles that the choices give, with the rest worked out. A fault in the choices is its `question`."""
    declared = [find_column(columns, name) for name in choices.category]
    columns = tuple(column.as_category() if column in declared else column for column in columns)
    unfit = {column: reason for column in columns if (reason := _why_unfit(column, columns))}
    roles = Roles(columns, unfit)
    try:
        for step in (_with_named_columns, _with_flag, _with_the_rest):
            roles = step(roles, choices)
        _check(roles, choices)
    except InputError as question:
        return replace(roles, question=question)
    return replace(roles, y=roles.y and as_output(roles.y, choices))


def _why_unfit(column: Column, columns: Sequence[Column]) -> AsideReason | None:
    cells = column.present
    if column.is_declared:
        return None
    if not cells:
        return "empty"
    if _is_index(column, columns):
        return "index"
    if 2 * cells.total() < column.counts.total():
        return "mostly-missing"
    if len(cells) <= MAX_LEVELS and len(levels_of(cells)) == 1 and not any(map(is_error, cells)):
        return "constant"
    if column.has_levels and not are_levels(cells):
        return "many-levels" if 2 * len(cells) <= cells.total() else "label"
    is_key = column.kind == "numbers" and bool(_KEY_NAME.fullmatch(column.name))
    return "label" if is_key and not any(_FRACTION.search(cell) for cell in cells) else None


def _is_index(column: Column, columns: Sequence[Column]) -> bool:
    """Counting from 1 is not enough: a first column "day" beside two others may be the input."""
    filled = [other for other in columns if other.present]
    is_first, has_header = column == filled[0], any(other.name for other in columns)
    is_named_so = _INDEX_NAME.fullmatch(column.name) or (is_first and has_header and not column.name)
    if not (is_named_so or (is_first and len(filled) > 2 and _COUNTER_NAME.fullmatch(column.name))):
        return False
    numbers = [cell.removesuffix(".0") for cell in column.present.elements() if starts_like_number(cell)]
    if 2 * len(numbers) < column.present.total() or not all(number.isdigit() for number in numbers):
        return False
    return bool(is_named_so) or any(numbers == [str(start + step) for step in range(len(numbers))] for start in (0, 1))


def _with_named_columns(roles: Roles, choices: TableChoices) -> Roles:
    columns = roles.columns
    if len(choices.x) > MAX_INPUTS:
        raise InputError(tr("Choose from 1 to {limit} input columns.", limit=MAX_INPUTS))
    if sum(not column.is_empty for column in columns) < 2:
        raise InputError(tr("The table has only one column. It needs an input and an output."))
    if choices.all_inputs and choices.x:
        raise InputError(tr("Give either --x or --all-inputs."))
    if choices.skip and not choices.all_inputs:
        raise InputError(tr("--skip needs --all-inputs."))
    if choices.negative is not None and choices.positive is None:
        raise InputError(tr("--negative needs --positive."))
    x = tuple(chosen_column(columns, name, "--x") for name in choices.x)
    y = None if choices.y is None else chosen_column(columns, choices.y, "--y")
    return replace(roles, x=x, y=y)


def _with_flag(roles: Roles, choices: TableChoices) -> Roles:
    columns = roles.columns
    if choices.flag is not None:
        return replace(roles, flag=chosen_column(columns, choices.flag, "--flag") if choices.flag else None)
    taken = [*roles.x, roles.y, *(find_column(columns, name) for name in (*choices.skip, *choices.category))]
    flags = [
        column for column in columns if column.name.lower() in FLAG_NAMES and column.holds_flags and column not in taken
    ]
    if len(flags) > 1:
        raise _FlagDoubt(tr("Choose the column that marks test rows with --flag: {columns}", columns=listing(flags)))
    if not flags or len(columns) <= 2:
        return roles
    (flag,) = flags
    # A yes or no under "test" is as likely the result of one.
    if flag.name.lower() != "train" and not all(cell.lower() in HELD_OUT_WORDS for cell in flag.present):
        text = tr(
            'The column “{name}” could mark the held-out rows. Give --flag {column} if it does, or --flag "" if not.',
            name=shortened(flag.key),
            column=typed(flag.key),
        )
        raise _FlagDoubt(text, usual={"flag": flag.key})
    return replace(roles, flag=flag)


def _with_the_rest(roles: Roles, choices: TableChoices) -> Roles:
    taken = [column for column in (*roles.x, roles.y, roles.flag) if column]
    for column, uses in Counter(taken).items():
        if uses > 1:
            raise NeedsChoice(
                tr("The column “{name}” is chosen twice in --x, --y and --flag.", name=shortened(column.key))
            )
    skipped = [chosen_column(roles.columns, name, "--skip") for name in choices.skip]
    free = [
        column
        for column in roles.columns
        if column not in (*taken, *skipped) and not column.is_empty and roles.unfit.get(column) != "index"
    ]
    if not choices.all_inputs:
        return _with_one_input(roles, free)
    roles = replace(roles, y=roles.y or column_named(free, "y"))
    if roles.y is None:
        raise NeedsChoice(tr("Choose the output with --y. The columns are: {columns}", columns=listing(roles.columns)))
    inputs = [column for column in roles.possible_inputs if column not in skipped]
    # With nothing better to take, numbers are taken although they are constant or mostly missing.
    meagre = [column for column in free if roles.unfit.get(column) in ("constant", "mostly-missing")]
    inputs = inputs or [column for column in meagre if column.kind == "numbers" and column != roles.y]
    return replace(roles, x=tuple(inputs))


def _with_one_input(roles: Roles, free: list[Column]) -> Roles:
    x, y = roles.x, roles.y
    if not x and (named := column_named(free, "x")):
        x = (named,)
    y = y or column_named(free, "y")
    free = [column for column in free if column not in (*x, y)]
    if needed := (not x) + (not y):
        # With nothing else to take, a column of text is taken, so that the message names its cell.
        candidates = free if len(free) == needed else list(filter(_may_be_meant, free))
        if len(candidates) != needed:
            raise NeedsChoice(
                tr(
                    "Choose the input with --x and the output with --y. The columns are: {columns}",
                    columns=listing(roles.columns),
                )
            )
        candidates.sort(key=lambda column: column.kind != "dates")  # a date is never the output
        x = x or (candidates[0],)
        y = y or candidates[-1]
    return replace(roles, x=x, y=y)


def _may_be_meant(column: Column) -> bool:
    """A column that starts like numbers, as most dates do, may well be meant as the input or the output."""
    return column.is_declared or share_of(starts_like_number, column.present) >= 0.5


def _check(roles: Roles, choices: TableChoices) -> None:
    if not roles.x:
        raise NeedsChoice(
            tr("No column is fit to be an input. Choose with --x from: {columns}", columns=listing(roles.columns))
        )
    for name in choices.category:
        column = chosen_column(roles.columns, name, "--category")
        if column not in (*roles.x, roles.y):
            raise NeedsChoice(
                tr("--category names “{name}”, which is neither an input nor the output.", name=shortened(column.key))
            )
