"""This module names each control in a list, with the words that it has in the window."""

from regviz.charts.sliders import CHOICES, CONTINUOUS, COUNTERS, TICKS
from regviz.charts.style.markup import plain
from regviz.charts.style.notation import notation_of
from regviz.language import later, tr
from regviz.model.analysis import Analysis

_SETTINGS = {**CONTINUOUS, **CHOICES, **COUNTERS, **TICKS}
_OTHERS = {  # their buttons or captions
    "task": (later("Regression"), later("Classification")),
    "early-stop": (later("With penalty"), later("Early stopping")),
    "descend": (later("Play"), later("Step"), later("Rewind")),
    "play": (later("Play"),),
    "validate": (later("Validated λ"),),
    "strip-lambdas": (later("Four fits"),),
    "weight-count": (later("2 weights"), later("11 weights")),
    "terms": (later("Terms"),),
    "gamma": ("$γ_q$",),
    "formula": ("$f(x)$",),
    "resample": (later("Resample"), later("Reset")),
    "pin": (later("Pin as a ghost"),),
    "plane": (later("Fold"), later("Slice")),
}


def control_label(name: str, analysis: Analysis) -> str:
    markup = " / ".join(map(tr, _OTHERS[name])) if name in _OTHERS else _SETTINGS[name].label(analysis)
    return plain(markup, notation_of(analysis.scene)).replace("^2", "²")
