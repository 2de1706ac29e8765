"""The controls of gradient descent."""

import math
from typing import Any

import numpy as np

from regviz.language import tr
from regviz.model.actions.animation import stepped
from regviz.model.analysis import Analysis
from regviz.model.studies.descent import descent_for
from regviz.view.controls.base import Control, row
from regviz.view.controls.sliders import Scale, ValueSlider
from regviz.view.state.player import Player
from regviz.view.state.store import Store


class DescentMode(Control):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        tips = tr("Descend $E_{aug}$, the penalty included."), tr("Descend $E_{in}$ alone, and compare with ridge.")
        self._buttons = (
            self.button(tr("With penalty"), lambda: self._choose(False), "with-penalty", tips[0]),
            self.button(tr("Early stopping"), lambda: self._choose(True), "early-stopping", tips[1]),
        )
        for each in self._buttons:
            each.setCheckable(True)
            each.setProperty("segment", True)
        row(*self._buttons, parent=self).setSpacing(2)

    def _choose(self, stops_early: bool) -> None:
        self.store.edit(early_stop=stops_early)
        self.sync(self.store.analysis)

    def sync(self, analysis: Analysis) -> None:
        for stops_early, each in enumerate(self._buttons):
            each.setChecked(analysis.scene.early_stop == stops_early)


class StepSlider(ValueSlider):
    """Logarithmic, with most of its travel before the weights have arrived."""

    digits = 7

    def __init__(self, store: Store) -> None:
        super().__init__(store, "step", "step", "$t$", tr("step"))

    def changes(self, value: float) -> dict[str, Any]:
        return {"step": int(value) if value.is_integer() else value}

    def scale_for(self, analysis: Analysis) -> Scale:
        descent = descent_for(analysis)
        arrival, end = math.log1p(descent.arrival), math.log1p(descent.horizon)
        places, logs = (0.0, max(0.85, arrival / end), 1.0), (0.0, arrival, end)
        return Scale(
            lambda place: round(math.expm1(np.interp(place, places, logs))),
            lambda step: float(np.interp(math.log1p(step), logs, places)),
        )


class RateSlider(ValueSlider):
    """From very slow to a little past the rate at which descent diverges."""

    _PLACES = 0.0, 0.4, 0.85, 1.0
    _SHARES = 0.01, 0.2, 1.0, 1.15

    def __init__(self, store: Store) -> None:
        super().__init__(store, "rate", "rate", "$η$", tr("learning rate"))

    def reading(self, analysis: Analysis) -> float:
        return descent_for(analysis).rule.rate

    def scale_for(self, analysis: Analysis) -> Scale:
        logs = np.log(self._SHARES) + math.log(descent_for(analysis).rate_limit)
        return Scale(
            lambda place: math.exp(np.interp(place, self._PLACES, logs)),
            lambda rate: float(np.interp(math.log(rate), logs, self._PLACES)) if rate > 0 else 0.0,
            starts_at_zero=False,
        )


class DescentButtons(Control):
    def __init__(self, store: Store, player: Player) -> None:
        super().__init__(store)
        self._player = player
        self._play = self.button(tr("Play"), player.toggle_descent, "descend", tr("Take the steps, slowly at first."))
        one_step = self.button(
            tr("Step"), lambda: store.apply(lambda now: stepped(now, 1)), "one-step", tr("Take one step.")
        )
        rewind = self.button(tr("Rewind"), lambda: store.edit(step=0), "rewind", tr("Go back to step 0."))
        row(self._play, one_step, rewind, parent=self)

    def sync(self, analysis: Analysis) -> None:
        self._play.setText(tr("Pause") if self._player.is_descending else tr("Play"))
