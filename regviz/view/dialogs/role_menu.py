"""The menu under a column's heading in the import dialog, which offers the roles that the column can take."""

from collections.abc import Iterator

from PySide6.QtCore import QPoint, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from regviz.files.tables.columns import Column
from regviz.files.tables.kinds import are_levels
from regviz.files.tables.roles import Role, Roles, can_be_category, input_role
from regviz.files.tables.source import listed
from regviz.language import tr
from regviz.view.dialogs.table_preview import ROLE_NAMES


class RoleMenu(QMenu):
    chosen = Signal(int, str, bool)  # the column's position, its role, and whether it is declared a category

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.triggered.connect(self._choose)

    def open_for(self, column: Column, roles: Roles, place: QPoint) -> None:
        """`column` is as it was found, before it may have been declared a category."""
        self.clear()
        current = roles.of(column)
        is_declared = current == "category" and roles.columns[column.position].is_declared
        for text, role, declares in _entries(column):
            action = self.addAction(text.replace("&", "&&"))
            action.setData([column.position, role, declares])
            action.setCheckable(True)
            action.setChecked((role, declares) == (current, is_declared))
        self.popup(place)

    def _choose(self, action: QAction) -> None:
        self.chosen.emit(*action.data())


def _entries(column: Column) -> Iterator[tuple[str, Role, bool]]:
    def entry(role: Role, declares: bool = False) -> tuple[str, Role, bool]:
        return tr(ROLE_NAMES[role]), role, declares

    is_category = column.has_levels and are_levels(column.present)
    yield entry("output")
    if is_category or (column.present and not column.has_levels):
        yield entry(input_role(column))
    if can_be_category(column):
        if column.marks:
            yield tr("category, with {marks} as a level", marks=listed(column.marks, 3)), "category", True
        elif not is_category:
            yield entry("category", declares=True)
    if column.holds_flags:
        yield entry("flag")
    yield entry("aside")
