"""Weka's ARFF to a grid, with the names and the categories that it declares."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from regviz.errors import InputError
from regviz.files.tables.source import Grid, Report, Row
from regviz.language import tr
from regviz.model.jobs import ignore_progress

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+(?P<name>{_QUOTED}|[^\s{{]+)\s*(?P<type>.+)", re.IGNORECASE)
_CELL = re.compile(rf"\s*((?:\d+\s+)?(?:{_QUOTED})|[^,]*)\s*,")  # in a sparse row, its position comes first
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|\\.|(?!(?<!\S)%).)*+")  # a % within a word, as in 50%, starts none
_ROW_WEIGHT = re.compile(r"(?<=[,}])\s*\{\s*[\d.eE+-]+\s*\}$")
_ESCAPE = re.compile(r"\\(.)")

Lines = Callable[[Report], Iterator[str]]


class _Attribute(NamedTuple):
    name: str
    first_level: str | None  # None unless it is nominal


def is_arff(lines: Lines) -> bool:
    _, first = next(_statements(lines, ignore_progress), (0, ""))
    return first.lower().startswith("@relation")


def arff_grid(lines: Lines) -> Grid:
    attributes, data_line = _declarations(lines)

    def rows(report: Report) -> Iterator[Row]:
        yield data_line, [attribute.name for attribute in attributes]
        for number, line in enumerate(lines(report), 1):
            if number > data_line:
                yield number, _row(number, _without_comment(line), attributes)

    nominal = frozenset(position for position, each in enumerate(attributes) if each.first_level is not None)
    return Grid(rows, ",", header_line=data_line, nominal=nominal, decimal=".")


def _statements(lines: Lines, report: Report) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(map(_without_comment, lines(report)), 1):
        if line:
            yield number, line


def _without_comment(line: str) -> str:
    statement = _BEFORE_COMMENT.match(line) if "%" in line else None
    return (statement[0] if statement else line).strip()


def _declarations(lines: Lines) -> tuple[list[_Attribute], int]:
    """Returns the attributes, and the number of the line that says @data."""
    attributes: list[_Attribute] = []
    for number, line in _statements(lines, ignore_progress):
        if line.lower().startswith("@data") and attributes:
            return attributes, number
        if declared := _ATTRIBUTE.fullmatch(line):
            kind = declared["type"]
            if kind.lower().startswith("relational"):
                raise InputError(
                    tr("Line {line} declares a table within the table, which cannot be read.", line=number)
                )
            first_level = _unquoted(_cells(kind.strip("{}"))[0]) if kind.startswith("{") else None
            attributes.append(_Attribute(_unquoted(declared["name"]), first_level))
    raise InputError(tr("The ARFF file has no @attribute lines, or no @data line after them."))


def _row(number: int, line: str, attributes: list[_Attribute]) -> list[str]:
    if not line:
        return []
    if line.endswith("}") and _ROW_WEIGHT.search(line):
        raise InputError(tr("Line {line} gives its row a weight, and regviz counts all rows alike.", line=number))
    if not line.startswith("{"):
        return list(map(_unquoted, _cells(line)))
    # A sparse row lists only the cells that are not 0, or not their column's first level.
    row = [attribute.first_level or "0" for attribute in attributes]
    for entry in filter(None, _cells(line.strip("{}"))):
        position, *value = entry.split(maxsplit=1)
        if not (value and position.isdecimal() and len(position) < 9 and int(position) < len(row)):
            raise InputError(tr("Line {line} is not a row of this ARFF file.", line=number))
        row[int(position)] = _unquoted(value[0])
    return row


def _cells(text: str) -> list[str]:
    cells = _CELL.findall(text + ",") if "'" in text or '"' in text else text.split(",")
    return [cell.strip() for cell in cells]


def _unquoted(cell: str) -> str:
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] and cell[0] in "'\""
    return _ESCAPE.sub(r"\1", cell[1:-1]) if is_quoted else cell
