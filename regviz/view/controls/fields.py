"""The plain controls: each shows and sets one field of the Scene."""

from collections.abc import Mapping

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSpinBox

from regviz.language import tr
from regviz.model.actions.edits import changed, with_region
from regviz.model.analysis import Analysis
from regviz.model.bases.family import MAX_DEGREE, Family, parse_terms
from regviz.model.penalties import PENALTIES
from regviz.model.penalties.factors import FACTORS, parse_factors
from regviz.model.scene import Scene
from regviz.view.controls.base import Control, row, set_markup
from regviz.view.qt import configured
from regviz.view.state.store import Store


class Choice(Control):
    def __init__(self, store: Store, field: str, label: str, options: Mapping[object, str], tip: str = "") -> None:
        super().__init__(store)
        self._field, self._values = field, list(options)
        self.box = configured(QComboBox(), objectName=f"{field}-choice")
        self.box.addItems([self.plain(tr(title)) for title in options.values()])
        self.box.view().setMinimumWidth(self.box.sizeHint().width())
        self.lay_out(label, self.box, tip=tip)
        self.box.currentIndexChanged.connect(self._picked)

    def _picked(self, index: int) -> None:
        if index >= 0 and not self.store.apply(lambda analysis: self.chosen(analysis, self._values[index])):
            self.sync(self.store.analysis)

    def chosen(self, analysis: Analysis, value: object) -> Scene:
        return changed(analysis, **{self._field: value})

    def current(self, scene: Scene) -> object:
        return getattr(scene, self._field)

    def sync(self, analysis: Analysis) -> None:
        value = self.current(analysis.scene)
        with QSignalBlocker(self.box):
            if value not in self._values:  # from a file or the command line
                self._values.append(value)
                self.box.addItem(str(value))
            self.box.setCurrentIndex(self._values.index(value))


class PenaltyChoice(Choice):
    def __init__(self, store: Store) -> None:
        titles: dict[object, str] = {name: penalty.title for name, penalty in PENALTIES.items()}
        super().__init__(store, "penalty", tr("Penalty"), titles, tr("The penalty that $λ$ and $C$ belong to."))

    def chosen(self, analysis: Analysis, value: object) -> Scene:
        return changed(analysis, penalty=value, panels=with_region(analysis.scene.panels, str(value)))


class FactorsChoice(Choice):
    def __init__(self, store: Store) -> None:
        titles: dict[object, str] = {name: factors.title for name, factors in FACTORS.items()}
        tip = tr(
            "$γ_q = 2^q$ favours low orders, $γ_q = 2^{-q}$ high ones. Penalizing only odd ones favours even curves."
        )
        super().__init__(store, "factors", tr("Factors $γ$"), titles | {None: tr("Typed")}, tip)

    def chosen(self, analysis: Analysis, value: object) -> Scene:
        return changed(analysis, factors=value or analysis.gamma)

    def current(self, scene: Scene) -> object:
        return scene.factors if isinstance(scene.factors, str) else None


class TextEntry(Control):
    """A typed list or formula. A long one is worth mending, not retyping, so a refused one stays."""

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


class Whole(Control):
    def __init__(self, store: Store, field: str, label: str, low: int, high: int) -> None:
        super().__init__(store)
        self._field = field
        self.box = configured(QSpinBox(), objectName=f"{field}-spin", minimum=low, maximum=high, keyboardTracking=False)
        self.caption = self.lay_out(label, self.box)
        self.box.valueChanged.connect(self._stepped)

    def _stepped(self, value: int) -> None:
        if not self.store.edit(**{self._field: value}):
            self.sync(self.store.analysis)

    def sync(self, analysis: Analysis) -> None:
        value = len(analysis.sample.base) if self._field == "n" else getattr(analysis.scene, self._field)
        if value != self.box.value():
            with QSignalBlocker(self.box):
                self.box.setValue(value)


class Degree(Whole):
    """Q, under the name that the basis gives it."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, "degree", tr(Family.degree_label), 0, MAX_DEGREE)

    def sync(self, analysis: Analysis) -> None:
        super().sync(analysis)
        basis = analysis.scene.raw_basis
        label = tr(basis.degree_label if isinstance(basis, Family) else Family.degree_label)
        set_markup(self.caption, label, self.notation)
        self.box.setAccessibleName(self.plain(label))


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
