"""Which settings and penalties a scene's panels show."""

from regviz.charts.panels import PANELS
from regviz.model.actions.leading import leading_penalty
from regviz.model.fitting.penalty import Penalty
from regviz.model.penalties import counterpart
from regviz.model.scene import Scene


def is_read(setting: str, scene: Scene) -> bool:
    """Say whether any panel on show reads this setting of the picture."""
    return any(setting in PANELS[name].reads for name in scene.panels)


def penalties_on_show(scene: Scene) -> set[Penalty]:
    """Return the penalties whose region or fit is drawn. Where there are two, a number must say whose it is."""
    leading = leading_penalty(scene)
    if leading.counts_weights:  # it has no λ to compare another at
        return {leading}
    penalties = {leading, *map(scene.penalty_named, scene.regions)}
    if scene.show_other and is_read("show_other", scene):
        penalties.add(counterpart(leading))
    return penalties
