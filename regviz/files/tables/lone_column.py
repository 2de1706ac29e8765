"""One column of text from a Python caller, read as a table's would be."""

import re
from collections import Counter
from collections.abc import Sequence

from regviz.errors import InputError
from regviz.files.tables.coding import Reader
from regviz.files.tables.columns import Column
from regviz.files.tables.kinds import are_levels
from regviz.files.tables.layout import Layout, Shape
from regviz.files.tables.reading import input_reader, output_reader
from regviz.files.tables.roles import as_output, can_be_category
from regviz.files.tables.source import HEAD_ROWS, NeedsChoice, Row, WrongKind, shortened
from regviz.files.tables.values import NumberReader
from regviz.language import tr
from regviz.model.arrays import Array
from regviz.model.samples.data import TableChoices

_CLASS_OPTION = re.compile(r"--(positive|negative)\b")


def read_column(
    name: str, texts: Sequence[str], choices: TableChoices, *, is_output: bool
) -> tuple[Array, Reader | None]:
    rows = [(line, [" ".join(text.split())]) for line, text in enumerate(texts, 1)]
    column = Column(0, name, name).holding(Counter(cells[0] for _, cells in rows))
    if name in choices.category:
        column = column.as_category()
    if is_output:
        column = as_output(column, choices)
    if column.present.total() < len(rows):
        fault = InputError(tr("{name} holds masked or missing entries. Leave those rows out.", name=shortened(name)))
        raise _offering_category(fault, column) if column.has_levels and "" not in column.counts else fault
    reader = output_reader(column, choices) if is_output else input_reader(column, choices)
    try:
        if reader is None:
            return _numbers(rows, column), None
        reader.read(rows, column)
        return reader.finish(), reader
    except WrongKind as fault:
        raise _offering_category(fault, column) if are_levels(column.present) and not is_output else fault from None
    except NeedsChoice as question:
        raise in_python(question, column) from None


def in_python(question: InputError, column: Column | None = None) -> InputError:
    """Returns the question with its options spelled as keywords, or else with another way out."""
    text = _CLASS_OPTION.sub(r"\1=", str(question))
    if column is not None:
        text = re.sub(r'--category (?:".*"|\S+)', lambda _: f"category={column.name!r}", text)
    if re.search(r"--\w", text):
        text = tr("{problem} In Python, convert the column yourself first.", problem=text)
    return InputError(text)


def _offering_category(fault: InputError, column: Column) -> InputError:
    if not can_be_category(column):
        return fault
    remedy = tr("--category {column} to take its cells as levels", column="_")
    return in_python(InputError(tr("{problem} Give {remedies}.", problem=fault, remedies=remedy)), column)


def _numbers(rows: list[Row], column: Column) -> Array:
    layout = Layout((column.name,), 0, False, 0, Shape(1, (0,), (), False, False), tuple(rows[:HEAD_ROWS]), None)
    numbers = NumberReader(None, layout, ",")
    values = numbers.read(rows, column)
    numbers.finish()
    numbers.check_points()
    return values
