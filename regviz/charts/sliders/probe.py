"""The probe's slide along a region's boundary, as a slider."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from regviz.charts.sliders.base import Slider
from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.actions.animation import probed_penalty, slide_scenes
from regviz.model.analysis import Analysis
from regviz.model.scene import Scene


@dataclass(frozen=True)
class ProbeSlider(Slider):
    """It takes the probe from where `opening` has it down to the optimum. In any other scene it has no travel."""

    opening: Scene

    is_continuous = True

    def label(self, analysis: Analysis) -> str:
        return tr("Slide down")

    def reading(self, analysis: Analysis) -> str:
        return ""

    def stops(self, start: Analysis, count: int, through: Sequence[Analysis] = ()) -> list[Scene]:
        if start.scene == self.opening:
            with suppress(Unavailable):
                return [start.scene, *slide_scenes(start, probed_penalty(start.scene), count)[1:]]
        return [start.scene]
