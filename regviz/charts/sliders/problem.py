"""The sliders that shape the problem: the penalty's power, the noise, and the twins' correlation and units."""

import math

import numpy as np

from regviz.charts.sliders.continuous import LAST_POSITION, ContinuousSlider, Scale
from regviz.language import tr
from regviz.model.actions.edits import changed
from regviz.model.analysis import Analysis
from regviz.model.penalties.lp.star import MAX_WEIGHTS
from regviz.model.samples.domains import MAX_CORRELATION
from regviz.model.scene import Scene


class PowerSlider(ContinuousSlider):
    """It is even in 1/p, with a notch at the diamond, at the circle and at the square."""

    _PLACES = 0.0, 0.28, 0.33, 0.61, 0.66, 0.97
    _INVERSES = 2.0, 1.0, 1.0, 0.5, 0.5, 0.05

    def with_value(self, analysis: Analysis, value: float) -> Scene:
        # It is also on show beside another penalty's fit, which would not follow it.
        return changed(analysis, p=value, penalty="lp")

    def scale(self, analysis: Analysis) -> Scale:
        # With too many weights for the search that p < 1 needs, the slider starts at the diamond's notch.
        start = self._PLACES[1] if sum(factor > 0 for factor in analysis.gamma) > MAX_WEIGHTS else 0.0

        def value_at(place: float) -> float:
            place = start + place * (1 - start)
            if place > self._PLACES[-1]:
                return math.inf
            return round(1 / float(np.interp(place, self._PLACES, self._INVERSES)), 2)

        def place_of(p: float) -> float:
            place = 1.0 if math.isinf(p) else float(np.interp(-1 / p, np.negative(self._INVERSES), self._PLACES))
            return max(place - start, 0.0) / (1 - start)

        return Scale(value_at, place_of)


class NoiseSlider(ContinuousSlider):
    """It sets σ², and is even in σ."""

    def label(self, analysis: Analysis) -> str:
        """A table has noise of its own, which the slider does not set."""
        return f"{self.symbol}\u2002{tr('added noise')}" if analysis.scene.imported else super().label(analysis)

    def scale(self, analysis: Analysis) -> Scale:
        return Scale.up_to(analysis.noise_limit, power=2.0)


class CorrelationSlider(ContinuousSlider):
    """It is even in the angle between the inputs, which the valley's width follows. A negative value can be typed."""

    def scale(self, analysis: Analysis) -> Scale:
        widest = math.asin(MAX_CORRELATION)
        return Scale(lambda place: math.sin(place * widest), lambda value: math.asin(value) / widest)


class UnitsSlider(ContinuousSlider):
    """It runs from a tenth to ten times, with a notch at 1."""

    _PLACES = 0.0, 0.48, 0.52, 1.0
    _DECADES = -1.0, 0.0, 0.0, 1.0

    def scale(self, analysis: Analysis) -> Scale:
        def place_of(units: float) -> float:
            return 0.5 if units == 1 else float(np.interp(math.log10(units), self._DECADES, self._PLACES))

        def value_at(place: float) -> float:
            return 10 ** float(np.interp(place, self._PLACES, self._DECADES))

        return Scale(value_at, place_of, step=LAST_POSITION // 40, starts_at_zero=False)
