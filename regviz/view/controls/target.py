"""Choosing the target, or typing it."""

from regviz.errors import InputError
from regviz.language import tr
from regviz.model.actions.edits import changed
from regviz.model.analysis import Analysis
from regviz.model.formulas.tokens import FormulaError
from regviz.model.samples.classes import SHAPES
from regviz.model.samples.targets import TARGETS, is_formula
from regviz.model.scene import Scene
from regviz.view.controls.fields import Choice, TextEntry
from regviz.view.state.store import Store

_FIRST_FORMULA = "sin(2*pi*x)"


class TargetChoice(Choice):
    def __init__(self, store: Store) -> None:
        curves = [(name, title) for name, title in TARGETS.items() if name not in SHAPES]
        titles: dict[object, str] = dict([*curves, (None, tr("Typed formula"))])
        super().__init__(store, "target", tr("Target $f$"), titles)
        self._last_formula = _FIRST_FORMULA

    def chosen(self, analysis: Analysis, value: object) -> Scene:
        if value is not None:
            return changed(analysis, target=value)
        try:
            return changed(analysis, target=self._last_formula)
        except InputError:  # it was typed for another domain
            return changed(analysis, target=_FIRST_FORMULA)

    def current(self, scene: Scene) -> object:
        return None if is_formula(scene.target) else scene.target

    def sync(self, analysis: Analysis) -> None:
        super().sync(analysis)
        if is_formula(analysis.scene.target):
            self._last_formula = str(analysis.scene.target)


class ShapeChoice(Choice):
    """The target's place, for generated classes."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, "target", tr("Classes"), {name: shape.title for name, shape in SHAPES.items()})
        self.box.setObjectName("shape-choice")


class FormulaEntry(TextEntry):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "formula")
        tip = tr("A formula in x, such as sin(2*pi*x), 1/(1 + 25x^2), |x| or x > 0.")
        self.lay_out("$f(x)$ =", self.entry, tip=tip)

    def entered(self, analysis: Analysis, text: str) -> Scene:
        try:
            return changed(analysis, target=text)
        except FormulaError as error:
            before = text[: len(text) - len(text.lstrip()) + error.place]
            self.entry.setCursorPosition(len(before.encode("utf-16-le", "replace")) // 2)  # as Qt counts
            raise

    def sync(self, analysis: Analysis) -> None:
        self.show_text(str(analysis.scene.target))
