"""The dialog that shows the start of a table and asks how to read it."""

import os
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QPushButton,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from regviz.errors import Cancelled, InputError
from regviz.files.tables import Pasted, Preview, Previewer, TableSource, sheet_names
from regviz.files.tables.columns import Column
from regviz.files.tables.roles import Roles
from regviz.files.tables.source import shortened
from regviz.language import tr
from regviz.model.jobs import Report
from regviz.model.samples.data import MAX_ROWS, TableChoices
from regviz.view.dialogs.role_fields import RoleFields, add_field, combo_box, offer
from regviz.view.dialogs.role_menu import RoleMenu
from regviz.view.dialogs.table_preview import PreviewModel, PreviewTable
from regviz.view.screen_readers import announce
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
_LONGEST_STATUS = 700  # characters; the other troubles show once these are mended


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
        # The start of a sorted table lacks some of its classes.
        self._previewer = Previewer(source, surveys_all="--positive" in problem)
        self._rows = PreviewModel(self)
        self._roles = Roles((), {})
        self._found: tuple[Column, ...] = ()
        pasted = isinstance(source, Pasted)
        self.setWindowTitle(
            tr("Import {name}", name=source.name) if isinstance(source, Path) else tr("Import the pasted table")
        )
        self._build()
        self._offer_forms(
            choices, wait_for(parent or self, tr("Reading the table…"), partial(_sheets_of, source)), pasted
        )
        self._fields.changed.connect(self._check)
        self._read_again(choices)
        self._reveal_questions(problem)
        if problem and self._import.isEnabled() and not self._answers(problem):
            self._show_status(problem, is_problem=True)
        self._connect()
        self._fields.inputs.setFocus()
        self.resize(1060, 600)

    def choices(self) -> TableChoices:
        header_row = self._header_row.value()
        return TableChoices(
            sheet=self._sheet.currentData(),
            header_row=None if header_row == AUTOMATIC_HEADER else header_row,
            encoding=self._encoding.currentData(),
            decimal=self._decimal.currentData(),
            date_order=self._date_order.currentData(),
            summary=self._summary.currentData(),
            hidden=self._hidden.currentData(),
            missing=tuple(filter(None, map(str.strip, self._missing.text().split(";")))),
            **self._fields.choices(),
        )

    def test_file(self) -> Path | None:
        text = self._test_file.text().strip()
        return Path(text) if text else None

    def _build(self) -> None:
        self._sheet = combo_box("sheet")
        self._header_row = QSpinBox(minimum=AUTOMATIC_HEADER, maximum=MAX_ROWS)
        self._header_row.setKeyboardTracking(False)
        self._header_row.setObjectName("header-row")
        self._header_row.setSpecialValueText(tr("Automatic"))
        self._header_row.setToolTip(tr("The line that names the columns. 0 means that there is none."))
        self._encoding = combo_box("encoding")
        self._decimal = combo_box("decimal")
        self._date_order = combo_box("date-order")
        self._summary = combo_box("summary")
        self._hidden = combo_box("hidden")
        self._missing = QLineEdit(placeholderText=tr("Such as -999; n.d."))
        self._missing.setObjectName("missing")
        self._missing.setToolTip(tr("More marks of a missing value, besides an empty cell, ?, NA and a dot."))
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
            (tr("Hidden &rows"), self._hidden),
            (tr("&Missing marks"), self._missing),
        ):
            add_field(self._form, label, field)
        self._fields = RoleFields(self._form)
        add_field(self._form, tr("&Test file"), self._test_file)
        self._form.addRow("", self._browse)
        self._table = PreviewTable(self._rows)
        self._menu = RoleMenu(self)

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
        fields = [self._form.itemAt(row, QFormLayout.ItemRole.FieldRole) for row in range(self._form.rowCount())]
        order = [widget for field in fields if field and (widget := field.widget())]
        for earlier, later in pairwise([*order, self._table, self._import]):
            self.setTabOrder(earlier, later)

    def _connect(self) -> None:
        for box in (self._sheet, self._encoding, self._decimal, self._hidden):
            box.currentIndexChanged.connect(self._form_changed)
        self._header_row.valueChanged.connect(self._form_changed)
        self._missing.textChanged.connect(self._form_changed)
        for box in (self._date_order, self._summary):
            box.currentIndexChanged.connect(self._check)
        self._table.role_wanted.connect(self._offer_roles)
        self._menu.chosen.connect(self._fields.give)
        self._test_file.textChanged.connect(self._check)
        self._browse.clicked.connect(self._browse_for_test_file)

    def _offer_forms(self, choices: TableChoices, sheets: list[str], pasted: bool) -> None:
        sheet = choices.sheet
        if sheet is None and len(sheets) > 1:
            sheet = self._read(choices).choices.sheet
        offer(self._sheet, [(name, name) for name in sheets], sheet)
        encodings = [(tr("Automatic"), None), *ENCODINGS.items()]
        if choices.encoding and choices.encoding not in ENCODINGS.values():
            encodings.append((choices.encoding, choices.encoding))
        offer(self._encoding, encodings, choices.encoding)
        marks = [(tr("Automatic"), None), (tr("Point: 1,234.5"), "."), (tr("Comma: 1.234,5"), ",")]
        offer(self._decimal, marks, choices.decimal)
        orders = [(tr("Day, month, year"), "dmy"), (tr("Month, day, year"), "mdy"), (tr("Year, month, day"), "ymd")]
        orders += [(tr("Month, day: Mar-01"), "md"), (tr("Month, year: Mar-01"), "my")]
        offer(self._date_order, [(tr("Choose…"), None), *orders], choices.date_order)
        uses = [(tr("A summary: leave it out"), "drop"), (tr("Data: keep it"), "keep")]
        offer(self._summary, [(tr("Choose…"), None), *uses], choices.summary)
        uses = [(tr("Leave them out"), "drop"), (tr("Use them"), "keep")]
        offer(self._hidden, [(tr("Choose…"), None), *uses], choices.hidden)
        for box in (self._date_order, self._summary, self._hidden):
            self._form.setRowVisible(box, box.currentData() is not None)
        self._missing.setText("; ".join(choices.missing))
        self._header_row.setValue(AUTOMATIC_HEADER if choices.header_row is None else choices.header_row)
        self._form.setRowVisible(self._sheet, bool(sheets))
        self._form.setRowVisible(self._encoding, not sheets and not pasted)

    def _reveal_questions(self, problem: str) -> None:
        """Few tables raise these, so each appears once a message names its option."""
        for box in (self._date_order, self._summary, self._hidden):
            if f"--{box.objectName()}" in problem:
                self._form.setRowVisible(box, True)

    def _answers(self, problem: str) -> bool:
        """Tells whether the dialog has already chosen the class that the problem asks for."""
        return "--positive" in problem and self.choices().positive is not None

    def _offer_roles(self, position: int, place: QPoint) -> None:
        if position < len(self._found) and not self._found[position].is_empty:
            self._menu.open_for(self._found[position], self._roles, place)

    def _form_changed(self) -> None:
        choices = self.choices()
        if not self._fields.offers_flags:  # "None" was all there was, not the user's choice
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
        """Offers the columns that the table now has, with the obvious ones chosen."""
        preview = self._read(choices.model_copy(update={"sheet": self._sheet.currentData()}))
        self._rows.show_preview(preview)
        self._fields.offer(preview, choices)
        header = sum(line < (preview.header_line or preview.first_line) for line, _ in preview.rows)
        self._table.scrollTo(self._rows.index(header, 0), QAbstractItemView.ScrollHint.PositionAtTop)

    def _check(self) -> None:
        choices = self.choices()
        preview = self._previewer.preview(choices)
        self._roles, self._found = _as_ticked(preview.roles, choices), preview.columns
        self._rows.show_roles(self._roles)
        self._table.resizeColumnsToContents()
        problem = self._problem(choices, preview)
        self._reveal_questions(problem)
        self._import.setEnabled(not problem)
        ready = tr("Click a column's heading to change its role.")
        if preview.incomplete_rows:
            cost = tr(
                "Rows left out for a missing value: {count:,} of the {total:,} shown.",
                count=preview.incomplete_rows,
                total=preview.rows_read,
            )
            ready = f"{cost} {ready}"
        self._show_status(problem or ready, is_problem=bool(problem))

    def _problem(self, choices: TableChoices, preview: Preview) -> str:
        if preview.doubts_header or preview.roles.doubts_flag:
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
        self._status.setText(shortened(text, _LONGEST_STATUS))
        if is_problem and text != self._import.accessibleDescription():
            announce(self._status, text)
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


def _as_ticked(roles: Roles, choices: TableChoices) -> Roles:
    """The reader works out an input or an output that is not given, but here the user is to choose them."""
    return replace(roles, x=roles.x if choices.x or choices.all_inputs else (), y=roles.y if choices.y else None)
