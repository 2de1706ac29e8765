"""The columns that cannot be read in their roles, each with the options that would mend it, as one message."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from regviz.errors import InputError
from regviz.files.tables.cells import is_value, stands_for_number
from regviz.files.tables.columns import Column
from regviz.files.tables.kinds import MAX_LEVELS, are_levels, levels_of
from regviz.files.tables.roles import Roles, can_be_category
from regviz.files.tables.source import NeedsChoice, Row, WrongKind, typed
from regviz.language import tr
from regviz.model.samples.data import TableChoices

_MOST_MARKS = 3  # of a missing value; more different faults than this are no marks
_MOST_COLUMNS = 30
_LONGEST_MARK = 30
_OPTION = re.compile(r"--[a-z]{4}")


class Troubles:
    """Keeps the first fault of each column. It goes on counting such a column's cells, to know what would mend it."""

    def __init__(self, roles: Roles, choices: TableChoices) -> None:
        self._roles, self._choices = roles, choices
        self._faults: dict[Column, InputError] = {}
        self._misfits: dict[Column, Counter[str]] = {}
        self._cells: dict[Column, Counter[str]] = {}

    def __contains__(self, column: Column) -> bool:
        return column in self._faults

    def add(self, column: Column, fault: InputError) -> None:
        self._faults.setdefault(column, fault)
        self._misfits.setdefault(column, Counter())
        self._cells.setdefault(column, Counter(column.counts))

    def see(self, rows: Sequence[Row], column: Column) -> None:
        misfits, seen = self._misfits[column], self._cells[column]
        cells = Counter(" ".join(texts[column.position].split()) for _, texts in rows)
        if len(seen) <= 2 * MAX_LEVELS:  # several spellings may be one level
            seen |= cells
        if len(misfits) <= _MOST_MARKS:
            for cell, uses in cells.items():
                if cell not in column.missing and is_value(cell) == column.has_levels:
                    misfits[cell] += uses

    def raise_any(self) -> None:
        columns = sorted(self._faults, key=lambda column: column.position)
        if columns:
            raise as_one(self._with_remedies(column) for column in columns)

    def _with_remedies(self, column: Column) -> InputError:
        fault, misfits = self._faults[column], self._misfits[column]
        is_input = column in self._roles.x
        remedies, is_question = [], False
        if isinstance(fault, WrongKind):
            if self._are_marks(misfits, column):
                options = " ".join(f"--missing {typed(mark)}" for mark in misfits)
                remedies.append(tr("{options} to leave out such rows", options=options))
                is_question = all(uses > 1 or stands_for_number(mark) for mark, uses in misfits.items())
            whole = column.holding(self._cells[column])
            if is_input and can_be_category(whole) and are_levels(whole.present):
                remedies.append(tr("--category {column} to take its cells as levels", column=typed(column.key)))
                is_question = is_question or len(levels_of(misfits)) < misfits.total()
        is_answerable = bool(_OPTION.search(str(fault)))
        if is_input and self._choices.all_inputs and len(self._roles.x) > 1 and not is_answerable:
            remedies.append(tr("--skip {column} to leave out the column", column=typed(column.key)))
            is_question = True
        if not remedies:
            return fault
        text = tr("{problem} Give {remedies}.", problem=fault, remedies=tr(", or ").join(remedies))
        return NeedsChoice(text) if is_question or isinstance(fault, NeedsChoice) else InputError(text)

    def _are_marks(self, misfits: Counter[str], column: Column) -> bool:
        leaves_rows = any(cell not in misfits and cell not in column.missing for cell in self._cells[column])
        can_be_typed = all(len(mark) <= _LONGEST_MARK and mark.isprintable() for mark in misfits)
        return 0 < len(misfits) <= _MOST_MARKS and leaves_rows and can_be_typed


def as_one(faults: Iterable[InputError]) -> InputError:
    """Returns one error that lists them all. It is a question if any of them is."""
    first, *others = every = list(faults)
    if not others:
        return first
    numbered = [f"({number}) {fault}" for number, fault in enumerate(every[:_MOST_COLUMNS], 1)]
    if len(every) > _MOST_COLUMNS:
        numbered.append("…")
    text = tr("{count} columns need attention. {problems}", count=len(every), problems=" ".join(numbered))
    questions = [fault for fault in every if isinstance(fault, NeedsChoice)]
    if not questions:
        return InputError(text)
    return NeedsChoice(text, usual={name: value for fault in questions for name, value in fault.usual.items()})
