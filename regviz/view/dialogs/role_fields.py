"""The import dialog's fields for the inputs, the output, its classes and the flag."""

from collections.abc import Iterable, Iterator
from typing import Any

from PySide6.QtCore import QObject, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QComboBox, QFormLayout, QListWidget, QListWidgetItem, QPushButton, QWidget

from regviz.files.tables import Preview
from regviz.files.tables.columns import Column, column_named, find_column
from regviz.files.tables.kinds import are_levels
from regviz.files.tables.roles import Role, Roles, assign_roles
from regviz.files.tables.words import classes_among
from regviz.language import tr
from regviz.model.samples.data import TableChoices
from regviz.view.dialogs.table_preview import column_title

KEY_ROLE = Qt.ItemDataRole.UserRole
_MOST_NUMBERED_CLASSES = 10  # more different numbers than this are hardly meant as classes


class RoleFields(QObject):
    """They hold the user's choices. What those make of each column is for the table's reader to say."""

    changed = Signal()

    def __init__(self, form: QFormLayout) -> None:
        super().__init__(form)
        self._form = form
        self._columns: tuple[Column, ...] = ()  # as they are when none is declared a category
        self._categories: set[str] = set()
        self._given_inputs: tuple[str, ...] = ()
        self._skipped: set[str] | None = None  # None unless the inputs are all those that are fit, but these
        self.inputs = QListWidget()
        self.inputs.setObjectName("inputs")
        self._all_inputs = QPushButton(tr("&All inputs"), autoDefault=False)
        self._all_inputs.setObjectName("all-inputs")
        self._all_inputs.setToolTip(tr("Tick every other column that is fit to be an input."))
        self._output, self._flag = combo_box("output"), combo_box("flag")
        self._positive, self._negative = combo_box("positive"), combo_box("negative")
        self._flag.setToolTip(tr("A column of T/F, 1/0, yes/no or train/test that marks the training rows."))
        add_field(form, tr("Inputs (&x)"), self.inputs)
        form.addRow("", self._all_inputs)
        add_field(form, tr("Output (&y)"), self._output)
        add_field(form, tr("&Class"), self._positive)
        add_field(form, tr("A&gainst"), self._negative)
        add_field(form, tr("Train/test &flag"), self._flag)
        self.inputs.itemChanged.connect(self._tick_changed)
        self._all_inputs.clicked.connect(self._all_clicked)
        self._output.currentIndexChanged.connect(self._output_changed)
        self._positive.currentIndexChanged.connect(self._positive_changed)
        for box in (self._negative, self._flag):
            box.currentIndexChanged.connect(self._settle)

    def choices(self) -> dict[str, Any]:
        ticked, output = self._ticked(), self._output.currentData()
        # The order of the inputs is the order of the weights, so one that was given is kept.
        inputs = tuple(dict.fromkeys([*(key for key in self._given_inputs if key in ticked), *ticked]))
        return {
            "x": inputs if self._skipped is None else (),
            "all_inputs": self._skipped is not None,
            "skip": tuple(sorted(self._skipped or ())),
            "y": output,
            "flag": self._flag.currentData(),
            "category": tuple(key for key in dict.fromkeys([*inputs, output]) if key in self._categories),
            "positive": self._positive.currentData(),
            "negative": self._negative.currentData(),
        }

    @property
    def offers_flags(self) -> bool:
        return self._flag.count() > 1

    def offer(self, preview: Preview, asked: TableChoices) -> None:
        """Offers the columns that the table now has, with the obvious ones chosen."""
        chosen = preview.choices
        self._columns = preview.columns
        self._categories, self._given_inputs, self._skipped = set(chosen.category), chosen.x, None
        columns = [column for column in self._columns if not column.is_empty]
        with QSignalBlocker(self.inputs):
            self.inputs.clear()
            for column in columns:
                QListWidgetItem(column_title(column), self.inputs).setData(KEY_ROLE, column.key)
        self._tick(chosen.x)
        output = chosen.y or _obvious_classes([column for column in columns if column.key != chosen.flag])
        offer(self._output, [(tr("Choose…"), None), *((column_title(each), each.key) for each in columns)], output)
        flags = [(column_title(each), each.key) for each in columns if each.holds_flags or each.key == chosen.flag]
        undecided = [(tr("Choose…"), None)] if preview.roles.doubts_flag else []
        offer(self._flag, [*undecided, (tr("None"), ""), *flags], chosen.flag)
        self._offer_classes(chosen.positive, chosen.negative)
        if asked.all_inputs:
            self._take_all(skip=[found.key for name in asked.skip if (found := find_column(columns, name))])
        else:
            self._settle()

    def give(self, position: int, role: Role, is_declared: bool) -> None:
        """Gives a column that role. A declared category has a level for each different cell, even digits and NA."""
        column = self._columns[position]
        key = column.key
        if is_declared:
            self._categories.add(key)
        else:
            self._categories.discard(key)
        for box, own_role, unset in ((self._output, "output", None), (self._flag, "flag", "")):
            if role == own_role or box.currentData() == key:
                with QSignalBlocker(box):
                    box.setCurrentIndex(box.findData(key if role == own_role else unset))
                if box is self._output:
                    self._offer_classes()
        if self._flag.currentData() is None and column.holds_flags:  # that answers whether it is the flag
            with QSignalBlocker(self._flag):
                self._flag.setCurrentIndex(self._flag.findData(""))
        is_input = role in ("number", "category", "date")
        self._tick({*self._ticked(), key} if is_input else set(self._ticked()) - {key})
        self._note_tick(key, is_input)
        self._settle()

    def _roles(self) -> Roles:
        """Returns the roles before any input is chosen."""
        chosen = {"y": self._output.currentData(), "flag": self._flag.currentData() or ""}
        return assign_roles(self._columns, TableChoices(category=tuple(self._categories), all_inputs=True, **chosen))

    def _items(self) -> Iterator[QListWidgetItem]:
        return map(self.inputs.item, range(self.inputs.count()))

    def _ticked(self) -> list[str]:
        return [item.data(KEY_ROLE) for item in self._items() if item.checkState() == Qt.CheckState.Checked]

    def _tick(self, keys: Iterable[str]) -> None:
        wanted = set(keys)
        with QSignalBlocker(self.inputs):
            for item in self._items():
                item.setCheckState(Qt.CheckState.Checked if item.data(KEY_ROLE) in wanted else Qt.CheckState.Unchecked)

    def _all_clicked(self) -> None:
        self._take_all(skip=())

    def _take_all(self, skip: Iterable[str]) -> None:
        """With no output chosen, it is the column named y, or else the last."""
        if self._output.currentData() is None and (free := self._roles().possible_inputs):
            with QSignalBlocker(self._output):
                self._output.setCurrentIndex(self._output.findData((column_named(free, "y") or free[-1]).key))
            self._offer_classes()
        self._given_inputs, self._skipped = (), set(skip)
        self._settle()

    def _tick_changed(self, item: QListWidgetItem) -> None:
        self._note_tick(item.data(KEY_ROLE), item.checkState() == Qt.CheckState.Checked)
        self._settle()

    def _note_tick(self, key: str, is_ticked: bool) -> None:
        """The inputs go on following the output and the flag, until one is ticked that all inputs would not take."""
        if self._skipped is None:
            return
        is_possible = any(column.key == key for column in self._roles().possible_inputs)
        if is_ticked and not is_possible:
            self._skipped = None
        elif is_possible and not is_ticked:
            self._skipped.add(key)
        else:
            self._skipped.discard(key)

    def _output_changed(self) -> None:
        self._offer_classes()
        self._settle()

    def _positive_changed(self) -> None:
        self._offer_classes(self._positive.currentData(), self._negative.currentData())
        self._settle()

    def _offer_classes(self, positive: str | None = None, negative: str | None = None) -> None:
        """Words that make more than two classes start on the last against the rest. Numbers start as numbers."""
        key = self._output.currentData()
        column = next((each for each in self._roles().columns if each.key == key), None)
        classes = classes_among(list(column.present)) if column and are_levels(column.present) else []
        are_numbers = column is not None and not column.has_levels
        if positive is None and (len(classes) <= 2 or (are_numbers and len(classes) > _MOST_NUMBERED_CLASSES)):
            classes = []
        classes += [name for name in (positive, negative) if name is not None and name not in classes]
        choices: list[tuple[str, str | None]] = [(name, name) for name in classes]
        if are_numbers:
            choices.insert(0, (tr("None: fit the numbers"), None))
        elif positive is None and classes:
            positive = classes[-1]
        offer(self._positive, choices, positive)
        others = [(name, name) for name in classes if positive is not None and name != positive]
        offer(self._negative, [(tr("All the rest"), None), *others], negative)
        self._form.setRowVisible(self._positive, bool(classes))
        self._form.setRowVisible(self._negative, bool(others))

    def _settle(self) -> None:
        if self._skipped is not None:
            self._skipped -= {self._output.currentData(), self._flag.currentData()}
            self._tick(column.key for column in self._roles().possible_inputs if column.key not in self._skipped)
        self.changed.emit()


def _obvious_classes(columns: list[Column]) -> str | None:
    """Returns the key of a last column of classes, if it comes after nothing but numbers."""
    categories = [column for column in columns if column.has_levels]
    is_obvious = len(columns) > 1 and categories == columns[-1:] and are_levels(columns[-1].present)
    return columns[-1].key if is_obvious else None


def add_field(form: QFormLayout, label: str, field: QWidget) -> None:
    field.setAccessibleName(label.replace("&", ""))
    form.addRow(label, field)


def combo_box(name: str) -> QComboBox:
    box = QComboBox()
    box.setObjectName(name)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return box


def offer(box: QComboBox, options: Iterable[tuple[str, str | None]], chosen: str | None) -> None:
    with QSignalBlocker(box):
        box.clear()
        for text, value in options:
            box.addItem(text, value)
        box.setCurrentIndex(max(0, box.findData(chosen)))
