"""A slider that sets a number, and the scale between its positions and its values."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from regviz.charts.sliders.base import Setting, scenes_at
from regviz.charts.style.markup import number
from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.scene import Scene

LAST_POSITION = 1000  # positions are whole numbers from 0


@dataclass(frozen=True)
class Scale:
    """A scale converts between a place along the slider, from 0 to 1, and its value."""

    value_at: Callable[[float], float]
    place_of: Callable[[float], float]
    step: int = LAST_POSITION // 100  # of an arrow key
    starts_at_zero: bool = True

    @classmethod
    def up_to(cls, high: float, power: float = 1.0) -> Self:
        return cls(lambda place: high * place**power, lambda value: min(value / high, 1.0) ** (1 / power))

    @classmethod
    def counting(cls, most: int) -> Self:
        return cls(lambda place: round(most * place), lambda value: min(value / most, 1.0), round(LAST_POSITION / most))

    def value(self, position: int) -> float:
        return float(f"{self.value_at(position / LAST_POSITION):.3g}")

    def position(self, value: float) -> int:
        """Return the position nearest to a value. On a scale that starts at 0, only a true 0 has position 0."""
        if self.starts_at_zero and not value > 0:
            return 0
        place = self.place_of(value)  # NaN where the value cannot be had, as τ cannot with no estimate of σ²
        position = round(LAST_POSITION * min(place, 1.0)) if place > 0 else 0
        return max(position, 1) if self.starts_at_zero else position


UNIT_SCALE = Scale.up_to(1.0)


@dataclass(frozen=True)
class ContinuousSlider(Setting):
    """By default it sets the Scene's `field`, from 0 to 1."""

    symbol: str
    caption: str  # in English
    digits: int = 5  # of its reading

    is_continuous = True

    def scale(self, analysis: Analysis) -> Scale:
        """Return its travel for this scene. This may raise Unavailable."""
        return UNIT_SCALE

    def is_enabled(self, analysis: Analysis) -> bool:
        return True

    def is_held(self, analysis: Analysis) -> bool:
        """Say whether it stays as it is when the data change, while another slider follows it."""
        return False

    def label(self, analysis: Analysis) -> str:
        return f"{self.symbol}\u2002{tr(self.caption)}"

    def known_value(self, analysis: Analysis) -> float:
        """Return its value, or failing that the scene's own setting, or else NaN."""
        try:
            return self.value(analysis)
        except Unavailable:
            setting = getattr(analysis.scene, self.field)
            return math.nan if setting is None else setting

    def reading(self, analysis: Analysis) -> str:
        value = self.known_value(analysis)
        if math.isnan(value):
            return ""
        return "∞" if math.isinf(value) else f"{value:.{self.digits}g}"

    def printed(self, analysis: Analysis) -> str:
        return self.reading(analysis) and number(self.known_value(analysis))

    def position(self, analysis: Analysis) -> int:
        return self._known_scale(analysis).position(self.known_value(analysis))

    def stops(self, start: Analysis, count: int, through: Sequence[Analysis] = ()) -> list[Scene]:
        if not self.is_enabled(start):
            return [start.scene]
        scale, own = self._known_scale(start), self.position(start)
        positions = set(np.rint(np.linspace(0, LAST_POSITION, count)).astype(int).tolist())
        nearest = min(positions, key=lambda position: abs(position - own))
        if 0 < nearest < LAST_POSITION:  # the scene's own position stands in for it
            positions.remove(nearest)
        values = {position: scale.value(position) for position in positions | {own}}
        for value in map(self.known_value, through):
            if not math.isnan(value):
                values[scale.position(value)] = float(value)
        return scenes_at(sorted(values), own, start, lambda position: self.with_value(start, values[position]))

    def _known_scale(self, analysis: Analysis) -> Scale:
        try:
            return self.scale(analysis)
        except Unavailable:
            return UNIT_SCALE
