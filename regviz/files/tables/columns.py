"""Which columns are the inputs, the output and the flag."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from regviz.errors import InputError
from regviz.files.tables.cells import (
    MISSING,
    is_flag_word,
    is_value,
    level_key,
    mostly,
    stands_for_number,
    starts_like_number,
)
from regviz.files.tables.date_forms import MONTHS, is_date
from regviz.files.tables.layout import Layout
from regviz.files.tables.source import NeedsChoice, listed, shortened
from regviz.language import tr
from regviz.model.scene.data import MAX_INPUTS, TableChoices

FLAG_NAMES = ("train", "test", "split", "set")
MAX_LEVELS = 24
_LABEL_NAME = re.compile(r"(?i:(?:.+[ ._])?(?:id|names?)|surname|who|姓名|名字)|.*[a-z](?:I[dD]|Name)")
_LEVEL_WITH_DIGITS = re.compile(
    r"""\d+ (?:st|nd|rd|th|wd|月|年级) \b.*  # 1st, 4wd
    | \D?[\d,.]+k? \s?(?:[-–~]|to)\s? \D?[\d,.]+ (?:k?|\s\D+|岁)  # 18-24
    | \D?[\d,]+k? (?:\+|\s(?:or|and)\s\w+)  # 65+, 3 or more""",
    re.IGNORECASE | re.VERBOSE,
)

Kind = Literal["numbers", "dates", "words"]
_INDEX_NAME = re.compile(r"id|idx|index|row[ ._]?(?:names?|id|number)|unnamed: 0|#|序号|编号", re.IGNORECASE)
_COUNTER_NAME = re.compile(
    r"|i|n|(?:no|nr|num|obs)\.?|number|row|observation|sample|case|record|subject|.+[ ._]id", re.IGNORECASE
)


@dataclass(frozen=True)
class Column:
    position: int  # from 0
    name: str  # "" if it has none
    key: str  # chooses this column and no other
    is_empty: bool
    is_quantity: bool  # numbers, or dates and the like, which the user may well mean as an input
    is_index: bool
    holds_flags: bool
    kind: Kind
    is_label: bool  # names or notes, which only tell rows apart
    line: int = 0  # where a column is a line of the file


@dataclass(frozen=True)
class Selection:
    x: tuple[Column, ...]
    y: Column
    flag: Column | None

    def as_choices(self, choices: TableChoices) -> TableChoices:
        keys = {"x": tuple(column.key for column in self.x), "y": self.y.key, "all_inputs": False, "skip": ()}
        return choices.model_copy(update={**keys, "flag": self.flag.key if self.flag else ""})


def describe_columns(layout: Layout) -> tuple[Column, ...]:
    samples = [
        [cells[position] for _, cells in layout.sample if cells[position] not in MISSING]
        for position in range(len(layout.names))
    ]
    filled = [position for position, sample in enumerate(samples) if sample]
    return tuple(
        Column(
            position=position,
            name=name,
            key=key,
            is_empty=not sample and not name,
            is_quantity=mostly(starts_like_number, sample),
            is_index=_is_index(name, sample, filled[:1] == [position], len(filled) > 2, layout.header_line > 0),
            holds_flags=bool(sample) and all(map(is_flag_word, sample)),
            kind=(kind := kind_of(sample)),
            is_label=_is_label(name, kind, sample, len(layout.sample)),
            line=layout.turned_lines[position] if layout.turned_lines else 0,
        )
        for position, (name, key, sample) in enumerate(
            zip(layout.names, _unique_keys(layout.names), samples, strict=True)
        )
    )


def kind_of(cells: Sequence[str]) -> Kind:
    """One number among words makes it a column of numbers, so that the words are reported as faults."""
    if mostly(is_date, cells):
        return "dates"
    if not cells or any(map(is_value, cells)):
        return "numbers"
    distinct = set(cells)
    has_levels = any(
        _LEVEL_WITH_DIGITS.fullmatch(cell) or not (starts_like_number(cell) or stands_for_number(cell))
        for cell in distinct
    )
    return "words" if has_levels and not mostly(_is_amount, cells) else "numbers"


def _is_amount(cell: str) -> bool:
    """Such as "5 kg" or "10:30", which would lose its size as a level."""
    return starts_like_number(cell) and not (_LEVEL_WITH_DIGITS.fullmatch(cell) or cell.startswith(("<", ">")))


def are_few(words: Collection[str], rows: int) -> bool:
    """Whether these different words, among so many rows, are a category's levels rather than names."""
    return len(words) <= MAX_LEVELS and (2 * len(words) <= rows + 1 or all(map(is_flag_word, words)))


def _is_label(name: str, kind: Kind, cells: list[str], rows: int) -> bool:
    if kind == "words":
        words = set(map(level_key, cells))
        is_input = are_few(words, len(cells)) or words <= MONTHS.keys()
        return not is_input or 2 * len(cells) < rows or bool(_LABEL_NAME.fullmatch(name))
    if kind == "dates" or not cells:
        return False
    is_key = bool(_LABEL_NAME.fullmatch(name)) and not any("." in cell or "," in cell for cell in cells)
    return is_key or not mostly(lambda cell: starts_like_number(cell) or stands_for_number(cell), cells)


def possible_inputs(columns: Sequence[Column]) -> list[Column]:
    return [column for column in columns if not (column.is_empty or column.is_index or column.is_label)]


def select(columns: Sequence[Column], choices: TableChoices) -> Selection:
    if len(choices.x) > MAX_INPUTS:
        raise InputError(tr("Choose from 1 to {limit} input columns.", limit=MAX_INPUTS))
    if sum(not column.is_empty for column in columns) < 2:
        raise InputError(tr("The table has only one column. It needs an input and an output."))
    if choices.all_inputs and choices.x:
        raise InputError(tr("Give either --x or --all-inputs."))
    if choices.skip and not choices.all_inputs:
        raise InputError(tr("--skip needs --all-inputs."))
    x = [_chosen(columns, name, "--x") for name in choices.x]
    y = None if choices.y is None else _chosen(columns, choices.y, "--y")
    flag = flag_column(columns, choices)
    taken = [column for column in (*x, y, flag) if column]
    for column, uses in Counter(taken).items():
        if uses > 1:
            raise NeedsChoice(
                tr("The column “{name}” is chosen twice in --x, --y and --flag.", name=shortened(column.key))
            )
    free = [column for column in columns if column not in taken and not (column.is_empty or column.is_index)]
    if choices.all_inputs:
        skipped = [_chosen(columns, name, "--skip") for name in choices.skip]
        return _with_all_inputs(columns, [column for column in free if column not in skipped], y, flag)
    if not x and (named := _named(free, "x")):
        x = [named]
        free.remove(named)
    if not y and (named := _named(free, "y")):
        y = named
        free.remove(named)
    needed = (not x) + (not y)
    if needed:
        # With nothing else to take, a column of text is taken, so that the message names its cell.
        candidates = free if len(free) == needed else [column for column in free if column.is_quantity]
        if len(candidates) != needed:
            raise NeedsChoice(
                tr(
                    "Choose the input with --x and the output with --y. The columns are: {columns}",
                    columns=_listing(columns),
                )
            )
        candidates.sort(key=lambda column: column.kind != "dates")  # a date is never the output
        x = x or [candidates[0]]
        y = y or candidates[-1]
    assert y is not None
    return Selection(tuple(x), y, flag)


def _with_all_inputs(columns: Sequence[Column], free: list[Column], y: Column | None, flag: Column | None) -> Selection:
    y = y or _named(free, "y")
    if y is None:
        raise NeedsChoice(tr("Choose the output with --y. The columns are: {columns}", columns=_listing(columns)))
    x = [column for column in possible_inputs(free) if column != y]
    if not 1 <= len(x) <= MAX_INPUTS:
        raise NeedsChoice(tr("Choose from 1 to {limit} input columns.", limit=MAX_INPUTS))
    return Selection(tuple(x), y, flag)


def flag_column(columns: Sequence[Column], choices: TableChoices) -> Column | None:
    if choices.flag is not None:
        return _chosen(columns, choices.flag, "--flag") if choices.flag else None
    taken = [find_column(columns, name) for name in (*choices.x, *choices.skip, choices.y) if name]
    flags = [
        column for column in columns if column.name.lower() in FLAG_NAMES and column.holds_flags and column not in taken
    ]
    if len(flags) > 1:
        raise NeedsChoice(tr("Choose the column that marks test rows with --flag: {columns}", columns=_listing(flags)))
    return flags[0] if flags and len(columns) > 2 else None


def find_column(columns: Sequence[Column], wanted: str) -> Column | None:
    """By name, else by number from 1."""
    wanted = " ".join(wanted.split())
    return (
        next((column for column in columns if column.key == wanted), None)
        or _named(columns, wanted)
        or next((column for column in columns if str(column.position + 1) == wanted), None)
    )


def _named(columns: Sequence[Column], name: str) -> Column | None:
    matches = [column for column in columns if column.name == name] or [
        column for column in columns if column.name.casefold() == name.casefold()
    ]
    return matches[0] if name and len(matches) == 1 else None


def _chosen(columns: Sequence[Column], wanted: str, option: str) -> Column:
    column = find_column(columns, wanted)
    if column is None:
        raise NeedsChoice(
            tr(
                "No single column is called “{name}”. Choose with {option} from: {columns}",
                name=shortened(wanted),
                option=option,
                columns=_listing(columns),
            )
        )
    return column


def _listing(columns: Sequence[Column]) -> str:
    return listed(column.key for column in columns if not column.is_empty)


def _unique_keys(names: Sequence[str]) -> list[str]:
    uses = Counter(names)
    keys = []
    for number, name in enumerate(names, 1):
        key = name or str(number)
        if not name or uses[name] > 1:
            while key in uses:
                key = f"{key} ({number})"
        keys.append(key)
    return keys


def _is_index(name: str, sample: list[str], is_first: bool, has_two_others: bool, has_header: bool) -> bool:
    """Counting from 1 is not enough: a first column "day" beside two others may be the input."""
    sample = [cell.removesuffix(".0") for cell in sample if starts_like_number(cell)]
    if not all(cell.isdigit() for cell in sample):
        return False
    if _INDEX_NAME.fullmatch(name) or (is_first and has_header and not name):
        return True
    counts = any(sample == [str(start + step) for step in range(len(sample))] for start in (0, 1))
    return counts and is_first and has_two_others and bool(_COUNTER_NAME.fullmatch(name))
