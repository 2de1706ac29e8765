"""One column of text from a Python caller, read as a table's would be."""

from collections.abc import Sequence

from regviz.errors import InputError
from regviz.files.tables.cells import MISSING
from regviz.files.tables.coding import Reader
from regviz.files.tables.columns import describe_columns
from regviz.files.tables.layout import Layout, Shape
from regviz.files.tables.reading import readers_for
from regviz.files.tables.source import HEAD_ROWS, NeedsChoice, shortened
from regviz.files.tables.values import NumberReader
from regviz.language import tr
from regviz.model.arrays import Array
from regviz.model.scene.data import TableChoices


def read_column(name: str, texts: Sequence[str], *, is_output: bool) -> tuple[Array, Reader | None]:
    rows = [(line, [text.strip()]) for line, text in enumerate(texts, 1)]
    if any(cells[0] in MISSING for _, cells in rows):
        raise InputError(tr("{name} holds masked or missing entries. Leave those rows out.", name=shortened(name)))
    layout = Layout((name,), 0, False, 0, Shape(1, (0,), (), False, False), tuple(rows[:HEAD_ROWS]), None)
    (column,) = describe_columns(layout)
    (reader,) = readers_for([] if is_output else [column], column if is_output else None, TableChoices())
    try:
        if reader is not None:
            reader.read(rows, column)
            return reader.finish(), reader
        numbers = NumberReader(None, layout, ",")
        values = numbers.read(rows, column)
        numbers.finish()
        numbers.check_points()
    except NeedsChoice as error:
        hint = tr("{problem} In Python, convert the column yourself first.", problem=error)
        raise InputError(hint) from None
    return values, None
