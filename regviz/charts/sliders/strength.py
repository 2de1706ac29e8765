"""The three sliders for the strength of a penalty: λ, the budget C and the prior's width τ."""

import math
from contextlib import suppress

import numpy as np

from regviz.charts.on_show import penalties_on_show
from regviz.charts.sliders.continuous import ContinuousSlider, Scale
from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.actions.edits import changed
from regviz.model.actions.leading import leading_penalty, with_leading_penalty
from regviz.model.analysis import Analysis
from regviz.model.arrays import HUGE, TINY, Span
from regviz.model.penalties.prior import prior_width_at
from regviz.model.scene import Scene
from regviz.model.studies.posterior import prior_width
from regviz.model.studies.subsets import largest_budget
from regviz.model.studies.travel import travel

_USUAL_NOISE = 0.25  # halfway along its slider
_STRONG_AND_WEAK, _MILD = (0.92, 0.03), 0.3  # places along λ's slider
_ROOMY = 4.0  # a prior that is this many times wider than the largest weight looks flat around it


class _StrengthSlider(ContinuousSlider):
    """It belongs to the leading penalty, and moving it selects that penalty."""

    def with_value(self, analysis: Analysis, value: float) -> Scene:
        return changed(analysis, penalty=leading_penalty(analysis.scene).name, **{self.field: value})

    def _named_label(self, analysis: Analysis) -> str:
        penalty = leading_penalty(analysis.scene).symbol
        return f"{self.symbol}\u2002{penalty} {tr(self.caption)}"


class LambdaSlider(_StrengthSlider):
    def label(self, analysis: Analysis) -> str:
        """Return a label that names its penalty if another on show has a different λ, as it may for a table."""
        with suppress(Unavailable):
            if len({analysis.lambda_ratio(penalty) for penalty in penalties_on_show(analysis.scene)}) > 1:
                return self._named_label(analysis)
        return super().label(analysis)

    def value(self, analysis: Analysis) -> float:
        return with_leading_penalty(analysis).fit.lam

    def reading(self, analysis: Analysis) -> str:
        with suppress(Unavailable):
            if not with_leading_penalty(analysis).fit.has_lambda:  # the value then only places the handle
                return ""
        return super().reading(analysis)

    def scale(self, analysis: Analysis) -> Scale:
        table = travel(with_leading_penalty(analysis))
        return Scale(table.lambda_at, table.place_of_lambda)

    def is_enabled(self, analysis: Analysis) -> bool:
        return not analysis.penalty.counts_weights

    def is_held(self, analysis: Analysis) -> bool:
        return analysis.scene.lam is not None


class BudgetSlider(_StrengthSlider):
    def label(self, analysis: Analysis) -> str:
        """Return a label that names its penalty if another is on show, since each has a budget of its own."""
        return self._named_label(analysis) if len(penalties_on_show(analysis.scene)) > 1 else super().label(analysis)

    def value(self, analysis: Analysis) -> float:
        return with_leading_penalty(analysis).fit.C

    def scale(self, analysis: Analysis) -> Scale:
        if analysis.penalty.counts_weights:
            return Scale.counting(max(largest_budget(analysis.gamma), 1))
        table = travel(with_leading_penalty(analysis))
        return Scale(table.budget_at, table.place_of_budget)

    def is_held(self, analysis: Analysis) -> bool:
        return analysis.scene.C is not None and leading_penalty(analysis.scene) == analysis.penalty


class PriorWidthSlider(ContinuousSlider):
    """It is logarithmic, with a flat prior at its end. The noise does not move its handle."""

    _LAST_FINITE = 0.99  # of its travel

    def value(self, analysis: Analysis) -> float:
        return prior_width(analysis)

    def scale(self, analysis: Analysis) -> Scale:
        places, logs = (0.0, self._LAST_FINITE), np.log(_useful_widths(analysis))

        def value_at(place: float) -> float:
            return math.exp(np.interp(place, places, logs)) if place <= self._LAST_FINITE else math.inf

        def place_of(width: float) -> float:
            return 1.0 if width == math.inf else float(np.interp(math.log(max(width, TINY)), logs, places))

        return Scale(value_at, place_of, starts_at_zero=False)

    def is_enabled(self, analysis: Analysis) -> bool:
        return not math.isnan(self.known_value(analysis))

    def is_held(self, analysis: Analysis) -> bool:
        return analysis.scene.prior_width is not None


def _useful_widths(analysis: Analysis) -> Span:
    """Return a τ that all but flattens the fit at a usual noise, and one that is wide enough to leave it alone."""
    usual = analysis.variant(lam=1.0, noise=0.0 if analysis.scene.imported else _USUAL_NOISE)
    penalty, table = usual.penalty, travel(usual)
    noise = usual.noise_variance or _USUAL_NOISE * analysis.noise_limit
    narrow, wide = (prior_width_at(penalty, noise, table.lambda_at(place)) for place in _STRONG_AND_WEAK)
    weights = usual.fit_at(penalty, table.lambda_at(_MILD)).w[usual.prepared.problem.penalized]
    wide = max(wide, _ROOMY * float(np.abs(weights).max(initial=0.0)))
    return min(max(narrow / 2, TINY), HUGE / 10), min(max(wide, narrow, 10 * TINY), HUGE)
