"""What the descent adds to the picture of the fit."""

from contextlib import suppress

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.scene import Scene
from regviz.model.studies.descent import descent_for


def iterate(analysis: Analysis) -> list[tuple[str, Array]]:
    """Its name and weights, while the descent is on show."""
    if "descent" in analysis.scene.panels:
        with suppress(Unavailable):
            descent = descent_for(analysis)
            return [(tr("step {step:,}", step=descent.step), descent.w)]
    return []


def stops_early(scene: Scene) -> bool:
    """Whether an unpenalized descent is the subject, so that the scene's own λ plays no part in what is on show."""
    return "descent" in scene.panels and scene.early_stop and set(scene.panels) <= {"descent", "fit"}
