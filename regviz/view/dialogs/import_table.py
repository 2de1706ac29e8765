"""The dialog that shows the start of a table and asks how to read it."""

import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QSpinBox,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from regviz.errors import Cancelled, InputError
from regviz.files.tables import Pasted, Preview, Previewer, TableSource, sheet_names
from regviz.files.tables.columns import Column, find_column, possible_inputs
from regviz.language import tr
from regviz.model.jobs import Report
from regviz.model.scene.data import MAX_ROWS, TableChoices
from regviz.view.dialogs.table_preview import PreviewModel, column_title
from regviz.view.state.waiting import wait_for

NO_CHOICES = TableChoices()
ENCODINGS = {
    "UTF-8": "utf-8",
    "UTF-16": "utf-16",
    "GBK": "gb18030",
    "Windows-1252": "cp1252",
    "Big5": "big5",
    "Shift JIS": "cp932",
}
AUTOMATIC_HEADER = -1
KEY_ROLE = Qt.ItemDataRole.UserRole


class ImportDialog(QDialog):
    """`problem` is a fault that loading met, perhaps below the rows that the preview reads."""

    def __init__(
        self,
        source: TableSource,
        choices: TableChoices = NO_CHOICES,
        parent: QWidget | None = None,
        *,
        problem: str = "",
    ) -> None:
        super().__init__(parent)
        self._previewer = Previewer(source)
        self._rows = PreviewModel(self)
        self._columns: tuple[Column, ...] = ()
        self._given_inputs: tuple[str, ...] = ()
        self._wants_all = False  # until the user changes a tick, the inputs follow the output and the flag
        pasted = isinstance(source, Pasted)
        self.setWindowTitle(
            tr("Import {name}", name=source.name) if isinstance(source, Path) else tr("Import the pasted table")
        )
        self._build()
        self._offer_forms(
            choices, wait_for(parent or self, tr("Reading the table…"), partial(_sheets_of, source)), pasted
        )
        self._read_again(choices)
        if choices.all_inputs:
            self._tick_all(choices.skip)
        self._reveal_questions(problem)
        if problem and self._import.isEnabled():
            self._show_status(problem, is_problem=True)
        self._connect()
        self._inputs.setFocus()
        self.resize(980, 560)

    def choices(self) -> TableChoices:
        items = (self._inputs.item(row) for row in range(self._inputs.count()))
        ticked = [item.data(KEY_ROLE) for item in items if item.checkState() == Qt.CheckState.Checked]
        # The order of the inputs is the order of the weights, so one that was given is kept.
        given = [key for key in self._given_inputs if key in ticked]
        header_row = self._header_row.value()
        inputs = tuple(dict.fromkeys([*given, *ticked]))
        return TableChoices(
            sheet=self._sheet.currentData(),
            header_row=None if header_row == AUTOMATIC_HEADER else header_row,
            encoding=self._encoding.currentData(),
            decimal=self._decimal.currentData(),
            date_order=self._date_order.currentData(),
            summary=self._summary.currentData(),
            x=() if self._wants_all else inputs,
            all_inputs=self._wants_all,
            y=self._output.currentData(),
            flag=self._flag.currentData(),
        )

    def test_file(self) -> Path | None:
        text = self._test_file.text().strip()
        return Path(text) if text else None

    def _build(self) -> None:
        self._sheet = _combo_box("sheet")
        self._header_row = QSpinBox(minimum=AUTOMATIC_HEADER, maximum=MAX_ROWS)
        self._header_row.setKeyboardTracking(False)
        self._header_row.setObjectName("header-row")
        self._header_row.setSpecialValueText(tr("Automatic"))
        self._header_row.setToolTip(tr("The line that names the columns. 0 means that there is none."))
        self._encoding = _combo_box("encoding")
        self._decimal = _combo_box("decimal")
        self._date_order = _combo_box("date-order")
        self._summary = _combo_box("summary")
        self._inputs = QListWidget()
        self._inputs.setObjectName("inputs")
        self._all_inputs = QPushButton(tr("&All inputs"), autoDefault=False)
        self._all_inputs.setObjectName("all-inputs")
        self._all_inputs.setToolTip(tr("Tick every column but the output, indexes, labels and the flag."))
        self._output = _combo_box("output")
        self._flag = _combo_box("flag")
        self._flag.setToolTip(tr("A column of T/F, 1/0, yes/no or train/test that marks the training rows."))
        self._test_file = QLineEdit(placeholderText=tr("None"), clearButtonEnabled=True)
        self._test_file.setObjectName("test-file")
        self._browse = QPushButton(tr("Browse…"))
        self._browse.setAccessibleName(tr("Browse for a test file"))
        self._browse.setAutoDefault(False)

        side = QWidget()
        side.setFixedWidth(360)
        self._form = QFormLayout(side)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for label, field in (
            (tr("&Sheet"), self._sheet),
            (tr("&Header row"), self._header_row),
            (tr("&Encoding"), self._encoding),
            (tr("&Decimal mark"), self._decimal),
            (tr("Date &order"), self._date_order),
            (tr("&Last row"), self._summary),
            (tr("Inputs (&x)"), self._inputs),
            (tr("Output (&y)"), self._output),
            (tr("Train/test &flag"), self._flag),
            (tr("&Test file"), self._test_file),
        ):
            field.setAccessibleName(label.replace("&", ""))
            self._form.addRow(label, field)
        self._form.insertRow(self._form.getWidgetPosition(self._output)[0], "", self._all_inputs)  # type: ignore[index]
        self._form.addRow("", self._browse)

        self._table = QTableView(wordWrap=False, cornerButtonEnabled=False)
        self._table.setTabKeyNavigation(False)
        self._table.setObjectName("preview")
        self._table.setAccessibleName(tr("The first rows of the table"))
        self._table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self._table.setModel(self._rows)
        self._table.horizontalHeader().setMaximumSectionSize(220)
        self._table.horizontalHeader().setResizeContentsPrecision(30)
        self._table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)

        self._status = QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self._status.setObjectName("status")
        buttons = QDialogButtonBox(self)
        self._import = buttons.addButton(tr("Import"), QDialogButtonBox.ButtonRole.AcceptRole)
        self._import.setObjectName("import")
        self._import.setDefault(True)
        buttons.addButton(tr("Cancel"), QDialogButtonBox.ButtonRole.RejectRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)

        top, bottom = QHBoxLayout(), QHBoxLayout()
        layout = QVBoxLayout(self)
        layout.addLayout(top, 1)
        layout.addLayout(bottom)
        top.addWidget(side)
        top.addWidget(self._table, 1)
        bottom.addWidget(self._status, 1)
        bottom.addWidget(buttons, 0, Qt.AlignmentFlag.AlignBottom)
        self.setTabOrder(self._inputs, self._all_inputs)
        self.setTabOrder(self._browse, self._table)
        self.setTabOrder(self._table, self._import)

    def _connect(self) -> None:
        for box in (self._sheet, self._encoding, self._decimal):
            box.currentIndexChanged.connect(self._form_changed)
        self._header_row.valueChanged.connect(self._form_changed)
        for box in (self._output, self._flag):
            box.currentIndexChanged.connect(self._role_changed)
        for box in (self._date_order, self._summary):
            box.currentIndexChanged.connect(self._check)
        self._inputs.itemChanged.connect(self._tick_changed)
        self._all_inputs.clicked.connect(lambda: self._tick_all())
        self._test_file.textChanged.connect(self._check)
        self._browse.clicked.connect(self._browse_for_test_file)

    def _offer_forms(self, choices: TableChoices, sheets: list[str], pasted: bool) -> None:
        sheet = choices.sheet
        if sheet is None and len(sheets) > 1:
            sheet = self._read(choices).choices.sheet
        _offer(self._sheet, [(name, name) for name in sheets], sheet)
        encodings = [(tr("Automatic"), None), *ENCODINGS.items()]
        if choices.encoding and choices.encoding not in ENCODINGS.values():
            encodings.append((choices.encoding, choices.encoding))
        _offer(self._encoding, encodings, choices.encoding)
        marks = [(tr("Automatic"), None), (tr("Point: 1,234.5"), "."), (tr("Comma: 1.234,5"), ",")]
        _offer(self._decimal, marks, choices.decimal)
        orders = [(tr("Day, month, year"), "dmy"), (tr("Month, day, year"), "mdy"), (tr("Year, month, day"), "ymd")]
        _offer(self._date_order, [(tr("Choose…"), None), *orders], choices.date_order)
        uses = [(tr("A summary: leave it out"), "drop"), (tr("Data: keep it"), "keep")]
        _offer(self._summary, [(tr("Choose…"), None), *uses], choices.summary)
        for box in (self._date_order, self._summary):
            self._form.setRowVisible(box, box.currentData() is not None)
        self._header_row.setValue(AUTOMATIC_HEADER if choices.header_row is None else choices.header_row)
        self._form.setRowVisible(self._sheet, bool(sheets))
        self._form.setRowVisible(self._encoding, not sheets and not pasted)

    def _reveal_questions(self, problem: str) -> None:
        """Few tables raise these, so each appears once a message names its option."""
        for box in (self._date_order, self._summary):
            if f"--{box.objectName()}" in problem:
                self._form.setRowVisible(box, True)

    def _tick_all(self, skip: Iterable[str] = ()) -> None:
        """With no output chosen, it is the last column."""
        free = [column.key for column in possible_inputs(self._columns) if column.key != self._flag.currentData()]
        if self._output.currentData() is None and free:
            with QSignalBlocker(self._output):
                self._output.setCurrentIndex(self._output.findData("y" if "y" in free else free[-1]))
        left_out = {column.key for name in skip if (column := find_column(self._columns, name))}
        wanted = set(free) - left_out - {self._output.currentData()}
        with QSignalBlocker(self._inputs):
            for item in map(self._inputs.item, range(self._inputs.count())):
                item.setCheckState(Qt.CheckState.Checked if item.data(KEY_ROLE) in wanted else Qt.CheckState.Unchecked)
        self._given_inputs, self._wants_all = (), not left_out
        self._check()

    def _tick_changed(self) -> None:
        self._wants_all = False
        self._check()

    def _role_changed(self) -> None:
        if self._wants_all and self._output.currentData() is not None:
            self._tick_all()
        else:
            self._check()

    def _form_changed(self) -> None:
        choices = self.choices()
        if self._flag.count() == 1:  # "None" was all there was, not the user's choice
            choices = choices.model_copy(update={"flag": None})
        try:
            self._read_again(choices)
        except Cancelled:
            self.reject()

    def _read(self, choices: TableChoices) -> Preview:
        """A large workbook takes seconds, because a sheet can only be read whole."""
        owner = self if self.isVisible() else self.parentWidget() or self
        return wait_for(owner, tr("Reading the table…"), lambda _: self._previewer.preview(choices))

    def _read_again(self, choices: TableChoices) -> None:
        """Offer the columns that the table now has, with the obvious ones chosen."""
        preview = self._read(choices.model_copy(update={"sheet": self._sheet.currentData()}))
        chosen = preview.choices
        columns = [column for column in preview.columns if not column.is_empty]
        self._given_inputs = chosen.x
        self._columns = preview.columns
        with QSignalBlocker(self._inputs):
            self._inputs.clear()
            for column in columns:
                item = QListWidgetItem(column_title(column), self._inputs)
                item.setData(KEY_ROLE, column.key)
                item.setCheckState(Qt.CheckState.Checked if column.key in chosen.x else Qt.CheckState.Unchecked)
        named = [(column_title(column), column.key) for column in columns]
        flags = [
            (column_title(column), column.key) for column in columns if column.holds_flags or column.key == chosen.flag
        ]
        _offer(self._output, [(tr("Choose…"), None), *named], chosen.y)
        _offer(self._flag, [(tr("None"), ""), *flags], chosen.flag)
        self._rows.show_preview(preview)
        self._check()
        header = sum(line < (preview.header_line or preview.first_line) for line, _ in preview.rows)
        self._table.scrollTo(self._rows.index(header, 0), QAbstractItemView.ScrollHint.PositionAtTop)

    def _check(self) -> None:
        choices = self.choices()
        preview = self._previewer.preview(choices)
        self._rows.show_roles(preview.choices if choices.all_inputs else choices)
        self._table.resizeColumnsToContents()
        problem = self._problem(choices, preview)
        self._reveal_questions(problem)
        self._import.setEnabled(not problem)
        ready = tr("Rows with a missing value in a chosen column are left out.")
        self._show_status(problem or ready, is_problem=bool(problem))

    def _problem(self, choices: TableChoices, preview: Preview) -> str:
        if preview.doubts_header:
            return preview.problem
        if len(preview.columns) > 1 and not ((choices.x or choices.all_inputs) and choices.y):
            return tr("Tick one or more inputs and choose the output.")
        if choices.y in choices.x:
            return tr("The output cannot also be an input.")
        test_file = self.test_file()
        if not preview.problem and test_file is not None and not os.path.isfile(test_file):  # noqa: PTH113  (never raises)
            return tr("The test file does not exist.")
        return preview.problem

    def _show_status(self, text: str, *, is_problem: bool) -> None:
        font = self.font()
        font.setBold(is_problem)
        self._status.setFont(font)
        self._status.setText(text)
        self._import.setAccessibleDescription(text)

    def _browse_for_test_file(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self, tr("Choose a test file"), self._test_file.text())
        if name:
            self._test_file.setText(name)


def _sheets_of(source: TableSource, report: Report) -> list[str]:
    try:
        return sheet_names(source, report)
    except InputError:
        return []  # the preview meets the same fault and shows it


def _combo_box(name: str) -> QComboBox:
    box = QComboBox()
    box.setObjectName(name)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return box


def _offer(box: QComboBox, options: Iterable[tuple[str, str | None]], chosen: str | None) -> None:
    with QSignalBlocker(box):
        box.clear()
        for text, value in options:
            box.addItem(text, value)
        box.setCurrentIndex(max(0, box.findData(chosen)))
