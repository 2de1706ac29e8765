"""Where a table comes from, and what every reader shares."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from regviz.errors import InputError
from regviz.language import tr
from regviz.model.samples.data import MAX_ROWS

MAX_MEGABYTES = 200
MAX_BYTES = MAX_MEGABYTES * 1_000_000
MAX_SHEET_CELLS = 10_000_000
EXCEL_ROWS = 1_048_576
HEAD_ROWS = 1000
HEAD_COMMENTS = 20_000
HEAD_CHARACTERS = 200_000
SPACES = " "  # as a separator, any run of spaces and tabs

Report = Callable[[float], None]
Row = tuple[int, list[str]]  # the line number from 1, and the cells


@dataclass(frozen=True)
class Pasted:
    text: str


TableSource = Path | Pasted


class NeedsChoice(InputError):
    """The table can be read in more than one way. The message lists them and names the option."""

    def __init__(self, message: str, usual: Mapping[str, str] | None = None) -> None:
        super().__init__(message)
        self.usual = usual or {}  # the choices that answer it where nobody can be asked


class HeaderDoubt(NeedsChoice):
    """What was taken for a row of data may be the header."""


class WrongKind(InputError):
    """A cell is not of its column's kind: text among numbers or dates, or a number among words."""


class Merge(NamedTuple):
    """Merged cells of a sheet. Only the first holds the value, and the others look empty."""

    lines: range
    positions: range


class Unseen:
    """What a sheet holds besides the values that calamine gives."""

    def __init__(self) -> None:
        self.stand_ins = defaultdict[int, dict[int, str]](dict)  # by line and position, for cells that it leaves empty
        self.percentages = defaultdict[int, set[int]](set)  # by position, the lines that are shown as such
        self.merges: list[Merge] = []
        self.hidden: set[int] = set()  # the hidden lines that hold something


class Grid(NamedTuple):
    """Cells as text, before anything is known about headers or numbers."""

    rows: Callable[[Report], Iterator[Row]]  # starts again at each call
    separator: str | None = None  # None in a workbook
    sheet: str | None = None
    merges: tuple[Merge, ...] = ()
    turned_lines: tuple[int, ...] = ()  # the lines that became its columns, if it was turned on its side
    hidden: frozenset[int] = frozenset()  # lines that the sheet hides
    header_line: int = 0  # where the format itself declares the names
    nominal: frozenset[int] = frozenset()  # the columns that it declares to be categories
    decimal: str | None = None  # the decimal mark that it prescribes


def part_of(report: Report, start: float, end: float) -> Report:
    return lambda fraction: report(start + (end - start) * fraction)


def head_of(rows: Iterable[Row], first_line: int = 0) -> list[Row]:
    """Returns enough rows that are not blank to work out the form of the table."""
    head: list[Row] = []
    characters = comments = 0
    for line, cells in rows:
        content = "".join(cells).strip()
        if line < first_line or not content:
            continue
        head.append((line, [cell.strip() for cell in cells]))
        if content.startswith("#") and comments < HEAD_COMMENTS:
            comments += 1
            continue
        characters += len(content) + len(cells)
        count = len(head) - comments
        if count >= HEAD_ROWS or (characters > HEAD_CHARACTERS and count >= 10):
            break
    return head


def too_large() -> InputError:
    return InputError(tr("The table is larger than {limit} MB.", limit=MAX_MEGABYTES))


def too_many_rows() -> InputError:
    return InputError(tr("There are more than {limit:,} rows.", limit=MAX_ROWS))


def shortened(text: str, length: int = 40) -> str:
    """Returns the user's text, made fit for a one-line message."""
    text = "".join(letter if letter.isprintable() else " " for letter in text[: length + 1])
    return text if len(text) <= length else text[: length - 1] + "…"


def typed(text: str) -> str:
    """Returns the user's text as the value of an option, in quotes if a shell would need them."""
    text = shortened(text, 80)
    if re.fullmatch(r"[\w./+-]+", text):
        return text
    return f"'{text}'" if re.search(r'["$`!]', text) else f'"{text}"'


def listed(names: Iterable[str], most: int = 30) -> str:
    shown = [shortened(name) for name in names]
    return ", ".join(shown if len(shown) <= most else [*shown[:most], "…"])
