"""The sliders that set a whole number. The window shows each as a spin box."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from regviz.charts.sliders.base import Setting, scenes_at
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.bases.family import Family
from regviz.model.scene import Scene

_MOST_SEEDS = 12


@dataclass(frozen=True)
class Counter(Setting):
    title: str  # in English
    low: int
    high: int

    _REACH = 2  # its stops end at this multiple of the largest value that a scene has, or at 10

    def label(self, analysis: Analysis) -> str:
        return tr(self.title)

    def reading(self, analysis: Analysis) -> str:
        return str(self.value(analysis))

    def stops(self, start: Analysis, count: int, through: Sequence[Analysis] = ()) -> list[Scene]:
        own = self.value(start)
        given = {own, *map(self.value, through)}
        values = given.union(self._spread(own, min(max(self._REACH * max(given), 10), self.high), count))
        return scenes_at(sorted(values), own, start, lambda value: self.with_value(start, value))

    def _spread(self, own: int, high: int, count: int) -> Sequence[int]:
        if high - self.low >= count:  # the small values matter most
            spread = np.geomspace(self.low + 1, high + 1, count) - 1
        else:
            spread = np.linspace(self.low, high, count)
        return np.rint(spread).astype(int).tolist()


class PointCounter(Counter):
    """It counts the points that there are, including any that were added by hand."""

    _REACH = 10

    def value(self, analysis: Analysis) -> int:
        return len(analysis.sample.base)


class DegreeCounter(Counter):
    """It sets Q, under the name that the basis gives it."""

    def label(self, analysis: Analysis) -> str:
        basis = analysis.scene.raw_basis
        return tr(basis.degree_label if isinstance(basis, Family) else self.title)


class SeedCounter(Counter):
    """Its stops are the seeds that Resample would draw next."""

    widget = "button"

    def _spread(self, own: int, high: int, count: int) -> Sequence[int]:
        return range(own, min(own + min(count, _MOST_SEEDS), self.high + 1))
