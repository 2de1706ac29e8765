"""The plain controls: each shows and sets one field of the Scene."""

from collections.abc import Mapping
from contextlib import suppress

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSpinBox

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.edits import changed, with_region
from regviz.model.factors import FACTORS, parse_factors
from regviz.model.scene import Scene
from regviz.model.solvers import PENALTIES
from regviz.view.controls.base import Control, row
from regviz.view.markup import plain
from regviz.view.plot.names import weight_name
from regviz.view.qt import configured
from regviz.view.store import Store

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉", "_")


class Choice(Control):
    def __init__(self, store: Store, field: str, label: str, options: Mapping[object, str], tip: str = "") -> None:
        super().__init__(store)
        self._field, self._values = field, list(options)
        self.box = configured(QComboBox(), objectName=f"{field}-choice")
        self.box.addItems([tr(title) for title in options.values()])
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
        tip = tr("Low order first is $γ_q = 2^q$, and high order first is $γ_q = 2^{-q}$.")
        super().__init__(store, "factors", tr("Factors $γ$"), titles | {None: tr("Typed")}, tip)

    def chosen(self, analysis: Analysis, value: object) -> Scene:
        return changed(analysis, factors=value or analysis.gamma)

    def current(self, scene: Scene) -> object:
        return scene.factors if isinstance(scene.factors, str) else None


class FactorsEntry(Control):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.entry = configured(QLineEdit(), objectName="gamma-entry")
        row(self.entry, parent=self)
        self.describe(self.entry, "$γ_q$", tr("One factor for each weight, separated by commas."))
        self.entry.editingFinished.connect(self._typed)

    def _typed(self) -> None:
        if self.entry.isModified():
            text = self.entry.text()
            self.entry.setModified(False)
            if not self.store.apply(lambda now: changed(now, factors=parse_factors(text, now.scene.size))):
                self.entry.setModified(True)  # a long list is worth mending, not retyping

    def sync(self, analysis: Analysis) -> None:
        text = ", ".join(f"{factor:.10g}" for factor in analysis.gamma)
        if text != self.entry.text() and not (self.entry.isModified() and self.entry.hasFocus()):
            self.entry.setText(text)
            self.entry.setCursorPosition(0)


class Whole(Control):
    def __init__(self, store: Store, field: str, label: str, low: int, high: int) -> None:
        super().__init__(store)
        self._field = field
        self.box = configured(QSpinBox(), objectName=f"{field}-spin", minimum=low, maximum=high, keyboardTracking=False)
        self.lay_out(label, self.box)
        self.box.valueChanged.connect(self._stepped)

    def _stepped(self, value: int) -> None:
        if not self.store.edit(**{self._field: value}):
            self.sync(self.store.analysis)

    def sync(self, analysis: Analysis) -> None:
        value = len(analysis.sample.base) if self._field == "n" else getattr(analysis.scene, self._field)
        if value != self.box.value():
            with QSignalBlocker(self.box):
                self.box.setValue(value)


class Check(Control):
    def __init__(self, store: Store, field: str, label: str) -> None:
        super().__init__(store)
        self._field = field
        self.box = configured(QCheckBox(plain(label)), objectName=f"{field}-check")
        row(self.box, parent=self)
        self.describe(self.box, label)
        self.box.toggled.connect(self._toggled)

    def _toggled(self, is_on: bool) -> None:
        self.store.edit(**{self._field: is_on})

    def sync(self, analysis: Analysis) -> None:
        with QSignalBlocker(self.box):
            self.box.setChecked(getattr(analysis.scene, self._field))


class PlaneChoice(Control):
    """The two weights that the planes show."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.boxes = [configured(QComboBox(), objectName=f"plane-{axis}") for axis in ("across", "up")]
        self._names: object = None
        self.lay_out(tr("Plane"), *self.boxes, tip=tr("The two weights that vary in the slice."))
        self.boxes[0].currentIndexChanged.connect(lambda index: self._picked(0, index))
        self.boxes[1].currentIndexChanged.connect(lambda index: self._picked(1, index))

    def _picked(self, axis: int, index: int) -> None:
        def change(analysis: Analysis) -> Scene:
            if index == analysis.scene.size:
                return changed(analysis, plane_chosen=False).replace(plane=None, probe=None)
            pair = list(analysis.plane)
            if pair[1 - axis] == index:
                pair.reverse()
            pair[axis] = index
            return changed(analysis, plane=tuple(pair), plane_chosen=True)

        self.store.apply(change)
        self.sync(self.store.analysis)

    def sync(self, analysis: Analysis) -> None:
        scene = analysis.scene
        names, self._names = self._names, (scene.size, analysis.sample.data.x_names)
        for axis, box in enumerate(self.boxes):
            with QSignalBlocker(box), suppress(Unavailable):
                if names != self._names:
                    titles = [plain(weight_name(analysis, q)) for q in range(scene.size)]
                    box.clear()
                    box.addItems([title.translate(_SUBSCRIPTS) for title in titles] if scene.inputs == 1 else titles)
                    box.addItem(tr("Pick for me"))
                    box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + 30)
                box.setCurrentIndex(analysis.plane[axis])
