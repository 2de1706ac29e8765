"""Text to a grid: the encoding, the line ends and the separator."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial

from regviz.errors import InputError
from regviz.files.tables.arff import arff_grid, is_arff
from regviz.files.tables.cells import is_comment, is_number
from regviz.files.tables.date_forms import is_date
from regviz.files.tables.other_formats import refuse_libsvm
from regviz.files.tables.source import (
    HEAD_ROWS,
    SPACES,
    Grid,
    Report,
    Row,
    head_of,
    shortened,
    too_many_rows,
)
from regviz.language import tr
from regviz.model.jobs import ignore_progress
from regviz.model.samples.data import MAX_ROWS

# Big5 is left out: it would claim Windows-1252 names such as "Länge µm".
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252")
SEPARATORS = ("\t", ";", ",", "|", "，", SPACES)  # the first wins a tie
BLOCK_CHARACTERS = 32_000
MAX_LINE_CHARACTERS = 1_000_000

_LINE_END = re.compile(r"\r\n?|\n")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')
_NUMBER_CHARACTERS = re.compile(r"[-+−0-9.,;|eE\s]+")


def _likeliest_encoding(raw: bytes) -> str | None:
    import chardet

    return chardet.detect(
        raw, max_bytes=len(raw) + 1, include_encodings=ENCODINGS, no_match_encoding=None, compat_names=False
    )["encoding"]


def decode(raw: bytes, encoding: str | None) -> str:
    codec = encoding or _likeliest_encoding(raw)
    if codec is None:
        raise _not_text()
    try:
        return raw.decode(codec)
    except UnicodeError:
        raise InputError(tr("The file is not {encoding} text. Change --encoding.", encoding=codec)) from None
    except (LookupError, ValueError):
        raise InputError(tr("{name} is not a known encoding.", name=shortened(codec))) from None


def text_grid(text: str, header_row: int | None, *, wary: bool = True) -> Grid:
    text = text.removeprefix("\ufeff").removesuffix("\x1a")
    if _CONTROL.search(text, 0, BLOCK_CHARACTERS):
        raise _not_text()
    if text.count("\n") > MAX_ROWS + HEAD_ROWS and _surely_too_many_rows(text):
        raise too_many_rows()
    if wary and header_row is None and is_arff(partial(_lines, text)):
        return arff_grid(partial(_lines, text))
    lines = ((number, [line]) for number, line in enumerate(_lines(text, ignore_progress), 1))
    head = [cells[0] for _, cells in head_of(lines, header_row or 0)]
    head = [line for line in head if not is_comment([line])] or head
    refuse_libsvm(head)
    separator = _separator(head)
    if wary and separator == SPACES:
        separator = _separator_of_words(head) or SPACES
    return Grid(lambda report: _split(_lines(text, report), separator), separator)


def _not_text() -> InputError:
    return InputError(tr("The file is binary, not a table. If it is text in an unusual encoding, give --encoding."))


def _surely_too_many_rows(text: str) -> bool:
    """Refuses early what would be refused after reading. Blank lines and comments must not count."""
    return sum(text.count("\n" + start) for start in '0123456789-"') > MAX_ROWS + HEAD_ROWS


def _lines(text: str, report: Report) -> Iterator[str]:
    """Splits block by block, because a list of all lines would take several times the file's size."""
    start = 0
    while start < len(text):
        report(start / len(text))
        line_end = _LINE_END.search(text, start + BLOCK_CHARACTERS)
        end = line_end.end() if line_end else len(text)
        if end - start > MAX_LINE_CHARACTERS:
            raise InputError(tr("A line is too long to be a row of a table."))
        yield from io.StringIO(text[start:end], newline=None)
        start = end


def _split(lines: Iterable[str], separator: str) -> Iterator[Row]:
    return _split_at_spaces(lines) if separator == SPACES else _split_at(separator, lines)


def _split_at_spaces(lines: Iterable[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if '"' in line:
            yield number, [bare or quoted.replace('""', '"') for quoted, bare in _WORD.findall(line)]
        else:
            yield number, line.split()


def _split_at(separator: str, lines: Iterable[str]) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            if reader.line_num > number and _swallowed_rows(cells, separator):
                raise InputError(tr("Line {line} opens a quote that it does not close.", line=number))
            yield number, cells
            number = reader.line_num + 1
    except csv.Error:
        raise InputError(tr("Line {line} has an unclosed quote or a very long cell.", line=number)) from None


def _swallowed_rows(cells: list[str], separator: str) -> bool:
    """Tell a stray quote, which hides the rows after it, from a note of several lines."""
    inner_rows = (line.split(separator) for cell in cells for line in cell.split("\n")[1:])
    return any(len(row) > 1 and any(is_number(cell.strip()) for cell in row) for row in inner_rows)


def _last_few(lines: list[str]) -> list[str]:
    """The end of the head is the part least likely to be preamble."""
    return [line[:1000] for line in lines[-60:]]


def _separator(head: list[str]) -> str:
    """The right one frees two numbers a line, but for a few bad cells, and leaves none run together."""
    lines = _last_few(head)
    counts = {separator: _freed_and_run_together(lines, separator) for separator in SEPARATORS}
    most = max(freed for freed, _ in counts.values())
    if not most:
        return max(SEPARATORS, key=partial(_even_rows, lines))
    likely = [separator for separator, (freed, _) in counts.items() if freed >= 0.75 * most]
    best = min(likely, key=lambda separator: counts[separator][1])
    # Spaces also free the number of a word such as "Type 1", but they leave the header shorter than the rows.
    lines = [head[0][:1000], *lines] if head else []
    if best == SPACES and _widths(lines, SPACES) != 1:
        for separator in ("\t", ";", "|"):
            if counts[separator][0] and not counts[separator][1] and _widths(lines, separator) == 1:
                return separator
    return best


def _separator_of_words(head: list[str]) -> str | None:
    """Spaces can seem to part a table of words alone, by freeing the number of a word such as "Type 1"."""
    lines = _last_few(head)
    if _widths([head[0][:1000], *lines], SPACES) == 1:
        return None
    for separator in SEPARATORS[:-1]:
        if _even_rows([head[0][:1000], *lines], separator) > len(lines) and not any(
            _freed_and_run_together(lines, separator)
        ):
            return separator
    return None


def _even_rows(lines: list[str], separator: str) -> int:
    """Returns how many of the lines part into the commonest number of cells, other than one."""
    widths = Counter(len(cells) for line in lines for _, cells in _split([line], separator))
    return max((count for width, count in widths.items() if width > 1), default=0)


def _widths(lines: list[str], separator: str) -> int:
    """Returns how many different numbers of cells the lines have."""
    return len({len(cells) for line in lines for _, cells in _split([line], separator)})


def _freed_and_run_together(lines: list[str], separator: str) -> tuple[int, int]:
    freed = run_together = 0
    for line in lines:
        cells = [cell.strip() for _, row in _split([line], separator) for cell in row]
        # Between commas, "5 234" is more likely the middle of "1,5 234,5" than a number.
        numbers = [cell for cell in cells if is_number(cell) and not (separator == "," and " " in cell)]
        numbers += filter(is_date, cells)
        freed += min(len(numbers), 2) if len(cells) > 1 else 0
        run_together += sum(bool(_NUMBER_CHARACTERS.fullmatch(cell)) for cell in cells if cell not in numbers)
    return freed, run_together
