"""A panel with settings of its own is drawn from a variant of the scene, in which it is the only panel."""

import math
from functools import lru_cache

from regviz.charts.chart import LN_LAMBDA
from regviz.charts.names import hypothesis_form, parameter_values
from regviz.charts.style.markup import number
from regviz.errors import InputError, Unavailable
from regviz.model.analysis import Analysis
from regviz.model.scene.typed import own_settings

_SYMBOLS = {"lam": "λ", "C": "C", "prior_width": "τ", "n": "N", "noise": "σ^2"}


@lru_cache(maxsize=16)  # so that a frame's chart, title and ghost share one fit
def _variant(entry: str, analysis: Analysis) -> Analysis:
    try:
        return Analysis(analysis.scene.of_panel(entry), analysis.worker)
    except InputError as error:  # the scene has changed under it, which must not stop the other panels
        raise Unavailable(str(error)) from None


def own_analysis(entry: str, analysis: Analysis) -> Analysis:
    """Return the analysis that this panel is drawn from. Raises Unavailable if its settings do not suit the scene."""
    return _variant(entry, analysis) if own_settings(entry) else analysis


def own_phrases(entry: str, own: Analysis, in_ln_lambda: bool) -> list[str]:
    """Return the numbers that set this panel apart, such as "λ = 0.1", for its title."""
    scene, settings = own.scene, own_settings(entry)
    phrases = parameter_values(own.penalty) if settings.keys() & own.penalty.parameters.keys() else []
    if settings.keys() & {"degree", "terms"}:
        phrases.append(hypothesis_form(scene))
    for name, symbol in _SYMBOLS.items():
        if name in settings and (value := getattr(scene, name)) is not None:
            phrases.append(strength_phrase(f"${symbol}$", value, in_ln_lambda and name == "lam"))
    return phrases


def strength_phrase(symbol: str, value: float, in_ln_lambda: bool) -> str:
    if in_ln_lambda:
        return f"{LN_LAMBDA} = {number(math.log(value) if value else -math.inf)}"
    return f"{symbol} = {number(value)}"


def titled(title: str, phrases: list[str]) -> str:
    """Return the title, followed by those of a panel's own settings that it does not state already."""
    return ", ".join([title, *(phrase for phrase in phrases if phrase not in title)])
