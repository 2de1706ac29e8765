"""The first rows of a table, as the import dialog shows them."""

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QFont, QPalette
from PySide6.QtWidgets import QWidget

from regviz.files.tables import Preview
from regviz.files.tables.columns import Column
from regviz.language import tr
from regviz.model.scene.data import TableChoices

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()


class PreviewModel(QAbstractTableModel):
    """The header is bold, rows that are not data are dimmed, and each column says what it is used as."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._preview = Preview(TableChoices())
        self._width = 0
        self._flag: str | None = None
        self._output: str | None = None
        self._roles: dict[str | None, str] = {}

    def show_preview(self, preview: Preview) -> None:
        self.beginResetModel()
        self._preview = preview
        self._width = len(preview.columns) or max((len(cells) for _, cells in preview.rows), default=0)
        self.endResetModel()

    def show_roles(self, choices: TableChoices) -> None:
        self._flag, self._output = choices.flag, choices.y
        self._roles = {
            **dict.fromkeys(choices.x, tr("input")),
            choices.y: tr("output"),
            choices.flag: tr("flag"),
        }
        if self._width:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self._width - 1)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._preview.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._width

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        preview, column = self._preview, index.column()
        line, cells = preview.rows[index.row()]
        is_header = line == preview.header_line
        if role == Qt.ItemDataRole.DisplayRole:
            if is_header:
                return preview.columns[column].name
            return " ".join(cells[column : None if column == self._width - 1 else column + 1]).strip()
        if role == Qt.ItemDataRole.FontRole and is_header:
            font = QFont()
            font.setBold(True)
            return font
        if role == Qt.ItemDataRole.ForegroundRole and line < preview.first_line and not is_header:
            return QPalette().brush(QPalette.ColorGroup.Disabled, QPalette.ColorRole.Text)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(self._preview.rows[section][0])
        if not self._preview.columns:
            return str(section + 1)
        column = self._preview.columns[section]
        use = self._roles.get(column.key, "")
        if use and column.key != self._flag and column.kind != "numbers":
            use = (
                tr("dates")
                if column.kind == "dates"
                else tr("classes")
                if column.key == self._output
                else tr("category")
            )
        return f"{column_title(column)}\n{use}"


def column_title(column: Column) -> str:
    return column.key[:80] if column.name else tr("Column {number}", number=column.position + 1)
