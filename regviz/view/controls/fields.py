"""The plain controls: each shows and sets one field of the Scene."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSpinBox

from regviz.charts.sliders.choices import Choice
from regviz.charts.sliders.counters import Counter
from regviz.language import tr
from regviz.model.actions.edits import changed
from regviz.model.analysis import Analysis
from regviz.model.bases.family import parse_terms
from regviz.model.penalties.factors import parse_factors
from regviz.model.scene import Scene
from regviz.view.controls.base import Control, row, set_markup
from regviz.view.qt import configured
from regviz.view.state.store import Store


class ChoiceControl(Control):
    def __init__(self, store: Store, choice: Choice, offers: Callable[[str, object], bool]) -> None:
        super().__init__(store)
        self._offers = offers
        self._choice, self._values = choice, list(choice.options)  # as they are listed in the box
        self.box = configured(QComboBox(), objectName=f"{choice.field}-choice")
        self.box.addItems([choice.name_of(value, self.notation) for value in self._values])
        self.box.view().setMinimumWidth(self.box.sizeHint().width())
        self.lay_out(choice.label(store.analysis), self.box, tip=tr(choice.tip))
        self.box.currentIndexChanged.connect(self._picked)

    def _picked(self, index: int) -> None:
        if index >= 0 and not self.store.apply(lambda analysis: self.chosen(analysis, self._values[index])):
            self.sync(self.store.analysis)

    def chosen(self, analysis: Analysis, value: object) -> Scene:
        return self._choice.with_value(analysis, value)

    def sync(self, analysis: Analysis) -> None:
        value = self._choice.value(analysis)
        offered = [each for each in self._choice.options if each == value or self._offers(self._choice.field, each)]
        offered += [] if value in offered else [value]
        with QSignalBlocker(self.box):
            if offered != self._values:
                self._values = offered
                self.box.clear()
                self.box.addItems([self._choice.name_of(each, self.notation) for each in offered])
            self.box.setCurrentIndex(self._values.index(value))


class TextEntry(Control):
    """It takes a typed list or formula. A long one is worth mending, not retyping, so a refused one stays."""

    def __init__(self, store: Store, name: str) -> None:
        super().__init__(store)
        self.entry = configured(QLineEdit(), objectName=f"{name}-entry")
        self.entry.editingFinished.connect(self._typed)

    def entered(self, analysis: Analysis, text: str) -> Scene:
        raise NotImplementedError

    def _typed(self) -> None:
        if self.entry.isModified():
            text = self.entry.text()
            self.entry.setModified(False)
            if not self.store.apply(lambda now: self.entered(now, text)):
                self.entry.setModified(True)

    def show_text(self, text: str) -> None:
        if text != self.entry.text() and not (self.entry.isModified() and self.entry.hasFocus()):
            self.entry.setText(text)
            self.entry.setCursorPosition(0)


class FactorsEntry(TextEntry):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "gamma")
        row(self.entry, parent=self)
        self.describe(self.entry, "$γ_q$", tr("One factor for each weight, separated by commas."))

    def entered(self, analysis: Analysis, text: str) -> Scene:
        return changed(analysis, factors=parse_factors(text, analysis.scene.size))

    def sync(self, analysis: Analysis) -> None:
        self.show_text(", ".join(f"{factor:.10g}" for factor in analysis.gamma))


class TermsEntry(TextEntry):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "terms")
        self.entry.setPlaceholderText(tr("all"))
        self.lay_out(tr("Terms"), self.entry, tip=tr("The orders to keep, such as 2, 9 or 0-3. Empty keeps them all."))

    def entered(self, analysis: Analysis, text: str) -> Scene:
        return changed(analysis, terms=parse_terms(text))

    def sync(self, analysis: Analysis) -> None:
        self.show_text(", ".join(map(str, analysis.scene.terms or ())))


class CounterControl(Control):
    def __init__(self, store: Store, counter: Counter) -> None:
        super().__init__(store)
        self._counter = counter
        self._box = configured(
            QSpinBox(),
            objectName=f"{counter.field}-spin",
            minimum=counter.low,
            maximum=counter.high,
            keyboardTracking=False,
        )
        self._caption = self.lay_out(counter.label(store.analysis), self._box)
        self._box.valueChanged.connect(self._stepped)

    def _stepped(self, value: int) -> None:
        if not self.store.apply(lambda analysis: self._counter.with_value(analysis, value)):
            self.sync(self.store.analysis)

    def sync(self, analysis: Analysis) -> None:
        label, value = self._counter.label(analysis), self._counter.value(analysis)
        set_markup(self._caption, label, self.notation)
        self.describe(self._box, label)
        if value != self._box.value():
            with QSignalBlocker(self._box):
                self._box.setValue(value)


class Check(Control):
    def __init__(self, store: Store, field: str, label: str) -> None:
        super().__init__(store)
        self._field = field
        self.box = configured(QCheckBox(self.plain(label)), objectName=f"{field}-check")
        row(self.box, parent=self)
        self.describe(self.box, label)
        self.box.toggled.connect(self._toggled)

    def _toggled(self, is_on: bool) -> None:
        self.store.edit(**{self._field: is_on})

    def sync(self, analysis: Analysis) -> None:
        with QSignalBlocker(self.box):
            self.box.setChecked(getattr(analysis.scene, self._field))
