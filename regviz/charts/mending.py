"""The one change that lets a refused panel draw again."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from regviz.charts.panels import PANELS
from regviz.errors import InputError
from regviz.files.presets import preset
from regviz.language import later, tr
from regviz.model.actions.edits import changed
from regviz.model.analysis import Analysis
from regviz.model.losses import FOR_CURVES
from regviz.model.penalties.l2 import L2
from regviz.model.scene import Scene
from regviz.model.scene.typed import own_settings

_REMEDIES: dict[str, dict[str, Any]] = {
    later("Use L2"): {"penalty": L2.name},
    later("Use the squared error"): {"loss": FOR_CURVES},
    later("Use degree 2"): {"degree": 2},
    later("Use points on a curve"): {"target": Scene().target},
}


class Mend(NamedTuple):
    title: str  # of its button
    change: Callable[[Analysis], Scene]


def mend_for(name: str, analysis: Analysis) -> Mend:
    """Return the least change that meets the panel's needs. If none does, the panel makes way for another."""
    scene, panel = analysis.scene, PANELS[name]
    others = tuple(other for other in scene.panels if other != name)
    hiding = Mend(tr("Hide this panel"), _changing({"panels": others or preset().panels[:1]}))
    if own_settings(name):  # they would overrule a change to the scene
        return hiding
    if panel.refusal(scene):
        for title, settings in _REMEDIES.items():
            with suppress(InputError):
                if not panel.refusal(scene.replace(**settings, lam=1.0)):
                    return Mend(tr(title), _changing(settings))
    elif scene.penalty != L2.name:  # only its solver can have refused
        return Mend(tr("Use L2"), _changing({"penalty": L2.name}))
    elif scene.lam != 1:  # rounding, or separable points, defeat a small λ
        return Mend(tr("Use λ = 1"), _changing({"lam": 1.0}))
    return hiding


def _changing(settings: dict[str, Any]) -> Callable[[Analysis], Scene]:
    return lambda now: changed(now, **settings)
