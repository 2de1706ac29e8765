"""The prior's width, as one more view of λ."""

import math
from typing import Any

from regviz.errors import InputError, Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.studies.posterior import Beliefs
from regviz.model.studies.travel import travel
from regviz.view.controls.sliders import Scale, ValueSlider
from regviz.view.state.store import Store


class WidthSlider(ValueSlider):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "prior-width", "lam", "$τ$", tr("prior width"))

    def reading(self, analysis: Analysis) -> float:
        try:
            beliefs = Beliefs(analysis)
        except Unavailable:
            self.setEnabled(False)
            return math.nan
        self.setEnabled(not beliefs.is_noiseless)
        return beliefs.width_at(beliefs.lam)

    def changes(self, value: float) -> dict[str, Any]:
        if not value >= 0:
            raise InputError(tr("{name} must be a number of at least 0, not {value}.", name="τ", value=value))
        return {"lam": float(f"{Beliefs(self.store.analysis).lambda_at(value):.6g}")}

    def scale_for(self, analysis: Analysis) -> Scale:
        """λ's own travel, backwards."""
        beliefs, table = Beliefs(analysis), travel(analysis)
        return Scale(
            lambda place: beliefs.width_at(table.lambda_at(1 - place)),
            lambda width: 1 - table.place_of_lambda(beliefs.lambda_at(width)) if width > 0 else 0.0,
            starts_at_zero=False,
        )
