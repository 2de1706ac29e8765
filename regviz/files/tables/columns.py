"""The columns of a table: what each is called, what it holds, and how the user's name for one finds it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from regviz.files.tables.cells import DOTS, MARKED, MISSING, is_flag_word
from regviz.files.tables.kinds import Kind, kind_of
from regviz.files.tables.layout import Layout
from regviz.files.tables.source import Grid, NeedsChoice, Row, listed, shortened
from regviz.files.tables.survey import are_plainly_values, surveyed
from regviz.language import tr
from regviz.model.samples.data import TableChoices

_BLANK = frozenset({"", MARKED})


@dataclass(frozen=True)
class Column:
    position: int  # from 0
    name: str  # "" if it has none
    key: str  # chooses this column and no other
    line: int = 0  # where a column is a line of the file
    counts: Counter[str] = field(default_factory=Counter, compare=False, repr=False)  # of the cells surveyed
    kind: Kind = field(default="numbers", compare=False)
    missing: frozenset[str] = field(default=MISSING, compare=False)  # the cells that stand for no value
    is_declared: bool = field(default=False, compare=False)  # the user made it a category

    @cached_property
    def present(self) -> Counter[str]:
        return Counter({cell: uses for cell, uses in self.counts.items() if cell not in self.missing})

    @property
    def is_empty(self) -> bool:
        return not self.name and not self.present

    @property
    def holds_flags(self) -> bool:
        return bool(self.present) and all(map(is_flag_word, self.present))

    @property
    def has_levels(self) -> bool:
        return self.kind in ("words", "levels")

    @property
    def marks(self) -> list[str]:
        """Returns the missing cells, such as NA, that would be levels if the column were declared a category."""
        return [cell for cell in self.counts if cell in self.missing - _BLANK]

    def holding(self, counts: Counter[str]) -> Self:
        """Returns the column with these cells, and the kind that they show."""
        counted = replace(self, counts=counts)
        kind = kind_of(counted.present)
        return replace(counted, kind=kind, missing=MISSING - DOTS if kind == "words" else MISSING)

    def as_category(self) -> Self:
        return replace(self, kind="levels", missing=_BLANK, is_declared=True)


def named_columns(layout: Layout) -> tuple[Column, ...]:
    """Returns the columns before anything is known of their cells."""
    return tuple(
        Column(position, name, key, layout.turned_lines[position] if layout.turned_lines else 0)
        for position, (name, key) in enumerate(zip(layout.names, _unique_keys(layout.names), strict=True))
    )


def describe_columns(
    rows: Iterable[Row], grid: Grid, layout: Layout, choices: TableChoices | None = None
) -> tuple[Column, ...]:
    """Returns the columns of these rows of data. With `choices`, only as many rows are read as those need."""
    columns = named_columns(layout)

    def reads_on(position: int, counts: Counter[str]) -> bool:
        return choices is None or _needs_every_row(columns[position], counts, columns, choices)

    counts = surveyed(rows, len(columns), reads_on)
    return tuple(
        replace(column, counts=cells, kind="levels", missing=_BLANK | {"?"})
        if column.position in grid.nominal
        else column.holding(cells)
        for column, cells in zip(columns, counts, strict=True)
    )


def _needs_every_row(column: Column, counts: Counter[str], columns: Sequence[Column], choices: TableChoices) -> bool:
    def is_among(*names: str | None) -> bool:
        return any(name and find_column(columns, name) == column for name in names)

    if is_among(*choices.category) or (choices.positive is not None and (choices.y is None or is_among(choices.y))):
        return True
    may_be_chosen = not (choices.x and choices.y) or is_among(*choices.x, choices.y)
    return may_be_chosen and not are_plainly_values(counts)


def find_column(columns: Sequence[Column], wanted: str) -> Column | None:
    """Finds it by name, or else by its number from 1."""
    wanted = " ".join(wanted.split())
    return (
        next((column for column in columns if column.key == wanted), None)
        or column_named(columns, wanted)
        or next((column for column in columns if str(column.position + 1) == wanted), None)
    )


def column_named(columns: Sequence[Column], name: str) -> Column | None:
    matches = [column for column in columns if column.name == name] or [
        column for column in columns if column.name.casefold() == name.casefold()
    ]
    return matches[0] if name and len(matches) == 1 else None


def chosen_column(columns: Sequence[Column], wanted: str, option: str) -> Column:
    column = find_column(columns, wanted)
    if column is None:
        raise NeedsChoice(
            tr(
                "No single column is called “{name}”. Choose with {option} from: {columns}",
                name=shortened(wanted),
                option=option,
                columns=listing(columns),
            )
        )
    return column


def listing(columns: Sequence[Column]) -> str:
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
