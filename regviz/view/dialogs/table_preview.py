"""The first rows of a table, as the import dialog shows them."""

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QPoint, Qt, Signal
from PySide6.QtGui import QFont, QKeyEvent, QPalette
from PySide6.QtWidgets import QAbstractItemView, QTableView, QWidget

from regviz.files.tables import Preview
from regviz.files.tables.cells import MARKED
from regviz.files.tables.columns import Column
from regviz.files.tables.kinds import levels_of
from regviz.files.tables.left_out import in_words
from regviz.files.tables.roles import Role, Roles
from regviz.language import later, tr
from regviz.model.samples.data import TableChoices

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
ROLE_NAMES: dict[Role, str] = {
    "output": later("output"),
    "number": later("number"),
    "category": later("category"),
    "date": later("date"),
    "flag": later("flag"),
    "aside": later("set aside"),
}


class PreviewTable(QTableView):
    """A click on a column's heading, or Space or the menu key in one of its cells, asks to change its role."""

    role_wanted = Signal(int, QPoint)  # the column's position, and the place on the screen for a menu

    def __init__(self, rows: "PreviewModel") -> None:
        super().__init__(wordWrap=False, cornerButtonEnabled=False)
        self.setTabKeyNavigation(False)
        self.setObjectName("preview")
        self.setAccessibleName(tr("The first rows of the table"))
        self.setAccessibleDescription(tr("Press Space to change a column's role."))
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setModel(rows)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        headings = self.horizontalHeader()
        headings.setMaximumSectionSize(220)
        headings.setResizeContentsPrecision(30)
        headings.setHighlightSections(False)
        headings.setCursor(Qt.CursorShape.PointingHandCursor)
        headings.sectionClicked.connect(self._ask_for_role)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Menu) and self.currentIndex().isValid():
            self._ask_for_role(self.currentIndex().column())
        else:
            super().keyPressEvent(event)

    def _ask_for_role(self, position: int) -> None:
        headings = self.horizontalHeader()
        corner = QPoint(max(0, headings.sectionViewportPosition(position)), headings.height())
        self.role_wanted.emit(position, headings.mapToGlobal(corner))


class PreviewModel(QAbstractTableModel):
    """The header is bold, what is not used is dimmed, and each column's heading gives its role."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._preview = Preview(TableChoices())
        self._width = 0
        self._roles = Roles((), {})
        self._aside: set[int] = set()

    def show_preview(self, preview: Preview) -> None:
        self.beginResetModel()
        self._preview = preview
        self._width = len(preview.columns) or max((len(cells) for _, cells in preview.rows), default=0)
        self.endResetModel()

    def show_roles(self, roles: Roles) -> None:
        self._roles = roles
        self._aside = {column.position for column in roles.columns if roles.of(column) == "aside"}
        if self._width:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self._width - 1)
            self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, self._width - 1))

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._preview.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._width

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        preview, column = self._preview, index.column()
        line, cells = preview.rows[index.row()]
        is_header = line == preview.header_line
        is_unused = column in self._aside or (line < preview.first_line and not is_header)
        if role == Qt.ItemDataRole.DisplayRole:
            if is_header:
                return preview.columns[column].name
            text = " ".join(cells[column : None if column == self._width - 1 else column + 1]).strip()
            return tr("(missing)") if text == MARKED else text
        if role == Qt.ItemDataRole.FontRole and is_header:
            font = QFont()
            font.setBold(True)
            return font
        if role == Qt.ItemDataRole.ForegroundRole and is_unused:
            return QPalette().brush(QPalette.ColorGroup.Disabled, QPalette.ColorRole.Text)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(self._preview.rows[section][0])
        if section >= len(self._roles.columns):
            return str(section + 1)
        column = self._roles.columns[section]
        if column.is_empty:
            return column_title(column)
        return f"{column_title(column)}\n{tr(ROLE_NAMES[self._roles.of(column)])} ▾\n{self._detail(column)}"

    def _detail(self, column: Column) -> str:
        role = self._roles.of(column)
        if role == "aside":
            return in_words(self._roles.why_aside(column))
        details = []
        if column.has_levels and role != "flag" and column not in self._roles.unfit:
            count = len(levels_of(column.present))
            details.append(
                tr("{count} classes", count=count) if role == "output" else tr("{count} levels", count=count)
            )
        if gaps := column.counts.total() - column.present.total():
            details.append(tr("{share}% missing", share=max(1, round(100 * gaps / column.counts.total()))))
        return ", ".join(details)


def column_title(column: Column) -> str:
    return column.key[:80] if column.name else tr("Column {number}", number=column.position + 1)
