"""Choosing the target, or typing it."""

from collections.abc import Callable
from contextlib import suppress

from regviz.charts.sliders import CHOICES
from regviz.charts.sliders.choices import TYPED
from regviz.errors import InputError
from regviz.language import tr
from regviz.model.actions.edits import changed
from regviz.model.analysis import Analysis
from regviz.model.formulas.tokens import FormulaError
from regviz.model.samples.targets import is_formula
from regviz.model.scene import Scene
from regviz.view.controls.fields import ChoiceControl, TextEntry
from regviz.view.state.store import Store


class TargetControl(ChoiceControl):
    """It brings back the last formula when the user returns to a typed one."""

    def __init__(self, store: Store, offers: Callable[[str, object], bool]) -> None:
        super().__init__(store, CHOICES["target"], offers)
        self._last_formula: str | None = None

    def chosen(self, analysis: Analysis, value: object) -> Scene:
        if value is TYPED and self._last_formula is not None:
            with suppress(InputError):  # it may have been typed for another domain
                return changed(analysis, target=self._last_formula)
        return super().chosen(analysis, value)

    def sync(self, analysis: Analysis) -> None:
        super().sync(analysis)
        if is_formula(analysis.scene.target):
            self._last_formula = analysis.scene.target


class ShapeControl(ChoiceControl):
    """It takes the target's place for generated classes."""

    def __init__(self, store: Store, offers: Callable[[str, object], bool]) -> None:
        super().__init__(store, CHOICES["shape"], offers)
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
