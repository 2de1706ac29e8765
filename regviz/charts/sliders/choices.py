"""The sliders that choose among named options, as a list or a tick."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from regviz.charts.sliders.base import Setting, scenes_at
from regviz.charts.style.markup import plain
from regviz.charts.style.notation import Notation, notation_of
from regviz.charts.workspaces import with_region
from regviz.language import tr
from regviz.model.actions.edits import changed, still_fitting
from regviz.model.analysis import Analysis
from regviz.model.samples.targets import is_formula
from regviz.model.scene import Scene

TYPED = None  # the option that stands for whatever the user types
_FIRST_FORMULA = "sin(2*pi*x)"


@dataclass(frozen=True)
class Choice(Setting):
    """A file or the command line may have set a value that is not among its `options`."""

    title: str  # in English, as are the options' titles and the tip
    options: Mapping[Any, str]
    tip: str = ""

    widget = "list"

    def label(self, analysis: Analysis) -> str:
        return tr(self.title)

    def name_of(self, value: object, notation: Notation) -> str:
        """Return an option's name as plain text."""
        return plain(tr(self.options[value]), notation) if value in self.options else str(value)

    def reading(self, analysis: Analysis) -> str:
        return self.name_of(self.value(analysis), notation_of(analysis.scene))

    def stops(self, start: Analysis, count: int, through: Sequence[Analysis] = ()) -> list[Scene]:
        own = self.value(start)
        values = dict.fromkeys([*self._ready_options(), own, *map(self.value, through)])
        return scenes_at(values, own, start, lambda value: self.with_value(start, value))

    def _ready_options(self) -> list[object]:
        """Return the options that show something new without any typing."""
        return list(self.options)


@dataclass(frozen=True)
class Tick(Setting):
    title: str  # in English

    widget = "tick"

    def label(self, analysis: Analysis) -> str:
        return tr(self.title)

    def reading(self, analysis: Analysis) -> str:
        return "✓" if self.value(analysis) else ""

    def stops(self, start: Analysis, count: int, through: Sequence[Analysis] = ()) -> list[Scene]:
        return scenes_at((False, True), self.value(start), start, lambda value: self.with_value(start, value))


class PenaltyChoice(Choice):
    def with_value(self, analysis: Analysis, value: object) -> Scene:
        panels = with_region(analysis.scene.panels, str(value))
        return still_fitting(analysis, changed(analysis, penalty=value, panels=panels))


class FactorsChoice(Choice):
    def value(self, analysis: Analysis) -> object:
        factors = analysis.scene.factors
        return factors if isinstance(factors, str) else TYPED

    def with_value(self, analysis: Analysis, value: object) -> Scene:
        return changed(analysis, factors=analysis.gamma if value is TYPED else value)

    def _ready_options(self) -> list[object]:
        return [value for value in self.options if value is not TYPED]


class TargetChoice(Choice):
    def value(self, analysis: Analysis) -> object:
        target = analysis.scene.target
        return TYPED if is_formula(target) else target

    def with_value(self, analysis: Analysis, value: object) -> Scene:
        return changed(analysis, target=_FIRST_FORMULA if value is TYPED else value)
