"""The sliders of gradient descent."""

import math

import numpy as np

from regviz.charts.sliders.continuous import ContinuousSlider, Scale
from regviz.model.actions.edits import changed
from regviz.model.analysis import Analysis
from regviz.model.scene import Scene
from regviz.model.studies.descent import descent_for


class StepSlider(ContinuousSlider):
    """It is logarithmic, with most of its travel before the weights have arrived."""

    is_time = True

    def with_value(self, analysis: Analysis, value: float) -> Scene:
        return changed(analysis, step=int(value) if value.is_integer() else value)  # the Scene refuses a fraction

    def scale(self, analysis: Analysis) -> Scale:
        descent = descent_for(analysis)
        arrival, end = math.log1p(descent.arrival), math.log1p(descent.horizon)
        places, logs = (0.0, max(0.85, arrival / end), 1.0), (0.0, arrival, end)
        return Scale(
            lambda place: round(math.expm1(np.interp(place, places, logs))),
            lambda step: float(np.interp(math.log1p(step), logs, places)),
        )


class RateSlider(ContinuousSlider):
    """It runs from very slow to a little past the rate at which descent diverges."""

    _PLACES = 0.0, 0.4, 0.85, 1.0
    _SHARES = 0.01, 0.2, 1.0, 1.15

    def value(self, analysis: Analysis) -> float:
        return descent_for(analysis).rule.rate

    def scale(self, analysis: Analysis) -> Scale:
        logs = np.log(self._SHARES) + math.log(descent_for(analysis).rate_limit)
        return Scale(
            lambda place: math.exp(np.interp(place, self._PLACES, logs)),
            lambda rate: float(np.interp(math.log(rate), logs, self._PLACES)) if rate > 0 else 0.0,
            starts_at_zero=False,
        )
